//! Tables in, and tables and reports out.

mod columns;
mod matrix;
mod row;
mod table;

pub use columns::{Field, Sheet};
pub use matrix::{MatrixFormat, MatrixRow, list_cell, render_matrix};
pub use row::SheetRow;
pub use table::{Record, read_records};
