//! The commands that change one instance in Terraform's state. They save the old state first, in a new folder that
//! only the user can read, and stop at the first error.

use super::Context;
use crate::quote;

/// What every fix that holds such commands says of them.
pub(crate) const STATE_CAUTION: &str = "The new `state-repair-*` folder holds the old state, with its secrets: keep it \
    out of version control, and delete it once the plan is empty. With OpenTofu, write `tofu` for `terraform`.";

/// Ids repeat across zones, so the instance is found by its address. The id only guards against another workspace.
const INSTANCE: &str = r#"
    def attributes: .resources[] | select(.mode == "managed")
      | ([.module // empty, .type, .name] | join(".")) as $block
      | .instances[] | select(.deposed == null and .attributes.id == $id)
      | select($block + (.index_key | if . == null then "" else "[\(tojson)]" end) == $address)
      | .attributes;"#;

const WRITE: &str = r#"
    if [place] == [] then error("This state has no \($address) with id \($id) as the plan shows it.")
    else .serial += 1 | place = $value end"#;

/// One value to write into an instance's attributes.
pub(crate) struct StateEdit<'e> {
    /// A `jq` path from the attributes, such as `.disk`. Users' text in it is a JSON string.
    pub place: &'e str,
    pub json: &'e str,
    /// What `terraform import` takes for the object, where that is known.
    pub import_id: Option<&'e str>,
}

impl Context<'_> {
    /// Commands that push the state back with one value replaced. Nothing if the plan hides the object's id, or if
    /// the object is not in state yet and cannot be imported.
    pub fn state_script(&self, edit: &StateEdit) -> Option<String> {
        let (address, id) = (self.state_address(), quote::shell(self.resource.id()?));
        let mut import = None;
        if self.resource.importing {
            let id = quote::shell(edit.import_id?);
            import = Some(format!(
                "{{ terraform state show {address} > /dev/null 2>&1 || terraform import {address} {id}; }}"
            ));
        }
        let value = quote::shell(edit.json);
        let filter = quote::shell(&format!(
            "{INSTANCE}\n    def place: attributes | {};{WRITE}",
            edit.place
        ));
        let repair = format!(
            "jq --arg address {address} --arg id {id} \\\n    --argjson value {value} {filter} \\\n    \
             \"$folder/backup.tfstate\" > \"$folder/repaired.tfstate\""
        );
        let push = "terraform state push \"$folder/repaired.tfstate\"";
        Some(with_backup(import.as_deref(), &[&repair, push]))
    }

    /// Commands that take the instance out of state.
    pub fn forget_script(&self) -> String {
        with_backup(None, &[&format!("terraform state rm {}", self.state_address())])
    }

    /// A `moved` block reaches the state only in the apply that these commands come before.
    fn state_address(&self) -> String {
        quote::shell(self.resource.previous_address.unwrap_or(self.resource.address))
    }
}

/// The subshell keeps the `umask` from outlasting the commands.
fn with_backup(first: Option<&str>, then: &[&str]) -> String {
    let mut commands = vec!["umask 077"];
    commands.extend(first);
    commands.push("folder=$(mktemp -d state-repair-XXXXXX)");
    commands.push("terraform state pull > \"$folder/backup.tfstate\"");
    commands.extend(then);
    format!("(\n  {}\n)", commands.join(" &&\n  "))
}
