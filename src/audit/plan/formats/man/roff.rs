//! Roff's own syntax: requests, escapes and fonts.

use crate::audit::words::re;

/// A line that starts with a dot.
pub struct Request<'t> {
    pub name: &'t str,
    /// Without their quotes, and with their escapes.
    pub arguments: Vec<String>,
}

impl<'t> Request<'t> {
    pub fn parse(line: &'t str) -> Option<Self> {
        let line = line.strip_prefix(['.', '\''])?.trim_start();
        let line = line.split("\\\"").next().unwrap_or_default();
        let (name, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        let argument = re!(r#""[^"]*"?|(\\.|\S)+"#);
        let unquoted = |found: regex::Match| found.as_str().trim_matches('"').to_owned();
        let arguments = argument.find_iter(rest).map(unquoted).collect();
        Some(Self { name, arguments })
    }

    pub fn has(&self, argument: &str) -> bool {
        self.arguments.iter().any(|given| given == argument)
    }

    pub fn text(&self) -> String {
        markdown(&self.arguments.join(" "))
    }

    /// The words of `.B` or `.I`, or of a macro such as `.BR`, which takes turns with two fonts.
    pub fn in_fonts(&self) -> Option<String> {
        let text = match self.name {
            "B" | "I" => format!("\\f{}{}", self.name, self.arguments.join(" ")),
            "SM" | "SB" | "SY" | "OP" => self.arguments.join(" "),
            "BI" | "BR" | "IB" | "IR" | "RB" | "RI" => {
                let turns = self.name.chars().cycle().zip(&self.arguments);
                turns
                    .map(|(font, word)| format!("\\f{font}{word}"))
                    .collect()
            }
            _ => return None,
        };
        Some(markdown(&text))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Font {
    Plain,
    Bold,
    Monospaced,
}

impl Font {
    fn named(name: &str) -> Self {
        match name.trim_matches(['(', '[', ']']) {
            "B" | "3" => Self::Bold,
            name if name.starts_with(['C', 'V']) => Self::Monospaced,
            _ => Self::Plain,
        }
    }

    /// Bold marks both what is typed and what is stressed.
    fn shows_code(self, text: &str) -> bool {
        match self {
            Self::Plain => false,
            Self::Bold => re!(r"(^| )--?\w|\w[_.]\w|/\w|\w\(\)").is_match(text),
            Self::Monospaced => !text.is_empty(),
        }
    }
}

/// A line of text without its escapes, and with its code in backticks.
pub fn markdown(line: &str) -> String {
    let escape = re!(concat!(
        r"\\(?:f(?<font>\(..|\[[^\]\\]*\]|.)",
        r#"|["\#].*"#,                                      // a comment
        r"|s[-+]?\d+|[hvlLoNXZ]'[^']*'|[mMFn]\[[^\]\\]*\]", // sizes, motions and colours
        r"|\*?(?<glyph>\(..|\[[^\]\\]*\]|.)|$)",
    ));
    let mut markdown = String::new();
    let mut run = String::new();
    let mut font = Font::Plain;
    let mut end = 0;
    for found in escape.captures_iter(line) {
        run += &line[end..found.get_match().start()];
        end = found.get_match().end();
        if let Some(name) = found.name("glyph") {
            run += glyph(name.as_str());
        } else if let Some(next) = found.name("font").map(|name| Font::named(name.as_str()))
            && next != font
        {
            markdown += &in_font(font, &run);
            run.clear();
            font = next;
        }
    }
    run += &line[end..];
    markdown + &in_font(font, &run)
}

fn in_font(font: Font, run: &str) -> String {
    // Two backticks are roff's way to open a quotation.
    let run = run.replace("``", "\"").replace('`', "'");
    let text = run.trim();
    if font.shows_code(text) {
        return run.replacen(text, &format!("`{text}`"), 1);
    }
    run
}

/// Nothing for those that only guide the typesetter, and for rare ones.
fn glyph(name: &str) -> &'static str {
    match name.trim_matches(['(', '[', ']']) {
        "-" | "hy" | "mi" | "en" => "-",
        "em" => "—",
        " " | "~" | "0" => " ",
        "e" | "\\" | "rs" => "\\",
        "." => ".",
        "_" | "ul" => "_",
        "'" | "aq" | "Aq" | "oq" | "cq" => "'",
        "dq" | "lq" | "rq" | "L\"" | "R\"" => "\"",
        "ti" => "~",
        "ha" => "^",
        "at" => "@",
        "bu" => "•",
        _ => "",
    }
}
