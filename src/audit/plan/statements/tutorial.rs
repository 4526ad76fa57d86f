//! What a guide has its reader make. Those scripts and files are the reader's, and not ours.

use std::collections::{BTreeSet, HashSet};

use crate::audit::plan::blocks::{Block, BlockKind};
use crate::audit::plan::names::{self, Name, Named, Role};
use crate::audit::words::{folded, re};

/// The default is that of a document that teaches nothing.
#[derive(Default)]
pub struct Tutorial {
    /// The scripts and recipes that its own blocks define.
    scripts: HashSet<String>,
    /// The files that it has the reader write, without their folders.
    files: HashSet<String>,
    /// The folded names of the repositories that it clones, but for this project.
    other_repositories: BTreeSet<String>,
    /// The folders that its commands have made so far.
    folders: HashSet<String>,
    /// While the reader is in another project: the level of the section that sent them there.
    away_since: Option<usize>,
}

impl Tutorial {
    /// A definition counts wherever it stands, since "run this, given that" is as usual as the
    /// other order.
    pub fn survey(blocks: &[Block]) -> Self {
        let mut tutorial = Self::default();
        let mut cloned = BTreeSet::new();
        for block in blocks {
            let text = &block.text;
            cloned.extend(text.lines().filter_map(cloned_repository));
            let files = match &block.kind {
                BlockKind::Code { language } => {
                    tutorial.scripts.extend(scripts_defined_in(language, text));
                    files_written_in_code(text)
                }
                // A ticked task was the project's to do, and not the reader's.
                _ if re!(r"^(\[[xX]\]|✅)").is_match(text) => Vec::new(),
                _ => files_written_in_prose(text),
            };
            let names = files.into_iter().map(|file| last_part(&file).to_owned());
            tutorial.files.extend(names);
        }
        let title = blocks.iter().find(|it| it.kind == BlockKind::Heading(1));
        tutorial.other_repositories = others_among(cloned, title.map_or("", |it| &it.text));
        tutorial
    }

    /// A tutorial's steps may each have a heading, so only one about our own source ends it.
    pub fn open_section(&mut self, level: usize, title: &str) {
        let on_our_source = re!(r"(?i)\b(develop(ment|ing|ers?)$|contribut|hacking|from source)");
        if on_our_source.is_match(title) {
            self.away_since.take_if(|since| *since >= level);
        }
    }

    /// Notes where a line that the reader types, in a section of this level, leaves them.
    pub fn follow(&mut self, line: &str, level: usize) {
        for command in line.split("&&").flat_map(|part| part.split(';')) {
            let command = command.trim();
            let words: Vec<&str> = command.split_whitespace().collect();
            let is_away = match words[..] {
                ["git", "clone", ..] => cloned_repository(command)
                    .is_some_and(|name| self.other_repositories.contains(&name)),
                ["cd", folder, ..] if self.is_readers_folder(folder) => true,
                ["mkdir", ref made @ ..] | [_, "new" | "init" | "create", ref made @ ..]
                    if !starts_a_project(command) =>
                {
                    let made = made.iter().map(|folder| last_part(folder).to_owned());
                    self.folders.extend(made);
                    continue;
                }
                _ if starts_a_project(command) => true,
                _ => continue,
            };
            self.away_since = is_away.then(|| self.away_since.unwrap_or(level));
        }
    }

    fn is_readers_folder(&self, folder: &str) -> bool {
        self.folders.contains(last_part(folder))
            || re!(r"(?i)(^|[/<])(my|your)[-_]?(app|project|site)|^\$_$").is_match(folder)
    }

    /// Our commands, flags and variables stay ours wherever the reader uses them.
    pub fn disown(&self, names: &mut [Named]) {
        for named in names {
            let is_shown = match &named.name {
                // In `docs::build`, the first part is a module of recipes.
                Name::Script { name, .. } => name.split("::").any(|it| self.scripts.contains(it)),
                Name::Path { path } => self.files.contains(last_part(path)),
                _ => continue,
            };
            if is_shown {
                named.role = Role::Shown;
            } else if self.away_since.is_some() {
                named.role = Role::Foreign;
            }
        }
    }
}

fn last_part(path: &str) -> &str {
    let mut parts = path.trim_end_matches('/').rsplit('/');
    parts.next().unwrap_or_default()
}

fn starts_a_project(command: &str) -> bool {
    let scaffolding = re!(concat!(
        r"^((npm|pnpm|yarn|bun) (init|create)|(npx|bunx|pnpm dlx) (-y )?(\S*create-|degit)\S*",
        r"|(cargo|poetry|uv|deno|dotnet|rails|ng|nest|mix|gradle|composer|git) (new|init)",
        r"|go mod init|composer create-project|flutter create|django-admin startproject)( |$)",
    ));
    scaffolding.is_match(command)
}

/// Its folded name. An address that is only a blank has none, and means this project.
fn cloned_repository(line: &str) -> Option<String> {
    let (_, arguments) = line.split_once("git clone ")?;
    let address = re!(r"(://|@)[^\s`]+/[\w.-]+").find(arguments)?.as_str();
    Some(folded(last_part(address).trim_end_matches(".git")))
}

/// Documents do not say what their repository is called, but their title often does. Failing
/// that, a guide that clones only one thing clones its own project.
fn others_among(mut cloned: BTreeSet<String>, title: &str) -> BTreeSet<String> {
    let title = folded(title);
    let is_alone = cloned.len() == 1;
    let to_copy_from = re!(r"example|template|starter|boilerplate|sample|demo|tutorial");
    cloned.retain(|name| !title.contains(name) && (!is_alone || to_copy_from.is_match(name)));
    cloned
}

fn scripts_defined_in(language: &str, code: &str) -> Vec<String> {
    let definition = match language {
        _ if code.contains("\"scripts\"") => re!(r#""([\w:-]+)"\s*:\s*""#),
        "" | "just" | "justfile" | "make" | "makefile" | "mk" => re!(concat!(
            r"(?m)^ *(?:alias |mod\?? )([\w-]+)",
            // A recipe has a body or what it depends on, and an assignment has `:=`.
            r"|^ *@?([\w-]+)[^:\n]*:(?:[^=\n][^\n]*)?$",
        )),
        _ => return Vec::new(),
    };
    let mut scripts = Vec::new();
    for found in definition.captures_iter(code) {
        let name = found.get(1).or_else(|| found.get(2));
        scripts.extend(name.map(|name| name.as_str().to_owned()));
    }
    scripts
}

/// Those that a command writes, and the one that a comment on the first line says the block is.
fn files_written_in_code(code: &str) -> Vec<String> {
    let written = re!(concat!(
        r"(?:\s>>? ?|\s-[oO] |\b(?:touch|tee|wget|curl -\w*O) )(\S+)",
        r"|\A\s*(?://|#|--) *(?:[Ff]ile: *)?(\S+) *\n",
    ));
    let mut files = Vec::new();
    for found in written.captures_iter(code) {
        let file = found.get(1).or_else(|| found.get(2));
        files.extend(file.map(|file| file.as_str().to_owned()));
    }
    files
}

/// As in "Save this as `deploy.sh`".
fn files_written_in_prose(text: &str) -> Vec<String> {
    let order = re!(concat!(
        r"\b(Create|Save|Write|(?:[Tt]hen|[Nn]ow|and|,) (?:create|save|write))",
        r" [^`.]{0,60}(`[^`]+`)",
    ));
    let mut files = Vec::new();
    for found in order.captures_iter(text) {
        for named in names::in_prose(&found[2]) {
            if let Name::Path { path } = named.name {
                files.push(path);
            }
        }
    }
    files
}
