//! The table of one resource type, and the hooks for what a table cannot say.

use std::ops::Range;

use super::attribute::Special;
use super::{Attribute, Change, Context, Diagnosis, Entry, RecordKind, Releases, Rule, Step, Version, WantedRecord};
use super::{Inputs, KnownError, Recognition, lifecycle};
use crate::plan::Resource;
use crate::report::Loss;
use crate::value::{Node, PathStep, same_text};

/// All that the engine knows of one resource type.
pub(crate) struct ResourceSpec {
    pub type_name: &'static str,
    /// The releases that the table describes.
    pub releases: Range<Version>,
    /// Whether the table describes a resource of this shape.
    pub fits: fn(&Resource) -> bool,
    /// What a person calls the object, such as "security group".
    pub noun: &'static str,
    /// The object in the server's terms, such as "VM 786 (web)".
    pub name_object: fn(&Context) -> Option<String>,
    /// The one disk or NIC that a change is about, by which `plansift.toml` can accept its finding.
    pub name_device: fn(&Change, &Context) -> Option<String>,
    /// False for the general tables, which stand in for a type that plansift does not know.
    pub is_modelled: bool,
    /// An update may restart it.
    pub is_machine: bool,
    /// What tells the object again under another address.
    pub recognition: Recognition,
    /// For what has no attributes, such as an output: the one step of any change to it.
    pub whole_change: Option<fn(&Context) -> Step>,

    /// The rows, in groups that types may share. The longest name that fits a path counts, and of equals the first.
    pub attributes: &'static [&'static [Attribute]],
    /// The arguments of blocks that no row names, each after its block. They tell the type of lines with no header.
    pub more_arguments: fn() -> Vec<(&'static str, &'static str)>,
    /// The row of every other attribute.
    pub otherwise: &'static Attribute,
    /// The rules for a change to any listed attribute, tried after the row's own.
    pub rules: &'static [&'static Rule],
    /// The rules for a change to the whole object: a create, a delete, or a replacement that no attribute forces.
    pub object_rules: &'static [&'static Rule],
    /// Changes that no comparison by the table finds: what apply does unasked, and what only the record shows.
    pub more_changes: for<'a> fn(&Context<'a>) -> Vec<Change<'a>>,
    pub simulator: for<'a> fn(&Context<'a>) -> Option<Box<dyn Simulator + 'a>>,
    /// Narrows the releases by what this one resource shows.
    pub narrow: fn(&Resource, &Inputs, &mut Releases),

    /// The stages of an update, in the provider's order. Any other comes after them, in the order of its rows.
    pub stages: &'static [&'static Stage],
    /// What precedes a stage's call in its full name, such as `one.secgroup.`.
    pub call_prefix: &'static str,
    /// Predicts a change that neither its row nor its row's `special` should.
    pub special: Special,
    /// Gives a step that comes before a stage's own, such as a lock's refusal. Unless it names changes, it is taken
    /// for all of the stage's.
    pub guard: fn(&Turn, &[Step], &Context) -> Option<Step>,
    pub create: fn(&Context) -> Vec<Step>,
    pub delete: fn(&Context) -> Vec<Step>,
    /// What is lost with the object, and a sentence that says so, for the default `delete`.
    pub cost: (Loss, &'static str),
    /// Adds remarks once the steps that apply reaches are known. It is called for every action.
    pub afterwards: fn(&[Step], &Context) -> Option<Step>,
    /// The errors of an apply that it can explain, the most particular first.
    pub errors: &'static [KnownError],

    pub record: Option<&'static RecordKind>,
    /// The id of the record that holds the object. Without one, the record is found by the object's name.
    pub record_id: for<'a> fn(&Resource<'a>) -> Option<&'a str>,
    /// What else a record may be found by where none has that id, the most telling first. Each is the text of one of
    /// a record's `name_element`s.
    pub record_clues: fn(&Resource) -> Vec<String>,
    /// The object's part of that record.
    pub record_part: for<'a> fn(Node<'a>, &Resource) -> Option<Node<'a>>,
    /// What shows that the record is of another time than the plan, beyond the rows that are always read. It
    /// completes "The record does not fit: ...".
    pub mismatch: fn(Node, &Context) -> Option<String>,
    /// Other records that could prove something, such as a VM's template.
    pub related_records: fn(&Resource, &Inputs) -> Vec<WantedRecord>,
    /// An artefact can look like an edit until the record is seen, so only the record proves a request.
    pub needs_record: bool,
}

