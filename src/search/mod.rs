//! Counting matching lines exactly as `git grep -c -E` does on glibc under `LC_ALL=C.UTF-8`.
//!
//! `ere` parses a pattern, `translate` writes it out for Rust's engines, and `pattern` picks the
//! cheapest engine that is exact for each line. `batch` shares one pass over a file between
//! patterns, `tally` plans what to read and what to cache, and `routes` does the reading.

mod batch;
mod charset;
mod ere;
mod literals;
mod node;
mod pattern;
mod routes;
mod tally;
mod translate;

pub use batch::Batch;
pub use pattern::Pattern;
pub use tally::{Hits, Needles, Question, Tally, Wanted, tally};
