//! The blocks that stand for one section of the VM: `os`, `graphics`, `cpumodel`, `raw` and `vmgroup`.

use super::context::OVERRIDE;
use super::edited::{self, NOT_SENT, ONLY_A_NEW_VM};
use super::text::server_has;
use super::{inherited, machine};
use crate::engine::{Change, Context, Diagnosis, Does, Read, Rule, Step, Write};
use crate::providers::opennebula::vm::facts::{is_in_place, machine_template};
use crate::providers::opennebula::vm::template::Template;
use crate::report::{Cause, Fix, Source};

pub(super) static PASSWORD: Rule = Rule {
    id: "opennebula/console-password",
    title: "The console password is never read back",
    seen: "`graphics.passwd` is planned as added, on every plan.",
    why: "The read fills in `graphics` without it.",
    apply: "Writes the same password again.",
    fix: "Ignore that one argument.",
    versions: "1.4.0 and later",
    check: password,
    ..Rule::PLAIN
};

static DROPPED_KEY: Rule = NOT_SENT.checked_by(|change, cx| Some(edited::plain(change, cx)));
static SECOND_VALUE: Rule = OVERRIDE.checked_by(|change, cx| Some(edited::plain(change, cx)));

/// The arguments that the server drops from an update of a section that it has.
const DROPPED: [&str; 5] = ["port", "random_passwd", "firmware_secure", "kernel_ds", "initrd_ds"];

/// The lengths to which the server cuts a VNC password and a SPICE one.
const PASSWORD_LENGTHS: [usize; 2] = [8, 59];

pub(super) fn step(change: &Change, cx: &Context) -> Option<Step> {
    let argument = change.leaf();
    // A computed argument of a new block is unknown because nobody set it.
    if change.after.is_unknown() && ["port", "uuid"].contains(&argument) {
        return Some(Step::remark());
    }
    if matches!(change.write(cx), Write::Never) {
        return None;
    }
    if change.removes_block() {
        return Some(removal(change, cx));
    }
    if let Some(step) = machine::step(change, cx) {
        return Some(step);
    }
    if is_unread_password(change, cx) {
        return Some(
            Step::unlisted(
                Does::Update,
                "Apply writes the password, and the next plan shows it again.",
            )
            .in_call()
            .recurs(true),
        );
    }
    let is_read = change.row.read_on(cx) != Read::Never;
    let is_new = cx.before(change.attribute()).is_empty();
    if (is_new || !is_read) && server_has(change, change.after) == Some(true) {
        return None;
    }
    let has_section = if cx.record.is_some() {
        machine_template(cx).child(change.row.element).exists()
    } else {
        !is_new || !is_read
    };
    if has_section && DROPPED.contains(&argument) {
        let step = Step::ignoring("the server drops this key from an update", is_read, cx);
        return Some(step.in_call().told_by(&DROPPED_KEY).fixes([Fix::advice(ONLY_A_NEW_VM)]));
    }
    if is_new && change.element.exists() && ["os", "graphics"].contains(&change.attribute()) {
        let advice = "Add the block with the values that the VM has now, and apply. Then change them, and apply again.";
        let step = Step::ignoring(
            "the VM already has another value, and the server keeps that one",
            is_read,
            cx,
        );
        return Some(step.in_call().told_by(&SECOND_VALUE).fixes([Fix::advice(advice)]));
    }
    None
}

fn removal(change: &Change, cx: &Context) -> Step {
    let part = format!("the `{}` section", change.row.element);
    let consequence = format!(
        "Apply erases the VM's `{}` section, which is felt at the next boot.",
        change.row.element
    );
    if inherited::is_inherited(change, cx) != Some(false) {
        return inherited::erase(part, consequence);
    }
    if change.is_drift() {
        return inherited::erase(part, consequence).fixes(inherited::keep(change, cx));
    }
    Step::unlisted(Does::Update, consequence).in_call()
}

fn is_unread_password(change: &Change, cx: &Context) -> bool {
    change.leaf() == "passwd" && change.before.is_empty() && change.row.read_on(cx) != Read::Never
}

/// Whether a new VM gets a console password that later plans will show as added.
pub(crate) fn never_read_password(template: &Template, cx: &Context) -> bool {
    let password = cx.after("graphics").at(0).get("passwd");
    let is_set = !password.is_empty() && (password.holds_secret() || !password.is_hidden());
    is_set
        && template
            .section_value("graphics", "GRAPHICS", "type")
            .is_none_or(str::is_empty)
}

fn password(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.source == Source::Refresh && change.leaf() == "passwd" {
        return Some(Diagnosis::proven(Cause::Provider, "The provider never reads the password back.").derived());
    }
    if !is_in_place(change, cx) || !is_unread_password(change, cx) || matches!(change.write(cx), Write::Never) {
        return None;
    }
    let held = change.element.text();
    let is_cut_from = |text: &str| {
        PASSWORD_LENGTHS
            .iter()
            .any(|length| text.chars().take(*length).eq(held.chars()))
    };
    let is_set = cx
        .record
        .and(change.after.text())
        .map(|text| held == text || is_cut_from(text));
    let diagnosis = match is_set {
        Some(true) => {
            let ignore = Fix::ignore_changes(
                &["graphics[0].passwd"],
                "any later change of the password in the configuration",
            );
            let why = "The VM already has this password. The provider never reads it back.";
            Diagnosis::proven(Cause::Provider, why).equivalent().fix(ignore)
        }
        Some(false) => Diagnosis::proven(
            Cause::Requested,
            "The configuration asks for a password that the VM does not have.",
        ),
        // Plan text withholds the password, so there the VM's having one at all is the best sign.
        None if change.element.exists() => Diagnosis::likely(
            Cause::Provider,
            "The VM has a password, and the provider never reads it back.",
        ),
        None => {
            let why = "The provider never reads the password back, so a new one and the same one look alike in a plan.";
            Diagnosis::likely(Cause::Unexplained, why)
        }
    };
    Some(diagnosis)
}
