//! One input, read into memory.

use std::path::Path;

use super::names::STANDARD_INPUT;

pub struct Document {
    pub name: String,
    pub bytes: Vec<u8>,
    /// It comes from a binary plan, and not from the file of its name.
    pub is_copy: bool,
}

impl Document {
    pub fn named(name: String, bytes: Vec<u8>) -> Self {
        Self {
            name,
            bytes,
            is_copy: false,
        }
    }

    /// A path in the current folder is named from there, as `patch` needs it.
    pub(super) fn at(path: &Path, bytes: Vec<u8>) -> Self {
        if path == Path::new(STANDARD_INPUT) {
            return Self::named("standard input".to_owned(), bytes);
        }
        let here = std::env::current_dir().unwrap_or_default();
        let path = path.strip_prefix(here).unwrap_or(path);
        let path = path.strip_prefix(".").unwrap_or(path);
        Self::named(path.display().to_string(), bytes)
    }

    pub(super) fn copy(path: &Path, bytes: Vec<u8>) -> Self {
        Self {
            is_copy: true,
            ..Self::at(path, bytes)
        }
    }

    pub(super) fn path(&self) -> &Path {
        Path::new(&self.name)
    }
}
