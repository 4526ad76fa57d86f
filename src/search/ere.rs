//! A parser for POSIX extended regular expressions that accepts and refuses what glibc does.

use super::charset::{CharSet, Class, folding_to, raising_to, upper};

const MAX_REPEAT: u32 = 32_767;
pub const MAX_NESTING: usize = 100;

pub enum Node {
    Set(CharSet),
    Assert(Assertion),
    Group(Box<Node>),
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    Repeat {
        inner: Box<Node>,
        min: u32,
        max: Option<u32>,
    },
    /// Groups are numbered from 1 across all the lines of a pattern.
    BackReference(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Assertion {
    LineStart,
    LineEnd,
    BufferStart,
    BufferEnd,
    WordEdge,
    NotWordEdge,
    WordStart,
    WordEnd,
}

impl Assertion {
    pub fn is_word_edge(self) -> bool {
        matches!(
            self,
            Self::WordEdge | Self::NotWordEdge | Self::WordStart | Self::WordEnd
        )
    }
}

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

type Parse<T> = Result<T, Mistake>;

fn mistake<T>(what: impl Into<String>, advice: &'static str) -> Parse<T> {
    Err(Mistake::Syntax(what.into(), advice))
}

/// Each line of the text is a pattern of its own, and a line of a file counts if any of them matches.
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
        if line.contains(|c| r"$()*+.?[\^{|".contains(c)) {
            (parser.rest, parser.first_group, parser.closed) = (line, parser.groups, 0);
            choices.push(parser.choice(0)?);
        } else {
            // git hands a plain literal to PCRE2, which ignores case in its own way.
            let set = |c| {
                Node::Set(CharSet::of(if ignore_case {
                    folding_to(c)
                } else {
                    vec![c]
                }))
            };
            choices.push(Node::Sequence(line.chars().map(set).collect()));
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

impl Node {
    pub fn children(&self) -> &[Self] {
        match self {
            Self::Sequence(nodes) | Self::Choice(nodes) => nodes,
            Self::Group(inner) | Self::Repeat { inner, .. } => std::slice::from_ref(inner),
            _ => &[],
        }
    }

    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.children().iter().any(|child| child.any(test))
    }

    fn depth(&self) -> usize {
        let own = usize::from(matches!(self, Self::Group(_) | Self::Repeat { .. }));
        own + self.children().iter().map(Self::depth).max().unwrap_or(0)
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

impl Parser<'_> {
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
        let (before, mut after, mut branches) = (self.closed, 0, Vec::new());
        while branches.is_empty() || self.eat('|') {
            self.closed = before;
            let mut sequence = Vec::new();
            while !(self.rest.is_empty()
                || self.rest.starts_with('|')
                || (depth > 0 && self.rest.starts_with(')')))
            {
                sequence.push(self.repeated(depth)?);
            }
            branches.push(Node::Sequence(sequence));
            after |= self.closed;
        }
        self.closed = after;
        Ok(Node::Choice(branches))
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
        const ADVICE: &str = r"Counts look like {2}, {2,} or {2,5}. For a brace itself, write \{";
        let Some((inside, rest)) = self.rest.split_once('}') else {
            return mistake("a { is not closed", ADVICE);
        };
        self.rest = rest;
        let number = |digits: &str| match digits.parse() {
            _ if digits.is_empty() => Ok(None),
            Ok(number) if number <= MAX_REPEAT && !digits.starts_with('+') => Ok(Some(number)),
            _ => mistake(
                format!("{{{inside}}} is not a count up to {MAX_REPEAT}"),
                ADVICE,
            ),
        };
        let (min, max) = inside.split_once(',').unwrap_or((inside, inside));
        let (min, max) = (number(min)?.unwrap_or(0), number(max)?);
        if inside.is_empty() || max.is_some_and(|max| max < min) {
            return mistake(format!("{{{inside}}} allows no count"), ADVICE);
        }
        Ok((min, max))
    }

    fn atom(&mut self, depth: usize) -> Parse<Node> {
        Ok(match self.next().expect("the caller saw a character") {
            '(' if self.rest.starts_with('?') => {
                return mistake(
                    "(? is Perl's syntax, which git grep -E lacks",
                    "Use a plain group, and -i to ignore case.",
                );
            }
            '(' => {
                self.groups += 1;
                let number = self.groups - self.first_group;
                let inner = self.choice(depth + 1)?;
                if !self.eat(')') {
                    return mistake("a ( is not closed", r"For a parenthesis itself, write \(");
                }
                self.closed |= if number <= 9 { 1 << number } else { 0 };
                Node::Group(Box::new(inner))
            }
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
            '1'..='9' => {
                let number = c as usize - '0' as usize;
                if self.closed & (1 << number) == 0 {
                    return mistake(
                        format!(r"\{c} names no earlier group"),
                        "Put the group before its back-reference.",
                    );
                }
                Node::BackReference(self.first_group + number)
            }
            '`' => Node::Assert(Assertion::BufferStart),
            '\'' => Node::Assert(Assertion::BufferEnd),
            'b' => Node::Assert(Assertion::WordEdge),
            'B' => Node::Assert(Assertion::NotWordEdge),
            '<' => Node::Assert(Assertion::WordStart),
            '>' => Node::Assert(Assertion::WordEnd),
            'w' | 'W' => class(c == 'W', "alnum", vec!['_']),
            's' | 'S' => class(c == 'S', "space", vec![]),
            _ => {
                self.idle_escapes
                    .extend(c.is_ascii_alphabetic().then_some(c));
                // glibc does not raise an escaped ASCII letter, so under -i a lower-case one matches nothing.
                self.set(CharSet::of([if c.is_ascii() { c } else { self.raised(c) }]))
            }
        })
    }

    fn bracket(&mut self) -> Parse<Node> {
        const ADVICE: &str =
            "A range runs upwards between two ASCII characters. For a hyphen itself, put it last.";
        let mut set = CharSet {
            negated: self.eat('^'),
            ..CharSet::default()
        };
        set.chars.extend(set.negated.then_some('\n'));
        let mut first = true;
        while first || !self.eat(']') {
            if !std::mem::take(&mut first)
                && self.rest.starts_with('-')
                && !self.rest.starts_with("-]")
            {
                return mistake(
                    "a hyphen in brackets has no character to start its range",
                    ADVICE,
                );
            }
            match self.member()? {
                Member::Char(low) if !self.rest.starts_with("-]") && self.eat('-') => {
                    match self.member()? {
                        Member::Char(high) if low <= high && high.is_ascii() => {
                            set.chars.extend(low..=high)
                        }
                        _ => {
                            return mistake(
                                format!("the range that starts at {low} is not valid"),
                                ADVICE,
                            );
                        }
                    }
                }
                Member::Char(c) | Member::Equivalent(c) => set.chars.push(c),
                Member::Class(class) => set.classes.push(class),
            }
        }
        Ok(self.set(set))
    }

    fn member(&mut self) -> Parse<Member> {
        let unclosed = || mistake("a [ is not closed", r"For a bracket itself, write \[");
        let Some(c) = self.next() else {
            return unclosed();
        };
        let Some(mark) = [':', '=', '.']
            .into_iter()
            .find(|&mark| c == '[' && self.eat(mark))
        else {
            return Ok(Member::Char(self.raised(c)));
        };
        let Some((name, rest)) = self.rest.split_once(&format!("{mark}]")) else {
            return unclosed();
        };
        self.rest = rest;
        match (mark, name.as_bytes()) {
            (':', _) => {
                match Class::named(if self.ignore_case && matches!(name, "upper" | "lower") {
                    "alpha"
                } else {
                    name
                }) {
                    Some(class) => Ok(Member::Class(class)),
                    None => mistake(
                        format!("[:{name}:] is not a class"),
                        "Classes are alpha, digit, alnum, upper, lower, space, blank, punct, print, graph, cntrl and xdigit.",
                    ),
                }
            }
            ('=', &[byte]) => Ok(Member::Equivalent(self.raised(byte.into()))),
            ('.', &[byte]) => Ok(Member::Char(self.raised(byte.into()))),
            _ => mistake(
                format!("[{mark}{name}{mark}] does not name one ASCII character"),
                "Write the character itself.",
            ),
        }
    }
}
