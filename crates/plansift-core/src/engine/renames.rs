//! Finds the objects that a plan destroys at one address and asks for again at another.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::likeness::{is_look_alike, is_twin};
use super::{Answer, Context, Inputs};
use crate::plan::{Plan, Resource, without_keys};
use crate::report::Action;
use crate::value::Value;

/// How many different sets of arguments are tried for one type, and how many look-alikes for one create.
const MOST_TRIED: usize = 16;

/// What tells an object of one type from every other, whatever its address.
#[derive(Clone, Copy)]
pub(crate) struct Recognition {
    /// The marks in one version of the object's values.
    pub marks: fn(Value, &Inputs) -> Vec<Mark>,
    /// Its name is only a label, so an object that is alike in all else is taken for the same. That holds of a
    /// machine or a volume, and not of a user or a DNS record.
    pub name_is_label: bool,
}

impl Recognition {
    /// Only an object with the very same settings is the same.
    pub const BY_SETTINGS: Self = Self {
        marks: |_, _| Vec::new(),
        name_is_label: false,
    };

    /// A machine of which no more is known than its name.
    pub const BY_NAME: Self = Self {
        marks: |object, _| Mark::name(object, Answer::No).into_iter().collect(),
        name_is_label: true,
    };
}

/// Something that belongs to one object, such as a fixed address.
#[derive(Clone)]
pub(crate) struct Mark {
    /// It is compared and never shown, since it may be secret.
    pub value: String,
    /// Such as "fixed address".
    pub noun: &'static str,
    /// Whether the server refuses it to a new object while the old one is still being destroyed.
    pub clashes: Answer,
}

impl Mark {
    pub fn name(object: Value, clashes: Answer) -> Option<Self> {
        Self::at(object, "name", "name", clashes).pop()
    }

    /// A mark for each value at a dotted path.
    pub fn at(object: Value, path: &str, noun: &'static str, clashes: Answer) -> Vec<Self> {
        let values = object.texts_at(path).into_iter().filter(|value| !value.is_empty());
        let mark = |value: &str| Self {
            value: value.to_owned(),
            noun,
            clashes,
        };
        values.map(mark).collect()
    }

    fn key(&self) -> (&'static str, String) {
        (self.noun, self.value.clone())
    }
}

/// An object that apply destroys, and the resource that the configuration now describes it in.
pub(crate) struct Rename<'a> {
    pub old: &'a Resource<'a>,
    pub new: &'a Resource<'a>,
    /// The mark that they share. Without one, they are paired by their settings.
    pub mark: Option<Mark>,
}

impl Rename<'_> {
    /// Whether either address stays in use, as when the instances of a `count` shift. No `moved` block mends that.
    pub fn is_shift(&self) -> bool {
        self.old.action != Action::Delete || self.new.action != Action::Create
    }
}

/// The changed resources of one type, by their positions in the plan.
#[derive(Default)]
pub(super) struct Changed {
    positions: Vec<usize>,
    pairs: OnceLock<Pairs>,
}

#[derive(Default)]
struct Pairs {
    all: Vec<(usize, usize, Option<Mark>)>,
    /// Positions in `all`, by address.
    by_old: FxHashMap<String, usize>,
    by_new: FxHashMap<String, usize>,
}

pub(super) fn by_type(plan: &Plan) -> FxHashMap<String, Changed> {
    let mut types: FxHashMap<String, Changed> = FxHashMap::default();
    for (at, resource) in plan.resources.iter().enumerate() {
        let is_changed = resource.is_deleted() || matches!(resource.action, Action::Create | Action::Update);
        let is_current = !resource.is_data && resource.deposed.is_none() && resource.deferred.is_none();
        if is_changed && is_current {
            let changed = types.entry(resource.type_name.to_owned()).or_default();
            changed.positions.push(at);
        }
    }
    types
}

impl<'a> Context<'a> {
    /// The rename that destroys this resource's object.
    pub fn renamed_away(&self) -> Option<Rename<'a>> {
        self.rename(|pairs| &pairs.by_old)
    }

    /// The rename that asks for another resource's object at this address.
    pub fn renamed_here(&self) -> Option<Rename<'a>> {
        self.rename(|pairs| &pairs.by_new)
    }

    fn rename(&self, side: fn(&Pairs) -> &FxHashMap<String, usize>) -> Option<Rename<'a>> {
        if self.resource.deposed.is_some() || !self.deletes_any(self.resource.type_name) {
            return None;
        }
        let changed = self.changed(self.resource.type_name)?;
        let find = || Pairs::find(&changed.positions, self.spec.recognition, self);
        let pairs = changed.pairs.get_or_init(find);
        let (old, new, mark) = &pairs.all[*side(pairs).get(self.resource.address)?];
        let rename = Rename {
            old: &self.plan.resources[*old],
            new: &self.plan.resources[*new],
            mark: mark.clone(),
        };
        let is_other_object = mark.is_none() && self.points_at_something_new(rename.new);
        (!is_other_object).then_some(rename)
    }

    /// An object that is to point at something really new would be changed by a move too.
    fn points_at_something_new(&self, new: &Resource) -> bool {
        let expressions = self.plan.configuration.entry(new).get("expressions").entries();
        let waiting = expressions
            .iter()
            .filter(|(name, _)| new.after.get(name).holds_unknown());
        let mut sources = waiting.flat_map(|(_, written)| self.follow(new, written.get("references")).sources);
        sources.any(|(source, _)| source.action == Action::Create && !self.deletes_any(source.type_name))
    }
}

