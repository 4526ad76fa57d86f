//! Notices, as warnings and hints.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use super::tool_calls;
use crate::catalog::ClaimId;
use crate::exchange::ColumnName;
use crate::ops::notice::{
    AnchorNotice, CatalogNotice, HistoryNotice, ImportNotice, LookupNotice, Notice, Omission,
    Overwrite, Problems, RecordNotice, SetupNotice, SigningNotice, SyncNotice, VerdictNotice,
};
use crate::text::{agreeing, clipped, counted, first_few, joined, shell_word};

/// Enough of a table's values to recognise them by, where there may be one for each row.
const MAX_NAMED: usize = 10;
/// More would not be read, and `--json` has them all.
const MAX_GONE_NAMED: usize = 50;
/// Enough of a statement to recognise it by.
const MAX_QUOTED: usize = 100;

/// A sentence that goes beside a result.
#[derive(PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Aside {
    Warning(String),
    Hint(String),
}

/// Asides in the order that they arose, each said once.
#[derive(Default, Serialize)]
pub struct Asides(Vec<Aside>);

impl Asides {
    /// For an agent, which has tools in the place of most commands, but not the `denied` ones.
    pub fn for_tools(notices: Vec<Notice>, denied: &[String]) -> Self {
        let mut asides = Self::default();
        for notice in notices {
            asides.push(tool_calls::aside(&notice, denied).unwrap_or_else(|| word(notice)));
        }
        asides
    }

