//! Whether a function's body does anything.

use super::Language;
use super::outline::Effect;
use super::tokens::{Token, TokenKind};

/// What returning a constant or logging is made of in most languages.
const IDLE_WORDS: [&str; 12] = [
    "return", "true", "false", "null", "nil", "new", "default", "format", "print", "println",
    "log", "warn",
];

/// `gives_up_at` says whether a panic or throw starts at an offset.
pub fn effect(language: Language, body: &[Token], gives_up_at: impl Fn(usize) -> bool) -> Effect {
    let first_word = body
        .iter()
        .find(|token| token.is_word() && !token.is("return"));
    if first_word.is_some_and(|word| gives_up_at(word.start)) {
        return Effect::GivesUp;
    }
    let mut string_end = 0;
    for (index, token) in body.iter().enumerate() {
        if token.kind == TokenKind::String {
            string_end = string_end.max(token.end());
        }
        // Putting a value into a message is no work.
        let is_code = token.is_word() && token.start >= string_end;
        if is_code && !is_idle(language, token, body.get(index + 1)) {
            return Effect::Works;
        }
    }
    Effect::Nothing
}

fn is_idle(language: Language, word: &Token, next: Option<&Token>) -> bool {
    // `let _ = _unused;` quiets a warning, but `_helper()` is a call.
    let is_unused_name = word.bytes.starts_with(b"_") && !next.is_some_and(|next| next.is("("));
    let mut idle_words = IDLE_WORDS.iter().chain(language.entry().idle_words);
    is_unused_name || idle_words.any(|idle| word.is(idle))
}
