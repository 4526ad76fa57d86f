//! Counting matching lines exactly as `git grep -c -E` does on glibc under `LC_ALL=C.UTF-8`.

mod batch;
mod charset;
mod ere;
mod literals;
mod pattern;
mod tally;
mod translate;

pub use batch::Batch;
pub use pattern::Pattern;
pub use tally::{Hits, Needles, Question, Tally, Wanted, tally};
