//! The things that a statement names, which are what the code can be searched for.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::audit::words::re;
use crate::catalog::vocabulary;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Name {
    Path {
        path: String,
    },
    Symbol {
        name: String,
    },
    /// Some program with the words and long flags after it. Only the code can tell whether it is ours.
    Command {
        program: String,
        words: Vec<String>,
        flags: Vec<String>,
    },
    Flag {
        name: String,
    },
    Variable {
        name: String,
    },
    /// `explicit` if it cannot be a program instead. `folder` is where the reader was told to go first.
    Script {
        runner: String,
        name: String,
        explicit: bool,
        folder: Option<String>,
    },
    Route {
        method: String,
        path: String,
    },
    /// A plain word in backticks, which may be anything.
    Word {
        word: String,
    },
}

vocabulary! {
    /// How a statement treats a name: as its very subject, in passing, as one possibility, as a thing of another time, or as something that is not to be.
    Role { Subject = "subject", Mentioned = "mentioned", Tentative = "tentative", Past = "past", Unwanted = "unwanted" }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Named {
    #[serde(flatten)]
    pub name: Name,
    pub role: Role,
}

const COMMON_TOOLS: &str = "cd ls cat echo cp mv rm mkdir touch chmod curl wget git sudo apt apt-get brew docker docker-compose pip pip3 pipx \
    source export set unset grep find tar unzip open which rustup code vim nano head tail sed awk if then fi for do done else go";
const PACKAGE_COMMANDS: &str = "install i ci add remove init create exec dlx publish link update upgrade audit pack list ls why view config global x outdated login version";

fn listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

fn path(token: &str) -> Option<Name> {
    let path = re!(r":\d+(-\d+)?$").replace(token.trim_start_matches("./"), "");
    let is_file = re!(r"^(\.?[\w@-]+[\w.@-]*/)*\.?\w[\w.-]*\.(rs|py|tsx?|jsx?|[mc]js|go|mdx?|json|toml|ya?ml|sh|sql|css|html|txt|c|h|cpp|java|rb|conf)$").is_match(&path);
    let is_folder = re!(r"^(\.?[\w-]+/)+$").is_match(&path);
    ((is_file || is_folder) && !re!(r"^[A-Z]\w+\.js$").is_match(&path)).then(|| Name::Path {
        path: path.trim_end_matches('/').into(),
    })
}

fn is_code_like(word: &str) -> bool {
    re!(r"^_*[a-z][a-z0-9]*(_[a-z0-9]+|[A-Z][A-Za-z0-9]+)+_*$|^_[a-z]+$|^[A-Z][a-z0-9]+([A-Z]+[a-z0-9]+)+$")
        .is_match(word)
}

/// The names in a line of shell. `folder` follows `cd` from line to line.
pub fn in_shell(line: &str, folder: &mut Option<String>) -> Vec<Name> {
    let mut names = Vec::new();
    let unquoted = re!(r#""[^"]*"|'[^']*'|\$\([^)]*\)"#).replace_all(line, "''");
    for command in re!(r"&&|\|\|| \| |;").split(unquoted.split(" #").next().unwrap_or_default()) {
        let mut words: Vec<&str> = command
            .split_whitespace()
            .skip_while(|word| ["export", "sudo", "time", "env"].contains(word))
            .collect();
        while let Some(assignment) = words
            .first()
            .and_then(|word| re!(r"^([A-Z][A-Z0-9_]+)=").captures(word))
        {
            names.push(Name::Variable {
                name: assignment[1].into(),
            });
            words.remove(0);
        }
        let is_word = |word: &&&str| re!(r"^[a-z][\w:-]*$").is_match(word);
        let skipped = match words[..] {
            ["uv" | "poetry" | "pipenv", "run", ..] => 2,
            [
                "npx" | "uvx" | "bash" | "sh" | "python" | "python3" | "node",
                ..,
            ] => 1,
            _ => 0,
        };
        let script = |runner: &str, name: &str, explicit| Name::Script {
            runner: runner.into(),
            name: name.into(),
            explicit,
            folder: folder.clone(),
        };
        match words[skipped..] {
            ["cd", to, ..] => *folder = Some(to.trim_matches(['.', '/']).into()),
            ["npm" | "pnpm" | "yarn" | "bun", "run", name, ..] if is_word(&&name) => {
                names.push(script("npm", name, true))
            }
            ["npm", name @ ("test" | "start"), ..] => names.push(script("npm", name, true)),
            ["pnpm" | "yarn", name, ..] if is_word(&&name) && !listed(PACKAGE_COMMANDS, name) => {
                names.push(script("npm", name, false))
            }
            [runner @ ("make" | "just"), name, ..] if is_word(&&name) => {
                names.push(script(runner, name, true))
            }
            [file, ..] if path(file).is_some() && (file.starts_with("./") || skipped > 0) => {
                names.extend(path(file))
            }
            ["cargo" | "npm" | "pnpm" | "yarn" | "uv", ..] => {}
            [program, ref rest @ ..]
                if re!(r"^(\./)?([\w-]+/)*[a-z][\w-]*$").is_match(program)
                    && !listed(COMMON_TOOLS, program) =>
            {
                let rest = &rest[..rest
                    .iter()
                    .position(|word| *word == "--")
                    .unwrap_or(rest.len())];
                let flags = rest.iter().filter_map(|word| {
                    Some(
                        re!(r"^\[?--([a-z][a-z0-9-]*[a-z0-9])(=|\]|$)").captures(word)?[1]
                            .to_owned(),
                    )
                });
                let words = rest
                    .iter()
                    .take_while(is_word)
                    .take(3)
                    .map(|&word| word.into())
                    .collect();
                names.push(Name::Command {
                    program: program.rsplit('/').next().unwrap_or(program).into(),
                    words,
                    flags: flags.collect(),
                });
            }
            _ => {}
        }
    }
    names
}

fn in_backticks(code: &str) -> Vec<Name> {
    let callable = re!(r"^(?:(?:pub|async|fn|def|func|function|class|struct) )*<?((?:\w+(?:::|\.|#))*\w+)(\(.*\)(?: *(?:->|:).*)?| */?>)?$").captures(code);
    if let Some(path) = path(code) {
        vec![path]
    } else if let Some(route) = re!(r"^(GET|POST|PUT|PATCH|DELETE) (/[^ ?]*)").captures(code) {
        vec![Name::Route {
            method: route[1].into(),
            path: route[2].into(),
        }]
    } else if code.starts_with('-') {
        re!(r"--([a-z][a-z0-9-]*[a-z0-9])\b")
            .captures_iter(code)
            .take(1)
            .map(|flag| Name::Flag {
                name: flag[1].into(),
            })
            .collect()
    } else if let Some(variable) =
        re!(r"^\$?\{?([A-Z][A-Z0-9]*(_[A-Z0-9]+)+|PORT|HOST)\}?(=\S*)?$").captures(code)
    {
        vec![Name::Variable {
            name: variable[1].into(),
        }]
    } else if let Some(found) = callable.filter(|found| {
        found.get(2).is_some()
            || found[1].contains("::")
            || found[1].split('.').any(is_code_like)
            || re!(r"^[A-Z][a-z]\w+$").is_match(code)
    }) {
        vec![Name::Symbol {
            name: found[1].into(),
        }]
    } else if re!(r"^@?[a-z][\w/-]*$").is_match(code) {
        vec![Name::Word { word: code.into() }]
    } else if re!(r"^[\w./-]+ [\w-]").is_match(code) {
        in_shell(code, &mut None)
    } else {
        Vec::new()
    }
}

/// From the words around a name, within its clause.
fn role(before: &str, after: &str) -> Role {
    let clause = re!(r"[.;] | — | – ")
        .split(before)
        .last()
        .unwrap_or_default()
        .to_lowercase();
    let near = &clause[clause.floor_char_boundary(clause.len().saturating_sub(70))..];
    if re!(r"(^|\d |\] )(remove|delete|drop) (the |unused |old )*$|\b(must|shall|does|do|will) not (use|provide|include|support|expose|offer|have|accept|depend on) (the |an? |any )?$").is_match(&clause) && !after.contains(" from ") {
        Role::Unwanted
    } else if re!(r"\b(no|not|never|without|instead of|rather than|remov\w+|delet(ed|ing)|replac\w+|renam\w+|mov(e|ed)|old|legacy|deprecated|former\w*|previous\w*|was|future|planned)\b").is_match(near)
        || re!(r"^ *(→|->)|^[^.]{0,40}\b(removed|deprecated|renamed|no longer|not needed|planned|coming soon|not yet)\b").is_match(after)
    {
        Role::Past
    } else if re!(r"\b(e\.g|example|such as|like|or|if|unless|optional\w*|your|own|would|could|might)\b").is_match(near) || re!(r"^\)? *\(?(or|if|optional)\b").is_match(after) {
        Role::Tentative
    } else if near.trim_matches(|c: char| !c.is_alphabetic()).is_empty()
        || re!(r"\b(create|implement|add|define|write|build|introduce|export|expose|provide|extend|update)s?( (an?|the|new|struct|class|function|method|module|component|hook|helper|file))* $").is_match(near)
    {
        Role::Subject
    } else {
        Role::Mentioned
    }
}

pub fn in_prose(text: &str) -> Vec<Named> {
    let mut names: Vec<Named> = Vec::new();
    let candidates = re!(
        r"`([^`]+)`|\b(?:GET|POST|PUT|PATCH|DELETE) /[\w/:{}.-]*[\w}]|[\w.@~$<{*/:-]*[\w-][/._(][\w/.()-]*|\b[A-Z][a-z]+[A-Z]\w+ (?:struct|class|enum|trait|interface|component)\b| --[a-z][a-z-]+"
    );
    for found in candidates.captures_iter(text).take(40) {
        let whole = found.get(0).expect("a match has a whole");
        let bare = whole.as_str().trim().trim_end_matches(['.', ':']);
        let bare = if bare.contains('(') {
            bare
        } else {
            bare.trim_end_matches([')', '.'])
        };
        let found = match found.get(1) {
            Some(code) => in_backticks(code.as_str().trim()),
            None if bare.starts_with(char::is_uppercase)
                && bare.contains(' ')
                && !bare.contains('/') =>
            {
                in_backticks(bare.split(' ').next().unwrap_or(bare))
            }
            None if bare.ends_with("()")
                || bare.contains(['/', '_'])
                || bare.starts_with("--")
                || path(bare).is_some() =>
            {
                in_backticks(bare)
            }
            None => Vec::new(),
        };
        for name in found
            .into_iter()
            .filter(|name| whole.as_str().starts_with('`') || !matches!(name, Name::Word { .. }))
        {
            if !names.iter().any(|known| known.name == name) {
                names.push(Named {
                    name,
                    role: role(&text[..whole.start()], &text[whole.end()..]),
                });
            }
        }
    }
    names
}
