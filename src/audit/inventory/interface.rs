//! What users see of the code: subcommands, flags, routes and environment variables, as the usual libraries declare them.

use super::code::LineIndex;
use super::*;
use crate::syntax::{self, Source, SymbolKind};

fn kebab(name: &str) -> String {
    parts(name).join("-")
}

fn quoted(text: &str) -> impl Iterator<Item = &str> {
    re!(r#""([^"\n]*)"|'([^'\n]*)'"#)
        .captures_iter(text)
        .filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()))
}

pub(super) fn read(
    path: &str,
    text: &str,
    source: &Source,
    symbols: &[syntax::Definition],
    lines: &LineIndex,
    out: &mut Vec<Definition>,
) {
    let at = |kind, name: &str, offset| Definition::new(kind, name, path, lines.at(offset));
    let each = |pattern: &'static regex::Regex| {
        pattern
            .captures_iter(text)
            .map(|found| (found.get(0).map_or(0, |whole| whole.start()), found))
    };

    let variables = re!(
        r#"(?:env::var(?:_os)?\(|[gG]etenv\(|LookupEnv\(|environ(?:\.get\(|\[)|env\[|\benv(?:var)? ?= ?|env!\(|\.env\()\s*["']([A-Z][A-Z0-9_]+)["']|\benv\.([A-Z][A-Z0-9_]+)\b"#
    );
    out.extend(each(variables).filter_map(|(offset, found)| {
        Some(at(
            DefinitionKind::Variable,
            found.get(1).or(found.get(2))?.as_str(),
            offset,
        ))
    }));

    for (offset, found) in each(re!(
        r#"(?:(@)?\b(\w+)\.|#\[)(?i-u:(get|post|put|patch|delete|route|all|handle|handlefunc))(?:<[^(]*>)?\(\s*["'`](?:([A-Z]+) )?(/[^"'`]*)["'`]"#
    )) {
        // A client calls `api.get("/x")` in the same words.
        let is_server = found.get(1).is_some()
            || found.get(2).is_none_or(|receiver| {
                re!(
                    r"(?i)^(app|r|e|f|mux|http|server|fastify|instance|\w*router|\w*routes?|group)$"
                )
                .is_match(receiver.as_str())
            });
        let method = found
            .get(4)
            .map_or(&found[3], |method| method.as_str())
            .to_uppercase();
        out.extend(is_server.then(|| Definition {
            within: vec![method],
            ..at(DefinitionKind::Route, &found[5], offset)
        }));
    }
    out.extend(
        each(re!(r#"\s\.route\(\s*"(/[^"]*)""#)).map(|(offset, found)| Definition {
            within: vec!["ROUTE".into()],
            ..at(DefinitionKind::Route, &found[1], offset)
        }),
    );

    let options = re!(
        r#"(?:add_argument|\.option|\.requiredOption|\bOption|\.flag)\(([^)]{0,200})|\.long\("([\w-]+)"\)|(?:[fF]lags\(\)|\bflag|\bfs)\.\w+\((?:&[\w.]+, *)?"([\w-]+)""#
    );
    for (offset, found) in each(options) {
        let declared = found
            .get(1)
            .into_iter()
            .flat_map(|arguments| quoted(arguments.as_str()).take(4))
            .filter(|text| text.starts_with('-'));
        let long = declared
            .flat_map(|text| re!(r"--([a-z][\w-]*)").captures_iter(text))
            .filter_map(|flag| flag.get(1));
        out.extend(
            long.chain(found.get(2))
                .chain(found.get(3))
                .map(|name| at(DefinitionKind::Flag, name.as_str(), offset)),
        );
    }
    let commands = re!(
        r#"(?:add_parser\(|\.command\(|\.alias\(|\bUse: *|\.subcommand\(\s*(?:clap::)?(?:Command::new|SubCommand::with_name)\()\s*["']([a-z][\w:-]*)"#
    );
    out.extend(
        each(commands).map(|(offset, found)| at(DefinitionKind::Subcommand, &found[1], offset)),
    );
    let open = re!(
        r"external_subcommand|DefaultGroup|register_commands|allowUnknownOption|parse_known_args|isDefault: true|command:\*"
    );
    out.extend(open.find(text).map(|found| Definition {
        traits: [Property::Open].into(),
        ..at(DefinitionKind::Subcommand, "*", found.start())
    }));

    if source.language == Language::Python || text.contains("clap") {
        let mut derives = (String::new(), "");
        for symbol in symbols
            .iter()
            .filter(|symbol| symbol.node.start_byte() < text.len())
        {
            let attributes = source.slice(symbol.nodes[0].start_byte()..symbol.node.start_byte());
            if symbol.kind == SymbolKind::Type {
                derives = (symbol.name().into(), attributes);
            }
            let owner = if symbol.path.contains(&derives.0) && derives.1.contains("derive") {
                derives.1
            } else {
                ""
            };
            out.extend(
                declared_by(source, symbol, attributes, owner)
                    .into_iter()
                    .map(|(kind, mut names, traits)| {
                        let name = names.remove(0);
                        Definition {
                            spellings: names,
                            traits,
                            ..Definition::new(kind, &name, path, symbol.lines())
                        }
                    }),
            );
        }
    }
}

