//! An MCP server on rmcp, over standard input and output. `shop` has its tools, and this is the glue.
//!
//! Run it with `cargo run --manifest-path interop/Cargo.toml`.

mod shop;

use anteroom::Sources;
use anteroom::provider::{ToolCall, ToolResult};
use anteroom::tools::{Toolbox, Tools};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, from_value};

use crate::shop::Tool;

struct Server;

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = Tool::mcp_declarations().map_err(internal)?;
        from_value(tools.into()).map(ListToolsResult::with_all_items).map_err(internal)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = Value::from(request.arguments.unwrap_or_default());
        let call = ToolCall::new(request.name, None, arguments.to_string());
        // A server does not see the conversation, so it has no sources.
        let result = match Toolbox::new(context.id.to_string(), (), Sources::new()).check(&call) {
            Ok(tool) => ToolResult::ok(&call, shop::run(tool)),
            Err(rejection) => ToolResult::rejected(&call, &rejection),
        };
        match result.to_mcp_response() {
            Ok(result) => from_value::<CallToolResult>(result).map(Into::into).map_err(internal),
            Err(error) => Err(from_value(error).map_err(internal)?),
        }
    }
}

fn internal(error: impl ToString) -> ErrorData {
    ErrorData::internal_error(error.to_string(), None)
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    Server.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}
