//! What the tests of turns share.

mod reading;
mod sending;

use anteroom::provider::Provider::{self, *};
use anteroom::provider::{Reply, ToolCall, ToolResult, Turn};
use anteroom::{Request, Sources, Stage};
use serde_json::{Value, json};

use crate::support::outcome;

types! { struct Count { n: u8 } }
contract!(Count);

fn request() -> Request<Count> {
    Request::new((), Sources::new())
}

#[track_caller]
fn turn(provider: Provider, body: Value) -> Turn {
    provider.turn(body.to_string()).unwrap()
}

fn refusal(provider: Provider, body: Value) -> String {
    provider.answer(body.to_string().as_bytes()).unwrap_err().to_string()
}

fn chat(reason: &str, message: Value) -> Value {
    json!({"choices": [{"finish_reason": reason, "message": message}]})
}

fn output(items: Value) -> Value {
    json!({"status": "completed", "output": items})
}

fn said(text: &str) -> Value {
    json!({"type": "message", "content": [{"type": "output_text", "text": text}]})
}

fn parts(parts: Value) -> Value {
    json!({"candidates": [{"finishReason": "STOP", "content": {"parts": parts}}]})
}

fn arguments(turn: &Turn) -> Vec<&str> {
    turn.calls().iter().map(ToolCall::arguments).collect()
}

/// The messages of a reply that is a pause.
#[track_caller]
fn paused(provider: Provider, body: &str) -> Value {
    let Reply::Paused(turn) = provider.reply(body).unwrap() else { panic!("for {body}") };
    assert_eq!((turn.text(), turn.calls().len()), ("", 0));
    assert_eq!(request().check(&turn).unwrap_err().stage(), Stage::Generation);
    turn.messages().into()
}
