//! Cutting long lists into pages, since a result has to fit in a model's context.

use schemars::JsonSchema;
use serde::Serialize;

/// A few thousand tokens of claims in brief.
pub const DEFAULT_PAGE: usize = 50;
/// Clients cut off results that are much longer than this many.
pub const MAX_PAGE: usize = 200;

/// Where a long list goes on.
#[derive(Serialize, JsonSchema)]
pub struct Paging {
    pub total: usize,
    /// Pass it as `offset` for the next page. Null on the last one.
    next_offset: Option<usize>,
}

/// Cuts a list down to one page.
pub fn page<T>(items: &mut Vec<T>, offset: Option<usize>, limit: Option<usize>) -> Paging {
    let total = items.len();
    let start = offset.unwrap_or(0).min(total);
    let length = limit.unwrap_or(DEFAULT_PAGE).clamp(1, MAX_PAGE);
    let end = total.min(start + length);
    items.truncate(end);
    items.drain(..start);
    Paging {
        total,
        next_offset: (end < total).then_some(end),
    }
}
