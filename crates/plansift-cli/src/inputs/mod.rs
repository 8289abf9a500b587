//! Turns the arguments into bytes for the core.

mod binary_plan;
mod bytes;
mod folder;

use std::collections::HashSet;
use std::io;
use std::mem;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use plansift_core::Input;

use self::bytes::Bytes;
use crate::args::Sources;
use crate::output::{self, Level};

const SETTINGS: &str = "plansift.toml";
const LOCK_FILE: &str = ".terraform.lock.hcl";

/// The bytes of one input.
pub struct Document {
    pub name: String,
    pub bytes: Bytes,
}

/// Everything that the arguments name.
#[derive(Default)]
pub struct Inputs {
    pub documents: Vec<Document>,
    /// The `.tf` files. The core has no use for them, but SARIF points into them.
    pub configuration: Vec<PathBuf>,
}

impl Inputs {
    /// Reads the sources. `output` is never read, and `find_settings` lets `plansift.toml` join in unnamed.
    pub fn read(sources: &Sources, output: Option<&Path>, find_settings: bool) -> Result<Self> {
        let output = output.and_then(|path| path.canonicalize().ok());
        let mut reader = Reader {
            inputs: Self::default(),
            seen: HashSet::new(),
            locks: Vec::new(),
            sources,
        };
        // Named files come first, so that one that is also in a folder is read whatever it looks like.
        let (folders, files): (Vec<_>, Vec<_>) = sources.inputs.iter().partition(|path| path.is_dir());
        for path in files {
            let is_output = output.is_some() && path.canonicalize().ok() == output;
            ensure!(
                !is_output,
                "--output would overwrite the input {}. Choose another name",
                path.display()
            );
            reader.file(path)?;
        }
        reader.seen.extend(output);
        for path in folders {
            reader.folder(path, find_settings)?;
        }
        for lock in mem::take(&mut reader.locks) {
            reader.file(&lock)?;
        }
        if reader.inputs.documents.is_empty() {
            bail!(
                "found no plan among the inputs. Make one with `terraform plan -out tfplan`, and then run \
                 `plansift explain tfplan`"
            );
        }
        let has_settings = reader
            .inputs
            .documents
            .iter()
            .any(|document| document.name.ends_with(".toml"));
        if find_settings && !has_settings && Path::new(SETTINGS).is_file() {
            reader.file(Path::new(SETTINGS))?;
        }
        Ok(reader.inputs)
    }

    pub fn borrow(&self) -> Vec<Input<'_>> {
        self.documents
            .iter()
            .map(|document| Input::new(&document.name, &document.bytes))
            .collect()
    }
}

struct Reader<'a> {
    inputs: Inputs,
    /// The real paths of the files so far. A file that is reached twice must not count as two plans.
    seen: HashSet<PathBuf>,
    /// The lock files that belong to binary plans.
    locks: Vec<PathBuf>,
    sources: &'a Sources,
}

impl Reader<'_> {
    fn file(&mut self, path: &Path) -> Result<()> {
        if !self.is_new(path) {
            return Ok(());
        }
        if path == Path::new("-") {
            let bytes = Bytes::take(io::stdin()).context("could not read standard input")?;
            self.inputs.documents.push(Document {
                name: "standard input".to_owned(),
                bytes,
            });
        } else if is_configuration(path) && path.is_file() {
            self.inputs.configuration.push(path.to_owned());
        } else {
            self.add(path, read(path)?)?;
        }
        Ok(())
    }

    fn folder(&mut self, root: &Path, find_settings: bool) -> Result<()> {
        let mut binary_plans = Vec::new();
        let first = self.inputs.documents.len();
        let mut folders_of_plans = Vec::new();
        for path in folder::candidates(root)? {
            if (path.ends_with(SETTINGS) && !find_settings) || !self.is_new(&path) {
                continue;
            }
            if is_configuration(&path) {
                self.inputs.configuration.push(path);
                continue;
            }
            let bytes = read(&path)?;
            if binary_plan::is_one(&bytes) {
                binary_plans.push((path, bytes));
            } else if folder::is_plausible(&path, &bytes) {
                folders_of_plans.extend(
                    folder::is_plan_json(&bytes)
                        .then(|| path.parent().map(Path::to_owned))
                        .flatten(),
                );
                self.add(&path, bytes)?;
            }
        }
        // A binary plan beside a plan's JSON is most likely the same plan, and so is one when a plan was named.
        for (path, bytes) in binary_plans {
            let is_beside_json = folders_of_plans.iter().any(|folder| path.parent() == Some(folder));
            if is_beside_json
                || self.inputs.documents[..first]
                    .iter()
                    .any(|named| folder::is_plan_json(&named.bytes))
            {
                let message = format!(
                    "skipped {}, as a plan's JSON is given too. Name it to read it",
                    path.display()
                );
                output::say(Level::Warning, &message);
            } else {
                self.add(&path, bytes)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, path: &Path, mut bytes: Bytes) -> Result<()> {
        if binary_plan::is_one(&bytes) {
            let workspace = binary_plan::workspace(path);
            bytes = binary_plan::to_json(path, &workspace, self.sources.terraform.as_deref())?.into();
            self.locks
                .extend(Some(workspace.join(LOCK_FILE)).filter(|lock| lock.is_file()));
        }
        let name = path.strip_prefix(".").unwrap_or(path).display().to_string();
        self.inputs.documents.push(Document { name, bytes });
        Ok(())
    }

    fn is_new(&mut self, path: &Path) -> bool {
        self.seen
            .insert(path.canonicalize().unwrap_or_else(|_| path.to_owned()))
    }
}

fn read(path: &Path) -> Result<Bytes> {
    Bytes::read(path).with_context(|| format!("could not read {}", path.display()))
}

fn is_configuration(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension == "tf" || extension == "tofu")
}
