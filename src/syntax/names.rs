//! The names that people type for definitions: `Client::retry`, `Client.retry(int)` or `retry@2`.

use super::outline::{Definition, Outline, Parameter, SymbolKind};

/// What may stand between the names of a path. Tests are named with the last four by their runners.
const SEPARATORS: [&str; 7] = ["::", ".", "#", "\\", " > ", "/", " "];

/// Whether the typed name is the path's last name, after some of the others in order.
pub fn qualifies(path: &[impl AsRef<str>], typed: &str) -> bool {
    let Some((last, outer)) = path.split_last() else {
        return false;
    };
    let Some(rest) = typed.strip_suffix(last.as_ref()) else {
        return false;
    };
    if rest.is_empty() {
        return true;
    }
    let mut qualifiers = SEPARATORS
        .iter()
        .filter_map(|separator| rest.strip_suffix(separator));
    qualifiers
        .any(|qualifier| (1..=outer.len()).any(|length| qualifies(&outer[..length], qualifier)))
}

impl Definition {
    /// Such as `(int, String)`. It is empty for what can have no overloads.
    pub fn signature_text(&self) -> String {
        self.signature_with(|parameter| {
            if parameter.type_name.is_empty() {
                &parameter.name
            } else {
                &parameter.type_name
            }
        })
    }

    fn signature_with(&self, shown: fn(&Parameter) -> &String) -> String {
        let mut text = self.signature.generics.clone();
        if matches!(self.kind, SymbolKind::Function | SymbolKind::Test) {
            let parameters = self.signature.parameters.iter().map(shown);
            text += &format!("({})", crate::text::joined(parameters, ", "));
        }
        for qualifier in &self.signature.qualifiers {
            text += &format!(" {qualifier}");
        }
        text
    }

    /// Such as `(from:to:)`, if each parameter has a label, as in Swift.
    fn labels(&self) -> Option<String> {
        let mut labels = String::new();
        for parameter in &self.signature.parameters {
            let (label, _) = parameter.type_name.split_once(": ")?;
            labels += &format!("{label}:");
        }
        (!labels.is_empty()).then(|| format!("({labels})"))
    }

    /// People give the parameters' types or labels, or copy the declaration.
    fn has_signature(&self, typed: &str) -> bool {
        let compact = |text: &str| text.split_whitespace().collect::<String>();
        let declared = self.signature_with(|parameter| &parameter.declaration);
        [self.signature_text(), declared]
            .iter()
            .chain(&self.labels())
            .any(|form| compact(form) == compact(typed))
    }
}

fn is_type(definition: &&Definition) -> bool {
    definition.kind == SymbolKind::Type
}

/// Beside `List<T>`, `List` means the type that has no parameters.
fn without_generic_twins(mut found: Vec<&Definition>) -> Vec<&Definition> {
    let is_plain = |found: &&Definition| found.signature.generics.is_empty();
    if found.iter().all(is_type) && found.iter().any(is_plain) {
        found.retain(is_plain);
    }
    found
}

impl Outline {
    /// The definitions that a typed name may mean.
    pub(super) fn named(&self, typed: &str) -> Vec<&Definition> {
        if let Some(section) = self.linked_by(typed) {
            return vec![section];
        }
        // A title or an operator may itself end like a signature, so the plain reading comes first.
        let plainly = self.named_among(typed, |_| true);
        if !plainly.is_empty() {
            return without_generic_twins(plainly);
        }
        for (offset, _) in typed.match_indices(['(', '<']) {
            let (name, signature) = typed.split_at(offset);
            let overloads =
                self.named_among(name.trim_end(), |found| found.has_signature(signature));
            if !overloads.is_empty() {
                return overloads;
            }
        }
        self.named_by_position(typed).into_iter().collect()
    }

    /// Where sites would lead one link to different sections, the first site decides.
    fn linked_by(&self, typed: &str) -> Option<&Definition> {
        let rank = |section: &Definition| section.link_names.iter().position(|name| name == typed);
        let linked = self.definitions.iter().filter(|it| rank(it).is_some());
        linked.min_by_key(|section| rank(section))
    }

    fn named_among(
        &self,
        typed: &str,
        is_wanted: impl Fn(&Definition) -> bool,
    ) -> Vec<&Definition> {
        let with_package = |definition: &Definition| {
            let path: Vec<&String> = self.package.iter().chain(&definition.path).collect();
            qualifies(&path, typed)
        };
        let mut found: Vec<&Definition> = self.definitions.iter().collect();
        found.retain(|found| {
            typed.ends_with(found.name()) && with_package(found) && is_wanted(found)
        });
        // A full name wins over longer ones that merely end in it.
        let is_full = |found: &&Definition| {
            SEPARATORS
                .iter()
                .any(|separator| found.path.join(separator) == typed)
        };
        if found.iter().any(is_full) {
            found.retain(is_full);
        }
        // A type wins over its constructors, where they have its name.
        let types: Vec<&Definition> = found.iter().copied().filter(is_type).collect();
        found.retain(|found| {
            found.kind != SymbolKind::Function
                || !types.iter().any(|owner| owner.path == found.owners())
        });
        found
    }

    /// `NAME@2` is the second definition that `NAME` may mean.
    fn named_by_position(&self, typed: &str) -> Option<&Definition> {
        let (name, position) = typed.rsplit_once('@')?;
        let index = position.parse::<usize>().ok()?.checked_sub(1)?;
        self.named_among(name, |_| true).get(index).copied()
    }

    /// The plainest full name that means this definition and no other.
    pub fn unique_name(&self, definition: &Definition) -> String {
        let name = definition.path.join("::");
        let is_unique = |typed: &str| match self.named(typed)[..] {
            [only] => std::ptr::eq(only, definition),
            _ => false,
        };
        if is_unique(&name) {
            return name;
        }
        let signed = format!("{name}{}", definition.signature_text());
        if is_unique(&signed) {
            return signed;
        }
        let index = self
            .named_among(&name, |_| true)
            .iter()
            .position(|found| std::ptr::eq(*found, definition));
        format!("{name}@{}", index.unwrap_or_default() + 1)
    }
}
