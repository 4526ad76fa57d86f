//! The operations as MCP tools. Each call opens the repository anew, and so sees what other processes wrote.

mod reading;
mod writing;

use std::path::PathBuf;
use std::sync::Arc;

use rmcp::model::*;
use rmcp::service::{RequestContext, RoleServer};
use rmcp::{ServerHandler, ServiceExt};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::error::{Code, Error, Result};
use crate::ops::Workspace;
use crate::signing::SigningKey;

const INSTRUCTIONS: &str = "\
Keeps claims about this repository tied to evidence. Record each claim as one sentence that could be shown false. \
Try to refute it before you support it. Anchor evidence to the few lines that decide it, or to a search, whose zero hits \
show an absence. Then record a verdict, and use not_enough_info rather than guess. Begin with next_steps, and call \
recheck after changing code. Paths are from the repository's root. Never edit the catalog file by hand.";

const DEFAULT_PAGE: usize = 50;
const MAX_PAGE: usize = 200;

/// What a tool works with.
pub struct Call {
    ws: Workspace,
    signs: bool,
}

type Handler = Box<dyn Fn(&Call, Value) -> Result<Value> + Send + Sync>;

struct Entry {
    tool: Tool,
    handler: Handler,
}

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Reads,
    Writes,
}

fn entry<A, R>(
    name: &'static str,
    effect: Effect,
    description: &'static str,
    handler: fn(&Call, A) -> Result<R>,
) -> Entry
where
    A: DeserializeOwned + JsonSchema + 'static,
    R: Serialize + JsonSchema + 'static,
{
    // Some clients do not follow references in the schema of arguments.
    let mut input = SchemaSettings::draft2020_12()
        .with(|settings| settings.inline_subschemas = true)
        .into_generator()
        .into_root_schema_for::<A>()
        .to_value();
    input["properties"]["catalog"] =
        json!({"type": "string", "description": "Another catalog in this repository"});
    let output = SchemaSettings::draft2020_12()
        .for_serialize()
        .into_generator()
        .into_root_schema_for::<R>()
        .to_value();
    let object = |schema: Value| Arc::new(schema.as_object().cloned().unwrap_or_default());
    let hints = ToolAnnotations::new()
        .read_only(effect == Effect::Reads)
        .destructive(false)
        .open_world(false);
    let handler = move |call: &Call, arguments| {
        let misread = |error: serde_path_to_error::Error<_>| {
            Code::Usage.error(
                format!("bad arguments: {error}"),
                "Follow the tool's input schema.",
            )
        };
        handler(
            call,
            serde_path_to_error::deserialize(arguments).map_err(misread)?,
        )
        .map(|result| json!(result))
    };
    Entry {
        tool: Tool::new(name, description, object(input))
            .with_raw_output_schema(object(output))
            .with_annotations(hints),
        handler: Box::new(handler),
    }
}

/// Where a long list goes on.
#[derive(Serialize, JsonSchema)]
struct Paging {
    total: usize,
    /// Pass it as `offset` for the next page. Null on the last one.
    next_offset: Option<usize>,
}

/// Cuts a list down to one page.
fn page<T>(items: &mut Vec<T>, offset: Option<usize>, limit: Option<usize>) -> Paging {
    let (total, start) = (items.len(), offset.unwrap_or(0).min(items.len()));
    let end = total.min(start + limit.unwrap_or(DEFAULT_PAGE).clamp(1, MAX_PAGE));
    items.truncate(end);
    items.drain(..start);
    Paging {
        total,
        next_offset: (end < total).then_some(end),
    }
}

/// An id as a person types it.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected an id such as CLM-0007")]
enum Typed {
    Text(String),
    Number(u32),
}

impl Typed {
    fn id<T: std::str::FromStr<Err = &'static str>>(&self) -> Result<T> {
        let text = match self {
            Self::Text(text) => text.clone(),
            Self::Number(number) => number.to_string(),
        };
        text.parse().map_err(|why| {
            Code::BadInput.error(format!("'{text}': {why}"), "list_claims shows the ids.")
        })
    }
}

fn ids<T: std::str::FromStr<Err = &'static str>>(typed: Option<Vec<Typed>>) -> Result<Vec<T>> {
    typed.iter().flatten().map(Typed::id).collect()
}

struct Server {
    entries: Vec<Entry>,
    catalog: PathBuf,
    signs: bool,
}

impl Server {
    fn call(&self, entry: &Entry, mut arguments: JsonObject) -> Result<Value> {
        let named = arguments
            .remove("catalog")
            .filter(|name| !name.is_null())
            .map(|name| PathBuf::from(name.as_str().unwrap_or_default()));
        let ws = Workspace::open(Some(named.as_ref().unwrap_or(&self.catalog)))?;
        let is_plain = |path: &String| {
            path.ends_with(".json") && !path.to_lowercase().split('/').any(|name| name == ".git")
        };
        if named.is_some() && !ws.tracked_as.as_ref().is_some_and(is_plain) {
            return Err(Code::Refused.error(
                "that catalog is not a .json file inside the repository",
                "Name one that is, or leave `catalog` out.",
            ));
        }
        let call = Call {
            ws,
            signs: self.signs,
        };
        let mut result = (entry.handler)(&call, Value::Object(arguments)).map_err(|error| {
            // The client has a current directory of its own, and ours is the root.
            let is_about_paths = error.hint.starts_with("Paths are relative");
            if is_about_paths {
                error.with_hint("Paths are from the repository's root.")
            } else {
                error
            }
        })?;
        let mut asides = crate::wording::Asides::default();
        asides.add_notices(call.ws.take_notices());
        if !asides.is_empty() {
            result["notices"] = json!(asides);
        }
        Ok(result)
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let config = ServerConfig::new(ServerCapabilities::builder().enable_tools().build());
        config
            .with_server_info(Implementation::new("git-claims", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(
            self.entries
                .iter()
                .map(|entry| entry.tool.clone())
                .collect(),
        ))
    }

    /// Calls run one at a time, in the order that they came, so that each sees the ones before it.
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let entry = self
            .entries
            .iter()
            .find(|entry| entry.tool.name == request.name);
        let entry = entry.ok_or_else(|| {
            ErrorData::invalid_params(format!("there is no tool {}", request.name), None)
        })?;
        Ok(
            match self.call(entry, request.arguments.unwrap_or_default()) {
                Ok(result) => CallToolResult::structured(result),
                Err(error) => CallToolResult::error(vec![ContentBlock::text(
                    json!({ "error": error }).to_string(),
                )]),
            }
            .into(),
        )
    }
}

/// Serves until the client closes stdin.
pub fn serve(ws: &Workspace, signs: bool) -> Result<()> {
    if signs {
        SigningKey::of(&ws.repo)?;
    }
    let root = ws.repo.root()?;
    std::env::set_current_dir(root).map_err(|cause| Error::io("enter", root, &cause))?;
    let server = Server {
        entries: writing::tools()
            .into_iter()
            .chain(reading::tools())
            .collect(),
        catalog: ws.file.path.clone(),
        signs,
    };
    let failed = |cause: &dyn std::fmt::Display| {
        Code::Io.error(
            format!("the MCP session failed: {cause}"),
            "Start this command from an MCP client.",
        )
    };
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .map_err(|cause| failed(&cause))?;
    let outcome = runtime.block_on(async {
        let session = server
            .serve(rmcp::transport::stdio())
            .await
            .map_err(|cause| failed(&cause))?;
        session
            .waiting()
            .await
            .map(drop)
            .map_err(|cause| failed(&cause))
    });
    runtime.shutdown_background();
    outcome
}
