//! The files that the arguments stand for, each once.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::folder;
use super::names::{self, SETTINGS};

/// A file to read.
pub struct ListedFile {
    pub path: PathBuf,
    pub origin: Origin,
}

/// How a file came to be listed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Named,
    Folder,
}

#[derive(Default)]
pub struct Listing {
    pub files: Vec<ListedFile>,
    pub dead_links: Vec<PathBuf>,
    /// The real paths of the files so far. A file that is reached twice must not count as two plans.
    seen: HashSet<PathBuf>,
}

impl Listing {
    /// `output` is never listed, and a folder's `plansift.toml` only with `find_settings`.
    pub fn new(arguments: &[PathBuf], output: Option<&Path>, find_settings: bool) -> Result<Self> {
        let output = output.and_then(|path| path.canonicalize().ok());
        let mut listing = Self::default();
        // Named files come first, so that one that is also in a folder is read whatever it looks like.
        let (folders, files): (Vec<_>, Vec<_>) = arguments.iter().partition(|path| path.is_dir());
        for path in files {
            let is_output = output.is_some() && path.canonicalize().ok() == output;
            ensure!(
                !is_output,
                "--output would overwrite the input {}. Choose another name",
                path.display()
            );
            listing.add(path.clone(), Origin::Named);
        }
        listing.seen.extend(output);
        for root in folders {
            let found = folder::candidates(root)?;
            listing.dead_links.extend(found.dead_links);
            for path in found.files {
                if find_settings || !path.ends_with(SETTINGS) {
                    listing.add(path, Origin::Folder);
                }
            }
        }
        Ok(listing)
    }

    /// Whether this is the first time that the file is reached, by any path.
    pub fn is_new(&mut self, path: &Path) -> bool {
        self.seen
            .insert(path.canonicalize().unwrap_or_else(|_| path.to_owned()))
    }

    fn add(&mut self, path: PathBuf, origin: Origin) {
        let is_new = if names::is_source(&path) {
            self.seen.insert(names::identity(&path))
        } else {
            self.is_new(&path)
        };
        if is_new {
            self.files.push(ListedFile { path, origin });
        }
    }
}
