//! The rule `dead-link`.

use std::collections::{HashMap, HashSet};

use super::{Check, Rule, Violation, quoted_names};
use crate::audit::collector::Collector;
use crate::audit::gap::GapComparison;
use crate::audit::inventory::Inventory;
use crate::audit::inventory::untracked::UntrackedMatcher;
use crate::audit::plan::Hyperlink;
use crate::audit::records::is_record;
use crate::audit::resolve::NameKind;
use crate::audit::words::re;
use crate::audit::{Evidence, Fact, Severity};
use crate::catalog::Place;
use crate::code::paths::{
    extension_of, folder_of, folders_around, follow, name_of, without_extension,
};

pub static RULE: Rule = Rule {
    id: "dead-link",
    severity: Severity::Medium,
    summary: "A relative link in a document leads to no file, or to an empty document.",
    documentation: "\
A reader who follows it gets an error in place of the licence, the picture or the instructions.

For example, the README has `[Setup](docs/setup.md)`, and there is only `docs/SETUP.md`. Links into
submodules, through symbolic links, to ignored files and out of the repository are not judged. Nor
are those that a site generator may rewrite, or those in task lists, stories and archives. A
document's dead links make one finding.

It is medium in the guides at the root, such as the README, and for several links in a folder's
README or in a guide that the README links to. It is low in any other document, and in the pages of
a generated site.",
    needs_decision: false,
    breaks_a_promise: false,
    check: Check::Gap(check),
};

/// Away from the front page, a single dead link is mostly an aside that nobody misses.
const MIN_LINKS_ONE_STEP_IN: usize = 2;

fn check<'a>(comparison: &'a GapComparison<'a>, findings: &mut Collector<'a>) {
    let links = &comparison.plan.hyperlinks;
    if links.is_empty() {
        return;
    }
    let targets = Targets::of(comparison.inventory);
    let on_front_page = |link: &&Hyperlink| re!(r"(?i)^readme\.\w+$").is_match(&link.document);
    let from_front_page = links.iter().filter(on_front_page);
    let one_step_in: HashSet<String> = from_front_page.filter_map(destination).collect();
    for of_document in links.chunk_by(|a, b| a.document == b.document) {
        let dead = targets.dead_among(of_document);
        let Some(first) = dead.first().map(|it| it.link) else {
            continue;
        };
        let document = &first.document;
        if !first.is_in_guide && is_record(document) {
            continue;
        }
        let is_one_step_in = one_step_in.contains(document) || is_shown_in_passing(document);
        let is_met =
            !document.contains('/') || (is_one_step_in && dead.len() >= MIN_LINKS_ONE_STEP_IN);
        let evidence: Vec<Evidence> = dead.iter().map(DeadLink::evidence).collect();
        let violation = DeadLinks {
            is_plain_to_users: first.is_in_guide && is_met && !targets.may_be_in_site(document),
            dead,
        };
        findings.report(violation, [], &evidence);
    }
}

/// From the root. `None` if it leaves the repository, as GitHub's `../../issues` does.
fn destination(link: &Hyperlink) -> Option<String> {
    match link.target.strip_prefix('/') {
        Some(from_root) => follow("", from_root),
        None => follow(folder_of(&link.document), &link.target),
    }
}

/// Whether a forge shows it to whoever browses the repository.
fn is_shown_in_passing(document: &str) -> bool {
    !document.contains('/') || re!(r"(?i)/readme\.\w+$").is_match(document)
}

/// All that a link may lead to.
struct Targets<'a> {
    inventory: &'a Inventory,
    /// Files and folders.
    paths: HashSet<&'a str>,
    /// By their name in lower case.
    files: HashMap<String, Vec<&'a str>>,
    untracked: UntrackedMatcher,
    has_site: bool,
    /// Such a script copies pages in under other names.
    has_site_script: bool,
}

impl<'a> Targets<'a> {
    fn of(inventory: &'a Inventory) -> Self {
        let site_settings = re!(concat!(
            r"(^|/)(mkdocs\.ya?ml|_config\.yml|(book|hugo)\.toml|conf\.py|(docfx|mint|docs)\.json",
            r"|(docusaurus|astro|theme|source)\.config\.\w+|\.(vite|vue)press/.*|_sidebar\.md",
            r"|\.gitbook\.yaml|hugo\.yaml|Doxyfile)$",
        ));
        let site_script = re!(r"(^|[-_/])(docs|(web)?site)([-_]\w+)?\.sh$");
        let mut targets = Self {
            inventory,
            paths: HashSet::from([""]),
            files: HashMap::new(),
            untracked: UntrackedMatcher::new(&inventory.untracked),
            has_site: inventory.files.iter().any(|it| site_settings.is_match(it)),
            has_site_script: inventory.files.iter().any(|it| site_script.is_match(it)),
        };
        for path in inventory.files.iter().chain(&inventory.odd_paths.opaque) {
            targets.paths.insert(path);
            targets.paths.extend(folders_around(path));
            let namesakes = targets.files.entry(name_of(path).to_lowercase());
            namesakes.or_default().push(path);
        }
        targets
    }

    /// Which folders a generator takes in is up to its settings, and those are often programs.
    fn may_be_in_site(&self, document: &str) -> bool {
        let is_among_pages = re!(r"(?i)(^|/)(docs?|(web)?site|content|book)/").is_match(document);
        self.has_site && (is_among_pages || !is_shown_in_passing(document))
    }

