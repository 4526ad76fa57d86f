//! What an agent is told where a person is given a command: the tool to call instead.
//!
//! Whatever has no tool, such as running tests or signing, keeps its shell line.

use serde_json::{Value, json};

use super::notices::{Aside, anchor_fact, tests_not_found, verdicts_are};
use crate::catalog::{ClaimId, EvidenceId};
use crate::ops::damage::Repair;
use crate::ops::done::Fault;
use crate::ops::link::MarkerProblem;
use crate::ops::notice::{
    AnchorNotice, CatalogNotice, LookupNotice, Notice, RecordNotice, VerdictNotice,
};
use crate::ops::remedy::{Action, NewScope, NewSearch};
use crate::text::agreeing;

/// A tool's name and its arguments. Capitals are for the agent to fill in.
pub fn tool_call(action: &Action) -> String {
    let call = |tool: &str, arguments: Value| format!("{tool} {arguments}");
    match action {
        Action::Reaffirm(claim) => call(
            "reaffirm",
            json!({"ids": [claim], "message": "WHY", "auditor": "YOUR MODEL"}),
        ),
        Action::Reword(claim) => call(
            "reaffirm",
            json!({"ids": [claim], "message": "WHY", "auditor": "YOUR MODEL", "reword": true}),
        ),
        Action::Withdraw(evidence) => call(
            "withdraw_evidence",
            json!({"id": evidence, "reason": "WHY"}),
        ),
        Action::MoveSource(claim) => call(
            "update_claim",
            json!({"id": claim, "source_anchor": {"path": "PATH"}}),
        ),
        Action::Replace {
            claim,
            evidence,
            command,
        } => {
            let anchor = match command {
                Some(command) => json!({"output_of": {"place": "PATH:A-B", "command": command}}),
                None => json!({"same_value": {"places": ["PLACE", "PLACE"]}}),
            };
            call("add_evidence", successor(*claim, *evidence, anchor))
        }
        Action::Relink { claim, evidence } => {
            let anchor = json!({"test": "NAME"});
            call("add_evidence", successor(*claim, *evidence, anchor))
        }
        Action::Supersede {
            claim,
            evidence,
            search,
        } => {
            let anchor = search
                .as_ref()
                .map_or(json!({"place": "PATH:A-B"}), search_anchor);
            let mut arguments = successor(*claim, *evidence, anchor);
            if search.as_ref().is_some_and(|search| search.refutes) {
                arguments["stance"] = json!("refutes");
            }
            call("add_evidence", arguments)
        }
        Action::ClearSource(_) | Action::FetchHistory | Action::RunCommands => action.to_string(),
    }
}

fn successor(claim: ClaimId, evidence: EvidenceId, anchor: Value) -> Value {
    // A link or a block shows nothing until it has been run.
    let awaits_a_run = anchor.get("test").or(anchor.get("output_of")).is_some();
    let (kind, stance) = if awaits_a_run {
        ("test", "neutral")
    } else {
        ("inspection", "supports")
    };
    json!({
        "claim_id": claim, "supersedes": evidence, "anchor": anchor,
        "kind": kind, "stance": stance, "locator": "WHERE", "summary": "WHAT",
    })
}

fn search_anchor(search: &NewSearch) -> Value {
    let scope = match &search.scope {
        NewScope::Unknown => json!(["PATH"]),
        NewScope::Paths(paths) | NewScope::Pathspecs(paths) => json!(paths),
    };
    json!({"search": {
        "pattern": search.pattern, "case_insensitive": search.ignore_case, "scope": scope,
    }})
}

pub fn marker_for_tools(problem: &MarkerProblem) -> String {
    if !problem.names_an_id() {
        return problem.to_string();
    }
    format!(
        "{} is an id, which a merge may change. Give that claim a key with update_claim, \
         and name that",
        problem.key
    )
}

