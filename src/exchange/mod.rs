//! Tables in, and tables and reports out.

mod archive;
mod assessed;
mod attributes;
mod cells;
mod columns;
mod exporters;
mod files;
mod format;
mod health;
mod input;
mod matrix;
mod quotes;
mod reqif;
mod row;
mod sheet;
mod table;
mod usage;
mod xlsx;

pub use assessed::{Assessed, TestCell};
pub use attributes::{ColumnName, OtherColumns};
pub use cells::list_cell;
pub use columns::Field;
pub use format::{ExportFormat, NamedFormat};
pub use input::{Input, Selection};
pub use matrix::{Matrix, MatrixRow, is_exported, is_only_exported};
pub use row::{SheetRow, is_plain_number};
pub use sheet::Sheet;
pub use table::{Record, read_table};
