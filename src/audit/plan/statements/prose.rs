//! Reads paragraphs, table rows and plain list items.

use super::keywords::{self, Spelling};
use super::sentences::sentences;
use super::waivers::Waiver;
use super::{DocumentReader, labels};
use crate::audit::plan::blocks::{Block, BlockKind};
use crate::audit::plan::document::Genre;
use crate::audit::plan::layouts::{LAYOUTS, Topic};
use crate::audit::plan::limits::Limit;
use crate::audit::plan::names::{self, Name, Role};
use crate::audit::plan::statement::{Aspiration, Requirement, Statement};
use crate::audit::words::{re, stable_id};

/// A requirement that ends in a colon. Each item of the list below completes it.
#[derive(Clone)]
pub struct LeadIn {
    text: String,
    /// Its own depth, which those items exceed.
    pub depth: usize,
}

/// A block, with what its place in the document says about it.
struct Passage<'b> {
    block: &'b Block,
    label: Option<String>,
    is_scenario_step: bool,
    /// All of it is one statement, with or without a keyword.
    is_one_statement: bool,
    introduces_list: bool,
}

impl DocumentReader<'_> {
    pub(super) fn read_prose(&mut self, block: &Block, next: Option<&Block>) {
        let text = &block.text;
        if LAYOUTS.iter().any(|layout| layout.opens_journey(text))
            || (self.sections.list_journeys() && is_title_of_steps(block, next))
        {
            return self.begin_journey(block, self.sections.level());
        }
        let passage = self.passage(block, next);
        if passage.is_one_statement || block.kind == BlockKind::Row {
            return self.read_sentence(text, &passage);
        }
        for sentence in sentences(text) {
            self.read_sentence(sentence, &passage);
        }
    }

    pub(super) fn read_continuation(&mut self, LeadIn { text, .. }: &LeadIn, item: &Block) {
        let keyword = keywords::requirement(text, Spelling::Any);
        let requirement = keyword.unwrap_or(Requirement::Required);
        let statement = self.add(&format!("{text} {}", item.text), item.lines, requirement);
        statement.label = labels::cited_in(text).into_iter().next();
    }

    fn passage<'b>(&self, block: &'b Block, next: Option<&Block>) -> Passage<'b> {
        let label = self.label_of(block);
        let step = re!(r"^(Given|When|Then|And|GIVEN|WHEN|THEN|AND)\b");
        let is_listed_step = self.is_narrated || (block.depth() == 1 && self.sections.list_steps());
        let is_scenario_step =
            is_listed_step || (self.journey_level.is_some() && step.is_match(&block.text));
        Passage {
            block,
            is_one_statement: label.is_some()
                || is_scenario_step
                || self.sections.any_is(Topic::Decision)
                || self.is_listed_statement(block),
            label,
            is_scenario_step,
            // A checklist's items are tasks in their own right.
            introduces_list: next
                .is_some_and(|next| next.depth() > block.depth() && !next.text.starts_with('[')),
        }
    }

    fn label_of(&self, block: &Block) -> Option<String> {
        if let Some(label) = labels::of_block(&block.text) {
            return Some(label.into());
        }
        match block.kind {
            BlockKind::Item { depth: 1, number } => self.sections.item_label(number?),
            _ => None,
        }
    }

    /// Whether it is an item of a list in which every item states something.
    fn is_listed_statement(&self, block: &Block) -> bool {
        if block.depth() == 0 {
            return false;
        }
        let genre = self.document.genre;
        genre == Genre::Tickets
            || (genre == Genre::Principles && self.layout.lists_principles())
            || self.sections.any_is(Topic::OutOfScope)
            || self.remark.is_some_and(|remark| remark.waives(block))
            || (block.depth() == 1 && self.sections.list_statements(genre))
    }

    fn read_sentence(&mut self, sentence: &str, passage: &Passage) {
        let spelling = if passage.is_one_statement || self.document.genre == Genre::Specification {
            Spelling::Any
        } else {
            Spelling::Capitals
        };
        let keyword = keywords::requirement(sentence, spelling);
        let is_demand = keyword.is_some() || passage.is_one_statement;
        if let Some(waiver) = Waiver::of_sentence(sentence) {
            waiver.apply_to(self.add_sentence(sentence, passage, keyword));
        } else if let Some(lack) = keywords::what_a_wish_lacks(passage.without_label(sentence))
            && !passage.is_scenario_step
            && (is_demand || keywords::states_an_aim(sentence))
        {
            self.add_aspiration(sentence, passage.block, lack);
        } else if keyword.is_some() && passage.introduces_list && sentence.ends_with(':') {
            self.lead_in = Some(LeadIn {
                text: sentence.into(),
                depth: passage.block.depth(),
            });
        } else if is_demand || self.is_checkable_description(sentence) {
            self.add_sentence(sentence, passage, keyword);
        }
    }

    /// Whether a sentence that demands nothing still says something that can be checked.
    fn is_checkable_description(&self, sentence: &str) -> bool {
        match self.document.genre {
            // Their numbers are estimates and examples.
            Genre::Design | Genre::Tasks => false,
            Genre::Guide if names_code(sentence) => true,
            _ => Limit::in_sentence(sentence).is_some(),
        }
    }

    fn add_sentence(
        &mut self,
        sentence: &str,
        passage: &Passage,
        keyword: Option<Requirement>,
    ) -> &mut Statement {
        // "Then it should not save" is a step that has to happen.
        let requirement = match keyword {
            Some(requirement) if !passage.is_scenario_step => requirement,
            _ => Requirement::Required,
        };
        let statement = self.add(sentence, passage.block.lines, requirement);
        statement.label.clone_from(&passage.label);
        // Only a table or a list documents the name that it starts with.
        if statement.genre == Genre::Guide && passage.block.kind == BlockKind::Paragraph {
            for named in &mut statement.names {
                if named.role == Role::Subject {
                    named.role = Role::Mentioned;
                }
            }
        }
        statement
    }

    fn add_aspiration(&mut self, sentence: &str, block: &Block, lack: &str) {
        let id = self.unique(stable_id("A", &[&self.document.path, sentence]));
        self.plan.aspirations.push(Aspiration {
            id,
            text: sentence.into(),
            path: self.document.path.clone(),
            lines: block.lines,
            would_be_checkable_with: lack.into(),
        });
    }
}

impl Passage<'_> {
    /// The label's digits would make any wish look measurable.
    fn without_label<'s>(&self, sentence: &'s str) -> &'s str {
        let label = self.label.as_deref().unwrap_or_default();
        sentence.strip_prefix(label).unwrap_or(sentence)
    }
}

/// Whether it is a line, and no sentence, above the first step of a numbered list.
fn is_title_of_steps(block: &Block, next: Option<&Block>) -> bool {
    let first_step = BlockKind::Item {
        depth: 1,
        number: Some(1),
    };
    block.kind == BlockKind::Paragraph
        && !block.text.ends_with('.')
        && !re!(r"(?i)^(steps|flow):?$").is_match(&block.text)
        && next.is_some_and(|next| next.kind == first_step)
}

fn names_code(sentence: &str) -> bool {
    sentence.contains('`')
        && names::in_prose(sentence)
            .iter()
            .any(|named| !matches!(named.name, Name::Word { .. }))
}
