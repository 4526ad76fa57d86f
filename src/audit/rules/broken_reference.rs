//! The rule `broken-reference`.

use std::collections::BTreeSet;

use super::{Check, Rule, Violation, said_to_be_done};
use crate::audit::collector::Collector;
use crate::audit::gap::GapComparison;
use crate::audit::gap::promises::{is_promised, lines_of};
use crate::audit::inventory::{BrokenReference, Target};
use crate::audit::plan::{Name, Role, Statement};
use crate::audit::words::{parts, re};
use crate::audit::{Evidence, Fact, Severity};
use crate::catalog::Place;
use crate::code::paths::{ends_in, folder_of, follow, name_of};

pub static RULE: Rule = Rule {
    id: "broken-reference",
    severity: Severity::Medium,
    summary: "Live code, or what builds and runs it, refers to something that is not there.",
    documentation: "\
Each side of such a reference looks finished, and the fault shows only when the line runs.

| This | Refers to |
|---|---|
| An import in JavaScript, TypeScript, Python or Go | A file of the project that is not there |
| An import in JavaScript, TypeScript or Python | A name that its file lacks, a method that an \
imported class lacks, or a package that no manifest or lock file names |
| A request in JavaScript or TypeScript | A path or a method that the repository's server does \
not serve |
| A link or a redirect in a Next.js or React Router site | A page that is not there |
| An `invoke` in a Tauri or Electron app | A handler that is not registered |
| A package script, a Makefile or a GitHub workflow | A file or a package script that is not there |
| A compose file or a Dockerfile | A Dockerfile, or a file to copy, that is not there |

For example, a form posts to `/api/orders/*/refund`, and the server has routes for orders but none \
for refunds.

It spares what git ignores or a build makes, bundles, imports under a condition or a `try`, \
packages that others commonly bring along, and requests that a server makes or that go to another \
host. If most requests of a client go unanswered, they are taken to be \
for a server that is not read.

It is high if a ticked task names the missing thing or the code that fails on it. It is low in a \
chore, such as a script that the product does not load or a package script other than `build`, \
`test`, `start` and their like, unless a document tells people to run that script. \
It is low too if a comment or an open task shows that a missing page or route is still to come.

A dead link is medium if a ticked task names its page, or it is part of a flow: a redirect, or a \
link in the body of a page. In a menu or a footer, or to a page such as `/terms`, it is low. A \
file's dead links are one finding, and so are its calls to missing handlers.",
    needs_decision: false,
    breaks_a_promise: true,
    check: Check::Gap(check),
};

fn check<'a>(comparison: &'a GapComparison<'a>, findings: &mut Collector<'a>) {
    let statements = comparison.plan.statements.iter();
    let (promises, plans): (Vec<&Statement>, Vec<_>) = statements.partition(|it| is_promised(it));
    let references = &comparison.inventory.broken_references;
    for reference in references {
        if may_lead_through_a_link(reference, &comparison.inventory.odd_paths.opaque) {
            continue;
        }
        let promises = promises.iter().copied();
        let broken: Vec<&Statement> = promises.filter(|it| relies_on(it, reference)).collect();
        let violation = Broken {
            reference,
            ticked: broken.iter().copied().find(|it| it.is_ticked()),
            is_planned: reference.is_foreseen
                || plans
                    .iter()
                    .any(|it| !it.is_ticked() && names_its_route(it, reference)),
            first_file: first_file_with(reference, references),
            is_documented: broken.iter().any(|it| !it.is_ticked()),
        };
        let name = reference.target.name().to_owned();
        let lines = reference.place().lines;
        let evidence = Evidence::of(Fact::BrokenReference { name }, &reference.path, lines);
        findings.report(violation, broken, [&evidence]);
    }
}

/// Symbolic links and submodules are not read, and may be the module or hold it.
fn may_lead_through_a_link(reference: &BrokenReference, opaque: &BTreeSet<String>) -> bool {
    let Target::Module(module) = &reference.target else {
        return false;
    };
    let mut stems = opaque
        .iter()
        .filter_map(|path| name_of(path).split('.').next());
    stems.any(|stem| !stem.is_empty() && module.split(['.', '/', ':']).any(|part| part == stem))
}

/// A page that many files link to is missing only once.
fn first_file_with<'a>(reference: &'a BrokenReference, all: &'a [BrokenReference]) -> &'a str {
    let name = reference.target.name();
    let mut same = all.iter().filter(|it| it.target.name() == name);
    &same.find(|it| it.is_central).unwrap_or(reference).path
}

fn relies_on(statement: &Statement, reference: &BrokenReference) -> bool {
    let target = &reference.target;
    let is_run = matches!(target, Target::ScriptFile(_) | Target::PackageScript(_));
    let holds = |name: &String| reference.holders.contains(name);
    let names = statement.names.iter();
    let mut names = names.filter(|it| matches!(it.role, Role::Subject | Role::Mentioned));
    let names_it = names.any(|named| match &named.name {
        Name::Script { name, .. } => is_run && holds(name),
        _ if !statement.is_ticked() => false,
        Name::Path { path } => {
            ends_in(target.name(), path)
                || (ends_in(&reference.path, path) && is_about_it(statement, target))
        }
        Name::Symbol { name } => {
            name == target.name() || (holds(name) && is_about_it(statement, target))
        }
        _ => false,
    });
    names_it || (statement.is_ticked() && names_its_route(statement, reference))
}

