//! All that stands between a model and the shop: the loop, the stream, dispatch, consent and review.

use std::time::{Duration, SystemTime};

use anteroom::action::{Decision, Parked, Step};
use anteroom::evidence::{Flag, Source};
use anteroom::provider::{Provider, ToolResult};
use anteroom::tools::{Saved, Toolbox, Tools};
use anteroom::{Checked, Rejection, Sources};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::shop::{Effect, Shop};
use crate::tools::Tool;

pub type Error = Box<dyn std::error::Error>;

const API: Provider = Provider::OpenAi;

/// One conversation, as it is stored between two requests.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Chat {
    tools: Option<Saved>,
    messages: Vec<Value>,
}

pub struct Reply {
    pub text: String,
    /// The figures of the customer's message that no call has used. The model may have missed a request.
    pub left_out: Option<Flag>,
}

/// A question with the buttons "Yes" and "No", which send `operation` and `id` back.
pub struct Ask {
    pub text: String,
    pub operation: String,
    pub id: String,
}

/// It serves one request of an authenticated customer, and keeps nothing of its own.
pub struct Agent<'a> {
    pub shop: &'a mut Shop,
    pub customer: &'a str,
}

impl Agent<'_> {
    /// Works on the customer's message `id` until the model answers in words.
    pub fn chat(&mut self, url: &str, id: &str, text: &str) -> Result<Reply, Error> {
        self.with_chat(|agent, tools, messages| {
            tools.next_message(id, Source::user(text));
            messages.push(json!({"role": "user", "content": text}));
            let text = agent.work(url, tools, messages)?;
            Ok(Reply { text, left_out: tools.unused_figures() })
        })
    }

    /// The parked calls that are the customer's to decide. The model never sees or sends these.
    pub fn questions(&mut self) -> Result<Vec<Ask>, Rejection> {
        self.with_chat(|agent, tools, _| {
            let ask = |(operation, parked): (&String, _)| {
                let question = tools.question(parked)?;
                Ok(Ask {
                    text: question.text().into(),
                    operation: operation.clone(),
                    id: question.id(),
                })
            };
            let is_own = |parked: &Parked| parked.review.caller() == Some(agent.customer);
            agent.shop.for_customers.iter().filter(|(_, parked)| is_own(parked)).map(ask).collect()
        })
    }

    /// The customer has pressed a button of a question.
    pub fn answer(&mut self, operation: &str, id: &str, is_yes: bool) -> Result<Value, Error> {
        let parked = self.shop.for_customers.get(operation).cloned().ok_or("no such question")?;
        let question = self.with_chat(|_, tools, _| tools.question(&parked))?;
        let decision = match is_yes {
            true => {
                question.accept(id, self.customer, SystemTime::now() + Duration::from_secs(60))?
            }
            false => question.decline(id, self.customer)?,
        };
        Ok(self.decide(&parked, &decision)?)
    }

    /// Carries out or closes a parked call, as the customer or a reviewer has decided.
    pub fn decide(&mut self, parked: &Parked, decision: &Decision) -> Result<Value, Rejection> {
        self.with_chat(|agent, tools, messages| {
            let outcome = match decision.decline_receipt() {
                Some(receipt) => agent.shop.close(receipt),
                None => agent.run(tools.resume(parked)?, Some(decision))?,
            };
            let note = format!("The waiting call of {}: {outcome}", parked.review.tool());
            messages.push(json!({"role": "system", "content": note}));
            Ok(outcome)
        })
    }

    /// Restores the conversation, and saves it again even after an error: an effect may have happened.
    fn with_chat<R>(
        &mut self,
        serve: impl FnOnce(&mut Self, &mut Toolbox<Tool>, &mut Vec<Value>) -> R,
    ) -> R {
        let Chat { tools, mut messages } =
            self.shop.chats.remove(self.customer).unwrap_or_default();
        let mut tools = match tools {
            Some(saved) => Toolbox::restore(saved, ()),
            None => Toolbox::new("", (), Sources::new()),
        };
        let result = serve(self, &mut tools, &mut messages);
        self.shop.chats.insert(self.customer.into(), Chat { tools: Some(tools.save()), messages });
        result
    }

    fn work(
        &mut self,
        url: &str,
        tools: &mut Toolbox<Tool>,
        messages: &mut Vec<Value>,
    ) -> Result<String, Error> {
        for _ in 0..8 {
            let request = json!({"model": "default", "stream": true, "tools": Tool::declarations(API)?, "messages": messages});
            let (response, mut stream) = (ureq::post(url).send_json(request)?, API.stream());
            std::io::copy(&mut response.into_body().into_reader(), &mut stream)?;
            let (turn, mut results) = (stream.finish()?, Vec::new());
            messages.extend(turn.messages());
            if turn.calls().is_empty() {
                return Ok(turn.text().into());
            }
            for (call, verdict) in tools.check_all(turn.calls()) {
                // Anyone can get text into an order, and no one into these two.
                let is_own = matches!(verdict, Ok(Tool::Cards(_) | Tool::Slots(_)));
                let outcome = verdict.and_then(|tool| self.run(tool, None));
                if let Ok(text) = outcome.as_ref().map(Value::to_string) {
                    let source =
                        if is_own { Source::record(text) } else { Source::retrieved(text) };
                    tools.add_result(
                        format!("result-{}-{}", messages.len(), results.len()),
                        call,
                        source,
                    );
                }
                results.push(ToolResult::of(call, outcome));
            }
            messages.extend(API.tool_messages(results));
        }
        Err("the model did not finish".into())
    }

    fn run(&mut self, tool: Tool, decision: Option<&Decision>) -> Result<Value, Rejection> {
        match tool {
            Tool::Find(call) => Ok(self.shop.find(self.customer, call.proposal().order)),
            Tool::Track(call) => Ok(self.shop.track(self.customer, call.proposal().order)),
            Tool::List(_) => Ok(self.shop.list(self.customer)),
            Tool::Help(call) => Ok(Shop::help(call.proposal().query.as_str())),
            Tool::Cards(_) => Ok(Shop::cards(self.customer)),
            Tool::Slots(call) => Ok(Shop::slots(call.proposal().day)),
            Tool::Schedule(call) => self.act(call, decision),
            Tool::Refund(call) => self.act(call, decision),
            Tool::Redirect(call) => self.act(call, decision),
            Tool::Cancel(call) => self.act(call, decision),
            Tool::Note(call) => self.act(call, decision),
        }
    }

    fn act<A: Effect>(
        &mut self,
        call: Checked<A>,
        decision: Option<&Decision>,
    ) -> Result<Value, Rejection> {
        let Self { shop, customer } = self;
        let order = shop.orders.get(&call.proposal().order()).cloned();
        let receipt = call.request().operation().and_then(|id| shop.receipts.get(id)).cloned();
        Ok(match call.advance(customer, order, receipt, decision, SystemTime::now())? {
            Step::Execute(permit) => shop.execute(permit),
            Step::Replay(replay) => replay.receipt.result().clone(),
            Step::Review(parked) => shop.park::<A>(parked),
        })
    }
}
