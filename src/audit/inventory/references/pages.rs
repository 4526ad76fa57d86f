//! The pages that a Next.js or React Router site has.

use super::routes::{Segment, segments, takes};
use super::{Search, file_routes};
use crate::audit::words::re;
use crate::code::paths::{folder_of, lies_in, name_of};
use crate::code::{CodeFile, FileClass};

/// Routers are not nested deeper, and the search through relative routes grows with each level.
const MAX_NESTING: usize = 4;

#[derive(Default)]
pub struct Pages {
    whole: Vec<Vec<Segment>>,
    /// Each of these may follow any other route.
    relative: Vec<Vec<Segment>>,
}

impl Pages {
    /// `None` if the project in this folder is no such site, or not all of its pages can be known.
    pub fn of(search: &Search, folder: &str) -> Option<Self> {
        let projects = &search.program.projects;
        let mut files: Vec<&CodeFile> = search.code.files.iter().collect();
        files.retain(|it| {
            it.class == FileClass::Product && it.is_javascript() && projects.folder_of(it) == folder
        });
        let pages = if files.iter().any(|it| imports(it, "react-router")) {
            Self::declared_in(&files)?
        } else if projects.names_any(files.first()?, &["\"next\""])
            && !files.iter().any(|it| rewrites_addresses(it))
        {
            Self::made_of_files(search, folder)
        } else {
            return None;
        };
        (!pages.whole.is_empty()).then_some(pages)
    }

    fn made_of_files(search: &Search, folder: &str) -> Self {
        let mut pages = Self::default();
        let paths = search.code.paths.iter().filter(|it| lies_in(it, folder));
        for page in paths.filter_map(|it| page_of(&it[folder.len()..])) {
            // A first parameter may be the language, which is added on the way.
            if let Some((Segment::Any, rest)) = page.split_first() {
                pages.whole.push(rest.to_vec());
            }
            pages.whole.push(page);
        }
        pages
    }

    fn declared_in(files: &[&CodeFile]) -> Option<Self> {
        let declares =
            re!(r"Route\b|Router\(|RouteObject|useRoutes|\b(element|[cC]omponent|lazy):");
        // Paths are computed, or match by their start as in version 5.
        let is_unknown = re!(r"\bpath=\{|\bpath: *[A-Za-z_`\[]|<Switch\b|import\.meta\.glob");
        let mut pages = Self::default();
        for file in files {
            if imports(file, "@react-router/") || imports(file, "@generouted/") {
                return None;
            }
            if !declares.is_match(&file.text) {
                continue;
            }
            if imports(file, "react-router") && is_unknown.is_match(&file.text) {
                return None;
            }
            let literals = file.outline.literals.iter();
            for path in literals.filter(|it| it.key.as_deref() == Some("path")) {
                pages.declare(&path.text);
            }
        }
        Some(pages)
    }

    fn declare(&mut self, path: &str) {
        let required = path.split('/').filter(|it| !it.ends_with('?'));
        for pattern in [
            segments(path),
            segments(&crate::text::joined(required, "/")),
        ] {
            // A bare wildcard is the page for whatever is not found.
            if pattern == [Segment::Rest] {
                continue;
            }
            if !path.starts_with('/') && !pattern.is_empty() && !self.relative.contains(&pattern) {
                self.relative.push(pattern.clone());
            }
            self.whole.push(pattern);
        }
    }

    pub fn has(&self, path: &[Segment]) -> bool {
        self.lead_to(&self.whole, path, MAX_NESTING)
    }

    fn lead_to(&self, routes: &[Vec<Segment>], path: &[Segment], levels: usize) -> bool {
        let goes_on = |route: &Vec<Segment>| {
            path.split_at_checked(route.len())
                .is_some_and(|(start, rest)| {
                    levels > 0
                        && takes(route, start)
                        && self.lead_to(&self.relative, rest, levels - 1)
                })
        };
        routes.iter().any(|it| takes(it, path) || goes_on(it))
    }
}

fn imports(file: &CodeFile, start: &str) -> bool {
    let mut modules = file.outline.imports.iter().flat_map(|it| &it.module);
    modules.any(|module| module.starts_with(start))
}

fn page_of(path: &str) -> Option<Vec<Segment>> {
    match path.trim_start_matches('/').strip_prefix("public/") {
        Some(asset) => Some(segments(folder_of(asset))),
        None => file_routes::address_of(path),
    }
}

fn rewrites_addresses(file: &CodeFile) -> bool {
    let name = name_of(&file.path);
    let routes = ["next.config.", "middleware.", "proxy.", "routing."];
    let rewrites = re!(concat!(
        r"\.rewrite\(|basePath|[aA]uth0|[nN]extra|pathnames|[mM]icrofrontends",
        r"|source: *./[:(].*\s*destination",
    ));
    routes.iter().any(|it| name.starts_with(it)) && rewrites.is_match(&file.text)
}
