//! Looks a name up in the build. Nothing is called absent unless there is reason to think that it is ours.

use std::collections::HashMap;

use super::*;
use crate::audit::inventory::{Definition, Removal, is_test_file};
use crate::audit::plan::{Genre, Name, Named};
use crate::audit::words::re;
use crate::syntax::Language;
use crate::text::short_id;

/// What the build shows of one name.
pub struct Sight<'r> {
    pub state: Implementation,
    pub role: Role,
    /// What it is, and its name as a person would write it. Together they are a finding's cause.
    pub noun: &'static str,
    pub name: String,
    pub evidence: Evidence,
    pub definition: Option<&'r Definition>,
    /// History had it.
    pub removed: bool,
}

impl<'r> Sight<'r> {
    pub fn of(definition: &'r Definition, role: Role) -> Self {
        let (noun, name) = (
            crate::catalog::Vocabulary::word(definition.kind),
            definition.name.clone(),
        );
        let state = if definition.is(Property::Stub) {
            Implementation::Partial
        } else {
            Implementation::Present
        };
        let summary = if definition.is(Property::Stub) {
            format!("{name} is a stub")
        } else {
            format!("The {noun} {name} is defined")
        };
        let evidence = Evidence::new(
            Proof::Code,
            &definition.path,
            Some(definition.lines),
            summary,
        );
        Self {
            state,
            role,
            noun,
            name,
            evidence,
            definition: Some(definition),
            removed: false,
        }
    }
}

pub struct Index<'r> {
    reading: &'r Inventory,
    defined: HashMap<(DefinitionKind, String), Vec<&'r Definition>>,
    by_kind: HashMap<DefinitionKind, Vec<&'r Definition>>,
    removals: HashMap<&'r str, Vec<&'r Removal>>,
    /// Each file and folder by its last name, and so the files that history had.
    paths: HashMap<&'r str, Vec<&'r str>>,
    old_paths: HashMap<&'r str, Vec<&'r Removal>>,
    words: HashMap<String, &'r String>,
}

/// One name being looked up.
struct Query<'q, 'r> {
    index: &'q Index<'r>,
    statement: &'q Statement,
    role: Role,
}

fn last_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn is_placeholder(word: &str) -> bool {
    re!(r"^((sub)?command|cmd|option|flag|arg|foo|bar|something)s?(-name)?$|^(my|your|some)-")
        .is_match(word)
}

fn ends_in(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail)
        .is_some_and(|head| head.is_empty() || head.ends_with('/'))
}

impl<'r> Index<'r> {
    pub fn new(reading: &'r Inventory) -> Self {
        let (defined, by_kind, removals, paths, old_paths) = Default::default();
        let words = reading
            .words
            .iter()
            .map(|(word, path)| (folded(word), path))
            .collect();
        let mut index = Self {
            reading,
            defined,
            by_kind,
            removals,
            paths,
            old_paths,
            words,
        };
        for definition in &reading.definitions {
            index
                .by_kind
                .entry(definition.kind)
                .or_default()
                .push(definition);
            std::iter::once(&definition.name)
                .chain(&definition.spellings)
                .for_each(|name| {
                    index
                        .defined
                        .entry((definition.kind, folded(name)))
                        .or_default()
                        .push(definition)
                });
        }
        for former in &reading.removals {
            if former.is_file() {
                index.old_paths.entry(last_name(&former.name))
            } else {
                index.removals.entry(&former.name)
            }
            .or_default()
            .push(former);
        }
        let folders = reading
            .files
            .iter()
            .flat_map(|path| path.match_indices('/').map(|(slash, _)| &path[..slash]));
        let all: std::collections::BTreeSet<&str> = folders
            .chain(reading.files.iter().map(String::as_str))
            .collect();
        all.into_iter()
            .for_each(|path| index.paths.entry(last_name(path)).or_default().push(path));
        index
    }

    fn named(&self, kind: DefinitionKind, name: &str) -> &[&'r Definition] {
        self.defined
            .get(&(kind, folded(name)))
            .map_or(&[], Vec::as_slice)
    }

