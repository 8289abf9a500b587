//! Turns the arguments into bytes for the core.

mod binary_plan;
mod bytes;
mod configuration;
mod folder;
mod listing;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use plansift_core::{Input, Report};
use rayon::prelude::*;

use self::configuration::Finder;
use self::listing::{Listing, Origin, Source};
use crate::args::Sources;
use crate::output::{self, Level};

const SETTINGS: &str = "plansift.toml";
const STANDARD_INPUT: &str = "-";
const LOCK_FILE: &str = ".terraform.lock.hcl";

/// The bytes of one input.
pub struct Document {
    pub name: String,
    pub bytes: Vec<u8>,
    /// It comes from a binary plan, and not from the file of its name.
    pub is_copy: bool,
}

impl Document {
    /// A path in the current folder is named from there, as `patch` needs it.
    fn new(path: &Path, bytes: Vec<u8>) -> Self {
        let name = if path == Path::new(STANDARD_INPUT) {
            "standard input".to_owned()
        } else {
            let here = std::env::current_dir().unwrap_or_default();
            let path = path.strip_prefix(here).unwrap_or(path);
            path.strip_prefix(".").unwrap_or(path).display().to_string()
        };
        Self {
            name,
            bytes,
            is_copy: false,
        }
    }

    fn copy(path: &Path, bytes: Vec<u8>) -> Self {
        Self {
            is_copy: true,
            ..Self::new(path, bytes)
        }
    }
}

/// Everything that the arguments name.
pub struct Inputs {
    pub documents: Vec<Document>,
    /// The names of the links in folders that lead nowhere.
    dead_links: Vec<String>,
    /// The absolute paths that were given for files in the current folder, by the names of their documents.
    absolute_paths: HashMap<String, String>,
}

impl Inputs {
    /// Reads the sources. `output` is never read, and `find_settings` lets `plansift.toml` join in unnamed.
    pub fn read(sources: &Sources, output: Option<&Path>, find_settings: bool) -> Result<Self> {
        let mut listing = Listing::new(&sources.inputs, output, find_settings)?;
        let files: Vec<_> = listing.sources.par_iter().with_max_len(1).map(File::read).collect();
        let files: Vec<_> = files.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;

        let mut documents = Vec::new();
        let mut absolute_paths = HashMap::new();
        let (mut locks, mut archives) = (Vec::new(), Vec::new());
        for File {
            source,
            mut bytes,
            is_binary_plan,
        } in files
        {
            if is_binary_plan {
                let workspace = binary_plan::workspace(&source.path);
                match binary_plan::to_json(&source.path, &workspace, sources.terraform.as_deref()) {
                    Ok(json) => {
                        locks.push(workspace.join(LOCK_FILE));
                        archives.push((workspace, std::mem::replace(&mut bytes, json)));
                    }
                    // The core gets the archive itself, and notes in the report that a plan was not read.
                    Err(error) if source.origin == Origin::Folder => output::say(Level::Warning, &format!("{error:#}")),
                    Err(error) => return Err(error),
                }
            }
            let document = Document::new(&source.path, bytes);
            if source.path.is_absolute() && !configuration::is_source(&source.path) {
                absolute_paths.insert(document.name.clone(), source.path.display().to_string());
            }
            documents.push(document);
        }
        ensure!(
            !documents.is_empty(),
            "found no plan among the inputs. Make one with `terraform plan -out tfplan`, and then run \
             `plansift explain tfplan`"
        );

        let mut finder = Finder::new(&mut documents);
        if !finder.has_configuration() {
            for (workspace, archive) in archives {
                if !finder.add_root(&workspace) {
                    finder.add_snapshot(&archive, &workspace);
                }
            }
            let mut folders: Vec<_> = listing.sources.iter().filter_map(plan_folder).collect();
            folders.dedup();
            for folder in folders {
                finder.add_root(folder);
            }
        }
        let outside = finder.follow_modules();
        finder.add_other_callers(&outside);

        add_unnamed(&mut documents, locks, find_settings, &mut listing)?;
        Ok(Self {
            documents,
            absolute_paths,
            dead_links: listing
                .dead_links
                .iter()
                .map(|path| path.display().to_string())
                .collect(),
        })
    }

