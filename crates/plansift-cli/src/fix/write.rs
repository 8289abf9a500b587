//! `fix --write`.

use std::fs;
use std::io::Write as _;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use plansift_core::Changes;
use tempfile::NamedTempFile;

use crate::inputs::Document;

/// Changes every file or none: all new texts are written beside their files first, and then renamed.
pub fn all_or_none(changes: &Changes, documents: &[Document]) -> Result<()> {
    let mut staged = Vec::new();
    for file in &changes.files {
        let document = &documents[file.input];
        let new = check_writable(document).and_then(|()| stage(document, file.text.as_bytes()));
        let failure = || format!("nothing was changed, since {} cannot be written", document.name);
        staged.push((document, new.with_context(failure)?));
    }
    let mut written: Vec<&Document> = Vec::new();
    for (document, new) in staged {
        if let Err(error) = new.persist(&document.name) {
            for old in written {
                let restored = stage(old, &old.bytes).and_then(|own| Ok(own.persist(&old.name)?));
                restored.with_context(|| format!("could not undo the change to {}", old.name))?;
            }
            bail!(
                "nothing was changed, since {} cannot be written: {}",
                document.name,
                error.error
            );
        }
        written.push(document);
    }
    Ok(())
}

fn check_writable(document: &Document) -> Result<()> {
    let path = Path::new(&document.name);
    ensure!(!document.is_copy && path.is_file(), "it was not read from a file");
    ensure!(!path.is_symlink(), "it is a link, so other modules may share it");
    ensure!(!fs::metadata(path)?.permissions().readonly(), "it is read-only");
    ensure!(fs::read(path)? == document.bytes, "it has changed since it was read");
    Ok(())
}

/// Writes the text to a temporary file beside the document's own, with the same permissions.
fn stage(document: &Document, text: &[u8]) -> Result<NamedTempFile> {
    let path = std::path::absolute(&document.name)?;
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.as_file().set_permissions(fs::metadata(&path)?.permissions())?;
    file.write_all(text)?;
    file.as_file().sync_all()?;
    Ok(file)
}
