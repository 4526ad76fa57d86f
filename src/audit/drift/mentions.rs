//! The lines of documents that mean a removed name, and not something else that is spelled alike.

use std::ops::Range;

use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};
use rustc_hash::{FxHashMap, FxHashSet};

use super::change::read_text;
use super::documents::is_current_document;
use super::passages::{self, Line};
use super::words::{NameSearch, is_compound, is_word_char};
use super::{Defined, DocumentFilter, DriftKind};
use crate::audit::words::parts;
use crate::code::paths::{folder_of, follow, name_of};
use crate::error::Result;
use crate::repo::{BString, ByteSlice, ObjectId, Repo};
use crate::syntax::Language;
use crate::text::is_listed;

/// How much of its line is kept on each side of a name. A line may be a whole minified page.
const CONTEXT_BYTES: usize = 300;
/// A flag that follows one of these is that program's.
const COMMON_PROGRAMS: &str = "git gh docker podman kubectl helm npm npx yarn pnpm node pip pip3 \
    pipx uv poetry pytest cargo rustup go gem bundle composer dotnet mvn gradle gradlew cmake \
    curl wget apt brew ssh tar rsync gpg";
/// Each installs and runs the scripts of `package.json`.
const NPM_RUNNERS: [&str; 5] = ["npm run", "yarn run", "pnpm run", "bun run", "yarn"];

/// A removed name that documents have.
pub struct Documented {
    pub defined: Defined,
    pub mentions: Vec<Mention>,
}

pub struct Mention {
    pub path: String,
    pub line: u32,
    /// The name with what stands around it on its line.
    pub context: String,
}

struct Search<'s> {
    removed: &'s [Defined],
    names: NameSearch,
    /// For each text that `names` finds, its position in `removed`. A file goes by its base name.
    meanings: Vec<usize>,
    /// The position of each deleted file in `removed`.
    deleted: FxHashMap<&'s str, usize>,
    /// Of the files that are still there.
    paths: FxHashSet<&'s [u8]>,
    base_names: FxHashSet<&'s [u8]>,
}

/// One place where a name stands.
struct Occurrence<'t> {
    document: &'t str,
    before: &'t str,
    name: &'t str,
    after: &'t str,
    is_in_block: bool,
}

pub fn find(
    repo: &Repo,
    files: &[(BString, ObjectId)],
    documents: DocumentFilter,
    removed: Vec<Defined>,
) -> Result<Vec<Documented>> {
    let search = Search::new(&removed, files)?;
    let found: Vec<Vec<(usize, Mention)>> = files
        .par_iter()
        .map(|(path, blob)| (path.to_str_lossy(), *blob))
        .filter(|(path, _)| is_current_document(path) && documents(path))
        .map(|(path, blob)| Ok(search.in_document(&path, &read_text(repo, &path, blob)?)))
        .collect::<Result<_>>()?;

    let mut documented = Vec::new();
    for defined in removed {
        let mentions = Vec::new();
        documented.push(Documented { defined, mentions });
    }
    for (index, mention) in found.into_iter().flatten() {
        documented[index].mentions.push(mention);
    }
    documented.retain(|it| !it.mentions.is_empty());
    Ok(documented)
}

impl<'s> Search<'s> {
    fn new(removed: &'s [Defined], files: &'s [(BString, ObjectId)]) -> Result<Self> {
        let mut by_text: FxHashMap<&str, usize> = FxHashMap::default();
        let mut deleted = FxHashMap::default();
        for (index, defined) in removed.iter().enumerate() {
            let mut text = defined.name.as_str();
            if defined.kind == DriftKind::File {
                deleted.insert(text, index);
                text = name_of(text);
            }
            by_text.entry(text).or_insert(index);
        }
        let (texts, meanings): (Vec<&str>, _) = by_text.into_iter().unzip();
        let base_names = files.iter().filter_map(|it| it.0.rsplit_str("/").next());
        Ok(Self {
            removed,
            meanings,
            names: NameSearch::new(texts)?,
            deleted,
            paths: files.iter().map(|it| it.0.as_slice()).collect(),
            base_names: base_names.collect(),
        })
    }

    /// Each mention, with the position of its name in `removed`.
    fn in_document(&self, path: &str, text: &str) -> Vec<(usize, Mention)> {
        // A man page writes each dash of a flag as `\-`, and switches fonts right beside a name.
        let text = &without_roff_escapes(text);
        let hits: Vec<_> = self.names.find(text).collect();
        if hits.is_empty() {
            return Vec::new();
        }
        let lines = passages::read(text);
        let words: FxHashSet<&str> = text.split(|it| !is_word_char(it)).collect();
        let mut mentions = Vec::new();
        let mut its_own = FxHashSet::default();
        for (found, bytes) in hits {
            let number = lines.partition_point(|line| line.start <= bytes.start);
            let line = &lines[number - 1];
            let Some(occurrence) = Occurrence::at(path, line, bytes).filter(|_| !line.is_past)
            else {
                continue;
            };
            let index = self.meanings[found];
            if occurrence.declares_a_local() {
                its_own.insert(index);
            } else if let Some(meant) = self.meant(index, &occurrence, &words) {
                mentions.push((meant, occurrence.to_mention(number as u32)));
            }
        }
        mentions.retain(|(index, _)| !its_own.contains(index));
        mentions
    }

