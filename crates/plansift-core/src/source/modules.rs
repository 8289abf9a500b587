//! Groups files into modules, and follows an address from a root module to its block.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::paths;
use super::read::tree::{Argument, Block, Form};
use super::read::{File, Kind, MANIFEST};

/// A top-level block with its file.
#[derive(Clone, Copy)]
pub(super) struct Declared<'s> {
    pub file: &'s File<'s>,
    pub block: &'s Block,
}

/// Tells a top-level block from every other of the run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct BlockId {
    /// The position of its file among the inputs.
    pub file: usize,
    pub offset: usize,
}

/// The files of one folder.
#[derive(Default)]
pub(super) struct Module<'s> {
    pub folder: &'s str,
    pub files: Vec<&'s File<'s>>,
    /// By the name that an address or a reference gives them, such as `module.app` or `var.size`.
    pub blocks: BTreeMap<String, Declared<'s>>,
    /// The blocks that an override file merges into those.
    pub overrides: FxHashMap<String, Declared<'s>>,
    pub locals: FxHashMap<&'s str, (&'s File<'s>, &'s Argument)>,
}

/// Every module among the inputs.
pub(crate) struct Modules<'s> {
    pub(super) by_folder: BTreeMap<&'s str, Module<'s>>,
    pub(super) variable_files: Vec<&'s File<'s>>,
    /// The folder of each downloaded module, by the name of the manifest that lists it and by its key there.
    downloads: FxHashMap<(String, String), &'s str>,
    /// The calls of each local module, by its folder.
    callers: FxHashMap<String, Vec<Declared<'s>>>,
}

/// One `module` block on the way to a resource.
#[derive(Clone, Copy)]
pub(super) struct Call<'s> {
    /// The module that holds the block.
    pub caller: &'s Module<'s>,
    pub declared: Declared<'s>,
}

/// The block that a resource's address leads to.
pub(super) struct Resolved<'s> {
    pub root: &'s Module<'s>,
    /// From the root module inward.
    pub calls: Vec<Call<'s>>,
    pub module: &'s Module<'s>,
    pub declared: Declared<'s>,
    pub overridden: Option<Declared<'s>>,
    /// The resource's own module was not given, so `declared` is the call of that module.
    pub is_call: bool,
}

impl Declared<'_> {
    pub fn id(&self) -> BlockId {
        BlockId {
            file: self.file.position,
            offset: self.block.span.start,
        }
    }

    /// Such as `main.tf:3`.
    pub fn file_and_line(&self) -> String {
        format!("{}:{}", self.file.name, self.file.line_of(self.block.span.start))
    }

    /// For the call of a local module, that module's folder.
    pub fn local_source(&self) -> Option<String> {
        let source = self.block.body.text("source")?;
        let is_local = ["./", "../", ".\\", "..\\"]
            .iter()
            .any(|start| source.starts_with(start));
        (self.block.kind == "module" && is_local).then(|| paths::join(self.file.folder(), source))
    }
}

impl<'s> Module<'s> {
    fn add(&mut self, file: &'s File<'s>) {
        self.folder = file.folder();
        self.files.push(file);
        for block in &file.body.blocks {
            let name = match (block.kind.as_str(), &block.labels[..]) {
                ("resource", [type_name, name]) => format!("{type_name}.{name}"),
                ("data", [type_name, name]) => format!("data.{type_name}.{name}"),
                ("variable", [name]) => format!("var.{name}"),
                (kind @ ("module" | "output"), [name]) => format!("{kind}.{name}"),
                ("locals", _) => {
                    let locals = block.body.arguments.iter();
                    self.locals.extend(locals.map(|own| (own.name.as_str(), (file, own))));
                    continue;
                }
                _ => continue,
            };
            if file.is_override() {
                self.overrides.insert(name, Declared { file, block });
            } else {
                self.blocks.entry(name).or_insert(Declared { file, block });
            }
        }
    }

    /// Whether it may declare more than was read.
    pub fn is_damaged(&self) -> bool {
        self.files.iter().any(|file| file.problem.is_some())
    }

    pub fn is_downloaded(&self) -> bool {
        let mut steps = self.folder.split('/');
        steps.any(|step| step == ".terraform" || step == ".terragrunt-cache")
    }