    fn all(&self, kind: DefinitionKind) -> &[&'r Definition] {
        self.by_kind.get(&kind).map_or(&[], Vec::as_slice)
    }

    fn former(&self, name: &str) -> Option<&'r Removal> {
        self.removals.get(name)?.first().copied()
    }

    fn path(&self, tail: &str) -> Option<&'r str> {
        self.paths
            .get(last_name(tail))?
            .iter()
            .copied()
            .filter(|path| ends_in(path, tail))
            .min_by_key(|path| path.len())
    }

    pub fn look(&self, statement: &Statement, named: &Named) -> Vec<Sight<'r>> {
        let query = Query {
            index: self,
            statement,
            role: named.role,
        };
        Vec::from_iter(match &named.name {
            Name::Command {
                program,
                words,
                flags,
            } => return query.command(program, words, flags),
            Name::Path { path } => query.path(path),
            Name::Symbol { name } => query.symbol(name),
            Name::Flag { name } => query.flag(name, named.role == Role::Subject),
            Name::Variable { name } => query.variable(name),
            Name::Script {
                runner,
                name,
                explicit,
                folder,
            } => query.script(runner, name, *explicit, folder.as_deref()),
            Name::Route { method, path } => query.route(method, path),
            Name::Word { word } => query.word(word),
        })
    }
}

