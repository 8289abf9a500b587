//! Picks the files of a folder that could be inputs. A folder may be a whole repository.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use memchr::memmem;
use same_file::Handle;
use walkdir::{DirEntry, WalkDir};

use super::binary_plan::is_binary_plan;
use super::names::{LOCK_FILE, SETTINGS, extension, is_source};

/// The extensions of files that may hold a plan, or the log of a run.
const PLAN_EXTENSIONS: [&str; 12] = [
    "json", "jsonl", "ndjson", "txt", "log", "out", "err", "stdout", "stderr", "plan", "tfplan", "bin",
];
const RECORD_EXTENSIONS: [&str; 4] = ["xml", "yaml", "yml", "conf"];

/// A plan holds one of these, and so does a failed run.
const PLAN_SIGNS: [&str; 7] = [
    "Terraform ",
    "OpenTofu ",
    "Plan: ",
    "Error: ",
    "\"terraform_version\"",
    "\"format_version\"",
    "\"@level\"",
];

/// An empty file with one of these in its name is not what a failed plan left.
const OFTEN_EMPTY: [&str; 7] = ["err", "error", "errors", "stderr", "notes", "readme", "requirements"];

/// What a search of a folder found, in a fixed order.
#[derive(Default)]
pub struct Candidates {
    pub files: Vec<PathBuf>,
    /// The links that lead nowhere, and may stand for a plan or a folder of plans.
    pub dead_links: Vec<PathBuf>,
}

/// The files that are worth a look. Links are followed. Hidden folders, such as `.terraform`, are left out.
pub fn candidates(root: &Path) -> Result<Candidates> {
    let failure = || format!("could not list {}", root.display());
    // Each folder is searched once, and a link to one that holds the root only leads back.
    let real_root = root.canonicalize().with_context(failure)?;
    let mut visited: HashSet<_> = real_root.ancestors().map(Path::to_owned).collect();
    let is_wanted = |entry: &DirEntry| {
        if entry.depth() == 0 || !entry.file_type().is_dir() {
            return true;
        }
        let real = entry.path().canonicalize().unwrap_or_else(|_| entry.path().to_owned());
        !is_left_out(entry.path()) && visited.insert(real)
    };
    let mut found = Candidates::default();
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_candidate(entry.path()) => {
                found.files.push(entry.into_path())
            }
            Ok(_) => {}
            Err(error) => found.take_error(error).with_context(failure)?,
        }
    }
    Ok(found)
}

impl Candidates {
    /// A circle of links or a dead link does not end the search. Any other error might hide a plan, and does.
    fn take_error(&mut self, error: walkdir::Error) -> walkdir::Result<()> {
        match (error.path(), error.io_error().map(io::Error::kind)) {
            _ if error.loop_ancestor().is_some() => {}
            (Some(path), _) if is_left_out(path) => {}
            (Some(path), Some(kind)) if path.is_symlink() && kind != io::ErrorKind::PermissionDenied => {
                let may_be_folder = kind == io::ErrorKind::NotFound && path.extension().is_none();
                if may_be_folder || may_hold_plan(path) {
                    self.dead_links.push(path.to_owned());
                }
            }
            _ => return Err(error),
        }
        Ok(())
    }
}

/// Whether a candidate's content is worth handing on. JSON and XML are, so that a damaged one is reported.
pub fn is_plausible(path: &Path, bytes: &[u8]) -> bool {
    if is_source(path) {
        return true;
    }
    if bytes.is_empty() && is_own_output(path) {
        return false;
    }
    let signs: Vec<_> = match extension(path).as_str() {
        "json" => return !is_kept_state(path, bytes),
        "xml" | "hcl" | "toml" => return true,
        "yaml" | "yml" => plansift_core::yaml_record_signs().collect(),
        _ if plansift_core::promises_plan(&name(path)) => return true,
        _ if is_blank(bytes) => return !is_often_empty(path),
        // JSON that is cut before its first key ends.
        _ if bytes.starts_with(b"{") && !bytes.contains(&b':') => return true,
        _ => plansift_core::text_record_signs()
            .chain(plansift_core::run_signs())
            .chain(PLAN_SIGNS)
            .collect(),
    };
    holds_any(bytes, &signs)
}

fn is_often_empty(path: &Path) -> bool {
    name(path)
        .split(['.', '-', '_'])
        .any(|word| OFTEN_EMPTY.contains(&word))
}

/// With `> report.json`, the shell has made an empty file before the folder is searched.
fn is_own_output(path: &Path) -> bool {
    let Ok(file) = Handle::from_path(path) else {
        return false;
    };
    let mut streams = [Handle::stdout(), Handle::stderr()].into_iter().flatten();
    streams.any(|stream| stream == file)
}

/// Whether it is named as a copy of the state, and holds no plan. No plan step writes such a file.
fn is_kept_state(path: &Path, bytes: &[u8]) -> bool {
    let name = name(path);
    let is_named_so = name == "state.json" || name.contains("tfstate");
    is_named_so && !holds_any(bytes, &["\"planned_values\"", "\"resource_changes\"", "\"errored\""])
}

fn holds_any(bytes: &[u8], signs: &[&str]) -> bool {
    // The signs are ASCII, which UTF-16 writes with a NUL beside each letter.
    let without_nuls: Vec<u8> = bytes.iter().copied().filter(|byte| *byte != 0).collect();
    signs
        .iter()
        .any(|sign| memmem::find(&without_nuls, sign.as_bytes()).is_some())
}

/// Whether it holds only white space and byte order marks, in UTF-8 or UTF-16.
fn is_blank(bytes: &[u8]) -> bool {
    bytes
        .iter()
        .all(|byte| byte.is_ascii_whitespace() || b"\0\xef\xbb\xbf\xfe\xff".contains(byte))
}

fn is_left_out(path: &Path) -> bool {
    let name = name(path);
    name.starts_with('.') || name == "node_modules"
}

fn is_candidate(path: &Path) -> bool {
    if path.ends_with(LOCK_FILE) || path.ends_with(SETTINGS) {
        return true;
    }
    if is_left_out(path) {
        return false;
    }
    is_source(path)
        || may_hold_plan(path)
        || RECORD_EXTENSIONS.contains(&extension(path).as_str())
        || starts_as_plan(path)
}

fn may_hold_plan(path: &Path) -> bool {
    let name = name(path);
    if name.ends_with(".tf.json") || name.ends_with(".tfvars.json") {
        return false;
    }
    let extension = extension(path);
    let is_packed_or_bare = matches!(
        extension.as_str(),
        "" | "gz" | "zip" | "xz" | "zst" | "binary" | "cache"
    );
    PLAN_EXTENSIONS.contains(&extension.as_str()) || is_packed_or_bare && plansift_core::promises_plan(&name)
}

/// `-out` takes any name, so the start of every other file is looked at.
fn starts_as_plan(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(256).read_to_end(&mut start));
    if read.is_err() {
        return false;
    }
    is_binary_plan(&start) || start.starts_with(b"{\"format_version\"") || start.starts_with(b"{\"@level\"")
}

/// In small letters.
fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}
