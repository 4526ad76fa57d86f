//! The design and size of a study that serves as evidence.

use super::*;

vocabulary! {
    /// A study's design.
    Tier {
        MetaAnalysis = "meta-analysis",
        Rct = "RCT",
        Cohort = "cohort",
        CaseControl = "case-control",
        Mechanistic = "mechanistic",
        ExpertCurated = "expert-curated",
    }
}

const TIER: Key<Tier> = Key::new("tier");
const SAMPLE_SIZE: Key<u64> = Key::new("sample_size");

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Study {
    pub tier: Option<Tier>,
    pub sample_size: Option<u64>,
}

impl Study {
    pub fn of(ext: &Ext) -> Self {
        Self { tier: ext.get(TIER), sample_size: ext.get(SAMPLE_SIZE) }
    }

    pub fn store(self, ext: &mut Ext) {
        self.tier.iter().for_each(|tier| ext.set(TIER, tier));
        self.sample_size.iter().for_each(|size| ext.set(SAMPLE_SIZE, size));
    }
}
