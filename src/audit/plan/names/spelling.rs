//! How each kind of name is spelled. Each function is given one piece of code, and nothing else.

use super::Name;
use crate::audit::words::re;

/// `GET /users`, with or without a query.
pub fn route(code: &str) -> Option<Name> {
    let route = re!(r"^(GET|POST|PUT|PATCH|DELETE) (/[^ ?]*)").captures(code)?;
    Some(Name::Route {
        method: route[1].into(),
        path: route[2].into(),
    })
}

/// The first in `-n, --dry-run`.
pub fn long_flag(code: &str) -> Option<Name> {
    let flag = re!(r"--([a-z][a-z0-9-]*[a-z0-9])\b").captures(code)?;
    Some(Name::Flag {
        name: flag[1].into(),
    })
}

/// `APP_HOME`, `${APP_HOME}` or `APP_HOME=/srv`.
pub fn variable(code: &str) -> Option<Name> {
    // One word in capitals is more often an acronym, but for two that any server reads.
    let variable = re!(r"^\$?\{?([A-Z][A-Z0-9]*(_[A-Z0-9]+)+|PORT|HOST)\}?(=\S*)?$");
    Some(Name::Variable {
        name: variable.captures(code)?[1].into(),
    })
}

/// `retry()`, `net::retry`, `max_tries`, `Client` or `<Button />`.
pub fn symbol(code: &str) -> Option<Name> {
    let declaration = re!(concat!(
        r"^((pub|async|fn|def|func|function|class|struct) )*<?",
        r"(?<name>(\w+(::|\.|#))*\w+)",
        // Parameters and a result, or the end of a tag.
        r"(?<tail>\(.*\)( *(->|:).*)?| */?>)?$",
    ));
    let found = declaration.captures(code)?;
    let name = &found["name"];
    let is_symbol = found.name("tail").is_some()
        || name.contains("::")
        || name.split('.').any(is_identifier)
        || re!(r"^[A-Z][a-z]\w+$").is_match(code);
    is_symbol.then(|| Name::Symbol { name: name.into() })
}

/// Whether it is spelled as no English word is.
fn is_identifier(word: &str) -> bool {
    let identifier = re!(concat!(
        r"^_*[a-z][a-z0-9]*(_[a-z0-9]+|[A-Z][A-Za-z0-9]+)+_*$", // snake_case or camelCase
        r"|^_[a-z]+$",                                          // _private
        r"|^[A-Z][a-z0-9]+([A-Z]+[a-z0-9]+)+$",                 // PascalCase
        r"|^[A-Z]{3,}[a-z]{2}[A-Za-z0-9]*$",                    // HTTPClient
    ));
    identifier.is_match(word)
}

/// `sync`, or a package such as `@scope/name`.
pub fn word(code: &str) -> Option<Name> {
    let is_word = re!(r"^@?[a-z][\w/-]*$").is_match(code);
    is_word.then(|| Name::Word { word: code.into() })
}
