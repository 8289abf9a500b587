//! `tags`, and `tags_all`, which adds the provider's default tags to them.

use super::single::{EDITED, escaped};
use super::{Edit, Stage, Subject, is_mangled, sections};
use crate::diff::{changed_keys, equal_but_for_zeros};
use crate::providers::opennebula::REPO;
use crate::providers::opennebula::common::key;
use crate::providers::opennebula::vm::scene::Scene;
use crate::providers::opennebula::vm::since;
use crate::report::{Cause, Effect, Fix};
use crate::sheet::{Draft, Rule};

pub(super) const RULES: &[&Rule] = &[&MIRROR, &RESERVED, &UNKNOWN];

pub(super) static MIRROR: Rule = Rule {
    id: "opennebula/vm-all-tags",
    title: "`tags_all` follows `tags` and the default tags",
    seen: "`tags_all` repeats a change of `tags`, or the refresh adds the default tags to it, or `default_tags` follows the provider block.",
    why: "Both are the provider's own books. It reads the default tags one refresh late.",
    apply: "Nothing beyond the change that it mirrors.",
    fix: "None is needed.",
    versions: "1.0.0 and later",
    issues: &[],
};

static RESERVED: Rule = Rule {
    id: "opennebula/reserved-tag",
    title: "A tag has a name that the server reserves",
    seen: "A tag such as `MEMORY_MAX` or `CPU_COST` is planned as added, or is edited.",
    why: "When it makes the VM, the server moves such a name out of the user template, where alone the provider reads and writes tags.",
    apply: "Writes a copy that has no effect. The plan then looks clean, whatever the VM has.",
    fix: "None is needed if the VM has the value. Otherwise only a new VM takes it.",
    versions: "1.2.1 and later; before that, the refresh fails",
    issues: &[(REPO, 425)],
};

static UNKNOWN: Rule = Rule {
    id: "opennebula/unknown-tags",
    title: "Tags that are known only after apply make it fail",
    seen: "`tags` is \"known after apply\", as with `timestamp()`, while `tags_all` is planned without them.",
    why: "The provider plans `tags_all` as if the unknown tags were not there, and Terraform refuses the different answer that it gives later.",
    apply: "Fails with \"inconsistent final plan\" before any call.",
    fix: "Give tags only values that are known when planning.",
    versions: "1.0.0 and later",
    issues: &[],
};

pub(super) fn edits(scene: &Scene, attribute: &str) -> Vec<Edit> {
    let ((before, after), tags) = (scene.sides(attribute), scene.sides("tags"));
    if after.is_unknown() {
        return vec![unknown(&Subject::new(scene, path![attribute], None), attribute)];
    }
    let changed = changed_keys(before, after);
    let edit = |tag: &str| {
        let subject = Subject::new(
            scene,
            path![attribute, tag],
            scene.user_template().map(|notes| key(notes, tag)),
        );
        let mirrors = attribute == "tags_all" && !equal_but_for_zeros(tags.0.get(tag), tags.1.get(tag));
        match () {
            () if mirrors => Edit::at(Stage::Notes, mirror(subject.draft(&MIRROR))),
            () if subject.after.is_unknown() && !scene.sides("tags_all").1.holds_unknown() => {
                unknown(&subject, attribute)
            }
            () => one(&subject, attribute, tag),
        }
    };
    changed.map(edit).collect()
}

fn mirror(draft: Draft) -> Draft {
    draft
        .proven(Cause::Computed)
        .effect(Effect::None)
        .echo(true)
        .why("It repeats the change to `tags`.")
}

fn unknown(subject: &Subject, attribute: &str) -> Edit {
    let scene = subject.scene;
    if attribute == "tags_all" {
        return Edit::at(Stage::Notes, mirror(subject.draft(&MIRROR)));
    }
    let draft = subject
        .draft(&UNKNOWN)
        .likely(Cause::Requested)
        .effect(Effect::Update)
        .title("`tags` is known only after apply");
    let draft = draft.why("A tag holds a value that Terraform cannot work out while it plans.");
    if scene.version < since::TEMPLATE_TAGS || scene.sides("tags_all").1.is_unknown() {
        return Edit::at(Stage::Notes, draft.consequence("Apply writes the tags.")).recurs(None);
    }
    let fix = Fix::advice(
        "Use a value that is known when planning, such as `plantimestamp()` or a variable, or apply what the tag depends on first.",
    );
    Edit::at(Stage::Replan, draft.fix(fix)).refused(
        "the provider planned `tags_all` without these tags, and Terraform reports an \"inconsistent final plan\"",
    )
}

fn one(subject: &Subject, attribute: &str, tag: &str) -> Edit {
    let scene = subject.scene;
    if sections::is_reserved_value(tag) && !subject.after.is_empty() {
        let real = Subject::new(
            scene,
            subject.path.clone(),
            scene.machine_template().map(|template| key(template, tag)),
        );
        let draft = match real.server_has(real.after) {
            Some(true) => real.already_there(
                &RESERVED,
                "The server moved it to where the provider does not look for tags.",
            ),
            known => {
                let draft = real
                    .draft(&RESERVED)
                    .effect(Effect::Ignored)
                    .why("The server takes this name from the tags only when it makes the VM.");
                let draft = draft.consequence("Apply writes a copy that has no effect, and the next plan looks clean.");
                if known.is_some() {
                    draft.proven(Cause::Requested)
                } else {
                    scene.asks_for_record(draft)
                }
            }
        };
        return Edit::at(Stage::Notes, draft);
    }
    // The refresh adds a default tag to `tags_all` one plan late, which is no outside change.
    let settling = attribute == "tags_all" && !scene.resource.stored().get(attribute).has(tag);
    let draft = match subject.server_has(subject.after) {
        Some(true) if subject.before.is_null() => {
            subject.already_there(&EDITED, "The provider reads only the tags that state lists.")
        }
        _ if let Some(draft) = escaped(subject) => draft,
        known if settling => subject
            .draft(&EDITED)
            .cause(Cause::Requested, known.is_some())
            .effect(Effect::Update)
            .why("The provider block's `default_tags` asks for it.")
            .consequence("Apply writes the tag in place."),
        _ if subject.after.is_empty() && scene.version < since::MATCHING => subject
            .genuine(&EDITED)
            .effect(Effect::Ignored)
            .consequence("This provider leaves a removed tag on the VM."),
        _ => subject.genuine(&EDITED).consequence("Apply writes the tag in place."),
    };
    Edit::at(Stage::Notes, draft).recurs(is_mangled(subject.after.str()))
}
