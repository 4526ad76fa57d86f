use std::path::{Path, PathBuf};

use clap::CommandFactory;

use super::*;

/// Print the man page, or install the pages for `git claims --help`
#[derive(clap::Args)]
pub struct Args {
    /// Write a page for each command into DIR (default: share/man/man1 beside the binary's folder, where man looks)
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    install: Option<Option<PathBuf>>,
}

pub fn run(ui: &mut Ui, args: Args) -> Result<Answer> {
    let mut command = crate::cli::Cli::command().disable_help_subcommand(true);
    command.build();
    let Some(folder) = args.install else {
        let page = page(&command);
        ui.report(&serde_json::json!({ "page": page }), |ui, _| {
            ui.line(page.trim_end())
        });
        return Ok(Answer::Yes);
    };
    let beside_binary = || {
        Some(
            std::env::current_exe()
                .ok()?
                .parent()?
                .parent()?
                .join("share/man/man1"),
        )
    };
    let folder = folder
        .or_else(beside_binary)
        .ok_or_else(|| Code::Usage.error("cannot tell where man looks", "Name a folder."))?;
    std::fs::create_dir_all(&folder).map_err(|cause| Error::io("create", &folder, &cause))?;
    let commands = std::iter::once(&command).chain(
        command
            .get_subcommands()
            .filter(|command| !command.is_hide_set()),
    );
    let pages = commands
        .map(|command| install(command, &folder))
        .collect::<Result<Vec<_>>>()?;
    ui.report(&serde_json::json!({ "pages": pages }), |ui, _| {
        ui.line(format_args!(
            "Wrote {} to {}",
            counted(pages.len(), "page"),
            safe(&folder.to_string_lossy())
        ));
    });
    Ok(Answer::Yes)
}

fn page(command: &clap::Command) -> String {
    let mut bytes = Vec::new();
    let page = clap_mangen::Man::new(command.clone())
        .source("git-claims")
        .manual("Git Claims Manual");
    page.render(&mut bytes)
        .expect("writing to memory cannot fail");
    String::from_utf8_lossy(&bytes).into_owned()
}

fn install(command: &clap::Command, folder: &Path) -> Result<String> {
    let path = folder.join(clap_mangen::Man::new(command.clone()).get_filename());
    std::fs::write(&path, page(command)).map_err(|cause| Error::io("write", &path, &cause))?;
    Ok(path.to_string_lossy().into_owned())
}
