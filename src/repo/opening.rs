//! Opening a repository with gix, so that it has the working tree and the settings that git sees.

use std::env;
use std::path::Path;

use gix::ThreadSafeRepository;
use gix::config::Source;
use gix::config::file::{includes, init};
use gix::open::permissions;

use super::command::GitRun;
use super::objects::MAX_BLOB_BYTES;
use super::refs::{RefStorage, branch_from_git};
use super::{BString, ByteSlice, failed};
use crate::error::Result;

pub(super) fn open(here: &Path) -> Result<gix::Repository> {
    let mut git = discover(here, &command_line_settings(here)?)?;
    if is_implied_root(here, &git) {
        git.set_workdir(here.to_owned())
            .map_err(|error| failed("enter the working tree", &error))?;
    }
    if RefStorage::of(&git) == RefStorage::Other && has_branch_conditions(&git) {
        include_for_branch(here, &mut git)?;
    }
    Ok(git)
}

fn discover(here: &Path, settings: &[BString]) -> Result<gix::Repository> {
    let limit = format!("gitoxide.objects.allocLimit={MAX_BLOB_BYTES}");
    // Nothing is staged, so line endings that would not survive a checkout are no reason to fail.
    let ours = [limit.as_str(), "core.safecrlf=false"];
    let opened = ThreadSafeRepository::discover_with_environment_overrides_opts(
        here,
        gix::discover::upwards::Options::default(),
        |mut options: gix::open::Options, _| {
            options.permissions.config = config_files();
            options
                .cli_overrides(settings.to_owned())
                .config_overrides(ours)
        },
    );
    opened.map(Into::into).map_err(|error| {
        let mut error = failed("open a git repository here", &error);
        // gix ends its sentence with the name of a class of errors, which tells a person nothing.
        error.message = error.message.trim_end_matches(": NotFound").to_owned();
        error.with_hint(
            "Run this inside a repository, name one with -C, or make one with `git init`.",
        )
    })
}

/// The files that the git on the `PATH` reads.
///
/// One that is installed outside `/usr` has its own system file in place of `/etc/gitconfig`.
/// Apple's and that for Windows read both.
fn config_files() -> permissions::Config {
    let installed = Source::GitInstallation.storage_location(&mut |name| env::var_os(name));
    let reads_both = installed.is_some() && !gix::path::env::installation_config_is_system();
    permissions::Config {
        git_binary: true,
        system: reads_both || cfg!(windows) || env::var_os("GIT_CONFIG_SYSTEM").is_some(),
        ..permissions::Config::all()
    }
}

/// What `git -c` was given, with the files that it includes, each as `key=value`.
///
/// Git passes it on in a private variable that gix does not read, so git is asked to spell it out.
fn command_line_settings(here: &Path) -> Result<Vec<BString>> {
    if env::var_os("GIT_CONFIG_PARAMETERS").is_none() {
        return Ok(Vec::new());
    }
    let listing = GitRun::new(here, &["config", "--list", "--null", "--show-scope"])?.stdout()?;
    let mut fields = listing.split_str("\0");
    let mut settings = Vec::new();
    while let (Some(scope), Some(setting)) = (fields.next(), fields.next()) {
        // A key with no value is true, while an empty value is false.
        let (key, value) = setting.split_once_str("\n").unwrap_or((setting, b"true"));
        // A key can have `=` in a URL, where gix would split it. We read no such key.
        if scope == b"command" && !key.contains(&b'=') {
            settings.push([key, value].join(&b'=').into());
        }
    }
    Ok(settings)
}

/// Given `GIT_DIR` and no working tree, git takes the current folder as the root.
///
/// That is how it calls hooks after `--separate-git-dir`. gix goes by the directory's name instead.
fn is_implied_root(here: &Path, git: &gix::Repository) -> bool {
    let config = git.config_snapshot();
    let is_left_open = env::var_os("GIT_DIR").is_some()
        && env::var_os("GIT_IMPLICIT_WORK_TREE").is_none_or(|implicit| implicit != "0")
        && config.string("core.worktree").is_none()
        && config.boolean("core.bare") != Some(true);
    let guessed = git
        .workdir()
        .and_then(|root| dunce::canonicalize(root).ok());
    is_left_open && !guessed.is_some_and(|root| here.starts_with(root))
}

fn has_branch_conditions(git: &gix::Repository) -> bool {
    let config = git.config_snapshot();
    let sections = config.plumbing().sections_by_name("includeIf");
    sections.into_iter().flatten().any(|section| {
        let condition = section.header().subsection_name();
        condition.is_some_and(|condition| condition.starts_with(b"onbranch:"))
    })
}

/// Follows the includes again, now with the branch that gix could not read.
fn include_for_branch(here: &Path, git: &mut gix::Repository) -> Result<()> {
    let branch = branch_from_git(here)?;
    let git_dir = git.git_dir().to_owned();
    let home = gix::path::env::home_dir();
    let mut includes = includes::Options::follow_without_conditional(home.as_deref());
    includes.conditional = includes::conditional::Context {
        git_dir: Some(&git_dir),
        branch_name: branch.as_ref().map(AsRef::as_ref),
    };
    let options = init::Options {
        includes,
        ..init::Options::default()
    };
    let mut config = git.config_snapshot_mut();
    config
        .resolve_includes(options)
        .and_then(|()| config.commit().map(drop))
        .map_err(|error| failed("read git's config", &error))
}
