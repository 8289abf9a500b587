//! The blocks that stand for one section of the VM: `os`, `graphics`, `cpumodel`, `raw` and `vmgroup`.

use super::context::{OVERRIDE, ignored};
use super::single::{EDITED, NOT_SENT, escaped, not_sent};
use super::{Edit, Stage, Subject, inherited, is_mangled};
use crate::diff::changed_keys;
use crate::providers::opennebula::common::key;
use crate::providers::opennebula::vm::scene::Scene;
use crate::providers::opennebula::vm::since;
use crate::quote;
use crate::report::{Cause, Effect, Fix, Source};
use crate::sheet::{Draft, Parties, Rule};
use crate::value::{Node, Value};

pub(super) const RULES: &[&Rule] = &[&PASSWORD];

pub(super) static PASSWORD: Rule = Rule {
    id: "opennebula/console-password",
    title: "The console password is never read back",
    seen: "`graphics.passwd` is planned as added, on every plan.",
    why: "The read fills in `graphics` without it.",
    apply: "Writes the same password again.",
    fix: "Ignore that one argument.",
    versions: "1.4.0 and later",
    issues: &[],
};

/// A block and its section in the record.
#[derive(Clone, Copy)]
pub(super) struct Section {
    pub attribute: &'static str,
    pub element: &'static str,
}

pub(super) const SECTIONS: [Section; 5] = [
    Section {
        attribute: "os",
        element: "OS",
    },
    Section {
        attribute: "graphics",
        element: "GRAPHICS",
    },
    Section {
        attribute: "cpumodel",
        element: "CPU_MODEL",
    },
    Section {
        attribute: "raw",
        element: "RAW",
    },
    Section {
        attribute: "vmgroup",
        element: "VMGROUP",
    },
];

/// The arguments whose value the server chooses, or spells in its own way.
pub(super) const SERVERS_OWN: [&str; 7] = [
    "uuid",
    "port",
    "passwd",
    "random_passwd",
    "firmware_secure",
    "kernel_ds",
    "initrd_ds",
];

/// The arguments that the server drops from an update of a section that it has.
const DROPPED: [&str; 5] = ["port", "random_passwd", "firmware_secure", "kernel_ds", "initrd_ds"];

impl Section {
    pub fn named(attribute: &str) -> Option<Self> {
        SECTIONS.into_iter().find(|section| section.attribute == attribute)
    }

    pub fn recorded<'a>(self, scene: &Scene<'a>) -> Option<Node<'a>> {
        scene.machine_template().map(|template| template.child(self.element))
    }

    /// The provider never reads a section that the template also had, even where the configuration overrides it.
    pub fn is_read(self, scene: &Scene) -> bool {
        ["raw", "vmgroup"].contains(&self.attribute)
            || !scene.resource.before.get("template_section_names").has(self.element)
    }

    /// Whether a block holds just what the template gives; `None` when the inputs do not say.
    pub fn is_the_templates(self, scene: &Scene, block: Value) -> Option<bool> {
        let mut compared = block
            .entries()
            .iter()
            .filter(|(argument, value)| !value.is_zero() && !SERVERS_OWN.contains(argument));
        compared.try_fold(true, |all, (argument, value)| {
            let given = scene.template.section_value(self.attribute, self.element, argument)?;
            Some(
                all && (given.eq_ignore_ascii_case(value.str())
                    || given.is_empty() && (*argument, value.str()) == ("keymap", "en-us")),
            )
        })
    }
}

pub(super) fn edits(scene: &Scene, attribute: &str) -> Option<Vec<Edit>> {
    let section = Section::named(attribute)?;
    let (before, after) = scene.sides(attribute);
    if after.is_unknown() {
        return None;
    }
    if after.is_empty() {
        return Some(vec![removal(scene, section)]);
    }
    let (old, new) = (before.at(0), after.at(0));
    // A computed argument of a new block is unknown because nobody set it.
    let is_asked = |argument: &str| !new.get(argument).is_unknown() || !["port", "uuid"].contains(&argument);
    let changed = changed_keys(old, new).filter(|argument| is_asked(argument));
    Some(
        changed
            .map(|argument| edit(scene, section, argument, before.is_empty()))
            .collect(),
    )
}

