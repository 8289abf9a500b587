//! The registry of provider models. Adding a provider adds one folder, and its entry in [`ALL`].

pub(crate) mod generic;
mod libvirt;
mod opennebula;
mod version;
mod vra7;

use crate::evidence::Record;
use crate::plan::Resource;
use crate::sheet::{Context, Rule, Sheet, WantedRecord};
use crate::value::Node;

pub(crate) const ALL: &[&dyn Provider] = &[&libvirt::PROVIDER, &opennebula::PROVIDER, &vra7::PROVIDER];

/// What plansift knows of one Terraform provider and its server.
pub(crate) trait Provider: Sync {
    /// The prefix of its resource types, without the underscore.
    fn name(&self) -> &'static str;

    /// Its rules, for the reference.
    fn rules(&self) -> Vec<&'static Rule>;

    /// The records of its server that a document holds, if any. The root of a JSON or YAML document has no name.
    fn records<'a>(&self, document: Node<'a>) -> Vec<Record<'a>>;

    /// Works out what holds for a whole plan, such as the provider's version. It is called only for a plan that has
    /// one of the provider's resources.
    fn model<'a>(&self, cx: Context<'a>) -> Box<dyn Model<'a> + 'a>;
}

/// One provider's behaviour within one plan.
pub(crate) trait Model<'a>: Sync {
    /// Writes what it knows of a resource. It is called for unchanged ones too, since the server may differ unseen.
    fn explain(&self, resource: &'a Resource<'a>, sheet: &mut Sheet);

    /// The records that could prove something about a resource, whether or not the run has them.
    fn wanted(&self, resource: &'a Resource<'a>) -> Vec<WantedRecord>;
}

/// Whether a resource belongs to a provider. Forks and mirrors change a provider's name, but not its types.
pub(crate) fn owns(provider: &dyn Provider, resource: &Resource) -> bool {
    resource
        .type_name
        .strip_prefix(provider.name())
        .is_some_and(|rest| rest.starts_with('_'))
}

/// Every rule of every provider, and the general ones.
pub(crate) fn rules() -> impl Iterator<Item = &'static Rule> {
    generic::rules()
        .into_iter()
        .chain(ALL.iter().flat_map(|provider| provider.rules()))
}
