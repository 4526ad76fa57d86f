//! The words by which a document lets work go, or puts it off.

use crate::audit::plan::names::{self, Role};
use crate::audit::plan::statement::{Claimed, Requirement, Statement};
use crate::audit::words::re;

/// About three lines. A remark that comes later is about a part of the task.
const MAX_BYTES_BEFORE_REMARK: usize = 240;

/// Why something that a document names is not promised after all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Waiver {
    Skipped,
    Deferred,
    OutOfScope,
}

impl Waiver {
    /// The remark in a task such as "Add a cache (skipped: too slow)", or its being struck out.
    pub fn of_task(task: &str) -> Option<Self> {
        let instruction = names::instruction(task);
        if task.starts_with("~~") || instruction.starts_with("~~") {
            return Some(Self::Skipped);
        }
        // In a task to remove something, "no longer needed" is the reason.
        let removal = re!(r"(?i)\b(remove|delete|drop)\b").find(task);
        let end = removal
            .map_or(task.len(), |verb| verb.start())
            .min(MAX_BYTES_BEFORE_REMARK);
        // Tags such as `[DEFERRED]` are among what the instruction leaves out.
        let openers = re!(r"[(\[—–→⏭⏸❌⚠]\x{FE0F}?| -+>? |[.)] ").find_iter(task);
        let mut openers = openers.take_while(|opener| opener.start() < end);
        Self::at_start(instruction)
            .or_else(|| openers.find_map(|opener| Self::at_start(&task[opener.end()..])))
    }

    /// The word has to be a remark by itself. "Deferred loading" and "skipped if unchanged" are
    /// about the product.
    pub fn at_start(text: &str) -> Option<Self> {
        let remark = re!(concat!(
            r"(?i)^[ *_]*((note|status): *)?((?<later>deferred|postponed|post-mvp)",
            r"|skipped|n/a|not applicable|(not|no longer) needed|won'?t (do|fix)|descoped",
            r"|out of scope|superseded|not implemented|(?-i:SKIP|CANCELL?ED|OBSOLETE))",
            r"[*_]*($|[)\]:,;.]| [(—–-]| (to|until|for|as|because|since|per|by|due|in favou?r)\b)",
        ));
        match remark.captures(text)?.name("later") {
            Some(_) => Some(Self::Deferred),
            None => Some(Self::Skipped),
        }
    }

    /// What a sentence says of its own subject.
    pub fn of_sentence(sentence: &str) -> Option<Self> {
        let put_off = re!(concat!(
            r"(?i)\b(deferred|postponed|planned|left) (to|until|for) (an? |the )?",
            r"(later[.)]|(later|future|next) (release|version|phase|iteration|milestone|sprint)",
            r"|v\d|(version|phase|release|epic|story|milestone) \d|post-mvp)",
            r"|\b(deferred|postponed) until after (the )?(launch|mvp|release|v\d)",
            r"|\b(is|are|been) (deferred|postponed|planned|coming soon)( for now)?(\.|$)",
            r"|\((deferred|planned|coming soon|not yet implemented)\)",
            r"|\b(is|are) not (implemented|supported) yet",
            r"|\b(will|may|can|could) (come|follow|be (added|built|implemented|supported)) ",
            r"(later[.)]|in an? (later|future) (release|version|phase|iteration|milestone))",
            r"|\b(is|are) not yet (implemented|supported)|\b(is|are) not (part of|in) the mvp",
            r"|\bout of scope for (now|v\d|(the )?mvp|this (release|version|phase))",
        ));
        if put_off.is_match(sentence) {
            return Some(Self::Deferred);
        }
        let ruled_out = re!(concat!(
            r"(?i)\b(is|are) (explicitly )?out of scope\b",
            r"|^we (will not|won't) (support|build|implement)\b",
        ));
        ruled_out.is_match(sentence).then_some(Self::OutOfScope)
    }

    pub fn apply_to(self, statement: &mut Statement) {
        (statement.requirement, statement.claimed) = match self {
            Self::Skipped => (Requirement::Optional, Claimed::NoClaim),
            Self::Deferred => (Requirement::Deferred, Claimed::NotStarted),
            Self::OutOfScope => (Requirement::Rejected, Claimed::NoClaim),
        };
        // "Changing `save` is out of scope" does not rule out `save`.
        names::recast(&mut statement.names, Role::Waived);
    }
}

#[cfg(test)]
mod tests {
    use super::Waiver;

    #[test]
    fn a_remark_waives_a_task_and_the_same_word_in_its_work_does_not() {
        for (task, waiver) in [
            ("Add a cache (skipped: too slow)", Some(Waiver::Skipped)),
            ("T004 N/A - no database", Some(Waiver::Skipped)),
            ("2.1 ~~Add a cache~~", Some(Waiver::Skipped)),
            ("T009 [DEFERRED] Add a cache", Some(Waiver::Deferred)),
            ("Add a cache — deferred to story 3", Some(Waiver::Deferred)),
            ("Deferred loading of images", None),
            ("Upload files (skipped if unchanged)", None),
            ("Count skipped tests", None),
        ] {
            assert_eq!(Waiver::of_task(task), waiver, "{task}");
        }
    }

    #[test]
    fn a_deferral_names_a_time_in_the_plan() {
        for (sentence, waiver) in [
            ("Refunds are deferred to v2.", Some(Waiver::Deferred)),
            ("Sync will be added later.", Some(Waiver::Deferred)),
            ("`--zip` is not implemented yet.", Some(Waiver::Deferred)),
            ("`recall` (coming soon) undoes it.", Some(Waiver::Deferred)),
            (
                "Sync is postponed until after launch.",
                Some(Waiver::Deferred),
            ),
            ("We will not support fax.", Some(Waiver::OutOfScope)),
            ("Each route is planned by a solver.", None),
            ("Billing is out of scope.", Some(Waiver::OutOfScope)),
            ("Mail MUST be deferred to a worker.", None),
            ("Drafts can be opened in a later session.", None),
        ] {
            assert_eq!(Waiver::of_sentence(sentence), waiver, "{sentence}");
        }
    }
}
