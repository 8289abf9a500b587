use super::Case;
use crate::providers::opennebula::REPO;
use crate::providers::opennebula::records::VNET;
use crate::providers::opennebula::vm::model::{Field, groups};
use crate::report::Cause;
use crate::sheet::{Draft, Rule};
use crate::value::Node;

pub(super) static RULE: Rule = Rule {
    id: "opennebula/merged-security-groups",
    title: "A NIC's security groups are merged with its network's",
    seen: "`security_groups` loses ids that the network has, gains 0, or changes order.",
    why: "The server gives a NIC its own groups and its network's, sorted. The provider reads back the whole list, without \
          group 0, and takes any difference from the block for another NIC.",
    apply: "Detaches the NIC and attaches a new one, on every apply.",
    fix: "List all the ids in ascending order, without 0. For `[0]`, drop the argument.",
    versions: "0.4.0 and later; group 0 is left out since 1.0.2",
    issues: &[(REPO, 342)],
};

/// The record of the NIC's network.
fn network<'a>(case: &Case<'_, 'a>) -> Option<Node<'a>> {
    Some(
        case.devices
            .scene
            .cloud
            .record(&VNET, case.change.device?.has[Field::Network])?
            .node,
    )
}

/// The groups that the NIC has beyond the block's; nothing unless it has all of those.
fn extras<'a>(case: &Case<'_, 'a>) -> Option<Vec<&'a str>> {
    let (block, nic) = (
        case.change.new.filter(|block| block.is_set(Field::Groups))?,
        case.change.device?,
    );
    let has = || groups(nic.has[Field::Groups]);
    // Without the record, state hides group 0, which nearly every network has.
    let all_there = groups(block[Field::Groups])
        .all(|group| has().any(|other| other == group) || group == "0" && !nic.node.exists());
    all_there.then(|| {
        has()
            .filter(|group| *group != "0" && groups(block[Field::Groups]).all(|own| own != *group))
            .collect()
    })
}

/// Whether the network gives all these groups; `None` when the inputs do not say.
fn from_network(case: &Case, extras: &[&str]) -> Option<bool> {
    let nic = case.change.device?;
    if extras.is_empty() {
        return Some(true);
    }
    let given: Vec<&str> = match network(case) {
        Some(network) => {
            let ranges = network
                .child("AR_POOL")
                .all("AR")
                .filter(|range| !nic.node.exists() || range.str("AR_ID") == nic.node.str("AR_ID"));
            ranges
                .map(|range| range.str("SECURITY_GROUPS"))
                .chain([network.str("TEMPLATE/SECURITY_GROUPS")])
                .flat_map(groups)
                .collect()
        }
        None => {
            let planned = case
                .devices
                .scene
                .cloud
                .resource("opennebula_virtual_network", nic.has[Field::Network])?
                .before
                .get("security_groups");
            (!planned.is_empty() && !planned.is_hidden())
                .then(|| planned.items().iter().map(|id| id.str()).collect())?
        }
    };
    Some(extras.iter().all(|group| given.contains(group)))
}

/// Whether the NIC has the groups that its block asks for, as far as the inputs can deny it.
pub(super) fn is_met(case: &Case) -> bool {
    extras(case).is_some_and(|extras| from_network(case, &extras) != Some(false))
}

/// Whether the NIC has no group but those that its network gives.
pub(super) fn are_all_the_networks(case: &Case) -> bool {
    let has: Vec<_> = case
        .change
        .device
        .iter()
        .flat_map(|nic| groups(nic.has[Field::Groups]))
        .filter(|group| *group != "0")
        .collect();
    from_network(case, &has) == Some(true)
}

pub(super) fn recognise(case: &Case) -> Option<Draft> {
    if !case.change.edited().contains(&Field::Groups) || !case.really_edited().is_empty() {
        return None;
    }
    let (extras, nic) = (extras(case)?, case.change.device?);
    // A block that a thinner one shadows shows its groups as added.
    if extras.is_empty() && case.shadower().is_some() {
        return None;
    }
    let ids = case.devices.show(Field::Groups, &extras.join(","));
    let draft = case.about_field(&RULE, Field::Groups);
    let draft = match from_network(case, &extras) {
        _ if extras.is_empty() => draft
            .cause(Cause::Provider, case.has_record() || case.change.new?.accepts(Field::Groups, &nic.has))
            .why("The NIC has exactly these groups. The provider lists them in ascending order and without group 0, so the two lists never agree."),
        Some(_) => draft
            .proven(Cause::Computed)
            .why(format!("The network adds {ids} to every NIC on it. The provider reads that back as if you had listed it."))
            .evidence(network(case).and_then(|network| case.devices.scene.cx.quote(network.at("TEMPLATE/SECURITY_GROUPS"), &[])).map(|line| format!("{line} <!-- in the network -->"))),
        None => draft
            .why(format!("Either the network adds {ids} to every NIC on it, or you removed that from the block. The two look the same in a plan."))
            .wants(VNET.missing(nic.has[Field::Network]), "which security groups the network adds"),
    };
    Some(draft.fixes(case.keep_as_read("List the groups as the provider reads them.")))
}
