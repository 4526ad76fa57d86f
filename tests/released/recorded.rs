//! Compares with what was recorded from the release. Additions pass; losses and changes fail.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

/// Keys whose values are advice, which may be reworded.
const ADVICE: [&str; 2] = ["hint", "when"];

/// An answer is written down to this depth, and below it each value gets one line.
const SPREAD_DEPTH: usize = 4;

pub fn path(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/released");
    folder.join(name)
}

/// Reads a recording. One that is missing is first made, if a release is there to make it.
fn recording(name: &str, text: impl FnOnce() -> String) -> String {
    let path = path(name);
    if !path.exists() && std::env::var_os("CLAIMS_BIN_DIR").is_some() {
        std::fs::write(&path, text()).unwrap();
    }
    std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// Fails if a line of the recording is not among `names`.
#[track_caller]
pub fn assert_names(file: &str, names: &BTreeSet<String>) {
    let released = recording(file, || {
        Vec::from_iter(names.iter().cloned()).join("\n") + "\n"
    });
    let mut gone: Vec<&str> = released.lines().collect();
    assert!(!gone.is_empty(), "{file} is empty");
    gone.retain(|&name| !names.contains(name));
    assert!(gone.is_empty(), "gone from {file}:\n{}", gone.join("\n"));
}

/// Fails unless `answers` has all that the recording has.
#[track_caller]
pub fn assert_answers(name: &str, mut answers: Value) {
    blank_advice(&mut answers);
    let released = recording(&format!("answers/{name}.json"), || {
        spread(&answers, 0) + "\n"
    });
    let found = differences("", &serde_json::from_str(&released).unwrap(), &answers);
    assert!(found.is_empty(), "{name}.json:\n{}", found.join("\n"));
}

fn blank_advice(value: &mut Value) {
    if let Value::Array(items) = value {
        for item in items {
            blank_advice(item);
        }
    } else if let Value::Object(fields) = value {
        for (key, field) in fields {
            if field.is_string() && ADVICE.contains(&key.as_str()) {
                *field = "…".into();
            }
            blank_advice(field);
        }
    }
}

fn differences(at: &str, released: &Value, now: &Value) -> Vec<String> {
    let mut found = Vec::new();
    match (released, now) {
        (Value::Object(released), Value::Object(now)) => {
            for (key, old) in released {
                match now.get(key) {
                    Some(new) => found.extend(differences(&format!("{at}.{key}"), old, new)),
                    None => found.push(format!("{at}.{key} is gone")),
                }
            }
        }
        (Value::Array(released), Value::Array(now)) if released.len() == now.len() => {
            for (index, (old, new)) in released.iter().zip(now).enumerate() {
                found.extend(differences(&format!("{at}[{index}]"), old, new));
            }
        }
        _ if released == now => {}
        _ => found.push(format!("{at} was {released} and is {now}")),
    }
    found
}

/// JSON with one anchor or claim to a line, so that a person can read it.
fn spread(value: &Value, depth: usize) -> String {
    let inner = |value| spread(value, depth + 1);
    let (open, close, parts): (_, _, Vec<_>) = match value {
        Value::Array(items) => ('[', ']', items.iter().map(inner).collect()),
        Value::Object(fields) => {
            let field = |(key, value): (&String, _)| format!("{key:?}: {}", inner(value));
            ('{', '}', fields.iter().map(field).collect())
        }
        _ => return value.to_string(),
    };
    if depth >= SPREAD_DEPTH || parts.is_empty() {
        return value.to_string();
    }
    let indent = "  ".repeat(depth);
    let body = parts.join(&format!(",\n{indent}  "));
    format!("{open}\n{indent}  {body}\n{indent}{close}")
}

#[test]
fn only_an_addition_is_no_difference() {
    use serde_json::json;

    let released = json!({"items": [{"status": "moved", "lines": null}]});
    let compare = |items| differences("", &released, &json!({ "items": items }));
    assert!(compare(json!([{"status": "moved", "lines": null, "new": 1}])).is_empty());
    assert_eq!(
        compare(json!([{"status": "moved"}])),
        [".items[0].lines is gone"]
    );
    assert_eq!(compare(json!([{"status": "", "lines": null}])).len(), 1);
    assert_eq!(compare(json!([])).len(), 1);
}
