use super::*;
use crate::ops::list::Row;
use crate::ops::trace::{Direction, Link};

/// Show the claims above and below a claim as a tree
#[derive(clap::Args)]
pub struct Args {
    /// The claim
    id: RecordId,
    /// Which way to look
    #[arg(long, default_value = "both", value_parser = one_of::<Direction>())]
    direction: Direction,
    /// Follow at most this many links
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
}

/// Past this depth the tree stops growing to the right.
const MAX_INDENT: usize = 12;

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    ui.report(
        &ops::trace::trace(ws, args.id, args.direction, args.depth)?,
        |ui, trace| {
            node(ui, "", &trace.claim, "");
            for (title, links) in [
                ("Derived from", &trace.ancestors),
                ("Refined by", &trace.descendants),
            ] {
                if !links.is_empty() {
                    ui.line(format_args!("\n{}", title.bold()));
                    tree(ui, links);
                }
            }
        },
    );
    Ok(Answer::Yes)
}

fn tree(ui: &mut Ui, links: &[Link]) {
    // Going backwards tells, for each link, whether a sibling follows it.
    let (mut has_sibling, mut later) = (vec![false; links.len()], Vec::new());
    for (index, link) in links.iter().enumerate().rev() {
        later.resize(link.depth, false);
        has_sibling[index] = std::mem::replace(&mut later[link.depth - 1], true);
    }
    let mut rails: Vec<&str> = Vec::new();
    for (link, has_sibling) in links.iter().zip(has_sibling) {
        rails.truncate(link.depth - 1);
        let indent = rails[..rails.len().min(MAX_INDENT)].concat()
            + if has_sibling {
                "├── "
            } else {
                "└── "
            };
        let note = match () {
            () if link.repeated => "(see above) ".into(),
            () if link.depth > MAX_INDENT + 1 => format!("(via {}) ", link.via),
            () => String::new(),
        };
        node(ui, &indent, &link.claim, &note);
        rails.push(if has_sibling { "│   " } else { "    " });
    }
}

fn node(ui: &mut Ui, indent: &str, row: &Row, note: &str) {
    let (badge, style) = words::badge(row);
    let statement = ui.fit(
        &row.statement,
        indent.chars().count() + badge.len() + note.len() + 13,
    );
    ui.line(format_args!(
        "{}{}  {}  {note}{statement}",
        indent.dimmed(),
        row.id.bold(),
        badge.style(style)
    ));
}
