//! Imports run one way between the core's modules and among a provider's files, and only a provider knows its server.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// Each may use only those before it.
const LAYERS: [&str; 16] = [
    "report",
    "quote",
    "threads",
    "value",
    "syntax",
    "plan",
    "evidence",
    "secrets",
    "input",
    "source",
    "diff",
    "engine",
    "rules",
    "providers",
    "accept",
    "analysis",
];

/// The folders that serve every provider.
const SHARED: [&str; 6] = ["input", "source", "syntax", "evidence", "secrets", "analysis"];

/// How the names of servers, and of their commands and keys, start. Each provider's own name is added from its folder.
const SERVER_WORDS: [&str; 16] = [
    "oneadmin",
    "oneapp",
    "oneflow",
    "onegate",
    "oneimage",
    "onetemplate",
    "onevm",
    "onevnet",
    "vra",
    "vrealize",
    "virsh",
    "proxmox",
    "pvesh",
    "vsphere",
    "vcenter",
    "govc",
];

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

#[test]
fn no_module_uses_a_later_one() {
    for (height, layer) in LAYERS.iter().enumerate() {
        for file in sources(&root().join(layer)) {
            let source = fs::read_to_string(&file).unwrap();
            let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
            let paths = code.flat_map(|line| line.split("crate::").skip(1));
            let mut used = paths.filter_map(|path| path.split(|c: char| !c.is_alphanumeric()).next());
            let later = used.find(|module| LAYERS[height + 1..].contains(module));
            assert_eq!(later, None, "in {}", file.display());
        }
    }
}

#[test]
fn no_shared_folder_names_a_provider_or_its_server() {
    let mut names = Vec::from(SERVER_WORDS.map(str::to_owned));
    for entry in fs::read_dir(root().join("providers")).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            names.push(path.file_name().unwrap().to_string_lossy().into_owned());
        }
    }
    let mut found = Vec::new();
    for file in SHARED.iter().flat_map(|folder| sources(&root().join(folder))) {
        let source = fs::read_to_string(&file).unwrap().to_lowercase();
        for word in source.split(|c: char| !c.is_alphanumeric()) {
            if names.iter().any(|name| word.starts_with(name)) {
                found.push(format!("{word} in {}", file.display()));
            }
        }
    }
    assert!(found.is_empty(), "this belongs in providers/: {found:#?}");
}

