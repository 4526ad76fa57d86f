//! Spreads liveness from the entry points, through imports and names.

use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::{self, Entry};
use super::starts::{Start, family_of};
use super::units::Units;
use super::{is_shipped, mentions};
use crate::code::imports::Modules;
use crate::code::{Codebase, FileId, ImportTarget};
use crate::syntax::{Binding, Import};

/// In place of a family of languages, for a name that a string or a template has.
const ANY_FAMILY: &str = "*";

/// A family of languages, and a name in it.
type Name<'c> = (&'static str, &'c str);

#[derive(Clone, Copy)]
enum Step<'c> {
    Enter(FileId, Entry),
    Use(Name<'c>),
    TakeDefault(FileId),
    Consider(FileId, usize),
}

#[derive(Clone, Default)]
struct FileState {
    is_loaded: bool,
    is_open: bool,
    is_default_taken: bool,
    /// By unit.
    live: Vec<bool>,
}

pub struct Spread<'c> {
    code: &'c Codebase,
    units: &'c [Units<'c>],
    modules: Modules<'c>,
    files: Vec<FileState>,
    used: FxHashSet<Name<'c>>,
    types: FxHashSet<Name<'c>>,
    live_types: FxHashSet<Name<'c>>,
    /// What follows once a name is used, with the family in which that counts.
    waiting: FxHashMap<&'c str, Vec<(&'static str, Step<'c>)>>,
    steps: Vec<Step<'c>>,
}

