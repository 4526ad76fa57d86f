//! A file that is being imported: which reader it takes, and which of its sheets count.

use std::path::Path;

use super::archive::{Archive, is_archive};
use super::cells::unguard;
use super::files::{extension, refuse_damaged_text, refuse_other_kinds};
use super::{Field, Sheet, health, read_table, reqif, xlsx};
use crate::error::{Code, Result};
use crate::text::{decode, first_few, guessed_encoding, read_bytes};

/// Enough of a file's sheets to see how they are named.
const MAX_SHEETS_NAMED: usize = 20;

/// What the user has said of the files to read.
#[derive(Default)]
pub struct Selection {
    /// The header to read a field from, where that is not a usual one. An empty one leaves it out.
    pub mapping: Vec<(Field, String)>,
    /// The worksheets or specifications to read. With none, all that look like tables of claims.
    pub sheets: Vec<String>,
}

#[derive(Default)]
pub struct Input {
    pub sheets: Vec<Sheet>,
    /// The names of the sheets that hold something, and were not taken for tables of claims.
    pub passed_over: Vec<String>,
    /// The encoding that it was read in, where that had to be guessed.
    pub guessed_encoding: Option<&'static str>,
}

impl Input {
    pub fn read(path: &Path, selection: &Selection) -> Result<Self> {
        let bytes = read_bytes(path)?;
        let mut input = Self::default();
        let found = input.parse(path, &bytes, selection);
        let chosen = found.and_then(|found| input.choose(found, &selection.sheets));
        for sheet in chosen.map_err(|error| error.within(path.display()))? {
            input.sheets.push(sheet.checked(&selection.mapping)?);
        }
        Ok(input)
    }

    fn parse(&mut self, path: &Path, bytes: &[u8], selection: &Selection) -> Result<Vec<Sheet>> {
        let mapping = &selection.mapping;
        match extension(path).as_str() {
            "xlsx" | "xlsm" => xlsx::read(path, bytes, mapping),
            // Some tools give a packed file the plain name.
            "reqif" | "reqifz" if is_archive(bytes) => {
                let mut documents = Vec::new();
                for packed in reqif::unpack(Archive::open(bytes)?)? {
                    documents.push(self.text(&packed)?);
                }
                reqif::read(path, &documents, mapping)
            }
            "reqif" | "reqifz" => reqif::read(path, &[self.text(bytes)?], mapping),
            _ => {
                refuse_other_kinds(path)?;
                let sheets = read_text(path, &decode(bytes), mapping)?;
                self.check_encoding(bytes)?;
                Ok(sheets)
            }
        }
    }

    fn text(&mut self, bytes: &[u8]) -> Result<String> {
        self.check_encoding(bytes)?;
        Ok(decode(bytes).into_owned())
    }

    fn check_encoding(&mut self, bytes: &[u8]) -> Result<()> {
        if let Some(encoding) = guessed_encoding(bytes) {
            self.guessed_encoding = Some(encoding.name());
        }
        refuse_damaged_text(bytes)
    }

    fn choose(&mut self, mut found: Vec<Sheet>, wanted: &[String]) -> Result<Vec<Sheet>> {
        if !wanted.is_empty() {
            return choose_by_name(found, wanted);
        }
        // One header alone may be any cell of a cover page or a legend.
        let best = found.iter().map(Sheet::likeness).max().unwrap_or(0);
        let is_table = |sheet: &mut Sheet| sheet.likeness() >= best.clamp(1, 2);
        let tables: Vec<Sheet> = found.extract_if(.., is_table).collect();
        if tables.is_empty() {
            // The longest is the likeliest to be meant, and its check says what it lacks.
            let longest = found.into_iter().max_by_key(|it| it.records.len());
            return Ok(Vec::from_iter(longest));
        }
        self.passed_over = found.into_iter().filter_map(|it| it.part).collect();
        Ok(tables)
    }
}

fn read_text(path: &Path, text: &str, mapping: &[(Field, String)]) -> Result<Vec<Sheet>> {
    if let Some(sheets) = health::read(path, text)? {
        return Ok(sheets);
    }
    let mut table = read_table(text, |row| Sheet::score(row, mapping))?;
    let cells = table.rows.iter_mut().flat_map(|row| &mut row.cells);
    for cell in table.header.iter_mut().chain(cells) {
        unguard(cell);
    }
    let sheet = Sheet::new(path, table, None, mapping);
    Ok(vec![sheet])
}

fn choose_by_name(mut found: Vec<Sheet>, wanted: &[String]) -> Result<Vec<Sheet>> {
    let names: Vec<String> = found.iter().filter_map(|it| it.part.clone()).collect();
    if let Some(absent) = wanted.iter().find(|name| !names.contains(name)) {
        let hint = if names.is_empty() {
            "Only a workbook or a ReqIF file has sheets. Leave out --sheet.".to_owned()
        } else {
            format!("It has: {}", first_few(names, MAX_SHEETS_NAMED))
        };
        return Err(Code::NotFound.error(format!("it has no sheet '{absent}'"), hint));
    }
    found.retain(|sheet| sheet.part.as_ref().is_some_and(|it| wanted.contains(it)));
    Ok(found)
}
