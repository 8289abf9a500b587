//! Virtual routers and their NICs.

use super::links::{self, ids};
use super::lock::{self, LOCK};
use super::object::{OWNED, TIMEOUTS, name_part, object};
use super::plain::{self, perpetual, plain_if};
use super::prelude::*;
use super::steps::{self, UPDATE};
use super::tags::{self, TAGS, tags_all};
use super::{fixes, removal};
use crate::providers::opennebula::template_file::assignment;

pub(super) static SPEC: ResourceSpec = ResourceSpec {
    attributes: &[
        OWNED,
        &[
            text("description", "TEMPLATE/DESCRIPTION", Always, In(&UPDATE)),
            text("instance_template_id", "TEMPLATE/TEMPLATE_ID", UNREAD, Never).rules(&[&ERASED]),
            tags_all(Never),
        ],
        TAGS,
        LOCK,
    ],
    guard: |turn, steps, cx| lock::refuse(turn, steps, cx).or_else(|| erase(turn, cx)),
    cost: removal::CONNECTIVITY,
    ..object("opennebula_virtual_router", "router", &records::VROUTER, "one.vrouter.")
};

pub(super) static NIC: ResourceSpec = ResourceSpec {
    name_object: name_part,
    attributes: &[
        &[
            row("virtual_router_id", Always, Never),
            text("network_id", "NETWORK_ID", Always, Never),
            text("model", "MODEL", Always, Never),
            text("virtio_queues", "VIRTIO_QUEUES", Always, Never),
            text("physical_device", "PHYDEV", Always, Never),
            text("security_groups", "SECURITY_GROUPS", Loosely, Never).rules(&[&NIC_GROUPS]),
            text("floating_ip", "FLOATING_IP", Always, Never),
            text("floating_only", "FLOATING_ONLY", Always, Never),
            row("ip", Always, Never).rules(&[&LEASED]),
            row("ip6", Always, Never).rules(&[&LEASED]),
            row("network", Always, ReadOnly),
        ],
        TIMEOUTS,
    ],
    cost: removal::CONNECTIVITY,
    record_id: |resource| resource.before.get("virtual_router_id").text(),
    record_part: |router, resource| {
        let mut nics = router.all_at("TEMPLATE/NIC").into_iter();
        nics.find(|nic| Some(nic.str("NIC_ID")) == resource.id())
    },
    related_records: |resource, _| Vec::from_iter(records::VNET.wanted(resource.before.get("network_id").str())),
    ..object(
        "opennebula_virtual_router_nic",
        "NIC",
        &records::VROUTER,
        "one.vrouter.",
    )
};

static ERASED: Rule = Rule {
    id: "opennebula/router-template-erased",
    title: "Updating a router erases its other settings",
    seen: "A router's `description`, `tags` or `template_section` is edited, or its record lacks `TEMPLATE_ID`.",
    why: "The provider replaces the router's template with one that holds only what changed.",
    apply: "Keeps the edited part and the NICs, and erases the rest. Without `TEMPLATE_ID`, no new instance of the \
            router can be made. A change to the default tags alone is ignored.",
    fix: "Make the change with `onevrouter update --append` instead, or put the rest back in that way afterwards.",
    versions: "0.5.0 and later",
    check: erased,
    ..Rule::PLAIN
};

static NIC_GROUPS: Rule = Rule {
    id: "opennebula/router-nic-groups",
    title: "A router's NIC is replaced over its security groups",
    seen: "`security_groups` of a router NIC loses 0 or other ids that the configuration never named, and forces a \
           replacement in every plan.",
    why: "The server adds the network's security groups to the NIC's own, and the provider reads them all.",
    apply: "Detaches the NIC from every VM of the router and attaches it again, on every run.",
    fix: "List all the ids in ascending order, 0 included.",
    versions: "0.5.0 and later",
    check: nic_groups,
    ..Rule::PLAIN
};

static LEASED: Rule = plain::DERIVED.checked_by(leased);

fn erase(turn: &Turn, cx: &Context) -> Option<Step> {
    if *turn.stage != UPDATE {
        return None;
    }
    let mut lost = vec!["`TEMPLATE_ID`".to_owned()];
    for name in ["description", "tags", "default_tags", "template_section"] {
        let is_set = !cx.after(name).is_zero() && !cx.after(name).is_hidden();
        let is_recorded = name == "description" && !cx.elements("TEMPLATE/DESCRIPTION").is_empty();
        if (is_set || is_recorded) && !cx.edits().any(|edit| edit.attribute() == name) {
            lost.push(format!("`{name}`"));
        }
    }
    let consequence = format!(
        "Apply makes this change, but erases everything else in the router's template except its NICs, here {}. No new \
         instance of the router can then be made.",
        quote::list(&lost)
    );
    let step = Step::new(
        steps::erases("the settings"),
        "Leaves all that does not change out of the router's template.",
    )
    .consequence(consequence)
    .without_calls()
    .unasked(true)
    .recurs(lost.len() > 1);
    Some(step.told_by(&ERASED).of(tags::own_changes(turn, cx)))
}

