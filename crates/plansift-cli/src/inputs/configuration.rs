//! Finds the configuration that the arguments do not name: beside a plan, inside a binary one, and in called modules.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use plansift_core::Input;

use super::binary_plan::{BinaryPlan, is_binary_plan};
use super::bytes;
use super::document::Document;
use super::names::{LOCK_FILE, MANIFEST, folder_of, identity, is_configuration, is_source};

/// Adds files to the documents, each once.
pub struct Finder<'d> {
    documents: &'d mut Vec<Document>,
    /// The real folder and the name of each file. A file that is linked into two modules belongs to both.
    seen: HashSet<PathBuf>,
}

/// A call of a module that is not inside the caller's folder, and so may have other callers.
pub struct OutsideCall {
    caller: PathBuf,
    module: String,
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
    plansift_core::module_folders(&Input::new(&document.name, &document.bytes))
}

impl<'d> Finder<'d> {
    pub fn new(documents: &'d mut Vec<Document>) -> Self {
        let paths = documents.iter().map(Document::path);
        let seen = paths.filter(|path| is_source(path)).map(identity).collect();
        Self { documents, seen }
    }

    /// Nobody named the file, so it is left out if it cannot be read, or is a plan that was saved as `plan.tf`.
    fn add(&mut self, path: &Path) {
        if path.is_file()
            && self.seen.insert(identity(path))
            && let Ok(bytes) = bytes::of_file(path)
            && !is_binary_plan(&bytes)
        {
            self.documents.push(Document::at(path, bytes));
        }
    }

    /// Adds a root module with its variables, and says whether the folder is one.
    pub fn add_root(&mut self, folder: &Path) -> bool {
        let files = entries(folder);
        if !files.iter().any(|path| is_configuration(path)) {
            return false;
        }
        for path in files.iter().filter(|path| is_source(path)) {
            self.add(path);
        }
        true
    }

    /// Adds the copies of the configuration and of the lock file that a binary plan holds.
    pub fn add_snapshot(&mut self, plan: &BinaryPlan) {
        for (path, bytes) in plan.snapshot().unwrap_or_default() {
            let is_wanted = if path.ends_with(LOCK_FILE) {
                !path.is_file()
            } else {
                self.seen.insert(identity(&path))
            };
            if is_wanted {
                self.documents.push(Document::copy(&path, bytes));
            }
        }
    }

    /// Adds the modules that the files call, local and downloaded. Gives the calls that leave the caller's folder.
    pub fn follow_modules(&mut self) -> Vec<OutsideCall> {
        let mut outside = Vec::new();
        let (mut searched_modules, mut searched_manifests) = (HashSet::new(), HashSet::new());
        // The list grows as modules are added.
        let mut next = 0;
        while let Some(document) = self.documents.get(next) {
            next += 1;
            if document.is_copy || !is_source(document.path()) {
                continue;
            }
            let called = called_folders(document);
            let caller = folder_of(document.path()).to_owned();
            let declares_blocks = is_configuration(document.path());
            if declares_blocks && searched_manifests.insert(caller.clone()) {
                self.add(&caller.join(MANIFEST));
            }
            for module in called {
                let folder = Path::new(".").join(&module);
                let real = folder.canonicalize().unwrap_or_default();
                if declares_blocks && !caller.canonicalize().is_ok_and(|own| real.starts_with(own)) {
                    let caller = caller.clone();
                    outside.push(OutsideCall { caller, module });
                }
                if searched_modules.insert(real) {
                    for path in configuration_in(&folder) {
                        self.add(&path);
                    }
                }
            }
        }
        outside
    }

    /// Other environments mostly lie beside this one. Their calls of a module show that a patch to it would reach them.
    pub fn add_other_callers(&mut self, calls: &[OutsideCall]) {
        let parents: BTreeSet<_> = calls.iter().map(|call| parent_of(&call.caller)).collect();
        let modules: HashSet<_> = calls.iter().map(|call| &call.module).collect();
        let siblings = parents.iter().flat_map(|parent| entries(parent));
        for path in siblings.flat_map(|folder| configuration_in(&folder)) {
            if self.seen.contains(&identity(&path)) || !path.is_file() {
                continue;
            }
            let Ok(bytes) = bytes::of_file(&path) else { continue };
            let document = Document::at(&path, bytes);
            if called_folders(&document).iter().any(|folder| modules.contains(folder)) {
                self.seen.insert(identity(&path));
                self.documents.push(document);
            }
        }
    }
}

fn configuration_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths = entries(folder);
    paths.retain(|path| is_configuration(path));
    paths
}

fn parent_of(folder: &Path) -> PathBuf {
    match folder.file_name() {
        Some(_) => folder_of(folder).to_owned(),
        None => folder.join(".."),
    }
}
