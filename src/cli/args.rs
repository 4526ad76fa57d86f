//! Arguments that several commands share.

use std::ffi::OsStr;
use std::marker::PhantomData;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::error::ErrorKind;

use crate::catalog::{ClaimKind, Level, Method, Name, State, Vocabulary};
use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::claims::ClaimFields;
use crate::ops::list::{Filter, Standing};
use crate::repo::Target;

/// Parses one of a closed set of words, in any case and with `-` or `_`.
#[derive(Clone)]
pub struct OneOf<T>(PhantomData<T>);

pub fn one_of<T>() -> OneOf<T> {
    OneOf(PhantomData)
}

impl<T: Vocabulary> TypedValueParser for OneOf<T> {
    type Value = T;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<T, clap::Error> {
        T::read(&value.to_string_lossy()).map_err(|why| {
            let name = arg.map(ToString::to_string).unwrap_or_default();
            let message = format!("invalid value for '{name}': {why}");
            command.clone().error(ErrorKind::InvalidValue, message)
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let words = T::ALL.iter().map(|value| value.word().replace('_', "-"));
        Some(Box::new(words.map(PossibleValue::new)))
    }
}

#[derive(Clone, clap::Args)]
pub struct TargetArgs {
    /// Look at a commit instead of the working tree
    #[arg(long, value_name = "REV", conflicts_with = "staged")]
    at: Option<String>,
    /// Look at the index instead of the working tree
    #[arg(long)]
    staged: bool,
}

impl From<TargetArgs> for Target {
    fn from(args: TargetArgs) -> Self {
        match args.at {
            Some(revision) => Self::Revision(revision),
            None if args.staged => Self::Staged,
            None => Self::WorkingTree,
        }
    }
}

#[derive(clap::Args)]
pub struct FieldArgs {
    /// Your own id for it, such as REQ-3, which is accepted wherever an id is
    #[arg(long)]
    key: Option<String>,
    /// What sort of thing it says (for a new claim: functional)
    #[arg(long, value_parser = one_of::<ClaimKind>())]
    kind: Option<ClaimKind>,
    /// How much of the product it speaks of (for a new claim: software)
    #[arg(long, value_parser = one_of::<Level>())]
    level: Option<Level>,
    /// How it should be checked (for a new claim: inspection)
    #[arg(long, value_parser = one_of::<Method>())]
    method: Option<Method>,
    /// How much harm it does if false; at 3 and 4, any change to its evidence blocks a commit
    #[arg(long, value_name = "1-4", value_parser = clap::value_parser!(u8).range(1..=4))]
    integrity: Option<u8>,
    /// Who or what made the claim
    #[arg(long, value_name = "TEXT")]
    source: Option<String>,
    /// Where the claim is made, as PATH, PATH:A-B or PATH#NAME; it is rechecked like evidence
    #[arg(long, value_name = "PLACE", value_hint = clap::ValueHint::FilePath)]
    from: Option<String>,
    /// A broader claim that this one is a part of
    #[arg(long, value_name = "ID")]
    parent: Vec<Name>,
    /// A path, module or URL that it is about
    #[arg(long, value_name = "TEXT", value_hint = clap::ValueHint::AnyPath)]
    artifact: Vec<String>,
    /// A label to filter by
    #[arg(long)]
    tag: Vec<String>,
}

impl FieldArgs {
    pub fn into_fields(self, ws: &Workspace, statement: Option<String>) -> Result<ClaimFields> {
        Ok(ClaimFields {
            statement,
            key: self.key,
            kind: self.kind,
            level: self.level,
            method: self.method,
            integrity: self.integrity,
            source: self.source,
            from: self
                .from
                .map(|typed| ws.place_or_symbol(&typed))
                .transpose()?,
            parents: self.parent,
            parents_in_batch: Vec::new(),
            artifacts: self.artifact,
            tags: self.tag,
        })
    }
}

#[derive(clap::Args)]
pub struct FilterArgs {
    /// Only those with this verdict
    #[arg(long, value_parser = one_of::<Standing>())]
    verdict: Option<Standing>,
    /// Only those with a stale verdict or a failing anchor, other than support for what is refuted
    #[arg(long)]
    stale: bool,
    /// Only those of this kind
    #[arg(long, value_parser = one_of::<ClaimKind>())]
    kind: Option<ClaimKind>,
    /// Only those at this level
    #[arg(long, value_parser = one_of::<Level>())]
    level: Option<Level>,
    /// Only those with this tag
    #[arg(long)]
    tag: Vec<String>,
    /// Only those with an artifact that contains this
    #[arg(long, value_name = "TEXT")]
    artifact: Option<String>,
    /// Only those whose statement contains this, in any case
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,
    /// Only retired claims
    #[arg(long, conflicts_with = "all")]
    retired: bool,
    /// Retired claims as well as active ones
    #[arg(long)]
    all: bool,
}

impl FilterArgs {
    /// `usual` is the state to show if no flag says, or `None` for both.
    pub fn into_filter(self, usual: Option<State>) -> Filter {
        let state = if self.all {
            None
        } else if self.retired {
            Some(State::Retired)
        } else {
            usual
        };
        Filter {
            verdict: self.verdict,
            stale: self.stale,
            kind: self.kind,
            level: self.level,
            tags: self.tag,
            artifact: self.artifact,
            text: self.text,
            state,
        }
    }
}
