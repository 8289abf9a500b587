//! Picks the files of a folder that could be inputs. A folder may be a whole repository.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use memchr::memmem;
use walkdir::{DirEntry, WalkDir};

use super::{LOCK_FILE, SETTINGS, is_configuration};

const EXTENSIONS: [&str; 11] = [
    "json", "jsonl", "xml", "yaml", "yml", "txt", "log", "out", "plan", "tfplan", "bin",
];

/// A plan, as text or as JSON, holds one of these.
const PLAN_SIGNS: [&str; 4] = ["Terraform ", "OpenTofu ", "Plan: ", "\"terraform_version\""];

/// The files whose names are worth a look, in a fixed order. Hidden folders, such as `.terraform`, are left out.
pub fn candidates(root: &Path) -> Result<Vec<PathBuf>> {
    let is_skipped = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() > 0 && entry.file_type().is_dir() && (name.starts_with('.') || name == "node_modules")
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(root)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !is_skipped(entry))
    {
        let entry = entry.with_context(|| format!("could not list {}", root.display()))?;
        let is_file = || entry.file_type().is_file() || entry.path().is_file();
        if has_likely_name(entry.path()) && is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// Whether a candidate's content is worth handing on. JSON and XML always are, so that a damaged one is reported.
pub fn is_plausible(path: &Path, bytes: &[u8]) -> bool {
    let signs: Vec<_> = match extension(path).as_str() {
        "json" | "xml" | "hcl" | "toml" => return true,
        "yaml" | "yml" => plansift_core::yaml_record_signs().collect(),
        _ => plansift_core::text_record_signs().chain(PLAN_SIGNS).collect(),
    };
    // The signs are ASCII, which UTF-16 writes with a NUL beside each letter.
    let without_nuls: Vec<u8> = bytes.iter().copied().filter(|byte| *byte != 0).collect();
    signs
        .iter()
        .any(|sign| memmem::find(&without_nuls, sign.as_bytes()).is_some())
}

pub fn is_plan_json(bytes: &[u8]) -> bool {
    bytes.starts_with(b"{") && memmem::find(bytes, b"\"planned_values\"").is_some()
}

fn has_likely_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_terraforms_own = name.ends_with(".tf.json") || name.ends_with(".tfvars.json");
    let has_extension = EXTENSIONS.contains(&extension(path).as_str()) && !name.starts_with('.') && !is_terraforms_own;
    has_extension || is_configuration(path) || [LOCK_FILE, SETTINGS, "tfplan", "plan"].contains(&&*name)
}

fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase()
}
