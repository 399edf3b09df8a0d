//! The example server, as a child process of rmcp's own client.

use std::process::Stdio;

use rmcp::model::{CallToolRequestParams, ErrorCode};
use rmcp::service::{RunningService, ServiceError};
use rmcp::{RoleClient, ServiceExt};
use serde_json::json;
use tokio::process::{Child, Command};

use crate::call;

async fn start() -> (RunningService<RoleClient, ()>, Child) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_anteroom-interop"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
    let mut server = command.spawn().unwrap();
    let pipes = (server.stdout.take().unwrap(), server.stdin.take().unwrap());
    (().serve(pipes).await.unwrap(), server)
}

#[tokio::test]
async fn every_tool_is_listed_as_an_object() {
    let (client, _server) = start().await;
    let tools = client.list_all_tools().await.unwrap();
    assert_eq!(tools.iter().map(|t| &*t.name).collect::<Vec<_>>(), ["search", "price_delivery"]);
    assert!(tools.iter().all(|tool| tool.input_schema["type"] == "object"));
    assert_eq!(tools[0].input_schema["required"], json!(["query"]));
    assert_eq!(tools[0].input_schema["properties"]["limit"]["default"], 2);
}

#[tokio::test]
async fn a_sound_call_runs() {
    let (client, _server) = start().await;
    let titles = call(&client, "search", json!({"q": "rye"})).await.unwrap();
    assert_eq!(titles, r#"{"titles":["Rye at Home","The Rye Year"]}"#);
    let sent = json!({"by": "post", "books": 2, "express": true});
    assert_eq!(call(&client, "price_delivery", sent).await.unwrap(), r#"{"cents":800}"#);
}

#[tokio::test]
async fn a_faulty_call_gets_feedback_as_an_error_result() {
    let (client, _server) = start().await;
    let cases = [
        ("search", json!({"query": "rye", "limt": 3}), r#""path":"/limt""#),
        ("search", json!({"query": "rye", "limit": 99}), "from 1 to 20"),
        ("price_delivery", json!({"by": "post", "books": 2}), r#""path":"/express""#),
        ("price_delivery", json!({"by": "post", "books": 9, "express": true}), "too_heavy"),
    ];
    for (tool, sent, due) in cases {
        let feedback = call(&client, tool, sent).await.unwrap_err();
        assert!(feedback.contains(due), "{feedback}");
    }
}

#[tokio::test]
async fn an_unknown_tool_is_a_protocol_error() {
    let (client, _server) = start().await;
    let answer = client.call_tool(CallToolRequestParams::new("delete")).await;
    let Err(ServiceError::McpError(error)) = answer else { panic!("{answer:?}") };
    assert_eq!(error.code, ErrorCode::INVALID_PARAMS);
    assert!(error.message.contains("search, price_delivery"));
}
