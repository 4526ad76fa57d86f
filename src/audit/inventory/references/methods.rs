//! Calls to a method that an object's class lacks, where one file shows all that the class has.

use super::names::{has_word, is_open_ended};
use super::{BrokenReference, Search, Target};
use crate::code::{CodeFile, FileId};
use crate::syntax::{Binding, Definition, SymbolKind};

/// Those on an imported object, or on the objects that a file makes of an imported class.
pub(super) fn missing(
    search: &Search,
    id: FileId,
    binding: &Binding,
    source: &CodeFile,
) -> Vec<BrokenReference> {
    let file = &search.code.files[id];
    let (class, objects) = match plain_class(source, &binding.name) {
        Some(class) => (class, objects_made_of(file, &binding.local)),
        None => match class_of(source, &binding.name) {
            Some(class) if values_of(file, &binding.local).is_empty() => {
                (class, vec![binding.local.as_str()])
            }
            _ => return Vec::new(),
        },
    };
    let mut found = Vec::new();
    for reference in &file.outline.references {
        let (name, object) = (&reference.name, reference.receiver.as_deref());
        let Some(object) = object.filter(|it| objects.contains(it)) else {
            continue;
        };
        if has_word(source, name) || is_open_ended(source) || is_bound_otherwise(file, object) {
            continue;
        }
        if is_asked_for(file, object, name) {
            continue;
        }
        let call = format!("{object}.{name}(");
        for &line in &reference.lines {
            let before = file.line(line).split_once(&call).map(|it| it.0);
            let is_own =
                |it: &str| !it.ends_with('.') || it.ends_with("self.") || it.ends_with("this.");
            if before.is_some_and(is_own) && !is_builtin(name) && search.program.runs(id, line) {
                let target = Target::Method {
                    name: format!("{object}.{name}"),
                    class: class.name().into(),
                };
                let is_central = search.program.is_central(id);
                found.push(BrokenReference::new(target, file, line, is_central));
            }
        }
    }
    found
}

/// Whether the file tests for the method, as with `hasattr(shelf, "sort")` or `if (shelf.sort)`.
fn is_asked_for(file: &CodeFile, object: &str, name: &str) -> bool {
    let member = format!("{object}.{name}");
    let mut mentions = file.text.match_indices(&member);
    let is_a_test = |(at, _): (usize, &str)| {
        let after = &file.text[at + member.len()..];
        let signs = [")", " &&", " ?", " ==", " !="];
        signs.iter().any(|sign| after.starts_with(sign))
    };
    file.outline.literals.iter().any(|it| it.text == name) || mentions.any(is_a_test)
}

/// One that inherits nothing, and that no decorator adds to.
fn plain_class<'c>(source: &'c CodeFile, name: &str) -> Option<&'c Definition> {
    let class = source
        .outline
        .definitions
        .iter()
        .find(|it| it.path == [name])?;
    let is_plain = class.supertypes.is_empty() && class.attributes.is_empty();
    (class.kind == SymbolKind::Type && is_plain).then_some(class)
}

fn class_of<'c>(source: &'c CodeFile, object: &str) -> Option<&'c Definition> {
    match values_of(source, object)[..] {
        [value] => plain_class(source, constructed(value)?),
        _ => None,
    }
}

/// The variables that never hold anything but an object of the class.
fn objects_made_of<'c>(file: &'c CodeFile, class: &str) -> Vec<&'c str> {
    let is_new = |value: &str| constructed(value) == Some(class);
    let references = file.outline.references.iter();
    let lines = references
        .filter(|it| it.name == class)
        .flat_map(|it| &it.lines);
    let assignments = lines.filter_map(|&line| assignment(file.line(line)));
    let objects = assignments.map(|(object, _)| object);
    objects
        .filter(|it| values_of(file, it).into_iter().all(is_new))
        .collect()
}

fn values_of<'c>(file: &'c CodeFile, variable: &str) -> Vec<&'c str> {
    let assignments = file.text.lines().filter_map(assignment);
    assignments
        .filter(|it| it.0 == variable)
        .map(|it| it.1)
        .collect()
}

/// The variable and the value in `const shelf: Shelf = value` or `self.shelf = value`.
fn assignment(line: &str) -> Option<(&str, &str)> {
    let (left, value) = line.split_once(" = ")?;
    let variable = left.split(':').next()?.rsplit([' ', '\t', '.']).next()?;
    Some((variable, value))
}

/// The class in `Shelf(3)` or `new Shelf(3);`. A call that goes on may give anything.
fn constructed(value: &str) -> Option<&str> {
    let (class, rest) = value.trim_start_matches("new ").split_once('(')?;
    let ends_here = rest.trim_end().trim_end_matches(';').ends_with(')');
    (ends_here && !rest.contains(").") && !rest.contains(" if ")).then_some(class)
}

/// Whether a parameter, a loop or the like has this name too.
fn is_bound_otherwise(file: &CodeFile, name: &str) -> bool {
    let definitions = file.outline.definitions.iter();
    let mut parameters = definitions.flat_map(|it| &it.signature.parameters);
    let mut others = [" {} in ", " {} of ", " as {}", "({}) =>", "({} =>", "({}, "].iter();
    parameters.any(|it| it.declaration.contains(name))
        || others.any(|form| file.text.contains(&form.replace("{}", name)))
}

fn is_builtin(method: &str) -> bool {
    method.starts_with("__") || matches!(method, "toString" | "valueOf" | "hasOwnProperty")
}
