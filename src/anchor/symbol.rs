//! What an anchor remembers of a named thing, and how that is recognised in a file.

use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;
use super::objection::Objection;
use super::text::lines_of;
use crate::catalog::{Ext, Key, Lines};
use crate::syntax::{Context, Definition, DigestVersion, SourceFile, Symbol};

pub const SYMBOL: Key<SymbolPrint> = Key::new("symbol");

/// In `needs`, so that a release without digest 2 says `unsupported`.
const NEEDS_DIGEST_2: &str = "symbol-2";

/// A field at its default is not stored. An anchor with digest 1 has only the first two.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct SymbolPrint {
    pub path: Vec<String>,
    pub tokens: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub digest: DigestVersion,
    #[serde(default, skip_serializing_if = "is_default")]
    context: Context,
    #[serde(default, skip_serializing_if = "is_default")]
    signature: String,
    /// Something else in the file had the same path.
    #[serde(default, skip_serializing_if = "is_default")]
    overloaded: bool,
    /// How many of those had the same tokens too.
    #[serde(default, skip_serializing_if = "is_default")]
    twins: usize,
    /// The file did not parse when it was pinned.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unparsed: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// How the best of a file's definitions compares with a pinned one.
#[derive(Clone, Copy)]
pub enum Likeness {
    SameText,
    SameTokens,
    Different,
}

impl SymbolPrint {
    pub fn store(symbol: &Symbol, ext: &mut Ext) {
        let print = Self {
            path: symbol.path.clone(),
            tokens: symbol.tokens.clone(),
            digest: symbol.digest,
            context: symbol.context.clone(),
            signature: symbol.signature.clone(),
            overloaded: symbol.is_overloaded,
            twins: symbol.twins,
            unparsed: symbol.error_line.is_some(),
        };
        ext.set(SYMBOL, &print);
        ext.need(NEEDS_DIGEST_2);
    }

    pub fn is_named_as(&self, symbol: &Symbol) -> bool {
        self.path == symbol.path && (!self.overloaded || self.signature == symbol.signature)
    }

    /// Why a definition with the pinned tokens is still not the one that was pinned.
    ///
    /// Digest 1 knows too little for that, so such an anchor goes by its file as it was pinned.
    pub fn objection_to(
        &self,
        now: &Symbol,
        as_pinned: impl FnOnce() -> Option<Symbol>,
    ) -> Option<Objection> {
        if self.digest != DigestVersion::V1 {
            return Objection::between(&self.context, &now.context);
        }
        let Some(pinned) = as_pinned() else {
            let has_new_owner = now.context.owners.iter().any(|it| !self.path.contains(it));
            return (has_new_owner || now.path.len() < self.path.len()).then_some(Objection::Owner);
        };
        let overlooked = (pinned.tokens != now.tokens).then_some(Objection::Overlooked);
        Objection::between(&pinned.context, &now.context).or(overlooked)
    }

    /// With its signature if it was one of several overloads.
    pub fn name(&self) -> String {
        let signature = if self.overloaded {
            &self.signature[..]
        } else {
            ""
        };
        format!("{}{signature}", self.path.join("::"))
    }

    /// False if the file cannot define it, which is much faster to tell than parsing is.
    pub fn may_be_in(&self, data: &[u8]) -> bool {
        let name = self.path.last().map_or("", String::as_str);
        // A title or an operator need not be there letter for letter.
        let is_identifier = name
            .chars()
            .all(|letter| letter.is_alphanumeric() || letter == '_');
        !is_identifier || memchr::memmem::find(data, name.as_bytes()).is_some()
    }

