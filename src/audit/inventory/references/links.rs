//! Links to a page that a Next.js site does not have.

use rustc_hash::{FxHashMap, FxHashSet};

use super::routes::{Address, Segment, takes};
use super::{BrokenReference, Search, Target, file_routes, is_script, line_of};
use crate::audit::words::re;
use crate::code::paths::{folder_of, lies_in, name_of};
use crate::code::{CodeFile, FileId};

/// With fewer links that lead somewhere, it is not shown that addresses follow the files.
const MIN_WORKING_LINKS: usize = 2;

pub(super) fn find(search: &Search) -> Vec<BrokenReference> {
    let projects = &search.program.projects;
    let mut sites: FxHashMap<&str, Vec<(FileId, &CodeFile)>> = FxHashMap::default();
    for (id, file) in search.program.files() {
        if is_script(file) && projects.names_any(file, &["\"next\""]) {
            let site = sites.entry(projects.folder_of(file)).or_default();
            site.push((id, file));
        }
    }
    let mut found = Vec::new();
    for (folder, files) in sites {
        if !files.iter().any(|(_, file)| rewrites_addresses(file)) {
            found.extend(in_site(search, folder, &files));
        }
    }
    found.sort_by_key(BrokenReference::place);
    found
}

fn in_site(search: &Search, folder: &str, files: &[(FileId, &CodeFile)]) -> Vec<BrokenReference> {
    let paths = search.code.paths.iter().filter(|it| lies_in(it, folder));
    let pages: Vec<Vec<Segment>> = paths
        .filter_map(|it| page_of(&it[folder.len()..]))
        .collect();
    if pages.is_empty() {
        return Vec::new();
    }
    let (mut working, mut dead) = (FxHashSet::default(), FxHashSet::default());
    let mut found = Vec::new();
    for &(id, file) in files {
        for (text, line) in links_of(file) {
            let Some(address) = Address::read(text).filter(|it| it.base.is_empty()) else {
                continue;
            };
            let path = address.segments();
            // A first parameter may be the language, which is added on the way.
            let leads_to = |page: &Vec<Segment>| match page.split_first() {
                Some((Segment::Any, rest)) => takes(page, &path) || takes(rest, &path),
                _ => takes(page, &path),
            };
            if pages.iter().any(leads_to) {
                working.insert(address.path);
            } else if search.program.runs(id, line) && !is_redirected(search, &address.path) {
                dead.insert(address.path.clone());
                let (target, is_central) =
                    (Target::Page(address.path), search.program.is_central(id));
                found.push(BrokenReference::new(target, file, line, is_central));
            }
        }
    }
    if working.len() < MIN_WORKING_LINKS || dead.len() > working.len() {
        found.clear();
    }
    found
}

fn page_of(path: &str) -> Option<Vec<Segment>> {
    match path.trim_start_matches('/').strip_prefix("public/") {
        Some(asset) => Some(super::routes::segments(folder_of(asset))),
        None => file_routes::address_of(path),
    }
}

/// Each address with its line. One in a table of links counts only if nothing is put before it.
fn links_of(file: &CodeFile) -> Vec<(&str, u32)> {
    let outline = &file.outline;
    let is_prefixed = re!(r"\$\{[\w.]*href\}|\+ *[\w.]*href\b|disabled|[cC]omingSoon");
    let uses_tables_as_they_are = !is_prefixed.is_match(&file.text) && file.text.contains("href={");
    let mut links = Vec::new();
    for literal in outline
        .literals
        .iter()
        .filter(|it| it.text.starts_with('/'))
    {
        if literal.key.as_deref() == Some("href")
            && (uses_tables_as_they_are || line_of(file, literal.line).contains("href="))
        {
            links.push((literal.text.as_str(), literal.line));
        }
    }
    for call in &outline.calls {
        let navigates = (call.has_receiver("router") && matches!(&*call.name, "push" | "replace"))
            || (call.name == "redirect" && call.receiver.is_none());
        let text = call
            .first_text()
            .filter(|it| navigates && !it.ends_with('/'));
        links.extend(text.map(|text| (text, call.line)));
    }
    links
}

fn rewrites_addresses(file: &CodeFile) -> bool {
    let name = name_of(&file.path);
    let routes = ["next.config.", "middleware.", "proxy."];
    routes.iter().any(|it| name.starts_with(it))
        && re!(r"\.rewrite\(|basePath|[aA]uth0|[nN]extra").is_match(&file.text)
}

/// Whether a setting names the start of the address, as a redirect or a rewrite does.
fn is_redirected(search: &Search, path: &str) -> bool {
    let first = path.split('/').nth(1).unwrap_or_default();
    let mut spellings = ['\'', '"'].iter().map(|quote| format!("{quote}/{first}"));
    spellings.any(|text| {
        let settings = search.supplied.settings_naming(&text);
        settings
            .iter()
            .any(|it| re!(r"destination|redirects").is_match(&it.text))
    })
}
