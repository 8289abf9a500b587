//! Tells configuration from the other inputs, and parses it.

pub(super) mod hcl;
mod json;
pub(super) mod tree;

use memchr::memmem;

use self::tree::Body;
use super::paths::{file_name, folder_of, normalise};
use crate::input::TOP_LEVEL_BLOCKS;
use crate::syntax::Fault;

/// The size of the largest file that is parsed.
const MAX_BYTES: usize = 1 << 20;

/// `hcl-edit` compares each key of an object with every other.
const MAX_ENTRIES: usize = 10_000;

/// Where `terraform init` lists the modules that it has downloaded, from the root module's folder.
pub(super) const MANIFEST: &str = ".terraform/modules/modules.json";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Configuration,
    Variables,
    Manifest,
}

/// One file of the user's.
pub(super) struct File<'a> {
    /// The position of its input.
    pub position: usize,
    /// With forward slashes, and no step that could be left out.
    pub name: String,
    pub kind: Kind,
    pub is_json: bool,
    pub text: &'a str,
    /// Empty if the file cannot be read.
    pub body: Body,
    /// Why it cannot be read: the words that follow its name.
    pub problem: Option<String>,
    line_starts: Vec<usize>,
}

impl<'a> File<'a> {
    /// Nothing for an input that is not configuration.
    pub fn read(position: usize, name: &str, bytes: &'a [u8]) -> Option<Self> {
        let name = normalise(name);
        let Some(kind) = kind_by_name(&name) else {
            return Self::read_paste(position, name, bytes);
        };
        let is_json = name.ends_with(".json");
        let file = Self::parse(position, name, kind, is_json, bytes);
        // People do write `-out=plan.tf`.
        if (is_json || file.problem.is_some()) && holds_plan(bytes) {
            return None;
        }
        Some(file)
    }

    fn read_paste(position: usize, name: String, bytes: &'a [u8]) -> Option<Self> {
        if bytes.len() > MAX_BYTES || !starts_like_configuration(bytes) {
            return None;
        }
        let file = Self::parse(position, name, Kind::Configuration, false, bytes);
        let mut kinds = file.body.blocks.iter().map(|block| block.kind.as_str());
        kinds.any(|kind| kind == "resource" || kind == "module").then_some(file)
    }

    fn parse(position: usize, name: String, kind: Kind, is_json: bool, bytes: &'a [u8]) -> Self {
        let mut file = Self {
            position,
            name,
            kind,
            is_json,
            text: "",
            body: Body::default(),
            problem: None,
            line_starts: vec![0],
        };
        if bytes.len() > MAX_BYTES {
            file.problem = Some(format!("is larger than the limit of {} MiB", MAX_BYTES >> 20));
            return file;
        }
        let Ok(text) = str::from_utf8(bytes) else {
            file.problem = Some("is not UTF-8".to_owned());
            return file;
        };
        if !is_json && has_huge_object(bytes) {
            file.problem = Some(format!("has an object or block with more than {MAX_ENTRIES} entries"));
            return file;
        }
        file.text = text;
        file.line_starts
            .extend(memchr::memchr_iter(b'\n', bytes).map(|at| at + 1));
        let parsed = match kind {
            _ if !is_json => hcl::parse(text),
            Kind::Configuration => json::parse(text),
            Kind::Variables | Kind::Manifest => json::parse_values(text),
        };
        match parsed {
            Ok(body) => file.body = body,
            Err(Fault::Broken { line, .. }) => {
                file.problem = Some(format!(
                    "has a syntax error, or more than 64 levels of nesting, at line {line}"
                ));
            }
            Err(_) => file.problem = Some("has more than 64 levels of nesting".to_owned()),
        }
        file
    }

    /// Whether Terraform takes values of variables from it without a `-var-file`.
    pub fn is_loaded_automatically(&self) -> bool {
        let name = file_name(self.name.strip_suffix(".json").unwrap_or(&self.name));
        name == "terraform.tfvars" || name.ends_with(".auto.tfvars")
    }

    /// The line that holds an offset, from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|start| *start <= offset)
    }

    pub fn line_count(&self) -> usize {
        self.line_starts.partition_point(|start| *start < self.text.len())
    }

    /// The lines with these positions, from 0, with their line breaks.
    pub fn lines(&self, range: std::ops::Range<usize>) -> &'a str {
        let offset = |line: usize| self.line_starts.get(line).copied().unwrap_or(self.text.len());
        &self.text[offset(range.start)..offset(range.end)]
    }

    pub fn folder(&self) -> &str {
        folder_of(&self.name)
    }

    /// Whether its blocks are merged into those of the other files.
    pub fn is_override(&self) -> bool {
        let stem = file_name(&self.name).split('.').next().unwrap_or_default();
        stem == "override" || stem.ends_with("_override")
    }
}

pub(super) fn kind_by_name(name: &str) -> Option<Kind> {
    if name.ends_with(MANIFEST) {
        return Some(Kind::Manifest);
    }
    match name.strip_suffix(".json").unwrap_or(name).rsplit_once('.')?.1 {
        "tf" | "tofu" => Some(Kind::Configuration),
        "tfvars" => Some(Kind::Variables),
        _ => None,
    }
}

/// Counts the assignments between each pair of braces. Those in strings count too, which errs toward the limit.
fn has_huge_object(bytes: &[u8]) -> bool {
    let mut counts = vec![0];
    for byte in bytes {
        match (byte, counts.last_mut()) {
            (b'{', _) => counts.push(0),
            (b'}', _) => drop(counts.pop()),
            (b'=' | b':', Some(count)) if *count == MAX_ENTRIES => return true,
            (b'=' | b':', Some(count)) => *count += 1,
            _ => {}
        }
    }
    false
}

/// Whether it is a saved plan, or has the keys of plan JSON or the heading of plan text.
fn holds_plan(bytes: &[u8]) -> bool {
    let signs = [
        "\"planned_values\"",
        "\"resource_changes\"",
        "will perform the following actions",
    ];
    bytes.starts_with(b"PK\x03\x04") || signs.iter().any(|sign| memmem::find(bytes, sign.as_bytes()).is_some())
}

fn starts_like_configuration(bytes: &[u8]) -> bool {
    let mut rest = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    loop {
        rest = rest.trim_ascii_start();
        let end_of_comment = match rest {
            [b'#', ..] | [b'/', b'/', ..] => memchr::memchr(b'\n', rest),
            [b'/', b'*', ..] => memmem::find(rest, b"*/").map(|at| at + 2),
            _ => {
                return TOP_LEVEL_BLOCKS
                    .iter()
                    .any(|(keyword, _)| rest.starts_with(keyword.as_bytes()));
            }
        };
        let Some(end) = end_of_comment else { return false };
        rest = &rest[end..];
    }
}
