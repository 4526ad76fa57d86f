//! The answers that the release got wrong. Each is checked for its right value, and then put back
//! as it was, so that all the rest can be compared.

use serde_json::{Value, json};

/// An `--exists` anchor whose file was renamed. The release followed it.
const RENAMED: &str = "EVD-0087";

pub fn undo(answer: &mut Value) {
    let is_renamed = |item: &Value| item["evidence"] == RENAMED;
    if let Some(items) = answer.get_mut("items").and_then(Value::as_array_mut) {
        for item in items.iter_mut().filter(|item| is_renamed(item)) {
            assert_eq!(item["status"], "missing");
            item["status"] = "moved".into();
            item["path"] = "notes/after.txt".into();
        }
    }
    if let Some(failures) = answer.get_mut("failures").and_then(Value::as_array_mut) {
        let position = failures.iter().position(is_renamed);
        failures.remove(position.expect("the path is gone"));
        let count = |status: &str| answer["anchors"][status].as_u64().unwrap();
        let (missing, moved) = (count("missing") - 1, count("moved") + 1);
        answer["anchors"]["missing"] = json!(missing);
        answer["anchors"]["moved"] = json!(moved);
    }
}
