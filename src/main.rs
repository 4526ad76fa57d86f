//! The `git claims` command.

// A catalog is many small strings, and glibc's allocator took a fifth of the hook's time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    git_claims::run()
}
