//! Does the missing name belong to a library, to the system, or to some other program?

use super::{Case, Doubt, Missing, Verifier};
use crate::audit::inventory::DefinitionKind;
use crate::audit::plan::{Name, Statement};
use crate::audit::resolve::NameKind;
use crate::audit::words::{folded, parts};
use crate::text::is_listed;

/// The first word of variables that systems, runtimes and common clients read by themselves.
const FOREIGN_PREFIXES: &str = "http https all no ssl lc ld dyld xdg node npm rust cargo python \
    pip java gradle maven dotnet aspnetcore go cgo gem bundle rails rack cmake git github gh ci \
    docker compose aws azure google gcp otel pg openai anthropic";
/// Base classes and compilers supply these.
const SUPPLIED_METHODS: &str = "tostring equals hashcode clone copy builder build save delete \
    findall findbyid deletebyid tojson todict dict validate";

pub(super) fn doubt(verifier: &Verifier, case: &Case) -> Option<Doubt> {
    let missing = case.missing?;
    match missing.kind {
        NameKind::Variable => variable(verifier, missing),
        NameKind::Symbol if !missing.was_removed => symbol(verifier, missing.name),
        // A command is only looked up after the name of one of our programs.
        NameKind::Flag | NameKind::Route if !missing.was_removed => {
            let statement = case.description()?;
            (!is_plainly_ours(verifier, statement, missing)).then_some(Doubt::MayBeForeign)
        }
        _ => None,
    }
}

fn variable(verifier: &Verifier, missing: Missing) -> Option<Doubt> {
    let index = &verifier.comparison.index;
    let prefix = folded(missing.name.split('_').next()?);
    if !index.named(DefinitionKind::Program, &prefix).is_empty() {
        return None;
    }
    if is_well_known_variable(missing.name) {
        return Some(Doubt::WellKnown);
    }
    // If the code once read it, it was ours. Otherwise any library may be reading it.
    (!missing.was_removed).then(|| dependency(verifier, &prefix).unwrap_or(Doubt::MayBeForeign))
}

/// Whether a system, a runtime or a common client reads it by itself.
pub fn is_well_known_variable(name: &str) -> bool {
    let (prefix, _) = name.split_once('_').unwrap_or((name, ""));
    is_listed(&folded(prefix), FOREIGN_PREFIXES)
}

fn symbol(verifier: &Verifier, name: &str) -> Option<Doubt> {
    if is_listed(&folded(name), SUPPLIED_METHODS) {
        return Some(Doubt::WellKnown);
    }
    dependency(verifier, name).or_else(|| {
        // As in `StripeClient`, which may be the library's class or a wrapper around it.
        dependency(verifier, parts(name).first()?).map(|_| Doubt::MayBeForeign)
    })
}

fn dependency(verifier: &Verifier, name: &str) -> Option<Doubt> {
    let index = &verifier.comparison.index;
    let dependency = index
        .named(DefinitionKind::Dependency, name)
        .first()?
        .name
        .clone();
    Some(Doubt::OfDependency { dependency })
}

/// Guides also list other programs' options and other services' routes.
fn is_plainly_ours(verifier: &Verifier, statement: &Statement, missing: Missing) -> bool {
    let has_company = verifier.tallies.mostly_resolves(statement, missing.kind);
    if missing.kind != NameKind::Flag {
        return has_company;
    }
    let wanted = missing.name.trim_start_matches('-');
    let mut names = statement.names.iter().map(|named| &named.name);
    let heads_an_entry = statement.opens_with_code()
        && matches!(names.clone().next(), Some(Name::Flag { name }) if name == wanted);
    // Flags on another program's line are never looked up.
    let is_on_our_line = names.any(
        |name| matches!(name, Name::Command { flags, .. } if flags.iter().any(|it| it == wanted)),
    );
    is_on_our_line || (heads_an_entry && has_company)
}
