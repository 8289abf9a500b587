//! Virtual routers and their NICs.

use super::prelude::*;
use crate::providers::opennebula::objects::object::nodes;

pub static ERASED: Rule = Rule {
    id: "opennebula/router-template-erased",
    title: "Updating a router erases its other settings",
    seen: "A router's `description`, `tags` or `template_section` is edited, or its record lacks `TEMPLATE_ID`.",
    why: "The provider replaces the router's template with one that holds only what changed.",
    apply: "Keeps the edited part and the NICs, and erases the rest. Without `TEMPLATE_ID`, no new instance of the \
            router can be made. A change to the default tags alone is ignored.",
    fix: "Make the change with `onevrouter update --append` instead, or put the rest back in that way afterwards.",
    versions: "0.5.0 and later",
    issues: &[],
};

pub static NIC_GROUPS: Rule = Rule {
    id: "opennebula/router-nic-groups",
    title: "A router's NIC is replaced over its security groups",
    seen: "`security_groups` of a router NIC loses 0 or other ids that the configuration never named, and forces a \
           replacement in every plan.",
    why: "The server adds the network's security groups to the NIC's own, and the provider reads them all.",
    apply: "Detaches the NIC from every VM of the router and attaches it again, on every run.",
    fix: "List all the ids in ascending order, 0 included.",
    versions: "0.5.0 and later",
    issues: &[],
};

/// Applies to every change that sends the router's template.
pub fn erases_template(case: &Case, verdict: &mut Verdict) {
    let object = case.object;
    let is_erased = |name: &&str| {
        let is_set = !object.after(name).is_zero() && !object.after(name).is_hidden();
        let is_recorded = *name == "description" && !object.nodes("TEMPLATE/DESCRIPTION").is_empty();
        (is_set || is_recorded) && same(object.before(name), object.after(name))
    };
    let erased: Vec<_> = ["description", "tags", "default_tags", "template_section"]
        .into_iter()
        .filter(is_erased)
        .collect();
    let lost: Vec<_> = ["TEMPLATE_ID"]
        .iter()
        .chain(&erased)
        .map(|name| format!("`{name}`"))
        .collect();
    let consequence = format!(
        "Apply makes this change, but erases everything else in the router's template except its NICs, here {}. No new \
         instance of the router can then be made.",
        quote::list(&lost)
    );
    verdict.erases(&ERASED, Loss::Settings, "erases the settings of", consequence);
    verdict.recurs = !erased.is_empty();

    // A refresh reads the description and the tags that it knows, so a change by hand leaves nothing to apply.
    let is_read = case.name() == "description" || case.name() == "tags" && !case.part.before.is_null();
    verdict.fixes.extend(fixes::by_hand(case).filter(|_| is_read));
    verdict.fixes.push(put_back(case));
}

fn put_back(case: &Case) -> Fix {
    let object = case.object;
    let tags = if object.after("tags_all").is_zero() {
        object.after("tags")
    } else {
        object.after("tags_all")
    };
    let own = [
        ("TEMPLATE_ID", object.after("instance_template_id")),
        ("DESCRIPTION", object.after("description")),
    ];
    let wanted = own.iter().chain(tags.entries());
    let lines: Vec<_> = wanted
        .filter_map(|(key, value)| fixes::assignment(case, key, *value))
        .collect();
    if lines.first().is_some_and(|line| line.starts_with("TEMPLATE_ID=")) {
        Fix::shell(
            "Straight after the apply, put the settings back.",
            fixes::append(object, &lines),
        )
        .caution("It leaves out sections, secrets and keys that Terraform does not manage.")
    } else {
        let summary = "Note the settings before you apply, and put them back with `onevrouter update --append`.";
        Fix::shell(summary, object.command("show -x"))
    }
}

pub fn template_id(case: &Case, verdict: &mut Verdict) {
    if case.source == Source::Server && case.server.is_some_and(Value::is_null) {
        let why = "The router has no `TEMPLATE_ID`. The provider erases it along with any edit to the template.";
        (verdict.rule, verdict.why) = (&ERASED, why.to_owned());
        verdict.consequence = "No new instance of the router can be made until it is put back.".to_owned();
    }
}

/// Nobody can edit a router's NIC in place, so an address that appears is one that the server leased.
pub fn address(case: &Case, verdict: &mut Verdict) {
    if case.source == Source::Refresh && case.part.before.is_empty() {
        verdict.because(
            &plain::DERIVED,
            Cause::Computed,
            false,
            "The server leases the NIC its address.",
        );
    }
}

pub fn nic_groups(case: &Case, verdict: &mut Verdict) {
    let (object, part) = (case.object, case.part);
    if !case.replaces() || part.at == At::Order || part.after.holds_unknown() {
        return;
    }
    let network = object.before("network_id").str();
    let record = object.cloud.record(&records::VNET, network).map(|record| record.node);
    let paths = ["TEMPLATE/SECURITY_GROUPS", "AR_POOL/AR/SECURITY_GROUPS"];
    let lists: Vec<_> = record
        .iter()
        .flat_map(|node| paths.map(|path| nodes(*node, path)))
        .flatten()
        .collect();
    let planned = object
        .cloud
        .resource("opennebula_virtual_network", network)
        .map(|network| network.before.get("security_groups"));
    let inherited: Option<Vec<&str>> = match (record, planned) {
        (Some(_), _) => Some(lists.iter().flat_map(|list| list.text().split(',')).collect()),
        (None, planned) => planned
            .filter(|groups| !groups.items().is_empty())
            .map(|groups| ids(groups).collect()),
    };
    let extra = beyond(part.before, part.after);
    let comes_back = |id: &&str| inherited.as_ref().map_or(*id == "0", |groups| groups.contains(id));
    verdict.recurs = extra.iter().any(comes_back);
    if !beyond(part.after, part.before).is_empty() || inherited.is_some() && !extra.iter().all(comes_back) {
        return;
    }
    verdict.wants = Some(records::VNET.missing(network));
    if extra.iter().all(comes_back) {
        let why =
            "The server adds the network's own security groups to the NIC, and the provider takes them for yours.";
        verdict.noise(case, &NIC_GROUPS, Cause::Template, inherited.is_some(), why);
        verdict.evidence = case.quote(lists);
    } else {
        let why = "Either these groups were taken out of the configuration, or the network adds them by itself.";
        verdict.because(&NIC_GROUPS, Cause::Unexplained, false, why);
    }
    verdict.fixes.push(Fix::hcl(
        "To keep the NIC as it is, list every group that it has.",
        fixes::id_list("security_groups", part.before),
    ));
}
