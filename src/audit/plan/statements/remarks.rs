//! Paragraphs that do a heading's job, such as "Deferred to v2:" above a list.

use super::waivers::Waiver;
use crate::audit::plan::blocks::Block;
use crate::audit::words::re;

/// It speaks for its own block, and maybe for the list below.
#[derive(Clone, Copy)]
pub struct Remark {
    pub about: About,
    /// Of its own block, which the items of that list exceed.
    depth: usize,
    introduces_list: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum About {
    EarlierVersion,
    Waived(Waiver),
}

impl Remark {
    pub fn of(block: &Block) -> Option<Self> {
        let text = &block.text;
        let version_note = re!(concat!(
            r"(?i)\b((changed|removed|renamed|deprecated) (in|since)|before|prior to|until",
            r"|upgrading from) (version |release |v)\d|\b(older|earlier|previous) versions\b",
            r"|\b(changed|removed|renamed|deprecated) (in|since) \d+\.\d|\bversion(chang|remov)ed",
        ));
        let later = re!(concat!(
            r"(?i)^(deferred( to [^:.]+| items| features)?|post-mvp|coming soon",
            r"|(future|planned) (work|features|enhancements?|improvements?))(:|$)",
        ));
        let never = re!(r"(?i)^(out of scope|non-?goals)( for [^:.]+| \([^)]*\))?(:|$)");
        let about = if version_note.is_match(text) {
            About::EarlierVersion
        } else if later.is_match(text) {
            About::Waived(Waiver::Deferred)
        } else if never.is_match(text) {
            About::Waived(Waiver::OutOfScope)
        } else {
            return None;
        };
        Some(Self {
            about,
            depth: block.depth(),
            introduces_list: !text.ends_with('.'),
        })
    }

    pub fn covers(&self, later: &Block) -> bool {
        self.introduces_list && later.depth() > self.depth
    }

    /// Whether this block is an item of its list, each of which is put off or ruled out.
    pub fn waives(&self, item: &Block) -> bool {
        self.about != About::EarlierVersion && item.depth() == self.depth + 1
    }
}
