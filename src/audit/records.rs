//! Documents that record a moment, such as a report or a dated note. Nobody keeps those true.

use crate::audit::words::{parts, re};
use crate::text::is_listed;

/// A file or folder with one of these words in its name tells of the past or of a plan.
const RECORD_WORDS: &str = "changelog changelogs changes changeset history news releases \
    releasenotes relnotes whatsnew migration migrations migrate migrating upgrade upgrades \
    upgrading breaking deprecated deprecation deprecations legacy old archive archives archived \
    versioned blog posts announcements adr adrs decision decisions rfc rfcs proposal proposals \
    design designs specs plan plans planning prd epics stories roadmap ideas todo backlog \
    completed done report reports analysis review reviews research notes summary retro \
    retrospective postmortem obsolete outdated superseded draft drafts strategy";

/// Goes by its path.
pub fn is_record(path: &str) -> bool {
    let words = parts(path);
    // As in `ChangeLog` and `whats-new`.
    let mut pairs = words.windows(2).map(<[String]>::concat);
    words.iter().any(|word| is_listed(word, RECORD_WORDS))
        || pairs.any(|pair| is_listed(&pair, RECORD_WORDS))
        || path.split('/').any(is_dated)
}

/// Whether it is named for a version, a day or a numbered proposal: `v2`, `1.4.0.md`,
/// `2024-05-01-x.md` or `sep-012.rst`.
fn is_dated(name: &str) -> bool {
    let dated = re!(r"^v\d+$|(^|[-_])v?\d+\.[\dx]|(19|20)\d\d-?[01]\d-?[0-3]\d|^\w*ep-\d+");
    dated.is_match(name)
}
