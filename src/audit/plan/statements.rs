//! Turns one document's blocks into statements, aspirations and journeys.

use std::collections::HashMap;

use super::blocks::{Block, Kind, blocks, sentences};
use super::*;
use crate::audit::stable_id;
use crate::audit::words::re;

const SHELLS: [&str; 8] = [
    "",
    "sh",
    "bash",
    "shell",
    "console",
    "zsh",
    "shell-session",
    "terminal",
];

struct Reader<'s> {
    document: &'s Document,
    plan: Plan,
    /// The headings above the present block, with their levels.
    headings: Vec<(usize, String)>,
    /// How often each id has been given out.
    ids: HashMap<String, usize>,
    /// The level of the heading that began the journey being read.
    journey: Option<usize>,
    story: Option<String>,
    /// From the document's `Status:` line.
    status: Option<(Requirement, Claimed)>,
    /// The tasks that enclose the present block, each with its depth.
    tasks: Vec<(usize, usize)>,
    /// A requirement that ends in a colon, and the depth that its list must pass.
    lead_in: Option<(String, usize)>,
}

pub fn read(source: &DocumentText) -> Plan {
    let (headings, ids, journey, story, status, tasks, lead_in, plan) = Default::default();
    let mut reader = Reader {
        document: &source.document,
        plan,
        headings,
        ids,
        journey,
        story,
        status,
        tasks,
        lead_in,
    };
    if source.document.format != "yaml" {
        let blocks = blocks(&source.text, source.document.format == "mdx");
        reader.status = status_of(&source.text);
        for (index, block) in blocks.iter().enumerate() {
            reader.block(block, blocks.get(index + 1));
        }
    }
    reader
        .plan
        .journeys
        .retain(|journey| !journey.steps.is_empty());
    reader.plan
}

fn status_of(text: &str) -> Option<(Requirement, Claimed)> {
    let found = re!(r"(?im)^[-*# ]*status[*: \r\n]+([a-z][a-z -]*)")
        .captures(&text[..text.floor_char_boundary(2000)])?;
    Some(match found[1].to_lowercase().split([' ', '-']).next()? {
        "done" | "complete" | "completed" | "implemented" => {
            (Requirement::Required, Claimed::DocumentedComplete)
        }
        "in" | "review" => (Requirement::Required, Claimed::Underway),
        "backlog" | "ready" => (Requirement::Required, Claimed::NotStarted),
        "rejected" => (Requirement::Rejected, Claimed::NoClaim),
        "proposed" | "superseded" | "deprecated" => (Requirement::Unknown, Claimed::NoClaim),
        _ => return None,
    })
}

/// What a sentence's keyword asks for. Lower-case ones count only where requirements are expected.
fn modality(text: &str, any_case: bool) -> Option<Requirement> {
    let prose = re!(r"`[^`]*`").replace_all(text, "");
    let keywords = if any_case {
        re!(r"(?i)\b(must|shall|should)( not| never)?\b|\b(?-i:(MAY))\b")
    } else {
        re!(r"\b(MUST|SHALL|SHOULD|MAY)( NOT| not)?\b")
    };
    let found = keywords
        .captures(&prose)
        .filter(|_| !re!(r"(?i)RFC ?2119|are to be interpreted").is_match(text))?;
    Some(
        match found
            .get(1)
            .map(|word| word.as_str().to_lowercase())
            .as_deref()
        {
            _ if found.get(2).is_some() => Requirement::Rejected,
            Some("must" | "shall") => Requirement::Required,
            _ => Requirement::Optional,
        },
    )
}

/// What a wish would need in order to be checkable.
fn vagueness(text: &str) -> Option<&'static str> {
    let vague = re!(
        r"(?i)\b(?:(fast|quick(?:ly)?|performant|responsive|efficient(?:ly)?|snappy)|(scalable|scale well|robust|reliable|resilient)|(intuitive|user-friendly|easy|easily|delightful|seamless(?:ly)?|beautiful|modern|elegant|simple to|pleasant|world-class|best-in-class)|(maintainable|clean|high[- ]quality|extensible|flexible))\b"
    );
    let found = vague.captures(text).filter(|_| {
        !text.contains(|c: char| c.is_ascii_digit() || c == '`') && text.split(' ').count() <= 16
    })?;
    let needs = [
        "a time or rate, and the load under which to measure it",
        "the load or failure that it has to withstand",
        "a task that a new user has to finish, and in how long",
        "a rule that a linter or a review can apply",
    ];
    (0..needs.len())
        .find(|index| found.get(index + 1).is_some())
        .map(|index| needs[index])
}

