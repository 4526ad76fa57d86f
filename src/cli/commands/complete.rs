use std::ffi::{OsStr, OsString};

use clap::CommandFactory;
use clap_complete::engine::{ArgValueCompleter, CompletionCandidate};

use super::*;

/// List what the last word could become; the completion scripts call this
#[derive(clap::Args)]
pub struct Args {
    /// The cursor is past the last word
    #[arg(long)]
    new_word: bool,
    #[arg(last = true)]
    words: Vec<OsString>,
}

pub fn run(ui: &mut Ui, ws: Option<&Workspace>, args: Args) -> Result<Answer> {
    let catalog = ws.and_then(|ws| ws.load().ok()).unwrap_or_default();
    let claims: Vec<_> = catalog
        .active_claims()
        .map(|claim| (claim.id.to_string(), claim.statement.clone()))
        .collect();
    let evidence = catalog
        .active_claims()
        .flat_map(|claim| claim.standing_evidence());
    let evidence: Vec<_> = evidence
        .map(|item| (item.id.to_string(), item.locator.clone()))
        .collect();
    let with_ids = |arg: clap::Arg| match arg
        .get_value_names()
        .and_then(|names| names.first())
        .map(|name| name.as_str())
    {
        Some("ID") => arg.add(ids(claims.clone())),
        Some("EVD") => arg.add(ids(evidence.clone())),
        _ => arg,
    };
    let mut command =
        crate::cli::Cli::command().mut_subcommands(|command| command.mut_args(with_ids));
    let mut words = [vec!["git-claims".into()], args.words].concat();
    words.extend((args.new_word || words.len() == 1).then(OsString::new));
    let (last, here) = (words.len() - 1, std::env::current_dir().ok());
    let wants_flags = words[last].to_string_lossy().starts_with('-');
    for candidate in clap_complete::engine::complete(&mut command, words, last, here.as_deref())
        .unwrap_or_default()
    {
        let value = candidate.get_value().to_string_lossy();
        if !candidate.is_hide_set() && (wants_flags || !value.starts_with('-')) {
            let help = candidate
                .get_help()
                .map(|help| format!("\t{}", safe(&help.to_string())))
                .unwrap_or_default();
            ui.line(format_args!("{}{help}", safe(&value)));
        }
    }
    Ok(Answer::Yes)
}

fn ids(records: Vec<(String, String)>) -> ArgValueCompleter {
    ArgValueCompleter::new(move |typed: &OsStr| {
        let typed = typed.to_string_lossy().to_uppercase();
        let fits = |id: &str| {
            id.starts_with(&typed) || id[4..].trim_start_matches('0').starts_with(&typed)
        };
        let candidate = |(id, text): &(String, String)| {
            CompletionCandidate::new(id)
                .help(Some(crate::text::clipped(text, 60).into_owned().into()))
        };
        records
            .iter()
            .filter(|(id, _)| fits(id))
            .map(candidate)
            .collect::<Vec<_>>()
    })
}
