//! Changes to the `clone` block, which describes how the VM was made and is never read back.

use crate::engine::{Change, Context, Diagnosis, Rule, Written};
use crate::providers::vsphere::machine::is_imported;
use crate::providers::vsphere::records::CREATED;
use crate::providers::vsphere::releases::REPO;
use crate::providers::vsphere::template::Template;
use crate::report::{Action, Cause, Effect, Fix};

pub(crate) static TEMPLATE_REBUILT: Rule = Rule {
    id: "vsphere/template-rebuilt",
    title: "A rebuilt template replaces its clones",
    seen: "`template_uuid` forces a replacement, and comes from a data source. The old template is gone, and the new \
           one is younger than the VM.",
    why: "The data source finds the template by name, and a template that is built again has a new uuid.",
    apply: "It destroys the VM with its disks, and clones the new template.",
    fix: "Ignore `clone[0].template_uuid`.",
    issues: &[(REPO, 1270)],
    check: template_rebuilt,
    ..Rule::PLAIN
};

pub(crate) static AFTER_IMPORT: Rule = Rule {
    id: "vsphere/clone-after-import",
    title: "An imported VM gets its `clone` block",
    seen: "`imported` goes from true to false, and a `clone` block is added in place.",
    why: "An import cannot tell which template a VM came from, so the first apply copies the block into state.",
    apply: "Nothing on the server. From then on, an edit of the block replaces the VM.",
    check: after_import,
    ..Rule::PLAIN
};

pub(crate) static ONLY_AT_CREATION: Rule = Rule {
    id: "vsphere/clone-edited",
    title: "An edit of `clone` replaces the VM, or is ignored",
    seen: "A value in `clone` or in its `customize` block is edited.",
    why: "The provider customises a guest only when it clones it.",
    apply: "Most edits destroy the VM and clone a new one. One element of a list, and from 2.16.0 anything in \
            `customize.network_interface`, is only stored in state.",
    fix: "Make the change in the guest, and ignore `clone`.",
    check: edited,
    ..Rule::PLAIN
};

fn template_rebuilt(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let (old, new) = change.texts()?;
    let (old, new) = (Template::with_uuid(old, cx), Template::with_uuid(new, cx));
    if !change.replaces() || old.is_seen() || !is_looked_up(change, new, cx) {
        return None;
    }
    let [vm_made, template_made] = [cx.record_or_empty(), new.record.unwrap_or_default()].map(|node| node.str(CREATED));
    let diagnosis = if vm_made.is_empty() || template_made.is_empty() {
        let why = "The lookup finds another template than before. Either the template was rebuilt under the same \
                   name, or the lookup was edited.";
        let missing = new.missing().or(cx.missing_record());
        Diagnosis::likely(Cause::Unexplained, why).wants(missing, "whether the template is younger than the VM")
    } else if template_made > vm_made {
        let why = "The lookup finds a template that is younger than the VM, and the inputs lack the old one. It was \
                   probably rebuilt under the same name, which gave it a new uuid.";
        let dates = [("VM", vm_made), ("template", template_made)];
        Diagnosis::likely(Cause::Template, why)
            .evidence(dates.map(|(of, date)| format!("{CREATED} of the {of}: {}", cx.show_text(date))))
            .wants(
                old.missing(),
                "whether the old template still exists, as it would after an edit of the lookup",
            )
    } else {
        return None;
    };
    let ignore = Fix::ignore_changes(
        &["clone[0].template_uuid"],
        "a move to another template that you do mean",
    );
    let pin = Fix::advice("Write the old uuid in place of the lookup, or drop the `clone` block.")
        .caution("The VM stays, but this configuration can no longer make it again, nor any other VM that shares it.");
    Some(diagnosis.title("The template has a new uuid").fix(ignore).fix(pin))
}

fn is_looked_up(change: &Change, template: Template, cx: &Context) -> bool {
    match cx.written(change) {
        Written::As(expression) if expression.has("constant_value") => false,
        Written::As(expression) => {
            let mut references = expression.get("references").items().iter();
            !template.looked_up.is_null() || references.any(|reference| reference.str().starts_with("data."))
        }
        Written::Unset | Written::Untold => true,
    }
}

fn after_import(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || cx.resource.action != Action::Update || !is_imported(cx) {
        return None;
    }
    if change.attribute() == "imported" {
        let why = "The provider clears this flag once state has the `clone` block.";
        return Some(Diagnosis::proven(Cause::Computed, why).derived());
    }
    if change.path.len() != 2 || !change.adds_block() {
        return None;
    }
    let diagnosis = Diagnosis::proven(Cause::Provider, AFTER_IMPORT.why).title(AFTER_IMPORT.title);
    Some(diagnosis.equivalent().without_values())
}

fn edited(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let diagnosis = Diagnosis::plain(change, cx);
    if change.replaces() {
        let keep = Fix::ignore_changes(
            &["clone"],
            "every later edit of the block. The VM does not get this one",
        );
        return Some(diagnosis.fix(keep));
    }
    if change.applied.effect != Effect::Ignored {
        return None;
    }
    let replace = Fix::replace("Make the VM again.", cx.resource).caution("That deletes its disks.");
    Some(
        diagnosis
            .fix(Fix::advice("Make the same change inside the guest."))
            .fix(replace),
    )
}
