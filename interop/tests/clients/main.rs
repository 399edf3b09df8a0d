//! The MCP server and the manual's samples, against the real crates.

#[expect(dead_code, reason = "it is only compiled")]
mod openai {
    use super::Brief;

    include!(concat!(env!("OUT_DIR"), "/sample_4.rs"));
}
mod genai_tools;
mod rig_tools;
mod rmcp_tools;
mod server;

use rmcp::model::{CallToolRequestParams, CallToolResult};
use rmcp::{Peer, RoleClient};
use serde_json::Value;

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Brief {
    pages: anteroom::Found<u32>,
}

impl anteroom::Contract for Brief {
    const NAME: &str = "brief";
    const VERSION: u32 = 1;
    type Context = ();
}

/// The text of a tool's result, as an error if it is one.
async fn call(
    client: &Peer<RoleClient>,
    tool: &'static str,
    sent: Value,
) -> Result<String, String> {
    let request = CallToolRequestParams::new(tool).with_arguments(rmcp::model::object(sent));
    let CallToolResult { content, is_error, .. } = client.call_tool(request).await.unwrap();
    let text = content[0].as_text().unwrap().text.clone();
    if is_error == Some(true) { Err(text) } else { Ok(text) }
}