    /// The first link to each path that is not there.
    fn dead_among(&self, links: &'a [Hyperlink]) -> Vec<DeadLink<'a>> {
        let mut seen = HashSet::new();
        let mut dead = Vec::new();
        for link in links {
            if let Some(path) = destination(link)
                && let Some(fault) = self.fault(link, &path)
                && seen.insert(path.clone())
            {
                dead.push(DeadLink { link, path, fault });
            }
        }
        dead
    }

    fn fault(&self, link: &Hyperlink, path: &str) -> Option<Fault<'a>> {
        let odd = &self.inventory.odd_paths;
        if self.paths.contains(path) {
            return odd.empty_documents.contains(path).then_some(Fault::Empty);
        }
        let namesakes = self.files.get(&name_of(path).to_lowercase());
        let namesakes = namesakes.map_or(&[][..], Vec::as_slice);
        let is_rooted = link.target.starts_with('/');
        let extension = extension_of(path);
        let may_be_rewritten = if self.may_be_in_site(&link.document) {
            // A generator copies files in, and falls back on other languages and versions.
            let is_page = matches!(extension, "md" | "mdx");
            self.has_site_script || is_rooted || !is_page || !namesakes.is_empty()
        } else {
            // A server has a root of its own.
            is_rooted && (extension.is_empty() || !namesakes.is_empty())
        };
        if may_be_rewritten
            || self.is_page_of_a_document(path)
            || folders_around(path).any(|folder| odd.opaque.contains(folder))
            || self.is_untracked(path)
            || self.is_meant_from_root(link)
            || is_accidental(&link.target)
        {
            return None;
        }
        let likely = match namesakes {
            [only] => Some(*only),
            _ => None,
        };
        Some(Fault::Missing { likely })
    }

    /// A link does not say whether it means a file or a folder.
    fn is_untracked(&self, path: &str) -> bool {
        let either = [path, &format!("{path}/_")];
        either
            .iter()
            .any(|it| self.untracked.keeps_out(it).is_some())
    }

    /// Agents read the documents in hidden folders, and follow their links from the root.
    fn is_meant_from_root(&self, link: &Hyperlink) -> bool {
        let from_root = follow("", &link.target);
        link.document.starts_with('.') && from_root.is_some_and(|it| self.paths.contains(&*it))
    }

    /// `setup` and `setup.html` are what wikis and GitHub Pages make of `setup.md`.
    fn is_page_of_a_document(&self, path: &str) -> bool {
        let page = match extension_of(path) {
            "html" => without_extension(path),
            _ => path,
        };
        let has_source = |extension| self.paths.contains(format!("{page}.{extension}").as_str());
        ["md", "mdx", "rst"].into_iter().any(has_source)
    }
}

/// Markdown also makes a link of `handlers[name](event)`.
fn is_accidental(target: &str) -> bool {
    !target.contains(['/', '.']) && target.contains(|c: char| !c.is_ascii_uppercase())
}

struct DeadLink<'a> {
    link: &'a Hyperlink,
    /// Where it leads, from the root.
    path: String,
    fault: Fault<'a>,
}

enum Fault<'a> {
    /// `likely` is the one file that has the same name.
    Missing {
        likely: Option<&'a str>,
    },
    Empty,
}

impl DeadLink<'_> {
    fn evidence(&self) -> Evidence {
        let path = self.path.clone();
        let fact = match self.fault {
            Fault::Missing { .. } => Fact::Undefined {
                kind: NameKind::File,
                name: path,
            },
            Fault::Empty => Fact::FileIsEmpty { path },
        };
        Evidence::of(fact, &self.link.document, Some(self.link.lines))
    }
}

/// Those of one document, which its owner mends in one sitting.
struct DeadLinks<'a> {
    /// Never empty.
    dead: Vec<DeadLink<'a>>,
    is_plain_to_users: bool,
}

impl Violation for DeadLinks<'_> {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn cause(&self) -> String {
        self.dead[0].link.document.clone()
    }

    fn place(&self) -> Place {
        let link = self.dead[0].link;
        Place {
            path: link.document.clone(),
            lines: Some(link.lines),
        }
    }

    fn severity(&self) -> Severity {
        if self.is_plain_to_users {
            RULE.severity
        } else {
            Severity::Low
        }
    }

    fn title(&self) -> String {
        if let [DeadLink { path, fault, .. }] = self.dead.as_slice() {
            let state = match fault {
                Fault::Missing { .. } => "does not exist",
                Fault::Empty => "is empty",
            };
            return format!("A link leads to `{path}`, which {state}");
        }
        let paths: Vec<&str> = self.dead.iter().map(|it| it.path.as_str()).collect();
        let named = quoted_names(&paths);
        format!("{} links lead nowhere: {named}", paths.len())
    }

    fn advice(&self) -> String {
        let [only] = self.dead.as_slice() else {
            return "Correct each link, add its file, or take it out.".into();
        };
        match only.fault {
            Fault::Missing { likely: Some(file) } => format!("Correct it. It may mean {file}"),
            Fault::Missing { likely: None } => "Add the file, or take the link out.".into(),
            Fault::Empty => "Write the document, or take the link out.".into(),
        }
    }
}