impl Pairs {
    /// Surer signs go first.
    fn find(positions: &[usize], recognition: Recognition, inputs: &Inputs) -> Self {
        let all = &inputs.plan.resources;
        let mut pairs = Self::default();
        pairs.by_marks(positions, recognition, inputs);
        pairs.by_settings(positions, all, |value| value.text().is_some(), is_twin);
        if recognition.name_is_label {
            pairs.by_settings(positions, all, |value| matches!(value, Value::Number(_)), is_look_alike);
        }
        pairs
    }

    fn add(&mut self, old: usize, new: usize, mark: Option<Mark>, all: &[Resource]) {
        self.by_old.insert(all[old].address.to_owned(), self.all.len());
        self.by_new.insert(all[new].address.to_owned(), self.all.len());
        self.all.push((old, new, mark));
    }

    /// Pairs a destroyed object with the resource that gains a mark which only that object had.
    fn by_marks(&mut self, positions: &[usize], recognition: Recognition, inputs: &Inputs) {
        let all = &inputs.plan.resources;
        let only_in = |object: Value, other: Value| {
            let others: FxHashSet<_> = (recognition.marks)(other, inputs).iter().map(Mark::key).collect();
            let mut marks = (recognition.marks)(object, inputs);
            marks.retain(|mark| !others.contains(&mark.key()));
            marks
        };
        let mut holders = FxHashMap::default();
        for &old in positions.iter().filter(|at| all[**at].is_deleted()) {
            for mark in only_in(all[old].before, all[old].after) {
                let holder = holders.entry(mark.key()).or_insert(Some(old));
                if *holder != Some(old) {
                    *holder = None;
                }
            }
        }
        for &new in positions {
            for mark in only_in(all[new].after, all[new].existing()) {
                let Some(&Some(old)) = holders.get(&mark.key()) else {
                    continue;
                };
                // Between two blocks that both stay, a mark is handed over on purpose.
                let comes_and_goes = all[old].action == Action::Delete && all[new].action == Action::Create;
                let is_rename = comes_and_goes || without_keys(all[old].address) == without_keys(all[new].address);
                if is_rename && !self.by_old.contains_key(all[old].address) {
                    self.add(old, new, Some(mark), all);
                    break;
                }
            }
        }
    }

    /// Pairs deletes with creates. Only those that agree on each argument that `is_indexed` are compared in full.
    fn by_settings(
        &mut self,
        positions: &[usize],
        all: &[Resource],
        is_indexed: fn(Value) -> bool,
        is_same: fn(&Resource, &Resource) -> bool,
    ) {
        let is_left = |at: &usize| all[*at].action == Action::Delete && !self.by_old.contains_key(all[*at].address);
        let mut deleted = Deleted {
            positions: positions.iter().copied().filter(is_left).collect(),
            by_arguments: FxHashMap::default(),
        };
        for &new in positions {
            let is_new = all[new].action == Action::Create && all[new].drift.is_none();
            if !is_new || self.by_new.contains_key(all[new].address) {
                continue;
            }
            let Some(alike) = deleted.alike(all, all[new].after, is_indexed) else {
                continue;
            };
            let fits = |old: usize| !self.by_old.contains_key(all[old].address) && is_same(&all[old], &all[new]);
            let mut tried = (0..alike.len()).rev().take(MOST_TRIED);
            if let Some(at) = tried.find(|at| fits(alike[*at])) {
                self.add(alike.remove(at), new, None, all);
            }
        }
    }
}

/// The deleted resources of one type.
struct Deleted<'a> {
    positions: Vec<usize>,
    /// For each set of arguments that a new resource gives, the deleted ones by their values for those arguments.
    by_arguments: FxHashMap<Vec<&'a str>, FxHashMap<Vec<&'a str>, Vec<usize>>>,
}

impl<'a> Deleted<'a> {
    /// Those that have every indexed value that the new object is given, the first one last.
    fn alike(
        &mut self,
        all: &[Resource<'a>],
        new: Value<'a>,
        is_indexed: fn(Value) -> bool,
    ) -> Option<&mut Vec<usize>> {
        let given = new
            .entries()
            .iter()
            .filter(|(_, value)| is_indexed(*value) && !value.is_zero());
        let arguments: Vec<&str> = given.map(|(key, _)| *key).collect();
        let values = |object: Value<'a>| arguments.iter().map(|key| object.get(key).str()).collect::<Vec<_>>();
        if !self.by_arguments.contains_key(&arguments) && self.by_arguments.len() < MOST_TRIED {
            let by_values = self.by_arguments.entry(arguments.clone()).or_default();
            for old in self.positions.iter().rev() {
                by_values.entry(values(all[*old].before)).or_default().push(*old);
            }
        }
        self.by_arguments.get_mut(&arguments)?.get_mut(&values(new))
    }
}
