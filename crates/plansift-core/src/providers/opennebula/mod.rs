//! The OpenNebula provider, 0.1.0 to 1.5.0, and its server.

mod common;
mod objects;
mod records;
mod releases;
mod vm;

use rustc_hash::FxHashMap;

use self::records::Kind;
use self::releases::Releases;
use super::{Model, Provider};
use crate::evidence::Record;
use crate::plan::Resource;
use crate::sheet::{Context, Rule, Sheet, WantedRecord};
use crate::value::Node;

pub(super) const PROVIDER: OpenNebula = OpenNebula;

/// The provider's repository, for citing its issues.
const REPO: &str = "OpenNebula/terraform-provider-opennebula";

pub(super) struct OpenNebula;

impl Provider for OpenNebula {
    fn name(&self) -> &'static str {
        "opennebula"
    }

    fn rules(&self) -> Vec<&'static Rule> {
        vm::rules().chain(objects::rules()).collect()
    }

    fn records<'a>(&self, document: Node<'a>) -> Vec<Record<'a>> {
        records::within(document)
    }

    fn model<'a>(&self, cx: Context<'a>) -> Box<dyn Model<'a> + 'a> {
        let cloud = Cloud::new(cx);
        let (release, misfit) = (cloud.releases.to_string(), cloud.releases.misfit(&cx));
        Box::new(Estate {
            objects: objects::Objects::new(&cloud),
            cloud,
            release,
            misfit,
        })
    }
}

/// What every OpenNebula rule may read within one plan.
struct Cloud<'a> {
    cx: Context<'a>,
    /// The provider releases that could have made the plan.
    releases: Releases,
    /// The plan's own resources and data sources, by type and id.
    by_id: FxHashMap<(&'a str, &'a str), &'a Resource<'a>>,
}

impl<'a> Cloud<'a> {
    fn new(cx: Context<'a>) -> Self {
        let by_id = cx
            .plan
            .resources
            .iter()
            .filter_map(|resource| Some(((resource.type_name, resource.id()?), resource)));
        Self {
            cx,
            releases: Releases::of(&cx),
            by_id: by_id.collect(),
        }
    }

    /// The server's record of an object.
    fn record(&self, kind: &Kind, id: &str) -> Option<Record<'a>> {
        self.cx.evidence.get(kind.root, id)
    }

    /// The resource or data source of this type and id, if the plan holds it.
    fn resource(&self, type_name: &str, id: &str) -> Option<&'a Resource<'a>> {
        self.by_id.get(&(type_name, id)).copied()
    }
}

struct Estate<'a> {
    cloud: Cloud<'a>,
    objects: objects::Objects<'a>,
    /// The provider's version or range, in words.
    release: String,
    /// A warning about the lock file.
    misfit: Option<String>,
}

impl<'a> Model<'a> for Estate<'a> {
    fn explain(&self, resource: &'a Resource<'a>, sheet: &mut Sheet) {
        sheet.legacy_sdk = true;
        sheet.version = Some(self.release.clone());
        self.misfit
            .iter()
            .for_each(|message| sheet.warn("provider-version", message));
        if vm::is_vm(resource) {
            vm::explain(&self.cloud, resource, sheet)
        } else {
            self.objects.explain(&self.cloud, resource, sheet)
        }
    }

    fn wanted(&self, resource: &'a Resource<'a>) -> Vec<WantedRecord> {
        if vm::is_vm(resource) {
            vm::wanted(&self.cloud, resource)
        } else {
            self.objects.wanted(&self.cloud, resource)
        }
    }
}