/// The release from which the provider sends the block, if this one does not.
fn sent_since(scene: &Scene, section: Section) -> Option<&'static str> {
    match section.attribute {
        "cpumodel" => (scene.version < since::CPU_MODEL).then_some("1.4.0"),
        _ => (scene.version < since::UPDATECONF).then_some("0.4.0"),
    }
}

fn removal(scene: &Scene, section: Section) -> Edit {
    let attribute = section.attribute;
    let subject = Subject::new(scene, path![attribute], None);
    let start = |rule| {
        let draft = Draft::new(rule, Source::Plan, path![attribute])
            .values(scene.cx, Parties::planned(subject.before.at(0), Value::Null));
        draft
            .title(format!("The `{attribute}` block is removed"))
            .evidence(section.recorded(scene).and_then(|node| scene.cx.quote(node, &[])))
    };
    let may_be_inherited = attribute != "raw" && scene.forgets_inheritance("template_section_names");
    let template_has = if may_be_inherited {
        section.is_the_templates(scene, subject.before.at(0))
    } else {
        Some(false)
    };
    let just_appeared = scene.resource.stored().get(attribute).is_empty();
    let draft = match inherited::removal(start(&inherited::RULE), &subject, template_has, &format!("the `{}` section", section.element)) {
        // The configuration cannot have had a block that state lacked until this refresh.
        Some(draft) if template_has.is_none() && just_appeared => {
            draft.likely(Cause::Template).why("State had no such block until this refresh, so the VM most likely inherited it, and the provider has no note of that.")
        }
        Some(draft) => draft,
        None if just_appeared => {
            let draft = start(&EDITED).proven(Cause::Drift).why("It was added on the server, and the configuration does not have it.");
            draft.destroys(crate::report::Loss::Settings).harm(format!("erases the `{}` section of", section.element))
        }
        None => start(&EDITED).proven(Cause::Requested).why("The block is no longer in the configuration.").effect(Effect::Update),
    };
    let keep = (draft.finding.cause != Cause::Requested).then(|| {
        [
            copy_block(scene, attribute, subject.before.at(0)),
            Some(inherited::ignore(attribute)),
        ]
    });
    let draft = draft.fixes(keep.into_iter().flatten().flatten());
    match sent_since(scene, section) {
        Some(_) => Edit::without_call(
            draft
                .effect(Effect::Ignored)
                .consequence("This provider never sends it, so the VM keeps the section."),
        )
        .recurs(section.is_read(scene)),
        None => Edit::at(
            Stage::Configure,
            draft.consequence(format!(
                "Apply erases the VM's `{}` section, which is felt at the next boot.",
                section.element
            )),
        ),
    }
}

/// The block as state has it, with every argument that would otherwise be planned away or take a default.
fn copy_block(scene: &Scene, attribute: &str, block: Value) -> Option<Fix> {
    let kept = block.entries().iter().filter(|(argument, value)| {
        ["boot", "keymap"].contains(argument) || !value.is_zero() && !["uuid", "port"].contains(argument)
    });
    let literal = |value: Value| {
        if value.is_null() {
            Some(quote::hcl(""))
        } else {
            scene.cx.literal(value)
        }
    };
    let arguments: Vec<_> = kept
        .map(|(argument, value)| Some((*argument, literal(*value)?)))
        .collect::<Option<_>>()?;
    // Plan text leaves out the arguments that are empty, and an empty keymap is planned as its default.
    let exact = !scene.cx.plan.from_text && !arguments.contains(&("keymap", quote::hcl("")));
    exact.then(|| {
        Fix::hcl(
            "To keep it, write it in the configuration.",
            quote::block(attribute, &arguments),
        )
    })
}

