use super::*;
use crate::catalog::{Catalog, vocabulary};

vocabulary! {
    Format { Catalog = "catalog", Registry = "registry", Assertion = "assertion" }
}

/// Print the JSON Schema of a format
#[derive(clap::Args)]
pub struct Args {
    /// Which format
    #[arg(default_value = "catalog", value_parser = one_of::<Format>())]
    format: Format,
}

pub fn run(ui: &mut Ui, args: Args) -> Result<Answer> {
    let schema = match args.format {
        Format::Catalog => schemars::schema_for!(Catalog),
        Format::Assertion => {
            // The health contract has its own published schema.
            let mut schema = schemars::schema_for!(crate::assertion::Assertion);
            if let Some(serde_json::Value::Object(properties)) = schema.get_mut("properties") {
                properties.remove("not_medical_advice");
                properties["contract"] =
                    serde_json::json!({ "const": crate::assertion::Contract::Claim });
            }
            schema
        }
        Format::Registry => schemars::schema_for!(crate::audit::Registry),
    };
    ui.json = true;
    ui.report(&schema, |_, _| {});
    Ok(Answer::Yes)
}
