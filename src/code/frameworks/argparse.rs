//! Python's argparse.

use super::{declare_any_command, declare_command, declare_dashed_flags};
use crate::code::Declaration;
use crate::syntax::Outline;

pub fn read(outline: &Outline, out: &mut Vec<Declaration>) {
    for call in &outline.calls {
        match call.name.as_str() {
            "add_argument" => declare_dashed_flags(call, out),
            "add_parser" => declare_command(call.first_text(), call.line, out),
            _ => {}
        }
    }
    declare_any_command(outline, &["parse_known_args"], out);
}

#[cfg(test)]
mod tests {
    use crate::code::frameworks::described;

    #[test]
    fn parsers_and_arguments_are_read() {
        let code = r#"
sync = commands.add_parser("sync", help="Like --fetch")
sync.add_argument("-n", "--dry-run", help="--force does not apply")
sync.add_argument("path")
# sync.add_argument("--old")
parser.parse_known_args()
"#;
        assert_eq!(
            described("a.py", code),
            ["subcommand sync", "flag dry-run", "anycommand *"]
        );
    }
}
