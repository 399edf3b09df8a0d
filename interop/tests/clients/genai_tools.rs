//! A contract as a tool in genai.

use genai::ModelIden;
use genai::adapter::AdapterKind;
use genai::chat::MessageContent;
use serde_json::{Value, json};

use crate::Brief;

include!(concat!(env!("OUT_DIR"), "/sample_5.rs"));

fn response(reason: &str, calls: &[(&str, Value)]) -> ChatResponse {
    let call = |(name, arguments): &(&str, Value)| genai::chat::ToolCall {
        call_id: "c".into(),
        fn_name: (*name).into(),
        fn_arguments: arguments.clone(),
        thought_signatures: None,
    };
    let model = ModelIden::new(AdapterKind::OpenAI, "m");
    ChatResponse {
        content: MessageContent::from_tool_calls(calls.iter().map(call).collect()),
        reasoning_content: None,
        model_iden: model.clone(),
        provider_model_iden: model,
        stop_reason: Some(reason.to_owned().into()),
        usage: Default::default(),
        captured_raw_body: None,
        response_id: None,
    }
}

#[test]
fn each_call_of_a_finished_response_gets_flags_or_feedback() {
    assert_eq!(declare().unwrap().schema.unwrap()["required"], json!(["pages"]));
    let request = Request::new((), anteroom::Sources::new().user("mail", "eight pages"));
    let calls = [
        ("brief", json!({"pages": 9})),
        ("brief", json!({"pages": 8, "rush": true})),
        ("delete", json!({})),
    ];
    let told = results(&request, &response("tool_calls", &calls)).unwrap();
    assert_eq!(told[0].content, "Sent to review with 1 flags");
    assert!(told[1].content.contains("/rush") && told[2].content.contains("unknown_tool"));
    assert!(results(&request, &response("length", &calls)).is_err());
}
