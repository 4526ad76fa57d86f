//! Keeps the links that a document means to work today.

use super::DocumentReader;
use super::waivers::Waiver;
use crate::audit::plan::blocks::Block;
use crate::audit::plan::layouts::Topic;
use crate::audit::words::re;

impl DocumentReader<'_> {
    /// Takes the links in this block, and those in any HTML before it.
    pub(super) fn read_links(&mut self, block: &Block) {
        let mut links = Vec::new();
        while let Some(link) = self
            .links
            .next_if(|link| link.lines.start <= block.lines.end)
        {
            links.push(link);
        }
        if !links.is_empty() && !self.admits_missing_links(block) {
            self.plan.hyperlinks.append(&mut links);
        }
    }

    fn admits_missing_links(&self, block: &Block) -> bool {
        let not_yet = re!(concat!(
            r"(?i)^\[ \]|\b(to be (generated|written|created|added)|coming soon|planned|todo|tbd",
            r"|if (it exists|available|present))\b[^\]]*$",
        ));
        self.sections.any_is(Topic::Future)
            || self.remarked_waiver() == Some(Waiver::Deferred)
            || not_yet.is_match(&block.text)
    }
}
