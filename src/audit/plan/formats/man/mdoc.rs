//! The macros of mdoc that mark up words within a line.

use super::roff::{self, Request};
use crate::audit::words::re;
use crate::text::clipped;

/// It is repeated for each `.Nm`, and no program's name is longer.
const MAX_NAME_CHARS: usize = 64;

/// What a macro makes of the words after it.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    Plain,
    Code,
    Flag,
    Function,
    Program,
}

impl Style {
    fn of(name: &str) -> Option<Self> {
        Some(match name {
            "Fl" => Self::Flag,
            "Fn" => Self::Function,
            "Nm" => Self::Program,
            "Cm" | "Dv" | "Ev" | "Ic" | "Li" | "Pa" | "Ql" | "Va" => Self::Code,
            "Ad" | "An" | "Aq" | "Ar" | "Bq" | "Brq" | "Dq" | "Em" | "Er" | "Fa" | "Ft" | "Lk"
            | "Mt" | "Nd" | "No" | "Ns" | "Oc" | "Oo" | "Op" | "Pf" | "Pq" | "Qq" | "Sq" | "Sx"
            | "Sy" | "Ta" | "Tn" | "Xc" | "Xo" | "Xr" => Self::Plain,
            _ => return None,
        })
    }
}

pub fn program_name(arguments: &[String]) -> String {
    let name = arguments.first().map_or("", String::as_str);
    clipped(&roff::markdown(name), MAX_NAME_CHARS).to_string()
}

/// `None` unless the request is a macro that stands for words.
pub fn phrase(request: &Request, program: &str) -> Option<String> {
    if matches!(request.name, "Dl" | "D1") {
        let typed = markdown(&request.arguments, program).replace('`', "");
        return Some(format!("`{}`", typed.trim_start_matches(['$', '%', ' '])));
    }
    Style::of(request.name)?;
    let mut words = vec![request.name.to_owned()];
    words.extend_from_slice(&request.arguments);
    Some(markdown(&words, program))
}

/// Words among which macros may stand.
pub fn markdown(words: &[String], program: &str) -> String {
    let is_punctuation = |word: &str| re!(r"^[.,:;?!()\[\]|]$").is_match(word);
    let mut parts = Vec::new();
    let mut style = Style::Plain;
    // `Fl Fl all` is `--all`.
    let mut dashes = String::new();
    for (index, word) in words.iter().enumerate() {
        if let Some(next) = Style::of(word) {
            style = next;
            let has_own_word = |word: &String| Style::of(word).is_none() && !is_punctuation(word);
            if style == Style::Flag {
                dashes.push('-');
            } else if style == Style::Program && !words.get(index + 1).is_some_and(has_own_word) {
                parts.push(program.to_owned());
            }
            continue;
        }
        if is_punctuation(word) {
            style = Style::Plain;
        }
        let text = roff::markdown(word);
        parts.push(match style {
            Style::Plain | Style::Program => text,
            Style::Code => format!("`{text}`"),
            // In `Fl a b`, each word is a flag.
            Style::Flag if dashes.is_empty() => format!("`-{text}`"),
            Style::Flag => format!("`{dashes}{text}`"),
            Style::Function => format!("`{text}()`"),
        });
        dashes.clear();
        if style == Style::Function {
            style = Style::Plain;
        }
    }
    let text = parts.join(" ");
    re!(r" ([.,:;?!])( |$)").replace_all(&text, "$1$2").into()
}
