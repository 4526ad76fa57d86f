//! How each kind of name is spelled. Each function is given one piece of code, and nothing else.

use super::Name;
use crate::audit::words::re;

/// Only these make a file of a word with a dot, which could as well be a field or a host.
const FILE_EXTENSIONS: [&str; 26] = [
    "rs", "py", "ts", "tsx", "js", "jsx", "mjs", "cjs", "go", "md", "mdx", "json", "toml", "yml",
    "yaml", "sh", "sql", "css", "html", "txt", "c", "h", "cpp", "java", "rb", "conf",
];

/// `./src/net.rs:10`, or `src/net/`.
pub fn path(code: &str) -> Option<Name> {
    let line_numbers = re!(r":\d+(-\d+)?$");
    let path = line_numbers.replace(code.trim_start_matches("./"), "");
    let is_folder = re!(r"^(\.?[\w-]+/)+$").is_match(&path);
    (is_folder || is_file(&path)).then(|| Name::Path {
        path: path.trim_end_matches('/').into(),
    })
}

fn is_file(path: &str) -> bool {
    let Some((stem, extension)) = path.rsplit_once('.') else {
        return false;
    };
    // Such as Node.js.
    let is_brand = || extension == "js" && re!(r"^[A-Z]\w+$").is_match(stem);
    let relative_path = re!(r"^(\.?[\w@-]+[\w.@-]*/)*\.?\w[\w.-]*$");
    FILE_EXTENSIONS.contains(&extension) && relative_path.is_match(stem) && !is_brand()
}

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
    ));
    identifier.is_match(word)
}

/// `sync`, or a package such as `@scope/name`.
pub fn word(code: &str) -> Option<Name> {
    let is_word = re!(r"^@?[a-z][\w/-]*$").is_match(code);
    is_word.then(|| Name::Word { word: code.into() })
}
