//! The MCP server, with a real client.

use crate::sandbox::{RETRY, Sandbox, project};
use crate::signatures::use_key;

#[test]
#[ignore = "needs ssh-keygen, and mcp from PyPI"]
fn the_official_client_takes_a_claim_from_nothing_to_a_signed_assertion() {
    let repo = Sandbox::with(&[
        ("src/net.rs", RETRY),
        ("ROADMAP.md", "# Plan\n\n- [x] Add `src/cache.rs`\n"),
    ]);
    repo.write("signers", use_key(&repo, "lead"));
    repo.write("../client.py", include_str!("mcp_client.py"));
    repo.run("python3 ../client.py").exits(0);
    repo.commit("Record claims");
    let clone = repo.clone_as("clone", "");
    clone
        .claims("assert --check ../a.json --sign")
        .exits(0)
        .says("signed by lead")
        .says("still current");
}

#[test]
fn signing_without_a_key_is_refused_at_the_start() {
    project()
        .claims("mcp --sign")
        .exits(2)
        .says("user.signingkey");
}
