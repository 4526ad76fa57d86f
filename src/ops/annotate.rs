//! Puts each problem of a check on a file and a line.

use std::collections::HashMap;

use super::Workspace;
use super::guard::Report;
use super::recheck::Finding;
use crate::catalog::{Lines, RecordId};
use crate::exchange::Annotation;
use crate::text::joined;

fn line(number: usize) -> Lines {
    Lines::of(number - 1..number)
}

pub fn annotate(ws: &Workspace, report: &Report) -> Vec<Annotation> {
    let text = ws
        .file
        .bytes()
        .ok()
        .flatten()
        .map(|bytes| crate::text::decode(&bytes).into_owned())
        .unwrap_or_default();
    let ids = (1..).zip(text.lines()).filter_map(|(number, line)| {
        Some((
            line.trim()
                .strip_prefix("\"id\": \"")?
                .trim_end_matches(['"', ','])
                .parse()
                .ok()?,
            number,
        ))
    });
    let id_lines: HashMap<RecordId, usize> = ids.collect();
    let in_catalog = |rule: &str, subject: String, blocks, message| {
        let number = subject
            .split(' ')
            .filter(|word| word.contains('-'))
            .filter_map(|word| id_lines.get(&word.parse().ok()?))
            .next_back();
        let path = ws
            .tracked_as
            .clone()
            .unwrap_or_else(|| ws.file.name.clone());
        Annotation {
            rule: rule.into(),
            lines: line(*number.unwrap_or(&1)),
            subject,
            blocks,
            message,
            path,
        }
    };

    let problems = report.problems.iter().map(|damage| {
        in_catalog(
            &damage.fault,
            damage.record.clone(),
            true,
            format!("{}\n{}", damage.message, damage.hint),
        )
    });
    let of_finding = |Finding {
                          item,
                          statement,
                          remedies,
                      }: &Finding,
                      blocks| {
        let subject = joined(
            std::iter::once(item.claim.to_string()).chain(item.evidence.map(|id| id.to_string())),
            " ",
        );
        let details = item.reason.iter().map(ToString::to_string).chain(
            remedies
                .iter()
                .map(|remedy| format!("{}: {}", remedy.when, remedy.command)),
        );
        let message = format!(
            "The evidence for {} is {}: {statement}\n{}",
            item.claim,
            item.status,
            joined(details, "\n")
        );
        let hits = item
            .explanation
            .matches
            .iter()
            .map(|hit| (hit.path.clone(), line(hit.line)));
        let places: Vec<_> = hits
            .chain(
                item.place()
                    .map(|place| (place.path, place.lines.unwrap_or(line(1)))),
            )
            .collect();
        let fallback = || {
            in_catalog(
                &item.status.to_string(),
                subject.clone(),
                blocks,
                message.clone(),
            )
        };
        if places.is_empty() {
            vec![fallback()]
        } else {
            places
                .into_iter()
                .map(|(path, lines)| Annotation {
                    path,
                    lines,
                    ..fallback()
                })
                .collect()
        }
    };
    let anchors = [(&report.failures, true), (&report.warnings, false)]
        .into_iter()
        .flat_map(|(findings, blocks)| {
            findings
                .iter()
                .flat_map(move |finding| of_finding(finding, blocks))
        });
    let refuted = report
        .refuted
        .iter()
        .map(|id| in_catalog("refuted", id.to_string(), true, format!("{id} is refuted")));
    let stale = report.stale.iter().map(|stale| {
        in_catalog(
            "stale",
            stale.claim.to_string(),
            true,
            format!(
                "The verdict on {} is stale: {}",
                stale.claim,
                joined(&stale.reasons, "; ")
            ),
        )
    });
    problems
        .chain(anchors)
        .chain(refuted.chain(stale).filter(|_| report.strict))
        .collect()
}
