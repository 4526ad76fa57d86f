//! Scripts and targets, such as `npm run lint` and `make test`.

use super::{Mention, NameIndex, NameKind, Presence, Resolution, SkipReason};
use crate::audit::inventory::{Definition, DefinitionKind};
use crate::code::paths::{ends_in, folder_of};

/// The runner of the scripts in `package.json`, whichever package manager a document names.
const NPM: &str = "npm";

/// `is_explicit` if the line cannot mean a program. `folder` is where the reader was told to go.
pub(super) fn resolve<'a>(
    mention: &Mention<'_, 'a>,
    runner: &str,
    name: &str,
    is_explicit: bool,
    folder: Option<&str>,
) -> Resolution<'a> {
    let mut scripts = mention.index.all(DefinitionKind::Script).to_vec();
    scripts.retain(|script| script.within == [runner]);
    // In a workspace, the package is the one that the reader was sent to, or else any.
    let neighbour = folder.and_then(|folder| {
        let mut scripts = scripts.iter().copied();
        scripts.find(|script| ends_in(package_of(script), folder))
    });
    let package = neighbour.map(package_of);
    let definition = scripts.iter().find(|script| {
        script.name == name && package.is_none_or(|package| package == package_of(script))
    });
    let presence = match definition {
        Some(definition) => Presence::Defined(definition),
        None => absence(mention.index, &scripts, runner, name, is_explicit)?,
    };

    let line = match runner {
        NPM => format!("{NPM} run {name}"),
        _ => format!("{runner} {name}"),
    };
    let mut resolved = mention.found(NameKind::Script, &line, presence);
    resolved.manifest = neighbour.map(|script| script.path.as_str());
    Ok(match package {
        Some(package) => resolved.called(format!("{line} in {package}")),
        None => resolved,
    })
}

fn package_of(script: &Definition) -> &str {
    folder_of(&script.path)
}

fn absence<'a>(
    index: &NameIndex<'a>,
    scripts: &[&Definition],
    runner: &str,
    name: &str,
    is_explicit: bool,
) -> Result<Presence<'a>, SkipReason> {
    // One of make's pattern rules may match it.
    if scripts.iter().any(|script| script.name.contains('%')) {
        return Err(SkipReason::MayBeComposed);
    }
    if !index.named(DefinitionKind::Dependency, name).is_empty() {
        return Err(SkipReason::MayBeProgram);
    }
    // npm starts `server.js` without being told to.
    if runner == NPM && name == "start" && index.path("server.js").is_some() {
        return Err(SkipReason::MayBeProgram);
    }
    if runner == NPM
        && let Some(removal) = index.removal(DefinitionKind::Script, name)
    {
        return Ok(Presence::Removed(removal));
    }
    if !is_explicit {
        return Err(SkipReason::MayBeProgram);
    }
    if scripts.is_empty() {
        return Err(SkipReason::NoneDeclared);
    }
    Ok(Presence::Undefined)
}