impl<'c> Spread<'c> {
    pub fn new(code: &'c Codebase, units: &'c [Units<'c>]) -> Self {
        let mut types = FxHashSet::default();
        let mut files = Vec::new();
        for (file, units) in code.files.iter().zip(units) {
            let own_types = units.list.iter().filter(|unit| unit.is_type);
            types.extend(own_types.map(|unit| (family_of(file), unit.name)));
            files.push(FileState {
                live: vec![false; units.list.len()],
                ..FileState::default()
            });
        }
        Self {
            code,
            units,
            modules: Modules::new(code),
            files,
            used: FxHashSet::default(),
            types,
            live_types: FxHashSet::default(),
            waiting: FxHashMap::default(),
            steps: Vec::new(),
        }
    }

    pub fn is_loaded(&self, file: FileId) -> bool {
        self.files[file].is_loaded
    }

    pub fn is_live(&self, file: FileId, unit: usize) -> bool {
        self.files[file].live[unit]
    }

    /// Whether a type that this file adds members to is live, or is someone else's.
    pub fn has_live_type(&self, file: FileId, name: &str) -> bool {
        let name = (family_of(&self.code.files[file]), name);
        self.is_loaded(file) && (self.live_types.contains(&name) || !self.types.contains(&name))
    }

    /// Takes a file for an entry point, with all that follows from that.
    pub fn enter(&mut self, file: FileId, entry: Entry) {
        self.steps.push(Step::Enter(file, entry));
        while let Some(step) = self.steps.pop() {
            match step {
                Step::Enter(file, Entry::Load) => self.load(file),
                Step::Enter(file, Entry::Open) => self.open(file),
                Step::Use(name) => self.mark_used(name),
                Step::TakeDefault(file) => self.take_default(file),
                Step::Consider(file, unit) => self.consider(file, unit),
            }
        }
    }

    fn is_used(&self, (family, name): Name) -> bool {
        self.used.contains(&(family, name)) || self.used.contains(&(ANY_FAMILY, name))
    }

    fn once_used(&mut self, name: Name<'c>, step: Step<'c>) {
        if self.is_used(name) {
            self.steps.push(step);
        } else {
            self.waiting.entry(name.1).or_default().push((name.0, step));
        }
    }

    fn mark_used(&mut self, (family, name): Name<'c>) {
        if self.used.insert((family, name))
            && let Some(waiting) = self.waiting.get_mut(name)
        {
            let due = waiting.extract_if(.., |(own, _)| family == ANY_FAMILY || *own == family);
            self.steps.extend(due.map(|(_, step)| step));
        }
    }

    fn load(&mut self, id: FileId) {
        let file = &self.code.files[id];
        if std::mem::replace(&mut self.files[id].is_loaded, true) {
            return;
        }
        let family = family_of(file);
        for (index, unit) in self.units[id].list.iter().enumerate() {
            let step = Step::Consider(id, index);
            self.steps.push(step);
            for name in [Some(unit.name), unit.owner].into_iter().flatten() {
                self.once_used((family, name), step);
            }
        }
        for (import, target) in file.outline.imports.iter().zip(&file.targets) {
            if let ImportTarget::Local(targets) = target {
                self.follow(family, import, targets);
            }
        }
        for loaded in entries::loaded_by_computed_name(self.code, file) {
            self.steps.push(Step::Enter(loaded, Entry::Open));
        }
    }

    fn follow(&mut self, family: &'static str, import: &'c Import, targets: &[FileId]) {
        // Whoever has a whole module may go through all that is in it.
        let is_whole = family == "javascript" && import.bindings.is_empty() && !import.is_reexport;
        let entry = if is_whole { Entry::Open } else { Entry::Load };
        if matches!(family, "javascript" | "python") {
            let entered = targets.iter().map(|&target| Step::Enter(target, entry));
            self.steps.extend(entered);
        }
        for Binding { name, local } in &import.bindings {
            let mut steps = vec![Step::Use((family, name))];
            if name == Binding::DEFAULT {
                steps = targets.iter().copied().map(Step::TakeDefault).collect();
            }
            for step in steps {
                if local == Binding::DEFAULT {
                    self.steps.push(step);
                } else if local != name {
                    self.once_used((family, local), step);
                }
            }
        }
    }

    fn open(&mut self, id: FileId) {
        self.load(id);
        if std::mem::replace(&mut self.files[id].is_open, true) {
            return;
        }
        self.consider_all(id);
        let file = &self.code.files[id];
        for (import, target) in file.outline.imports.iter().zip(&file.targets) {
            let passes_on_all = import.is_reexport && import.bindings.is_empty();
            if let (true, "javascript", ImportTarget::Local(targets)) =
                (passes_on_all, family_of(file), target)
            {
                let opened = targets.iter().map(|&it| Step::Enter(it, Entry::Open));
                self.steps.extend(opened);
            }
        }
    }

    fn take_default(&mut self, id: FileId) {
        if !std::mem::replace(&mut self.files[id].is_default_taken, true) {
            self.consider_all(id);
        }
    }

    fn consider_all(&mut self, id: FileId) {
        let units = 0..self.units[id].list.len();
        self.steps.extend(units.map(|it| Step::Consider(id, it)));
    }

    fn is_due(&self, id: FileId, index: usize) -> bool {
        let (state, unit) = (&self.files[id], &self.units[id].list[index]);
        let family = family_of(&self.code.files[id]);
        let has_owner = unit.owner.is_none_or(|owner| {
            self.is_used((family, owner)) || !self.types.contains(&(family, owner))
        });
        let is_named = !unit.name.is_empty() && self.is_used((family, unit.name));
        match unit.start {
            Start::Never => false,
            _ if state.is_open || (unit.is_default_export && state.is_default_taken) => true,
            Start::OnLoad => true,
            Start::WhenNamed => is_named && (has_owner || !unit.needs_owner),
            Start::WithOwner => has_owner,
            Start::WhenOpened => false,
        }
    }

    fn consider(&mut self, id: FileId, index: usize) {
        if !self.is_loaded(id) || self.is_live(id, index) || !self.is_due(id, index) {
            return;
        }
        self.files[id].live[index] = true;
        let (file, unit) = (&self.code.files[id], &self.units[id].list[index]);
        let family = family_of(file);
        if unit.is_type {
            self.live_types.insert((family, unit.name));
        }
        let own_type = unit.is_type.then_some(unit.name);
        for name in unit.uses.iter().copied().chain(unit.owner).chain(own_type) {
            self.steps.push(Step::Use((family, name)));
        }
        for &name in &unit.mentions {
            self.steps.push(Step::Use((ANY_FAMILY, name)));
        }
        for text in &unit.texts {
            for named in mentions::files(self.code, &self.modules, file, text) {
                let named_file = &self.code.files[named];
                if named != id && is_shipped(named_file) {
                    let entry = entries::when_named(named_file);
                    self.steps.push(Step::Enter(named, entry));
                }
            }
        }
    }
}
