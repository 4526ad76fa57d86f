//! What each document says by itself, kept between runs, since most edits leave the plan alone.

use serde::{Deserialize, Serialize};

use super::{DocumentText, Hyperlink, Plan, StatedValue, statements};
use crate::repo::{Cache, CacheKey};

/// A plan's own JSON is the registry's, which leaves out what only the rules need.
#[derive(Serialize, Deserialize)]
struct Stored {
    plan: Plan,
    hyperlinks: Vec<Hyperlink>,
    /// For each statement, its `stated_value` and its `heading`.
    unlisted: Vec<(Option<StatedValue>, Option<String>)>,
}

/// As [`statements::read`] gives it.
pub(super) fn read(cache: &Cache, text: &DocumentText) -> Plan {
    let document = &text.document;
    let key = CacheKey::of(&(&document.path, document.was_named(), &text.text));
    let stored = cache.get(key).unwrap_or_else(|| {
        let stored = Stored::of(statements::read(text));
        cache.put(key, &stored);
        stored
    });
    stored.into_plan()
}

impl Stored {
    fn of(mut plan: Plan) -> Self {
        let statements = plan.statements.iter_mut();
        Self {
            unlisted: statements
                .map(|it| (it.stated_value.take(), it.heading.take()))
                .collect(),
            hyperlinks: std::mem::take(&mut plan.hyperlinks),
            plan,
        }
    }

    fn into_plan(self) -> Plan {
        let mut plan = self.plan;
        for (statement, unlisted) in plan.statements.iter_mut().zip(self.unlisted) {
            (statement.stated_value, statement.heading) = unlisted;
        }
        plan.hyperlinks = self.hyperlinks;
        plan
    }
}
