//! Which line of a text an offset is in.

/// The offset of each line break.
pub struct LineIndex(Vec<usize>);

impl LineIndex {
    pub fn of(text: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', text.as_bytes()).collect())
    }

    /// From 0.
    pub fn line_at(&self, offset: usize) -> usize {
        self.0.partition_point(|&line_break| line_break < offset)
    }
}
