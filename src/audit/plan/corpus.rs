//! Which files are the plan, and what kind of document each is.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::audit::words::re;
use crate::catalog::vocabulary;
use crate::code::FileClass;
use crate::text::short_id;

vocabulary! {
    /// The planning tool whose layout a document follows.
    Layout { SpecKit = "spec-kit", Kiro = "kiro", OpenSpec = "openspec", Bmad = "bmad", DecisionRecords = "decision-records", Plain = "plain" }
}

vocabulary! {
    /// What a document is for. A guide tells users what exists today.
    Genre { Specification = "specification", Tasks = "tasks", Design = "design", Principles = "principles", Decision = "decision", Guide = "guide", Tickets = "tickets" }
}

vocabulary! {
    /// How a document came to be read.
    Entry { Layout = "layout", Named = "named" }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Document {
    pub path: String,
    #[schemars(pattern("^[0-9a-f]{64}$"))]
    pub sha256: String,
    /// Of the last commit that changed it, or of the audit if that is not known.
    #[schemars(pattern(r"^\d{4}-\d\d-\d\d$"))]
    pub date: String,
    /// As it was saved, before any conversion.
    pub format: String,
    pub genre: Genre,
    pub layout: Layout,
    pub entered_by: Entry,
    /// What conversion left out.
    pub discarded: Vec<String>,
    pub unread_pages: Vec<usize>,
    /// Why none of it could be read.
    pub problem: Option<String>,
}

/// A document with its text as Markdown.
pub struct DocumentText {
    pub document: Document,
    pub text: String,
}

impl Document {
    /// Labels such as T001 start again in each feature.
    pub fn feature(&self) -> String {
        let folder =
            re!(r"^(?:.*/)?(?:openspec/changes/(?:archive/)?[^/]+|specs/[^/]+|_bmad-output)/")
                .find(&self.path);
        folder
            .map_or("", |folder| folder.as_str().trim_end_matches('/'))
            .into()
    }

    pub fn is_archived(&self) -> bool {
        self.path.contains("/archive/") || self.path.contains("/archived/")
    }
}

impl Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            path,
            date,
            format,
            genre,
            layout,
            entered_by,
            ..
        } = self;
        let way = if *entered_by == Entry::Named {
            "named"
        } else {
            "found by layout"
        };
        write!(
            f,
            "{path}: {format} {genre}, {layout}, {way}, {date}, SHA-256 {}",
            short_id(&self.sha256)
        )?;
        if !self.discarded.is_empty() {
            write!(f, "; conversion discarded {}", self.discarded.join(", "))?;
        }
        if !self.unread_pages.is_empty() {
            write!(
                f,
                "; pages not read: {}",
                crate::text::joined(&self.unread_pages, " ")
            )?;
        }
        self.problem
            .iter()
            .try_for_each(|problem| write!(f, "; NOT READ: {problem}"))
    }
}

/// Whether the plan may read this file, so that the build must not.
pub fn is_document(path: &str) -> bool {
    FileClass::of(path) == FileClass::Document
}

/// A document's description from its path, with its hash and date to come. `None` if it is no part of the plan.
pub fn select(path: &str, named: bool) -> Option<Document> {
    let lower = path.to_lowercase();
    let name = lower.rsplit('/').next().unwrap_or_default();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let within = |folder: &str| lower.starts_with(folder) || lower.contains(&format!("/{folder}"));
    let layout = match () {
        () if within(".kiro/") => Layout::Kiro,
        () if within("openspec/") => Layout::OpenSpec,
        () if within("_bmad-output/") => Layout::Bmad,
        () if within(".specify/memory/") || re!(r"(^|/)specs/\d+-").is_match(&lower) => {
            Layout::SpecKit
        }
        () if re!(r"(^|/)(adrs?|decisions)/").is_match(&lower) => Layout::DecisionRecords,
        () => Layout::Plain,
    };
    // Templates, agents' instructions and accounts of the past look like requirements, and are none.
    let is_foreign = re!(r"(^|/)(_bmad|node_modules|vendor|third_party|templates?|fixtures?|testdata|tests?|examples?|blog)/|(^|/)\.[^/]+/").is_match(&lower.replace(".kiro/", "").replace(".specify/memory/", "").replace("artifacts/tests/", ""))
        || re!(r"^(agents?|claude|gemini|skill|llms.*|changelog.*|changes|history|news|release.?notes.*|license.*|copying|code.of.conduct)$|template").is_match(stem);
    let is_planned =
        re!(r"^(todo|roadmap|tasks|backlog|plan|spec|specification|requirements|prd|design|architecture)$")
            .is_match(stem)
            || within("specs/")
            || within("plans/")
            || within("requirements/");
    let is_guide = re!(
        r"^(readme|guide|faq|usage|manual|install|contributing|quick.?start|getting.?started)$"
    )
    .is_match(stem)
        || re!(r"(^|/)[a-z]*(docs?|documentation|manual|guides?)/").is_match(&lower);
    let is_text = ["md", "mdx", "markdown", ""].contains(&extension)
        || name == "sprint-status.yaml"
        || (extension == "txt" && !within("docs/"));
    if !named
        && (is_foreign
            || !is_document(path)
            || !(layout != Layout::Plain || is_planned || is_guide)
            || !(is_text || is_planned || ["docx", "pdf"].contains(&extension)))
    {
        return None;
    }
    let genre = match () {
        () if extension == "csv" || extension == "tsv" => Genre::Tickets,
        () if stem == "constitution"
            || within(".kiro/steering/")
            || (layout == Layout::OpenSpec && stem == "project") =>
        {
            Genre::Principles
        }
        () if layout == Layout::DecisionRecords => Genre::Decision,
        () if ["tasks", "todo", "roadmap", "backlog"].contains(&stem)
            || within("implementation-artifacts/") =>
        {
            Genre::Tasks
        }
        () if re!(r"spec|requirements|prd|epics").is_match(stem)
            && !stem.contains("report")
            && !within("checklists/") =>
        {
            Genre::Specification
        }
        () if layout != Layout::Plain
            || re!(r"design|architecture|proposal|rfc|research").is_match(&lower) =>
        {
            Genre::Design
        }
        () if is_guide && !is_planned && is_text => Genre::Guide,
        () => Genre::Specification,
    };
    let format = match extension {
        "md" | "markdown" => "markdown",
        "txt" | "" => "text",
        "htm" => "html",
        other => other,
    };
    let entered_by = if named { Entry::Named } else { Entry::Layout };
    let (sha256, date, discarded, unread_pages) = Default::default();
    Some(Document {
        path: path.into(),
        sha256,
        date,
        format: format.into(),
        genre,
        layout,
        entered_by,
        discarded,
        unread_pages,
        problem: None,
    })
}