impl<'r> Query<'_, 'r> {
    fn defined(&self, kind: DefinitionKind, name: &str) -> Option<Sight<'r>> {
        self.index
            .named(kind, name)
            .first()
            .map(|definition| Sight::of(definition, self.role))
    }

    fn sight(
        &self,
        state: Implementation,
        noun: &'static str,
        name: &str,
        evidence: Evidence,
    ) -> Option<Sight<'r>> {
        Some(Sight {
            state,
            role: self.role,
            noun,
            name: name.into(),
            removed: evidence.kind == Proof::History,
            evidence,
            definition: None,
        })
    }

    fn trace(&self, noun: &'static str, name: &str, file: &str) -> Option<Sight<'r>> {
        self.sight(
            Implementation::Trace,
            noun,
            name,
            Evidence::new(Proof::File, file, None, format!("{name} is mentioned here")),
        )
    }

    /// Absent if history had it or it is `ours` for some other reason, and otherwise not ours to judge.
    fn absent(
        &self,
        noun: &'static str,
        name: &str,
        former: Option<&Removal>,
        ours: bool,
    ) -> Option<Sight<'r>> {
        let evidence = match former {
            Some(Removal { path, commit, .. }) => {
                let when = commit
                    .as_deref()
                    .map_or("by uncommitted changes".into(), |commit| {
                        format!("in {}", short_id(commit))
                    });
                Evidence::new(
                    Proof::History,
                    path,
                    None,
                    format!("The {noun} {name} was removed {when}"),
                )
            }
            None if ours => Evidence::new(
                Proof::Search,
                ".",
                None,
                format!("Nothing in the repository defines the {noun} {name}"),
            ),
            None => return None,
        };
        self.sight(Implementation::Absent, noun, name, evidence)
    }

    fn path(&self, path: &str) -> Option<Sight<'r>> {
        let index = self.index;
        let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
        // A module may have become a folder, or changed its dialect.
        let others = Language::of(path)
            .into_iter()
            .flat_map(|_| {
                [
                    "/mod.rs",
                    "/__init__.py",
                    "/index.ts",
                    ".ts",
                    ".tsx",
                    ".js",
                    ".mdx",
                ]
            })
            .map(|ending| format!("{stem}{ending}"));
        let former = index
            .old_paths
            .get(last_name(path))
            .and_then(|removals| removals.iter().find(|former| ends_in(&former.name, path)));
        let moved = || former?.moved_to.as_deref();
        if let Some(found) = index
            .path(path)
            .or_else(|| others.into_iter().find_map(|other| index.path(&other)))
            .or_else(moved)
        {
            return self.sight(
                Implementation::Trace,
                "file",
                found,
                Evidence::new(Proof::File, found, None, format!("{found} exists")),
            );
        }
        // Source in a folder of ours is ours. Other paths are often made at run time, or in the reader's project.
        let is_source = Language::of(path).is_some_and(|language| language.name() != "markdown")
            || path.ends_with(".sh");
        let in_our_folder = path
            .split_once('/')
            .is_some_and(|(top, _)| index.path(top).is_some());
        let is_promised = self.statement.class == Class::Task
            || (self.statement.text.starts_with('`') && path.ends_with(".sh"));
        let elsewhere = index.path(last_name(path)).filter(|_| {
            former.is_none()
                && index.paths[last_name(path)].len() == 1
                && !last_name(path).starts_with("mod.")
        });
        match elsewhere {
            Some(found) => self.trace("file", path, found),
            None => self.absent(
                "file",
                path,
                former
                    .copied()
                    .filter(|_| is_promised || path.contains('/')),
                is_promised && is_source && (in_our_folder || self.role == Role::Subject),
            ),
        }
    }

    fn symbol(&self, written: &str) -> Option<Sight<'r>> {
        let mut names = written
            .rsplit([':', '.', '#'])
            .filter(|name| !name.is_empty());
        let (name, owner) = (names.next()?, names.next());
        let index = self.index;
        let in_named_file = |found: &Definition| {
            self.statement.names.iter().any(
                |named| matches!(&named.name, Name::Path { path } if ends_in(&found.path, path)),
            )
        };
        let is_ours =
            owner.is_none_or(|owner| !index.named(DefinitionKind::Symbol, owner).is_empty());
        let candidates = index
            .named(DefinitionKind::Symbol, name)
            .iter()
            .chain(index.named(DefinitionKind::Test, name));
        let fit = |found: &&&Definition| {
            (
                owner.is_some_and(|owner| found.within.iter().any(|outer| outer == owner)),
                in_named_file(found),
                found.name == name,
                !is_test_file(&found.path),
                !found.is(Property::Stub),
            )
        };
        let former = index
            .removals
            .get(name)
            .and_then(|removals| removals.iter().find(|former| former.was_defined()))
            .copied();
        // Another spelling, or a test's helper, does not make up for a definition that was removed.
        let stands_in = |found: &&&Definition| {
            former.is_none_or(|former| {
                found.name == name && (!is_test_file(&found.path) || is_test_file(&former.path))
            })
        };
        if let Some(found) = candidates.filter(stands_in).max_by_key(fit) {
            return Some(Sight::of(found, self.role));
        }
        match index
            .reading
            .words
            .get(name)
            .or_else(|| index.words.get(&folded(name)).copied())
        {
            _ if self.statement.genre == Genre::Guide
                && !written.contains(['_', ':'])
                && !name.chars().skip(1).any(char::is_uppercase) =>
            {
                None
            }
            Some(file) if former.is_none() => self.trace("symbol", name, file),
            _ => self.absent(
                "symbol",
                name,
                former,
                is_ours && self.role == Role::Subject && self.statement.class == Class::Task,
            ),
        }
    }

    fn word(&self, word: &str) -> Option<Sight<'r>> {
        let dependency = self
            .index
            .named(DefinitionKind::Dependency, word)
            .first()
            .map(|found| Sight::of(found, self.role));
        let called = |nouns: &[&str]| {
            nouns
                .iter()
                .any(|noun| self.statement.text.contains(&format!("`{word}` {noun}")))
        };
        dependency.or_else(|| match () {
            () if called(&["function", "method"]) => self.symbol(word),
            () if called(&["subcommand", "command"]) => {
                self.defined(DefinitionKind::Subcommand, word).or_else(|| {
                    self.subcommand(
                        &self.index.all(DefinitionKind::Program).first()?.name,
                        word,
                        self.role == Role::Subject,
                    )
                })
            }
            () if called(&["dependency", "crate"]) => self.absent(
                "dependency",
                word,
                None,
                self.role == Role::Subject && !self.index.words.contains_key(&folded(word)),
            ),
            () => None,
        })
    }

    fn is_open(&self) -> bool {
        self.index
            .all(DefinitionKind::Subcommand)
            .iter()
            .any(|found| found.is(Property::Open))
    }

    fn subcommand(&self, program: &str, word: &str, expected: bool) -> Option<Sight<'r>> {
        let declared = self.index.all(DefinitionKind::Subcommand).len();
        let sight = self.defined(DefinitionKind::Subcommand, word).or_else(|| {
            match self.index.reading.literals.get(word) {
                // A program that reads its own arguments has the word as a string.
                Some(file) if declared < 2 => self.trace("command", word, file),
                _ if is_placeholder(word) || word == "help" || declared == 0 => None,
                _ => self.absent(
                    "command",
                    word,
                    self.index.former(word).filter(|_| expected),
                    expected && !self.is_open(),
                ),
            }
        })?;
        Some(Sight {
            name: format!("{program} {word}"),
            noun: "command",
            ..sight
        })
    }

    fn command(&self, program: &str, words: &[String], flags: &[String]) -> Vec<Sight<'r>> {
        if !self
            .index
            .named(DefinitionKind::Program, program)
            .iter()
            .any(|found| found.name == program)
        {
            return Vec::new();
        }
        let first = words
            .first()
            .and_then(|word| self.subcommand(program, word, true));
        let second = match (&first, words.get(1)) {
            (
                Some(Sight {
                    definition: Some(group),
                    name,
                    ..
                }),
                Some(word),
            ) => self.subcommand(name, word, group.is(Property::Group)),
            _ => None,
        };
        let mut sights: Vec<Sight> = first.into_iter().chain(second).collect();
        // The flags of a command that does not exist have the same cause, and those of an unknown one may be a plug-in's.
        if sights
            .iter()
            .all(|sight| sight.state != Implementation::Absent)
        {
            let is_known = !sights.is_empty() || words.is_empty() || !self.is_open();
            sights.extend(flags.iter().filter_map(|flag| self.flag(flag, is_known)));
        }
        sights
    }

    fn flag(&self, name: &str, ours: bool) -> Option<Sight<'r>> {
        let (index, shown) = (self.index, format!("--{name}"));
        let is_declared = !index.all(DefinitionKind::Flag).is_empty();
        let literal = |name: &str| {
            index
                .reading
                .literals
                .get(&format!("--{name}"))
                .or_else(|| {
                    index
                        .reading
                        .literals
                        .get(name)
                        .filter(|_| index.all(DefinitionKind::Flag).len() < 3)
                })
        };
        let spellings = || {
            std::iter::once(name).chain(
                name.strip_prefix("no-")
                    .filter(|_| is_declared || index.former(name).is_none()),
            )
        };
        let sight = spellings()
            .find_map(|name| self.defined(DefinitionKind::Flag, name))
            .or_else(|| match spellings().find_map(literal) {
                _ if is_placeholder(name) || name == "help" || name == "version" => None,
                Some(file) => self.trace("flag", &shown, file),
                None => self.absent(
                    "flag",
                    &shown,
                    index
                        .former(name)
                        .filter(|_| ours || !index.all(DefinitionKind::Program).is_empty()),
                    ours && is_declared,
                ),
            })?;
        Some(Sight {
            name: shown,
            ..sight
        })
    }

    fn variable(&self, name: &str) -> Option<Sight<'r>> {
        let index = self.index;
        let constant = || {
            index
                .named(DefinitionKind::Symbol, name)
                .iter()
                .find(|found| found.name == name)
                .map(|found| Sight::of(found, self.role))
        };
        self.defined(DefinitionKind::Variable, name)
            .or_else(constant)
            .or_else(|| {
                let (prefix, rest) = name.split_once('_').unwrap_or_default();
                let has_our_prefix = index
                    .all(DefinitionKind::Program)
                    .iter()
                    .any(|program| folded(&program.name) == folded(prefix));
                // Settings libraries put a prefix before each field's name.
                let is_composed = index.reading.literals.contains_key(&format!("{prefix}_"))
                    && index.words.contains_key(&folded(rest));
                let is_documented = self.role == Role::Subject
                    && self.statement.genre == Genre::Guide
                    && !index.all(DefinitionKind::Variable).is_empty();
                match index.reading.words.get(name) {
                    Some(file)
                        if index.former(name).is_none()
                            || (Language::of(file).is_some() && !is_test_file(file)) =>
                    {
                        self.trace("variable", name, file)
                    }
                    _ if is_composed => None,
                    _ => self.absent(
                        "variable",
                        name,
                        index.former(name),
                        has_our_prefix || is_documented,
                    ),
                }
            })
    }

    fn script(
        &self,
        runner: &str,
        name: &str,
        explicit: bool,
        folder: Option<&str>,
    ) -> Option<Sight<'r>> {
        let index = self.index;
        let all: Vec<&Definition> = index
            .all(DefinitionKind::Script)
            .iter()
            .copied()
            .filter(|script| script.within == [runner])
            .collect();
        let home = |script: &Definition| {
            script
                .path
                .rsplit_once('/')
                .map_or(String::new(), |(folder, _)| folder.into())
        };
        // In a workspace the package is the one that the reader was sent to, or else any.
        let package = folder.and_then(|folder| {
            all.iter()
                .map(|script| home(script))
                .find(|home| ends_in(home, folder))
        });
        let found = all.iter().find(|script| {
            script.name == name
                && package
                    .as_ref()
                    .is_none_or(|package| home(script) == *package)
        });
        let shown = format!(
            "{runner}{} {name}",
            if runner == "npm" { " run" } else { "" }
        );
        let sight = found
            .map(|script| Sight::of(script, self.role))
            .or_else(|| {
                let may_be_generated = all.iter().any(|script| script.name.contains('%'))
                    || !index.named(DefinitionKind::Dependency, name).is_empty();
                let former = index.removals.get(name).and_then(|removals| {
                    removals
                        .iter()
                        .find(|former| former.path.ends_with("package.json"))
                });
                self.absent(
                    "script",
                    &shown,
                    former
                        .copied()
                        .filter(|_| runner == "npm" && !may_be_generated),
                    explicit && !all.is_empty() && !may_be_generated,
                )
            })?;
        Some(Sight {
            name: package.map_or(shown.clone(), |package| format!("{shown} in {package}")),
            ..sight
        })
    }

    fn route(&self, method: &str, path: &str) -> Option<Sight<'r>> {
        let shape = |path: &str| {
            re!(r"/(:\w+|\{[^}]*\}|<[^>]*>|\d+)")
                .replace_all(path.trim_end_matches('/'), "/*")
                .into_owned()
        };
        let (wanted, shown, routes) = (
            shape(path),
            format!("{method} {path}"),
            self.index.all(DefinitionKind::Route),
        );
        // Routers are mounted under prefixes, so a definition has only the end of the path.
        let fits = |route: &&&Definition| {
            (route.within[0] == method
                || !re!("^(GET|POST|PUT|PATCH|DELETE)$").is_match(&route.within[0]))
                && wanted.ends_with(&shape(&route.name))
        };
        match routes
            .iter()
            .filter(fits)
            .max_by_key(|route| route.name.len())
        {
            Some(route)
                if shape(&route.name).contains(char::is_alphabetic) || wanted.is_empty() =>
            {
                Some(Sight {
                    name: shown,
                    ..Sight::of(route, self.role)
                })
            }
            Some(route) => self.trace("route", &shown, &route.path),
            None => {
                let top = wanted
                    .split('/')
                    .find(|part| !re!(r"^(api|v\d+|)$").is_match(part))?;
                let is_ours = routes
                    .iter()
                    .any(|route| route.name.split('/').any(|part| part == top));
                self.absent(
                    "route",
                    &shown,
                    self.index.former(path).filter(|_| !routes.is_empty()),
                    is_ours || (self.role == Role::Subject && !routes.is_empty()),
                )
            }
        }
    }
}
