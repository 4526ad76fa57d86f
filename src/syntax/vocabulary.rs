//! The captures that a language's queries may use.
//!
//! A pattern either makes a definition, or gives nodes a [`Role`]. A capture whose name begins with
//! `_` is only for predicates such as `#eq?`.
//!
//! A definition's pattern captures its node as `@function`, `@type`, `@module`, `@value`,
//! `@member` or `@test`, or as `@scope` if it only lends names to what is inside it. Where patterns
//! capture the same node, the earliest wins. It captures one or more [`NamePart`]s, and may capture
//! a `@body`. It may also have:
//!
//! - `(#set! outside "KIND KIND")`: it does not apply inside nodes of those kinds.
//! - `(#set! open)`: the definition goes on through the nodes after it, up to the next `@end`.
//! - `(#set! forward)`: it only declares, and is left out if the file defines the same thing.
//!
//! A language is read fastest if each of its patterns has one outermost node, of a named kind. A
//! wildcard or a run of siblings there works, but makes the query walk every tree by itself.

use super::SymbolKind;

/// What a node is, in terms that all languages share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// `@comment`.
    Comment,
    /// `@string`: any literal text. In digest 2 every byte of it counts.
    String,
    /// `@interpolation`: code inside a string.
    Interpolation,
    /// `@package`: the dotted name of the package that the whole file is in.
    Package,
    /// `@import`: a whole statement.
    Import,
    /// `@import.module`: the name of the module in it. Without one, that is its only string.
    ImportModule,
    /// `@import.name`: a name that it picks out. `as` and another name may follow.
    ImportName,
    /// `@import.default`: the name that it gives to the module's default export.
    ImportDefault,
    /// `@default_export`: a whole statement.
    DefaultExport,
    /// `@preview`: code that only a design tool runs.
    Preview,
    /// `@group`: the title of a test or a suite, as the first of a call's arguments.
    Group,
    /// `@group.rows`: such a title, if the rows of a table fill it in.
    GroupRows,
    /// `@skipped`: code in which no test is run, or expected to pass.
    Skipped,
    /// `@submodule`: the name of a module whose code is in another file.
    Submodule,
    /// `@wrapper`: a parent that belongs to the definition directly in it, as `export` does.
    Wrapper,
    /// `@attribute`: one that stands before a definition, or in it before its name.
    Attribute,
    /// `@end`: the last node of an open definition.
    End,
    /// `@trailer`: a heredoc's text. It belongs to a definition that ends on its first line.
    Trailer,
    /// `@no_error`: an error or missing node that only comes from a gap in the grammar.
    NoError,

    // These belong to the innermost definition around them.
    /// `@marks_test`: makes a function a test.
    MarksTest,
    /// `@marks_skipped`: the test, or every test in the suite, is not run.
    MarksSkipped,
    /// `@marks_abstract`: the function is there to be overridden.
    MarksAbstract,
    /// `@gives_up`: a panic or throw. It matters if the body begins with it.
    GivesUp,
    /// `@supertypes`: what a type extends or implements.
    Supertypes,
    /// `@parameter`: one whole parameter.
    Parameter,
    /// `@parameter.name`: what is left without it and the default is the type.
    ParameterName,
    /// `@parameter.default`: the value, or its `=`. The rest of the parameter goes with it.
    ParameterDefault,
    /// `@generics`: type parameters, where they make another overload.
    Generics,
    /// `@qualifier`: a word after the parameters that makes another overload.
    Qualifier,

    // These decide whether the same text still means the same.
    /// `@switch`: an attribute that makes the next node conditional.
    Switch,
    /// `@switch.parent`: an attribute or a comment that makes the rest of its parent conditional.
    SwitchOfParent,
    /// `@rebinds`: the name of a definition, where it is given another value or altered.
    Rebinds,
    /// `@counted`: a constant whose value comes from its place in a list.
    Counted,
    /// `@directive`: a comment that a tool acts on, in a language that has digest 1.
    Directive,
    /// `@directive.open`: one that goes on through the comments directly below it.
    OpenDirective,

    // With these a language opts out of what digest 2 counts.
    /// `@ignored`: neither the node nor anything in it counts.
    Ignored,
    /// `@unwrapped`: what is in the node counts, and the node itself does not.
    Unwrapped,
    /// `@spaced`: the amount of white space in its text does not count.
    Spaced,
    /// `@caseless`: upper and lower case are the same in its text.
    Caseless,
    /// `@quoted`: a string whose kind of quotes does not count.
    Quoted,
    /// `@indented`: a string whose common indentation does not count.
    Indented,
    /// `@unparsed`: code in the manner of C that the grammar leaves as one token.
    Unparsed,
    /// `@verbatim`: the opposite. Every byte of it counts, white space too.
    Verbatim,
}

