//! `git claims schema`.

use schemars::{Schema, schema_for};
use serde_json::{Value, json};

use crate::assertion::{Assertion, Contract};
use crate::audit::Registry;
use crate::catalog::{Catalog, vocabulary};
use crate::cli::Answer;
use crate::cli::args::one_of;
use crate::cli::ui::Ui;
use crate::error::Result;

vocabulary! {
    SchemaName { Catalog = "catalog", Registry = "registry", Assertion = "assertion" }
}

/// Print the JSON Schema of a format
#[derive(clap::Args)]
pub struct Args {
    /// Which format
    #[arg(default_value = "catalog", value_parser = one_of::<SchemaName>())]
    format: SchemaName,
}

pub fn run(ui: &mut Ui, args: Args) -> Result<Answer> {
    let schema = match args.format {
        SchemaName::Catalog => schema_for!(Catalog),
        SchemaName::Registry => schema_for!(Registry),
        SchemaName::Assertion => claim_assertion_schema(),
    };
    ui.report_json(&schema);
    Ok(Answer::Yes)
}

/// Leaves out the health contract, which has a published schema of its own.
fn claim_assertion_schema() -> Schema {
    let mut schema = schema_for!(Assertion);
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.remove("not_medical_advice");
        properties["contract"] = json!({ "const": Contract::Claim });
    }
    schema
}
