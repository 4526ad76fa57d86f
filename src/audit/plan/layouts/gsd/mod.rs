//! GSD: `.planning/{ROADMAP,REQUIREMENTS}.md`, and a folder for each phase in `.planning/phases/`.
//!
//! Nobody ticks the tasks of `01-02-PLAN.md`. They are done once `01-02-SUMMARY.md` lies beside it,
//! or a summary of the whole phase does.

mod files;

use std::collections::{BTreeMap, HashMap};
use std::ops::{Bound, Range};

use self::files::{PLAN, REPORT};
use super::{Conventions, Layout, Status, Topic, Tracked, owned_by};
use crate::audit::plan::Plan;
use crate::audit::plan::document::{DocumentText, Genre};
use crate::audit::plan::formats::{DocumentFormat, FrontMatter};
use crate::audit::plan::names::Name;
use crate::audit::plan::path::DocumentPath;
use crate::audit::plan::statement::{Claimed, Class};
use crate::audit::words::re;

pub struct Gsd;

/// The files of a phase.
#[derive(Clone, Copy, PartialEq)]
enum PhaseFile {
    Plan,
    Summary,
    Verification,
}

impl PhaseFile {
    fn of(path: &DocumentPath) -> Option<Self> {
        if !path.is_within(".planning/") || !re!(r"(phases|quick)/").is_match(path.folder()) {
            return None;
        }
        match path.name().rsplit('-').next()? {
            "plan.md" => Some(Self::Plan),
            "summary.md" => Some(Self::Summary),
            "verification.md" => Some(Self::Verification),
            _ => None,
        }
    }
}

impl Conventions for Gsd {
    fn layout(&self) -> Layout {
        Layout::Gsd
    }

    fn home(&self, path: &DocumentPath) -> Option<Range<usize>> {
        path.find_folder(".planning/")
    }

    /// The rest is research, and an agent's notes for its next session.
    fn includes(&self, path: &DocumentPath) -> bool {
        let list = re!(r"(^|-)(roadmap|requirements|tasks|todo|prd)$");
        PhaseFile::of(path).is_some() || list.is_match(path.stem())
    }

    fn genre_by_place(&self, path: &DocumentPath) -> Option<Genre> {
        match PhaseFile::of(path) {
            Some(PhaseFile::Plan) => Some(Genre::Tasks),
            Some(_) => Some(Genre::Design),
            None => path.stem().ends_with("roadmap").then_some(Genre::Tasks),
        }
    }

    fn own_format(&self, path: &DocumentPath) -> Option<&'static DocumentFormat> {
        match PhaseFile::of(path)? {
            PhaseFile::Plan => Some(&PLAN),
            PhaseFile::Summary | PhaseFile::Verification => Some(&REPORT),
        }
    }

    fn feature_folder<'p>(&self, path: &'p str) -> Option<&'p str> {
        let phase = re!(r"^(.*/)?\.planning/(.*phases|quick)/[^/]+/").find(path)?;
        Some(phase.as_str())
    }

    fn heading_topic(&self, title: &str, genre: Genre) -> Option<Topic> {
        let of_a_version = re!(r"^v[\d.]+ Requirements");
        (genre == Genre::Specification && of_a_version.is_match(title)).then_some(Topic::Criteria)
    }

    /// A requirement's, such as `AUTH-01`. Backlog.md's tasks have the same form.
    fn task_label<'t>(&self, task: &'t str) -> Option<&'t str> {
        let label = re!(r"^([A-Z][A-Z0-9]+|task)-\d+(\.\d+)*:").find(task)?;
        label.as_str().strip_suffix(':')
    }

    fn revise(&self, plan: &mut Plan, documents: &[DocumentText]) {
        let files = PlanningFiles::of(documents);
        for statement in &mut plan.statements {
            if !files.0.contains_key(&*statement.path) {
                continue;
            }
            // The tool moves and deletes its own files when a milestone ends.
            let own_file = re!(r"(^|[-/])(PLAN|SUMMARY|VERIFICATION)\.md$|^\.planning");
            statement.names.retain(
                |named| !matches!(&named.name, Name::Path { path } if own_file.is_match(path)),
            );
            if statement.class == Class::Task
                && let Some(summary) = files.summary_of(&statement.path)
            {
                statement.claimed = reported(summary).claimed;
            }
        }
    }

    fn tracked(&self, documents: &[DocumentText]) -> Vec<Tracked> {
        let files = PlanningFiles::of(documents);
        let mut roadmaps = HashMap::new();
        let mut tracked = Vec::new();
        for file in owned_by(self.layout(), documents) {
            let Some((home, item, own)) = files.own_status(file) else {
                continue;
            };
            let roadmap = roadmaps.entry(home).or_insert_with(|| files.roadmap(home));
            if let Some(listed) = roadmap.get(&item) {
                let own = Some(own);
                tracked.push(Tracked {
                    own,
                    ..Tracked::new(item, listed.clone(), file)
                });
            }
        }
        tracked
    }
}

