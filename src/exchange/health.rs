//! Reads a `HealthAssertion/v1` as two tables: one of its claim, and one of its sources.

use std::path::Path;

use serde_json::Value;

use super::exporters::Exporter;
use super::files::extension;
use super::table::{Table, as_cell};
use super::{Record, Sheet};
use crate::assertion::{Conclusion, Contract, HealthAssertion, Source, link_in};
use crate::catalog::{Stance, Vocabulary, keep_first};
use crate::error::{Code, Result};

/// The properties of a source that may say where it is, from the most exact.
const PLACES: [&str; 4] = ["locator", "url", "doi", "pmid"];

/// `None` if the text does not set out to be an assertion.
pub(super) fn read(path: &Path, text: &str) -> Result<Option<Vec<Sheet>>> {
    let is_named_json = extension(path).starts_with("json");
    let json: Value = match serde_json::from_str(text) {
        Ok(json) => json,
        Err(cause) if is_named_json && text.contains(&format!("\"{}\"", Contract::Health)) => {
            return Err(Code::BadInput.error(
                format!("it is not one JSON object: {cause}"),
                "Give each assertion a file of its own, with nothing around it.",
            ));
        }
        Err(_) => return Ok(None),
    };
    let is_assertion = |name: &&str| name.to_lowercase().contains("assertion/");
    let Some(contract) = json["contract"].as_str().filter(is_assertion) else {
        return Ok(None);
    };
    if contract != Contract::Health.word() {
        return Err(Code::BadInput.error(
            format!("a {contract} cannot be imported"),
            "Of assertions, only a HealthAssertion/v1 can.",
        ));
    }
    let assertion = HealthAssertion::read(&json)?;
    let name = path.display().to_string();
    let sheet = |table| Sheet::new(path, table, Some(Exporter::Assertion), &[]);
    let mut claim = sheet(claim_table(&name, &assertion));
    claim.document = Some(assertion.provenance.clone());
    let mut sources = sheet(source_table(&name, &assertion.evidence));
    sources.presumed_stance = Some(stance_behind(assertion.verdict));
    Ok(Some(vec![claim, sources]))
}

/// The contract has no stance for a source. It only calls them the grounds for the verdict.
fn stance_behind(verdict: Conclusion) -> Stance {
    match verdict {
        Conclusion::StrongSupport | Conclusion::ModerateSupport | Conclusion::WeakSupport => {
            Stance::Supports
        }
        Conclusion::Against => Stance::Refutes,
        Conclusion::InsufficientEvidence | Conclusion::Contested => Stance::Neutral,
    }
}

/// What its maker concluded is kept as attributes. It is no verdict of this catalog's.
fn claim_table(name: &str, assertion: &HealthAssertion) -> Table {
    let columns = [
        ("assertion", name.to_owned()),
        ("statement", assertion.claim.clone()),
        ("asserted verdict", assertion.verdict.to_string()),
        ("asserted confidence", assertion.confidence.to_string()),
        ("uncertainties", assertion.uncertainties.join("\n")),
        ("provenance", assertion.provenance.clone()),
    ];
    let (header, cells) = columns
        .map(|(it, cell)| (it.to_owned(), cell))
        .into_iter()
        .unzip();
    Table::new(header, vec![Record::new(1, cells)])
}

fn source_table(name: &str, sources: &[Source]) -> Table {
    let own = ["claim", "locator", "summary", "tier"];
    let keys = sources.iter().flat_map(|source| source.more.keys());
    let mut others: Vec<&str> = keys.map(String::as_str).collect();
    others.retain(|key| !PLACES.contains(key));
    keep_first(&mut others);
    let mut rows = Vec::new();
    for (number, source) in (1..).zip(sources) {
        let mut cells = vec![name.to_owned(), locator(source)];
        cells.extend([source.source.clone(), source.tier.clone()]);
        let cell = |key: &&str| source.more.get(*key).map(as_cell).unwrap_or_default();
        cells.extend(others.iter().map(cell));
        rows.push(Record::new(number, cells));
    }
    // A source may have any property, even one that is called like a column of ours.
    let title = |key: &&str| {
        if own.iter().any(|it| it.eq_ignore_ascii_case(key)) {
            format!("evidence.{key}")
        } else {
            (*key).to_owned()
        }
    };
    let header = own.map(String::from).into_iter();
    Table::new(header.chain(others.iter().map(title)).collect(), rows)
}

fn locator(source: &Source) -> String {
    for key in PLACES {
        let place = source.more.get(key).map(as_cell).unwrap_or_default();
        if place.trim().is_empty() {
            continue;
        }
        return match key {
            "doi" | "pmid" => link_in(&format!("{key}:{place}")).unwrap_or(place),
            _ => place,
        };
    }
    link_in(&source.source).unwrap_or_else(|| source.source.clone())
}