    /// Reads the named files, and of the folders only the configuration, with the modules that it calls.
    pub fn read_configuration(paths: &[PathBuf], output: Option<&Path>, find_settings: bool) -> Result<Self> {
        let mut listing = Listing::new(paths, output, find_settings)?;
        let (mut documents, mut locks) = (Vec::new(), Vec::new());
        for Source { path, origin } in &listing.sources {
            let is_wanted = configuration::is_source(path) || path.ends_with(LOCK_FILE) || path.ends_with(SETTINGS);
            if is_wanted || *origin == Origin::Named {
                documents.push(Document::new(path, read(path)?));
            }
            if configuration::is_configuration(path) {
                locks.push(path.with_file_name(LOCK_FILE));
            }
        }
        Finder::new(&mut documents).follow_modules();
        add_unnamed(&mut documents, locks, find_settings, &mut listing)?;
        Ok(Self {
            documents,
            dead_links: Vec::new(),
            absolute_paths: HashMap::new(),
        })
    }

    /// Names the report's plans and records as they were given, since programs look them up that way.
    pub fn restore_paths(&self, report: &mut Report) {
        let inputs = report.inputs.iter_mut().map(|input| &mut input.name);
        for name in inputs.chain(report.plans.iter_mut().map(|plan| &mut plan.name)) {
            if let Some(path) = self.absolute_paths.get(name) {
                name.clone_from(path);
            }
        }
    }

    pub fn has_configuration(&self) -> bool {
        let mut names = self.documents.iter().map(|document| Path::new(&document.name));
        names.any(configuration::is_configuration)
    }

    pub fn for_core(&self) -> Vec<Input<'_>> {
        self.documents
            .iter()
            .map(|document| Input::new(&document.name, &document.bytes))
            .chain(self.dead_links.iter().map(|name| Input::unopened(name)))
            .collect()
    }
}

/// The folder of a named file that may be a plan. Standard input comes from the current folder.
fn plan_folder(source: &Source) -> Option<&Path> {
    let extension = source.path.extension().unwrap_or_default();
    let is_other = ["xml", "yaml", "yml", "hcl", "toml", "tfvars"]
        .iter()
        .any(|own| extension == *own);
    (source.origin == Origin::Named && !is_other).then(|| configuration::folder_of(&source.path))
}

/// Adds the lock files and `plansift.toml`, where they exist and are not there yet.
fn add_unnamed(
    documents: &mut Vec<Document>,
    mut paths: Vec<PathBuf>,
    find_settings: bool,
    listing: &mut Listing,
) -> Result<()> {
    if find_settings && !documents.iter().any(|document| document.name.ends_with(".toml")) {
        paths.push(SETTINGS.into());
    }
    for path in paths {
        if path.is_file() && listing.is_new(&path) {
            documents.push(Document::new(&path, read(&path)?));
        }
    }
    Ok(())
}

/// A source with its content.
struct File<'a> {
    source: &'a Source,
    bytes: Vec<u8>,
    /// Only a binary plan on disk can be handed to Terraform.
    is_binary_plan: bool,
}

impl<'a> File<'a> {
    /// Nothing for a file of a folder that holds no input.
    fn read(source: &'a Source) -> Result<Option<Self>> {
        let bytes = read(&source.path)?;
        let is_binary_plan = source.path != Path::new(STANDARD_INPUT) && binary_plan::is_binary_plan(&bytes);
        if source.origin != Origin::Named && !is_binary_plan && !folder::is_plausible(&source.path, &bytes) {
            return Ok(None);
        }
        Ok(Some(Self {
            source,
            bytes,
            is_binary_plan,
        }))
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    if path == Path::new(STANDARD_INPUT) {
        return bytes::of_stream(io::stdin(), 0).context("could not read standard input");
    }
    bytes::of_file(path).with_context(|| format!("could not read {}", path.display()))
}