impl ResourceSpec {
    /// The rest of a table that needs no hooks.
    pub const PLAIN: Self = Self {
        type_name: "",
        releases: Version::FIRST..Version::NEVER,
        fits: |_| true,
        noun: "object",
        name_object: noun_and_name,
        name_device: |_, _| None,
        is_modelled: true,
        is_machine: false,
        recognition: Recognition::BY_SETTINGS,
        whole_change: None,
        attributes: &[],
        more_arguments: Vec::new,
        otherwise: &Attribute::UNLISTED,
        rules: &[],
        object_rules: &[],
        more_changes: |_| Vec::new(),
        simulator: |_| None,
        narrow: |_, _, _| {},
        stages: &[],
        call_prefix: "",
        special: |_, _| None,
        guard: |_, _, _| None,
        create: |_| vec![Step::create("")],
        delete: lifecycle::plain_delete,
        cost: (Loss::Data, "Any data that it holds goes with it."),
        afterwards: |_, _| None,
        errors: &[],
        record: None,
        record_id: |resource| resource.id(),
        record_clues: |_| Vec::new(),
        record_part: |record, _| Some(record),
        mismatch: |_, _| None,
        related_records: |_, _| Vec::new(),
        needs_record: false,
    };

    /// Every row, in order.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = &'static Attribute> + use<> {
        self.attributes.iter().copied().flatten()
    }

    /// The row that a path falls under.
    pub fn row(&self, path: &[PathStep]) -> &'static Attribute {
        let top = path.first().and_then(PathStep::key).unwrap_or_default();
        let candidates = self.rows().rev().filter(|row| {
            row.name.get(..top.len()).is_some_and(|start| same_text(start, top)) || row.name.starts_with('*')
        });
        let fitting = candidates.filter_map(|row| Some((row, row.depth_on(path)?)));
        fitting
            .max_by_key(|(_, depth)| *depth)
            .map_or(self.otherwise, |(row, _)| row)
    }

    /// Whether no earlier row has this one's name.
    pub(super) fn counts(&self, row: &Attribute) -> bool {
        self.rows()
            .find(|first| first.name == row.name)
            .is_some_and(|first| std::ptr::eq(first, row))
    }

    /// Every rule that the table names.
    pub(super) fn all_rules(&self) -> impl Iterator<Item = &'static Rule> + use<> {
        let of_rows = self.rows().chain([self.otherwise]).flat_map(|row| row.rules);
        of_rows.chain(self.rules).chain(self.object_rules).copied()
    }
}

fn noun_and_name(cx: &Context) -> Option<String> {
    let name = cx.resource.existing().get("name").text().or(cx.after("name").text())?;
    Some(format!("{} {}", cx.spec.noun, cx.show_text(name)))
}

/// One part of a provider's update, which takes all the changes whose rows name it. A stage is a `static`.
pub(crate) struct Stage {
    /// Its call, after the table's `call_prefix` unless it holds a dot. Empty where the calls are not modelled.
    pub call: &'static str,
    /// The step in words. Empty for "Calls ... for ...".
    pub text: &'static str,
    /// What each of its changes is told.
    pub consequence: &'static str,
    /// It runs in every update, even with no change of its own.
    pub always_runs: bool,
    /// Gives the steps, where they are more than one call that changes the object in place.
    pub steps: Option<fn(&Turn, &Context) -> Vec<Step>>,
}

impl Stage {
    /// A stage that makes one call.
    pub const fn call(call: &'static str) -> Self {
        Self {
            call,
            text: "",
            consequence: "Apply makes the change in place.",
            always_runs: false,
            steps: None,
        }
    }

    /// A stage whose steps a function gives.
    pub const fn by(steps: fn(&Turn, &Context) -> Vec<Step>) -> Self {
        Self {
            steps: Some(steps),
            ..Self::call("")
        }
    }

    pub const fn words(self, text: &'static str, consequence: &'static str) -> Self {
        Self {
            text,
            consequence,
            ..self
        }
    }

    pub const fn always(self) -> Self {
        Self {
            always_runs: true,
            ..self
        }
    }
}

impl PartialEq for Stage {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// One stage of one update.
pub(crate) struct Turn<'t> {
    pub stage: &'static Stage,
    /// The changes that it sends.
    pub changes: &'t [&'t Change<'t>],
    /// The steps of the stages before it.
    pub earlier: &'t [Step],
}

/// Stands in for the table where a provider matches blocks to devices in a way that only running its logic shows.
/// One is made for each reading.
pub(crate) trait Simulator {
    /// The changes to its attributes, from every source. The engine itself compares an attribute that has none.
    fn changes(&self) -> Vec<Change<'_>>;

    /// Whether it models this argument of the attribute's blocks. The engine compares any other.
    fn models(&self, attribute: &str, argument: &str) -> bool;

    /// The steps of a stage; nothing for a stage that it leaves to the table.
    fn steps(&self, turn: &Turn, cx: &Context) -> Option<Vec<Step>>;

    /// Tries its own rules on one of its changes.
    fn diagnose(&self, change: &Change, cx: &Context) -> Option<(&'static Entry, Diagnosis)>;

    /// As [`ResourceSpec::afterwards`].
    fn afterwards(&self, steps: &[Step], cx: &Context) -> Option<Step>;
}
