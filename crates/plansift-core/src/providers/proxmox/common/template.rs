//! The template that a VM is cloned from.

use crate::engine::{Context, Missing, WantedRecord};
use crate::plan::Resource;
use crate::providers::proxmox::server::records::{Clue, NAMED, PENDING, VM};
use crate::providers::proxmox::server::vm;
use crate::value::{Node, Value};

/// How a configuration names its template.
#[derive(Clone, Copy)]
pub(crate) enum Template<'a> {
    Id(&'a str),
    Name(&'a str),
    /// The plan does not show which it is, or even whether there is one.
    Untold,
}

impl<'a> Template<'a> {
    /// The template in one side of a resource: bpg's `clone` block, or Telmate's `clone_id` or `clone`.
    pub fn of(side: Value<'a>) -> Option<Self> {
        let clone = side.get("clone");
        let mut ids = [clone.at(0).get("vm_id"), side.get("clone_id")].into_iter();
        if let Some(id) = ids.find(|id| id.int() > Some(0)) {
            return Some(Self::Id(id.str()));
        }
        match clone.bare() {
            _ if side.get("clone_id").is_unknown() => Some(Self::Untold),
            _ if clone.is_empty() => None,
            Value::Text(name) => Some(Self::Name(name)),
            _ => Some(Self::Untold),
        }
    }

    pub fn record(self, cx: &Context<'a>) -> Option<Node<'a>> {
        match self {
            Self::Id(id) => cx
                .evidence
                .get(VM.name, id)
                .filter(|record| !record.short)
                .map(|record| record.node),
            Self::Name(name) => match cx.records_named(&VM, &Clue::Name(name).text())[..] {
                [only] if !only.short => Some(only.node),
                _ => None,
            },
            Self::Untold => None,
        }
    }

    fn wanted(self) -> Option<WantedRecord> {
        match self {
            Self::Id(id) => VM.wanted(id),
            Self::Name(name) => NAMED.wanted(name),
            Self::Untold => None,
        }
    }

    /// Asks for its record, unless the run has it.
    pub fn missing(self, cx: &Context<'a>) -> Option<Missing> {
        if self.record(cx).is_some() {
            return None;
        }
        let Some(wanted) = self.wanted() else {
            return cx.plan.from_text.then(Missing::plan_json);
        };
        Some(Missing {
            what: format!("the record of template {}", wanted.id),
            command: wanted.command,
            file: wanted.file,
        })
    }
}

/// The records beside the VM's own that can prove something: its pending changes, and its template.
pub(crate) fn related_records(resource: &Resource) -> Vec<WantedRecord> {
    let id = vm::id(resource).filter(|_| !resource.before.is_null());
    let templates = [resource.before, resource.after].into_iter().filter_map(Template::of);
    let pending = id.and_then(|id| PENDING.wanted(id));
    pending
        .into_iter()
        .chain(templates.filter_map(Template::wanted))
        .collect()
}