    /// The position in `removed` of what is meant. `words` are those of the whole document.
    fn meant(&self, index: usize, at: &Occurrence, words: &FxHashSet<&str>) -> Option<usize> {
        let defined = &self.removed[index];
        let is_meant = match defined.kind {
            DriftKind::File => return self.file_at(at, index),
            DriftKind::Flag => !at.follows_another_program(),
            DriftKind::Script => defined.owners.iter().any(|it| at.is_run_by(it)),
            // Examples are full of variables that are named as parameters are.
            DriftKind::Parameter => {
                at.is_identifier() && defined.owners.iter().any(|it| words.contains(it.as_str()))
            }
            DriftKind::Symbol | DriftKind::Variable | DriftKind::Setting => at.is_identifier(),
        };
        is_meant.then_some(index)
    }

    /// The deleted file that is meant. `namesake` is one that has this base name.
    fn file_at(&self, at: &Occurrence, namesake: usize) -> Option<usize> {
        let is_in_path = |it: char| is_word_char(it) || "./-~$@}>".contains(it);
        let lead = at.before.trim_end_matches(is_in_path);
        let written = format!("{}{}", &at.before[lead.len()..], at.name);
        let longer = at.after.strip_prefix(['.', '-', '/']);
        if longer.is_some_and(|rest| rest.starts_with(is_word_char)) {
            return None;
        }
        let deleted = |path: &str| self.deleted.get(path).copied();
        let is_link = lead.ends_with("](") || lead.ends_with("]: ");
        if let Some(from_root) = written.strip_prefix('/') {
            return deleted(from_root).filter(|_| is_link);
        }
        let beside_document = follow(folder_of(at.document), &written)?;
        if is_link {
            return deleted(&beside_document);
        }
        if written.contains('/') {
            let ways = [beside_document.as_str(), written.trim_start_matches("./")];
            let is_there = ways.iter().any(|path| self.paths.contains(path.as_bytes()));
            return ways.into_iter().find_map(deleted).filter(|_| !is_there);
        }
        // A bare name such as `setup.py` may as well be a file in the reader's own project.
        let (stem, _) = at.name.rsplit_once('.').filter(|it| !it.0.is_empty())?;
        if !at.is_marked_as_code() || self.base_names.contains(at.name.as_bytes()) {
            return None;
        }
        let is_code = Language::of(at.name).is_some();
        let is_distinctive = is_code && is_compound(&stem.replace('-', "_"));
        deleted(&beside_document).or(is_distinctive.then_some(namesake))
    }
}

fn without_roff_escapes(text: &str) -> String {
    if !text.starts_with(['.', '\'']) {
        return text.to_owned();
    }
    let mut plain = text.replace("\\-", "-");
    for font in ["\\fB", "\\fI", "\\fR", "\\fP"] {
        plain = plain.replace(font, "`");
    }
    plain
}

impl<'t> Occurrence<'t> {
    /// `None` if the bytes run past the end of the line.
    fn at(document: &'t str, line: &Line<'t>, bytes: Range<usize>) -> Option<Self> {
        let (text, start, end) = (line.text, bytes.start - line.start, bytes.end - line.start);
        let name = text.get(start..end)?;
        Some(Self {
            document,
            before: &text[text.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES))..start],
            name,
            after: &text[end..text.floor_char_boundary(end + CONTEXT_BYTES)],
            is_in_block: line.is_code,
        })
    }

    fn to_mention(&self, line: u32) -> Mention {
        Mention {
            path: self.document.to_owned(),
            line,
            context: [self.before, self.name, self.after].concat(),
        }
    }

    fn is_marked_as_code(&self) -> bool {
        // One mark opens a span in Markdown, and two do in reStructuredText.
        let marks = self.before.replace("``", "`").matches('`').count();
        self.is_in_block || marks % 2 == 1 || self.after.starts_with(['`', '('])
    }

    /// It is no part of an address or a file's name, and no product's name such as "GitHub".
    fn is_identifier(&self) -> bool {
        let word_start = self.before.rsplit([' ', '[', '`']).next().unwrap_or("");
        if word_start.contains("://") || word_start.contains("](") || word_start.ends_with('/') {
            return false;
        }
        let may_be_prose = !self.name.contains('_') && parts(self.name).len() == 2;
        !may_be_prose || self.is_marked_as_code() || self.before.ends_with(['.', ':', '#'])
    }

    /// An example that declares the name means its own variable by it.
    fn declares_a_local(&self) -> bool {
        let keywords = ["let", "let mut", "const", "var", "val"];
        self.is_in_block && keywords.contains(&self.before.trim()) && self.after.starts_with(" =")
    }

    fn follows_another_program(&self) -> bool {
        let command = self.before.rsplit(['`', '|', ';', '&']).next();
        let mut is_foreign = false;
        for word in command.unwrap_or_default().split_whitespace() {
            let word = word.trim_start_matches("./");
            // What follows `cargo run --` goes to the project's own program.
            if word == "--" {
                is_foreign = false;
            } else if is_listed(word, COMMON_PROGRAMS) {
                is_foreign = true;
            }
        }
        is_foreign
    }

    fn is_run_by(&self, runner: &str) -> bool {
        let runners = if runner == "npm" {
            &NPM_RUNNERS[..]
        } else {
            &[runner]
        };
        let command = self.before.trim_end();
        let ends_here = !self.after.starts_with(['-', ':', '/']);
        ends_here && self.is_marked_as_code() && runners.iter().any(|it| command.ends_with(it))
    }
}
