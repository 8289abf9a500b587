//! The file that `terraform plan -out` writes. Its format is private, so the program that made it has to read it.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{fs, io};

use anyhow::{Context, Result, bail};
use memchr::memmem;
use zip::ZipArchive;

use super::names::{LOCK_FILE, MANIFEST, folder_of, is_source};

/// More than the core parses of one file, so an archive cannot unpack to much.
const MOST_UNPACKED: u64 = 2 << 20;

pub struct BinaryPlan {
    pub archive: Vec<u8>,
    /// As [`workspace`] gives it.
    pub workspace: PathBuf,
}

impl BinaryPlan {
    /// The plan's copies of the configuration and of the lock file, each under its path in the workspace. Nothing if
    /// the archive is not laid out as Terraform does it today.
    pub fn snapshot(&self) -> Option<Vec<(PathBuf, Vec<u8>)>> {
        let mut archive = ZipArchive::new(Cursor::new(self.archive.as_slice())).ok()?;
        let mut names = Vec::new();
        for at in 0..archive.len() {
            names.push(archive.by_index_raw(at).ok()?.name().ok()?.into_owned());
        }
        let list = unpack(&mut archive, "tfconfig/modules.json")?;
        let modules: Vec<serde_json::Value> = serde_json::from_slice(&list).ok()?;
        let mut files = Vec::new();
        for module in &modules {
            let prefix = format!("tfconfig/m-{}/", module["Key"].as_str()?);
            let folder = self.workspace.join(module["Dir"].as_str()?);
            for name in &names {
                if let Some(file) = name.strip_prefix(&prefix)
                    && is_source(Path::new(file))
                {
                    files.push((folder.join(file), unpack(&mut archive, name)?));
                }
            }
        }
        let manifest = serde_json::json!({ "Modules": modules }).to_string();
        files.push((self.workspace.join(MANIFEST), manifest.into()));
        // With no provider to lock, the copy holds only comments.
        if let Some(lock) = unpack(&mut archive, LOCK_FILE)
            && lock.contains(&b'{')
        {
            files.push((self.workspace.join(LOCK_FILE), lock));
        }
        Some(files)
    }
}

fn unpack(archive: &mut ZipArchive<Cursor<&[u8]>>, name: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let entry = archive.by_name(name).ok()?;
    entry.take(MOST_UNPACKED).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

/// Whether this is a zip archive with a plan in it.
pub fn is_binary_plan(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") && memmem::find(bytes, b"tfplan").is_some()
}

/// The folder in which the plan was most likely made: reading it takes that folder's providers.
pub fn workspace(plan: &Path) -> PathBuf {
    let beside = folder_of(plan);
    let is_initialised = |folder: &&Path| folder.join(".terraform").is_dir() || folder.join(LOCK_FILE).is_file();
    [beside, Path::new(".")]
        .into_iter()
        .find(is_initialised)
        .unwrap_or(beside)
        .to_owned()
}

/// Runs `show -json` with the given program, or else with whichever of Terraform and OpenTofu can read the plan.
pub fn to_json(plan: &Path, workspace: &Path, program: Option<&str>) -> Result<Vec<u8>> {
    let lock = fs::read_to_string(workspace.join(LOCK_FILE)).unwrap_or_default();
    let programs = match program.filter(|program| !program.is_empty()) {
        Some(program) => vec![program],
        None if lock.contains("registry.opentofu.org") => vec!["tofu", "terraform"],
        None => vec!["terraform", "tofu"],
    };
    let mut first_failure = None;
    for &program in &programs {
        match show(program, plan, workspace) {
            Ok(output) if output.status.success() => return Ok(output.stdout),
            Ok(output) => first_failure = first_failure.or(Some((program, output.stderr))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error).with_context(|| format!("could not run {program}")),
        }
    }
    let plan = plan.to_string_lossy();
    let quoted = shlex::try_quote(&plan)?;
    let next_step =
        format!("run `terraform show -json {quoted} > plan.json` where the plan was made, and give plan.json");
    let Some((program, stderr)) = first_failure else {
        bail!(
            "{plan} is a binary plan, and reading it takes {}, which was not found. Name the program with --terraform, \
             or {next_step}.",
            programs.join(" or ")
        )
    };
    bail!(
        "{plan} is a binary plan, and `{program} show -json` could not read it in {}:\n  {}\n\
         It takes the release that made the plan, in a folder where `{program} init` has run. Or {next_step}.",
        workspace.display(),
        error_lines(&String::from_utf8_lossy(&stderr)).join("\n  ")
    )
}

fn show(program: &str, plan: &Path, workspace: &Path) -> io::Result<Output> {
    // A relative path would otherwise be looked up from the workspace.
    let path = if program.contains(['/', '\\']) {
        std::path::absolute(program)?
    } else {
        program.into()
    };
    Command::new(path)
        .args(["show", "-json", "-no-color"])
        .arg(std::path::absolute(plan)?)
        .current_dir(workspace)
        // Without the variable, Terraform would ask its maker's server for news of a later release.
        .env("CHECKPOINT_DISABLE", "1")
        .stdin(Stdio::null())
        .output()
}

/// The first lines of the error. Warnings come before it, and are not why the program failed.
fn error_lines(stderr: &str) -> Vec<&str> {
    let error = &stderr[stderr.find("Error").unwrap_or(0)..];
    error.lines().filter(|line| !line.trim().is_empty()).take(12).collect()
}
