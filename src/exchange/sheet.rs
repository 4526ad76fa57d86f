//! A table that is being imported: its rows, and which of its columns hold which fields.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::cells::items;
use super::columns::{Columns, Field, columns_of, is_enough};
use super::exporters::{Exporter, strip_checksums};
use super::files::extension;
use super::row::is_plain_number;
use super::table::Table;
use super::{Record, SheetRow};
use crate::catalog::Stance;
use crate::error::{Code, Result};
use crate::text::{clipped, joined};

/// How much of a header row an error quotes. A file that is no table may have a very long one.
const QUOTED_HEADER_CHARACTERS: usize = 300;
/// One cell may equal its header by chance, as a ticket called "Summary" does.
const CELLS_THAT_MARK_A_HEADER: usize = 2;

pub struct Sheet {
    /// What messages call it.
    pub name: String,
    pub path: PathBuf,
    /// Its name within a file that can hold several tables.
    pub part: Option<String>,
    pub(super) document: Option<String>,
    pub(super) header: Vec<String>,
    pub(super) columns: Columns,
    /// The columns that the user has asked to leave out.
    pub(super) declined: Vec<usize>,
    /// The columns of each attribute.
    pub(super) attributes: BTreeMap<String, Vec<usize>>,
    pub(super) records: Vec<Record>,
    pub(super) exporter: Option<Exporter>,
    pub(super) is_hidden: bool,
    pub(super) unsound: Vec<Unsound>,
    /// For the sources of an assertion, which need not state their own.
    pub presumed_stance: Option<Stance>,
    /// Titles and notes above the header.
    pub rows_above: usize,
    /// Rows that are headings, or inactive.
    pub left_out: usize,
    /// The objects that a ReqIF file has in its outline, and nowhere else.
    pub absent: Vec<String>,
}

/// A cell of a workbook that has an error, or else a formula with no result, in place of a value.
pub(super) struct Unsound {
    /// A record's number.
    pub row: usize,
    pub column: usize,
    pub is_error: bool,
}

impl Sheet {
    /// Without an `exporter`, the header tells if there is one.
    pub(super) fn new(
        path: &Path,
        table: Table,
        exporter: Option<Exporter>,
        mapping: &[(Field, String)],
    ) -> Self {
        let exporter = exporter.or_else(|| Exporter::of(&table.header));
        let usual = columns_of(&table.header, exporter, &[]);
        let declined = mapping.iter().filter(|(_, header)| header.is_empty());
        let declined = declined.filter_map(|(field, _)| usual.get(field));
        Self {
            name: path.display().to_string(),
            path: path.to_owned(),
            part: None,
            document: None,
            columns: columns_of(&table.header, exporter, mapping),
            declined: declined.flatten().copied().collect(),
            attributes: BTreeMap::new(),
            header: table.header,
            records: table.rows,
            exporter,
            is_hidden: false,
            unsound: Vec::new(),
            presumed_stance: None,
            rows_above: table.rows_above,
            left_out: 0,
            absent: Vec::new(),
        }
    }

    /// How much a row looks like a header, from 0.
    pub(super) fn score(row: &[String], mapping: &[(Field, String)]) -> usize {
        let columns = columns_of(row, Exporter::of(row), mapping);
        usize::from(is_enough(&columns)) * columns.len()
    }

    /// How much it looks like a table that is meant to be imported, from 0.
    pub(super) fn likeness(&self) -> usize {
        let signs = self.columns.len() + usize::from(self.exporter.is_some());
        usize::from(is_enough(&self.columns) && !self.is_hidden) * signs
    }

    /// For one of several in its file.
    pub(super) fn name_by_part(&mut self) {
        if let Some(part) = &self.part {
            self.name = format!("{}, sheet '{part}'", self.path.display());
        }
    }

    /// Refuses what is no sound table, and takes out the rows that are no claims.
    pub(super) fn checked(mut self, mapping: &[(Field, String)]) -> Result<Self> {
        if self.is_assertion() {
            return Ok(self);
        }
        self.check_header(mapping)?;
        self.check_is_table(mapping)?;
        self.check_repeats()?;
        // With no locator beside it, a column called `claim` holds statements and not ids.
        let columns = &mut self.columns;
        if !columns.contains_key(&Field::Locator)
            && !columns.contains_key(&Field::Statement)
            && let Some(found) = columns.remove(&Field::Claim)
        {
            columns.insert(Field::Statement, found);
        }
        for record in &self.records {
            self.check_row(record)?;
        }
        if let Some(exporter) = self.exporter {
            self.read_as_export_of(exporter);
        }
        self.check_unsound()?;
        Ok(self)
    }

