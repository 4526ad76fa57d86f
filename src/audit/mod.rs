//! Where a repository and its own plan differ.
//!
//! [`plan`] reads the documents and no code, [`inventory`] the code and no documents, and [`gap`] only what those two return.

pub mod gap;
pub mod guide;
pub mod inventory;
pub mod model;
pub mod plan;
mod registry;
mod words;

pub use registry::*;
