//! The pages and routes that Next.js, SvelteKit, Nuxt and Vercel make of files' paths.

use super::routes::{Segment, segments};
use crate::code::paths::{folder_of, name_of, without_extension};

/// What a file serves, if a framework takes its path in its project for an address.
pub fn address_of(path: &str) -> Option<Vec<Segment>> {
    let stem = name_of(path).split('.').next()?;
    let rooted = format!("/{path}");
    let inside = |root: &str| rooted.split_once(root).map(|(_, inside)| inside);
    let address = match stem {
        "page" | "route" => folder_of(inside("/app/")?),
        "+page" | "+server" => folder_of(inside("/routes/")?),
        _ => {
            let inside = inside("/pages/").or_else(|| inside("/server/"));
            let inside = inside.or(path.starts_with("api/").then_some(path))?;
            match stem {
                "index" => folder_of(inside),
                // Nuxt puts the method in the name, as in `users.post.ts`.
                _ if !inside.contains("...") => inside.split('.').next()?,
                _ => without_extension(inside),
            }
        }
    };
    // Groups and slots are no part of the address.
    let parts = address.split('/').filter(|it| !it.starts_with(['(', '@']));
    Some(segments(&crate::text::joined(parts, "/")))
}

/// Whether the file has one exported function for each method that it serves.
pub fn exports_methods(path: &str) -> bool {
    matches!(without_extension(name_of(path)), "route" | "+server")
}
