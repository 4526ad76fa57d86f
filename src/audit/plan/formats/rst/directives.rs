//! What the directives of Docutils and Sphinx mean to a plan.

pub enum Directive<'t> {
    Code {
        language: &'t str,
    },
    /// It sets the language of the literal blocks below.
    Highlight {
        language: &'t str,
    },
    /// Its body documents this piece of code.
    Describes(String),
    /// Its argument is the start of its text.
    Note,
    /// Its body is read, and its argument is not.
    Container,
    /// With the words for what is lost.
    Discarded(&'static str),
}

impl<'t> Directive<'t> {
    pub fn of(name: &str, argument: &'t str) -> Self {
        let name = name.to_lowercase();
        let (domain, name) = name.rsplit_once(':').unwrap_or(("", &name));
        if domain == "http" {
            return Self::Describes(format!("{} {argument}", name.to_uppercase()));
        }
        let language = language(argument);
        match name {
            "code" | "code-block" | "sourcecode" | "parsed-literal" | "prompt" => {
                Self::Code { language }
            }
            "doctest" | "testcode" | "ipython" => Self::Code { language: "python" },
            "highlight" => Self::Highlight { language },
            "option" | "cmdoption" | "envvar" | "confval" | "setting" | "describe" | "class"
            | "exception" | "function" | "method" | "classmethod" | "staticmethod"
            | "decorator" | "attribute" | "property" | "data" | "macro" | "struct" | "type"
            | "autoclass" | "autoexception" | "autofunction" | "automethod" | "autoattribute"
            | "autodata"
                if !argument.is_empty() =>
            {
                Self::Describes(argument.replace('`', ""))
            }
            "note" | "tip" | "hint" | "important" | "attention" | "caution" | "warning"
            | "danger" | "seealso" => Self::Note,
            "versionchanged" | "versionremoved" | "deprecated" | "deprecated-removed"
            | "version-changed" | "version-removed" | "version-deprecated" => {
                Self::Discarded("notes on earlier versions")
            }
            "include" | "literalinclude" => Self::Discarded("included files"),
            "image" | "figure" | "graphviz" | "mermaid" | "uml" | "math" => {
                Self::Discarded("images")
            }
            "toctree" | "contents" | "index" | "autosummary" => Self::Discarded("navigation"),
            "raw" | "meta" | "todo" | "testsetup" | "testcleanup" | "testoutput" => {
                Self::Discarded("hidden text")
            }
            _ => Self::Container,
        }
    }
}

/// As a Markdown fence would name it.
fn language(argument: &str) -> &str {
    match argument.split(' ').next().unwrap_or_default() {
        "none" | "default" => "",
        language => language,
    }
}
