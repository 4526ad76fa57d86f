//! What an operation has to tell the user beside its result. The words are in `wording`.
//!
//! A `catalog` here is the catalog's name, and a `place` is as it would be typed.

use std::path::PathBuf;

use crate::anchor::Reason;
use crate::catalog::{ClaimId, HomeTable, Label, Lines, Problem, RecordId, Staleness, Stance};
use crate::error::Error;
use crate::exchange::{ColumnName, Field};
use crate::merge::Loss;
use crate::ops::agents::Part;
use crate::repo::Hook;

/// Something worth knowing that does not change the answer.
pub enum Notice {
    Catalog(CatalogNotice),
    Record(RecordNotice),
    Anchor(AnchorNotice),
    Import(ImportNotice),
    Sync(SyncNotice),
    Verdict(VerdictNotice),
    Lookup(LookupNotice),
    History(HistoryNotice),
    Signing(SigningNotice),
    Setup(SetupNotice),
}

/// About the catalog as a whole.
pub enum CatalogNotice {
    Untrusted(Problems),
    NoClaimsYet { catalog: String },
    NothingToVerify { catalog: String },
    NothingToCheck { catalog: String },
    LockNotIgnored(Error),
}

/// The first of a catalog's problems, and how many follow it.
pub struct Problems {
    pub first: Problem,
    pub more: usize,
}

/// About claims and evidence that are being written.
pub enum RecordNotice {
    SameStatement {
        claim: ClaimId,
        earlier: ClaimId,
    },
    ParentRetired {
        child: ClaimId,
        parent: ClaimId,
    },
    SourceReworded {
        claim: ClaimId,
        wording: String,
    },
    /// These cases of a report name a requirement, and are no one test of the source.
    TestsNotFound(Vec<String>),
}

/// About what an anchor has just been pinned to.
pub enum AnchorNotice {
    /// The lines were touched by `changes` of the last `commits`.
    NoisyAnchor {
        place: String,
        changes: usize,
        commits: usize,
    },
    /// The lines have nothing but white space.
    BlankLines { place: String },
    /// A symbol in such a file is held to its text, and not only to its tokens.
    FileDoesNotParse {
        path: String,
        error_line: u32,
        anchored: Lines,
    },
    /// A value stands more than once in one of the places that were named.
    ValueRepeats { value: String, spots: usize },
    /// An anchor that was pinned again has so many lines now, and the rest was not found.
    AnchorShrank {
        claim: ClaimId,
        locator: String,
        before: usize,
        after: usize,
    },
    /// The anchor had these values, and what has them now was not found.
    ValuesLeft {
        claim: ClaimId,
        locator: String,
        values: Vec<String>,
    },
    PinnedDeadCode {
        claim: ClaimId,
        locator: String,
        reason: Reason,
    },
}

/// About a table that is being imported.
pub enum ImportNotice {
    EncodingGuessed {
        table: String,
        encoding: &'static str,
    },
    NotImported {
        table: String,
        omission: Omission,
    },
    /// An export names these parents, and has no rows for them.
    ParentsNotLinked(Vec<String>),
    Overwritten {
        claim: ClaimId,
        overwrite: Overwrite,
    },
    MoreOverwritten(usize),
    RetiredKeepsKey(ClaimId),
    SheetsRead {
        file: String,
        sheets: Vec<String>,
    },
    KeptAsAttributes {
        table: String,
        columns: Vec<ColumnName>,
    },
    /// These rows have formulas that were saved without their results.
    FormulasAsText {
        table: String,
        rows: Vec<usize>,
    },
    /// An assertion does not say which way some of its sources point.
    StancePresumed {
        table: String,
        stance: Stance,
    },
}

/// About rows that leave their table, or come back to it.
pub enum SyncNotice {
    Gone {
        table: String,
        claims: Vec<Label>,
    },
    StillInAnother {
        claim: Label,
        table: String,
        other: HomeTable,
    },
    CameBack {
        claim: ClaimId,
        retired: ClaimId,
    },
    TableMoved {
        table: HomeTable,
        old: HomeTable,
    },
    /// Nothing in the import was taken for this table, which has so many claims that it lacks.
    NotItsVersion {
        table: HomeTable,
        claims: usize,
    },
}

