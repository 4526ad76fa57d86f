//! `git claims hook stop`.

use std::io::{IsTerminal, Read};

use serde_json::json;

use crate::cli::Answer;
use crate::cli::ui::Ui;
use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::done::{Done, Turn, at_end_of_turn};
use crate::text::{clipped, counted, decode};
use crate::wording::WordedDone;

/// An agent mends a few things at a time, and can ask for the rest.
const MAX_PROBLEMS: usize = 5;
const MAX_PROBLEM_CHARS: usize = 700;

/// It always succeeds, since to these agents a failure is a reason to go on.
pub fn run(ui: &mut Ui, ws: Result<&Workspace>) -> Answer {
    let mut input = Vec::new();
    if !std::io::stdin().is_terminal() {
        let _ = std::io::stdin().read_to_end(&mut input);
    }
    let turn: Turn = serde_json::from_str(&decode(&input)).unwrap_or_default();
    let Ok(ws) = ws else { return Answer::Yes };
    let outcome = at_end_of_turn(ws, &turn);
    ws.take_notices();
    let reason = match outcome {
        None => return Answer::Yes,
        Some(Ok(done)) => problems(&done),
        Some(Err(error)) => format!("`git claims done` has no answer: {error}. {}", error.hint),
    };
    let reply = match turn.loop_count {
        Some(_) => json!({ "followup_message": reason }),
        None => json!({ "decision": "block", "reason": reason }),
    };
    let _ = ui.raw(format!("{reply}\n").as_bytes());
    Answer::Yes
}

fn problems(done: &Done) -> String {
    let problems = WordedDone::from(done).problems;
    let mut lines = vec![format!(
        "The work is not done yet: `git claims done` finds {}.",
        counted(problems.len(), "problem")
    )];
    for problem in problems.iter().take(MAX_PROBLEMS) {
        let place = problem.place.as_ref().map(|place| format!("{place}: "));
        let text = format!(
            "{}{}. {}",
            place.unwrap_or_default(),
            problem.message,
            problem.next
        );
        lines.push(format!("- {}", clipped(&text, MAX_PROBLEM_CHARS)));
    }
    lines.push(
        "Mend these and run `git claims done`, or tell the user what is left. \
         Do not approve anything yourself."
            .to_owned(),
    );
    lines.join("\n")
}
