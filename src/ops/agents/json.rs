//! Our entries in an agent's JSON settings. The rest of a file keeps its order and its layout.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use jsonc_parser::json;

use super::SERVER_NAME;

/// Enough for the first audit of a large repository.
const HOOK_SECONDS: u32 = 300;
/// What is left of a file that had only our entries. The second is Cursor's file of hooks.
const EMPTY_FILES: [&str; 2] = ["{}", r#"{"version":1}"#];

pub(super) enum Entry {
    /// With its command.
    Hook(HookStyle, String),
    /// With the arguments for git.
    Server(Vec<String>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum HookStyle {
    /// Claude Code's and Codex's, where an event has groups of hooks.
    Grouped,
    /// Cursor's, where an event has the hooks themselves.
    Flat,
}

/// However it is started: as `git claims mcp` or as `git-claims mcp`.
pub(super) fn is_our_server(entry: &str) -> bool {
    let words: Vec<&str> = entry.split(['"', '\'', '/']).collect();
    let has = |word| words.contains(&word);
    has("mcp") && (has("git-claims") || (has("git") && has("claims")))
}

impl Entry {
    /// The file with or without it, which is empty if nothing else is left. `None` if another
    /// server has our name.
    pub fn edit(&self, old: &str, is_wanted: bool) -> Result<Option<String>, String> {
        let text = if old.trim().is_empty() { "{}\n" } else { old };
        let root = CstRootNode::parse(text, &ParseOptions::default());
        let root = root.map_err(|error| error.to_string())?;
        let top = root.object_value().ok_or("it is not a JSON object")?;
        let has_changed = match self {
            Self::Hook(style, command) => Some(edit_hook(&top, *style, command, is_wanted)?),
            Self::Server(arguments) => edit_server(&top, arguments, is_wanted)?,
        };
        Ok(match has_changed {
            None => None,
            Some(false) => Some(old.to_owned()),
            Some(true) => Some(unless_empty(root.to_string())),
        })
    }
}

fn unless_empty(json: String) -> String {
    let compact: String = json.split_whitespace().collect();
    if EMPTY_FILES.contains(&compact.as_str()) {
        String::new()
    } else {
        json
    }
}

fn object_in(outer: &CstObject, name: &str) -> Result<CstObject, String> {
    let object = outer.object_value_or_create(name);
    object.ok_or_else(|| format!("{name} is not an object"))
}

fn remove_if(outer: &CstObject, name: &str, is_empty: bool) {
    if let Some(property) = outer.get(name).filter(|_| is_empty) {
        property.remove();
    }
}

/// Says whether anything changed. `None` if another server has our name.
fn edit_server(
    top: &CstObject,
    arguments: &[String],
    is_wanted: bool,
) -> Result<Option<bool>, String> {
    let servers = object_in(top, "mcpServers")?;
    match (servers.get(SERVER_NAME), is_wanted) {
        (Some(server), _) if !is_our_server(&server.to_string()) => return Ok(None),
        (Some(_), true) | (None, false) => return Ok(Some(false)),
        (Some(server), false) => {
            server.remove();
            remove_if(top, "mcpServers", servers.properties().is_empty());
        }
        (None, true) => {
            let arguments = CstInputValue::from(arguments.to_vec());
            servers.append(SERVER_NAME, json!({"command": "git", "args": arguments}));
        }
    }
    Ok(Some(true))
}

/// Says whether anything changed.
fn edit_hook(
    top: &CstObject,
    style: HookStyle,
    command: &str,
    is_wanted: bool,
) -> Result<bool, String> {
    let event = match style {
        HookStyle::Grouped => "Stop",
        HookStyle::Flat => "stop",
    };
    if style == HookStyle::Flat && top.get("version").is_none() {
        top.append("version", json!(1));
    }
    let hooks = object_in(top, "hooks")?;
    let list = hooks.array_value_or_create(event);
    let list = list.ok_or_else(|| format!("hooks.{event} is not a list"))?;
    let mut ours = list.elements();
    ours.retain(is_our_hook);
    if ours.is_empty() != is_wanted {
        return Ok(false);
    }
    if is_wanted {
        list.append(match style {
            HookStyle::Flat => json!({"command": command, "timeout": HOOK_SECONDS}),
            HookStyle::Grouped => {
                json!({"hooks": [{"type": "command", "command": command, "timeout": HOOK_SECONDS}]})
            }
        });
        return Ok(true);
    }
    for entry in ours {
        let group = entry.as_object().and_then(|it| it.array_value("hooks"));
        let members = group.map(|it| it.elements()).unwrap_or_default();
        // Someone may have put a hook of their own into our group.
        if members.iter().all(is_our_hook) {
            entry.remove();
        } else {
            for member in members.into_iter().filter(is_our_hook) {
                member.remove();
            }
        }
    }
    remove_if(&hooks, event, list.elements().is_empty());
    remove_if(top, "hooks", hooks.properties().is_empty());
    Ok(true)
}

fn is_our_hook(entry: &CstNode) -> bool {
    let text = entry.to_string();
    text.contains("claims") && text.contains(" hook stop")
}
