//! Calls from a desktop app's window to a handler that Tauri or Electron was never given.

use rustc_hash::FxHashSet;

use super::names::has_word;
use super::{BrokenReference, Search, Target, indent_of};
use crate::audit::words::re;
use crate::code::{CodeFile, FileClass, FileId, ImportTarget};
use crate::syntax::Call;

/// With fewer calls that are handled, it is not shown that handlers are registered as it seems.
const MIN_HANDLED: usize = 2;

pub(super) fn find(search: &Search) -> Vec<BrokenReference> {
    let mut found = Vec::new();
    if let Some(commands) = tauri_commands(search) {
        found.extend(unhandled(search, &commands, invokes_tauri));
    }
    if let Some(channels) = electron_channels(search) {
        found.extend(unhandled(search, &channels, |_, call| {
            invokes_electron(call)
        }));
    }
    found
}

fn unhandled(
    search: &Search,
    handlers: &FxHashSet<String>,
    invokes: impl Fn(&CodeFile, &Call) -> bool,
) -> Vec<BrokenReference> {
    let (mut handled, mut missing) = (FxHashSet::default(), FxHashSet::default());
    let mut found = Vec::new();
    for (id, file) in search.program.files() {
        for call in file.outline.calls.iter().filter(|it| invokes(file, it)) {
            // A plugin's command has a `|` in it, and a computed name a `$`.
            let is_plain = |name: &&str| re!(r"^\w[\w:./-]*\w$").is_match(name);
            let Some(name) = call.first_text().filter(is_plain) else {
                continue;
            };
            if handlers.contains(name) {
                handled.insert(name);
            } else if search.program.runs(id, call.line) && is_asked_for(search, id, call.line) {
                missing.insert(name);
                let (target, is_central) =
                    (Target::Handler(name.into()), search.program.is_central(id));
                found.push(BrokenReference::new(target, file, call.line, is_central));
            }
        }
    }
    if handled.len() < MIN_HANDLED || missing.len() > handled.len() {
        found.clear();
    }
    found
}

fn invokes_tauri(file: &CodeFile, call: &Call) -> bool {
    call.name == "invoke"
        && matches!(call.receiver.as_deref(), None | Some("core" | "tauri"))
        && file.is_javascript()
        && (file.text.contains("@tauri-apps/api") || file.text.contains("__TAURI__"))
}

fn invokes_electron(call: &Call) -> bool {
    call.name == "invoke" && call.has_receiver("ipcRenderer")
}

/// The words in each list of commands. `None` if there is no list, or commands are made up too.
fn tauri_commands(search: &Search) -> Option<FxHashSet<String>> {
    let mut commands = FxHashSet::default();
    let files = search.code.files.iter();
    for file in files.filter(|it| it.language_name() == "rust" && it.text.contains("tauri")) {
        if re!(r"\.command\(\)|command\([^)]*rename *=").is_match(&file.text) {
            return None;
        }
        // To a grammar, a macro's arguments are only tokens. One may have an attribute.
        let list =
            re!(r"(?:generate_handler|collect_commands)!\s*[\[({]((?:#\[[^\]]*\]|[^\])}])*)");
        let code = re!(r"(?m)(^|[\s,\[])(//.*|/\*(?s:.*?)\*/)").replace_all(&file.text, "$1");
        for found in list.captures_iter(&code) {
            if found[1].contains('$') {
                return None;
            }
            let words = re!(r"\w+").find_iter(&found[1]);
            commands.extend(words.map(|word| word.as_str().to_owned()));
        }
    }
    (!commands.is_empty()).then_some(commands)
}

/// Every string outside the calling side, since a channel's name may be a constant or be passed to
/// a wrapper. `None` if nothing is handled, or names are put together.
fn electron_channels(search: &Search) -> Option<FxHashSet<String>> {
    let mut files: Vec<&CodeFile> = search.code.files.iter().collect();
    files.retain(|it| it.is_javascript() && it.class != FileClass::Test);
    let mut mains = files.clone();
    mains.retain(|it| it.text.contains("ipcMain"));
    let computes = |call: &Call| {
        call.name.starts_with("handle") && call.first_text().is_some_and(|it| it.contains("${"))
    };
    if mains.is_empty() || mains.iter().flat_map(|it| &it.outline.calls).any(computes) {
        return None;
    }
    files
        .retain(|it| it.text.contains("ipcMain") || !it.outline.calls.iter().any(invokes_electron));
    let literals = files.iter().flat_map(|it| &it.outline.literals);
    Some(literals.map(|it| it.text.clone()).collect())
}

/// A bridge or a store is live as a whole. So the member that has this line must be used by name
/// in live code.
fn is_asked_for(search: &Search, id: FileId, line: u32) -> bool {
    let file = &search.code.files[id];
    let Some(member) = member_around(file, line) else {
        return true;
    };
    // A bridge is reached through `window`. A store is imported, so others only share the name.
    let is_bridge = file.text.contains("ipcRenderer");
    let leads_here =
        |it: &ImportTarget| matches!(it, ImportTarget::Local(ids) if ids.contains(&id));
    let uses_it = |&(other, user): &(FileId, &CodeFile)| {
        let is_declaration = user.path.contains(".d.");
        let mut lines = user.text.lines().zip(1..);
        other != id
            && user.is_javascript()
            && !is_declaration
            && (is_bridge || user.targets.iter().any(leads_here))
            && search.program.is_central(other)
            && has_word(user, member)
            && lines.any(|(text, line)| text.contains(member) && search.program.runs(other, line))
    };
    file.text.contains(&format!(".{member}(")) || search.program.files().iter().any(uses_it)
}

/// The innermost `name: () => …` around a line, other than a callback that a library is given.
fn member_around(file: &CodeFile, line: u32) -> Option<&str> {
    let lines: Vec<&str> = file.text.lines().take(line as usize).collect();
    let mut depth = usize::MAX;
    for text in lines.into_iter().rev().filter(|it| !it.trim().is_empty()) {
        if indent_of(text) >= depth {
            continue;
        }
        depth = indent_of(text);
        if let Some(found) = re!(r"^\s*(\w+): *(async *)?\(").captures(text) {
            let name = found.get(1)?.as_str();
            return (!re!(r"Fn$|^on[A-Z]").is_match(name)).then_some(name);
        }
    }
    None
}
