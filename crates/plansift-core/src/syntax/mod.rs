//! JSON, XML, YAML and lines of text, read into values and trees with no knowledge of what they mean.

pub(crate) mod json;
pub(crate) mod lines;
mod number;
pub(crate) mod xml;
pub(crate) mod yaml;

/// How many levels a document may nest. It bounds every recursion over values and trees.
pub(crate) const MAX_DEPTH: usize = 128;

/// Why a document cannot be parsed. Positions count from the start of the document.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Fault {
    CutShort { bytes: usize },
    Broken { line: usize, column: usize },
    TooDeep,
}

impl Fault {
    /// The fault of a document that is wrong at this byte offset.
    pub fn broken_at(text: &str, offset: usize) -> Self {
        let before = &text.as_bytes()[..offset];
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        Self::Broken {
            line: memchr::memchr_iter(b'\n', before).count() + 1,
            column: offset - line_start + 1,
        }
    }
}