fn erased(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.source == Source::Server && change.server.is_some_and(Value::is_null) {
        let why = "The router has no `TEMPLATE_ID`, so no new instance of it can be made. The provider erases the key \
                   along with any edit to the template.";
        return Some(plain::unseen(change, cx)?.why(why));
    }
    let mut diagnosis = plain_if(
        change.applied.effect == Effect::Destructive && !change.replaces(),
        change,
        cx,
    )?;
    // A refresh reads the description and the tags that it knows, so a change by hand leaves nothing to apply.
    if change.attribute() == "description" || change.attribute() == "tags" && !change.before.is_null() {
        diagnosis = diagnosis.fixes(fixes::by_hand(change, cx));
    }
    Some(diagnosis.fix(put_back(cx)))
}

fn put_back(cx: &Context) -> Fix {
    let Some(template) = assignment("TEMPLATE_ID", cx.after("instance_template_id"), cx) else {
        let summary = "Note the settings before you apply, and put them back with `onevrouter update --append`.";
        return Fix::shell(summary, fixes::command("show -x", cx));
    };
    let mut lines = vec![template];
    lines.extend(assignment("DESCRIPTION", cx.after("description"), cx));
    let tags = if cx.after("tags_all").is_zero() {
        "tags"
    } else {
        "tags_all"
    };
    for (key, value) in cx.after(tags).entries() {
        lines.extend(assignment(key, *value, cx));
    }
    Fix::shell(
        "Straight after the apply, put the settings back.",
        fixes::append(&lines, cx),
    )
    .caution("It leaves out sections, secrets and keys that Terraform does not manage.")
}

/// Nobody can edit a router's NIC in place, so an address that appears is one that the server leased.
fn leased(change: &Change, _: &Context) -> Option<Diagnosis> {
    let appears = change.source == Source::Refresh && change.before.is_empty();
    appears.then(|| Diagnosis::likely(Cause::Computed, "The server leases the NIC its address."))
}

fn nic_groups(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.replaces() || change.kind == ChangeKind::Order || change.after.holds_unknown() {
        return None;
    }
    let network = cx.before("network_id").str();
    let (inherited, lists) = groups_of(network, cx);
    let comes_back = |id: &&str| inherited.as_ref().map_or(*id == "0", |groups| groups.contains(id));
    let removed = links::removed(change);
    let (all_come_back, recurs) = (removed.iter().all(comes_back), removed.iter().any(comes_back));
    if !links::added(change).is_empty() || inherited.is_some() && !all_come_back {
        return Some(plain_if(recurs, change, cx)?.recurs(true));
    }
    let diagnosis = if all_come_back {
        let why =
            "The server adds the network's own security groups to the NIC, and the provider takes them for yours.";
        perpetual(change, Cause::Template, inherited.is_some(), why).evidence(cx.quote_all(lists))
    } else {
        let why = "Either these groups were taken out of the configuration, or the network adds them by itself.";
        Diagnosis::likely(Cause::Unexplained, why).recurs(recurs)
    };
    let keep = Fix::keep_value("To keep the NIC as it is, list every group that it has.", change, cx);
    Some(
        diagnosis
            .wants(records::VNET.missing(network), "which groups the network adds")
            .fixes(keep),
    )
}

/// A network's security groups, if its record or its resource tells, and the record's elements that list them.
fn groups_of<'a>(network: &str, cx: &Context<'a>) -> (Option<Vec<&'a str>>, Vec<Node<'a>>) {
    if let Some(record) = cx.record_of(&records::VNET, network) {
        let lists = [
            record.all_at("TEMPLATE/SECURITY_GROUPS"),
            record.all_at("AR_POOL/AR/SECURITY_GROUPS"),
        ]
        .concat();
        let groups = lists.iter().flat_map(|list| list.text().split(',')).collect();
        return (Some(groups), lists);
    }
    let resource = cx.resource_with_id(links::NETWORK, network);
    let groups = resource.map(|network| ids(network.before.get("security_groups")));
    (groups.filter(|groups| !groups.is_empty()), Vec::new())
}
