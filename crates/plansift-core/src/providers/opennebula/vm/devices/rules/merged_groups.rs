//! A NIC whose security groups read back together with its network's.

use crate::engine::{Answer, Diagnosis, Missing, Rule};
use crate::providers::opennebula::records::VNET;
use crate::providers::opennebula::releases::REPO;
use crate::providers::opennebula::vm::devices::edit::{DeviceChange, DeviceRule};
use crate::providers::opennebula::vm::model::Field;
use crate::report::Cause;

pub(super) static RULE: DeviceRule = Rule {
    id: "opennebula/merged-security-groups",
    title: "A NIC's security groups are merged with its network's",
    seen: "`security_groups` loses ids that the network has, gains 0, or changes order.",
    why: "The server gives a NIC its own groups and its network's, sorted. The provider reads back the whole list, without \
          group 0, and takes any difference from the block for another NIC.",
    apply: "Detaches the NIC and attaches a new one, on every apply.",
    fix: "List all the ids in ascending order, without 0. For `[0]`, drop the argument.",
    versions: "0.4.0 and later; group 0 is left out since 1.0.2",
    issues: &[(REPO, 342)],
    check,
};

fn check(change: &DeviceChange) -> Option<Diagnosis> {
    if !change.paired.edited().contains(&Field::Groups) || !change.really_edited.is_empty() {
        return None;
    }
    let (devices, nic, extras) = (change.devices, change.paired.device?, change.extra_groups()?);
    // A block that a thinner one shadows shows its groups as added.
    if extras.is_empty() && change.shadower.is_some() {
        return None;
    }
    let ids = devices.show(Field::Groups, &extras.join(","));
    let mut network_line = None;
    let diagnosis = if extras.is_empty() {
        let why = "The NIC has exactly these groups. The provider lists them in ascending order and without group 0, so \
                   the two lists never agree.";
        Diagnosis::new(
            Cause::Provider,
            devices.has_record() || change.paired.new?.accepts(Field::Groups, &nic.has),
            why,
        )
    } else if change.network_gives(&extras).is_some() {
        network_line = change
            .network()
            .and_then(|network| devices.cx.quote(network.at("TEMPLATE/SECURITY_GROUPS"), &[]));
        let why =
            format!("The network adds {ids} to every NIC on it. The provider reads that back as if you had listed it.");
        Diagnosis::proven(Cause::Computed, why)
    } else {
        let why = format!(
            "Either the network adds {ids} to every NIC on it, or you removed that from the block. The two look the same in a plan."
        );
        let network = nic.has[Field::Network];
        let missing = if (VNET.is_id)(network) && !devices.is_guess(&nic) {
            VNET.missing(network)
        } else {
            Missing::plan_json()
        };
        // Whether the NIC settles depends on which it is.
        Diagnosis::likely(Cause::Unexplained, why)
            .wants(missing, "which security groups the network adds")
            .recurs(Answer::Unknown)
    };
    let diagnosis = change
        .about_field(Field::Groups, diagnosis)
        .evidence(network_line.map(|line| format!("{line} <!-- in the network -->")));
    Some(diagnosis.fixes(change.keep_as_read("List the groups as the provider reads them.")))
}
