//! A parser for POSIX extended regular expressions that accepts and refuses what glibc does.

use super::charset::{CharSet, Class, folding_to, raising_to, upper};
use super::node::{Assertion, Node};

/// glibc's `RE_DUP_MAX`.
const MAX_REPEAT: u32 = 32_767;
/// Parsing and translating recurse, and this keeps them well within a thread's stack.
pub const MAX_NESTING: usize = 100;
/// A back-reference is one digit.
const LAST_NAMEABLE_GROUP: usize = 9;
/// git takes a pattern that has none of these for a fixed string.
const SPECIAL: &str = r"$()*+.?[\^{|";

pub struct Parsed {
    pub tree: Node,
    /// Letters such as the `d` of `\d`, whose backslash git ignores.
    pub idle_escapes: Vec<char>,
}

pub enum Mistake {
    /// What is wrong, and what to write instead.
    Syntax(String, &'static str),
    TooDeep,
}

const COUNT_ADVICE: &str = r"Counts look like {2}, {2,} or {2,5}. For a brace itself, write \{";
const RANGE_ADVICE: &str =
    "A range runs upwards between two ASCII characters. For a hyphen itself, put it last.";
const CLASS_ADVICE: &str = "Classes are alpha, digit, alnum, upper, lower, space, blank, punct, \
                            print, graph, cntrl and xdigit.";

type Parse<T> = Result<T, Mistake>;

fn mistake<T>(what: impl Into<String>, advice: &'static str) -> Parse<T> {
    Err(Mistake::Syntax(what.into(), advice))
}

/// Each line of the text is a pattern of its own, and a file's line counts if any of them matches.
pub fn parse(text: &str, ignore_case: bool) -> Parse<Parsed> {
    let mut parser = Parser {
        rest: "",
        ignore_case,
        groups: 0,
        first_group: 0,
        closed: 0,
        idle_escapes: Vec::new(),
    };
    let mut choices = Vec::new();
    for line in text.split('\n') {
        if line.contains(|c| SPECIAL.contains(c)) {
            choices.push(parser.line(line)?);
        } else {
            choices.push(fixed_string(line, ignore_case));
        }
    }
    let tree = Node::Choice(choices);
    if tree.depth() > MAX_NESTING {
        return Err(Mistake::TooDeep);
    }
    Ok(Parsed {
        tree,
        idle_escapes: parser.idle_escapes,
    })
}

/// git hands a fixed string to PCRE2, which ignores case by folding and not as glibc does.
fn fixed_string(text: &str, ignore_case: bool) -> Node {
    let set = |c| {
        let chars = if ignore_case { folding_to(c) } else { vec![c] };
        Node::Set(CharSet::of(chars))
    };
    Node::Sequence(text.chars().map(set).collect())
}

/// One end of `{2,5}`, which may be left out. `interval` is all between the braces.
fn bound(digits: &str, interval: &str) -> Parse<Option<u32>> {
    if digits.is_empty() {
        return Ok(None);
    }
    match digits.parse() {
        Ok(number) if number <= MAX_REPEAT && !digits.starts_with('+') => Ok(Some(number)),
        _ => mistake(
            format!("{{{interval}}} is not a count up to {MAX_REPEAT}"),
            COUNT_ADVICE,
        ),
    }
}

struct Parser<'p> {
    rest: &'p str,
    /// glibc then compares the upper-case forms of the pattern and the text.
    ignore_case: bool,
    groups: usize,
    /// How many groups the pattern's earlier lines have.
    first_group: usize,
    /// A bit for each of this line's groups that a back-reference may name here.
    closed: u16,
    idle_escapes: Vec<char>,
}

enum Member {
    Char(char),
    /// `[=a=]`, which unlike a character cannot be one end of a range.
    Equivalent(char),
    Class(Class),
}

