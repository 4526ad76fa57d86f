//! The audit with a model, which a script stands in for.
#![cfg(unix)]

use serde_json::json;

use crate::audit::all;
use crate::sandbox::Sandbox;

/// Keeps each prompt, with a listing of the folder that it was started in.
const MODEL: &str = r#"prompt=$(cat); log=$(dirname "$0")/prompts
stage=$(echo "$prompt" | head -n 1 | grep -oE "documents|'s code|comparing|checking" | head -n 1)
{ echo "$prompt"; ls; } > "$log/$(ls "$log" | wc -l | xargs)"
ids() { echo "$prompt" | grep -oE "$1-[0-9a-f]{12}"; }
case $stage in
documents) echo 'Sure! ```json [
    {"path": "README.md", "quote": "Sessions end by themselves.", "requirement": "required"},
    {"quote": "Never written anywhere"}] ```' ;;
"'s code") echo '[
    {"path": "src/a.py", "quote": "SECRET_CODE = forever()", "summary": "Sessions never end"}]' ;;
comparing) printf '[
    {"statement": "%s", "implementation": "absent", "observations": ["%s"]},
    {"statement": "S-0", "implementation": "present"}]' "$(ids S)" "$(ids E)" ;;
checking) [ -e "$log/../fail" ] && exit 3
    for id in $(ids F); do
        printf '{"finding": "%s", "upheld": %s, "reason": "Because"}' "$id" "$1"
    done ;;
esac
"#;

fn with_model() -> Sandbox {
    let repo = Sandbox::with(&[
        (
            "README.md",
            "PRIVATE_PROSE here. Sessions end\nby themselves.\n",
        ),
        ("TODO.md", "- [x] Create `src/gone.py`\n"),
        ("src/a.py", "SECRET_CODE = forever()\n"),
    ]);
    repo.write("../model", MODEL);
    std::fs::create_dir(repo.dir.join("../prompts")).unwrap();
    repo
}

fn prompts(repo: &Sandbox) -> Vec<String> {
    (0..)
        .map_while(|number| {
            std::fs::read_to_string(repo.dir.join(format!("../prompts/{number}"))).ok()
        })
        .collect()
}

#[test]
fn each_stage_sees_only_its_own_input() {
    let repo = with_model();
    repo.record("audit");
    assert_eq!(prompts(&repo).len(), 0);
    let registry = repo
        .claims("audit --json --model-command 'sh ../model true'")
        .says("2 prompts, about")
        .json();
    let seen: Vec<_> = prompts(&repo)
        .iter()
        .map(|prompt| {
            ["PRIVATE_PROSE", "SECRET_CODE", "\nTODO.md"].map(|secret| prompt.contains(secret))
        })
        .collect();
    assert_eq!(
        seen,
        [
            [true, false, false],
            [false, true, false],
            [false; 3],
            [false; 3]
        ]
    );

    let rules: Vec<_> = all(&registry, "/gap/findings")
        .iter()
        .map(|finding| &finding["rule"])
        .collect();
    assert_eq!(rules, ["absent", "model-judgement"]);
    let coverage = &registry["coverage"];
    assert_eq!(
        (
            &coverage["dropped_answers"],
            &coverage["tier"],
            all(coverage, "/examined").len()
        ),
        (&json!(2), &json!(1), 2)
    );
    let versions: Vec<_> = all(&registry, "/run/stages")
        .iter()
        .filter_map(|stage| stage["prompt_version"].as_str())
        .collect();
    assert_eq!(versions, ["plan-1", "build-1", "judge-1", "challenge-1"]);
    repo.write("../registry.json", registry.to_string());
    repo.record("audit --validate ../registry.json");
}

#[test]
fn a_model_withdraws_only_its_own_findings_and_a_failed_run_resumes() {
    let repo = with_model();
    let audit = "audit --model-command 'sh ../model false'";
    repo.write("../fail", "");
    repo.refuses(audit, "failed at challenger");
    std::fs::remove_file(repo.dir.join("../fail")).unwrap();
    let registry = repo.json(audit);
    assert_eq!(
        prompts(&repo).len(),
        5,
        "only the challenger is asked again"
    );
    let [finding] = all(&registry, "/gap/findings") else {
        panic!("{registry}")
    };
    assert_eq!(
        (&finding["rule"], &finding["remark"]),
        (&json!("absent"), &json!("A model doubts this: Because"))
    );
}

#[test]
fn a_slow_or_senseless_model_is_counted() {
    let repo = with_model();
    repo.claims("audit --model-command 'echo Hello'")
        .says("3 model answers dropped");
    repo.claims("audit -v --model-command 'sleep 9' --model-timeout 0")
        .says("ran out of time on 3 prompts");
}

#[test]
fn the_command_is_split_as_the_shell_splits_it() {
    let repo = with_model();
    let script = r#"cat > /dev/null; echo "$1" > "$(dirname "$0")/argument"; echo []"#;
    repo.write("../my model", script);
    repo.claims(r#"audit --model-command "sh '../my model' 'see README.md first' | cat""#)
        .exits(0);
    assert_eq!(repo.read("../argument"), "see README.md first\n");
}
