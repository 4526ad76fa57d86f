//! The `git claims` command.

fn main() -> std::process::ExitCode {
    git_claims::run()
}
