//! The code model: what kind of file a path is, and what the files declare.
//!
//! `syntax` knows languages. This module knows what is built on them: `ecosystems` read manifests,
//! and `frameworks` read outlines.

mod class;
mod declaration;
pub mod ecosystems;
pub mod frameworks;
mod outlines;
mod stubs;

pub use class::FileClass;
pub use declaration::{Declaration, Declared};
pub use outlines::Outlines;
pub use stubs::stub_admission;
