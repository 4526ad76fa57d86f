//! The values that code gives to flags, environment variables and constants.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::DefinitionKind;
use crate::audit::words::re;
use crate::code::{CodeFile, FileClass};
use crate::syntax::{Argument, Call, Definition, SymbolKind};

#[derive(Clone, Serialize, Deserialize)]
pub struct GivenValue {
    /// A flag is named without its dashes.
    pub name: String,
    pub giver: Giver,
    /// An expression. It is empty where there is none, or it is too long to be a plain value.
    pub code: String,
    pub path: String,
    pub line: u32,
}

/// What gives a name its value.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Giver {
    FlagDefault,
    /// For an environment variable that is not set.
    VariableDefault,
    Constant,
    /// A sample of settings, a container file or a script. What it sets, a document may well call
    /// the default.
    Deployment,
}

impl Giver {
    pub fn kind(self) -> DefinitionKind {
        match self {
            Self::FlagDefault => DefinitionKind::Flag,
            Self::VariableDefault | Self::Deployment => DefinitionKind::Variable,
            Self::Constant => DefinitionKind::Symbol,
        }
    }
}

/// Puts a constant's value in place of its name.
pub(super) fn with_constants(mut values: Vec<GivenValue>) -> Vec<GivenValue> {
    let mut constants: FxHashMap<String, Option<String>> = FxHashMap::default();
    for value in values.iter().filter(|it| it.giver == Giver::Constant) {
        let known = constants.entry(value.name.clone());
        // Which of two namesakes is meant, only the imports could tell.
        known
            .and_modify(|it| *it = None)
            .or_insert(Some(value.code.clone()));
    }
    for value in &mut values {
        if let Some(Some(code)) = constants.get(&value.code) {
            value.code.clone_from(code);
        }
    }
    values
}

pub(super) fn in_file(file: &CodeFile) -> Vec<GivenValue> {
    if file.class == FileClass::Test {
        return Vec::new();
    }
    let mut values = FileValues {
        file,
        found: Vec::new(),
    };
    if matches!(file.language_name(), "" | "shell") {
        values.read_deployment();
    } else if file.class == FileClass::Product && !is_tooling(&file.path) {
        values.read_source();
    }
    values.found
}

/// Its flags and variables are not those that the product's documents describe.
fn is_tooling(path: &str) -> bool {
    re!(r"(^|/)(scripts?|tools|hack|\.[\w-]+)/|\.config\.[cm]?[jt]s$").is_match(path)
}

struct FileValues<'f> {
    file: &'f CodeFile,
    found: Vec<GivenValue>,
}

impl FileValues<'_> {
    fn add(&mut self, name: &str, giver: Giver, code: Option<&str>, line: u32) {
        self.found.push(GivenValue {
            name: name.into(),
            giver,
            code: code.unwrap_or_default().into(),
            path: self.file.path.clone(),
            line,
        });
    }

    /// `NAME=3`, `NAME: 3` and `${NAME:-3}` look alike in all of these formats.
    fn read_deployment(&mut self) {
        let setting = re!(r#"\b([A-Z][A-Z0-9_]+)(?::-|: ?| ?= ?| )["']?([\w./][^\s"'},]*)"#);
        let of_settings = re!(r"(?i)env|docker|\.(ya?ml|properties|toml|ini|conf|sh)$");
        if !of_settings.is_match(&self.file.path) {
            return;
        }
        for (line, text) in (1..).zip(self.file.text.lines()) {
            for found in setting.captures_iter(text.trim_start_matches("ENV ")) {
                let quoted = format!("'{}'", &found[2]);
                self.add(&found[1], Giver::Deployment, Some(&quoted), line);
            }
        }
    }

    fn read_source(&mut self) {
        let outline = &self.file.outline;
        for fallback in &outline.fallbacks {
            let code = Some(fallback.value.as_str());
            self.add(&fallback.name, Giver::VariableDefault, code, fallback.line);
        }
        for call in &outline.calls {
            if let Some((name, default)) = variable_with_default(call) {
                self.add(
                    name,
                    Giver::VariableDefault,
                    default.code.as_deref(),
                    call.line,
                );
            } else if let Some((name, default)) = flag(call) {
                let code = default.and_then(|it| it.code.as_deref());
                self.add(name, Giver::FlagDefault, code, call.line);
            }
        }
        // A type's members follow it directly.
        let mut prefix = None;
        for definition in &outline.definitions {
            match definition.kind {
                SymbolKind::Type => prefix = self.prefix_of_settings(definition),
                SymbolKind::Value | SymbolKind::Member => {
                    let is_member = !definition.owners().is_empty();
                    self.read_definition(definition, prefix.as_deref().filter(|_| is_member));
                }
                _ => {}
            }
        }
    }

    /// Pydantic fills each field of such a class from the variable with this prefix and its name.
    fn prefix_of_settings(&self, class: &Definition) -> Option<String> {
        if !class.supertypes.iter().any(|name| name == "BaseSettings") {
            return None;
        }
        // It is given in one of three ways, and in each it is the text that ends as prefixes do.
        let lines = class.lines.start..=class.lines.end;
        let mut literals = self.file.outline.literals.iter();
        let prefix = literals
            .find(|it| lines.contains(&it.line) && re!(r"^[A-Za-z]\w*_$").is_match(&it.text));
        Some(prefix.map(|it| it.text.clone()).unwrap_or_default())
    }

    /// `prefix` is given for a member of a class of settings.
    fn read_definition(&mut self, definition: &Definition, prefix: Option<&str>) {
        let name = definition.name();
        let code = definition.value.as_deref();
        let line = definition.lines.start;
        if let Some(attribute) = definition.attributes.iter().find(|it| is_claps(it)) {
            self.read_clap_field(name, attribute);
        } else if let Some(prefix) = prefix {
            let field = code.and_then(|code| re!(r"^Field\((?:default=)?([^,)]+)").captures(code));
            let code = field
                .and_then(|found| found.get(1))
                .map(|it| it.as_str())
                .or(code);
            let variable = format!("{prefix}{name}").to_uppercase();
            self.add(&variable, Giver::VariableDefault, code, line);
        } else if !name.contains(char::is_lowercase) {
            self.add(name, Giver::Constant, code, line);
        }
    }

    fn read_clap_field(&mut self, field: &str, attribute: &Call) {
        let text_of = |key| attribute.argument(key)?.texts.first();
        let default = attribute.argument("default_value");
        let default = default.or_else(|| attribute.argument("default_value_t"));
        let code = default.and_then(|it| it.code.as_deref());
        let name = text_of("long")
            .cloned()
            .unwrap_or_else(|| field.replace('_', "-"));
        self.add(&name, Giver::FlagDefault, code, attribute.line);
        if let Some(variable) = text_of("env") {
            self.add(variable, Giver::VariableDefault, code, attribute.line);
        }
    }
}