    /// A statement that begins with `=` is taken for a formula by the scripts that write workbooks.
    fn check_unsound(&mut self) -> Result<()> {
        let mut unsound = std::mem::take(&mut self.unsound);
        let row_of = |cell: &Unsound| {
            let found = self.records.binary_search_by_key(&cell.row, |it| it.number);
            Some(self.row(&self.records[found.ok()?]))
        };
        unsound.retain(|cell| row_of(cell).is_some());
        for cell in &unsound {
            let field = self
                .columns
                .iter()
                .find(|(_, it)| it.contains(&cell.column));
            let (Some((&field, _)), Some(row)) = (field, row_of(cell)) else {
                continue;
            };
            let text = row.record.cell(cell.column);
            if cell.is_error {
                let message = format!("the cell has the error {text}");
                return Err(row.blame(field, Code::BadInput.error(message, "Correct its formula.")));
            }
            if field != Field::Statement {
                let error = Code::BadInput.error(
                    format!("the formula {text} was saved without its result"),
                    "Open the workbook in a spreadsheet, and save it again.",
                );
                return Err(row.blame(field, error));
            }
        }
        self.unsound = unsound;
        Ok(())
    }

    /// The rows in which a formula was read as text, since it was saved without its result.
    pub fn rows_with_formulas(&self) -> Vec<usize> {
        let formulas = self.unsound.iter().filter(|cell| !cell.is_error);
        let mut rows: Vec<usize> = formulas.map(|cell| cell.row).collect();
        rows.dedup();
        rows
    }

    fn check_header(&self, mapping: &[(Field, String)]) -> Result<()> {
        let name = &self.name;
        let row = self.header.join(", ");
        let row = clipped(&row, QUOTED_HEADER_CHARACTERS);
        let found = match self.exporter {
            Some(Exporter::Reqif) => format!("Its attributes are: {row}"),
            _ => format!("The first row has: {row}"),
        };
        for (field, wanted) in mapping {
            if !wanted.is_empty() && !self.columns.contains_key(field) {
                let message = format!("{name} has no column '{wanted}'");
                return Err(Code::BadInput.error(message, found));
            }
        }
        if !is_enough(&self.columns) {
            return Err(Code::BadInput.error(
                format!("{name} has no column of statements"),
                format!("Name it with --map statement=HEADER. {found}"),
            ));
        }
        Ok(())
    }

    /// Any text has the shape of a table of one column, so such a table must leave no doubt.
    fn check_is_table(&self, mapping: &[(Field, String)]) -> Result<()> {
        let mut titles = self.header.iter().map(|title| title.trim());
        let title = titles.find(|title| !title.is_empty()).unwrap_or_default();
        let is_named = mapping.iter().any(|(_, wanted)| wanted.trim() == title);
        if is_named || titles.any(|other| !other.is_empty()) {
            return Ok(());
        }
        let is_plain_word = title.chars().all(char::is_alphanumeric);
        let may_have_title = matches!(extension(&self.path).as_str(), "csv" | "tsv" | "xlsx");
        if is_plain_word && (self.rows_above == 0 || may_have_title) {
            return Ok(());
        }
        let title = clipped(title, QUOTED_HEADER_CHARACTERS);
        Err(Code::BadInput.error(
            format!(
                "{} is not a table: only the line '{title}' is like a header",
                self.name
            ),
            "Save it as CSV, TSV or JSON Lines. \
             If it is a table of one column, name that with --map statement=HEADER.",
        ))
    }

    fn check_repeats(&self) -> Result<()> {
        for (field, columns) in &self.columns {
            if !field.is_list() && columns.len() > 1 {
                let title = &self.header[columns[0]];
                let message = format!("{} has two columns called '{title}'", self.name);
                return Err(Code::BadInput.error(message, "Rename one of them."));
            }
        }
        Ok(())
    }

