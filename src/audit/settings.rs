//! What a team has set for the audit: each rule's severity, and the paths to ignore.

use std::collections::{BTreeMap, HashSet};

use crate::audit::rules::Rule;
use crate::audit::{AppliedSettings, Exclusion, Finding, LeftOut, Registry, Severity};
use crate::catalog::{Vocabulary, vocabulary};
use crate::error::{Code, Result};
use crate::repo::{Repo, Scope, Settings};

const WHERE_SET: &str = "in git's config or in .gitclaims";

vocabulary! {
    /// What `claims.rule.ID.severity` can be set to.
    RuleLevel { High = "high", Medium = "medium", Low = "low", Info = "info", Off = "off" }
}

impl RuleLevel {
    /// Whether a rule's findings count for less under one setting than under another.
    pub fn is_lowered(was: Option<&String>, is: Option<&String>) -> bool {
        let [was, is] = [was, is].map(|word| Self::read(word?).ok());
        // Left to itself, a rule may rate a finding anywhere from high to low.
        was != is && is.unwrap_or(Self::Low) > was.unwrap_or(Self::High)
    }
}

#[derive(Hash)]
pub struct AuditSettings {
    /// By the rule's id.
    levels: BTreeMap<String, RuleLevel>,
    /// As they were written.
    ignored_paths: Vec<String>,
    /// `None` if nothing is, since a scope of no paths holds everything.
    ignored: Option<Scope>,
}

impl AuditSettings {
    pub fn read(repo: &Repo) -> Result<Self> {
        Self::of(repo.settings()?)
    }

    pub fn of(written: Settings) -> Result<Self> {
        if let Some(key) = written.unknown_rule_keys.first() {
            return Err(Code::BadInput.error(
                format!("{key} is set, but a rule has only a severity"),
                format!("Correct it {WHERE_SET}."),
            ));
        }
        let mut levels = BTreeMap::new();
        for (id, word) in written.rule_severities {
            let level = read_level(&id, &word)?;
            levels.insert(id, level);
        }
        Ok(Self {
            levels,
            ignored: read_ignored(&written.audit_ignore)?,
            ignored_paths: written.audit_ignore,
        })
    }

    /// Whether no document is to be looked for at this path, and no finding reported there.
    pub fn ignores(&self, path: &str) -> bool {
        let ignored = self.ignored.as_ref();
        ignored.is_some_and(|scope| scope.contains(path.as_bytes()))
    }

    /// The severity of a finding that its rule rates as `own`. `None` if the rule is off.
    pub fn severity(&self, rule: &str, own: Severity) -> Option<Severity> {
        match self.levels.get(rule) {
            None => Some(own),
            Some(RuleLevel::High) => Some(Severity::High),
            Some(RuleLevel::Medium) => Some(Severity::Medium),
            Some(RuleLevel::Low) => Some(Severity::Low),
            Some(RuleLevel::Info) => Some(Severity::Info),
            Some(RuleLevel::Off) => None,
        }
    }

    /// Leaves out or rates again each finding that a setting is about, and notes that.
    pub fn apply(&self, registry: &mut Registry) {
        // A document in an ignored path was read only because the user named it.
        let documents = registry.coverage.documents.iter();
        let read: HashSet<&String> = documents.map(|document| &document.path).collect();
        let mut left_out = Vec::new();
        for findings in [&mut registry.gap.findings, &mut registry.plan.findings] {
            for mut finding in std::mem::take(findings) {
                match self.adjust(&mut finding, &read) {
                    Ok(()) => findings.push(finding),
                    Err(reason) => left_out.push(LeftOut { finding, reason }),
                }
            }
        }
        registry.gap.findings.sort_by_key(|it| it.severity);
        registry.coverage.settings = AppliedSettings {
            severities: self.levels.clone(),
            ignored: self.ignored_paths.clone(),
            findings_left_out: left_out.len(),
        };
        registry.left_out.extend(left_out);
    }

    fn adjust(&self, finding: &mut Finding, read: &HashSet<&String>) -> Result<(), Exclusion> {
        let path = &finding.location.path;
        if self.ignores(path) && !read.contains(path) {
            return Err(Exclusion::Ignored);
        }
        let own = finding.severity;
        let set = self.severity(&finding.rule, own).ok_or(Exclusion::Off)?;
        if set != own {
            finding.rate(set);
            finding.reset_from = Some(own);
        }
        Ok(())
    }
}

fn read_level(id: &str, word: &str) -> Result<RuleLevel> {
    let key = format!("claims.rule.{id}.severity");
    if Rule::named(id).is_none() {
        return Err(Code::BadInput
            .error(
                format!("{key} is set, but there is no rule '{id}'"),
                format!("Correct it {WHERE_SET}. `git claims audit --rules` lists the rules."),
            )
            .with_tool_hint(format!("Correct it {WHERE_SET}.")));
    }
    RuleLevel::read(word).map_err(|why| {
        Code::BadInput.error(format!("{key}: {why}"), format!("Correct it {WHERE_SET}."))
    })
}

fn read_ignored(paths: &[String]) -> Result<Option<Scope>> {
    if paths.is_empty() {
        return Ok(None);
    }
    let mut pathspecs = Vec::new();
    for path in paths {
        // Whoever knows .gitignore writes `/docs` for the folder at the root.
        let from_root = path.trim_start_matches("./").trim_start_matches('/');
        if from_root.split('/').any(|part| part == "..") {
            return Err(Code::BadInput.error(
                format!("claims.audit.ignore: '{path}' has .. in it"),
                format!("Write the path from the repository's root, {WHERE_SET}."),
            ));
        }
        pathspecs.push(from_root.to_owned());
    }
    let scope = Scope::of_pathspecs(&pathspecs);
    scope
        .map(Some)
        .map_err(|error| error.within("claims.audit.ignore"))
}
