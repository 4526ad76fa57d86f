//! The matrix as a workbook of one sheet.

use rust_xlsxwriter::{
    DocProperties, ExcelDateTime, Format, FormatAlign, Workbook, Worksheet, XlsxError,
};

use crate::error::{Code, Result};
use crate::exchange::matrix::Matrix;

/// Excel's limit, in UTF-16 units.
const MAX_CELL_LENGTH: usize = 32_767;
/// In characters. Longer text wraps.
const MAX_COLUMN_WIDTH: usize = 60;
/// In characters, for the button of the header's filter.
const COLUMN_PADDING: usize = 4;

pub fn write(matrix: &Matrix) -> Result<Vec<u8>> {
    let hint = "Export as CSV or ReqIF.";
    for (row, cells) in matrix.rows.iter().zip(&matrix.cells) {
        let is_too_long = |cell: &String| cell.encode_utf16().count() > MAX_CELL_LENGTH;
        if let Some(column) = cells.iter().position(is_too_long) {
            let (id, title) = (row.id, &matrix.header[column]);
            let message = format!(
                "the {title} of {id} is longer than the {MAX_CELL_LENGTH} characters \
                 that a cell can hold"
            );
            return Err(Code::Limit.error(message, hint));
        }
    }
    workbook(matrix)
        .map_err(|cause| Code::Limit.error(format!("a workbook cannot hold this: {cause}"), hint))
}

fn workbook(matrix: &Matrix) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    // With the time of the export in it, the same catalog would give another file each time.
    let created = ExcelDateTime::from_ymd(1980, 1, 1)?;
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&created));
    fill(workbook.add_worksheet().set_name("Claims")?, matrix)?;
    workbook.save_to_buffer()
}

fn fill(sheet: &mut Worksheet, matrix: &Matrix) -> Result<(), XlsxError> {
    let wrapped = Format::new().set_text_wrap().set_align(FormatAlign::Top);
    // With this prefix, a cell stays text even when someone edits it.
    let text = wrapped.set_quote_prefix();
    let bold = text.clone().set_bold();
    let mut last_column = 0;
    for (column, (index, title)) in (0..=u16::MAX).zip(matrix.header.iter().enumerate()) {
        sheet.write_string_with_format(0, column, title, &bold)?;
        let mut width = title.chars().count();
        for (row, cells) in (1..).zip(&matrix.cells) {
            let cell = &cells[index];
            sheet.write_string_with_format(row, column, cell, &text)?;
            width = cell
                .lines()
                .map(|it| it.chars().count())
                .fold(width, usize::max);
        }
        sheet.set_column_width(
            column,
            (width.min(MAX_COLUMN_WIDTH) + COLUMN_PADDING) as f64,
        )?;
        last_column = column;
    }
    sheet.set_freeze_panes(1, 0)?;
    sheet.autofilter(0, 0, matrix.cells.len() as u32, last_column)?;
    Ok(())
}
