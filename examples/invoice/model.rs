//! Asks an OpenAI-compatible server to read the invoice.

use std::error::Error;
use std::time::Duration;

use anteroom::provider::Provider;
use anteroom::repair::Attempt;
use anteroom::{Checked, Contract, Rejection, Request, Response};
use serde_json::json;

use crate::contract::Invoice;

/// An answer of the wrong shape is sent back, up to twice.
pub fn ask(
    request: &Request<Invoice>,
    url: &str,
    model: &str,
    key: Option<&str>,
) -> Result<Result<Checked<Invoice>, Rejection>, Box<dyn Error>> {
    let task = request.task()?;
    let mut messages = vec![
        json!({"role": "system", "content": task.system_message()}),
        json!({"role": "user", "content": task.user_message()}),
    ];
    let mut members = Provider::OpenAi.output_fragment::<Invoice>(Invoice::NAME)?;
    members.insert("model".into(), json!(model));
    let mut repair = request.repair(3);
    loop {
        members.insert("messages".into(), json!(messages));
        let mut post = ureq::post(format!("{}/chat/completions", url.trim_end_matches('/')));
        if let Some(key) = key {
            post = post.header("Authorization", format!("Bearer {key}"));
        }
        // An error status has a body too, and anteroom reads it.
        let post = post.config().http_status_as_error(false);
        let mut reply =
            post.timeout_global(Some(Duration::from_secs(600))).build().send_json(&members)?;
        let body =
            reply.body_mut().with_config().limit(Provider::MAX_BODY_BYTES as u64).read_to_vec()?;
        match repair.submit(Response::body(Provider::OpenAi, &body)) {
            Attempt::Checked(checked) => return Ok(Ok(checked)),
            Attempt::Rejected(rejection) => return Ok(Err(rejection)),
            Attempt::Retry(feedback) => messages.extend([
                json!({"role": "assistant", "content": Provider::OpenAi.answer(&body)?}),
                json!({"role": "user", "content": feedback.prompt()}),
            ]),
        }
    }
}
