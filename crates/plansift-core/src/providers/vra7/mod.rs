//! The vRealize Automation 7 provider, 3.0.2 to 3.0.15, and its one resource, `vra7_deployment`.

mod component;
mod deployment;
mod reconfigure;
mod records;
mod refresh;
mod scale;
mod settings;
mod unlisted;

use self::deployment::Deployment;
use self::records::Records;
use super::{Model, Provider};
use crate::evidence::Record;
use crate::plan::Resource;
use crate::report::Action;
use crate::sheet::{Context, Rule, Sheet, WantedRecord};
use crate::value::Node;

pub(super) const PROVIDER: Vra7 = Vra7;

/// The rest of an entry of this provider.
const RULE: Rule = Rule {
    id: "",
    title: "",
    seen: "",
    why: "",
    apply: "",
    fix: "None is needed.",
    versions: "3.0.2 to 3.0.15",
    issues: &[],
};

/// The set that holds one block for each component.
const BLOCKS: &str = "resource_configuration";

pub(super) struct Vra7;

impl Provider for Vra7 {
    fn name(&self) -> &'static str {
        "vra7"
    }

    fn rules(&self) -> Vec<&'static Rule> {
        vec![
            &deployment::CHURN,
            &deployment::KEPT,
            &reconfigure::KEY_REMOVED,
            &reconfigure::RECONFIGURE,
            &reconfigure::UNEVEN,
            &refresh::COLLECTED,
            &scale::SCALE,
            &settings::CATALOG_NAME,
            &settings::DESCRIPTION,
            &settings::LEASE,
            &settings::NEVER_SENT,
            &unlisted::NOT_CONFIGURED,
            &unlisted::NOT_DEPLOYED,
        ]
    }

    fn records<'a>(&self, document: Node<'a>) -> Vec<Record<'a>> {
        records::within(document)
    }

    fn model<'a>(&self, cx: Context<'a>) -> Box<dyn Model<'a> + 'a> {
        Box::new(Tenant {
            cx,
            records: Records::new(cx.evidence),
        })
    }
}

struct Tenant<'a> {
    cx: Context<'a>,
    records: Records<'a>,
}

impl<'a> Model<'a> for Tenant<'a> {
    fn explain(&self, resource: &'a Resource<'a>, sheet: &mut Sheet) {
        sheet.legacy_sdk = true;
        sheet.version = self.cx.evidence.version("vra7").map(str::to_owned);
        if is_modelled(resource) {
            sheet.modelled = true;
            let record = self.records.fitting(&self.cx, resource, sheet);
            let parts = record
                .filter(|_| resource.action == Action::Update)
                .map(records::by_component);
            Deployment {
                cx: &self.cx,
                resource,
                parts,
            }
            .explain(sheet);
        }
    }

    fn wanted(&self, resource: &'a Resource<'a>) -> Vec<WantedRecord> {
        records::wanted(resource)
            .filter(|_| is_modelled(resource))
            .into_iter()
            .collect()
    }
}

/// Before 1.0 the components were one flat map, which behaves differently.
fn is_modelled(resource: &Resource) -> bool {
    let is_flat = [resource.before, resource.after]
        .iter()
        .any(|side| !side.get(BLOCKS).entries().is_empty());
    resource.type_name == "vra7_deployment" && !resource.is_data && !is_flat
}
