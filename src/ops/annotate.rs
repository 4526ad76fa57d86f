//! Finds the line of the catalog's file that a record is on, for a report to point at.

use std::collections::HashMap;

use crate::catalog::{Lines, Place, RecordId};
use crate::ops::Workspace;
use crate::text::decode;

pub struct CatalogLines {
    path: String,
    /// The index of the line that has each record's id.
    lines: HashMap<RecordId, usize>,
}

impl CatalogLines {
    /// It goes by the text, so that it works on a catalog that is damaged, too.
    pub fn read(ws: &Workspace) -> Self {
        let mut lines = HashMap::new();
        if let Ok(Some(bytes)) = ws.file.bytes() {
            for (index, line) in decode(&bytes).lines().enumerate() {
                if let Some(id) = id_on(line) {
                    lines.insert(id, index);
                }
            }
        }
        let path = ws.tracked_as.as_ref().unwrap_or(&ws.file.name).clone();
        Self { path, lines }
    }

    /// Takes a name such as `CLM-0001 EVD-0002`. What the file lacks is put on its first line.
    pub fn place_of(&self, record: &str) -> Place {
        // A bare number would parse as an id too.
        let mut ids = record.rsplit(' ').filter(|word| word.contains('-'));
        let innermost = ids.find_map(|id| self.lines.get(&id.parse().ok()?));
        let index = innermost.copied().unwrap_or(0);
        Place {
            path: self.path.clone(),
            lines: Some(Lines::of(index..index + 1)),
        }
    }
}

fn id_on(line: &str) -> Option<RecordId> {
    let value = line.trim().strip_prefix(r#""id": ""#)?;
    value.trim_end_matches(['"', ',']).parse().ok()
}
