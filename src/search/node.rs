//! A parsed pattern.

use super::charset::CharSet;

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

    pub fn is_buffer_edge(self) -> bool {
        matches!(self, Self::BufferStart | Self::BufferEnd)
    }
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

    /// The number of characters in it.
    pub fn size(&self) -> u64 {
        self.children().iter().map(Self::size).sum::<u64>().max(1)
    }

    /// The same, with its counted repeats written out.
    pub fn expanded_size(&self) -> u64 {
        let sizes = self.children().iter().map(Self::expanded_size);
        let inner = sizes.fold(0, u64::saturating_add);
        match self {
            Self::Repeat { min, max, .. } => {
                inner.saturating_mul(max.unwrap_or(*min).max(1).into())
            }
            _ => inner.max(1),
        }
    }

    pub fn asserts(&self, test: impl Fn(Assertion) -> bool) -> bool {
        self.any(&|node| matches!(node, Self::Assert(assertion) if test(*assertion)))
    }

    pub fn depth(&self) -> usize {
        let own = usize::from(matches!(self, Self::Group(_) | Self::Repeat { .. }));
        own + self.children().iter().map(Self::depth).max().unwrap_or(0)
    }
}
