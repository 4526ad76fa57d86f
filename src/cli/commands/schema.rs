use super::*;
use crate::catalog::{Catalog, vocabulary};

vocabulary! {
    Format { Catalog = "catalog", Registry = "registry" }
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
        Format::Registry => schemars::schema_for!(crate::audit::Registry),
    };
    ui.json = true;
    ui.report(&schema, |_, _| {});
    Ok(Answer::Yes)
}
