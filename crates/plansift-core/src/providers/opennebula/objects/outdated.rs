//! What older releases of the provider failed to write or read.

use super::links::is_kind;
use super::plain;
use super::prelude::*;

pub(super) static TEMPLATES: Rule = Rule {
    id: "opennebula/template-old-release",
    title: "An old release does not update the template",
    seen: "A template's description, placement, user inputs, `raw` or capacity is edited.",
    why: "The release prepares the change and does not send it, or does not handle it at all.",
    apply: "Reports success, and leaves the template as it was.",
    fix: "Upgrade the provider.",
    versions: "Fixed in 0.4.2; `cpu`, `vcpu` and `memory` in 0.5.0; `raw` in 1.3.0",
    issues: &[(REPO, 220), (REPO, 236)],
    check: |change, cx| check(is_kind(&records::VMTEMPLATE, cx), change, cx),
};

pub(super) static NETWORKS: Rule = Rule {
    id: "opennebula/network-old-release",
    title: "An old release mishandles a network",
    seen: "A default tag is not written, or the record shows a gateway, DNS server, mask or VLAN id that the plan \
           does not. Old releases also showed stray changes to the order of `ar`, to `hold_ips` and to a \
           reservation's tags; a plan does not tell those from edits, so they are reported as edits.",
    why: "The release does not read or write the value.",
    apply: "Ignores the change, or makes it again on every run.",
    fix: "Upgrade the provider.",
    versions: "Fixed in 0.4.1, 1.1.1, 1.2.1 and 1.5.0",
    issues: &[(REPO, 397), (REPO, 428), (REPO, 515), (REPO, 589)],
    check: |change, cx| check(is_kind(&records::VNET, cx), change, cx),
};

pub(super) static OTHERS: Rule = Rule {
    id: "opennebula/object-old-release",
    title: "An old release mishandles an object",
    seen: "A removed tag or firewall rule, an image's description or a datastore's option is not written. Old \
           releases also misread a host's `type` and `overcommit` and a Ceph datastore's hosts; a plan does not tell \
           those from edits, so they are reported as edits.",
    why: "The release does not read or write the value correctly.",
    apply: "Ignores the change, or makes it again on every run.",
    fix: "Upgrade the provider.",
    versions: "Fixed between 0.4.0 and 1.4.1",
    issues: &[
        (REPO, 275),
        (REPO, 304),
        (REPO, 343),
        (REPO, 352),
        (REPO, 382),
        (REPO, 385),
        (REPO, 399),
        (REPO, 543),
        (REPO, 552),
    ],
    check: |change, cx| check(true, change, cx),
};

/// For the step of an old release that adds what is new and removes nothing.
pub(super) static NEVER_REMOVES: Rule = OTHERS.checked_by(Rule::PLAIN.check);

fn check(is_of_kind: bool, change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !is_of_kind || change.row.mended_in(cx.release).is_none() {
        return None;
    }
    plain::unwritten(change, cx)
}
