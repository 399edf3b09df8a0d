//! A loopback server that stands in for a model, for the examples' tests.

use std::sync::{Arc, Mutex};

use serde_json::Value;

/// Runs `client` with the URL of a server that answers with these bodies in turn. Gives the requests too.
pub fn replay<R>(bodies: Vec<String>, client: impl FnOnce(&str) -> R) -> (R, Vec<Value>) {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let record = seen.clone();
    let serve = axum::routing::post(move |request: String| {
        let mut seen = record.lock().unwrap();
        seen.push(serde_json::from_str(&request).unwrap());
        std::future::ready(bodies[seen.len() - 1].clone())
    });
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let url = format!("http://{}/v1", listener.local_addr().unwrap());
    let router = axum::Router::new().route("/v1/chat/completions", serve);
    runtime.spawn(axum::serve(listener, router).into_future());
    (client(&url), seen.lock().unwrap().clone())
}
