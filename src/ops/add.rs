//! Recording a claim in one step, with its sentence from a document, its evidence and its verdict.

use crate::anchor::{Pinner, SAME_VALUE, without_value, wording_in};
use crate::catalog::{Claim, Method, NewEvidence, NewVerdict, Place, Ruling, Stance};
use crate::error::{Code, Error, Result};
use crate::ops::Workspace;
use crate::ops::claims::{ClaimFields, add_one};
use crate::ops::evidence::{Pointer, caution, draft};
use crate::ops::notice::VerdictNotice;
use crate::ops::place::Designation;
use crate::ops::verdict::default_citations;
use crate::text::joined;

/// All of it is recorded, or nothing.
pub fn add(
    ws: &Workspace,
    mut fields: ClaimFields,
    pointers: &[Pointer],
    with_verdict: bool,
) -> Result<Claim> {
    let auditor = with_verdict.then(|| ws.auditor(None)).transpose()?;
    let needs_files = fields.from.is_some() || !pointers.is_empty();
    let pinner = needs_files.then(|| ws.pinner()).transpose()?;
    let mut evidence = Vec::new();
    if let Some(pinner) = &pinner {
        for pointer in pointers {
            evidence.push(draft(ws, pinner, pointer)?);
            caution(ws, pinner, pointer);
        }
        complete(pinner, &mut fields, pointers, &evidence)?;
    }
    let supporting = evidence.iter().filter(|new| new.stance == Stance::Supports);
    let rationale = joined(supporting.map(|new| &new.summary), "; ");
    let (catalog, id) = ws.write(|catalog| {
        let id = add_one(ws, catalog, fields, pinner.as_ref())?;
        for new in evidence {
            catalog.attach(id, new)?;
        }
        match auditor {
            Some(_) if rationale.is_empty() => ws.notify(VerdictNotice::AwaitsFirstRun(id)),
            Some(auditor) => {
                let verdict = NewVerdict {
                    ruling: Ruling::Supported,
                    rationale,
                    auditor,
                    cites: default_citations(catalog.claim(id)?, Ruling::Supported),
                };
                catalog.judge(id, verdict)?;
            }
            None => {}
        }
        Ok(id)
    })?;
    catalog.claim(id).cloned()
}

/// Fills in the fields that follow from the source and the evidence.
fn complete(
    pinner: &Pinner,
    fields: &mut ClaimFields,
    pointers: &[Pointer],
    evidence: &[NewEvidence],
) -> Result<()> {
    if pointers.iter().any(Pointer::is_executed) {
        fields.method.get_or_insert(Method::Test);
    }
    for pointer in pointers {
        if let Pointer::Output { block, command, .. } = pointer {
            let path = block.locate(pinner)?.path;
            let statement = || format!("{path} shows what `{command}` prints");
            fields.statement.get_or_insert_with(statement);
            // The block may change whenever the output does, which a source anchor would not allow.
            fields.source.get_or_insert(path);
            fields.from = None;
        }
    }
    if let (None, Some(from)) = (&fields.statement, &fields.from) {
        let mut statement = wording_of(pinner, from)?;
        // The sentence has to stay true when the value changes everywhere.
        for spots in evidence.iter().filter_map(|new| new.ext.get(SAME_VALUE)) {
            statement = without_value(&statement, &spots[0].text);
        }
        fields.statement = Some(statement);
    }
    Ok(())
}

/// What a place in the working tree says.
pub(super) fn wording_of(pinner: &Pinner, from: &Designation) -> Result<String> {
    from.pin(pinner)?;
    let place = from.locate(pinner)?;
    let (_, data) = pinner.read(&place.path)?;
    let is_named = matches!(from, Designation::Symbol { .. });
    wording_in(&data, &place, is_named).ok_or_else(|| no_sentence(&place))
}

fn no_sentence(place: &Place) -> Error {
    Code::BadInput.error(
        format!("{place} has no one sentence to take as the statement"),
        "Name the few lines that say it, or give the statement as well.",
    )
}
