//! A scripted model on a loopback port, which streams as OpenAI's chat completions do.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::glue::Error;

/// Each turn is a list of calls, as name and arguments. After the last, the model says "Done."
pub type Script = &'static [&'static [(&'static str, &'static str)]];

pub struct Model {
    pub url: String,
    requests: Arc<Mutex<Vec<Value>>>,
    _runtime: tokio::runtime::Runtime,
}

impl Model {
    pub fn serve(script: Script) -> Result<Self, Error> {
        let requests = Arc::new(Mutex::new(Vec::new()));
        let seen = requests.clone();
        let answer = axum::routing::post(move |request: String| {
            let turn = seen.lock().map_or(0, |mut seen| {
                seen.push(serde_json::from_str(&request).unwrap_or_default());
                seen.len() - 1
            });
            std::future::ready(events(script.get(turn).copied().unwrap_or_default()))
        });
        let runtime = tokio::runtime::Runtime::new()?;
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0"))?;
        let url = format!("http://{}/", listener.local_addr()?);
        runtime.spawn(axum::serve(listener, axum::Router::new().route("/", answer)).into_future());
        Ok(Self { url, requests, _runtime: runtime })
    }

    /// What the model was told about each of its calls since the customer's last message.
    pub fn results(&self) -> Vec<String> {
        let last =
            self.requests.lock().ok().and_then(|seen| seen.last().cloned()).unwrap_or_default();
        let all = last.get("messages").and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
        let latest = all.rsplit(|message| message.get("role") == Some(&json!("user"))).next();
        let results =
            latest.into_iter().flatten().filter(|message| message.get("tool_call_id").is_some());
        results.filter_map(|message| Some(message.get("content")?.as_str()?.into())).collect()
    }
}

/// The pieces of parallel calls are interleaved, and every turn uses the same call ids.
fn events(calls: &[(&str, &str)]) -> String {
    let (mut heads, mut tails) = (Vec::new(), Vec::new());
    for (index, (name, arguments)) in calls.iter().enumerate() {
        let (head, tail) = arguments.split_at(arguments.len() / 2);
        let id = format!("call_{index}");
        heads.push(json!({"tool_calls": [{"index": index, "id": id, "function": {"name": name, "arguments": head}}]}));
        tails.push(json!({"tool_calls": [{"index": index, "function": {"arguments": tail}}]}));
    }
    let (text, reason) = if calls.is_empty() { ("Done.", "stop") } else { ("", "tool_calls") };
    let choices = heads.into_iter().chain(tails).map(|delta| json!({"index": 0, "delta": delta}));
    let last = json!({"index": 0, "delta": {"content": text}, "finish_reason": reason});
    let events: Vec<_> = choices
        .chain([last])
        .map(|choice| format!("data: {}\n\n", json!({"choices": [choice]})))
        .collect();
    events.concat() + "data: [DONE]\n\n"
}
