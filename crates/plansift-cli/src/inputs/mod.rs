//! Turns the arguments into bytes for the core.

mod binary_plan;
mod bytes;
mod configuration;
mod document;
mod folder;
mod listing;
mod names;

pub use document::Document;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use plansift_core::{Input, Report};
use rayon::prelude::*;

use self::binary_plan::BinaryPlan;
use self::configuration::Finder;
use self::listing::{ListedFile, Listing, Origin};
use self::names::{LOCK_FILE, SETTINGS, STANDARD_INPUT, folder_of, is_configuration, is_source};
use crate::args::Sources;
use crate::output::{self, Level};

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
        let contents: Vec<_> = listing.files.par_iter().with_max_len(1).map(read_if_useful).collect();

        let (mut documents, mut binary_plans) = (Vec::new(), Vec::new());
        let mut absolute_paths = HashMap::new();
        for (file, content) in listing.files.iter().zip(contents) {
            let Some(mut bytes) = content? else { continue };
            // Only a binary plan on disk can be handed to Terraform.
            if file.path != Path::new(STANDARD_INPUT) && binary_plan::is_binary_plan(&bytes) {
                let workspace = binary_plan::workspace(&file.path);
                match binary_plan::to_json(&file.path, &workspace, sources.terraform.as_deref()) {
                    Ok(json) => {
                        let archive = std::mem::replace(&mut bytes, json);
                        binary_plans.push(BinaryPlan { archive, workspace });
                    }
                    // The core gets the archive itself, and notes in the report that a plan was not read.
                    Err(error) if file.origin == Origin::Folder => output::say(Level::Warning, &format!("{error:#}")),
                    Err(error) => return Err(error),
                }
            }
            let document = Document::at(&file.path, bytes);
            if file.path.is_absolute() && !is_source(&file.path) {
                absolute_paths.insert(document.name.clone(), file.path.display().to_string());
            }
            documents.push(document);
        }
        ensure!(
            !documents.is_empty(),
            "found no plan among the inputs. Make one with `terraform plan -out tfplan`, and then run \
             `plansift explain tfplan`"
        );

        add_configuration(&mut documents, &binary_plans, &listing);
        let locks = binary_plans.iter().map(|plan| plan.workspace.join(LOCK_FILE));
        add_unnamed(&mut documents, locks.collect(), find_settings, &mut listing)?;
        let dead_links = listing.dead_links.iter().map(|path| path.display().to_string());
        Ok(Self {
            documents,
            absolute_paths,
            dead_links: dead_links.collect(),
        })
    }

    /// Reads the named files, and of the folders only the configuration, with the modules that it calls.
    pub fn read_configuration(paths: &[PathBuf], output: Option<&Path>, find_settings: bool) -> Result<Self> {
        let mut listing = Listing::new(paths, output, find_settings)?;
        let (mut documents, mut locks) = (Vec::new(), Vec::new());
        for ListedFile { path, origin } in &listing.files {
            let is_wanted = is_source(path) || path.ends_with(LOCK_FILE) || path.ends_with(SETTINGS);
            if is_wanted || *origin == Origin::Named {
                documents.push(Document::at(path, read(path)?));
            }
            if is_configuration(path) {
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
        has_configuration(&self.documents)
    }

    pub fn for_core(&self) -> Vec<Input<'_>> {
        self.documents
            .iter()
            .map(|document| Input::new(&document.name, &document.bytes))
            .chain(self.dead_links.iter().map(|name| Input::unopened(name)))
            .collect()
    }
}

fn has_configuration(documents: &[Document]) -> bool {
    documents.iter().any(|document| is_configuration(document.path()))
}

/// Adds the root modules of the plans, unless some configuration was given, and then the modules that the files call.
fn add_configuration(documents: &mut Vec<Document>, binary_plans: &[BinaryPlan], listing: &Listing) {
    let is_given = has_configuration(documents);
    let mut finder = Finder::new(documents);
    if !is_given {
        for plan in binary_plans {
            if !finder.add_root(&plan.workspace) {
                finder.add_snapshot(plan);
            }
        }
        let mut folders: Vec<_> = listing.files.iter().filter_map(plan_folder).collect();
        folders.dedup();
        for folder in folders {
            finder.add_root(folder);
        }
    }
    let shared = finder.follow_modules();
    finder.add_other_callers(&shared);
}

/// The folder of a named file that may be a plan. Standard input comes from the current folder.
fn plan_folder(file: &ListedFile) -> Option<&Path> {
    const OTHER_EXTENSIONS: [&str; 6] = ["xml", "yaml", "yml", "hcl", "toml", "tfvars"];
    if file.origin != Origin::Named || OTHER_EXTENSIONS.contains(&names::extension(&file.path).as_str()) {
        return None;
    }
    Some(folder_of(&file.path))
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
            documents.push(Document::at(&path, read(&path)?));
        }
    }
    Ok(())
}

/// Nothing for a file of a folder that holds no input.
fn read_if_useful(file: &ListedFile) -> Result<Option<Vec<u8>>> {
    let bytes = read(&file.path)?;
    let is_useful =
        file.origin == Origin::Named || binary_plan::is_binary_plan(&bytes) || folder::is_plausible(&file.path, &bytes);
    Ok(is_useful.then_some(bytes))
}

fn read(path: &Path) -> Result<Vec<u8>> {
    if path == Path::new(STANDARD_INPUT) {
        return bytes::of_stream(io::stdin(), 0).context("could not read standard input");
    }
    bytes::of_file(path).with_context(|| format!("could not read {}", path.display()))
}
