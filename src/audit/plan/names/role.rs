//! What a statement says about a name, going by the words around it.

use crate::audit::words::re;
use crate::catalog::vocabulary;

/// About a dozen words. A "not" or an "if" that is further off is about something else.
const NEAR_BYTES: usize = 70;

vocabulary! {
    /// How a statement treats a name: as its very subject, in passing, as one possibility, as a
    /// thing of another time, or as something that is not to be. The remaining roles say why it
    /// is not promised.
    Role {
        Subject = "subject",
        Mentioned = "mentioned",
        Tentative = "tentative",
        Past = "past",
        Unwanted = "unwanted",
        /// Its task deletes or replaces it.
        Outgoing = "outgoing",
        /// Its statement was skipped, put off, or left out of the scope.
        Waived = "waived",
        /// The document itself defines it, or has its reader write it.
        Shown = "shown",
        /// It is in a project that the document had its reader create or clone.
        Foreign = "foreign",
    }
}

impl Role {
    /// The role of a name that stands between these two parts of a statement.
    pub(super) fn between(before: &str, after: &str) -> Self {
        let clause = clause_before(before);
        let near = &clause[clause.floor_char_boundary(clause.len().saturating_sub(NEAR_BYTES))..];
        if is_ruled_out(&clause, after) {
            Self::Unwanted
        } else if is_of_another_time(near, after) {
            Self::Past
        } else if is_one_possibility(near, after) {
            Self::Tentative
        } else if is_subject(near) {
            Self::Subject
        } else {
            Self::Mentioned
        }
    }
}

/// In lower case.
pub(super) fn clause_before(before: &str) -> String {
    let ends = re!(r"(e\.g|i\.e)\. |([.;] | — | – )").captures_iter(before);
    let last_end = ends.filter_map(|found| found.get(2)).last();
    before[last_end.map_or(0, |end| end.end())..].to_lowercase()
}

fn is_ruled_out(clause: &str, after: &str) -> bool {
    // The verb comes first, or after a task's number or tag.
    let removal = re!(r"(^|\d |\] )(remove|delete|drop) (the |unused |old )*$");
    let ban = re!(concat!(
        r"\b(must|shall|does|do|will) not ",
        r"(use|provide|include|support|expose|offer|have|accept|depend on) (the |an? |any )?$",
    ));
    // What is removed from one place may well stay in another.
    (removal.is_match(clause) || ban.is_match(clause)) && !after.contains(" from ")
}

fn is_of_another_time(near: &str, after: &str) -> bool {
    let said_before = re!(concat!(
        r"\b(no|not|never|without|instead of|rather than",
        r"|remov\w+|delet(ed|ing)|replac\w+|renam\w+|mov(e|ed)",
        r"|old|legacy|deprecated|former\w*|previous\w*|was|future|planned)\b",
    ));
    let becomes_something_else = re!(r"^ *(→|->)");
    let said_soon_after = re!(concat!(
        r"^[^.]{0,40}",
        r"\b(removed|deleted|deprecated|renamed|(is|are) gone|no longer|not needed|not exist",
        r"|planned|coming soon|not yet)\b",
    ));
    said_before.is_match(near)
        || becomes_something_else.is_match(after)
        || said_soon_after.is_match(after)
}

fn is_one_possibility(near: &str, after: &str) -> bool {
    let said_before = re!(concat!(
        r"\b(e\.g|example|such as|like|or|if|unless|optional\w*",
        r"|your|own|would|could|might)\b",
    ));
    let said_next = re!(r"^\)? *\(?(or|if|optional)\b");
    said_before.is_match(near) || said_next.is_match(after)
}

/// Whether the name opens its clause, or is what the clause asks to be built.
fn is_subject(near: &str) -> bool {
    let building = re!(concat!(
        r"\b(create|implement|add|define|write|build|introduce|export|expose|provide|extend",
        r"|update)s?:?",
        r"( (an?|the|new|struct|class|function|method|module|component|hook|helper|file))* $",
    ));
    !near.contains(char::is_alphabetic) || building.is_match(near)
}

#[cfg(test)]
mod tests {
    use super::Role;

    #[test]
    fn the_clause_around_a_name_gives_its_role() {
        for (text, role) in [
            ("NAME retries", Role::Subject),
            ("T001 Create the new class NAME", Role::Subject),
            ("It is not slow. It calls NAME", Role::Mentioned),
            ("Use a store such as NAME", Role::Tentative),
            ("NAME was renamed", Role::Past),
            ("Remove the unused NAME", Role::Unwanted),
            ("Remove NAME from the menu", Role::Past),
        ] {
            let (before, after) = text.split_once("NAME").unwrap();
            assert_eq!(Role::between(before, after), role, "{text}");
        }
    }
}
