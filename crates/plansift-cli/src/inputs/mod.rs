//! Turns the arguments into bytes for the core.

mod binary_plan;
mod bytes;
mod folder;
mod listing;

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use plansift_core::Input;
use rayon::prelude::*;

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
}

impl Document {
    fn new(path: &Path, bytes: Vec<u8>) -> Self {
        let name = if path == Path::new(STANDARD_INPUT) {
            "standard input".to_owned()
        } else {
            path.strip_prefix(".").unwrap_or(path).display().to_string()
        };
        Self { name, bytes }
    }
}

/// Everything that the arguments name.
pub struct Inputs {
    pub documents: Vec<Document>,
    /// The `.tf` files. The core has no use for them, but SARIF points into them.
    pub configuration: Vec<PathBuf>,
    /// The names of the links in folders that lead nowhere.
    dead_links: Vec<String>,
}

impl Inputs {
    /// Reads the sources. `output` is never read, and `find_settings` lets `plansift.toml` join in unnamed.
    pub fn read(sources: &Sources, output: Option<&Path>, find_settings: bool) -> Result<Self> {
        let mut listing = Listing::new(&sources.inputs, output, find_settings)?;
        let files: Vec<_> = listing.sources.par_iter().with_max_len(1).map(File::read).collect();
        let files: Vec<_> = files.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;

        let mut documents = Vec::new();
        let mut locks = Vec::new();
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
                        bytes = json;
                        locks.push(workspace.join(LOCK_FILE));
                    }
                    // The core gets the archive itself, and notes in the report that a plan was not read.
                    Err(error) if source.origin == Origin::Folder => output::say(Level::Warning, &format!("{error:#}")),
                    Err(error) => return Err(error),
                }
            }
            documents.push(Document::new(&source.path, bytes));
        }
        ensure!(
            !documents.is_empty(),
            "found no plan among the inputs. Make one with `terraform plan -out tfplan`, and then run \
             `plansift explain tfplan`"
        );

        let mut unnamed = locks;
        if find_settings && !documents.iter().any(|document| document.name.ends_with(".toml")) {
            unnamed.push(SETTINGS.into());
        }
        for path in unnamed {
            if path.is_file() && listing.is_new(&path) {
                documents.push(Document::new(&path, read(&path)?));
            }
        }
        Ok(Self {
            documents,
            configuration: listing.configuration,
            dead_links: listing
                .dead_links
                .iter()
                .map(|path| path.display().to_string())
                .collect(),
        })
    }

    pub fn for_core(&self) -> Vec<Input<'_>> {
        self.documents
            .iter()
            .map(|document| Input::new(&document.name, &document.bytes))
            .chain(self.dead_links.iter().map(|name| Input::unopened(name)))
            .collect()
    }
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

fn is_configuration(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension == "tf" || extension == "tofu")
}
