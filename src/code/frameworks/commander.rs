//! commander, and the libraries whose `.command("name")` and `.option("--flag")` read the same.
//!
//! Those include cac, yargs and, where they are given a name, click's and typer's decorators.

use super::{declare_any_command, declare_command, declare_dashed_flags};
use crate::code::{Declaration, Declared};
use crate::syntax::Outline;

pub fn read(outline: &Outline, out: &mut Vec<Declaration>) {
    for call in &outline.calls {
        let is_method = call.receiver.is_some();
        match call.name.as_str() {
            "option" | "requiredOption" | "flag" if is_method => declare_dashed_flags(call, out),
            "Option" => declare_dashed_flags(call, out),
            "command" | "alias" if is_method => declare_command(call.first_text(), call.line, out),
            _ => {}
        }
        // A listener for unknown commands takes any word.
        if call.first_text() == Some("command:*") {
            out.push(Declaration::at_line(Declared::AnyCommand, "*", call.line));
        }
    }
    declare_any_command(outline, &["allowUnknownOption"], out);
    // `isDefault` is a common name, and means a default command only beside a command.
    if outline.calls.iter().any(|call| call.name == "command") {
        declare_any_command(outline, &["isDefault"], out);
    }
}

#[cfg(test)]
mod tests {
    use crate::code::frameworks::described;

    #[test]
    fn chained_commands_and_options_are_read() {
        let code = r#"
program
  .command("serve <port>")
  .alias("s")
  .requiredOption("-c, --config <file>", "Where settings are")
  .addOption(new Option("--no-color"));
program.on("command:*", suggest);
command("not-ours");
"#;
        let declared = [
            "subcommand serve",
            "subcommand s",
            "flag config",
            "flag no-color",
            "anycommand *",
        ];
        assert_eq!(described("a.js", code), declared);
    }
}
