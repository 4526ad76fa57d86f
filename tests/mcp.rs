//! The MCP server, with a real client.

use serde_json::{Value, json};

use crate::mcp_session::McpClient;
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

fn tools(client: &mut McpClient) -> Vec<Value> {
    let listed = client.request("tools/list", json!({}));
    listed["tools"].as_array().unwrap().clone()
}

#[test]
fn the_list_of_tools_is_short_and_plain() {
    let listed = json!(tools(&mut McpClient::connect(&project()))).to_string();
    assert!(listed.len() < 42_000, "{}", listed.len());
    assert!(!listed.contains("\"format\":\"") && !listed.contains("$ref"));
}

#[test]
fn one_call_records_every_kind_of_anchor_under_the_clients_name() {
    let repo = project();
    repo.write("test_a.py", "def test_tries():\n    assert 3\n");
    repo.write("NOTES.md", "Tried 3 times.\n\n```\nok\n```\n");
    let mut client = McpClient::connect(&repo);
    let evidence = json!([
        {"place": "src/net.rs#retry"},
        {"test": "test_tries"},
        {"exists": "src/main.rs"},
        {"search": {"pattern": "attempt", "scope": ["src"], "expect": "1.."}},
        {"same_value": {"places": ["NOTES.md:1", "src/net.rs:4"]}},
        {"output_of": {"place": "NOTES.md:3-5", "command": "echo ok"}},
    ]);
    let first = json!({"from": "README.md:3", "key": "R-1", "evidence": evidence,
        "verdict": "supported", "rationale": "Read it"});
    let before = repo.read("claims.json");
    let bad = json!({"claims": [first, {"id": 99}], "auditor": "Model"});
    assert!(client.refusal("record", bad).contains("entry 1"));
    let empty = json!([{"id": 1, "evidence": [{"same_value": {"places": []}}]}]);
    let refusal = client.refusal("record", json!({"claims": empty, "auditor": "Model"}));
    assert!(refusal.contains("or in none"));
    assert_eq!(repo.read("claims.json"), before);

    let second = json!({"id": 1, "verdict": "not_enough_info", "rationale": "Unsure"});
    let recorded = client.call(
        "record",
        json!({"claims": [first, second], "auditor": "Model"}),
    );
    assert_eq!(
        recorded["claims"][0]["evidence"].as_array().unwrap().len(),
        6
    );
    repo.claims("show R-1")
        .says("It tries three times.")
        .says("by Model via tests");
    client.call(
        "withdraw_evidence",
        json!({"id": "EVD-0003", "reason": "Wrong"}),
    );
    repo.claims("verify").exits(0);
}

#[test]
fn a_denied_tool_is_gone_and_no_other_does_its_work() {
    let repo = project();
    let mut client = McpClient::start(&repo, &["--deny", "record_verdict,retire_claim"]);
    assert!(
        !tools(&mut client)
            .iter()
            .any(|tool| tool["name"] == "retire_claim")
    );
    let entry = json!({"id": 1, "verdict": "supported", "rationale": "Fine"});
    let refusal = client.refusal("record", json!({"claims": [entry], "auditor": "Model"}));
    assert!(refusal.contains("without record_verdict"), "{refusal}");
    let mut client = McpClient::start(&repo, &["--deny", "add_evidence"]);
    for tool in ["link", "record_audit"] {
        assert!(
            client
                .refusal(tool, json!({}))
                .contains("without add_evidence")
        );
    }
    let left = tools(&mut McpClient::start(&repo, &["--deny", "writes"]));
    assert!(
        left.iter()
            .all(|tool| tool["annotations"]["readOnlyHint"] == true)
    );
    repo.claims("mcp --deny retire")
        .exits(2)
        .says("there is no tool retire");
}

#[test]
fn undecided_promises_come_with_their_code_until_they_have_a_verdict() {
    let tasks = "- [x] Review the plan\n- [x] Retry a call that fails\n- [ ] Add a cache\n";
    let repo = Sandbox::with(&[("specs/a/tasks.md", tasks), ("src/net.rs", RETRY)]);
    let mut client = McpClient::connect(&repo);
    let first = client.call("next_steps", json!({}))["promises"][0].clone();
    assert_eq!(first["text"], "Retry a call that fails");
    assert_eq!(first["code"][0], "src/net.rs:3-11");
    client.call("record_audit", json!({}));
    let claims = repo.statements().len();
    let entry = json!({"from": first["from"], "evidence": [{"place": first["code"][0]}],
        "verdict": "supported", "rationale": "It loops"});
    client.call("record", json!({"claims": [entry], "auditor": "Model"}));
    assert_eq!(repo.statements().len(), claims);
    assert_eq!(client.call("audit", json!({}))["promises_total"], 1);
}

