//! Reads recordings, and picks the inputs of each level.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use plansift_core::{Error, Input, Report};
use serde_json::Value;

use crate::truth::Truth;

/// How the files of a machine's own record are named.
const MACHINE_RECORDS: [&str; 2] = ["vm-", "deployment-"];

/// How much of a recording plansift is given.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    /// The plan's JSON alone.
    Plan,
    /// With the machine's own record.
    Vm,
    /// With every record and the lock file.
    All,
    /// The plan's text, with every record.
    Text,
}

impl Level {
    pub const EACH: [Self; 4] = [Self::Plan, Self::Vm, Self::All, Self::Text];

    pub fn name(self) -> &'static str {
        match self {
            Self::Plan => "plan",
            Self::Vm => "vm",
            Self::All => "all",
            Self::Text => "text",
        }
    }
}

/// One input.
#[derive(Clone)]
pub struct File {
    pub name: String,
    pub text: String,
}

impl File {
    pub fn new(name: &str, text: impl Into<String>) -> Self {
        Self {
            name: name.to_owned(),
            text: text.into(),
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let text = fs::read_to_string(path).with_context(|| format!("could not read {}", path.display()))?;
        Ok(Self::new(&name_of(path), text))
    }
}

/// One real run: the inputs, and what is true of them.
pub struct Recording {
    pub name: String,
    /// The plan's JSON.
    pub plan: Value,
    pub(crate) truth: Truth,
    plan_json: File,
    plan_text: File,
    records: Vec<File>,
    lock: Option<File>,
}

impl Recording {
    /// Every recording in a folder, by name. A recording is a folder that has a `truth.json`.
    pub fn read_all(folder: &Path) -> Result<Vec<Self>> {
        let mut recordings = Vec::new();
        for path in entries(folder)? {
            if path.join("truth.json").exists() {
                recordings.push(Self::read(&path)?);
            }
        }
        ensure!(
            !recordings.is_empty(),
            "no folder in {} has a truth.json. Name the folder that holds the recordings",
            folder.display()
        );
        Ok(recordings)
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let invalid = |file: &str| format!("{} is not valid", folder.join(file).display());
        let truth = File::read(&folder.join("truth.json"))?;
        let plan_json = File::read(&folder.join("plan.json"))?;

        let mut records = Vec::new();
        let evidence = folder.join("evidence");
        if evidence.exists() {
            for path in entries(&evidence)? {
                records.push(File::read(&path)?);
            }
        }
        let lock = folder.join("config/.terraform.lock.hcl");
        Ok(Self {
            name: name_of(folder),
            plan: serde_json::from_str(&plan_json.text).with_context(|| invalid("plan.json"))?,
            truth: serde_json::from_str(&truth.text).with_context(|| invalid("truth.json"))?,
            plan_json,
            plan_text: File::read(&folder.join("plan.txt"))?,
            records,
            lock: if lock.exists() { Some(File::read(&lock)?) } else { None },
        })
    }

    /// The levels at which it can be explained. For an errored plan, Terraform prints the error and no text.
    pub fn levels(&self) -> Vec<Level> {
        let mut levels = Level::EACH.to_vec();
        if self.plan["errored"] == true {
            levels.retain(|level| *level != Level::Text);
        }
        levels
    }

    /// The inputs of one level, the plan first.
    pub fn files(&self, level: Level) -> Vec<&File> {
        let plan = if level == Level::Text {
            &self.plan_text
        } else {
            &self.plan_json
        };
        let is_machine = |file: &&File| MACHINE_RECORDS.iter().any(|prefix| file.name.starts_with(prefix));
        let mut files = vec![plan];
        match level {
            Level::Plan => {}
            Level::Vm => files.extend(self.records.iter().filter(is_machine)),
            Level::All => files.extend(self.records.iter().chain(&self.lock)),
            Level::Text => files.extend(&self.records),
        }
        files
    }

    pub fn explain(&self, level: Level) -> Result<Report, Error> {
        explain(self.files(level))
    }
}

/// The repository's own recordings.
pub fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases")
}

pub fn explain<'a>(files: impl IntoIterator<Item = &'a File>) -> Result<Report, Error> {
    let inputs: Vec<_> = files
        .into_iter()
        .map(|file| Input::new(&file.name, file.text.as_bytes()))
        .collect();
    plansift_core::explain(&inputs)
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| format!("could not list {}", folder.display()))? {
        paths.push(entry?.path());
    }
    paths.sort();
    Ok(paths)
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}
