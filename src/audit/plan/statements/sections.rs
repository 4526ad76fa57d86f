//! The headings above a block, and what they say about it.

use regex::Regex;

use crate::audit::plan::document::Genre;
use crate::audit::plan::layouts::{self, LAYOUTS, Topic};
use crate::audit::words::re;

/// From the outermost.
#[derive(Default)]
pub struct Sections(Vec<OpenSection>);

struct OpenSection {
    level: usize,
    title: String,
    topics: Vec<Topic>,
    story: Option<String>,
}

impl Sections {
    pub fn open(&mut self, level: usize, title: &str, genre: Genre) {
        let mut topics = common_topics(title, genre);
        for layout in LAYOUTS {
            topics.extend(layout.heading_topic(title, genre));
        }
        self.0.retain(|section| section.level < level);
        self.0.push(OpenSection {
            level,
            title: title.into(),
            topics,
            story: layouts::ask(|layout| layout.story_of_heading(title)),
        });
    }

    /// Of the innermost, or 0 before the first heading.
    pub fn level(&self) -> usize {
        self.0.last().map_or(0, |section| section.level)
    }

    pub fn any_is(&self, topic: Topic) -> bool {
        self.0.iter().any(|section| section.topics.contains(&topic))
    }

    pub fn innermost_is(&self, topic: Topic) -> bool {
        let innermost = self.0.last();
        innermost.is_some_and(|section| section.topics.contains(&topic))
    }

    pub fn story(&self) -> Option<&str> {
        let mut outwards = self.0.iter().rev();
        outwards.find_map(|section| section.story.as_deref())
    }

    /// The label that they give to the item with this number.
    pub fn item_label(&self, number: u64) -> Option<String> {
        self.0
            .iter()
            .find_map(|section| layouts::ask(|layout| layout.item_label(&section.title, number)))
    }
}

/// What a heading means in plain English, whichever tool wrote it.
fn common_topics(title: &str, genre: Genre) -> Vec<Topic> {
    let mut topics = Vec::new();
    let mut look_for = |topic, words: &Regex| {
        if words.is_match(title) {
            topics.push(topic);
        }
    };
    look_for(Topic::OutOfScope, re!(r"(?i)out of scope|non-?goals"));
    look_for(
        Topic::Past,
        re!(r"(?i)migrat|upgrad|deprecat|comparison|alternative|changelog"),
    );
    look_for(
        Topic::Principles,
        re!(r"(?i)^(core |guiding |design )?principles$"),
    );
    // A list of tasks is about the future throughout, and its checkboxes say how far it has come.
    if genre != Genre::Tasks {
        look_for(
            Topic::Future,
            re!(r"(?i)\b(future|later|post-mvp|planned|coming soon|roadmap)\b"),
        );
    }
    if genre == Genre::Specification {
        look_for(Topic::Criteria, re!(r"(?i)criteria|definition of done"));
    }
    if genre == Genre::Guide {
        look_for(Topic::Journey, re!(r"(?i)quick ?start|getting started"));
        look_for(Topic::Features, re!(r"(?i)\bfeatures$"));
    }
    topics
}
