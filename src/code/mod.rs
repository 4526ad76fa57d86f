//! The code model: what kind of file a path is, and what the files declare.

mod class;

pub use class::FileClass;
