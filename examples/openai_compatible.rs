//! Task, request, response, repair and verdict, against any OpenAI-compatible server.
//!
//! `cargo run --example openai_compatible -- http://127.0.0.1:8080/v1 MODEL`
//!
//! `OPENAI_API_KEY` is sent as the bearer token, if it is set.

use std::error::Error;
use std::time::Duration;

use anteroom::inquiry::{Context, Inquiry};
use anteroom::provider::Provider;
use anteroom::repair::Attempt;
use anteroom::{Checked, Contract, Rejection, Request, Response, Sources};
use serde_json::json;

const ENQUIRY: &str = "Guten Tag, wir möchten eine neue Website für unsere Bäckerei. Geplant sind acht Seiten. \
                       Der Start soll bis zum 15.01.2027 erfolgen.";

fn extract(
    url: &str,
    model: &str,
    key: Option<&str>,
) -> Result<Result<Checked<Inquiry>, Rejection>, Box<dyn Error>> {
    let context = Context { inquiry_id: "DEMO-042".parse()?, received_on: "2026-11-09".parse()? };
    let request = Request::<Inquiry>::new(context, Sources::new().user("brief-01", ENQUIRY));
    let task = request.task()?;
    let mut messages = vec![
        json!({"role": "system", "content": task.system_message()}),
        json!({"role": "user", "content": task.user_message()}),
    ];
    // An error status has a body too, and anteroom reads it.
    let config = ureq::Agent::config_builder()
        .http_status_as_error(false)
        .timeout_global(Some(Duration::from_secs(600)));
    let agent = config.build().new_agent();

    let mut repair = request.repair(3);
    loop {
        let mut members = Provider::OpenAi.output_fragment::<Inquiry>(Inquiry::NAME)?;
        members.extend([
            ("model".into(), json!(model)),
            ("messages".into(), json!(messages)),
            ("max_completion_tokens".into(), json!(1000)),
        ]);
        let mut post = agent.post(format!("{}/chat/completions", url.trim_end_matches('/')));
        if let Some(key) = key {
            post = post.header("Authorization", format!("Bearer {key}"));
        }
        let mut reply = post.send_json(&members)?;
        let body =
            reply.body_mut().with_config().limit(Provider::MAX_BODY_BYTES as u64).read_to_vec()?;
        println!("attempt {}: HTTP {}", repair.ledger().len() + 1, reply.status());

        match repair.submit(Response::body(Provider::OpenAi, &body)) {
            Attempt::Checked(checked) => return Ok(Ok(checked)),
            Attempt::Rejected(rejection) => return Ok(Err(rejection)),
            Attempt::Retry(feedback) => {
                feedback.findings().iter().for_each(|finding| println!("  {finding}"));
                messages
                    .push(json!({"role": "assistant", "content": Provider::OpenAi.answer(&body)?}));
                messages.push(json!({"role": "user", "content": feedback.prompt()}));
            }
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1);
    let (url, model) =
        args.next().zip(args.next()).ok_or("usage: openai_compatible BASE_URL MODEL")?;
    match extract(&url, &model, std::env::var("OPENAI_API_KEY").ok().as_deref())? {
        Err(rejection) => println!("blocked at {rejection}"),
        Ok(checked) => {
            println!("review_required: {:#?}", checked.proposal());
            checked
                .flags()
                .iter()
                .for_each(|flag| println!("flag at {}: {}", flag.path(), flag.message()));
        }
    }
    Ok(())
}

#[cfg(test)]
#[allow(clippy::indexing_slicing, clippy::unwrap_used)]
#[path = "common/replay.rs"]
mod server;

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn fixture(path: &str) -> String {
        std::fs::read_to_string(format!("{}/../fixtures/{path}", env!("CARGO_MANIFEST_DIR")))
            .unwrap()
    }

    /// Runs the example against a server that replays these bodies, and gives the requests too.
    fn replay(bodies: Vec<String>) -> (Result<Checked<Inquiry>, Rejection>, Vec<Value>) {
        server::replay(bodies, |url| extract(url, "model", None).unwrap())
    }

    #[test]
    fn a_fault_of_form_is_sent_back_and_mended() {
        let good = fixture("provider-bodies/review_required/openai-plain.json");
        let (outcome, requests) =
            replay(vec![good.replace(r#"pages\":8"#, r#"pages\":\"8\""#), good]);
        assert_eq!(outcome.unwrap().audit().repaired, ["/requested_pages"]);
        assert_eq!(requests[0]["response_format"]["json_schema"]["strict"], true);
        assert!(requests[1]["messages"][3]["content"].as_str().unwrap().contains("wrong_type"));
    }

    #[test]
    fn recorded_failures_end_it() {
        for (recording, stage, attempts) in [
            ("generation/demo-002-json-schema-truncated", "generation", 1),
            ("schema/demo-008-unconstrained", "repair", 3),
        ] {
            let (outcome, requests) =
                replay(vec![fixture(&format!("model-outputs/{recording}-body.json")); 3]);
            assert_eq!((outcome.unwrap_err().stage().as_str(), requests.len()), (stage, attempts));
        }
    }
}
