//! The code model: what kind of file a path is, and what the files declare.
//!
//! `syntax` knows languages. This module knows what is built on them: `ecosystems` read manifests,
//! and `frameworks` read outlines. A [`Codebase`] holds every file with its imports resolved, and
//! [`Reach`] says which of its code can run.

mod class;
mod codebase;
mod declaration;
pub mod ecosystems;
pub mod frameworks;
mod imports;
pub mod markers;
mod outlines;
pub mod paths;
mod reach;
mod remarks;
mod stubs;

pub use class::{FileClass, is_named_like_a_test, is_translation};
pub use codebase::{CodeFile, Codebase, FileId, is_binary};
pub use declaration::{Declaration, Declared, HTTP_METHODS};
pub use imports::ImportTarget;
pub use outlines::Outlines;
pub use reach::{Projects, Reach};
pub use remarks::lines_of_code;
pub use stubs::{BaseTypes, stub_admission};
