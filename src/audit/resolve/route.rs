//! HTTP routes, such as `GET /api/users/{id}`.

use super::{Mention, NameIndex, NameKind, Presence, Resolution, SkipReason};
use crate::audit::inventory::{Definition, DefinitionKind, Removal};
use crate::audit::words::re;
use crate::code::HTTP_METHODS;

pub(super) fn resolve<'a>(mention: &Mention<'_, 'a>, method: &str, path: &str) -> Resolution<'a> {
    let wanted = shape(path);
    let routes = mention.index.all(DefinitionKind::Route).iter();
    // Routers are mounted under prefixes, so a definition has only the end of the path.
    let longest = routes
        .filter(|route| serves(route, method) && wanted.ends_with(&shape(&route.name)))
        .max_by_key(|route| route.name.len());
    let presence = match longest {
        Some(route) if wanted.is_empty() || shape(&route.name).contains(char::is_alphabetic) => {
            Presence::Defined(route)
        }
        // `/` and `/:id` end too many paths to show that this one is served.
        Some(route) => Presence::MentionedIn(&route.path),
        None => absence(mention, path, &wanted)?,
    };
    Ok(mention.found(NameKind::Route, &format!("{method} {path}"), presence))
}

/// The path with `*` for each parameter, however it is written.
fn shape(path: &str) -> String {
    re!(r"/(:\w+|\{[^}]*\}|<[^>]*>|\d+)")
        .replace_all(path.trim_end_matches('/'), "/*")
        .into_owned()
}

fn serves(route: &Definition, method: &str) -> bool {
    let declared = route.within.first().map_or("", String::as_str);
    declared == method || !HTTP_METHODS.contains(&declared)
}

/// The last part that is no parameter, which is what a search looks for.
pub(super) fn last_word(path: &str) -> &str {
    let mut parts = path.rsplit('/');
    let word = parts.find(|part| re!(r"^[A-Za-z][\w-]*$").is_match(part));
    word.unwrap_or_default()
}

fn removal<'a>(index: &NameIndex<'a>, path: &str) -> Option<&'a Removal> {
    let tails = path.match_indices('/').map(|(slash, _)| &path[slash..]);
    tails
        .filter(|tail| !last_word(tail).is_empty())
        .find_map(|tail| index.removal(DefinitionKind::Route, tail))
}

fn absence<'a>(
    mention: &Mention<'_, 'a>,
    path: &str,
    shape: &str,
) -> Result<Presence<'a>, SkipReason> {
    let is_prefix = |part: &str| re!(r"^(api|v\d+|)$").is_match(part);
    let Some(resource) = shape.split('/').find(|part| !is_prefix(part)) else {
        return Err(SkipReason::OnlyAPrefix);
    };
    let routes = mention.index.all(DefinitionKind::Route);
    if routes.is_empty() {
        return Err(SkipReason::NoneDeclared);
    }
    if let Some(removal) = removal(mention.index, path)
        // Some frameworks serve each folder as a route.
        && mention.index.path(last_word(path)).is_none()
    {
        return Ok(Presence::Removed(removal));
    }
    // Prefixes are joined to paths in too many ways for the whole of one to be searched for.
    if let Some(presence) = mention
        .index
        .signs_of(DefinitionKind::Route, last_word(path))?
    {
        return Ok(presence);
    }
    let mut served = routes.iter().flat_map(|route| route.name.split('/'));
    if mention.is_subject() || served.any(|part| part == resource) {
        Ok(Presence::Undefined)
    } else {
        Err(SkipReason::NotPromised)
    }
}
