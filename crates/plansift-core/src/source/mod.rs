//! The user's configuration: where an argument is, where its value comes from, and edits to it.
//!
//! Nothing here evaluates an expression. The plan already has every value.

mod annotate;
mod create;
mod find;
mod fit;
mod instances;
mod locate;
mod modules;
mod patch;
mod paths;
mod propose;
mod read;
mod root;
mod trail;
mod values;

pub(crate) use modules::Modules;
pub use patch::{ChangedFile, Changes};

use bumpalo::Bump;

use self::modules::Declared;
use self::read::{File, Kind};
use crate::Input;
use crate::report::{InputInfo, Warning};
use crate::secrets::Masker;
use crate::value::Value;

/// The inputs that are configuration.
pub(crate) struct SourceFiles<'a> {
    files: Vec<File<'a>>,
    /// The names that the caller gave them.
    names: Vec<&'a str>,
}

impl<'a> SourceFiles<'a> {
    /// Takes the configuration out of the inputs, and gives the rest.
    pub fn split(inputs: &[Input<'a>]) -> (Self, Vec<Input<'a>>) {
        let (mut files, mut names, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for (position, input) in inputs.iter().enumerate() {
            match File::read(position, input.name, input.bytes) {
                Some(file) => {
                    files.push(file);
                    names.push(input.name);
                }
                None => others.push(*input),
            }
        }
        (Self { files, names }, others)
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// The name of the first `.tf` file, or paste of one.
    pub fn first_configuration(&self) -> Option<&str> {
        let file = self.files.iter().find(|file| file.kind == Kind::Configuration)?;
        Some(&file.name)
    }

    pub fn modules(&self) -> Modules<'_> {
        Modules::new(&self.files)
    }

    /// Every literal, with the secret ones marked.
    pub fn literals<'v>(&'v self, masker: &mut Masker<'v>, arena: &'v Bump) -> Vec<Value<'v>> {
        values::literals(&self.files, masker, arena)
    }

    /// A warning for each file that cannot be read. Where the files are all that is checked, that leaves a gap.
    pub fn warnings(&self, are_checked: bool) -> impl Iterator<Item = Warning> {
        self.files.iter().filter_map(move |file| {
            let cost = if are_checked {
                "it was not checked"
            } else {
                "nothing is located in it"
            };
            let message = format!("{} {}, so {cost}.", file.name, file.problem.as_ref()?);
            Some(Warning {
                partial: are_checked && file.kind == Kind::Configuration,
                ..Warning::new(root::BROKEN, message)
            })
        })
    }

    /// Puts the files back among the descriptions of the other inputs, in the order given.
    pub fn describe(&self, others: Vec<InputInfo>) -> Vec<InputInfo> {
        let (mut all, mut others) = (Vec::new(), others.into_iter());
        for (file, name) in self.files.iter().zip(&self.names) {
            all.extend(others.by_ref().take(file.position.saturating_sub(all.len())));
            let holds = match file.kind {
                _ if file.problem.is_some() => None,
                Kind::Configuration => Some("configuration"),
                Kind::Variables => Some("values of variables"),
                Kind::Manifest => Some("the list of downloaded modules"),
            };
            all.push(InputInfo {
                name: (*name).to_owned(),
                holds: holds.map(str::to_owned).into_iter().collect(),
            });
        }
        all.extend(others);
        all
    }
}

pub(crate) fn has_source_name(name: &str) -> bool {
    read::kind_by_name(&paths::normalise(name)).is_some()
}

pub(crate) fn module_folders(input: &Input) -> Vec<String> {
    // Most files call no module, and need not be parsed.
    let mentions = |word: &str| memchr::memmem::find(input.bytes, word.as_bytes()).is_some();
    if !mentions("module") && !mentions("Modules") {
        return Vec::new();
    }
    let Some(file) = File::read(0, input.name, input.bytes) else {
        return Vec::new();
    };
    if let Some(root) = file.name.strip_suffix(read::MANIFEST) {
        let listed = modules::listed_modules(&file).into_iter();
        return listed.map(|(_, folder)| paths::join(root, folder)).collect();
    }
    let blocks = file.body.blocks.iter();
    blocks
        .filter_map(|block| Declared { file: &file, block }.local_source())
        .collect()
}
