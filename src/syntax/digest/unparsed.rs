//! Code that a grammar leaves as one token, as that of C does with the text of a macro.

use gix::bstr::ByteSlice;

/// Without the white space that cannot part two tokens, such as that in `f( a + 1 )`.
///
/// One space stays between two words and between two operators. Literals stay as they are.
pub fn without_layout(code: &[u8]) -> Vec<u8> {
    let mut bytes = code.replace("\\\n", "").into_iter();
    let mut kept: Vec<u8> = Vec::new();
    let mut follows_space = false;
    while let Some(byte) = bytes.next() {
        if byte.is_ascii_whitespace() {
            follows_space = true;
            continue;
        }
        if follows_space && kept.last().is_some_and(|&last| could_join(last, byte)) {
            kept.push(b' ');
        }
        follows_space = false;
        kept.push(byte);
        if matches!(byte, b'"' | b'\'') {
            copy_literal(&mut bytes, byte, &mut kept);
        }
    }
    kept
}

fn could_join(left: u8, right: u8) -> bool {
    let stands_alone = |byte| b"()[]{},;".contains(&byte);
    let is_operator = |byte| b"+-*/%<>=!&|^~?:#".contains(&byte);
    !stands_alone(left) && !stands_alone(right) && is_operator(left) == is_operator(right)
}

/// Up to and with the closing quote.
fn copy_literal(bytes: &mut impl Iterator<Item = u8>, quote: u8, kept: &mut Vec<u8>) {
    while let Some(byte) = bytes.next() {
        kept.push(byte);
        if byte == quote {
            return;
        }
        if byte == b'\\' {
            kept.extend(bytes.next());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::without_layout;

    #[test]
    fn only_the_white_space_that_may_matter_stays() {
        for (code, kept) in [
            ("f( a + 1, \\\n  b );", "f(a+1,b);"),
            ("unsigned   int a - -b", "unsigned int a- -b"),
            ("jo\\\nined", "joined"),
            (r#"L "a \" ,  b" , ' '"#, r#"L "a \" ,  b",' '"#),
            (r#""never  closed \"#, r#""never  closed \"#),
        ] {
            assert_eq!(without_layout(code.as_bytes()), kept.as_bytes(), "{code}");
        }
    }
}