fn edit(scene: &Scene, section: Section, argument: &str, is_new: bool) -> Edit {
    let recorded = section.recorded(scene);
    let subject = Subject::new(
        scene,
        path![section.attribute, 0, argument],
        recorded.map(|node| key(node, argument)),
    );
    let is_read = section.is_read(scene);
    let exists = recorded.map_or(!is_new || !is_read, |node| node.exists());
    let only_a_new_vm =
        Fix::advice("Only a new VM takes this value. Undo the edit, or save the VM's data and replace it.");
    if section.attribute == "vmgroup" {
        let draft = subject.genuine(&NOT_SENT).effect(Effect::Ignored).fix(only_a_new_vm);
        return Edit::without_call(draft.consequence("The provider never sends it, so the VM stays in its group and role, and the next plan shows the change again.")).recurs(true);
    }
    if let Some(release) = sent_since(scene, section) {
        return not_sent(&subject, release, is_read);
    }
    if argument == "passwd" && subject.before.is_empty() && is_read {
        return Edit::at(Stage::Configure, password(&subject)).recurs(true);
    }
    let next_boot = "Apply writes it without a restart. The VM feels it at its next boot.";
    let merges = is_new && ["os", "graphics"].contains(&section.attribute);
    let (draft, recurs) = match subject.element.filter(|element| element.exists()) {
        _ if (is_new || !is_read) && subject.server_has(subject.after) == Some(true) => (
            subject.already_there(
                &EDITED,
                "State does not have it, because the provider did not read this section.",
            ),
            false,
        ),
        _ if let Some(draft) = escaped(&subject) => (draft, is_read),
        _ if exists && DROPPED.contains(&argument) => {
            let draft = subject.genuine(&NOT_SENT).fix(only_a_new_vm);
            let dropped = "The server drops this key from an update.";
            (
                if is_read {
                    draft
                        .effect(Effect::Ignored)
                        .consequence(format!("{dropped} The next plan shows the change again."))
                } else {
                    ignored(draft, dropped)
                },
                is_read,
            )
        }
        Some(_) if merges => {
            let fix = Fix::advice(
                "Add the block with the values that the VM has now, and apply. Then change them, and apply again.",
            );
            (
                ignored(
                    subject.genuine(&OVERRIDE),
                    "The VM already has another value. The provider sends both, and the server keeps the old one.",
                )
                .fix(fix),
                is_read,
            )
        }
        _ => (
            subject.genuine(&EDITED).consequence(next_boot),
            is_read && is_mangled(subject.after.str()),
        ),
    };
    Edit::at(Stage::Configure, draft).recurs(recurs)
}

fn password(subject: &Subject) -> Draft {
    // The server cuts a VNC password to 8 characters, and a SPICE one to 59.
    let cut = |length| {
        subject
            .after
            .text()
            .map(|text| text.chars().take(length).collect::<String>())
    };
    let is_set = subject.element.zip(subject.after.text()).map(|(element, text)| {
        element.text() == text
            || [8, 59]
                .into_iter()
                .any(|length| cut(length).as_deref() == Some(element.text()))
    });
    let draft = subject
        .draft(&PASSWORD)
        .effect(Effect::Update)
        .consequence("Apply writes the password, and the next plan shows it again.");
    let ignore = Fix::ignore_changes(
        &["graphics[0].passwd"],
        "any later change of the password in the configuration",
    );
    match is_set {
        Some(true) => draft
            .proven(Cause::Provider)
            .effect(Effect::None)
            .why("The VM already has this password. The provider never reads it back.")
            .fix(ignore),
        Some(false) => draft
            .proven(Cause::Requested)
            .why("The configuration asks for a password that the VM does not have."),
        // Plan text withholds the password, so there the VM's having one at all is the best sign.
        None if subject.element.is_some_and(|element| element.exists()) => draft
            .likely(Cause::Provider)
            .why("The VM has a password, and the provider never reads it back."),
        None => subject
            .scene
            .asks_for_record(draft.why(
                "The provider never reads the password back, so a new one and the same one look alike in a plan.",
            )),
    }
}
