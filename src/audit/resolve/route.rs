//! HTTP routes, such as `GET /api/users/{id}`.

use super::{Mention, NameKind, Presence, Resolution, SkipReason};
use crate::audit::inventory::{Definition, DefinitionKind};
use crate::audit::words::re;

/// A route that is declared with any other word serves them all.
const METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];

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
    declared == method || !METHODS.contains(&declared)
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
    if let Some(removal) = mention.index.removal(path) {
        return Ok(Presence::Removed(removal));
    }
    let mut served = routes.iter().flat_map(|route| route.name.split('/'));
    if mention.is_subject() || served.any(|part| part == resource) {
        Ok(Presence::Undefined)
    } else {
        Err(SkipReason::NotPromised)
    }
}
