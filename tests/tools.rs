//! MCP tools, called without a client library.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, project};

/// The result of one call, or `{"error": ...}`, from a server that is started in `src`.
pub fn call(repo: &Sandbox, tool: &str, arguments: Value) -> Value {
    let greeting = json!({
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "tests", "version": "1"},
    });
    let call = json!({"name": tool, "arguments": arguments});
    let messages = [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": greeting}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call}),
    ];
    let lines = messages.map(|message| format!("{message}\n"));
    repo.write("../messages", lines.concat());
    let output = repo.run("sh -c 'git claims -C src mcp <../messages'");
    let replies = output.exits(0).stdout;
    let reply: Value = serde_json::from_str(replies.lines().last().unwrap()).unwrap();
    serde_json::from_str(reply["result"]["content"][0]["text"].as_str().unwrap()).unwrap()
}

fn add_evidence(repo: &Sandbox, anchor: Value) -> Value {
    let arguments = json!({
        "claim_id": 1,
        "kind": "inspection",
        "locator": "the code",
        "summary": "Read",
        "stance": "supports",
        "anchor": anchor,
    });
    call(repo, "add_evidence", arguments)
}

#[test]
fn paths_are_from_the_root_wherever_the_server_starts() {
    let repo = project();
    let found = add_evidence(&repo, json!({"file": {"path": "src/main.rs"}}));
    assert_eq!(found["anchor"]["file"]["path"], "src/main.rs");

    let hint = "Paths are from the repository's root.";
    let absent = add_evidence(&repo, json!({"file": {"path": "main.rs"}}));
    assert_eq!(absent["error"]["hint"], hint);
    let absent = call(&repo, "audit", json!({"documents": ["src"]}));
    assert_eq!(absent["error"]["hint"], hint);
    let absent = call(&repo, "blame", json!({"path": "main.rs"}));
    assert_eq!(absent["error"]["hint"], hint);
}

#[test]
fn notices_come_in_words_beside_the_result() {
    let listed = call(&project(), "list_claims", json!({"tag": "unused"}));
    assert_eq!(listed["notices"], json!([{"hint": "No claim matches."}]));
}

#[test]
fn a_search_is_refused_unless_it_has_the_stated_hits() {
    let repo = project();
    let search = |scope: &str, hits: u64| {
        let search = json!({"pattern": "fn ", "scope": [scope], "hits": hits});
        add_evidence(&repo, json!({ "search": search }))
    };
    let before = repo.catalog();
    let miscounted = search("src", 2);
    assert_eq!(
        miscounted["error"]["message"],
        "the search has 3 hits, not 2"
    );
    let misspelt = search("source", 3);
    assert_eq!(
        misspelt["error"]["message"],
        "cannot search there: source does not exist, or git ignores it"
    );
    assert_eq!(repo.catalog(), before);
    assert_eq!(search("src", 3)["anchor"]["search"]["hits"], 3);
}

#[test]
fn the_audit_explains_a_line_and_says_what_it_could_not_check() {
    let repo = project();
    repo.write("TODO.md", "- [x] Implement `retry()`\n");
    let audited = call(
        &repo,
        "audit",
        json!({"explain": "TODO.md:1", "rules": true}),
    );
    let lookup = &audited["explanation"]["statements"][0]["lookups"][0];
    assert_eq!(lookup["evidence"]["location"]["path"], "src/net.rs");
    assert_eq!(audited["rules"][0]["id"], "absent");

    repo.write("README.md", "\0");
    let named = call(&repo, "audit", json!({"documents": ["README.md"]}));
    assert!(named["error"].is_object(), "{named}");
    repo.write("TODO.md", "\0");
    let unchecked = call(&repo, "audit", json!({}))["unchecked"].to_string();
    assert!(
        unchecked.contains("no document could be read"),
        "{unchecked}"
    );
}