    pub fn push(&mut self, aside: Aside) {
        if !self.0.contains(&aside) {
            self.0.push(aside);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl From<Vec<Notice>> for Asides {
    fn from(notices: Vec<Notice>) -> Self {
        let mut asides = Self::default();
        for notice in notices {
            asides.push(word(notice));
        }
        asides
    }
}

impl IntoIterator for Asides {
    type Item = Aside;
    type IntoIter = std::vec::IntoIter<Aside>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

macro_rules! warning {
    ($($format:tt)+) => { Aside::Warning(format!($($format)+)) };
}

macro_rules! hint {
    ($($format:tt)+) => { Aside::Hint(format!($($format)+)) };
}

fn word(notice: Notice) -> Aside {
    match notice {
        Notice::Catalog(notice) => about_catalog(notice),
        Notice::Record(notice) => about_record(notice),
        Notice::Anchor(notice) => about_anchor(notice),
        Notice::Import(notice) => about_import(notice),
        Notice::Sync(notice) => about_sync(notice),
        Notice::Verdict(notice) => about_verdict(notice),
        Notice::Lookup(notice) => about_lookup(notice),
        Notice::History(notice) => about_history(notice),
        Notice::Signing(notice) => about_signing(notice),
        Notice::Setup(notice) => about_setup(notice),
    }
}

impl Display for Problems {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.first)?;
        if self.more > 0 {
            write!(f, " (and {})", counted(self.more, "more problem"))?;
        }
        Ok(())
    }
}

fn about_catalog(notice: CatalogNotice) -> Aside {
    match notice {
        CatalogNotice::Untrusted(problems) => warning!("{problems}. Run `git claims verify`."),
        CatalogNotice::NoClaimsYet { catalog } => hint!(
            "{catalog} has no claims yet. \
             Record one: git claims add \"A sentence that could be false\""
        ),
        CatalogNotice::NothingToVerify { catalog } => {
            warning!("There is no {catalog}, so there is nothing to verify.")
        }
        CatalogNotice::NothingToCheck { catalog } => {
            warning!("{catalog} has no claims, so there is nothing to check.")
        }
        CatalogNotice::LockNotIgnored(error) => {
            warning!("The lock file may show in `git status`: {error}")
        }
    }
}

fn about_record(notice: RecordNotice) -> Aside {
    match notice {
        RecordNotice::SameStatement { claim, earlier } => {
            warning!("{claim} has the same statement as {earlier}")
        }
        RecordNotice::ParentRetired { child, parent } => {
            hint!("{child} still has it as a parent: git claims edit {child} --unparent {parent}")
        }
        RecordNotice::SourceReworded { claim, wording } => warning!(
            "The source of {claim} has other words now, and the claim keeps its own. \
             To take them: git claims edit {claim} --statement {}",
            shell_word(&wording)
        ),
        RecordNotice::TestsNotFound(names) => warning!(
            "{} To link one: git claims attach ID --test NAME",
            tests_not_found(&names)
        ),
    }
}

pub(super) fn tests_not_found(names: &[String]) -> String {
    format!(
        "{} a requirement, but cannot be identified in the source: {}.",
        agreeing(names.len(), "This test names", "These tests name"),
        first_few(names, MAX_NAMED)
    )
}

fn about_anchor(notice: AnchorNotice) -> Aside {
    let fact = anchor_fact(&notice);
    match notice {
        AnchorNotice::NoisyAnchor { .. } => {
            warning!("{fact} Fewer lines, a search or --exists would be quieter.")
        }
        AnchorNotice::AnchorShrank { claim, .. } => {
            warning!("{fact} If it has moved, watch it too: git claims attach {claim} PATH#NAME")
        }
        AnchorNotice::ValuesLeft { claim, .. } => {
            warning!("{fact} If {claim} rests on it, watch it too: git claims attach {claim} PLACE")
        }
        _ => Aside::Warning(fact),
    }
}

/// Without any advice that depends on the front end.
pub(super) fn anchor_fact(notice: &AnchorNotice) -> String {
    match notice {
        AnchorNotice::NoisyAnchor {
            place,
            changes,
            commits,
        } => format!(
            "{place} changed in {changes} of the last {commits} commits, \
             and each change will ask for a look."
        ),
        AnchorNotice::BlankLines { place } => {
            format!("{place} is blank, so it shows nothing. Check the line numbers.")
        }
        AnchorNotice::FileDoesNotParse {
            path,
            error_line,
            anchored,
        } => format!(
            "Line {error_line} of {path} does not parse, \
             so this anchor holds only while the text of lines {}-{} is unchanged. \
             Reformatting will ask for a look.",
            anchored.start, anchored.end
        ),
        AnchorNotice::ValueRepeats { value, spots } => format!(
            "{value} stands {spots} times in those places, and all of them have to agree. \
             If some are the same only by chance, name fewer lines."
        ),
        AnchorNotice::AnchorShrank {
            claim,
            locator,
            before,
            after,
        } => format!(
            "{locator} has only {} of the {before} that {claim} rested on, and the rest was not \
             found.",
            counted(*after, "line")
        ),
        AnchorNotice::ValuesLeft {
            locator, values, ..
        } => format!(
            "{locator} no longer has {}, and where that went was not found.",
            first_few(values, MAX_NAMED)
        ),
        AnchorNotice::PinnedDeadCode {
            claim,
            locator,
            reason,
        } => {
            format!("{claim} rests on {locator}, although {reason}.")
        }
    }
}

fn about_import(notice: ImportNotice) -> Aside {
    match notice {
        ImportNotice::EncodingGuessed { table, encoding } => warning!(
            "{table} is not UTF-8, and was read as {encoding}. \
             If letters look wrong, save it as UTF-8 and import it again."
        ),
        ImportNotice::NotImported { table, omission } => about_omission(&table, omission),
        ImportNotice::ParentsNotLinked(names) => warning!(
            "{} not linked: {}. To link a parent, export it too and import again.",
            agreeing(
                names.len(),
                "This parent has no row and no claim, and was",
                "These parents have no row and no claim, and were"
            ),
            first_few(&names, MAX_NAMED)
        ),
        ImportNotice::Overwritten { claim, overwrite } => about_overwrite(claim, overwrite),
        ImportNotice::MoreOverwritten(count) => warning!(
            "The import overwrites {}. After it, see `git claims diff HEAD`.",
            counted(count, "more field")
        ),
        ImportNotice::RetiredKeepsKey(claim) => {
            warning!("{claim} is retired, so it keeps the key that it had.")
        }
        ImportNotice::SheetsRead { file, sheets } => hint!(
            "{file}: read {}: {}. To choose, use --sheet NAME.",
            agreeing(sheets.len(), "this sheet", "these sheets"),
            sheets.join(", ")
        ),
        ImportNotice::KeptAsAttributes { table, columns } => hint!(
            "{table}: {}: {}. To read a column as a field, use --map FIELD=HEADER.",
            agreeing(
                columns.len(),
                "this column is kept as an attribute",
                "these columns are kept as attributes"
            ),
            column_names(columns)
        ),
        ImportNotice::FormulasAsText { table, rows } => warning!(
            "{table}: formulas that were saved without their results were read as text, \
             in {}: {}. For the results, save it from a spreadsheet.",
            agreeing(rows.len(), "this row", "these rows"),
            first_few(&rows, MAX_NAMED)
        ),
        ImportNotice::StancePresumed { table, stance } => warning!(
            "{table} does not say which way each source points. Going by its verdict, each \
             that you have not corrected gets the stance '{stance}'. \
             To correct one, import a table of claim, locator and stance."
        ),
    }
}

fn about_sync(notice: SyncNotice) -> Aside {
    match notice {
        SyncNotice::Gone { table, claims } if claims.len() == 1 => warning!(
            "{} is gone from {table}, and stays active. To retire it, import with --sync.",
            claims[0]
        ),
        SyncNotice::Gone { table, claims } => warning!(
            "These claims are gone from {table}, and stay active: {}. \
             To retire them, import with --sync.",
            first_few(claims, MAX_GONE_NAMED)
        ),
        SyncNotice::StillInAnother {
            claim,
            table,
            other,
        } => warning!(
            "{claim} is gone from {table}, and stays active because it is in {other} too. \
             To retire it: git claims retire {} -m WHY",
            claim.id
        ),
        SyncNotice::CameBack { claim, retired } => warning!(
            "The row of {retired} is back, and becomes {claim}. \
             The retired claim keeps its evidence and its verdicts."
        ),
        SyncNotice::TableMoved { table, old } => hint!("{table} takes the place of {old}."),
        SyncNotice::NotItsVersion { table, claims } => warning!(
            "Nothing here was taken for a new version of {table}, so --sync leaves its {} alone. \
             If this is one, add --replaces {}",
            counted(claims, "other claim"),
            shell_word(&table.file)
        ),
    }
}

fn about_overwrite(claim: ClaimId, overwrite: Overwrite) -> Aside {
    match overwrite {
        Overwrite::Statement(old) => hint!(
            "The import rewords {claim}, which said: {}",
            clipped(&old, MAX_QUOTED)
        ),
        Overwrite::Key(old) => hint!("The import changes the key of {claim}, which was {old}"),
        Overwrite::Items { field, items } => warning!(
            "The import takes from the {field} of {claim}: {}. \
             To leave {field} alone, import with --map {field}=",
            items.join(", ")
        ),
    }
}

fn column_names(columns: Vec<ColumnName>) -> String {
    let name = |column| match column {
        ColumnName::Titled(title) => joined(title.split_whitespace(), " "),
        ColumnName::Untitled(number) => format!("column {number} (no header)"),
    };
    joined(columns.into_iter().map(name), ", ")
}

fn about_omission(table: &str, omission: Omission) -> Aside {
    match omission {
        Omission::RowsAboveHeader(rows) => hint!(
            "{table}: left out {} above the header.",
            counted(rows, "row")
        ),
        Omission::Headings(rows) => hint!(
            "{table}: left out {}: headings, inactive or without text.",
            counted(rows, "row")
        ),
        Omission::Objects(objects) => hint!(
            "{table}: left out {}: headings, notes, table cells, deleted or without text.",
            counted(objects, "object")
        ),
        Omission::AbsentObjects(names) => warning!(
            "{table}: its outline has {} that the file lacks: {}. \
             Its export may be incomplete.",
            agreeing(names.len(), "an object", "objects"),
            first_few(&names, MAX_NAMED)
        ),
        Omission::Sheets(names) => hint!(
            "{table}: {} not read: {}. To read a sheet, use --sheet NAME.",
            agreeing(
                names.len(),
                "this sheet is hidden or does not look like a table of claims, and was",
                "these sheets are hidden or do not look like tables of claims, and were"
            ),
            names.join(", ")
        ),
        Omission::Columns(columns) => hint!(
            "{table}: {} not read: {}. Use --map FIELD=HEADER for any that you need.",
            agreeing(columns.len(), "this column was", "these columns were"),
            column_names(columns)
        ),
        Omission::OnlyExported(columns) => hint!(
            "{table}: {} cannot be imported: {}. \
             Record such things with `git claims attach`, `verdict` and `edit`.",
            agreeing(columns.len(), "this column", "these columns"),
            column_names(columns)
        ),
        Omission::States(states) => warning!(
            "{table}: {} not read: {}.",
            agreeing(
                states.len(),
                "this state is neither active nor retired, and was",
                "these states are neither active nor retired, and were"
            ),
            first_few(&states, MAX_NAMED)
        ),
    }
}

/// The start of a sentence.
pub(super) fn verdicts_are(claims: &[ClaimId]) -> String {
    match claims {
        [only] => format!("The verdict on {only} is"),
        _ => format!("The verdicts on {} are", first_few(claims, MAX_NAMED)),
    }
}

fn about_verdict(notice: VerdictNotice) -> Aside {
    match notice {
        VerdictNotice::PredatesEvidence(claims) => hint!(
            "{} older than this evidence. Record {} with `git claims verdict`.",
            verdicts_are(&claims),
            agreeing(claims.len(), "a new one", "new ones")
        ),
        VerdictNotice::PredatesResults(claims) => warning!(
            "{} now stale, because new results were recorded. \
             To judge by those, run again with --verdict.",
            verdicts_are(&claims)
        ),
        VerdictNotice::NowStale(claim) => hint!(
            "The verdict on {claim} is now stale. Record a new one with `git claims verdict`."
        ),
        VerdictNotice::StartsStale { claim, reason } => warning!(
            "This verdict is stale from the start: {reason}. See `git claims recheck {claim}`."
        ),
        VerdictNotice::VouchesDespite { claim, reason } => {
            warning!("This also vouches for {claim} although {reason}.")
        }
        VerdictNotice::Unfounded(claim) => warning!(
            "The evidence behind the verdict on {claim} no longer stands. Record a new verdict."
        ),
        VerdictNotice::AwaitsTest { claim, test } => warning!(
            "The verdict on {claim} is not renewed, because no current result of {test} bears it \
             out. Run `git claims run --verdict`."
        ),
        VerdictNotice::AwaitsFirstRun(claim) => {
            hint!("{claim} gets its verdict from a run: git claims run --verdict")
        }
        VerdictNotice::NotAllTestsRan(claim) => {
            warning!("{claim} gets no verdict, because not all its tests ran.")
        }
    }
}

fn about_lookup(notice: LookupNotice) -> Aside {
    match notice {
        LookupNotice::MisleadingPattern(how) => warning!("{how}"),
        LookupNotice::NothingSearched(why) => warning!("Nothing was searched there: {why}."),
        LookupNotice::NoClaimMatches => hint!("No claim matches."),
        LookupNotice::NumberIsAlsoAKey { key, id, keyed } => {
            warning!("{key} was taken for {id}. For {keyed}, whose key it is, write key:{key}")
        }
        LookupNotice::NothingRestsOn { place } => hint!("No claim rests on {place}"),
        LookupNotice::NothingRestsOnChanges => hint!("No claim rests on what you have changed."),
        LookupNotice::NoAnchor(id) => warning!("{id} has no anchor to check."),
        LookupNotice::NoAnchorSinceRetired(id) => {
            warning!("{id} has no anchor to check, since it is retired.")
        }
        LookupNotice::OnlyFirstExplained(count) => hint!(
            "Only the first {count} failures are shown in full. \
             For another, run `git claims recheck ID`."
        ),
    }
}

fn about_history(notice: HistoryNotice) -> Aside {
    match notice {
        HistoryNotice::MentionsNotSearched => {
            hint!("Ids in other files are not rewritten. Find any with `git grep`.")
        }
        HistoryNotice::OldIdMentioned { old, new, files } => {
            let files = files.join(", ");
            warning!("{old} is now {new}, and is mentioned in {files}")
        }
        HistoryNotice::UnreadableBeforeCommit(error) => warning!(
            "Claims were not checked, because the catalog was broken before this commit: {error}"
        ),
        HistoryNotice::DamagedBeforeCommit(problem) => {
            warning!("Since before this commit, {problem}. Run `git claims verify`.")
        }
        HistoryNotice::DriftNotSearched(error) => {
            warning!("Documents were not checked for removed names: {error}")
        }
        HistoryNotice::UnpublishedLoss(loss) => {
            warning!("In this commit {loss}. It was never on the default branch.")
        }
    }
}

fn about_signing(notice: SigningNotice) -> Aside {
    match notice {
        SigningNotice::NoSignersFile { revision, path } => {
            warning!("{revision} has no {path}, so nobody is an allowed signer yet.")
        }
        SigningNotice::NoRevocationFile(path) => warning!(
            "No key counts as revoked, because gpg.ssh.revocationFile names {}, \
             which does not exist.",
            path.display()
        ),
        SigningNotice::NotAskedWithoutLevel(count) => warning!(
            "--require-signed asked nothing of {} that {} no integrity level. \
             To set one: git claims edit ID --integrity LEVEL",
            counted(count, "claim"),
            agreeing(count, "has", "have")
        ),
        SigningNotice::RestsOnUncommittedCode => warning!(
            "Uncommitted changes to the code bear on this assertion. \
             Others can check it only once they are committed."
        ),
        SigningNotice::NotSigned(error) => {
            warning!("It is not signed, because {error}. {}", error.hint)
        }
        SigningNotice::SignatureNotChecked(error) => {
            let hint = &error.hint;
            warning!("Its signature was not checked, because {error}. {hint}")
        }
    }
}

fn about_setup(notice: SetupNotice) -> Aside {
    match notice {
        SetupNotice::NotSetUp => hint!(
            "This clone has no merge driver or hook for the catalog. Set them up: git claims init"
        ),
        SetupNotice::ForeignHook { hook, command } => warning!(
            "The {hook} hook belongs to something else, so it was left alone. \
             Have it run: {command}"
        ),
        SetupNotice::SharedHook(hook) => warning!(
            "Your other repositories share {}, through core.hooksPath, so it was left alone. \
             To check commits, have it run: {}",
            hook.path.display(),
            hook.command
        ),
        SetupNotice::SharedHookKept(hook) => warning!(
            "Your other repositories share {}, so it was left alone. It still runs: {}",
            hook.path.display(),
            hook.command
        ),
        SetupNotice::AgentsOwnKept { part, file } => {
            warning!("{file} has another {part} under this name, which was left as it is.")
        }
        SetupNotice::AgentWillAsk => hint!(
            "Commit these files. The agent asks each person once whether to trust the project's \
             hook and server."
        ),
        SetupNotice::NotOnPath => {
            warning!("git-claims is not on your PATH. Commits and merges will fail until it is.")
        }
        SetupNotice::NotCommitted { catalog } => {
            hint!("Commit {catalog} and .gitattributes. Each clone runs `git claims init` once.")
        }
    }
}
