//! Imports run one way between the core's modules.

use std::fs;
use std::path::{Path, PathBuf};

/// Each may use only those before it.
const LAYERS: [&str; 15] = [
    "report",
    "quote",
    "threads",
    "value",
    "syntax",
    "plan",
    "evidence",
    "secrets",
    "input",
    "diff",
    "engine",
    "rules",
    "providers",
    "accept",
    "analysis",
];

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

#[test]
fn no_module_uses_a_later_one() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for (height, layer) in LAYERS.iter().enumerate() {
        for file in sources(&root.join(layer)) {
            let source = fs::read_to_string(&file).unwrap();
            let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
            let paths = code.flat_map(|line| line.split("crate::").skip(1));
            let mut used = paths.filter_map(|path| path.split(|c: char| !c.is_alphanumeric()).next());
            let later = used.find(|module| LAYERS[height + 1..].contains(module));
            assert_eq!(later, None, "in {}", file.display());
        }
    }
}
