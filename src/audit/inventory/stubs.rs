//! Marks the product's stubs, and those of them that it can run.

use rustc_hash::FxHashMap;

use super::{Definition, Property};
use crate::audit::words::parts;
use crate::code::{BaseTypes, CodeFile, Codebase, FileId, Reach, stub_admission};
use crate::syntax::{self, SymbolKind};
use crate::text::is_listed;

/// With one of these in its path, code stands in for other code on purpose.
const DOUBLE_WORDS: &str = "mock mocks fake fakes stub stubs dummy noop null test tests testing";

struct Stub {
    admission: String,
    is_called: bool,
    /// Live code has its name.
    is_named: bool,
}

pub(super) fn mark(code: &Codebase, reach: &Reach, definitions: &mut [Definition]) {
    let mut stubs = find(code, reach);
    if stubs.is_empty() {
        return;
    }
    for definition in definitions {
        if definition.is(Property::Function)
            && let Some(id) = code.id_of(&definition.path)
            && let Some(stub) = stubs.remove(&(id, definition.lines.start))
        {
            definition.traits.insert(Property::Stub);
            definition.note = stub.admission;
            if stub.is_called {
                definition.traits.insert(Property::Called);
            }
            if stub.is_called && !stub.is_named {
                definition.traits.insert(Property::Unnamed);
            }
        }
    }
}

/// By file and first line.
fn find(code: &Codebase, reach: &Reach) -> FxHashMap<(FileId, u32), Stub> {
    let bases = BaseTypes::of(code);
    let mut stubs = FxHashMap::default();
    for (id, file) in code.files.iter().enumerate() {
        if !file.is_product_source() {
            continue;
        }
        let is_judged = reach.is_judged(id);
        for function in &file.outline.definitions {
            // The users of a library may extend any of its types.
            let is_method = !function.owners().is_empty();
            let may_be_overridden = bases.hold(function) || (is_method && !is_judged);
            if function.kind == SymbolKind::Function
                && let Some(admission) = stub_admission(file, function, may_be_overridden)
                && !is_double(file, function)
            {
                let line = function.lines.start;
                let is_live = is_judged && reach.is_live(id, line);
                let is_named = is_live && is_named_by_live_code(code, reach, function);
                // A method may count as live only because its type is. A framework calls a
                // decorated one.
                let needs_no_name = !is_method || !function.attributes.is_empty();
                let stub = Stub {
                    admission,
                    is_called: is_named || (is_live && needs_no_name),
                    is_named,
                };
                stubs.insert((id, line), stub);
            }
        }
    }
    stubs
}

fn is_named_by_live_code(code: &Codebase, reach: &Reach, function: &syntax::Definition) -> bool {
    let calls_it = |(id, file): (FileId, &CodeFile)| {
        let references = file.outline.references.iter();
        let uses = references.filter(|it| it.name == function.name());
        let mut lines = uses.flat_map(|it| &it.lines);
        lines.any(|&line| reach.is_live(id, line))
    };
    code.files.iter().enumerate().any(calls_it)
}

/// A test double is meant to do nothing.
fn is_double(file: &CodeFile, function: &syntax::Definition) -> bool {
    let words = parts(&format!("{} {}", file.path, function.owners().join(" ")));
    words.iter().any(|word| is_listed(word, DOUBLE_WORDS))
}