impl<'p> Parser<'p> {
    fn line(&mut self, line: &'p str) -> Parse<Node> {
        self.rest = line;
        self.first_group = self.groups;
        self.closed = 0;
        self.choice(0)
    }

    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, c: char) -> bool {
        self.rest.starts_with(c) && self.next().is_some()
    }

    fn raised(&self, c: char) -> char {
        if self.ignore_case { upper(c) } else { c }
    }

    /// Widens a set of raised characters to all that the text may hold in their place.
    fn set(&self, mut set: CharSet) -> Node {
        if self.ignore_case {
            set.chars = set.chars.into_iter().flat_map(raising_to).collect();
        }
        Node::Set(set)
    }

    fn choice(&mut self, depth: usize) -> Parse<Node> {
        if depth > MAX_NESTING {
            return Err(Mistake::TooDeep);
        }
        // A back-reference cannot name a group in another branch, but one after them all can.
        let closed_before = self.closed;
        let mut closed_in_any = 0;
        let mut branches = Vec::new();
        while branches.is_empty() || self.eat('|') {
            self.closed = closed_before;
            let mut sequence = Vec::new();
            while !self.is_at_branch_end(depth) {
                sequence.push(self.repeated(depth)?);
            }
            branches.push(Node::Sequence(sequence));
            closed_in_any |= self.closed;
        }
        self.closed = closed_in_any;
        Ok(Node::Choice(branches))
    }

    /// Outside any group, glibc reads `)` as that character.
    fn is_at_branch_end(&self, depth: usize) -> bool {
        self.rest.is_empty()
            || self.rest.starts_with('|')
            || (depth > 0 && self.rest.starts_with(')'))
    }

    fn repeated(&mut self, depth: usize) -> Parse<Node> {
        let mut node = self.atom(depth)?;
        if matches!(node, Node::Assert(_)) {
            return Ok(node);
        }
        for _ in 0..=MAX_NESTING {
            let (min, max) = if self.eat('*') {
                (0, None)
            } else if self.eat('+') {
                (1, None)
            } else if self.eat('?') {
                (0, Some(1))
            } else if self.eat('{') {
                self.interval()?
            } else {
                return Ok(node);
            };
            node = Node::Repeat {
                inner: Box::new(node),
                min,
                max,
            };
        }
        Err(Mistake::TooDeep)
    }

    fn interval(&mut self) -> Parse<(u32, Option<u32>)> {
        let Some((inside, rest)) = self.rest.split_once('}') else {
            return mistake("a { is not closed", COUNT_ADVICE);
        };
        self.rest = rest;
        let (min, max) = inside.split_once(',').unwrap_or((inside, inside));
        let min = bound(min, inside)?.unwrap_or(0);
        let max = bound(max, inside)?;
        if inside.is_empty() || max.is_some_and(|max| max < min) {
            return mistake(format!("{{{inside}}} allows no count"), COUNT_ADVICE);
        }
        Ok((min, max))
    }

    fn atom(&mut self, depth: usize) -> Parse<Node> {
        Ok(match self.next().expect("the caller saw a character") {
            '(' => self.group(depth)?,
            c @ ('*' | '+' | '?' | '{') => {
                return mistake(
                    format!("{c} has nothing to repeat"),
                    "For that character itself, put a backslash before it.",
                );
            }
            '^' => Node::Assert(Assertion::LineStart),
            '$' => Node::Assert(Assertion::LineEnd),
            '.' => Node::Set(CharSet::dot()),
            '[' => self.bracket()?,
            '\\' => self.escape()?,
            c => self.set(CharSet::of([self.raised(c)])),
        })
    }

    fn group(&mut self, depth: usize) -> Parse<Node> {
        if self.rest.starts_with('?') {
            return mistake(
                "(? is Perl's syntax, which git grep -E lacks",
                "Use a plain group, and -i to ignore case.",
            );
        }
        self.groups += 1;
        let number = self.groups - self.first_group;
        let inner = self.choice(depth + 1)?;
        if !self.eat(')') {
            return mistake("a ( is not closed", r"For a parenthesis itself, write \(");
        }
        if number <= LAST_NAMEABLE_GROUP {
            self.closed |= 1 << number;
        }
        Ok(Node::Group(Box::new(inner)))
    }

    fn back_reference(&self, number: usize) -> Parse<Node> {
        if self.closed & (1 << number) == 0 {
            return mistake(
                format!(r"\{number} names no earlier group"),
                "Put the group before its back-reference.",
            );
        }
        Ok(Node::BackReference(self.first_group + number))
    }

    fn escape(&mut self) -> Parse<Node> {
        let class = |negated, name, chars| {
            Node::Set(CharSet {
                negated,
                chars,
                classes: Class::named(name).into_iter().collect(),
            })
        };
        let Some(c) = self.next() else {
            return mistake(
                "it ends in a backslash",
                r"For a backslash itself, write \\",
            );
        };
        Ok(match c {
            '1'..='9' => self.back_reference(c as usize - '0' as usize)?,
            '`' => Node::Assert(Assertion::BufferStart),
            '\'' => Node::Assert(Assertion::BufferEnd),
            'b' => Node::Assert(Assertion::WordEdge),
            'B' => Node::Assert(Assertion::NotWordEdge),
            '<' => Node::Assert(Assertion::WordStart),
            '>' => Node::Assert(Assertion::WordEnd),
            'w' | 'W' => class(c == 'W', "alnum", vec!['_']),
            's' | 'S' => class(c == 'S', "space", vec![]),
            _ => {
                if c.is_ascii_alphabetic() {
                    self.idle_escapes.push(c);
                }
                // glibc does not raise an escaped ASCII letter, so under -i `\d` matches nothing.
                self.set(CharSet::of([if c.is_ascii() { c } else { self.raised(c) }]))
            }
        })
    }

    fn bracket(&mut self) -> Parse<Node> {
        let mut set = CharSet::default();
        if self.eat('^') {
            set.negated = true;
            set.chars.push('\n');
        }
        // In first place, `]` and `-` are ordinary characters.
        self.add_member(&mut set)?;
        while !self.eat(']') {
            if self.is_at_range_hyphen() {
                return mistake(
                    "a hyphen in brackets has no character to start its range",
                    RANGE_ADVICE,
                );
            }
            self.add_member(&mut set)?;
        }
        Ok(self.set(set))
    }

    /// In last place, a hyphen is an ordinary character too.
    fn is_at_range_hyphen(&self) -> bool {
        self.rest.starts_with('-') && !self.rest.starts_with("-]")
    }

    fn add_member(&mut self, set: &mut CharSet) -> Parse<()> {
        match self.member()? {
            Member::Char(low) if self.is_at_range_hyphen() => {
                self.next();
                set.chars.extend(low..=self.range_end(low)?);
            }
            Member::Char(c) | Member::Equivalent(c) => set.chars.push(c),
            Member::Class(class) => set.classes.push(class),
        }
        Ok(())
    }

    fn range_end(&mut self, low: char) -> Parse<char> {
        match self.member()? {
            Member::Char(high) if low <= high && high.is_ascii() => Ok(high),
            _ => mistake(
                format!("the range that starts at {low} is not valid"),
                RANGE_ADVICE,
            ),
        }
    }

    /// A character, or one of `[:name:]`, `[=c=]` and `[.c.]`.
    fn member(&mut self) -> Parse<Member> {
        let unclosed = || mistake("a [ is not closed", r"For a bracket itself, write \[");
        let Some(c) = self.next() else {
            return unclosed();
        };
        let mark = match self.rest.chars().next() {
            Some(mark @ (':' | '=' | '.')) if c == '[' => mark,
            _ => return Ok(Member::Char(self.raised(c))),
        };
        self.next();
        let Some((name, rest)) = self.rest.split_once(&format!("{mark}]")) else {
            return unclosed();
        };
        self.rest = rest;
        match (mark, name.as_bytes()) {
            (':', _) => self.class(name).map(Member::Class),
            ('=', &[byte]) => Ok(Member::Equivalent(self.raised(byte.into()))),
            ('.', &[byte]) => Ok(Member::Char(self.raised(byte.into()))),
            _ => mistake(
                format!("[{mark}{name}{mark}] does not name one ASCII character"),
                "Write the character itself.",
            ),
        }
    }

    fn class(&self, name: &str) -> Parse<Class> {
        let name = match name {
            "upper" | "lower" if self.ignore_case => "alpha",
            name => name,
        };
        match Class::named(name) {
            Some(class) => Ok(class),
            None => mistake(format!("[:{name}:] is not a class"), CLASS_ADVICE),
        }
    }
}
