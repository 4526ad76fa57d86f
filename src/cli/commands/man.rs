//! `git claims man`.

use std::path::{Path, PathBuf};

use clap::CommandFactory;
use clap_mangen::Man;

use crate::cli::ui::{Ui, safe};
use crate::cli::{Answer, Cli};
use crate::error::{Code, Error, Result};
use crate::text::counted;

/// Print the man page, or install the pages for `git claims --help`
#[derive(clap::Args)]
pub struct Args {
    /// Write a page for each command into DIR (default: share/man/man1 beside the binary's folder,
    /// where man looks)
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    install: Option<Option<PathBuf>>,
}

pub fn run(ui: &mut Ui, args: Args) -> Result<Answer> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let Some(folder) = args.install else {
        let page = page(&command);
        ui.report_under("page", &page, |ui, page| ui.line(page.trim_end()));
        return Ok(Answer::Yes);
    };
    let Some(folder) = folder.or_else(folder_beside_binary) else {
        return Err(Code::Usage.error("cannot tell where man looks", "Name a folder."));
    };
    std::fs::create_dir_all(&folder).map_err(|cause| Error::io("create", &folder, &cause))?;
    let mut pages = vec![install(&command, &folder)?];
    for subcommand in command.get_subcommands() {
        if !subcommand.is_hide_set() {
            pages.push(install(subcommand, &folder)?);
        }
    }
    ui.report_under("pages", &pages, |ui, pages| {
        let pages = counted(pages.len(), "page");
        let folder = folder.to_string_lossy();
        ui.line(format_args!("Wrote {pages} to {}", safe(&folder)));
    });
    Ok(Answer::Yes)
}

fn folder_beside_binary() -> Option<PathBuf> {
    let binary = std::env::current_exe().ok()?;
    let prefix = binary.parent()?.parent()?;
    Some(prefix.join("share/man/man1"))
}

fn page(command: &clap::Command) -> String {
    // The synopsis that `Man` would derive leaves out the values of flags.
    let usage = command.clone().render_usage().to_string();
    let synopsis = usage.trim_start_matches("Usage: ").to_owned();
    let page = Man::new(command.clone().override_usage(synopsis))
        .source("git-claims")
        .manual("Git Claims Manual");
    let mut bytes = Vec::new();
    page.render(&mut bytes)
        .expect("writing to memory cannot fail");
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Returns the path of the page.
fn install(command: &clap::Command, folder: &Path) -> Result<String> {
    let path = folder.join(Man::new(command.clone()).get_filename());
    std::fs::write(&path, page(command)).map_err(|cause| Error::io("write", &path, &cause))?;
    Ok(path.to_string_lossy().into_owned())
}