/// How a captured node becomes names in a definition's path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NamePart {
    /// `@owner`: a type, whose bare name comes first in the path.
    Owner,
    /// `@name`: as it is written, without quotes.
    Plain,
    /// `@name.type`: the bare name of a type.
    Type,
    /// `@name.path`: several names, as in `net::Client::retry`.
    Path,
    /// `@title`: the content of a string.
    Title,
}

#[derive(Clone, Copy)]
pub enum Meaning {
    /// A scope has no kind.
    Definition(Option<SymbolKind>),
    Name(NamePart),
    Body,
    Role(Role),
    PredicateOnly,
}

pub fn meaning_of(capture: &str) -> Option<Meaning> {
    Some(match capture {
        "function" => Meaning::Definition(Some(SymbolKind::Function)),
        "type" => Meaning::Definition(Some(SymbolKind::Type)),
        "module" => Meaning::Definition(Some(SymbolKind::Module)),
        "value" => Meaning::Definition(Some(SymbolKind::Value)),
        "member" => Meaning::Definition(Some(SymbolKind::Member)),
        "test" => Meaning::Definition(Some(SymbolKind::Test)),
        "scope" => Meaning::Definition(None),
        "owner" => Meaning::Name(NamePart::Owner),
        "name" => Meaning::Name(NamePart::Plain),
        "name.type" => Meaning::Name(NamePart::Type),
        "name.path" => Meaning::Name(NamePart::Path),
        "title" => Meaning::Name(NamePart::Title),
        "body" => Meaning::Body,
        _ if capture.starts_with('_') => Meaning::PredicateOnly,
        _ => Meaning::Role(role_of(capture)?),
    })
}

fn role_of(capture: &str) -> Option<Role> {
    Some(match capture {
        "comment" => Role::Comment,
        "string" => Role::String,
        "interpolation" => Role::Interpolation,
        "package" => Role::Package,
        "import" => Role::Import,
        "import.module" => Role::ImportModule,
        "import.name" => Role::ImportName,
        "import.default" => Role::ImportDefault,
        "default_export" => Role::DefaultExport,
        "preview" => Role::Preview,
        "group" => Role::Group,
        "group.rows" => Role::GroupRows,
        "skipped" => Role::Skipped,
        "supertypes" => Role::Supertypes,
        "submodule" => Role::Submodule,
        "wrapper" => Role::Wrapper,
        "attribute" => Role::Attribute,
        "end" => Role::End,
        "trailer" => Role::Trailer,
        "no_error" => Role::NoError,
        "marks_test" => Role::MarksTest,
        "marks_skipped" => Role::MarksSkipped,
        "marks_abstract" => Role::MarksAbstract,
        "gives_up" => Role::GivesUp,
        "parameter" => Role::Parameter,
        "parameter.name" => Role::ParameterName,
        "parameter.default" => Role::ParameterDefault,
        "generics" => Role::Generics,
        "qualifier" => Role::Qualifier,
        "switch" => Role::Switch,
        "switch.parent" => Role::SwitchOfParent,
        "rebinds" => Role::Rebinds,
        "counted" => Role::Counted,
        "directive" => Role::Directive,
        "directive.open" => Role::OpenDirective,
        "ignored" => Role::Ignored,
        "unwrapped" => Role::Unwrapped,
        "spaced" => Role::Spaced,
        "caseless" => Role::Caseless,
        "quoted" => Role::Quoted,
        "indented" => Role::Indented,
        "unparsed" => Role::Unparsed,
        "verbatim" => Role::Verbatim,
        _ => return None,
    })
}