/// A file that cannot be loaded does nothing that was promised of it. Any other fault touches only
/// a task that speaks of what is missing.
fn is_about_it(task: &Statement, target: &Target) -> bool {
    let name = match target {
        Target::Module(_) | Target::Export { .. } | Target::Package(_) => return true,
        other => other.name(),
    };
    let words = lines_of(task).flat_map(parts).collect::<Vec<_>>();
    parts(name).last().is_some_and(|last| words.contains(last))
}

/// Whether the task spells the route that is missing, or the one whose handler fails.
fn names_its_route(task: &Statement, reference: &BrokenReference) -> bool {
    let shape = |path: &str| {
        let parameter = re!(r"/(:\w+|\{[^}]*\}|<[^>]*>|\[[^\]]*\])");
        parameter.replace_all(path, "/*").into_owned()
    };
    let mut routes: Vec<String> = reference.holders.iter().map(|it| shape(it)).collect();
    // A short route is the end of many others.
    routes.retain(|route| route.matches('/').count() > 1);
    let mut method = "";
    match &reference.target {
        Target::Route(path) | Target::Page { path, .. } => routes.push(path.clone()),
        Target::RouteMethod { method: own, path } => {
            method = own;
            routes.push(path.clone());
        }
        _ => {}
    }
    let lines = lines_of(task).filter(|line| !routes.is_empty() && line.contains(method));
    let mut written = lines.flat_map(|line| re!(r"\B(/[\w:{}<>\[\]-]+)+").find_iter(line));
    written.any(|path| routes.contains(&shape(path.as_str())))
}

struct Broken<'a> {
    reference: &'a BrokenReference,
    ticked: Option<&'a Statement>,
    /// A guide tells its reader to run it.
    is_documented: bool,
    /// A comment or the plan says that its target is still to come.
    is_planned: bool,
    /// The first that refers to the same target.
    first_file: &'a str,
}

impl Violation for Broken<'_> {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn cause(&self) -> String {
        let folder = folder_of(&self.reference.path);
        match &self.reference.target {
            Target::Module(module) if module.starts_with('.') => {
                format!("module {}", follow(folder, module).unwrap_or_default())
            }
            Target::Module(module) => format!("module {module}"),
            // One stale import often names several.
            Target::Export { file, .. } => format!("export {file}"),
            Target::Method { name, .. } => format!("method {name}"),
            Target::Package(name) => format!("package {name}"),
            Target::Route(path) => format!("route {path}"),
            Target::Page { .. } => format!("pages {}", self.first_file),
            Target::Handler(_) => format!("handlers {}", self.first_file),
            Target::RouteMethod { method, path } => format!("route {method} {path}"),
            Target::PackageScript(name) => format!("script {name}"),
            Target::ScriptFile(path) | Target::ContainerFile(path) | Target::CopiedFile(path) => {
                format!("file {}", path.trim_start_matches("./"))
            }
        }
    }

    fn place(&self) -> Place {
        self.reference.place()
    }

    fn severity(&self) -> Severity {
        let is_ticked = self.ticked.is_some();
        let is_central = self.reference.is_central;
        match self.reference.target {
            Target::Page { .. } | Target::Route(_) | Target::RouteMethod { .. }
                if self.is_planned && !is_ticked =>
            {
                Severity::Low
            }
            Target::Page { is_in_flow, .. } if is_central && (is_ticked || is_in_flow) => {
                RULE.severity
            }
            Target::Page { .. } => Severity::Low,
            // The machine that runs the product may well have it.
            Target::Package(_) if is_central => RULE.severity,
            _ if is_central && is_ticked => Severity::High,
            _ if is_central || self.is_documented => RULE.severity,
            _ => Severity::Low,
        }
    }

    fn title(&self) -> String {
        let fault = match &self.reference.target {
            Target::Module(name) => format!("imports `{name}`, which is not there"),
            Target::Export { name, file } => {
                format!("imports `{name}`, which {file} does not have")
            }
            Target::Method { name, class } => format!("calls `{name}`, which `{class}` lacks"),
            Target::Package(name) => format!("imports `{name}`, which no manifest declares"),
            Target::Route(path) => format!("requests `{path}`, which nothing serves"),
            Target::RouteMethod { method, path } => {
                format!("requests `{method} {path}`, which nothing serves")
            }
            Target::Page { path, .. } => format!("links to `{path}`, and there is no such page"),
            Target::Handler(name) => {
                format!("invokes `{name}`, for which no handler is registered")
            }
            Target::ScriptFile(path) => format!("runs `{path}`, which is not there"),
            Target::PackageScript(name) => {
                format!("runs the script `{name}`, which is not defined")
            }
            Target::ContainerFile(path) => format!("builds from `{path}`, which is not there"),
            Target::CopiedFile(path) => format!("copies `{path}`, which is not there"),
        };
        let title = format!("{} {fault}", self.reference.path);
        match self.ticked {
            Some(task) => format!("{}, but {title}", said_to_be_done(task)),
            None => title,
        }
    }

    fn advice(&self) -> String {
        match self.reference.target {
            Target::Package(_) => "Declare it, or stop importing it.".into(),
            Target::RouteMethod { .. } => "Serve that method, or use one that is served.".into(),
            Target::Handler(_) => "Register the handler, or take the call out.".into(),
            _ => "Add what is missing, or correct the reference.".into(),
        }
    }
}
