//! `Args` and a contract as the arguments of rig's tools.

use rig_core::message::{ToolFunction, ToolName};
use rig_core::tool::{ErasedTool, ToolContext};

use crate::Brief;
use crate::rmcp_tools::Search;

include!(concat!(env!("OUT_DIR"), "/sample_2.rs"));
include!(concat!(env!("OUT_DIR"), "/sample_3.rs"));

/// What the model is told, as an error if it is one.
async fn run(tool: &impl ErasedTool, arguments: &str) -> Result<String, String> {
    let result = tool.execute(arguments.into(), &mut ToolContext::default()).await;
    if result.is_success() { Ok(result.output().render()) } else { Err(result.output().render()) }
}

#[tokio::test]
async fn a_fault_reaches_the_model_with_its_key() {
    assert_eq!(ErasedTool::parameters(&Catalogue)["required"], serde_json::json!(["query"]));
    assert_eq!(run(&Catalogue, r#"{"query": "rye"}"#).await.unwrap(), "10 books on rye");
    let error = run(&Catalogue, r#"{"query": "rye", "limt": 5}"#).await.unwrap_err();
    assert!(error.starts_with("failed to parse tool arguments: Your response was refused."));
    assert!(error.contains(r#""path":"/limt""#));
}

#[tokio::test]
async fn a_contract_gives_flags_and_feedback() {
    let tool = Propose(Request::new((), anteroom::Sources::new().user("mail", "eight pages")));
    assert_eq!(run(&tool, r#"{"pages": 9}"#).await.unwrap(), "Sent to review with 1 flags");
    assert!(run(&tool, r#"{"pages": 8, "rush": true}"#).await.unwrap_err().contains("/rush"));
}

#[test]
fn rig_keeps_the_last_of_a_repeated_key() {
    let name = ToolName::try_from("search").unwrap();
    let call = ToolFunction::parse(name, r#"{"query": "rye", "query": "oat"}"#);
    assert_eq!(call.arguments["query"], "oat");
}
