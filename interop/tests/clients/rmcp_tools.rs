//! `Args` inside rmcp's `Parameters`.

use rmcp::ServiceExt;
use serde_json::json;

use crate::call;

include!(concat!(env!("OUT_DIR"), "/sample_1.rs"));

#[tokio::test]
async fn a_fault_reaches_the_model_as_an_error_result_with_its_key() {
    let (near, far) = tokio::io::duplex(4096);
    let (client, server) = tokio::join!(().serve(near), Library.serve(far));
    let (client, _server) = (client.unwrap(), server.unwrap());

    let schema = &client.list_all_tools().await.unwrap()[0].input_schema;
    assert_eq!(schema["required"], json!(["query"]));
    assert_eq!(schema["additionalProperties"], false);
    assert_eq!(call(&client, "search", json!({"query": "rye"})).await.unwrap(), "10 books on rye");

    let sent = json!({"query": "rye", "limt": 5});
    let feedback =
        anteroom::Leniency::Omitted.decode_value::<Search>(&sent).unwrap_err().feedback();
    assert!(feedback.contains("/limt"));
    let error = call(&client, "search", sent).await.unwrap_err();
    assert_eq!(error, format!("failed to deserialize parameters: {feedback}"));
}

#[test]
fn rmcp_keeps_the_last_of_a_repeated_key() {
    let request = r#"{"name": "search", "arguments": {"query": "rye", "query": "oat"}}"#;
    let request: rmcp::model::CallToolRequestParams = serde_json::from_str(request).unwrap();
    assert_eq!(request.arguments.unwrap()["query"], "oat");
}
