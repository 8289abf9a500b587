//! One reading of a VM's situation: a provider release, and what the server holds.

use bumpalo::Bump;

use super::template::Template;
use crate::plan::Resource;
use crate::providers::opennebula::Cloud;
use crate::providers::opennebula::records::{VM, VMTEMPLATE};
use crate::providers::opennebula::releases::Version;
use crate::quote;
use crate::sheet::{Context, Draft, Missing};
use crate::value::{Node, Value};

/// Everything that the VM rules read.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub cloud: &'a Cloud<'a>,
    pub cx: &'a Context<'a>,
    pub resource: &'a Resource<'a>,
    pub arena: &'a Bump,
    /// The VM's record, where one fits the plan.
    pub record: Option<Node<'a>>,
    pub template: Template<'a>,
    pub version: Version,
    /// Without a record, the VM may have devices that state has lost sight of. This reading takes it that it does.
    pub supposes_hidden: bool,
}

impl<'a> Scene<'a> {
    pub fn id(&self) -> &'a str {
        self.resource.id().unwrap_or_default()
    }

    /// The VM's id as a word of a shell command.
    pub fn shell_id(&self) -> String {
        quote::shell(self.id())
    }

    pub fn is_router(&self) -> bool {
        self.resource.type_name == super::ROUTER_INSTANCE
    }

    /// An attribute in the refreshed state and in the plan.
    pub fn sides(&self, attribute: &str) -> (Value<'a>, Value<'a>) {
        (self.resource.before.get(attribute), self.resource.after.get(attribute))
    }

    /// The record's `TEMPLATE`, which is what the hypervisor is given.
    pub fn machine_template(&self) -> Option<Node<'a>> {
        self.record.map(|record| record.child("TEMPLATE"))
    }

    /// The record's `USER_TEMPLATE`, which holds tags and other notes.
    pub fn user_template(&self) -> Option<Node<'a>> {
        self.record.map(|record| record.child("USER_TEMPLATE"))
    }

    /// Whether state fails to say what came from the template, because an older provider made the VM, or because it
    /// was imported. `snapshot` is `template_tags` or `template_section_names`.
    pub fn forgets_inheritance(&self, snapshot: &str) -> bool {
        !self.template.is_absent() && self.resource.before.get(snapshot).entries().is_empty()
    }

    /// Whether the server is taken to refuse edits to the `ETH<n>_*` keys of a context, as it does since 6.10. No record
    /// states the server's version; `SCHED_ACTIONS` came shortly before.
    pub fn guards_network_context(&self) -> bool {
        self.record.is_none_or(|record| record.child("SCHED_ACTIONS").exists())
    }

    pub fn missing_record(&self) -> Missing {
        VM.missing(self.id())
    }

    /// The template's record, or the VM's where that is needed to find the template.
    pub fn missing_template(&self) -> Missing {
        self.template
            .id
            .map_or_else(|| self.missing_record(), |id| VMTEMPLATE.missing(id))
    }

    /// Names the VM's record as what would settle a finding, unless the run has it.
    pub fn asks_for_record(&self, draft: Draft) -> Draft {
        if self.record.is_some() {
            draft
        } else {
            draft.wants(self.missing_record(), "what the VM really has")
        }
    }

    /// Names the template's record as what would settle a finding.
    pub fn asks_for_template(&self, draft: Draft) -> Draft {
        draft.wants(self.missing_template(), "what the VM inherited")
    }
}
