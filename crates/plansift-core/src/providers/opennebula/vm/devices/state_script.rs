//! The commands that replace a VM's list of devices in the state.

use super::inventory::Devices;
use crate::providers::opennebula::vm::model::{Fields, Kind};
use crate::quote;

pub(super) const CAUTION: &str = "Do both before the next apply. The new `state-repair-*` folder holds the old state, \
                                  with its secrets: keep it out of version control, and delete it once the plan is \
                                  empty. With OpenTofu, write `tofu` for `terraform`.";

/// Ids repeat across zones, so the instance is found by its address. The id only guards against another workspace.
const FILTER: &str = r#"'
    def vm: .resources[] | select(.mode == "managed")
      | ([.module // empty, .type, .name] | join(".")) as $block
      | .instances[] | select(.deposed == null and .attributes.id == $id)
      | select($block + (.index_key | if . == null then "" else "[\(tojson)]" end) == $address);
    if [vm] == [] then error("This state has no \($address) with id \($id).")
    else .serial += 1 | (vm | .attributes[$list]) = $entries end'"#;

impl Devices<'_> {
    /// Commands that save the state, and push it back with one list replaced. The refresh fills in the rest.
    pub(super) fn state_script(&self, kind: Kind, entries: &[Fields]) -> Option<String> {
        let (resource, id, list) = (self.cx.resource, self.vm_id()?, kind.attribute());
        let entries: Vec<_> = entries.iter().map(|one| self.entry(kind, one)).collect::<Option<_>>()?;
        let entries = quote::shell(&format!("[{}]", entries.join(", ")));
        // A `moved` or `import` block reaches the state only in the apply that does the harm.
        let address = quote::shell(resource.previous_address.unwrap_or(resource.address));
        let mut commands = vec!["umask 077".to_owned()];
        if resource.importing {
            commands.push(format!(
                "{{ terraform state show {address} > /dev/null 2>&1 || terraform import {address} {id}; }}"
            ));
        }
        commands.extend([
            "folder=$(mktemp -d state-repair-XXXXXX)".to_owned(),
            "terraform state pull > \"$folder/backup.tfstate\"".to_owned(),
            format!(
                "jq --arg address {address} --arg id {id} --arg list {list} \\\n    \
                 --argjson entries {entries} {FILTER} \\\n    \
                 \"$folder/backup.tfstate\" > \"$folder/repaired.tfstate\""
            ),
            "terraform state push \"$folder/repaired.tfstate\"".to_owned(),
        ]);
        Some(format!("(\n  {}\n)", commands.join(" &&\n  ")))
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
