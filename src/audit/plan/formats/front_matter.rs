//! The fields at the top of a Markdown file.
//!
//! Tools and people write them loosely, with a bare `@name` or a colon in a title. A YAML parser
//! would refuse the whole for that, so single fields are taken from their lines.

pub struct FrontMatter<'t> {
    /// Those between the two lines of dashes.
    lines: Vec<&'t str>,
}

pub struct Field {
    /// From 0.
    pub line: usize,
    pub value: String,
}

impl<'t> FrontMatter<'t> {
    pub fn of(markdown: &'t str) -> Option<Self> {
        let mut rest = markdown.lines().map(str::trim_end);
        rest.next().filter(|first| *first == "---")?;
        let mut lines = Vec::new();
        for line in rest {
            if line == "---" {
                return Some(Self { lines });
            }
            lines.push(line);
        }
        None
    }

    /// With the dashes.
    pub fn line_count(&self) -> usize {
        self.lines.len() + 2
    }

    pub fn field(&self, key: &str) -> Option<Field> {
        let value_of = |line: &'t str| line.strip_prefix(key)?.strip_prefix(':');
        let mut lines = self.lines.iter().enumerate();
        let (index, first) = lines.find_map(|(index, line)| Some((index, value_of(line)?)))?;
        // A long value is folded onto indented lines.
        let mut value = first.trim().trim_start_matches(['>', '|', '-']).to_owned();
        for (_, line) in lines.take_while(|(_, line)| line.starts_with(' ')) {
            value.push(' ');
            value += line.trim();
        }
        Some(Field {
            line: index + 1,
            value: value.trim().trim_matches(['"', '\'']).into(),
        })
    }
}
