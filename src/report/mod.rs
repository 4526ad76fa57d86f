//! Results as documents for other programs and other places to show.

pub mod guide;
