//! Reads from tokens what code falls back on, as in `env.PORT ?? 80`.

use super::outline::Fallback;
use super::tokens::{Token, TokenKind};

/// Room for a chain that parses the name's value first. It also bounds the work for each name.
const MAX_CHAIN_TOKENS: usize = 48;

/// Only for names in capitals, which is how settings are spelled.
pub fn read(tokens: &[Token]) -> Vec<Fallback> {
    let mut fallbacks = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if !is_in_capitals(token) {
            continue;
        }
        let end = tokens.len().min(index + MAX_CHAIN_TOKENS);
        if let Some(rest) = after_operator(&tokens[index + 1..end]) {
            let value = expression(rest).iter().map(Token::text).collect();
            fallbacks.push(Fallback {
                name: token.value(),
                value,
                line: token.line,
            });
        }
    }
    fallbacks
}

fn is_in_capitals(token: &Token) -> bool {
    let is_allowed = |byte: &u8| byte.is_ascii_uppercase() || b"_0123456789\"'".contains(byte);
    matches!(token.kind, TokenKind::Name | TokenKind::String) && token.bytes.iter().all(is_allowed)
}

/// What follows the `or` of whichever language, looking through the calls that read the name.
fn after_operator<'t, 'd>(mut tokens: &'t [Token<'d>]) -> Option<&'t [Token<'d>]> {
    loop {
        let (first, rest) = tokens.split_first()?;
        tokens = match (first.bytes, rest) {
            (b"||" | b"??" | b"?:" | b"or", _) => return Some(rest),
            (b")" | b"]" | b"!", _) => rest,
            // The base in `parseInt(env.PORT, 10)`.
            (b",", [base, rest @ ..]) if base.is("10") => rest,
            (b".", [method, opening, arguments @ ..]) if opening.is("(") => {
                if method.bytes.starts_with(b"unwrap_or") || method.is("orElse") {
                    return Some(without_closure_head(arguments));
                }
                arguments.get(expression(arguments).len() + 1..)?
            }
            _ => return None,
        };
    }
}

fn without_closure_head<'t, 'd>(tokens: &'t [Token<'d>]) -> &'t [Token<'d>] {
    match tokens {
        [bars, rest @ ..] if bars.is("||") => rest,
        [bar, _, _, rest @ ..] if bar.is("|") => rest,
        _ => tokens,
    }
}

/// Up to a comma, a semicolon, a bracket that it did not open, or the next statement.
fn expression<'t, 'd>(tokens: &'t [Token<'d>]) -> &'t [Token<'d>] {
    let mut depth = 0_usize;
    for (index, token) in tokens.iter().enumerate() {
        match token.bytes {
            b"(" | b"[" | b"{" => depth += 1,
            b")" | b"]" | b"}" | b"," | b";" if depth == 0 => return &tokens[..index],
            b")" | b"]" | b"}" => depth -= 1,
            _ if depth == 0 && token.is_word() && token.line > tokens[0].line => {
                return &tokens[..index];
            }
            _ => {}
        }
    }
    tokens
}

#[cfg(test)]
mod tests {
    use crate::syntax::{Language, Outline};

    #[test]
    fn each_language_has_its_own_or() {
        for (path, code, value) in [
            (
                "a.js",
                "let a = parseInt(env.PORT, 10) || 8 * 10\nrun()",
                "8*10",
            ),
            (
                "a.ts",
                "f({ a: Number(env['PORT'] ?? '80'), b: 1 })",
                "'80'",
            ),
            ("a.py", "a = int(os.getenv('PORT') or 80)", "80"),
            (
                "a.rs",
                "fn f() { var(\"PORT\").ok().and_then(|a| n(a)).unwrap_or(80) }",
                "80",
            ),
            (
                "a.rs",
                "fn f() { var(\"PORT\").unwrap_or_else(|_| \"80\".into()) }",
                "\"80\".into()",
            ),
        ] {
            let outline = Outline::read(Language::of(path).unwrap(), code.as_bytes());
            let found = outline.fallbacks.iter().map(|it| (&*it.name, &*it.value));
            assert_eq!(Vec::from_iter(found), [("PORT", value)], "{code}");
        }
    }
}
