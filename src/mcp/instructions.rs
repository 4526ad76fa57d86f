//! What a client is told when it connects.

const PURPOSE: &str = "Keeps claims about this repository tied to evidence.";

/// Each with the tool that it takes.
const ADVICE: [(&str, &str); 5] = [
    (
        "add_claim",
        "Record each claim as one sentence that could be shown false.",
    ),
    (
        "add_evidence",
        "Try to refute a claim before you support it. Anchor evidence to the few lines that \
         decide it, or to a search, whose zero hits show an absence.",
    ),
    (
        "record_verdict",
        "Then record a verdict, and use not_enough_info rather than guess.",
    ),
    ("next_steps", "Begin with next_steps."),
    ("done", "Call done before you say that work is finished."),
];

const CONVENTIONS: &str = "\
    Paths are from the repository's root. \
    Every tool takes `catalog`, to name another one in this repository or a worktree of it. \
    A `limit` of 0 gives all. \
    Never edit the catalog file by hand.";

/// For a server that was started without these tools.
pub fn without(denied: &[String]) -> String {
    let mut sentences = vec![PURPOSE.to_owned()];
    for (tool, advice) in ADVICE {
        if !denied.iter().any(|name| name == tool) {
            sentences.push(advice.to_owned());
        }
    }
    sentences.push(CONVENTIONS.to_owned());
    if !denied.is_empty() {
        sentences.push(format!(
            "This server was started without {}. \
             Leave to a person any step that needs what it lacks.",
            denied.join(", ")
        ));
    }
    sentences.join(" ")
}
