//! The names that each modelled resource type has, by which a fragment of a plan is told.

use rustc_hash::FxHashSet;

use crate::value::Value;

/// The attributes that Terraform or its SDK gives any resource.
const EVERYWHERE: [&str; 2] = ["id", "timeouts"];

/// What a provider's table says of one resource type.
pub(crate) struct KnownType {
    pub name: &'static str,
    /// The other types that the same table describes.
    pub twins: Vec<&'static str>,
    /// It has so many attributes that Terraform always hides some.
    pub is_machine: bool,
    pub attributes: FxHashSet<&'static str>,
    /// Each block with one of its arguments. A table need not list them all.
    pub arguments: FxHashSet<(&'static str, &'static str)>,
}

/// The types that could have these values, each once.
pub(super) fn fitting<'t>(types: &'t [KnownType], sides: [Value; 2]) -> Vec<&'t KnownType> {
    let mut attributes = FxHashSet::default();
    let mut arguments = FxHashSet::default();
    for (attribute, value) in sides.iter().flat_map(|side| side.entries()) {
        attributes.insert(*attribute);
        for (argument, _) in value.items().iter().flat_map(|block| block.entries()) {
            arguments.insert((*attribute, *argument));
        }
    }
    attributes.retain(|name| !EVERYWHERE.contains(name));
    // No table lists every attribute, so a few that none knows rule nothing out.
    let shown = attributes.len();
    attributes.retain(|name| types.iter().any(|known| known.attributes.contains(name)));
    if attributes.is_empty() || !is_most(attributes.len(), shown) {
        return Vec::new();
    }
    let has_all = |known: &&KnownType| attributes.iter().all(|name| known.attributes.contains(name));
    let mut fitting: Vec<_> = types.iter().filter(has_all).collect();
    keep_by_arguments(&mut fitting, &arguments);
    fitting.sort_by_key(|known| known.name);
    fitting.dedup_by_key(|known| known.name);
    fitting
}

/// A table that lacks an argument may only have left it out, so another type wins only by a clear lead.
fn keep_by_arguments(fitting: &mut Vec<&KnownType>, shown: &FxHashSet<(&str, &str)>) {
    let listed = |known: &KnownType| known.arguments.iter().filter(|pair| shown.contains(*pair)).count();
    let best = fitting.iter().map(|known| listed(known)).max().unwrap_or_default();
    if best < 2 || !is_most(best, shown.len()) {
        return;
    }
    // A type that lists every shown argument beats all that do not. Otherwise the lead must be two.
    let enough = if best == shown.len() { best } else { best - 1 };
    fitting.retain(|known| listed(known) >= enough);
}

/// Two in three, or more.
fn is_most(part: usize, whole: usize) -> bool {
    part * 3 >= whole * 2
}
