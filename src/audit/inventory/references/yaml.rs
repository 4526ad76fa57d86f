//! The values in a YAML file, each with its keys and its line.
//!
//! Aliases are not expanded, since a few of them can fill any memory.

use yaml_rust2::Event;
use yaml_rust2::parser::Parser;

/// No setting of a workflow or a compose file lies deeper.
const MAX_DEPTH: usize = 16;

pub struct Value {
    /// From the outermost inwards. Lists add none.
    pub keys: Vec<String>,
    /// Empty for an alias.
    pub text: String,
    pub line: u32,
}

enum Open {
    List,
    /// With the key whose value comes next.
    Map(Option<String>),
}

/// Empty if the text is not YAML.
pub fn values(yaml: &str) -> Vec<Value> {
    let mut parser = Parser::new_from_str(yaml);
    let mut open: Vec<Open> = Vec::new();
    let mut values = Vec::new();
    while let Ok((event, marker)) = parser.next_token() {
        let text = match event {
            Event::StreamEnd => return values,
            _ if open.len() > MAX_DEPTH => break,
            Event::Scalar(text, ..) => text,
            Event::Alias(_) => String::new(),
            other => {
                nest(&mut open, &other);
                continue;
            }
        };
        if let Some(Open::Map(key @ None)) = open.last_mut() {
            *key = Some(text);
            continue;
        }
        let keys = open.iter().filter_map(|it| match it {
            Open::Map(key) => key.clone(),
            Open::List => None,
        });
        values.push(Value {
            keys: keys.collect(),
            text,
            line: marker.line() as u32,
        });
        end_value(&mut open);
    }
    Vec::new()
}

fn nest(open: &mut Vec<Open>, event: &Event) {
    match event {
        Event::MappingStart(..) => open.push(Open::Map(None)),
        Event::SequenceStart(..) => open.push(Open::List),
        Event::MappingEnd | Event::SequenceEnd => {
            open.pop();
            end_value(open);
        }
        _ => {}
    }
}

fn end_value(open: &mut [Open]) {
    if let Some(Open::Map(key)) = open.last_mut() {
        *key = None;
    }
}
