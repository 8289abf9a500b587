//! Finds the configuration that the arguments do not name: beside a plan, inside a binary one, and in called modules.

use std::collections::HashSet;
use std::fs;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use plansift_core::Input;

use super::{Document, LOCK_FILE, bytes};

const MANIFEST: &str = ".terraform/modules/modules.json";

/// More than the core parses of one file, so an archive cannot unpack to much.
const MOST_UNPACKED: u64 = 2 << 20;

/// Adds files to the documents, each once.
pub struct Finder<'d> {
    documents: &'d mut Vec<Document>,
    /// The real folder and the name of each file. A file that is linked into two modules belongs to both.
    seen: HashSet<PathBuf>,
}

pub fn is_source(path: &Path) -> bool {
    plansift_core::has_source_name(&path.to_string_lossy())
}

/// Whether it is named as a file that declares blocks.
pub fn is_configuration(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    is_source(path) && !name.contains(".tfvars") && !path.ends_with(MANIFEST)
}

pub fn folder_of(path: &Path) -> &Path {
    let parent = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}

/// Tells a file from others, by whichever path its folder is reached.
pub fn identity(path: &Path) -> PathBuf {
    let folder = folder_of(path).canonicalize();
    folder.map_or_else(
        |_| path.to_owned(),
        |real| real.join(path.file_name().unwrap_or_default()),
    )
}

/// What a folder holds, in order, less what is hidden. Terraform skips that too.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let shown = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with(['.', '#']));
    let mut paths: Vec<_> = shown.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn called_folders(document: &Document) -> Vec<String> {
    if !is_source(Path::new(&document.name)) {
        return Vec::new();
    }
    plansift_core::module_folders(&Input::new(&document.name, &document.bytes))
}

impl<'d> Finder<'d> {
    pub fn new(documents: &'d mut Vec<Document>) -> Self {
        let paths = documents.iter().map(|document| Path::new(&document.name));
        let seen = paths.filter(|path| is_source(path)).map(identity).collect();
        Self { documents, seen }
    }

    pub fn has_configuration(&self) -> bool {
        self.documents.iter().any(|own| is_configuration(Path::new(&own.name)))
    }

    /// A file that was only looked for, and cannot be read, is left out.
    fn add(&mut self, path: &Path) {
        if path.is_file()
            && self.seen.insert(identity(path))
            && let Ok(bytes) = bytes::of_file(path)
            && !bytes.starts_with(b"PK")
        {
            self.documents.push(Document::new(path, bytes));
        }
    }

    /// Adds a root module with its variables, and says whether the folder is one.
    pub fn add_root(&mut self, folder: &Path) -> bool {
        let files = entries(folder);
        let is_root = files.iter().any(|path| is_configuration(path));
        for path in files.iter().filter(|path| is_root && is_source(path)) {
            self.add(path);
        }
        is_root
    }

    /// Adds the copy of the configuration and of the lock file that a binary plan holds, under the names that the files
    /// would have in `workspace`.
    pub fn add_snapshot(&mut self, plan: &[u8], workspace: &Path) -> Option<()> {
        let mut archive = zip::ZipArchive::new(Cursor::new(plan)).ok()?;
        let names = (0..archive.len()).filter_map(|at| Some(archive.by_index_raw(at).ok()?.name().ok()?.into_owned()));
        let names: Vec<_> = names.collect();
        let mut unpack = |name: &str| {
            let mut bytes = Vec::new();
            archive
                .by_name(name)
                .ok()?
                .take(MOST_UNPACKED)
                .read_to_end(&mut bytes)
                .ok()?;
            Some(bytes)
        };
        let modules: Vec<serde_json::Value> = serde_json::from_slice(&unpack("tfconfig/modules.json")?).ok()?;
        let mut files = Vec::new();
        for module in &modules {
            let prefix = format!("tfconfig/m-{}/", module["Key"].as_str()?);
            let folder = workspace.join(module["Dir"].as_str()?);
            files.extend(
                names
                    .iter()
                    .filter_map(|name| Some((folder.join(name.strip_prefix(&prefix)?), name))),
            );
        }
        for (path, name) in files {
            if is_source(&path) && self.seen.insert(identity(&path)) {
                self.documents.push(Document::copy(&path, unpack(name)?));
            }
        }
        let manifest = serde_json::json!({ "Modules": modules }).to_string();
        self.documents
            .push(Document::copy(&workspace.join(MANIFEST), manifest.into()));
        // With no provider to lock, the copy holds only comments.
        let lock = unpack(LOCK_FILE).filter(|lock| lock.contains(&b'{'))?;
        if !workspace.join(LOCK_FILE).is_file() {
            self.documents.push(Document::copy(&workspace.join(LOCK_FILE), lock));
        }
        Some(())
    }

    /// Adds the modules that the files call, local and downloaded. Gives the folders of those that lie outside their
    /// caller's, by the caller's folder.
    pub fn follow_modules(&mut self) -> Vec<(PathBuf, String)> {
        let (mut searched, mut outside) = (HashSet::new(), Vec::new());
        let (mut searched_roots, mut next) = (HashSet::new(), 0);
        while let Some(document) = self.documents.get(next) {
            next += 1;
            let path = PathBuf::from(&document.name);
            if document.is_copy || !is_source(&path) {
                continue;
            }
            let (own_folder, called) = (folder_of(&path), called_folders(document));
            if is_configuration(&path) && searched_roots.insert(own_folder.to_owned()) {
                self.add(&own_folder.join(MANIFEST));
            }
            for folder in called {
                let real = Path::new(".").join(&folder).canonicalize().unwrap_or_default();
                if is_configuration(&path) && !own_folder.canonicalize().is_ok_and(|own| real.starts_with(own)) {
                    outside.push((own_folder.to_owned(), folder.clone()));
                }
                if searched.insert(real) {
                    let files = entries(&Path::new(".").join(folder));
                    files
                        .iter()
                        .filter(|path| is_configuration(path))
                        .for_each(|path| self.add(path));
                }
            }
        }
        outside
    }

    /// Other environments mostly lie beside this one. Their calls of a module show that a patch to it would reach them.
    pub fn add_other_callers(&mut self, outside: &[(PathBuf, String)]) {
        let mut parents: Vec<_> = outside.iter().map(|(caller, _)| parent_of(caller)).collect();
        parents.sort();
        parents.dedup();
        let siblings = parents.iter().flat_map(|parent| entries(parent));
        for path in siblings
            .flat_map(|folder| entries(&folder))
            .filter(|path| is_configuration(path))
        {
            if self.seen.contains(&identity(&path)) || !path.is_file() {
                continue;
            }
            let Ok(bytes) = bytes::of_file(&path) else { continue };
            let document = Document::new(&path, bytes);
            let is_shared = |folder: &String| outside.iter().any(|(_, module)| module == folder);
            if called_folders(&document).iter().any(is_shared) {
                self.seen.insert(identity(&path));
                self.documents.push(document);
            }
        }
    }
}

fn parent_of(folder: &Path) -> PathBuf {
    match folder.file_name() {
        Some(_) => folder_of(folder).to_owned(),
        None => folder.join(".."),
    }
}
