//! Finds the answers in a model's reply.

use serde_json::{Deserializer, Value};

use crate::audit::words::re;

/// More answers than any prompt asks for. A model that writes more is going round in circles.
const MAX_OBJECTS: usize = 10_000;

/// The JSON objects in a reply, whatever stands around them and even if it was cut short.
///
/// `None` if it has no JSON, which differs from an empty list of answers.
pub fn objects(reply: &str) -> Option<Vec<Value>> {
    let answer = reply.rsplit("</think>").next().unwrap_or(reply);
    let mut objects = Vec::new();
    let mut rest = answer;
    while objects.len() < MAX_OBJECTS
        && let Some(start) = rest.find('{')
    {
        let mut values = Deserializer::from_str(&rest[start..]).into_iter::<Value>();
        match values.next() {
            Some(Ok(object)) if !is_wrapper(&object) => {
                rest = &rest[start + values.byte_offset()..];
                objects.push(object);
            }
            _ => rest = &rest[start + 1..],
        }
    }
    let has_json = !objects.is_empty() || re!(r"\[\s*\]").is_match(answer);
    has_json.then_some(objects)
}

/// Some models put the list of answers inside an object.
fn is_wrapper(object: &Value) -> bool {
    object
        .as_object()
        .is_some_and(|fields| fields.values().any(|field| field[0].is_object()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::objects;

    #[test]
    fn replies_are_read_through_fences_chatter_wrappers_and_cuts() {
        for reply in [
            "Sure {here}:\n```json\n[{\"a\": 1}]\n```",
            "{\"items\": [{\"a\": 1}]}",
            "<think>{\"b\": 2}</think>[{\"a\": 1}, {\"a\":",
        ] {
            assert_eq!(objects(reply), Some(vec![json!({"a": 1})]), "{reply}");
        }
        assert_eq!(objects("[ ]"), Some(Vec::new()));
        assert_eq!(objects("No idea."), None);
    }
}
