//! Each operation, once: it locks, loads, acts, saves, and returns a typed result for a front end to show.

pub mod annotate;
pub mod assert;
pub mod audit;
pub mod blame;
pub mod claims;
pub mod count;
pub mod evidence;
pub mod export;
pub mod guard;
pub mod history;
pub mod import;
pub mod init;
pub mod join;
pub mod list;
pub mod notice;
pub mod reaffirm;
pub mod recheck;
pub mod remedy;
pub mod run;
pub mod show;
mod signatures;
pub mod status;
pub mod trace;
pub mod verify;
mod workspace;

pub use notice::Notice;
pub use workspace::Workspace;
