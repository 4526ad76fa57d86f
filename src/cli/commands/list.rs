use super::*;
use crate::catalog::{ClaimKind, Level, State};
use crate::ops::list::{Filter, Standing};

/// List claims, one to a line
#[derive(clap::Args)]
pub struct Args {
    /// Only those with this verdict
    #[arg(long, value_parser = one_of::<Standing>())]
    verdict: Option<Standing>,
    /// Only those with a stale verdict, or an anchor that fails
    #[arg(long)]
    stale: bool,
    /// Only those of this kind
    #[arg(long, value_parser = one_of::<ClaimKind>())]
    kind: Option<ClaimKind>,
    /// Only those at this level
    #[arg(long, value_parser = one_of::<Level>())]
    level: Option<Level>,
    /// Only those with this tag
    #[arg(long)]
    tag: Vec<String>,
    /// Only those with an artifact that contains this
    #[arg(long, value_name = "TEXT")]
    artifact: Option<String>,
    /// Only those whose statement contains this, in any case
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,
    /// Retired claims instead of active ones
    #[arg(long, conflicts_with = "all")]
    retired: bool,
    /// Retired claims as well as active ones
    #[arg(long)]
    all: bool,
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let Args {
        verdict,
        stale,
        kind,
        level,
        tag: tags,
        artifact,
        text,
        retired,
        all,
    } = args;
    let state = (!all).then_some(if retired {
        State::Retired
    } else {
        State::Active
    });
    let rows = ops::list::list(
        ws,
        &Filter {
            verdict,
            stale,
            kind,
            level,
            tags,
            artifact,
            text,
            state,
        },
    )?;
    ui.report(&serde_json::json!({ "claims": rows }), |ui, _| {
        let width = rows
            .iter()
            .map(|row| words::badge(row).0.len())
            .max()
            .unwrap_or(0);
        for row in &rows {
            let (badge, style) = words::badge(row);
            let statement = ui.fit(&row.statement, width + 13);
            ui.line(format_args!(
                "{}  {:width$}  {statement}",
                row.id.bold(),
                badge.style(style)
            ));
        }
    });
    Ok(Answer::Yes)
}