fn is_claps(attribute: &Call) -> bool {
    matches!(attribute.name.as_str(), "arg" | "clap" | "structopt")
        && attribute.argument("long").is_some()
}

/// `getenv("PORT", 80)`, `environ.get("PORT", default=80)`, or a project's own `envInt(…)`.
fn variable_with_default(call: &Call) -> Option<(&str, &Argument)> {
    let name = call.first_text()?;
    let default = call.argument("default").or(call.arguments.get(1))?;
    let reads = match call.receiver.as_deref() {
        Some("environ" | "env" | "ENV") => re!(r"^(get|fetch|int|float|bool|str)$"),
        // `command.env("A", "1")` sets one.
        Some(_) => re!(r"(?i)^(get|read|lookup)\w*env"),
        None => re!(r"(?i)^_?(env|(get|read|parse|lookup|int|bool|str|optional)\w*env)"),
    };
    reads.is_match(&call.name).then_some((name, default))
}

/// The long flag that a call declares, and its default if it has one.
fn flag(call: &Call) -> Option<(&str, Option<&Argument>)> {
    let arguments = &call.arguments;
    let go_type = re!(r"^(String|Int|Int64|Uint|Float64|Duration)(Var)?P?$");
    if go_type.is_match(&call.name) && arguments.len() >= 3 {
        // The default comes last but for the help.
        let name = arguments.iter().take(2).find_map(Argument::text)?;
        return Some((name, arguments.get(arguments.len() - 2)));
    }
    let by_position = match call.name.as_str() {
        "add_argument" => None,
        // Commander: the flags, the help, maybe a parser, and the default.
        "option" => arguments
            .last()
            .filter(|it| arguments.len() > 2 && it.name.is_none()),
        // Typer.
        "Option" => arguments.first().filter(|it| !is_dashed(it)),
        _ => return None,
    };
    let mut flags = arguments
        .iter()
        .filter(|it| is_dashed(it))
        .filter_map(Argument::text);
    let name = flags.find_map(|text| re!(r"--([a-z][\w-]*)").captures(text)?.get(1))?;
    let by_position = by_position.filter(|it| !is_dashed(it));
    Some((name.as_str(), call.argument("default").or(by_position)))
}

fn is_dashed(argument: &Argument) -> bool {
    argument.text().is_some_and(|text| text.starts_with('-'))
}

#[cfg(test)]
mod tests {
    use crate::code::Codebase;

    #[test]
    fn each_library_has_its_own_place_for_a_default() {
        for (path, code, expected) in [
            (
                "a.py",
                "p.add_argument('-t', '--tries', type=int, default=5)",
                "tries 5",
            ),
            (
                "a.py",
                "def f(n=typer.Option(5, '--tries', help='h')): pass",
                "tries 5",
            ),
            ("a.py", "f(os.environ.get('TRIES', '5'))", "TRIES '5'"),
            (
                "a.py",
                "class S(BaseSettings):\n    tries: int = Field(default=5)",
                "TRIES 5",
            ),
            (
                "a.js",
                "app.option('-t, --tries <n>', 'How often', parse, 5)",
                "tries 5",
            ),
            (
                "a.py",
                "class S(BaseSettings):\n n: int = 5\n class Config:\n  env_prefix = 'app_'",
                "APP_N 5",
            ),
            ("a.js", "child.env('TRIES', '5')", ""),
            (
                "a.go",
                "package a\nfunc f() { fs.IntVarP(&n, \"tries\", \"t\", 5, \"h\") }",
                "tries 5",
            ),
            (
                "a.rs",
                "struct A { #[arg(long, default_value_t = 5)] max_n: u8 }",
                "max-n 5",
            ),
            ("a.py", "N = 5\nf(getenv('TRIES', N))", "TRIES 5, N 5"),
            ("compose.yml", "- TRIES=${TRIES:-5}", "TRIES '5'"),
            ("scripts/a.py", "TRIES = 5", ""),
        ] {
            let file = &Codebase::of(&[(path, code)]).files[0];
            let values = super::with_constants(super::in_file(file));
            let found = values.iter().map(|it| format!("{} {}", it.name, it.code));
            assert_eq!(Vec::from_iter(found).join(", "), expected, "{code}");
        }
    }
}
