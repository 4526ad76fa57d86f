//! The operations as MCP tools, served on stdin and stdout.
//!
//! Each call opens the repository anew, and so sees what other processes wrote.

mod arguments;
mod catalogs;
mod instructions;
mod paging;
mod rows;
mod schema;
mod tool;
mod tools;

use std::cell::RefCell;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ErrorData,
    Implementation, JsonObject, ListToolsResult, PaginatedRequestParams, ServerCapabilities,
    ServerConfig,
};
use rmcp::service::{RequestContext, RoleServer};
use rmcp::{ServerHandler, ServiceExt};
use serde_json::{Value, json};
use tokio::io::DuplexStream;
use tokio::sync::Mutex;

use crate::error::{Code, Error, Result};
use crate::mcp::tool::{Access, CATALOG_ARGUMENT, Tool, ToolCall};
use crate::ops::place::PathOrigin;
use crate::ops::{Client, Workspace};
use crate::signing::SigningKey;
use crate::text::{clipped, joined};
use crate::wording::{Aside, Asides};

/// In `--deny`, every tool that changes the catalog.
const WRITES: &str = "writes";
/// Any client's name fits, and a sentence does not.
const MAX_CLIENT_CHARS: usize = 60;
/// Time for the last calls on stdin to be taken up.
const SETTLING: Duration = Duration::from_millis(20);
const MAX_NOTICES: usize = 10;
const PIPE_BYTES: usize = 64 << 10;

/// Serves until the client closes stdin. With `signs`, each assertion comes with a signature.
pub fn serve(ws: &Workspace, signs: bool, deny: &[String]) -> Result<()> {
    // A missing key should stop the server now, while a person is watching.
    if signs {
        SigningKey::of(&ws.repo)?;
    }
    let (tools, denied) = without(tools::all(), deny)?;
    let server = Server(Arc::new(Service {
        tools,
        denied: denied.into(),
        root: ws.repo.root()?.to_owned(),
        catalog: ws.named_path.clone(),
        signs,
        turn: Mutex::default(),
    }));
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .map_err(session_failed)?;
    let outcome = runtime.block_on(async {
        let (input, pipe) = tokio::io::duplex(PIPE_BYTES);
        tokio::spawn(pass_on_stdin(pipe, Arc::clone(&server.0)));
        let session = server.serve((input, tokio::io::stdout())).await;
        let ended = session.map_err(session_failed)?.waiting().await;
        ended.map(drop).map_err(session_failed)
    });
    // A read of stdin cannot be cancelled, and waiting for it would hang.
    runtime.shutdown_background();
    outcome
}

/// The library gives up on calls a few seconds after its input ends, so that end is held back.
async fn pass_on_stdin(mut pipe: DuplexStream, service: Arc<Service>) {
    let _ = tokio::io::copy(&mut tokio::io::stdin(), &mut pipe).await;
    loop {
        tokio::time::sleep(SETTLING).await;
        if service.turn.try_lock().is_ok() {
            return;
        }
    }
}

/// The tools that are left, and the names of the others.
fn without(tools: Vec<Tool>, deny: &[String]) -> Result<(Vec<Tool>, Vec<String>)> {
    let is_meant = |word: &str, tool: &Tool| {
        tool.listing.name == word
            || (word == WRITES && tool.access != Access::Reads)
            || (word == "add_claim" && tool.listing.name == "add_claims")
    };
    if let Some(word) = deny
        .iter()
        .find(|it| !tools.iter().any(|tool| is_meant(it, tool)))
    {
        let names = joined(tools.iter().map(|tool| &tool.listing.name), ", ");
        let hint = format!("Name `{WRITES}`, or any of: {names}");
        return Err(Code::Usage.error(format!("there is no tool {word}"), hint));
    }
    let (denied, left): (Vec<Tool>, _) = tools
        .into_iter()
        .partition(|tool| deny.iter().any(|it| is_meant(it, tool)));
    Ok((
        left,
        denied
            .iter()
            .map(|it| it.listing.name.to_string())
            .collect(),
    ))
}

fn session_failed(cause: impl Display) -> Error {
    Code::Io.error(
        format!("the MCP session failed: {cause}"),
        "Start this command from an MCP client.",
    )
}

struct Server(Arc<Service>);

struct Service {
    tools: Vec<Tool>,
    denied: Arc<[String]>,
    root: PathBuf,
    /// For a call that names none.
    catalog: PathBuf,
    signs: bool,
    /// It is fair, so calls run in the order that they came and each sees the ones before it.
    turn: Mutex<()>,
}

impl Service {
    fn call(&self, tool: usize, mut arguments: JsonObject, client: Client) -> Result<Value> {
        client.check_is_waiting()?;
        let mut ws = match arguments.remove(CATALOG_ARGUMENT) {
            None | Some(Value::Null) => {
                Workspace::open(&self.root, PathOrigin::Root, Some(&self.catalog))?
            }
            Some(named) => catalogs::open_named(&self.root, named.as_str().unwrap_or_default())?,
        };
        ws.client = Some(client);
        let call = ToolCall {
            ws,
            signs: self.signs,
            denied: Arc::clone(&self.denied),
            warnings: RefCell::default(),
        };
        let mut result = self.tools[tool].call(&call, arguments)?;
        let mut asides = Asides::for_tools(call.ws.take_notices(), &self.denied);
        for text in call.warnings.take() {
            asides.push(Aside::Warning(text));
        }
        if !asides.is_empty() {
            result["notices"] = json!(Vec::from_iter(asides.into_iter().take(MAX_NOTICES)));
        }
        Ok(result)
    }
}

fn client_of(context: &RequestContext<RoleServer>) -> Client {
    let name = context.client_info().map_or("MCP".into(), |it| it.name);
    let token = context.ct.clone();
    Client {
        name: clipped(&name.replace(char::is_control, " "), MAX_CLIENT_CHARS).into_owned(),
        has_cancelled: Box::new(move || token.is_cancelled()),
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_tools().build();
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("git-claims", env!("CARGO_PKG_VERSION")))
            .with_instructions(instructions::without(&self.0.denied))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let listings = self.0.tools.iter().map(|tool| tool.listing.clone());
        Ok(ListToolsResult::with_all_items(listings.collect()))
    }

    /// The work is done on another thread, so that a ping or a cancellation is still heard.
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let name = request.name;
        let Some(tool) = self
            .0
            .tools
            .iter()
            .position(|tool| tool.listing.name == name)
        else {
            let message = format!("there is no tool {name}");
            return Err(ErrorData::invalid_params(message, None));
        };
        let _turn = self.0.turn.lock().await;
        let (service, client) = (Arc::clone(&self.0), client_of(&context));
        let arguments = request.arguments.unwrap_or_default();
        let work = tokio::task::spawn_blocking(move || service.call(tool, arguments, client));
        let outcome = work
            .await
            .map_err(|cause| ErrorData::internal_error(cause.to_string(), None));
        let result = match outcome? {
            Ok(result) => CallToolResult::structured(result),
            Err(error) => {
                let text = json!({ "error": error.for_tools() }).to_string();
                CallToolResult::error(vec![ContentBlock::text(text)])
            }
        };
        Ok(result.into())
    }
}
