//! Rust's clap and structopt, through the derive and through the builder.

use super::{declare_any_command, declare_command, derived_name};
use crate::code::{Declaration, Declared};
use crate::syntax::{Argument, Definition, Outline, SymbolKind};

pub fn read(outline: &Outline, out: &mut Vec<Declaration>) {
    read_builder(outline, out);
    declare_any_command(
        outline,
        &["external_subcommand", "allow_external_subcommands"],
        out,
    );
    // A type's members follow it directly.
    let mut latest_type = None;
    for definition in &outline.definitions {
        match definition.kind {
            SymbolKind::Type => latest_type = Some(definition),
            SymbolKind::Member => out.extend(read_member(definition, latest_type)),
            _ => {}
        }
    }
}

fn read_builder(outline: &Outline, out: &mut Vec<Declaration>) {
    for call in &outline.calls {
        let is_subcommand = call.within.as_deref() == Some("subcommand");
        match (call.name.as_str(), call.first_text()) {
            ("long", Some(name)) if call.receiver.is_some() => {
                out.push(Declaration::at_line(Declared::Flag, name, call.line));
            }
            ("new", name) if is_subcommand && call.has_receiver("Command") => {
                declare_command(name, call.line, out)
            }
            ("with_name", name) if is_subcommand && call.has_receiver("SubCommand") => {
                declare_command(name, call.line, out);
            }
            _ => {}
        }
    }
}

fn read_member(member: &Definition, latest_type: Option<&Definition>) -> Option<Declaration> {
    let settings: Vec<&Argument> = member
        .attributes
        .iter()
        .filter(|attribute| {
            matches!(
                attribute.name.as_str(),
                "arg" | "command" | "clap" | "structopt"
            )
        })
        .flat_map(|attribute| &attribute.arguments)
        .collect();
    let setting = |name: &str| {
        settings
            .iter()
            .find(|setting| setting.name.as_deref() == Some(name))
    };
    let is_variant = member.name().starts_with(char::is_uppercase);

    let (what, given_name) = if !is_variant {
        (Declared::Flag, setting("long")?.texts.first())
    } else if latest_type
        .is_some_and(|owner| owner.path == member.owners() && lists_commands(owner))
    {
        let what = if setting("subcommand").is_some() {
            Declared::CommandGroup
        } else {
            Declared::Subcommand
        };
        (what, setting("name").and_then(|name| name.texts.first()))
    } else {
        return None;
    };
    let name = given_name
        .cloned()
        .unwrap_or_else(|| derived_name(member.name()));
    let aliases = settings
        .iter()
        .filter(|setting| is_alias(setting))
        .flat_map(|setting| setting.texts.clone());
    Some(Declaration {
        aliases: aliases.collect(),
        ..Declaration::new(what, &name, member.lines)
    })
}

fn lists_commands(owner: &Definition) -> bool {
    let mut derives = owner
        .attributes
        .iter()
        .filter(|attribute| attribute.name == "derive");
    derives.any(|derive| {
        derive.argument("Subcommand").is_some() || derive.argument("Parser").is_some()
    })
}

fn is_alias(setting: &Argument) -> bool {
    matches!(
        setting.name.as_deref(),
        Some("alias" | "aliases" | "visible_alias" | "visible_aliases")
    )
}

#[cfg(test)]
mod tests {
    use crate::code::frameworks::described;

    #[test]
    fn the_derive_is_read() {
        let code = r#"
#[derive(Debug, clap::Subcommand)]
enum Command {
    #[command(visible_aliases = ["ls"])]
    ListAll {
        #[arg(short, long)]
        dry_run: bool,
        #[arg(long = "out")]
        output: String,
        path: String,
    },
    #[command(subcommand, name = "cfg")]
    Config(Config),
}
enum Colour { Red }
"#;
        let declared = [
            "subcommand list-all ls",
            "flag dry-run",
            "flag out",
            "commandgroup cfg",
        ];
        assert_eq!(described("a.rs", code), declared);
    }

    #[test]
    fn the_builder_is_read() {
        let code = r#"fn cli() {
    Command::new("tool").subcommand(Command::new("push").arg(Arg::new("f").long("force")));
}"#;
        assert_eq!(described("a.rs", code), ["subcommand push", "flag force"]);
    }
}
