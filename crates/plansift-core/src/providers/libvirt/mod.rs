//! The dmacvicar/libvirt provider in both of its generations: 0.7 to 0.8, and the rewrite that began with 0.9.

mod classic;
mod domain;
mod generation;
mod others;
mod records;
mod replace;
mod rewrite;
mod volume;

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use self::generation::Generation;
use self::records::Records;
use super::version::Version;
use super::{Model, Provider};
use crate::evidence::Record;
use crate::plan::Resource;
use crate::report::Outcome;
use crate::sheet::{Context, Rule, Sheet, WantedRecord};
use crate::value::Node;

pub(super) const PROVIDER: Libvirt = Libvirt;

/// The provider's repository, for citing its issues.
const REPO: &str = "dmacvicar/terraform-provider-libvirt";

/// The rest of an entry that names no versions and no issues.
const RULE: Rule = Rule {
    id: "",
    title: "",
    seen: "",
    why: "",
    apply: "",
    fix: "None is needed.",
    versions: "",
    issues: &[],
};

/// An apply that goes through, does no harm, and settles the plan. Rules then say where it is otherwise.
const SMOOTH: Outcome = Outcome {
    destroys: Some(false),
    restarts: Some(false),
    fails: Some(false),
    recurs: Some(false),
};

pub(super) struct Libvirt;

impl Provider for Libvirt {
    fn name(&self) -> &'static str {
        "libvirt"
    }

    fn rules(&self) -> Vec<&'static Rule> {
        [
            classic::RULES,
            domain::RULES,
            others::RULES,
            rewrite::RULES,
            volume::RULES,
        ]
        .concat()
    }

    fn records<'a>(&self, document: Node<'a>) -> Vec<Record<'a>> {
        records::within(document).into_iter().collect()
    }

    fn model<'a>(&self, cx: Context<'a>) -> Box<dyn Model<'a> + 'a> {
        let version = cx.evidence.version("libvirt").and_then(Version::parse);
        let generation = Generation::of(cx.plan, version);
        // A lock file from before an upgrade says nothing of this plan.
        let version = version.filter(|version| Generation::of_release(*version) == generation);
        Box::new(Host {
            cx,
            generation,
            version,
            records: Records::new(cx.evidence),
            by_id: OnceLock::new(),
        })
    }
}

/// What every libvirt rule may read within one plan.
struct Host<'a> {
    cx: Context<'a>,
    generation: Generation,
    version: Option<Version>,
    records: Records<'a>,
    by_id: OnceLock<FxHashMap<(&'a str, &'a str), &'a Resource<'a>>>,
}

impl<'a> Host<'a> {
    /// The plan's resource of this type and id.
    fn resource(&self, type_name: &str, id: &str) -> Option<&'a Resource<'a>> {
        let all = self
            .cx
            .plan
            .resources
            .iter()
            .filter(|resource| resource.deposed.is_none());
        let index = self
            .by_id
            .get_or_init(|| all.filter_map(|r| Some(((r.type_name, r.id()?), r))).collect());
        index.get(&(type_name, id)).copied()
    }
}

impl<'a> Model<'a> for Host<'a> {
    fn explain(&self, resource: &'a Resource<'a>, sheet: &mut Sheet) {
        sheet.legacy_sdk = self.generation == Generation::Classic;
        match resource.type_name {
            _ if resource.is_data => return,
            "libvirt_domain" => domain::explain(self, resource, sheet),
            "libvirt_volume" => volume::explain(self, resource, sheet),
            _ => others::explain(self, resource, sheet),
        }
        sheet.version = Some(
            self.version
                .map_or_else(|| self.generation.range().to_owned(), |exact| exact.to_string()),
        );
    }

    fn wanted(&self, resource: &'a Resource<'a>) -> Vec<WantedRecord> {
        records::wanted(resource).into_iter().collect()
    }
}
