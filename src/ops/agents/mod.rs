//! Adds the end-of-turn hook, the MCP server and a skill to a coding agent's project settings.

mod json;

use std::path::Path;

use serde::de::IgnoredAny;
use toml_edit::{DocumentMut, Item, Table, value};

use self::json::{Entry, HookStyle};
use super::Workspace;
use super::init::SetupChange;
use super::location::real_path;
use super::notice::SetupNotice;
use super::workspace::DEFAULT_CATALOG;
use crate::atomic;
use crate::catalog::vocabulary;
use crate::error::{Code, Error, Result};
use crate::text::{self, shell_word};

const SKILL: &str = include_str!("SKILL.md");
const SERVER_NAME: &str = "claims";
const CODEX_SERVERS: &str = "mcp_servers";

vocabulary! {
    Agent { Claude = "claude", ClaudeCode = "claude-code", Codex = "codex", Cursor = "cursor" }
}

impl Agent {
    /// Where it looks for hooks, for servers, and for our skill.
    fn paths(self) -> [&'static str; 3] {
        match self {
            Self::Claude | Self::ClaudeCode => [
                ".claude/settings.json",
                ".mcp.json",
                ".claude/skills/git-claims/SKILL.md",
            ],
            Self::Codex => [
                ".codex/hooks.json",
                ".codex/config.toml",
                ".agents/skills/git-claims/SKILL.md",
            ],
            Self::Cursor => [
                ".cursor/hooks.json",
                ".cursor/mcp.json",
                ".cursor/skills/git-claims/SKILL.md",
            ],
        }
    }
}

#[derive(Clone, Copy)]
pub enum Part {
    Hook,
    Server,
    Skill,
}

/// How a part is written in its file.
enum Form {
    Json(Entry),
    /// With the server's arguments.
    Toml(Vec<String>),
    Skill,
}

fn files(agent: Agent, catalog: &str) -> [(Part, &'static str, Form); 3] {
    let flag = (catalog != DEFAULT_CATALOG).then(|| format!("--catalog={catalog}"));
    let typed = match &flag {
        Some(flag) => format!(" {}", shell_word(flag)),
        None => String::new(),
    };
    // To these agents, the status 2 of a release that lacks this hook would mean "go on".
    let command = format!("git claims{typed} hook stop || exit 1");
    let hook = |style| Form::Json(Entry::Hook(style, command.clone()));
    let arguments = |before: &[&str]| {
        let mut words = before.to_vec();
        words.push("claims");
        words.extend(flag.as_deref());
        words.push("mcp");
        words.into_iter().map(String::from).collect()
    };
    let server = |before| Form::Json(Entry::Server(arguments(before)));
    let (hook, server) = match agent {
        Agent::Claude | Agent::ClaudeCode => (hook(HookStyle::Grouped), server(&[])),
        Agent::Codex => (hook(HookStyle::Grouped), Form::Toml(arguments(&[]))),
        Agent::Cursor => (hook(HookStyle::Flat), server(&["-C", "${workspaceFolder}"])),
    };
    let [hooks, servers, skill] = agent.paths();
    [
        (Part::Hook, hooks, hook),
        (Part::Server, servers, server),
        (Part::Skill, skill, Form::Skill),
    ]
}

/// Adds what is not there yet or, unless `is_wanted`, takes it out. All else in the files stays.
pub fn set_up(ws: &Workspace, agent: Agent, is_wanted: bool) -> Result<Vec<SetupChange>> {
    let root = ws.repo.root()?;
    let mut planned = Vec::new();
    // Every file is read before any is written, so that a bad one leaves them all as they were.
    for (part, name, form) in files(agent, ws.tracked_path()?) {
        let path = real_path(&ws.repo, &root.join(name))?;
        let old = path.exists().then(|| text::read(&path)).transpose()?;
        let old = old.unwrap_or_default();
        let edited = match form {
            // Only Cursor reads a file that has comments.
            Form::Json(entry) if agent != Agent::Cursor && is_wanted && !old.trim().is_empty() => {
                let strictly = serde_json::from_str::<IgnoredAny>(&old);
                strictly
                    .map_err(|error| error.to_string())
                    .and_then(|_| entry.edit(&old, true))
            }
            Form::Json(entry) => entry.edit(&old, is_wanted),
            Form::Toml(arguments) => edit_toml(&old, &arguments, is_wanted),
            Form::Skill => Ok(edit_skill(&old, is_wanted)),
        };
        let hint = "Correct that file, and run this again.";
        match edited.map_err(|why| Code::BadInput.error(format!("{name}: {why}"), hint))? {
            Some(new) if new != old => planned.push((part, name, path, new)),
            Some(_) => {}
            None => ws.notify(SetupNotice::AgentsOwnKept { part, file: name }),
        }
    }
    let mut done = Vec::new();
    for (part, file, path, text) in planned {
        write(&path, &text, root).map_err(|cause| Error::io("write", &path, &cause))?;
        done.push(SetupChange::Agent {
            part,
            file,
            is_added: is_wanted,
        });
    }
    if is_wanted && !done.is_empty() {
        ws.notify(SetupNotice::AgentWillAsk);
        super::init::warn_unless_on_path(ws);
    }
    Ok(done)
}

/// An empty text stands for no file, and the folders that only held it go too.
fn write(path: &Path, text: &str, root: &Path) -> std::io::Result<()> {
    if !text.is_empty() {
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        return atomic::write(path, text.as_bytes());
    }
    std::fs::remove_file(path)?;
    for folder in path.ancestors().skip(1).take_while(|&it| it != root) {
        if std::fs::remove_dir(folder).is_err() {
            break;
        }
    }
    Ok(())
}

/// `None` if someone has made it their own.
fn edit_skill(old: &str, is_wanted: bool) -> Option<String> {
    match (old.lines().eq(SKILL.lines()), is_wanted) {
        (true, true) => Some(old.to_owned()),
        (false, _) if !old.is_empty() => None,
        (_, true) => Some(SKILL.to_owned()),
        (_, false) => Some(String::new()),
    }
}

/// `None` if another server has our name.
fn edit_toml(old: &str, arguments: &[String], is_wanted: bool) -> Result<Option<String>, String> {
    let mut document: DocumentMut = old.parse().map_err(|error| format!("{error}"))?;
    let mut implicit = Table::new();
    implicit.set_implicit(true);
    let servers = document
        .entry(CODEX_SERVERS)
        .or_insert(Item::Table(implicit));
    let servers = servers.as_table_like_mut();
    let servers = servers.ok_or_else(|| format!("{CODEX_SERVERS} is not a table"))?;
    match (servers.get(SERVER_NAME).map(Item::to_string), is_wanted) {
        (Some(server), _) if !json::is_our_server(&server) => return Ok(None),
        (Some(_), true) | (None, false) => return Ok(Some(old.to_owned())),
        (Some(_), false) => drop(servers.remove(SERVER_NAME)),
        (None, true) => {
            let mut server = Table::new();
            server["command"] = value("git");
            server["args"] = value(toml_edit::Array::from_iter(arguments));
            servers.insert(SERVER_NAME, Item::Table(server));
        }
    }
    let text = document.to_string();
    // The editor writes only line feeds.
    Ok(Some(if old.contains("\r\n") {
        text.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        text
    }))
}
