//! A disk's `thin_provisioned` or `eagerly_scrub` differs, which no update can change.

use super::defaults::written;
use crate::engine::{Change, Compared, Context, Diagnosis, Rule, Written};
use crate::providers::vsphere::fixes;
use crate::providers::vsphere::machine::is_imported;
use crate::providers::vsphere::releases::REPO;
use crate::providers::vsphere::template::Template;
use crate::report::{Cause, Effect, Fix};
use crate::value::Value;

pub(crate) const RULES: &[&Rule] = &[&INHERITED, &EDITED];

static INHERITED: Rule = Rule {
    id: "vsphere/disk-format-inherited",
    title: "A disk keeps its template's format",
    seen: "`thin_provisioned` or `eagerly_scrub` changes on a disk whose block does not set it.",
    why: "A clone's disks have the template's format, and the provider's default is thin.",
    apply: "It fails, and so blocks every other change to the VM's settings and devices.",
    fix: "Write the format that the disk has.",
    issues: &[(REPO, 1028)],
    check: inherited,
    ..Rule::PLAIN
};

static EDITED: Rule = Rule {
    id: "vsphere/disk-format-edited",
    title: "A disk's format cannot be changed",
    seen: "`thin_provisioned` or `eagerly_scrub` is edited, or the disk was converted outside Terraform.",
    why: "The provider accepts the change in a plan, and refuses it during apply.",
    apply: "It fails, and so blocks every other change to the VM's settings and devices.",
    fix: "Write the format that the disk has, or convert the disk with a storage migration in vCenter.",
    check: edited,
    ..Rule::PLAIN
};

fn inherited(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let is_made_elsewhere = !cx.after("clone").is_empty() || is_imported(cx);
    if !change.is_planned() || change.is_drift() || !is_made_elsewhere {
        return None;
    }
    let is_default = change.after.is_true() == (change.leaf() == "thin_provisioned");
    let is_unset = match written(change, cx) {
        Written::Unset => true,
        Written::Untold if is_default && !change.after.is_unknown() => false,
        _ => return None,
    };
    let template = Template::planned(cx);
    let own = template.value_for(change, cx);
    let is_inherited = own == change.before.text();
    if !is_inherited && template.is_seen() && !cx.plan.from_text && !is_imported(cx) {
        return None;
    }
    let title = format!(
        "Disk `{}` keeps the format that it was made with",
        cx.show(change.blocks.1.get("label"))
    );
    let compared = Compared::planned(change.before, change.after).template(own.map(Value::Text));
    let mut diagnosis = Diagnosis::new(Cause::Template, is_unset && is_inherited, INHERITED.why)
        .title(title)
        .values(change, cx, compared)
        .fixes(fixes::keep_value(change, cx))
        .fixes(fixes::ignore_disk_argument(change, cx))
        .wants(template.missing(), "which format the template's disk has");
    if is_inherited {
        diagnosis = diagnosis.avoid("Do not replace the VM: that deletes its disks, and the clone differs again.");
    }
    Some(diagnosis)
}

fn edited(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.applied.effect != Effect::Fails || change.after.is_unknown() {
        return None;
    }
    let convert = Fix::advice("Convert the disk with a storage migration in vCenter, and plan again.");
    let diagnosis = Diagnosis::plain(change, cx).fixes(fixes::keep_value(change, cx));
    Some(diagnosis.fix(convert))
}