/// What clap's derive, click or typer makes of a definition. The first name is its own, and the rest are aliases.
fn declared_by(
    source: &Source,
    symbol: &syntax::Definition,
    attributes: &str,
    owner: &str,
) -> Vec<(DefinitionKind, Vec<String>, BTreeSet<Property>)> {
    let own = |key: &regex::Regex| {
        key.captures(attributes)
            .map_or_else(|| kebab(symbol.name()), |found| found[1].to_owned())
    };
    let aliases = re!(r#"alias(?:es)? *[=(] *&?(\[[^\]]*\]|"[^"]*")"#)
        .captures_iter(attributes)
        .flat_map(|found| quoted(&found[1]).map(String::from).collect::<Vec<_>>());
    let group = |is_group: bool| is_group.then_some(Property::Group).into_iter().collect();
    let decorator = re!(r#"@[\w.]+\.(command|group)\b(?:\(\s*(?:name ?= ?)?["']([\w-]+))?"#)
        .captures(attributes);
    match (symbol.node.kind(), decorator) {
        ("enum_variant", _) if owner.contains("Subcommand") || owner.contains("Parser") => {
            vec![(
                DefinitionKind::Subcommand,
                std::iter::once(own(re!(r#"\bname = "([^"]+)""#)))
                    .chain(aliases)
                    .collect(),
                group(attributes.contains("subcommand")),
            )]
        }
        ("field_declaration", _)
            if re!(r"#\[(arg|clap|structopt)\([^\]]*\blong\b").is_match(attributes) =>
        {
            vec![(
                DefinitionKind::Flag,
                std::iter::once(own(re!(r#"\blong *[=(] *"([^"]+)""#)))
                    .chain(aliases)
                    .collect(),
                group(false),
            )]
        }
        ("function_definition", Some(decorator)) => {
            let name = decorator.get(2).map_or_else(
                || {
                    kebab(
                        re!(r"_(command|cmd|group)$")
                            .replace(symbol.name(), "")
                            .as_ref(),
                    )
                },
                |name| name.as_str().into(),
            );
            // typer makes a flag of each parameter with a default.
            let parameters = source.field(symbol.node, "parameters").unwrap_or_default();
            let flags = re!(r"(\w+) *:[^,=]*(?:\[[^=]*)?=")
                .captures_iter(parameters)
                .map(|found| (DefinitionKind::Flag, vec![kebab(&found[1])], group(false)));
            flags
                .chain([(
                    DefinitionKind::Subcommand,
                    vec![name],
                    group(&decorator[1] == "group"),
                )])
                .collect()
        }
        _ => Vec::new(),
    }
}