/// `None` if a person is told the same.
pub(super) fn next_step(fault: &Fault, id: &str) -> Option<String> {
    const TESTS: &str = "A linked test gets its verdict from `git claims run --verdict`.";
    Some(match fault {
        Fault::Damage(damage) if damage.hint == Repair::UndoByHand => "No commit has a good copy. \
             Undo the edit, and make the change with update_claim instead."
            .into(),
        Fault::Anchor(report) => match report.remedies.first() {
            Some(remedy) => format!(
                "Mend the code, or call recheck for {id}. {}: {}",
                remedy.when,
                tool_call(&remedy.command)
            ),
            None => format!("Call recheck for {id}."),
        },
        Fault::RefutationHolds { .. } => format!("Mend what it shows: call get_claim for {id}."),
        Fault::NotSupported { .. } => {
            format!("Do the work, and then call record with {id}, its code and a verdict. {TESTS}")
        }
        Fault::Stale(_) => format!("Look again, and then call record_verdict for {id}. {TESTS}"),
        Fault::Groundless(_) => {
            format!("Call record with {id}, a verdict, and code that the product runs.")
        }
        Fault::NoTest => format!("Write a test, and link it to {id} with add_evidence. {TESTS}"),
        Fault::RefutationGone(evidence) => format!(
            "If it is mended, link a test that shows it, call add_evidence for {id} with code \
             that supersedes {evidence}, and then record_verdict."
        ),
        Fault::EmptyTick(tick) => format!(
            "Do the work or untick it. If it is done, show where: call record with `from` {}, \
             its code and a verdict.",
            tick.place
        ),
        _ => return None,
    })
}

/// `None` if a person is told the same.
pub(super) fn aside(notice: &Notice, denied: &[String]) -> Option<Aside> {
    let can_add = !denied.iter().any(|tool| tool == "add_claim");
    match notice {
        Notice::Catalog(CatalogNotice::NoClaimsYet { catalog }) if !can_add => {
            Some(Aside::Hint(format!("{catalog} has no claims yet.")))
        }
        Notice::Catalog(CatalogNotice::NoClaimsYet { catalog }) => Some(Aside::Hint(format!(
            "{catalog} has no claims yet. Record one with add_claim."
        ))),
        Notice::Lookup(LookupNotice::OnlyFirstExplained(count)) => Some(Aside::Hint(format!(
            "Only the first {count} failures are shown in full. For another, give recheck its id."
        ))),
        Notice::Record(notice) => about_record(notice),
        Notice::Anchor(notice) => about_anchor(notice),
        Notice::Verdict(notice) => about_verdict(notice),
        _ => None,
    }
}

fn about_record(notice: &RecordNotice) -> Option<Aside> {
    Some(match notice {
        RecordNotice::ParentRetired { child, parent } => Aside::Hint(format!(
            "{child} still has it as a parent. Give update_claim a derived_from without {parent}."
        )),
        RecordNotice::SourceReworded { claim, wording } => Aside::Warning(format!(
            "The source of {claim} has other words now, and the claim keeps its own. \
             To take them: update_claim {}",
            json!({"id": claim, "statement": wording})
        )),
        RecordNotice::TestsNotFound(names) => Aside::Warning(format!(
            "{} To link one, call add_evidence.",
            tests_not_found(names)
        )),
        RecordNotice::SameStatement { .. } => return None,
    })
}

fn about_anchor(notice: &AnchorNotice) -> Option<Aside> {
    let advice = match notice {
        AnchorNotice::NoisyAnchor { .. } => "Fewer lines, a search or `exists` would be quieter.",
        AnchorNotice::AnchorShrank { .. } | AnchorNotice::ValuesLeft { .. } => {
            "If the claim rests on what has gone, anchor that too with add_evidence."
        }
        _ => return None,
    };
    Some(Aside::Warning(format!("{} {advice}", anchor_fact(notice))))
}

fn about_verdict(notice: &VerdictNotice) -> Option<Aside> {
    Some(match notice {
        VerdictNotice::PredatesEvidence(claims) => Aside::Hint(format!(
            "{} older than this evidence. Renew {} with record_verdict.",
            verdicts_are(claims),
            agreeing(claims.len(), "it", "them")
        )),
        VerdictNotice::NowStale(claim) => Aside::Hint(format!(
            "The verdict on {claim} is now stale. Renew it with record_verdict."
        )),
        VerdictNotice::StartsStale { claim, reason } => Aside::Warning(format!(
            "This verdict is stale from the start: {reason}. Call recheck for {claim}."
        )),
        _ => return None,
    })
}