    /// Its folder in a sentence.
    pub fn label(&self) -> &str {
        match (self.folder, &self.files[..]) {
            ("", [only]) => &only.name,
            ("", _) => "the current folder",
            (folder, _) => folder,
        }
    }
}

impl<'s> Modules<'s> {
    pub(super) fn new(files: &'s [File<'s>]) -> Self {
        let mut modules = Self {
            by_folder: BTreeMap::new(),
            variable_files: Vec::new(),
            downloads: FxHashMap::default(),
            callers: FxHashMap::default(),
        };
        let names: FxHashSet<_> = files.iter().map(|file| file.name.as_str()).collect();
        // OpenTofu reads `main.tofu` in place of `main.tf`, and `main.tofu.json` in place of `main.tf.json`.
        let is_replaced = |file: &File| match file.name.rsplit_once(".tf") {
            Some((stem, ending @ ("" | ".json"))) => names.contains(&*format!("{stem}.tofu{ending}")),
            _ => false,
        };
        for file in files.iter().filter(|file| !is_replaced(file)) {
            match file.kind {
                Kind::Configuration => modules.by_folder.entry(file.folder()).or_default().add(file),
                Kind::Variables => modules.variable_files.push(file),
                Kind::Manifest => {
                    for (key, folder) in listed_modules(file) {
                        modules.downloads.insert((file.name.clone(), key.to_owned()), folder);
                    }
                }
            }
        }
        for declared in modules.by_folder.values().flat_map(|module| module.blocks.values()) {
            if let Some(folder) = declared.local_source() {
                modules.callers.entry(folder).or_default().push(*declared);
            }
        }
        modules
    }

    /// The blocks that call a local module, in any folder among the inputs.
    pub(super) fn callers(&self, module: &Module) -> &[Declared<'s>] {
        self.callers.get(module.folder).map_or(&[], Vec::as_slice)
    }

    /// The module that a block calls. `key` is the names of the calls from the root to it, such as `app.disk`.
    pub(super) fn called(&self, root: &Module, key: &str, call: Declared) -> Option<&Module<'s>> {
        let folder = call.local_source().unwrap_or_else(|| {
            let manifest = paths::join(root.folder, MANIFEST);
            match self.downloads.get(&(manifest, key.to_owned())) {
                Some(listed) => paths::join(root.folder, listed),
                None => paths::join(root.folder, &format!(".terraform/modules/{key}")),
            }
        });
        self.by_folder.get(folder.as_str())
    }

    /// Follows an address that has no instance keys.
    pub(super) fn resolve(&'s self, root: &'s Module<'s>, address: &str) -> Option<Resolved<'s>> {
        let (mut module, mut rest) = (root, address);
        let (mut calls, mut key, mut is_call) = (Vec::new(), String::new(), false);
        let mut name = address.to_owned();
        while let Some((call, inner)) = rest.strip_prefix("module.").and_then(|rest| rest.split_once('.')) {
            name = format!("module.{call}");
            key = inner_key(&key, call);
            let declared = *module.blocks.get(&name)?;
            let Some(called) = self.called(root, &key, declared) else {
                is_call = true;
                break;
            };
            calls.push(Call {
                caller: module,
                declared,
            });
            (module, rest, name) = (called, inner, inner.to_owned());
        }
        Some(Resolved {
            root,
            calls,
            module,
            declared: *module.blocks.get(&name)?,
            overridden: module.overrides.get(&name).copied(),
            is_call,
        })
    }
}

/// The key of a call in the module that has the key `outer`.
pub(super) fn inner_key(outer: &str, call: &str) -> String {
    if outer.is_empty() {
        call.to_owned()
    } else {
        format!("{outer}.{call}")
    }
}

/// The key and the folder of each module in a manifest.
pub(super) fn listed_modules<'s>(manifest: &'s File) -> Vec<(&'s str, &'s str)> {
    let Some(Form::List(entries)) = manifest.body.argument("Modules").map(|list| &list.value.form) else {
        return Vec::new();
    };
    let entries = entries.iter();
    entries
        .filter_map(|entry| Some((entry.part("Key")?.1.text()?, entry.part("Dir")?.1.text()?)))
        .collect()
}