#[test]
fn replies_fit_a_client_unless_all_is_asked_for() {
    let repo = project();
    let mut client = McpClient::connect(&repo);
    let entry = |number| {
        json!({"statement": format!("{number} {}", "word ".repeat(100)), "verdict": "supported",
            "rationale": "Read it", "evidence": [{"place": "src/net.rs:3-11"}]})
    };
    let claims = Vec::from_iter((0..210).map(entry));
    client.call("record", json!({"claims": claims, "auditor": "Model"}));
    repo.replace("src/net.rs", "0..3", "0..4");
    for tool in [
        "list_claims",
        "recheck",
        "blame",
        "audit_report",
        "next_steps",
        "check",
        "done",
    ] {
        let length = client.call(tool, json!({})).to_string().len();
        assert!(length < 20_000, "{tool}: {length}");
    }
    let all = client.call("list_claims", json!({"limit": 0}));
    assert_eq!(all["claims"].as_array().unwrap().len(), 212);
}

#[test]
fn a_cancelled_write_is_not_made_and_a_ping_is_answered_meanwhile() {
    let repo = project();
    let lock = std::fs::File::create(repo.dir.join(".claims.json.lock")).unwrap();
    lock.lock().unwrap();
    let mut client = McpClient::connect(&repo);
    for (id, statement) in [("a", "Waiting"), ("b", "Queued"), ("c", "Wanted")] {
        let arguments = json!({"claims": [{"statement": statement}], "auditor": "Model"});
        let params = json!({"name": "record", "arguments": arguments});
        client.send(&json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params}));
    }
    for id in ["a", "b"] {
        let method = "notifications/cancelled";
        client.send(&json!({"jsonrpc": "2.0", "method": method, "params": {"requestId": id}}));
    }
    client.request("ping", json!({}));
    drop(lock);
    drop(client);
    assert_eq!(repo.statements()[2..], ["Wanted"]);
}

#[test]
fn a_user_of_claims_mcp_finds_its_keys_and_its_ways() {
    let repo = project();
    repo.record("add Child --parent 1 --source Ada");
    let mut client = McpClient::connect(&repo);
    let claim = client.call("get_claim", json!({"id": 1}));
    assert_eq!(
        (&claim["current_verdict"], &claim["children"]),
        (&json!("supported"), &json!(["CLM-0003"]))
    );
    assert_eq!(
        client.call("list_claims", json!({}))["claims"][0]["evidence_count"],
        1
    );
    assert_eq!(
        client.call("audit_report", json!({}))["matrix"][2]["derived_from"][0],
        "CLM-0001"
    );
    assert_eq!(
        client.call("trace", json!({"id": 1}))["descendants"][0]["retired"],
        false
    );
    assert!(client.call("update_claim", json!({"id": 3, "source": ""}))["source"].is_null());

    repo.git("worktree add -q ../other");
    repo.at("../other").replace("src/net.rs", "0..3", "0..4");
    assert_eq!(
        client.call("recheck", json!({"catalog": "../other/claims.json"}))["holds"],
        false
    );
    repo.clone_as("stranger", "");
    let refusal = client.refusal("recheck", json!({"catalog": "../stranger/claims.json"}));
    assert!(refusal.contains("inside the repository"));
}

#[test]
fn what_claims_mcp_wrote_only_warns_once_a_verdict_leaves_it_out() {
    let repo = project();
    repo.forge(|_| {});
    repo.write("src/ffi.rs", "unsafe fn a() {}\n");
    repo.claims("check --no-history").exits(1);
    repo.record("attach 2 src/ffi.rs:1\nverdict 2 supported -m Fine --cite EVD-0003");
    repo.claims("check --no-history --strict")
        .exits(0)
        .says("1 warning");
}

#[test]
fn next_steps_says_when_it_could_not_look_for_promises() {
    let repo = project();
    repo.git("config claims.rule.misspelt.severity low");
    let steps = McpClient::connect(&repo).call("next_steps", json!({}));
    assert_eq!(steps["promises_total"], 0);
    let notices = steps["notices"].to_string();
    assert!(notices.contains("there is no rule 'misspelt'"), "{steps}");
}

#[test]
fn blame_refuses_a_line_of_no_file() {
    let repo = project();
    let refusal = McpClient::connect(&repo).refusal("blame", json!({"line": 3}));
    assert!(refusal.contains("a line needs a path"), "{refusal}");
}

#[test]
fn record_audit_says_when_there_is_no_plan() {
    let repo = Sandbox::with(&[("src/net.rs", RETRY)]);
    let recorded = McpClient::connect(&repo).call("record_audit", json!({}));
    assert_eq!(recorded["total"], 0);
    let notices = recorded["notices"].to_string();
    assert!(notices.contains("no plan was found"), "{recorded}");
}
