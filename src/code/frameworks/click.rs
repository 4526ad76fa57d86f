//! Python's click and typer, which make a command of each decorated function.

use super::{declare_any_command, derived_name};
use crate::code::{Declaration, Declared};
use crate::syntax::{Call, Definition, Outline};

/// click drops these from the end of a function's name.
const DROPPED_ENDINGS: [&str; 3] = ["_command", "_cmd", "_group"];
/// With click-default-group any word goes to the default command, and plug-ins bring commands.
const SIGNS_OF_ANY_COMMAND: [&str; 3] = [
    "DefaultGroup",
    "load_setuptools_entrypoints",
    "with_plugins",
];

pub fn read(outline: &Outline, out: &mut Vec<Declaration>) {
    declare_any_command(outline, &SIGNS_OF_ANY_COMMAND, out);
    // typer mounts one application in another, under the name that it is given there.
    for call in outline.calls.iter().filter(|call| call.name == "add_typer") {
        if let Some(name) = call.argument("name").and_then(|name| name.texts.first()) {
            out.push(Declaration::at_line(
                Declared::CommandGroup,
                name,
                call.line,
            ));
        }
    }
    for function in &outline.definitions {
        let is_command = |decorator: &&Call| {
            decorator.receiver.is_some() && matches!(decorator.name.as_str(), "command" | "group")
        };
        if let Some(decorator) = function.attributes.iter().find(is_command) {
            read_command(function, decorator, out);
        }
    }
}

fn read_command(function: &Definition, decorator: &Call, out: &mut Vec<Declaration>) {
    // typer makes a flag of each annotated parameter that has a default.
    for parameter in &function.signature.parameters {
        if parameter.has_default && !parameter.type_name.is_empty() {
            out.push(Declaration::new(
                Declared::Flag,
                &derived_name(&parameter.name),
                function.lines,
            ));
        }
    }
    let by_keyword = decorator
        .argument("name")
        .and_then(|name| name.texts.first());
    let name = match decorator.first_text().or(by_keyword.map(String::as_str)) {
        Some(given) => given.to_owned(),
        None => {
            let own = function.name();
            let shortened = DROPPED_ENDINGS
                .iter()
                .find_map(|ending| own.strip_suffix(ending));
            derived_name(shortened.unwrap_or(own))
        }
    };
    let what = if decorator.name == "group" {
        Declared::CommandGroup
    } else {
        Declared::Subcommand
    };
    out.push(Declaration::new(what, &name, function.lines));
}

#[cfg(test)]
mod tests {
    use crate::code::frameworks::described;

    #[test]
    fn click_names_commands_after_their_functions() {
        let code = r#"
@cli.group()
def user_keys_group(): pass

@user_keys_group.command(name="ls")
@click.option("-a", "--all")
def list_keys(all=False): pass
"#;
        assert_eq!(
            described("a.py", code),
            ["flag all", "commandgroup user-keys", "subcommand ls"]
        );
    }

    #[test]
    fn typer_names_a_group_where_it_is_added() {
        let code = "app.add_typer(keys.app, name='keys')\n";
        assert_eq!(described("a.py", code), ["commandgroup keys"]);
    }

    #[test]
    fn typer_makes_flags_of_parameters() {
        let code = "@app.command()\ndef sync(path: str, dry_run: bool = False): pass\n";
        assert_eq!(described("a.py", code), ["flag dry-run", "subcommand sync"]);
    }
}
