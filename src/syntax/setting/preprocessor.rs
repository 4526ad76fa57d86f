//! The branches of `#if`. A preprocessor goes by lines, whatever a grammar makes of the file.

use gix::bstr::ByteSlice;

use super::Region;
use super::conditions::Condition;

/// A line that begins with `#`.
struct Directive<'d> {
    name: &'d [u8],
    /// Without white space or a comment.
    argument: String,
    start: usize,
    end: usize,
}

/// An `#if` whose `#endif` has not come yet.
#[derive(Default)]
struct OpenChain {
    /// The condition of each branch so far, and where the branch's text begins and ends.
    branches: Vec<(Condition, usize, Option<usize>)>,
}

impl OpenChain {
    fn end_branch(&mut self, at: usize) {
        if let Some((_, _, end)) = self.branches.last_mut() {
            end.get_or_insert(at);
        }
    }

    fn begin_branch(&mut self, directive: &Directive) {
        let word = match directive.name {
            b"ifdef" | b"elifdef" => format!("defined({})", directive.argument),
            b"ifndef" | b"elifndef" => format!("!defined({})", directive.argument),
            _ => directive.argument.clone(),
        };
        let condition = Condition::new(vec![word], directive.start);
        self.branches.push((condition, directive.end, None));
    }

    fn close(mut self, at: usize, regions: &mut Vec<Region>) {
        self.end_branch(at);
        for (condition, start, end) in self.branches {
            let end = end.unwrap_or(at);
            regions.push(condition.region(true, start..end));
            if end < at {
                regions.push(condition.region(false, end..at));
            }
        }
    }
}

pub fn regions(data: &[u8]) -> Vec<Region> {
    let directives = directives(data);
    let mut regions = Vec::new();
    let mut open: Vec<OpenChain> = Vec::new();
    for (index, directive) in directives.iter().enumerate() {
        match (directive.name, open.last_mut()) {
            (b"if" | b"ifdef" | b"ifndef", _) => {
                let mut chain = OpenChain::default();
                if !is_include_guard(directive, directives.get(index + 1)) {
                    chain.begin_branch(directive);
                }
                open.push(chain);
            }
            (b"elif" | b"elseif" | b"elifdef" | b"elifndef", Some(chain)) => {
                chain.end_branch(directive.start);
                chain.begin_branch(directive);
            }
            (b"else", Some(chain)) => chain.end_branch(directive.start),
            (b"endif", Some(_)) => {
                let chain = open.pop().unwrap_or_default();
                chain.close(directive.start, &mut regions);
            }
            _ => {}
        }
    }
    regions
}

/// Code may move to a header with another guard.
fn is_include_guard(directive: &Directive, next: Option<&Directive>) -> bool {
    let defines_it =
        |next: &Directive| next.name == b"define" && next.argument.starts_with(&directive.argument);
    directive.name == b"ifndef" && next.is_some_and(defines_it)
}

fn directives(data: &[u8]) -> Vec<Directive<'_>> {
    let mut directives = Vec::new();
    let mut end = 0;
    for line in data.lines_with_terminator() {
        let start = end;
        end += line.len();
        let indented = line.trim_ascii_start();
        let Some(rest) = indented.strip_prefix(b"#").map(<[u8]>::trim_ascii_start) else {
            continue;
        };
        let length = rest.iter().take_while(|byte| byte.is_ascii_alphabetic());
        let (name, rest) = rest.split_at(length.count());
        let comment = [rest.find("//"), rest.find("/*")].into_iter().flatten();
        let argument = rest[..comment.min().unwrap_or(rest.len())].to_str_lossy();
        directives.push(Directive {
            name,
            argument: argument.split_whitespace().collect(),
            start: start + line.len() - indented.len(),
            end,
        });
    }
    directives
}
