//! The step that writes `context`, `os`, `graphics`, `raw` and `cpumodel`, and what it breaks on the way.

use super::Walk;
use crate::providers::opennebula::vm::model::{Act, Field, Kind, Power, UNKNOWN};
use crate::providers::opennebula::vm::settings::Stage;
use crate::providers::opennebula::vm::since;
use crate::report::{Effect, Loss};
use crate::value::Node;

impl Walk<'_, '_> {
    /// The provider sends back every section as it was before the disks and NICs changed, with its edits laid over.
    pub(super) fn configure(&mut self, power: Power, attributes: &str) -> Result<(), String> {
        if power != Power::Running {
            return Err(format!(
                "the VM is {}, and the provider writes {attributes} only to a running one. Start the VM first",
                power.words()
            ));
        }
        let detaches = self.acts.iter().any(|act| matches!(act, Act::Detach(_)));
        let Some(template) = self.scene().machine_template() else {
            self.doubtful |= detaches;
            self.call("updateconf", Effect::Update, format!("Write {attributes} to the VM."));
            return Ok(());
        };
        if let Some(refusal) = self
            .stale_boot_order(template)
            .or_else(|| self.stale_network_context(template))
        {
            return Err(refusal);
        }
        self.call("updateconf", Effect::Update, format!("Write {attributes} to the VM."));
        let forgotten = ["VIDEO"]
            .into_iter()
            .chain((self.scene().version < since::CPU_MODEL).then_some("CPU_MODEL"));
        for section in forgotten
            .map(|name| template.child(name))
            .filter(|section| section.exists())
        {
            self.erases(section);
        }
        Ok(())
    }

    fn stale_boot_order(&self, template: Node) -> Option<String> {
        let (before, after) = self.scene().sides("os");
        let order = if before == after {
            template.str("OS/BOOT")
        } else {
            after.at(0).get("boot").text().unwrap_or_default()
        };
        let is_gone = |entry: &&str| {
            let (kind, id) = entry
                .strip_prefix("disk")
                .map(|id| (Kind::Disk, id))
                .or(entry.strip_prefix("nic").map(|id| (Kind::Nic, id)))
                .unzip();
            kind.zip(id.and_then(|id| id.parse().ok()))
                .is_some_and(|(kind, id)| self.prediction.run.machine.find(kind, id).is_none())
        };
        let gone = order.split(',').map(str::trim).find(is_gone)?;
        Some(format!(
            "the boot order names `{gone}`, which the VM does not have by then. Correct `os.boot`"
        ))
    }

    /// Since 6.10 the server refuses a context whose `ETH<n>_*` keys differ from those that it derived from the NICs.
    fn stale_network_context(&mut self, template: Node) -> Option<String> {
        // A context that is removed from the configuration is not sent at all.
        let (before, after) = self.scene().sides("context");
        let guarded = self.scene().guards_network_context() && (before.is_empty() || !after.is_empty());
        let detached = self
            .acts
            .iter()
            .filter_map(|act| if let Act::Detach(nic) = act { Some(nic) } else { None });
        let mut described = detached.filter(|nic| guarded && nic.kind != Kind::Disk).filter(|nic| {
            template
                .child("CONTEXT")
                .children()
                .any(|key| key.name().starts_with("ETH") && key.text() == nic.has[Field::Mac])
        });
        let mut doubtful = false;
        let stale = described.any(|old| match self.prediction.run.machine.find(old.kind, old.id) {
            Some(new) if new.has[Field::Network] == old.has[Field::Network] => {
                doubtful |= new.has[Field::Ip] == UNKNOWN;
                ![old.has[Field::Ip], UNKNOWN].contains(&new.has[Field::Ip])
            }
            _ => true,
        });
        self.doubtful |= doubtful;
        stale.then(|| "the provider sends back the context as it was before the NICs changed, and the server refuses its `ETH` keys. Change the NICs in an apply of their own".to_owned())
    }

    /// The call replaces every section, so one that the provider does not send back is erased.
    fn erases(&mut self, section: Node) {
        let (name, line) = (section.name(), self.scene().cx.quote(section, &[]));
        self.sheet.step(
            Effect::Destructive,
            format!("That call also erases the VM's `{name}` section, which is felt at the next boot."),
        );
        if let Some(edit) = self.edits.iter_mut().find(|edit| edit.stage == Some(Stage::Configure)) {
            let draft = &mut edit.draft;
            draft.finding.consequence.push_str(&format!(" The same call erases the VM's `{name}` section, which no plan shows. Put it back with `onevm updateconf`."));
            draft.finding.evidence.extend(line);
            (draft.finding.effect, draft.finding.loses) = (Effect::Destructive, Some(Loss::Settings));
            (draft.overshoots, draft.harm) = (true, Some(format!("erases the `{name}` section of")));
        }
    }
}
