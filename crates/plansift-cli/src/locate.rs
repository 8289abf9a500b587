//! Finds the line on which a resource is declared.
//!
//! Only the headers of top-level blocks and a module's `source` matter, so the files are scanned by line, not parsed.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use plansift_core::report::{Report, Resource};
use plansift_render::Location;

/// The blocks of each folder's `.tf` files, by the name that an address gives them.
#[derive(Default)]
pub struct Declarations {
    folders: HashMap<PathBuf, HashMap<String, Block>>,
    /// The folders that no other uses as a module, the outermost first.
    roots: Vec<PathBuf>,
}

struct Block {
    location: Location,
    /// For a module call with a local source, the module's folder.
    source: Option<PathBuf>,
}

impl Declarations {
    pub fn read(files: &[PathBuf]) -> Result<Self> {
        let mut this = Self::default();
        let here = Path::new(".").canonicalize()?;
        // Code scanning takes paths from the repository's root, wherever in it the plan was made.
        let top = here
            .ancestors()
            .find(|folder| folder.join(".git").exists())
            .unwrap_or(&here);
        for file in files {
            let read = || Ok::<_, std::io::Error>((fs::read(file)?, file.canonicalize()?));
            let (bytes, file) = read().with_context(|| format!("could not read {}", file.display()))?;
            let folder = file.parent().unwrap_or(&here);
            let path = file
                .strip_prefix(top)
                .unwrap_or(&file)
                .to_string_lossy()
                .replace('\\', "/");
            let blocks = this.folders.entry(folder.to_owned()).or_default();
            for Header { name, line, source } in scan(&String::from_utf8_lossy(&bytes)) {
                let source = source.and_then(|source| folder.join(source).canonicalize().ok());
                blocks.entry(name).or_insert(Block {
                    location: Location {
                        path: path.clone(),
                        line,
                    },
                    source,
                });
            }
        }
        let blocks = || this.folders.values().flat_map(HashMap::values);
        let is_root = |folder: &&PathBuf| !blocks().any(|block| block.source.as_ref() == Some(folder));
        this.roots = this.folders.keys().filter(is_root).cloned().collect();
        this.roots.sort_by_key(|root| (root.components().count(), root.clone()));
        Ok(this)
    }

    /// The resource's block. For a resource in a module whose files were not given, the module's call.
    pub fn locate(&self, report: &Report, resource: &Resource) -> Option<Location> {
        let plan = report
            .plans
            .iter()
            .find(|plan| plan.number == resource.plan.unwrap_or(1));
        let plan = plan.and_then(|plan| Path::new(&plan.name).canonicalize().ok());
        // Environments often share their names, so the folder that holds the plan settles it where there is one.
        let own = self
            .roots
            .iter()
            .rfind(|root| plan.as_ref().is_some_and(|plan| plan.starts_with(root)));
        let names = block_names(&resource.address);
        own.into_iter().chain(&self.roots).find_map(|root| {
            let (mut folder, mut found) = (Some(root), None);
            for name in &names {
                let Some(block) = folder.and_then(|folder| self.folders.get(folder)?.get(name)) else {
                    break;
                };
                (folder, found) = (block.source.as_ref(), Some(&block.location));
            }
            found.cloned()
        })
    }
}

/// `module.a["x.y"].data.b.c[0]` gives `module.a` and `data.b.c`.
fn block_names(address: &str) -> Vec<String> {
    let (mut in_key, mut in_string, mut escaped) = (false, false, false);
    let outside_keys = address.chars().filter(|&c| {
        let was_in_key = in_key;
        match c {
            _ if escaped => escaped = false,
            '\\' => escaped = true,
            '"' => in_string = !in_string,
            '[' | ']' if !in_string => in_key = c == '[',
            _ => {}
        }
        !(was_in_key || in_key)
    });
    let bare: String = outside_keys.collect();
    let mut rest = bare.as_str();
    let mut names = Vec::new();
    while let Some((module, inner)) = rest.strip_prefix("module.").and_then(|rest| rest.split_once('.')) {
        names.push(format!("module.{module}"));
        rest = inner;
    }
    names.push(rest.to_owned());
    names
}

/// The first line of a top-level block.
#[derive(Debug, PartialEq)]
struct Header {
    /// As an address spells it.
    name: String,
    line: usize,
    /// A module's local source.
    source: Option<String>,
}

impl Header {
    fn new(words: &[&str], line: usize) -> Self {
        Self {
            name: words.join("."),
            line,
            source: None,
        }
    }
}

fn scan(text: &str) -> Vec<Header> {
    let mut blocks = Vec::new();
    let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).zip(1..);
    while let Some((line, number)) = lines.next() {
        if line.starts_with("/*") && !line.contains("*/") {
            lines.find(|(line, _)| line.contains("*/"));
        }
        if line.starts_with(['#', '/']) {
            continue;
        }
        if let Some((header, _)) = line.split_once('{').filter(|(header, _)| !header.contains('=')) {
            let words: Vec<_> = header.split([' ', '\t', '"']).filter(|word| !word.is_empty()).collect();
            match words.as_slice() {
                ["resource", name @ ..] if name.len() == 2 => blocks.push(Header::new(name, number)),
                ["data", _, _] | ["module", _] => blocks.push(Header::new(&words, number)),
                _ => {}
            }
        }
        let Some((key, value)) = line.split_once('=') else {
            continue;
        };
        if key.split([' ', '\t', '{']).rfind(|word| !word.is_empty()) == Some("source")
            && let Some(Header {
                name,
                source: source @ None,
                ..
            }) = blocks.last_mut()
            && name.starts_with("module.")
        {
            *source = value
                .split('"')
                .nth(1)
                .filter(|source| source.starts_with('.'))
                .map(str::to_owned);
        }
        let marker = value
            .rsplit_once("<<")
            .map(|(_, marker)| marker.trim_start_matches('-'));
        if let Some(marker) = marker.filter(|marker| marker.chars().all(|c| c.is_alphanumeric() || c == '_')) {
            lines.find(|(line, _)| *line == marker);
        }
    }
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_do_not_confuse_an_address() {
        assert_eq!(
            block_names(r#"module.a["x.\"]y"].module.b[0].data.c.d["e"]"#),
            ["module.a", "module.b", "data.c.d"]
        );
    }

    #[test]
    fn comments_and_here_documents_declare_nothing() {
        let text = "# resource \"a\" \"x\" {\n/*\nresource \"a\" \"y\" {\n*/\nresource \"a\" \"b\" {\n  s = <<-EOT\n  \
                    resource \"a\" \"z\" {\n  EOT\n}\r\nmodule app { source = \"./app\" }\n";
        assert_eq!(
            scan(text),
            [
                Header::new(&["a", "b"], 5),
                Header {
                    source: Some("./app".to_owned()),
                    ..Header::new(&["module", "app"], 10)
                }
            ]
        );
    }
}
