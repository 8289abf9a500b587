//! The commands that replace a VM's list of devices in the state.

use super::inventory::Devices;
use crate::engine::{STATE_CAUTION, StateEdit};
use crate::providers::opennebula::vm::model::{Fields, Kind};

pub(super) fn caution() -> String {
    format!("Do both before the next apply. {STATE_CAUTION}")
}

impl Devices<'_> {
    /// Commands that save the state, and push it back with one list replaced. The refresh fills in the rest.
    pub(super) fn state_script(&self, kind: Kind, entries: &[Fields]) -> Option<String> {
        let entries: Vec<_> = entries.iter().map(|one| self.entry(kind, one)).collect::<Option<_>>()?;
        self.cx.state_script(&StateEdit {
            place: &format!(".{}", kind.attribute()),
            json: &format!("[{}]", entries.join(", ")),
            import_id: Some(&self.vm_id()?.to_string()),
        })
    }

    fn entry(&self, kind: Kind, block: &Fields) -> Option<String> {
        let mut members = self.literals(kind, block, |text| serde_json::Value::from(text).to_string())?;
        if !block.is_set(kind.source()) {
            members.push((kind.source().argument(), "-1".to_owned()));
        }
        let members: Vec<_> = members
            .iter()
            .map(|(name, value)| format!("\"{name}\": {value}"))
            .collect();
        Some(format!("{{{}}}", members.join(", ")))
    }
}
