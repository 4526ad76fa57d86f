//! The operations as MCP tools, served on stdin and stdout.
//!
//! Each call opens the repository anew, and so sees what other processes wrote.

mod arguments;
mod paging;
mod tool;
mod tools;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ErrorData,
    Implementation, JsonObject, ListToolsResult, PaginatedRequestParams, ServerCapabilities,
    ServerConfig,
};
use rmcp::service::{RequestContext, RoleServer};
use rmcp::{ServerHandler, ServiceExt};
use serde_json::{Value, json};

use crate::error::{Code, Error, Result};
use crate::mcp::tool::{CATALOG_ARGUMENT, Tool, ToolCall};
use crate::ops::Workspace;
use crate::ops::place::PathOrigin;
use crate::signing::SigningKey;
use crate::wording::Asides;

const INSTRUCTIONS: &str = "\
    Keeps claims about this repository tied to evidence. \
    Record each claim as one sentence that could be shown false. \
    Try to refute it before you support it. \
    Anchor evidence to the few lines that decide it, or to a search, whose zero hits show an \
    absence. \
    Then record a verdict, and use not_enough_info rather than guess. \
    Begin with next_steps, and call recheck after changing code. \
    Paths are from the repository's root. \
    Never edit the catalog file by hand.";

/// Serves until the client closes stdin. With `signs`, each assertion comes with a signature.
pub fn serve(ws: &Workspace, signs: bool) -> Result<()> {
    // A missing key should stop the server now, while a person is watching.
    if signs {
        SigningKey::of(&ws.repo)?;
    }
    let server = Server {
        tools: tools::all(),
        root: ws.repo.root()?.to_owned(),
        catalog: ws.named_path.clone(),
        signs,
    };
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .map_err(session_failed)?;
    let outcome = runtime.block_on(async {
        let session = server.serve(rmcp::transport::stdio()).await;
        let ended = session.map_err(session_failed)?.waiting().await;
        ended.map(drop).map_err(session_failed)
    });
    // A read of stdin cannot be cancelled, and waiting for it would hang.
    runtime.shutdown_background();
    outcome
}

fn session_failed(cause: impl Display) -> Error {
    Code::Io.error(
        format!("the MCP session failed: {cause}"),
        "Start this command from an MCP client.",
    )
}

struct Server {
    tools: Vec<Tool>,
    root: PathBuf,
    /// For a call that names none.
    catalog: PathBuf,
    signs: bool,
}

impl Server {
    fn call(&self, tool: &Tool, mut arguments: JsonObject) -> Result<Value> {
        let ws = match arguments.remove(CATALOG_ARGUMENT) {
            None | Some(Value::Null) => self.open(&self.catalog)?,
            Some(named) => self.open_named(named.as_str().unwrap_or_default())?,
        };
        let call = ToolCall {
            ws,
            signs: self.signs,
        };
        let mut result = tool.call(&call, arguments)?;
        let asides = Asides::from(call.ws.take_notices());
        if !asides.is_empty() {
            result["notices"] = json!(asides);
        }
        Ok(result)
    }

    fn open(&self, catalog: &Path) -> Result<Workspace> {
        Workspace::open(&self.root, PathOrigin::Root, Some(catalog))
    }

    /// A client must not be able to write outside the working tree, or to a file that gets run.
    fn open_named(&self, catalog: &str) -> Result<Workspace> {
        let ws = self.open(Path::new(catalog))?;
        if !ws.tracked_as.as_deref().is_some_and(is_plain_json) {
            return Err(Code::Refused.error(
                "that catalog is not a .json file inside the repository",
                "Name one that is, or leave `catalog` out.",
            ));
        }
        Ok(ws)
    }
}

fn is_plain_json(path: &str) -> bool {
    let is_in_git_folder = path.to_lowercase().split('/').any(|name| name == ".git");
    path.ends_with(".json") && !is_in_git_folder
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_tools().build();
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("git-claims", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let listings = self.tools.iter().map(|tool| tool.listing.clone());
        Ok(ListToolsResult::with_all_items(listings.collect()))
    }

    /// Never yields, so calls run in the order that they came and each sees the ones before it.
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let name = request.name;
        let Some(tool) = self.tools.iter().find(|tool| tool.listing.name == name) else {
            let message = format!("there is no tool {name}");
            return Err(ErrorData::invalid_params(message, None));
        };
        let result = match self.call(tool, request.arguments.unwrap_or_default()) {
            Ok(result) => CallToolResult::structured(result),
            Err(error) => {
                let text = json!({ "error": error }).to_string();
                CallToolResult::error(vec![ContentBlock::text(text)])
            }
        };
        Ok(result.into())
    }
}
