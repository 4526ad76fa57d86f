//! What each stage tells the model.
//!
//! The registry records each prompt's version, so one that has been released never changes. A new
//! wording is a new file with the next number.

pub struct Prompt {
    pub stage: &'static str,
    pub version: &'static str,
    pub text: &'static str,
}

macro_rules! prompt {
    ($stage:literal, $version:literal) => {
        Prompt {
            stage: $stage,
            version: $version,
            text: include_str!(concat!("prompts/", $version, ".txt")),
        }
    };
}

pub const PLAN: Prompt = prompt!("plan-reader", "plan-1");
pub const BUILD: Prompt = prompt!("build-reader", "build-1");
pub const JUDGE: Prompt = prompt!("judge", "judge-1");
pub const CHALLENGE: Prompt = prompt!("challenger", "challenge-1");