fn labels_in(text: &str) -> Vec<String> {
    let listed = re!(r"(?:Requirements?|要件|要求): *([\d., ]+)")
        .captures_iter(text)
        .flat_map(|found| {
            found[1]
                .split([',', ' '])
                .filter(|label| !label.is_empty())
                .map(|label| label.trim_end_matches('.').to_owned())
                .collect::<Vec<_>>()
        });
    re!(r"\b(?:N?FR|SC|REQ)-?\d+\b")
        .find_iter(text)
        .map(|label| label.as_str().to_owned())
        .chain(listed)
        .collect()
}

impl Reader<'_> {
    fn under(&self, pattern: &regex::Regex) -> bool {
        self.headings
            .iter()
            .any(|(_, title)| pattern.is_match(title))
    }

    fn unique(&mut self, id: String) -> String {
        match self
            .ids
            .entry(id.clone())
            .and_modify(|count| *count += 1)
            .or_default()
        {
            0 => id,
            count => format!("{id}-{count}"),
        }
    }

    fn push(&mut self, text: &str, lines: Lines, requirement: Requirement) -> &mut Statement {
        let mut statement = Statement::new(self.document, text, lines);
        (statement.id, statement.story, statement.requirement) =
            (self.unique(statement.id), self.story.clone(), requirement);
        if let Some((overall, claimed)) =
            self.status.filter(|_| self.document.genre != Genre::Guide)
        {
            statement.claimed = claimed;
            statement.requirement = if overall == Requirement::Required {
                requirement
            } else {
                overall
            };
        }
        if self.under(re!(r"(?i)^REMOVED\b|out of scope|non-?goals")) {
            (statement.requirement, statement.claimed) = (Requirement::Rejected, Claimed::NoClaim);
        } else if self.under(re!(
            r"(?i)\b(future|later|post-mvp|planned|coming soon|roadmap)\b"
        )) && self.document.genre != Genre::Tasks
        {
            (statement.requirement, statement.claimed) =
                (Requirement::Deferred, Claimed::NotStarted);
        } else if text.contains("NEEDS CLARIFICATION") {
            statement.requirement = Requirement::Unknown;
        }
        // What these sections name is on its way out, or belongs to some other project.
        if self.under(re!(
            r"(?i)migrat|upgrad|deprecat|^RENAMED|comparison|alternative|changelog"
        )) {
            statement
                .names
                .iter_mut()
                .for_each(|named| named.role = Role::Past);
        }
        statement.principle = self.document.genre == Genre::Principles
            || (self.document.genre == Genre::Decision && self.under(re!(r"^Decision")))
            || self.under(re!(r"(?i)^(core |guiding |design )?principles$"));
        if let (Some(_), Some(journey)) = (self.journey, self.plan.journeys.last_mut()) {
            journey.steps.push(statement.id.clone());
        }
        self.plan.statements.push_mut(statement)
    }

    fn begin_journey(&mut self, title: &str, lines: Lines, level: usize) {
        let id = self.unique(stable_id("J", &[&self.document.path, title]));
        self.plan.journeys.push(Journey {
            id,
            title: title.into(),
            path: self.document.path.clone(),
            lines,
            steps: Vec::new(),
        });
        self.journey = Some(level);
    }

    fn heading(&mut self, level: usize, block: &Block) {
        self.headings.retain(|(above, _)| *above < level);
        self.headings.push((level, block.text.clone()));
        self.journey.take_if(|began| *began >= level);
        let story = |(_, title): &(usize, String)| {
            let found = re!(r"User Story (\d+)|^Story (\d+\.\d+)").captures(title)?;
            Some(found.get(1).map_or_else(
                || format!("Story {}", &found[2]),
                |number| format!("US{}", number.as_str()),
            ))
        };
        self.story = self.headings.iter().rev().find_map(story);
        let starts_journey = match self.document.genre {
            Genre::Guide => re!(r"(?i)quick ?start|getting started").is_match(&block.text),
            genre => {
                genre != Genre::Tasks
                    && re!(r"^(User Story \d|Story \d+\.\d|Scenario:|(User )?Journey \d|UJ-\d)")
                        .is_match(&block.text)
            }
        };
        if starts_journey {
            self.begin_journey(&block.text, block.lines, level);
        } else if let Some(label) = re!(r"^(N?FR-?\d+):").captures(&block.text) {
            self.push(&block.text, block.lines, Requirement::Required)
                .label = Some(label[1].into());
        } else if self.document.genre == Genre::Principles
            && re!(r"^[IVX]+\. [^\[]").is_match(&block.text)
        {
            self.push(&block.text, block.lines, Requirement::Required);
        }
    }

    fn block(&mut self, block: &Block, next: Option<&Block>) {
        let depth = if let Kind::Item { depth, .. } = block.kind {
            depth
        } else {
            0
        };
        if !matches!(block.kind, Kind::Code { .. }) {
            self.tasks.retain(|&(outer, _)| outer < depth);
        }
        self.lead_in.take_if(|(_, outer)| depth <= *outer);
        match &block.kind {
            Kind::Heading(level) => self.heading(*level, block),
            Kind::Code { language } => self.code(language, block),
            _ if self.task(block, depth) => {}
            // A template that was never filled in.
            _ if re!(r"\[[A-Z][A-Z0-9]*(_[A-Z0-9]+)+\]").is_match(&block.text) => {}
            _ => match (self.tasks.last(), self.lead_in.clone()) {
                (Some(&(_, task)), _) => self.add_detail(task, &block.text),
                (_, Some((lead, _))) => {
                    let requirement = modality(&lead, true).unwrap_or(Requirement::Required);
                    self.push(&format!("{lead} {}", block.text), block.lines, requirement)
                        .label = labels_in(&lead).into_iter().next();
                }
                _ => self.prose(
                    block,
                    depth,
                    next.is_some_and(|next| {
                        matches!(next.kind, Kind::Item { depth: inner, .. } if inner > depth)
                            && !next.text.starts_with('[')
                    }),
                ),
            },
        }
    }

    fn task(&mut self, block: &Block, depth: usize) -> bool {
        let Some(found) = re!(r"^(?:\[([ xX~-])\](\*?)(?: |$)|([✅✔☑☒☐])\x{FE0F}? *|~~(.*)~~)")
            .captures(&block.text)
            .filter(|_| depth > 0)
        else {
            return false;
        };
        let mark = found
            .get(1)
            .or(found.get(3))
            .map_or("struck", |mark| mark.as_str());
        // Elsewhere, ticks and struck text are decoration.
        if found.get(1).is_none()
            && !["☒", "☐"].contains(&mark)
            && !re!(r"(?i)(^|/)(readme|todo|roadmap|backlog)[^/]*$").is_match(&self.document.path)
        {
            return false;
        }
        let text = found
            .get(4)
            .map_or(&block.text[found[0].len()..], |struck| struck.as_str())
            .trim();
        let (optional, story) = (
            found.get(2).is_some_and(|star| !star.is_empty()),
            re!(r"\[(US\d+)\]")
                .captures(text)
                .map(|story| story[1].to_owned()),
        );
        // Spec-kit's other checklists review the documents, and say nothing of the product.
        if self.document.genre != Genre::Tasks
            && (self.document.layout == corpus::Layout::SpecKit
                || self.document.path.to_lowercase().contains("contributing"))
        {
            return true;
        }
        let is_criterion = self.document.genre == Genre::Specification
            && self.under(re!(r"(?i)criteria|definition of done"));
        let task = self.push(
            text,
            block.lines,
            if optional {
                Requirement::Optional
            } else {
                Requirement::Required
            },
        );
        task.claimed = match mark {
            " " | "☐" => Claimed::NotStarted,
            "~" | "-" => Claimed::Underway,
            _ => Claimed::DocumentedComplete,
        };
        task.label = re!(r"^(T\d+[a-z]?|\d+(?:\.\d+)*)\b")
            .find(text)
            .map(|label| label.as_str().into());
        (task.class, task.principle, task.cites, task.story) = (
            if is_criterion {
                Class::Checkable
            } else {
                Class::Task
            },
            false,
            labels_in(text),
            story.or(task.story.take()),
        );
        self.tasks.push((depth, self.plan.statements.len() - 1));
        true
    }

    /// A plain bullet under a task says more about that task.
    fn add_detail(&mut self, task: usize, text: &str) {
        let task = &mut self.plan.statements[task];
        task.cites.extend(labels_in(text));
        for mut named in names::in_prose(text) {
            named.role = if named.role == Role::Subject {
                Role::Mentioned
            } else {
                named.role
            };
            if !task.names.iter().any(|known| known.name == named.name) {
                task.names.push(named);
            }
        }
    }

    fn code(&mut self, language: &str, block: &Block) {
        if self.document.genre != Genre::Guide || !SHELLS.contains(&language) {
            return;
        }
        let prompt = |line: &'_ str| {
            ["$ ", "% "]
                .iter()
                .find_map(|prompt| line.trim_start().strip_prefix(prompt))
                .map(str::to_owned)
        };
        let has_prompts = block.text.lines().any(|line| prompt(line).is_some());
        let (mut folder, mut lines) = (None, (block.lines.start..).zip(block.text.lines()));
        while let Some((start, line)) = lines.next() {
            let Some(mut command) = prompt(line).or((!has_prompts).then(|| line.trim().into()))
            else {
                continue;
            };
            let mut end = start;
            while let Some((number, more)) = command.ends_with('\\').then(|| lines.next()).flatten()
            {
                (command, end) = (
                    format!("{} {}", command.trim_end_matches([' ', '\\']), more.trim()),
                    number,
                );
            }
            let names = names::in_shell(&command, &mut folder);
            // A fence with no language may hold output, where a line only happens to start with a word.
            if !names.is_empty()
                && (has_prompts || !language.is_empty() || !command.ends_with(['.', ':', ',']))
            {
                let statement = self.push(
                    &format!("`{command}`"),
                    Lines { start, end },
                    Requirement::Required,
                );
                let role = if statement.names.iter().any(|named| named.role == Role::Past) {
                    Role::Past
                } else {
                    Role::Mentioned
                };
                statement.names = names.into_iter().map(|name| Named { name, role }).collect();
            }
        }
    }

    fn prose(&mut self, block: &Block, depth: usize, has_list: bool) {
        let (text, genre) = (block.text.as_str(), self.document.genre);
        if re!(r"^(User Story:|UJ-\d+\.)").is_match(text) {
            return self.begin_journey(
                text,
                block.lines,
                self.headings.last().map_or(0, |(level, _)| *level),
            );
        }
        let criterion = || {
            let Kind::Item {
                number: Some(number),
                depth: 1,
            } = block.kind
            else {
                return None;
            };
            self.headings.iter().find_map(|(_, title)| {
                Some(format!(
                    "{}.{number}",
                    &re!(r"^(?:Requirement|要件|要求) ?(\d+)").captures(title)?[1]
                ))
            })
        };
        let label = re!(r"^((?:N?FR|SC|REQ)-?\d+[a-z]?) ?[:.]")
            .captures(text)
            .map(|found| found[1].to_owned())
            .or_else(criterion);
        let is_step = self.journey.is_some()
            && re!(r"^(Given|When|Then|And|GIVEN|WHEN|THEN|AND)\b").is_match(text);
        let is_listed = depth > 0
            && (self.under(re!(r"(?i)out of scope|non-?goals"))
                || (genre == Genre::Principles && self.document.layout != corpus::Layout::SpecKit)
                || (genre == Genre::Guide
                    && depth == 1
                    && self
                        .headings
                        .last()
                        .is_some_and(|(_, title)| re!(r"(?i)\bfeatures$").is_match(title))));
        let is_whole = label.is_some()
            || is_step
            || is_listed
            || (genre == Genre::Decision && self.under(re!(r"^Decision")))
            || (genre == Genre::Tickets && depth > 0);

        for sentence in if is_whole || block.kind == Kind::Row {
            vec![text]
        } else {
            sentences(text)
        } {
            let keyword = modality(sentence, genre == Genre::Specification || is_whole);
            let is_wish = || {
                keyword.is_some()
                    || is_whole
                    || re!(r"(?i)\b(should|aims?|goal|strives?|wants?|designed to|will be)\b")
                        .is_match(sentence)
            };
            let body = label
                .as_ref()
                .and_then(|label| sentence.strip_prefix(label))
                .unwrap_or(sentence);
            let is_named = || {
                genre == Genre::Guide
                    && sentence.contains('`')
                    && names::in_prose(sentence)
                        .iter()
                        .any(|named| !matches!(named.name, Name::Word { .. }))
            };
            if let Some(needs) = vagueness(body).filter(|_| !is_step && is_wish()) {
                let (id, path) = (
                    self.unique(stable_id("A", &[&self.document.path, sentence])),
                    self.document.path.clone(),
                );
                self.plan.aspirations.push(Aspiration {
                    id,
                    text: sentence.into(),
                    path,
                    lines: block.lines,
                    would_be_checkable_with: needs.into(),
                });
            } else if keyword.is_some() && has_list && sentence.ends_with(':') {
                self.lead_in = Some((sentence.into(), depth));
            } else if is_whole
                || keyword.is_some()
                || is_named()
                || (genre != Genre::Design
                    && genre != Genre::Tasks
                    && Limit::in_sentence(sentence).is_some())
            {
                let statement = self.push(
                    sentence,
                    block.lines,
                    keyword
                        .filter(|_| !is_step)
                        .unwrap_or(Requirement::Required),
                );
                statement.label = label.clone();
                // Only a table or a list documents the name that it starts with.
                for named in statement.names.iter_mut().filter(|named| {
                    named.role == Role::Subject
                        && block.kind == Kind::Paragraph
                        && genre == Genre::Guide
                }) {
                    named.role = Role::Mentioned;
                }
            }
        }
    }
}
