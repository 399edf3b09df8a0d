//! All that stands between a model and the shop: the loop, the stream, dispatch and review.

use std::time::SystemTime;

use anteroom::action::{Decision, Parked, Step};
use anteroom::evidence::Source;
use anteroom::provider::{Provider, ToolResult};
use anteroom::tools::{Toolbox, Tools};
use anteroom::{Checked, Rejection, Sources};
use serde_json::{Value, json};

use crate::shop::{Effect, Shop};
use crate::tools::Tool;

pub type Error = Box<dyn std::error::Error>;

const API: Provider = Provider::OpenAi;

/// It acts for an authenticated customer, with a reviewer's decision if there is one.
pub struct Agent<'a> {
    pub shop: &'a mut Shop,
    pub customer: &'a str,
    pub decision: Option<&'a Decision>,
}

impl Agent<'_> {
    /// Works on the customer's message `id` until the model answers in words.
    pub fn chat(&mut self, url: &str, id: &str, text: &str) -> Result<String, Error> {
        let mut tools = Toolbox::<Tool>::new(id, (), Sources::new().user(id, text));
        let mut messages = vec![json!({"role": "user", "content": text})];
        for round in 0..8 {
            let request = json!({"model": "default", "stream": true, "tools": Tool::declarations(API)?, "messages": messages});
            let (response, mut stream) = (ureq::post(url).send_json(request)?, API.stream());
            std::io::copy(&mut response.into_body().into_reader(), &mut stream)?;
            let (turn, mut results) = (stream.finish()?, Vec::new());
            if turn.calls().is_empty() {
                return Ok(turn.text().into());
            }
            for (call, verdict) in tools.check_all(turn.calls()) {
                let outcome = verdict.and_then(|tool| self.run(tool));
                let text = Source::retrieved(json!(outcome.as_ref().ok()).to_string());
                tools.add_source(format!("result-{round}-{}", results.len()), text);
                results.push(ToolResult::of(call, outcome));
            }
            messages.extend(turn.messages().into_iter().chain(API.tool_messages(results)));
        }
        Err("the model did not finish".into())
    }

    /// Carries out a parked call that a person has approved, in this process or a later one.
    pub fn resume(&mut self, parked: &Parked) -> Result<Value, Rejection> {
        self.run(Toolbox::new("", (), Sources::new()).resume(parked)?)
    }

    fn run(&mut self, tool: Tool) -> Result<Value, Rejection> {
        match tool {
            Tool::Find(call) => Ok(self.shop.find(self.customer, call.proposal().order)),
            Tool::Track(call) => Ok(self.shop.track(self.customer, call.proposal().order)),
            Tool::List(_) => Ok(self.shop.list(self.customer)),
            Tool::Help(call) => Ok(Shop::help(call.proposal().query.as_str())),
            Tool::Refund(call) => self.act(call),
            Tool::Redirect(call) => self.act(call),
            Tool::Cancel(call) => self.act(call),
            Tool::Note(call) => self.act(call),
        }
    }

    fn act<A: Effect>(&mut self, call: Checked<A>) -> Result<Value, Rejection> {
        let Self { shop, customer, decision } = self;
        let order = shop.orders.get(&call.proposal().order()).cloned();
        let receipt = call.request().operation().and_then(|id| shop.receipts.get(id)).cloned();
        Ok(match call.advance(customer, order, receipt, *decision, SystemTime::now())? {
            Step::Execute(permit) => shop.execute(permit),
            Step::Replay(replay) => replay.receipt.result().clone(),
            Step::Review(parked) => shop.park(parked),
        })
    }
}