/// By their paths.
struct PlanningFiles<'d>(BTreeMap<&'d str, &'d DocumentText>);

impl<'d> PlanningFiles<'d> {
    fn of(documents: &'d [DocumentText]) -> Self {
        let own = owned_by(Layout::Gsd, documents);
        Self(own.map(|file| (&*file.document.path, file)).collect())
    }

    fn summary_of(&self, plan: &str) -> Option<&'d DocumentText> {
        let stem = plan.strip_suffix("PLAN.md")?;
        let summary = |stem: &str| self.0.get(&*format!("{stem}SUMMARY.md")).copied();
        summary(stem).or_else(|| {
            let (_, [phase, number]) = re!(r"^(.*/[\d.]+-)(\d+-)$").captures(stem)?.extract();
            self.titled_summary(phase, number)
                .or_else(|| summary(phase))
        })
    }

    /// As `01-shop-02-SUMMARY.md` is of `01-02-PLAN.md`. `phase` is the path up to `01-`.
    fn titled_summary(&self, phase: &str, number: &str) -> Option<&'d DocumentText> {
        let ending = format!("-{number}SUMMARY.md");
        let from_phase = (Bound::Included(phase), Bound::Unbounded);
        let later = self.0.range::<str, _>(from_phase);
        later
            .take_while(|(path, _)| path.starts_with(phase))
            .find(|(path, _)| path.ends_with(&ending))
            .map(|(_, &summary)| summary)
    }

    /// For a plan or a verification: its `.planning/`, what it is about, and how far that is.
    fn own_status(&self, file: &'d DocumentText) -> Option<(&'d str, String, Status)> {
        let path = &file.document.path;
        let parts = re!(r"^(.*\.planning/)phases/[^/]+/([\d.-]+)-(PLAN|VERIFICATION)\.md$");
        let (_, [home, number, kind]) = parts.captures(path)?.extract();
        if kind == "VERIFICATION" {
            let phase = format!("phase {}", number.trim_start_matches('0'));
            // A phase that passed may still await its owner's word.
            let status = Some(reported(file)).filter(|it| it.claimed == Claimed::Underway)?;
            return Some((home, phase, status));
        }
        let status = match self.summary_of(path) {
            Some(summary) => reported(summary),
            // Whoever names documents may have left the summary out.
            None if file.document.was_named() => return None,
            None => Status::at(file, 0, Claimed::NotStarted),
        };
        Some((home, format!("plan {number}"), status))
    }

    /// What its checkboxes say of each `phase 1` and `plan 01-02`.
    fn roadmap(&self, home: &str) -> HashMap<String, Status> {
        let mut statuses = HashMap::new();
        let Some(roadmap) = self.0.get(&*format!("{home}ROADMAP.md")) else {
            return statuses;
        };
        let entry = re!(r"^\s*- \[([ xX])\] [*`\[]*(?:Phase 0*([\d.]+):|([\d.]+-\d+)\b)");
        for (at, line) in roadmap.text.lines().enumerate() {
            let Some(found) = entry.captures(line) else {
                continue;
            };
            let item = match found.get(2) {
                Some(phase) => format!("phase {}", phase.as_str()),
                None => format!("plan {}", &found[3]),
            };
            let claimed = match &found[1] {
                " " => Claimed::NotStarted,
                _ => Claimed::DocumentedComplete,
            };
            statuses.insert(item, Status::at(roadmap, at, claimed));
        }
        statuses
    }
}

/// A report means that the work is done, unless its status says otherwise.
fn reported(report: &DocumentText) -> Status {
    let unfinished =
        re!(r"(?i)gaps|partial|incomplete|progress|checkpoint|blocked|fail|defer|skip");
    let status = FrontMatter::of(&report.text).and_then(|front| front.field("status"));
    match status {
        Some(status) if unfinished.is_match(&status.value) => {
            Status::at(report, status.line, Claimed::Underway)
        }
        _ => Status::at(report, 0, Claimed::DocumentedComplete),
    }
}
