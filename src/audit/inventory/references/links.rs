//! Links and redirects to a page that a Next.js or React Router site does not have.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::pages::Pages;
use super::routes::{Address, Segment, is_under_api};
use super::{BrokenReference, Search, Target};
use crate::audit::words::{parts, re};
use crate::code::paths::name_of;
use crate::code::{CodeFile, FileId};
use crate::text::is_listed;

/// With fewer links that lead somewhere, it is not shown that the pages were read rightly.
const MIN_WORKING_LINKS: usize = 2;
/// Sites link to these pages out of habit, long before anyone means to write them. Folded.
const FILLER_PAGES: &str = "about aboutus contact contactus careers press blog news help support \
    faq docs documentation guide guides terms termsofservice tos privacy privacypolicy cookies \
    legal pricing features demo community status changelog sitemap accessibility feedback";
/// Words in the paths of files that list or advertise pages, whether or not those are built yet.
const SHOP_WINDOWS: &str = "footer hero landing marketing cta nav navbar navigation sidebar menu \
    header breadcrumb breadcrumbs demo showcase example";

struct Link<'c> {
    text: &'c str,
    line: u32,
    form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// The code itself sends the user there.
    Redirect,
    Element,
    TableRow,
}

pub(super) fn find(search: &Search) -> Vec<BrokenReference> {
    let mut sites: BTreeMap<&str, Vec<(FileId, &CodeFile)>> = BTreeMap::new();
    for (id, file) in search.program.files() {
        if file.is_javascript() {
            let folder = search.program.projects.folder_of(file);
            sites.entry(folder).or_default().push((id, file));
        }
    }
    let mut found = Vec::new();
    for (folder, files) in sites {
        if let Some(pages) = Pages::of(search, folder) {
            found.extend(in_site(search, &pages, &files));
        }
    }
    found.sort_by_key(BrokenReference::place);
    found
}

fn in_site(search: &Search, pages: &Pages, files: &[(FileId, &CodeFile)]) -> Vec<BrokenReference> {
    let (mut working, mut dead) = (FxHashSet::default(), FxHashSet::default());
    let mut found = Vec::new();
    for &(id, file) in files {
        for link in links_of(file) {
            let Some(address) = Address::read(link.text).filter(|it| it.base.is_empty()) else {
                continue;
            };
            let (segments, path) = (address.segments(), address.path);
            if pages.has(&segments) {
                working.insert(path);
            } else if search.program.runs(id, link.line)
                && !is_under_api(&segments)
                && !is_redirected(search, files, &path)
            {
                // A footer full of these says nothing of how well the pages were read.
                if !is_filler(&segments) {
                    dead.insert(path.clone());
                }
                let is_in_flow = link.is_in_flow(file) && !is_filler(&segments);
                let target = Target::Page { path, is_in_flow };
                let is_central = search.program.is_central(id);
                found.push(BrokenReference::new(target, file, link.line, is_central));
            }
        }
    }
    if working.len() < MIN_WORKING_LINKS || dead.len() > working.len() {
        found.clear();
    }
    found
}

impl Link<'_> {
    fn is_in_flow(&self, file: &CodeFile) -> bool {
        let words = parts(&file.path);
        let is_shop_window = words.iter().any(|it| is_listed(it, SHOP_WINDOWS));
        self.form == Form::Redirect || (self.form == Form::Element && !is_shop_window)
    }
}

fn is_filler(path: &[Segment]) -> bool {
    matches!(path.first(), Some(Segment::Word(word)) if is_listed(word, FILLER_PAGES))
}

/// One in a table of links counts only if nothing is put before it.
fn links_of(file: &CodeFile) -> Vec<Link<'_>> {
    let is_prefixed = re!(r"\$\{[\w.]*href\}|\+ *[\w.]*href\b|disabled|[cC]omingSoon");
    let uses_tables_as_they_are = !is_prefixed.is_match(&file.text) && file.text.contains("href={");
    // Beside React Router, an `href` asks the server for its page.
    let has_own_router = file.text.contains("react-router");
    let attribute = if has_own_router { "to" } else { "href" };
    let mut links = Vec::new();
    for literal in &file.outline.literals {
        let (text, line) = (literal.text.as_str(), literal.line);
        if !text.starts_with('/') {
            continue;
        }
        let code = file.line(line);
        let has_key = literal.key.as_deref() == Some(attribute);
        let is_element = code.contains(&format!("{attribute}={{`{text}`}}"))
            || (has_key && code.contains(&format!("{attribute}=")));
        let form = match is_element {
            true if code.contains("<Navigate") => Form::Redirect,
            true => Form::Element,
            false if has_key && uses_tables_as_they_are => Form::TableRow,
            false => continue,
        };
        links.push(Link { text, line, form });
    }
    for call in &file.outline.calls {
        let navigates = match call.receiver.as_deref() {
            Some("router") => matches!(&*call.name, "push" | "replace"),
            Some(_) => false,
            None => call.name == "redirect" || (call.name == "navigate" && has_own_router),
        };
        if let Some(text) = call.first_text().filter(|_| navigates) {
            let (line, form) = (call.line, Form::Redirect);
            links.push(Link { text, line, form });
        }
    }
    // More may be joined to these.
    links.retain(|it| !it.text.ends_with('/') && !file.line(it.line).contains(" + "));
    links
}

/// Whether a setting names the start of the address, as a redirect, a rewrite or a proxy does, or a
/// middleware looks out for the whole of it.
fn is_redirected(search: &Search, files: &[(FileId, &CodeFile)], path: &str) -> bool {
    let first = path.split('/').nth(1).unwrap_or_default();
    let mut spellings = ['\'', '"', ' '].iter().map(|it| format!("{it}/{first}"));
    let passes_on = re!(r"destination|redirects|proxy");
    let is_set = spellings.any(|text| {
        let settings = search.supplied.settings_naming(&text);
        settings.iter().any(|it| passes_on.is_match(&it.text))
    });
    let looks_out = |&(_, file): &(FileId, &CodeFile)| {
        re!(r"^(middleware|proxy)\.").is_match(name_of(&file.path))
            && file
                .text
                .replace('"', "'")
                .contains(&format!("== '{path}'"))
    };
    is_set || files.iter().any(looks_out)
}
