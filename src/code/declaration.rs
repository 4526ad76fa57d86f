//! The names that a project gives its users, as opposed to the names inside its code.

use crate::catalog::Lines;

/// A route that is declared with any other word serves them all.
pub const HTTP_METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];

/// What a name is the name of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Declared {
    Program,
    Subcommand,
    /// A subcommand that has subcommands of its own.
    CommandGroup,
    /// The program also takes commands that are declared nowhere, such as those of plug-ins.
    AnyCommand,
    /// Named without its dashes.
    Flag,
    /// The method is in upper case. It may be a word such as `ROUTE`, which takes any.
    Route {
        method: String,
    },
    EnvironmentVariable,
    Script {
        runner: &'static str,
    },
    Dependency,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub what: Declared,
    pub name: String,
    pub aliases: Vec<String>,
    pub lines: Lines,
}

impl Declaration {
    pub fn new(what: Declared, name: &str, lines: Lines) -> Self {
        Self {
            what,
            name: name.to_owned(),
            aliases: Vec::new(),
            lines,
        }
    }

    pub fn at_line(what: Declared, name: &str, line: u32) -> Self {
        Self::new(what, name, Lines::only(line))
    }
}

#[cfg(test)]
impl Declaration {
    /// Such as `flag port p`, with its aliases last.
    pub fn described(&self) -> String {
        let what = match &self.what {
            Declared::Route { method } => method.clone(),
            Declared::Script { runner } => (*runner).to_owned(),
            other => format!("{other:?}").to_lowercase(),
        };
        let names = std::iter::once(&self.name).chain(&self.aliases);
        format!("{what} {}", crate::text::joined(names, " "))
    }
}
