//! Where a repository and its own plan differ.
//!
//! [`plan`] reads the documents and no code, [`build`] the code and no documents, and [`gap`] only what those two return.

pub mod build;
pub mod gap;
pub mod guide;
pub mod model;
pub mod plan;
mod registry;
mod words;

pub use registry::*;
