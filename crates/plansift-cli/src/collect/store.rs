//! The folder of records. A record can hold passwords, so only its owner may read it.

use std::fs::{self, DirBuilder, OpenOptions};
use std::io::{self, Write as _};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;

use anyhow::{Context, Result};

use crate::inputs::Document;

pub struct Store<'a>(&'a Path);

impl<'a> Store<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self(folder)
    }

    /// The name of the file at this path, if it is in this folder.
    pub fn name_of<'p>(&self, path: &'p str) -> Option<&'p str> {
        let path = Path::new(path);
        if path.canonicalize().ok()?.parent()? != self.0.canonicalize().ok()? {
            return None;
        }
        path.file_name()?.to_str()
    }

    pub fn create(&self) -> Result<()> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        builder.mode(0o700);
        builder
            .recursive(true)
            .create(self.0)
            .with_context(|| format!("could not make the folder {}", self.0.display()))
    }

    /// Makes the file anew, since an old one would keep its permissions, or be a link to somewhere else.
    pub fn write(&self, document: &Document) -> Result<()> {
        self.remove(&document.name)?;
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        options.mode(0o600);
        let path = self.0.join(&document.name);
        let written = options
            .write(true)
            .create_new(true)
            .open(&path)
            .and_then(|mut file| file.write_all(&document.bytes));
        written.with_context(|| format!("could not write {}", path.display()))
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        let path = self.0.join(name);
        match fs::remove_file(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            result => result.with_context(|| format!("could not replace {}", path.display())),
        }
    }
}