#[test]
fn no_files_of_a_provider_import_each_other_in_a_circle() {
    let mut modules = Modules::default();
    for file in sources(&root().join("providers")) {
        let name = file.strip_prefix(root()).unwrap().with_extension("");
        let steps: Vec<_> = name.iter().map(|step| step.to_str().unwrap()).collect();
        if !steps.contains(&"tests") {
            let name = format!("crate::{}", steps.join("::"));
            modules.add(name.trim_end_matches("::mod"), &fs::read_to_string(&file).unwrap());
        }
    }
    let circles = modules.circles();
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn a_circle_is_found_through_a_re_export_and_a_re_export_alone_is_none() {
    let circles = |disk: &str| {
        let mut modules = Modules::default();
        modules.add("crate::vm", "mod disk;\nmod parts;\nstatic ALL: u8 = disk::SIZE;");
        modules.add(
            "crate::vm::parts",
            "mod bus;\nmod nic;\npub(super) use self::{bus::Bus, nic::Nic as Card};",
        );
        modules.add("crate::vm::parts::bus", "");
        modules.add("crate::vm::parts::nic", "use crate::vm::disk::{self, SIZE};");
        modules.add("crate::vm::disk", disk);
        modules.circles()
    };
    let through_nic = "crate::vm::disk -> crate::vm::parts::nic -> crate::vm::disk";
    assert_eq!(circles("use super::parts::{\n    Bus,\n    Card,\n};"), [through_nic]);
    assert_eq!(
        circles("const N: u8 = super::ALL;"),
        ["crate::vm -> crate::vm::disk -> crate::vm"]
    );
    assert!(circles("use super::parts::Bus;").is_empty());
}

/// Files by the path of their module, such as `crate::providers::libvirt`.
#[derive(Default)]
struct Modules(BTreeMap<String, Module>);

#[derive(Default)]
struct Module {
    /// The path of each name that a `use` brings in.
    imports: BTreeMap<String, String>,
    /// Every path in the file, as written.
    paths: Vec<String>,
}

impl Modules {
    fn add(&mut self, name: &str, source: &str) {
        let source = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let mut lines = source.lines().map(str::trim).filter(|line| !line.starts_with("//"));
        let mut module = Module::default();
        while let Some(line) = lines.next() {
            let tree = match line.split_once("use ") {
                Some((before, tree)) if ["", "pub ", "pub(crate) ", "pub(super) "].contains(&before) => tree,
                Some((before, tree)) if before.starts_with("pub(in ") => tree,
                _ => {
                    let words = line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
                    module
                        .paths
                        .extend(words.filter(|word| word.contains("::")).map(str::to_owned));
                    continue;
                }
            };
            let mut tree = tree.to_owned();
            while !tree.contains(';') {
                tree += lines.next().unwrap();
            }
            module.add_use(&tree);
        }
        self.0.insert(name.to_owned(), module);
    }

    /// The module that defines what a path names. For a path that leads out of these files, it is none of them.
    fn resolve(&self, from: &str, path: &str) -> String {
        let mut module = from.to_owned();
        for step in path.split("::") {
            let child = format!("{module}::{step}");
            let import = self.0.get(&module).and_then(|own| own.imports.get(step));
            module = match (step, import) {
                ("self", _) => module,
                ("crate", _) => step.to_owned(),
                ("super", _) => module.rsplit_once("::").unwrap().0.to_owned(),
                _ if self.0.contains_key(&child) => child,
                (_, Some(import)) if import.split("::").next() != Some(step) => self.resolve(&module, import),
                _ => return module,
            };
        }
        module
    }

    /// The other files that a file uses. Naming a module only to reach into it is no use of its own file.
    fn used_by(&self, name: &str) -> BTreeSet<String> {
        let mut used = BTreeSet::new();
        for path in &self.0[name].paths {
            let module = self.resolve(name, path);
            let names_a_module = module.rsplit("::").next() == path.rsplit("::").next();
            let is_folder = self.0.keys().any(|other| other.starts_with(&format!("{module}::")));
            if module != name && self.0.contains_key(&module) && !(names_a_module && is_folder) {
                used.insert(module);
            }
        }
        used
    }

    /// One circle for each import that closes one.
    fn circles(&self) -> Vec<String> {
        let (mut seen, mut circles) = (BTreeSet::new(), Vec::new());
        for name in self.0.keys() {
            self.follow(name, &mut Vec::new(), &mut seen, &mut circles);
        }
        circles
    }

    fn follow(&self, name: &str, trail: &mut Vec<String>, seen: &mut BTreeSet<String>, circles: &mut Vec<String>) {
        if let Some(start) = trail.iter().position(|earlier| earlier == name) {
            return circles.push(format!("{} -> {name}", trail[start..].join(" -> ")));
        }
        if !seen.insert(name.to_owned()) {
            return;
        }
        trail.push(name.to_owned());
        for used in self.used_by(name) {
            self.follow(&used, trail, seen, circles);
        }
        trail.pop();
    }
}

impl Module {
    /// Adds what follows a `use`, such as `a::{self, b::C as D};`.
    fn add_use(&mut self, tree: &str) {
        let mut prefixes = vec![String::new()];
        for piece in tree.split_inclusive(['{', '}', ',', ';']) {
            let (text, mark) = piece.split_at(piece.len() - 1);
            let whole = format!("{}{}", prefixes.last().unwrap(), text.trim());
            if mark == "{" {
                prefixes.push(whole);
                continue;
            }
            if !text.trim().is_empty() {
                let (path, alias) = whole.split_once(" as ").unwrap_or((&whole, &whole));
                let [path, alias] = [path, alias].map(|text| text.trim_end_matches("::self"));
                let name = alias.rsplit("::").next().unwrap();
                self.imports.insert(name.to_owned(), path.to_owned());
                self.paths.push(path.to_owned());
            }
            if mark == "}" {
                prefixes.pop();
            }
        }
    }
}
