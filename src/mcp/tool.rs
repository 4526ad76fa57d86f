//! Making a tool of a typed function: its schemas come from its argument and result types.

use std::cell::RefCell;
use std::sync::Arc;

use rmcp::model::{JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::schema;
use crate::error::{Code, Result};
use crate::ops::Workspace;

/// Every tool takes it, and the server reads it before the tool runs.
pub const CATALOG_ARGUMENT: &str = "catalog";

/// What a tool works with.
pub struct ToolCall {
    pub ws: Workspace,
    /// The server was started with `--sign`.
    pub signs: bool,
    /// The tools that it was started without.
    pub denied: Arc<[String]>,
    /// The tool's own, which go beside its result with the operations' notices.
    pub warnings: RefCell<Vec<String>>,
}

impl ToolCall {
    pub fn warn(&self, text: String) {
        self.warnings.borrow_mut().push(text);
    }

    /// For a tool that also does what these others do.
    pub fn require(&self, tools: &[&str]) -> Result<()> {
        if let Some(tool) = self.denied.iter().find(|it| tools.contains(&it.as_str())) {
            let message = format!("this server was started without {tool}");
            return Err(Code::Refused.error(message, "Leave that to a person."));
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Reads,
    Adds,
    /// It can take something out of force.
    Revises,
}

type Handler = Box<dyn Fn(&ToolCall, JsonObject) -> Result<Value> + Send + Sync>;

pub struct Tool {
    /// What a client is told of it.
    pub listing: rmcp::model::Tool,
    pub access: Access,
    handler: Handler,
}

impl Tool {
    pub fn new<A, R>(
        name: &'static str,
        access: Access,
        description: &'static str,
        function: fn(&ToolCall, A) -> Result<R>,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema + 'static,
        R: Serialize + JsonSchema + 'static,
    {
        let hints = ToolAnnotations::new()
            .read_only(access == Access::Reads)
            .destructive(access == Access::Revises)
            .open_world(false);
        let listing = rmcp::model::Tool::new(name, description, schema::of_arguments::<A>())
            .with_raw_output_schema(schema::of_result::<R>())
            .with_annotations(hints);
        let handler = move |call: &ToolCall, arguments| {
            let result = function(call, parse(arguments)?)?;
            Ok(json!(result))
        };
        Self {
            listing,
            access,
            handler: Box::new(handler),
        }
    }

    pub fn call(&self, call: &ToolCall, arguments: JsonObject) -> Result<Value> {
        (self.handler)(call, arguments)
    }
}

fn parse<A: DeserializeOwned>(arguments: JsonObject) -> Result<A> {
    serde_path_to_error::deserialize(Value::Object(arguments)).map_err(|error| {
        let message = format!("bad arguments: {error}");
        Code::Usage.error(message, "Follow the tool's input schema.")
    })
}
