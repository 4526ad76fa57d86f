//! Task Master: `.taskmaster/tasks/tasks.json`, and the PRD that it was made from.
//!
//! The file has a list of tasks for each tag. Older versions kept one list, in `tasks/tasks.json`.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Conventions, Layout, Status, Tracked, owned_by};
use crate::audit::plan::document::DocumentText;
use crate::audit::plan::formats::{
    Converted, Converter, DocumentFormat, MARKDOWN, Page, Progress, Unreadable,
};
use crate::audit::plan::path::DocumentPath;
use crate::audit::plan::statement::Claimed;
use crate::audit::words::{on_one_line, re};
use crate::catalog::Lines;
use crate::text::LineIndex;

const TASKS_JSON: DocumentFormat = DocumentFormat {
    name: Some("json"),
    converter: Converter::Text(convert),
    ..MARKDOWN
};

pub struct TaskMaster;

impl Conventions for TaskMaster {
    fn layout(&self) -> Layout {
        Layout::TaskMaster
    }

    fn home(&self, path: &DocumentPath) -> Option<Range<usize>> {
        let end = path.folder().len();
        let elsewhere = (path.name() == "tasks.json").then_some(end..end);
        path.find_folder(".taskmaster/").or(elsewhere)
    }

    /// The files beside `tasks.json` are copies of its tasks. Other tools use that name too.
    fn includes(&self, path: &DocumentPath) -> bool {
        let is_prd = path.stem().contains("prd") && !path.stem().contains("example");
        let is_list = re!(r"(^|\.taskmaster/)tasks/tasks\.json$").is_match(path.as_str());
        is_prd || is_list
    }

    fn own_format(&self, path: &DocumentPath) -> Option<&'static DocumentFormat> {
        (path.name() == "tasks.json").then_some(&TASKS_JSON)
    }

    fn tracked(&self, documents: &[DocumentText]) -> Vec<Tracked> {
        let lists = owned_by(self.layout(), documents);
        let lists = lists.filter(|file| TASKS_JSON.name == Some(&file.document.format));
        lists.flat_map(done_tasks).collect()
    }
}

/// Each with the lines of its subtasks.
fn done_tasks(list: &DocumentText) -> Vec<Tracked> {
    let mut done = Vec::new();
    let mut end = list.text.lines().count();
    for (at, line) in (0..end).rev().zip(list.text.lines().rev()) {
        if let Some(task) = re!(r"^- \[x\] (\S+)").captures(line) {
            let status = Status::at(list, at, Claimed::DocumentedComplete);
            let mut tracked = Tracked::new(format!("task {}", &task[1]), status, list);
            tracked.tasks.lines = Some(Lines::of(at..end));
            done.push(tracked);
        }
        if line.starts_with("- ") {
            end = at;
        }
    }
    done
}

#[derive(Deserialize)]
struct TaskList<'j> {
    #[serde(borrow, default)]
    tasks: Vec<Task<'j>>,
}

/// Models write these, so a field may have any type.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Task<'j> {
    id: Value,
    /// As a slice of the file, which tells its line.
    #[serde(borrow)]
    title: Option<&'j RawValue>,
    description: Value,
    details: Value,
    status: Value,
    #[serde(borrow)]
    subtasks: Option<Vec<Task<'j>>>,
}

fn parse(json: &str) -> serde_json::Result<Vec<Task<'_>>> {
    let tags: BTreeMap<String, &RawValue> = serde_json::from_str(json)?;
    if tags
        .get("tasks")
        .is_some_and(|it| it.get().starts_with('['))
    {
        return Ok(serde_json::from_str::<TaskList>(json)?.tasks);
    }
    let mut lists: Vec<&str> = tags.into_values().map(RawValue::get).collect();
    lists.retain(|list| list.starts_with('{'));
    // They are slices of the file, so this is the order in which it has them.
    lists.sort_by_key(|list| list.as_ptr());
    let mut tasks = Vec::new();
    for list in lists {
        tasks.extend(serde_json::from_str::<TaskList>(list)?.tasks);
    }
    Ok(tasks)
}

fn convert(json: &str) -> Result<Converted, Unreadable> {
    // The file at an earlier revision that lacked it.
    if json.is_empty() {
        return Ok(Converted::default());
    }
    let tasks = parse(json).map_err(|error| Unreadable::Malformed {
        expected: "list of Task Master's tasks",
        cause: error.to_string(),
    })?;
    let mut writer = TaskWriter {
        json,
        index: LineIndex::of(json),
        page: Page::default(),
    };
    writer.page.discard("details after their first line");
    for task in &tasks {
        let number = task.number();
        if writer.write(task, &number, 0) {
            for subtask in task.subtasks.iter().flatten() {
                writer.write(subtask, &format!("{number}.{}", subtask.number()), 1);
            }
        }
    }
    Ok(writer.page.finish())
}

struct TaskWriter<'j> {
    json: &'j str,
    index: LineIndex,
    page: Page,
}

impl TaskWriter<'_> {
    /// Returns whether the task is part of the plan.
    fn write(&mut self, task: &Task, number: &str, depth: usize) -> bool {
        let Some(checkbox) = Progress::of(text(&task.status)).checkbox() else {
            self.page.discard("tasks that were cancelled");
            return false;
        };
        let title = task.title.map(RawValue::get);
        let offset = title.map_or(0, |title| title.as_ptr().addr() - self.json.as_ptr().addr());
        let line = self.index.line_at(offset);
        let title = serde_json::from_str(title.unwrap_or_default()).unwrap_or(Value::Null);
        // The rest is a sketch of code, made before any was written.
        let details = text(&task.details).lines().next().unwrap_or_default();
        let mut parts = vec![text(&title), text(&task.description), details];
        parts.retain(|part| !part.is_empty() && !re!("^(```|<info)").is_match(part));
        // A title is a few words, so the task's own sentence goes on into what comes next.
        let (opening, rest) = parts.split_at(parts.len().min(2));
        let mut words = format!("{checkbox} {number} {}", opening.join(": "));
        words.extend(rest.iter().map(|detail| format!(" — {detail}")));
        let words = on_one_line(&words);
        let line = line.max(self.page.first_free_line());
        self.page.item(line, depth, false, &words);
        true
    }
}

impl Task<'_> {
    /// Within its parent. Some subtasks spell the parent's number out.
    fn number(&self) -> String {
        let id = self.id.as_f64().map(|number| number.to_string());
        let id = id.unwrap_or_else(|| text(&self.id).into());
        id.rsplit('.').next().unwrap_or_default().into()
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
