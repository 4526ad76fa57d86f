//! Tables in, and tables and reports out.

mod columns;
mod exporters;
mod files;
mod matrix;
mod quotes;
mod row;
mod sheet;
mod table;

pub use columns::Field;
pub use matrix::{
    MatrixFormat, MatrixRow, NamedFormat, is_only_exported, list_cell, render_matrix,
};
pub use row::{SheetRow, is_plain_number};
pub use sheet::{ColumnName, Sheet};
pub use table::{Record, read_table};