    /// The definition that it has become, if one has its name.
    pub fn find(&self, print: &Fingerprint, file: &SourceFile) -> Option<(Lines, Likeness)> {
        let namesakes = self.namesakes(file);
        if let Some(rival) = self.new_rival(file, &namesakes) {
            return Some((rival, Likeness::Different));
        }
        // The same text holds even if a newer grammar digests it differently.
        if let Some(same) = namesakes
            .iter()
            .find(|found| has_text(print, file, found.lines))
        {
            return Some((same.lines, Likeness::SameText));
        }
        if let Some(same) = self.with_same_tokens(file, &namesakes).first() {
            return Some((*same, Likeness::SameTokens));
        }
        Some((self.successor(&namesakes)?.lines, Likeness::Different))
    }

    /// For a symbol that had no overloads: a definition with its name and signature, but other
    /// tokens. That may be the symbol edited beside a copy, or a later one that takes its place.
    fn new_rival(&self, file: &SourceFile, namesakes: &[&Definition]) -> Option<Lines> {
        if self.overloaded || self.digest == DigestVersion::V1 {
            return None;
        }
        let mut rivals = namesakes.to_vec();
        rivals.retain(|found| found.signature_text() == self.signature);
        if rivals.len() < 2 {
            return None;
        }
        let unchanged = self.with_same_tokens(file, &rivals);
        let mut places = rivals.iter().map(|found| found.lines);
        places.find(|lines| !unchanged.contains(lines))
    }

    /// Whether it or a twin has changed or gone. Names and tokens cannot tell which.
    pub fn lacks_a_twin(&self, file: &SourceFile) -> bool {
        self.twins > 0 && self.with_same_tokens(file, &self.namesakes(file)).len() <= self.twins
    }

    /// Whether it stands on these lines, unchanged.
    pub fn is_at(&self, lines: Lines, file: &SourceFile) -> bool {
        self.with_same_tokens(file, &self.namesakes(file))
            .contains(&lines)
    }

    /// The namesake that is this one, edited.
    fn successor<'f>(&self, namesakes: &[&'f Definition]) -> Option<&'f Definition> {
        let has_signature = self.overloaded || self.digest != DigestVersion::V1;
        let is_alone = namesakes.len() == 1 && !self.overloaded;
        if is_alone || !has_signature {
            return namesakes.first().copied();
        }
        // Another overload is not this one with a new signature.
        namesakes
            .iter()
            .copied()
            .find(|found| found.signature_text() == self.signature)
    }

    /// The definitions in another file that it could have moved to, unchanged.
    pub fn copies(&self, print: &Fingerprint, file: &SourceFile) -> Vec<Lines> {
        if self.lacks_a_twin(file) {
            return Vec::new();
        }
        let namesakes = self.namesakes(file);
        if file.outline.error_line.is_none() {
            return self.with_same_tokens(file, &namesakes);
        }
        let lines = namesakes.iter().map(|found| found.lines);
        lines
            .filter(|&lines| self.unparsed && has_text(print, file, lines))
            .collect()
    }

    /// The definitions with its name, also if it has been put into a module or taken out of one.
    fn namesakes<'f>(&self, file: &'f SourceFile) -> Vec<&'f Definition> {
        let mut found: Vec<&Definition> = file.outline.definitions.iter().collect();
        found.retain(|other| other.path.last() == self.path.last());
        if found.iter().any(|other| other.path == self.path) {
            found.retain(|other| other.path == self.path);
        } else if file.language.is_code() {
            found.retain(|other| {
                other.path.ends_with(&self.path) || self.path.ends_with(&other.path)
            });
        }
        found
    }

    fn with_same_tokens(&self, file: &SourceFile, definitions: &[&Definition]) -> Vec<Lines> {
        let digests = file.digests(definitions, self.digest);
        let same = definitions
            .iter()
            .zip(digests)
            .filter(|(_, digest)| *digest == self.tokens);
        same.map(|(definition, _)| definition.lines).collect()
    }
}

fn has_text(print: &Fingerprint, file: &SourceFile, lines: Lines) -> bool {
    let up_to_end = lines_of(file.data).take(lines.end as usize);
    print.is_of(up_to_end.skip(lines.start as usize - 1))
}
