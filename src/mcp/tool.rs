//! Making a tool of a typed function: its schemas come from its argument and result types.

use std::sync::Arc;

use rmcp::model::{JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::error::{Code, Result};
use crate::ops::Workspace;

/// Every tool takes it, and the server reads it before the tool runs.
pub const CATALOG_ARGUMENT: &str = "catalog";

/// What a tool works with.
pub struct ToolCall {
    pub ws: Workspace,
    /// The server was started with `--sign`.
    pub signs: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Reads,
    Writes,
}

type Handler = Box<dyn Fn(&ToolCall, JsonObject) -> Result<Value> + Send + Sync>;

pub struct Tool {
    /// What a client is told of it.
    pub listing: rmcp::model::Tool,
    handler: Handler,
}

impl Tool {
    /// The doc comments on `A` and `R`, and on their fields, become part of the schemas.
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
            .destructive(false)
            .open_world(false);
        let listing = rmcp::model::Tool::new(name, description, input_schema::<A>())
            .with_raw_output_schema(output_schema::<R>())
            .with_annotations(hints);
        let handler = move |call: &ToolCall, arguments| {
            let result = function(call, parse(arguments)?)?;
            Ok(json!(result))
        };
        Self {
            listing,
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

fn input_schema<A: JsonSchema>() -> Arc<JsonObject> {
    let mut settings = SchemaSettings::draft2020_12();
    // Some clients do not follow references in the schema of arguments.
    settings.inline_subschemas = true;
    let generator = settings.into_generator();
    let mut schema = generator.into_root_schema_for::<A>().to_value();
    schema["properties"][CATALOG_ARGUMENT] =
        json!({"type": "string", "description": "Another catalog in this repository"});
    shared_object(schema)
}

fn output_schema<R: JsonSchema>() -> Arc<JsonObject> {
    let settings = SchemaSettings::draft2020_12().for_serialize();
    let schema = settings.into_generator().into_root_schema_for::<R>();
    shared_object(schema.to_value())
}

fn shared_object(schema: Value) -> Arc<JsonObject> {
    match schema {
        Value::Object(object) => Arc::new(object),
        _ => Arc::default(),
    }
}