    fn check_row(&self, record: &Record) -> Result<()> {
        let refuse = |fault: &str, hint| {
            let message = format!("{}: row {}{fault}", self.name, record.number);
            Err(Code::BadInput.error(message, hint))
        };
        if is_drawn_line(record) {
            let hint = "Remove it, or save the table as CSV, TSV or JSON Lines.";
            return refuse(" is a drawn line, as in a document", hint);
        }
        if self.opens_like_header(record) {
            let hint = "Give each export a file of its own, and import them together.";
            return refuse(" is a second header, with other columns", hint);
        }
        // A row with too many cells was split in the wrong place, so none of them can be trusted.
        let width = self.header.len();
        if (width..record.cells.len()).any(|column| record.has(column)) {
            let fault = format!(
                ", column {}: the row has more cells than the header",
                width + 1
            );
            return refuse(&fault, "Put quotes around a cell that holds the separator.");
        }
        Ok(())
    }

    /// Two exports from Jira have as many `Labels` columns as each needs, so they cannot be joined.
    fn opens_like_header(&self, record: &Record) -> bool {
        let is_title =
            |column| record.has(column) && self.header.get(column) == record.cells.get(column);
        (0..CELLS_THAT_MARK_A_HEADER).all(is_title)
    }

    fn read_as_export_of(&mut self, exporter: Exporter) {
        if exporter.has_heading_rows()
            && let Some(statement) = self.column(Field::Statement)
        {
            let flags = exporter.flags(&self.header);
            let total = self.records.len();
            self.records.retain(|record| {
                let is_off = |&flag: &usize| record.cell(flag).trim().eq_ignore_ascii_case("false");
                record.has(statement) && !flags.iter().any(is_off)
            });
            self.left_out += total - self.records.len();
        }
        if exporter == Exporter::Doorstop {
            // Its level is an outline number, and not one of ours.
            self.columns.remove(&Field::Level);
            if let Some(parents) = self.column(Field::Parents) {
                for record in &mut self.records {
                    strip_checksums(record, parents);
                }
            }
        }
    }

    /// Puts a prefix before each plain number that stands for a claim.
    pub fn prefix_numbers(&mut self, prefix: &str) {
        let prefixed = |name: &str| {
            let prefix = if is_plain_number(name) { prefix } else { "" };
            format!("{prefix}{name}")
        };
        for (field, columns) in &self.columns {
            let rewrite = |cell: &str| match field {
                Field::Id | Field::Key | Field::OtherId | Field::Claim => prefixed(cell.trim()),
                Field::Parents => joined(items(cell).map(prefixed), "\n") + "\n",
                _ => cell.to_owned(),
            };
            for record in &mut self.records {
                for &column in columns {
                    if let Some(cell) = record.cells.get_mut(column) {
                        *cell = rewrite(cell);
                    }
                }
            }
        }
    }

    /// The field's column, or the first of them.
    pub(super) fn column(&self, field: Field) -> Option<usize> {
        self.columns.get(&field)?.first().copied()
    }

    /// Its column is then one of those that are not read.
    pub fn leave_out(&mut self, field: Field) {
        self.columns.remove(&field);
    }

    pub fn is_evidence(&self) -> bool {
        self.columns.contains_key(&Field::Claim) && self.columns.contains_key(&Field::Locator)
    }

    pub fn is_assertion(&self) -> bool {
        self.exporter == Some(Exporter::Assertion)
    }

    pub fn is_reqif(&self) -> bool {
        self.exporter == Some(Exporter::Reqif)
    }

    /// Whether a parent may have been left out of it without anyone's mistake.
    pub fn is_excerpt(&self) -> bool {
        self.exporter.is_some_and(Exporter::exports_excerpts)
    }

    /// Whether the tool that made it counts from 1 again in each table, or may do so.
    pub fn may_share_numbers(&self) -> bool {
        self.exporter != Some(Exporter::Jira)
    }

    pub fn rows(&self) -> impl Iterator<Item = SheetRow<'_>> {
        self.records.iter().map(|record| self.row(record))
    }

    fn row<'s>(&'s self, record: &'s Record) -> SheetRow<'s> {
        SheetRow {
            sheet: self,
            record,
        }
    }
}

/// Such as `--- | :-:` or a code fence in Markdown, or `=====` under a heading.
fn is_drawn_line(record: &Record) -> bool {
    let mut characters = record.cells.iter().flat_map(|cell| cell.chars());
    let is_long = |cell: &String| ["--", "==", "```"].iter().any(|line| cell.contains(line));
    characters.all(|c| "-=`:+| ".contains(c)) && record.cells.iter().any(is_long)
}
