//! An agent is sent to a tool wherever there is one, and a person to a command.

use serde_json::{Value, json};

use crate::mcp_session::McpClient;
use crate::sandbox::{Sandbox, project};

/// The commands that have no tool, since they execute code or set up the clone.
const ONLY_IN_A_SHELL: [&str; 2] = ["run", "init"];

#[track_caller]
fn assert_names(reply: &str, tool: &str) {
    assert!(reply.contains(tool), "expected {tool} in {reply}");
    for rest in reply.split("git claims ").skip(1) {
        let has_no_tool = ONLY_IN_A_SHELL.iter().any(|it| rest.starts_with(it));
        assert!(has_no_tool, "a command is named in {reply}");
    }
}

#[test]
fn a_refusal_names_a_tool() {
    let repo = project();
    repo.record("add Old --key OLD\nadd Bare\nadd Gone\nretire 5 -m Dropped");
    let verdict = |claim: u32, cited: Value| {
        json!({"claim_id": claim, "verdict": "supported", "rationale": "Read", "auditor": "a model",
               "evidence_ids": cited})
    };
    let in_a_batch = json!({"auditor": "a model", "claims": [{"id": 9}]});
    let mut client = McpClient::connect(&repo);
    for (tool, arguments, named) in [
        ("get_claim", json!({"id": 9}), "list_claims"),
        ("get_claim", json!({"id": "REQ-9"}), "list_claims"),
        ("record", in_a_batch, "list_claims"),
        (
            "withdraw_evidence",
            json!({"id": 9, "reason": "Wrong"}),
            "get_claim",
        ),
        ("update_claim", json!({"id": 1, "key": "OLD"}), "get_claim"),
        (
            "update_claim",
            json!({"id": 5, "statement": "Back"}),
            "add_claim",
        ),
        ("record_verdict", verdict(4, Value::Null), "add_evidence"),
        ("record_verdict", verdict(1, json!([2])), "get_claim"),
        ("done", json!({"tags": ["absent"]}), "list_claims"),
    ] {
        assert_names(&client.refusal(tool, arguments), named);
    }
    repo.claims("show 9").exits(2).says("`git claims list`");
}

#[test]
fn a_notice_names_a_tool() {
    let repo = Sandbox::with(&[("README.md", "# Net\n")]);
    let listed = McpClient::connect(&repo).call("list_claims", json!({}));
    assert_names(&listed.to_string(), "add_claim");

    let repo = project();
    repo.record("add Child --parent 2");
    let mut client = McpClient::connect(&repo);
    let withdrawn = client.call("withdraw_evidence", json!({"id": 1, "reason": "Wrong"}));
    assert_names(&withdrawn.to_string(), "record_verdict");
    let retired = client.call("retire_claim", json!({"id": 2, "reason": "Dropped"}));
    assert_names(&retired.to_string(), "update_claim");
}

#[test]
fn the_next_steps_of_done_name_tools() {
    let repo = project();
    repo.git("switch -qc work");
    repo.record("add 'It waits'");
    repo.write("src/main.rs", "fn main() { unsafe {} }\n");
    let done = McpClient::connect(&repo)
        .call("done", json!({}))
        .to_string();
    assert_names(&done, "call record with CLM-0003");
    assert_names(&done, "call recheck for CLM-0002");
    repo.claims("done --no-run")
        .exits(1)
        .says("git claims recheck CLM-0002");
}

#[test]
fn a_remedy_is_a_call_that_works() {
    let repo = project();
    repo.replace("src/net.rs", "0..3", "0..=2");
    repo.write("src/main.rs", "fn main() { unsafe {} }\n");
    let mut client = McpClient::connect(&repo);
    let failing = client.call("recheck", json!({}));

    let mut called = Vec::new();
    for item in failing["items"].as_array().unwrap() {
        let [call, command] = ["call", "command"].map(|key| item["remedies"][0][key].as_str());
        assert!(command.unwrap().starts_with("git claims "));
        let (tool, arguments) = call.unwrap().split_once(' ').unwrap();
        client.call(tool, serde_json::from_str(arguments).unwrap());
        called.push(tool);
    }
    assert_eq!(called, ["reaffirm", "add_evidence"]);
    assert_eq!(client.call("recheck", json!({}))["holds"], true);
}

#[test]
fn a_marker_with_an_id_names_a_tool() {
    let repo = project();
    repo.write("src/main.rs", "// claim: CLM-0002\nfn main() {}\n");
    let linked = McpClient::connect(&repo).call("link", json!({}));
    assert_names(&linked["problems"].to_string(), "update_claim");
}

#[test]
fn only_check_in_a_shell_is_offered_to_go_without_history() {
    let repo = project();
    repo.git("branch -m trunk");
    repo.claims("check").exits(2).says("--no-history");
    let done = repo.claims("done").exits(2).says("--against");
    assert!(!done.stderr.contains("--no-history"), "{done}");
    let mut client = McpClient::connect(&repo);
    for tool in ["check", "done"] {
        let refusal = client.refusal(tool, json!({}));
        assert!(
            refusal.contains("`against`") && !refusal.contains("--"),
            "{refusal}"
        );
    }
}

#[test]
fn a_refusal_names_no_flag() {
    let repo = project();
    repo.write("folder.json/file", "");
    let search = json!({"search": {"pattern": "fn", "scope": ["src"], "expect": "0"}});
    let entry = json!({"id": 1, "evidence": [search]});
    let mut client = McpClient::connect(&repo);
    for (tool, arguments, cause) in [
        (
            "list_claims",
            json!({"catalog": "folder.json"}),
            "is not a file",
        ),
        (
            "record",
            json!({"claims": [entry], "auditor": "a model"}),
            "expected to have none",
        ),
    ] {
        let refusal = client.refusal(tool, arguments);
        assert!(
            refusal.contains(cause) && !refusal.contains("--"),
            "{refusal}"
        );
    }
    repo.git("config claims.rule.misspelt.severity low");
    assert_names(&client.refusal("audit", json!({})), "there is no rule");
}

#[test]
fn an_edit_by_hand_is_sent_to_a_tool() {
    let repo = Sandbox::with(&[("README.md", "# Net\n")]);
    repo.record("add 'It waits'");
    repo.replace("claims.json", "It waits", "It sleeps");
    let done = McpClient::connect(&repo).call("done", json!({}));
    assert_names(&done["problems"].to_string(), "update_claim");
}

#[test]
fn a_server_that_only_reads_does_not_ask_for_records() {
    let repo = Sandbox::with(&[("README.md", "# Net\n")]);
    assert!(
        McpClient::connect(&repo)
            .instructions
            .contains("Record each claim")
    );
    let mut reader = McpClient::start(&repo, &["--deny", "writes"]);
    let told = reader.instructions.clone();
    assert!(!told.contains("Record each claim") && !told.contains("record a verdict"));
    assert!(told.contains("Leave to a person"), "{told}");
    let listed = reader.call("list_claims", json!({}));
    assert_eq!(
        listed["notices"],
        json!([{"hint": "claims.json has no claims yet."}])
    );
}
