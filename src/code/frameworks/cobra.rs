//! Go's cobra, with pflag and the standard `flag` package.

use super::declare_command;
use crate::code::{Declaration, Declared};
use crate::syntax::{Call, Outline};

pub fn read(outline: &Outline, out: &mut Vec<Declaration>) {
    for call in &outline.calls {
        if let Some(name) = flag_name(call) {
            out.push(Declaration::at_line(Declared::Flag, name, call.line));
        }
    }
    for literal in &outline.literals {
        if literal.key.as_deref() == Some("Use") {
            declare_command(Some(&literal.text), literal.line, out);
        }
    }
}

fn flag_name(call: &Call) -> Option<&str> {
    let receiver = call.receiver.as_deref()?;
    // Only exported names: `fs` is also Node's file system, whose functions are in lower case.
    let is_flag_set = matches!(receiver, "flag" | "pflag" | "flags" | "fs" | "flagSet")
        || receiver.ends_with("Flags");
    if !is_flag_set || !call.name.starts_with(char::is_uppercase) {
        return None;
    }
    // `StringVar` takes the variable first, and `String` does not.
    let name = call
        .arguments
        .iter()
        .take(2)
        .find_map(|argument| argument.text())?;
    let is_word = name
        .chars()
        .all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter));
    (is_word && !name.is_empty()).then_some(name)
}

#[cfg(test)]
mod tests {
    use crate::code::frameworks::described;

    #[test]
    fn commands_and_flag_sets_are_read() {
        let code = r#"package main
var serve = &cobra.Command{Use: "serve [port]", Short: "start"}
func init() {
    serve.PersistentFlags().StringVarP(&home, "home", "H", "", "Where")
    pflag.Bool("dry-run", false, "Only say")
}
"#;
        assert_eq!(
            described("a.go", code),
            ["flag home", "flag dry-run", "subcommand serve"]
        );
        assert_eq!(described("a.js", "fs.mkdirSync('out')"), [""; 0]);
    }
}