/// What a claim had, and an import takes from it.
pub enum Overwrite {
    Statement(String),
    Key(String),
    Items { field: Field, items: Vec<String> },
}

/// A part of a table that an import did not take.
pub enum Omission {
    RowsAboveHeader(usize),
    /// So many rows are headings, or inactive.
    Headings(usize),
    /// So many objects of a ReqIF file are no requirements.
    Objects(usize),
    /// Its outline has these, and the file does not.
    AbsentObjects(Vec<String>),
    Sheets(Vec<String>),
    Columns(Vec<ColumnName>),
    /// Columns such as `verdict`, which no mapping can bring in.
    OnlyExported(Vec<ColumnName>),
    /// Values in the column of states that are not ours.
    States(Vec<String>),
}

/// About a claim's verdict.
pub enum VerdictNotice {
    PredatesEvidence(Vec<ClaimId>),
    /// A run recorded results on these claims, and was not asked for verdicts.
    PredatesResults(Vec<ClaimId>),
    NowStale(ClaimId),
    StartsStale {
        claim: ClaimId,
        reason: Staleness,
    },
    /// Reaffirming repeats a verdict that is stale for some reason besides its anchors.
    VouchesDespite {
        claim: ClaimId,
        reason: Staleness,
    },
    /// It could not be repeated, because nothing that it cited still stands.
    Unfounded(ClaimId),
    /// It could not be repeated, because this linked test has no result that bears it out.
    AwaitsTest {
        claim: ClaimId,
        test: String,
    },
    NotAllTestsRan(ClaimId),
    /// Its only evidence is a test or a command that has not run.
    AwaitsFirstRun(ClaimId),
}

/// About a search or a question that found less than the user may expect.
pub enum LookupNotice {
    /// What `search` says of an escape that does not mean what it seems to.
    MisleadingPattern(String),
    /// What `anchor` says of a scope that has nothing to read.
    NothingSearched(String),
    NoClaimMatches,
    /// A number was taken for `id`, and is the key of another claim too.
    NumberIsAlsoAKey {
        key: String,
        id: RecordId,
        keyed: ClaimId,
    },
    NothingRestsOn {
        place: String,
    },
    NothingRestsOnChanges,
    NoAnchor(RecordId),
    NoAnchorSinceRetired(RecordId),
    /// Only this many failures come with their diffs and culprits.
    OnlyFirstExplained(usize),
}

/// About merges and commits.
pub enum HistoryNotice {
    /// Records were renumbered, and no snapshot was at hand to search for their old ids.
    MentionsNotSearched,
    OldIdMentioned {
        old: RecordId,
        new: RecordId,
        files: Vec<String>,
    },
    UnreadableBeforeCommit(Error),
    DamagedBeforeCommit(Problem),
    UnpublishedLoss(Loss),
    DriftNotSearched(Error),
}

/// About signatures and assertions.
pub enum SigningNotice {
    NoSignersFile {
        revision: String,
        path: String,
    },
    NoRevocationFile(PathBuf),
    /// Signatures were required, and so many claims have no integrity level.
    NotAskedWithoutLevel(usize),
    RestsOnUncommittedCode,
    NotSigned(Error),
    SignatureNotChecked(Error),
}

/// About the set-up of this clone.
pub enum SetupNotice {
    NotSetUp,
    ForeignHook {
        hook: &'static str,
        command: String,
    },
    SharedHook(Hook),
    SharedHookKept(Hook),
    NotOnPath,
    /// The file has something else under our name.
    AgentsOwnKept {
        part: Part,
        file: &'static str,
    },
    AgentWillAsk,
    NotCommitted {
        catalog: String,
    },
}

macro_rules! topics {
    ($($variant:ident($topic:ty)),+ $(,)?) => {$(
        impl From<$topic> for Notice {
            fn from(notice: $topic) -> Self {
                Self::$variant(notice)
            }
        }
    )+};
}

topics! {
    Catalog(CatalogNotice),
    Record(RecordNotice),
    Anchor(AnchorNotice),
    Import(ImportNotice),
    Sync(SyncNotice),
    Verdict(VerdictNotice),
    Lookup(LookupNotice),
    History(HistoryNotice),
    Signing(SigningNotice),
    Setup(SetupNotice),
}
