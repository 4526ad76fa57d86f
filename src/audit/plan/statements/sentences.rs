//! Splits a paragraph into sentences.
//!
//! Unicode's rules for this know nothing of code spans, which are full of stops.

/// Without their last full stop.
const ABBREVIATIONS: [&str; 9] = ["e.g", "i.e", "vs", "etc", "cf", "approx", "Dr", "Mr", "No"];

pub fn sentences(paragraph: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    let mut start = 0;
    let mut in_code = false;
    for (index, c) in paragraph.char_indices() {
        let end = index + c.len_utf8();
        let ends_sentence = match c {
            '`' => {
                in_code = !in_code;
                false
            }
            '。' => true,
            '.' | '!' | '?' => {
                opens_sentence(&paragraph[end..]) && !ends_in_abbreviation(&paragraph[..index])
            }
            _ => false,
        };
        if ends_sentence && !in_code {
            sentences.push(paragraph[start..end].trim());
            start = end;
        }
    }
    let rest = paragraph[start..].trim();
    if !rest.is_empty() {
        sentences.push(rest);
    }
    sentences
}

fn opens_sentence(text: &str) -> bool {
    text.strip_prefix(' ')
        .is_some_and(|word| word.starts_with(|c: char| c.is_uppercase() || c == '`'))
}

fn ends_in_abbreviation(text: &str) -> bool {
    ABBREVIATIONS
        .iter()
        .filter_map(|abbreviation| text.strip_suffix(abbreviation))
        .any(|before| !before.ends_with(char::is_alphabetic))
}

#[cfg(test)]
mod tests {
    use super::sentences;

    #[test]
    fn a_stop_in_code_or_after_an_abbreviation_ends_nothing() {
        assert_eq!(
            sentences("Run `a. B` first. Use a shell, e.g. Bash! `b` ends it"),
            [
                "Run `a. B` first.",
                "Use a shell, e.g. Bash!",
                "`b` ends it"
            ]
        );
        assert_eq!(sentences("保存する。消す。"), ["保存する。", "消す。"]);
    }
}
