//! Tells when two pieces of evidence are one source, and where that source can be found.

use std::sync::LazyLock;

use regex::Regex;

use crate::catalog::{Anchor, Evidence};

fn percent_decoded(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        match part.get(..2).and_then(|digits| hex::decode(digits).ok()) {
            Some(byte) => bytes.extend([&byte, &part.as_bytes()[2..]].concat()),
            None => bytes.extend(format!("%{part}").bytes()),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn doi(locator: &str) -> Option<String> {
    static DOI: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"10\.[0-9]{4,9}/[^\s?#&]+").expect("the pattern is fixed"));
    let decoded = percent_decoded(locator).to_lowercase();
    let mut doi = DOI
        .find(&decoded)?
        .as_str()
        .trim_end_matches(['.', ',', ';', '/', '>', ']', '"']);
    if doi.matches(')').count() > doi.matches('(').count() {
        doi = doi.trim_end_matches(')');
    }
    Some(
        ["/full", "/abstract", "/epdf", "/pdf", ".pdf", "/fulltext"]
            .iter()
            .find_map(|page| doi.strip_suffix(page))
            .unwrap_or(doi)
            .to_owned(),
    )
}

/// Without what differs between two links to one page.
fn plain_address(locator: &str) -> String {
    let lower = percent_decoded(locator).to_lowercase();
    let address = lower
        .split_once("://")
        .map_or(&lower[..], |(_, rest)| rest)
        .trim_start_matches("www.");
    let address = address.split('#').next().unwrap_or_default();
    let (page, query) = address.split_once('?').unwrap_or((address, ""));
    let page = page
        .trim_end_matches(['/', '.'])
        .replacen(":443", "", 1)
        .replacen(":80/", "/", 1);
    if let Some(number) = [
        "pubmed.ncbi.nlm.nih.gov/",
        "ncbi.nlm.nih.gov/pubmed/",
        "pmid",
    ]
    .iter()
    .find_map(|prefix| page.strip_prefix(prefix))
    {
        return format!("pmid {}", number.trim_start_matches([':', ' ']));
    }
    let is_tracking = |pair: &&str| {
        pair.is_empty()
            || ["utm_", "fbclid", "gclid", "ref=", "via="]
                .iter()
                .any(|name| pair.starts_with(name))
    };
    let mut query: Vec<&str> = query.split('&').filter(|pair| !is_tracking(pair)).collect();
    query.sort_unstable();
    format!(
        "{}?{}",
        crate::text::joined(page.split_whitespace(), " "),
        query.join("&")
    )
}

pub fn key(item: &Evidence) -> String {
    match &item.anchor {
        // Reading one file twice, or another part of it, is no second opinion.
        Some(Anchor::File(file)) if item.kind != crate::catalog::EvidenceKind::Test => {
            format!("file {}", file.path)
        }
        Some(Anchor::File(file)) => format!("lines {}", file.place()),
        Some(Anchor::Search(search)) => format!("search {}", search.pattern),
        None if item.ext.has(crate::catalog::RESULT) => format!("test {}", item.locator),
        None => doi(&item.locator).unwrap_or_else(|| plain_address(&item.locator)),
    }
}

/// A valid URI, where the locator is a link or a DOI.
pub fn url(item: &Evidence) -> Option<String> {
    let locator = item.anchor.is_none().then_some(&item.locator)?;
    let is_link = ["http://", "https://"]
        .iter()
        .any(|scheme| locator.to_lowercase().starts_with(scheme))
        && !locator.contains(char::is_whitespace);
    let link = if is_link {
        locator.clone()
    } else {
        format!("https://doi.org/{}", doi(locator)?)
    };
    let encoded = |(index, byte): (usize, u8)| match byte {
        b'%' if link
            .get(index + 1..index + 3)
            .is_some_and(|digits| hex::decode(digits).is_ok()) =>
        {
            "%".into()
        }
        b'#' if link.find('#') == Some(index) => "#".into(),
        _ if byte.is_ascii_alphanumeric() || b"-._~:/?@!$&'()*+,;=".contains(&byte) => {
            char::from(byte).to_string()
        }
        _ => format!("%{byte:02X}"),
    };
    Some(link.bytes().enumerate().map(encoded).collect())
}
