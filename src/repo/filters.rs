//! What git does to a file on its way in: clean filters, encodings and line ends.

use std::io::Read;

use gix::filter::plumbing::Pipeline;
use gix::filter::plumbing::pipeline::convert::ToGitOutcome;
use gix::worktree::stack::state::attributes;

use super::{BStr, Repo, failed};
use crate::error::Result;

/// One thread's filters, with the processes that they keep running.
pub(super) struct Filters<'a> {
    repo: &'a Repo,
    index: &'a gix::index::State,
    attributes: gix::worktree::Stack,
    pipeline: Pipeline,
}

impl<'a> Filters<'a> {
    pub fn new(repo: &'a Repo, index: &'a gix::index::State) -> Result<Self> {
        let git = repo.git();
        let (pipeline, attributes) = git
            .attributes_only(index, attributes::Source::WorktreeThenIdMapping)
            .and_then(|stack| gix::filter::Pipeline::new(git, stack.detach()))
            .map_err(|error| failed("set up git's filters", &error))?
            .into_parts();
        Ok(Self {
            repo,
            index,
            attributes,
            pipeline,
        })
    }

    /// The content as git would store it, if that differs from the file.
    pub fn clean(&mut self, raw: &[u8], path: &BStr) -> Result<Option<Vec<u8>>> {
        self.convert(raw, path)
            .or_else(|_| self.convert_without_optional_drivers(raw, path))
            .map_err(|error| failed(format_args!("apply git's filters to {path}"), &*error))
    }

    /// Git goes on without a driver that fails or is not installed, unless it is `required`.
    fn convert_without_optional_drivers(&mut self, raw: &[u8], path: &BStr) -> Converted {
        let drivers = &mut self.pipeline.options_mut().drivers;
        let all = drivers.clone();
        drivers.retain(|driver| driver.required);
        let converted = self.convert(raw, path);
        self.pipeline.options_mut().drivers = all;
        converted
    }

    fn convert(&mut self, raw: &[u8], path: &BStr) -> Converted {
        let Self { repo, index, .. } = *self;
        let rules = self.attributes.at_entry(path, None, &repo.git().objects)?;
        let outcome = self.pipeline.convert_to_git(
            raw,
            &gix::path::from_bstr(path)?,
            &mut |_, wanted| _ = rules.matching_attributes(wanted),
            // git leaves CRLF alone in a file whose staged version has it.
            &mut |staged| {
                let blob = index
                    .entry_by_path(path)
                    .and_then(|tracked| repo.blob(tracked.id).ok());
                Ok(blob.map(|blob| *staged = blob))
            },
        )?;
        let mut converted = Vec::new();
        match outcome {
            ToGitOutcome::Unchanged(_) => return Ok(None),
            mut changed => changed.read_to_end(&mut converted)?,
        };
        Ok((converted != raw).then_some(converted))
    }
}

type Converted = Result<Option<Vec<u8>>, Box<dyn std::error::Error>>;
