//! Settings that came from the template, and that the provider takes for the user's.

use crate::engine::{Change, Compared, Context, Diagnosis, Does, Harm, Rule, Step};
use crate::providers::opennebula::releases::REPO;
use crate::providers::opennebula::vm::facts::is_in_place;
use crate::providers::opennebula::vm::server;
use crate::providers::opennebula::vm::template::Template;
use crate::quote;
use crate::report::{Cause, Fix, Source};
use crate::value::Value;

pub(super) static RULE: Rule = Rule {
    id: "opennebula/inherited-setting",
    title: "A setting from the template is taken for the user's",
    seen: "The plan removes `os`, `graphics`, `cpumodel`, `description` or a scheduling rule that the configuration never had, and \
           the template has it.",
    why: "The provider leaves out of state only what it noted as inherited when it made the VM. An old provider noted nothing, and \
          neither does an import.",
    apply: "Erases the setting from the VM. A lost section is felt at the next boot.",
    fix: "Copy the values into the configuration, or ignore them.",
    versions: "Single values: 0.4.0 to 0.5.2. Any setting: since 1.1.1, on a VM that an older provider made or that was imported",
    issues: &[(REPO, 330), (REPO, 377)],
    check,
};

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

const NOTES: [&str; 3] = ["description", "sched_requirements", "sched_ds_requirements"];
const SECTIONS: [&str; 4] = ["os", "graphics", "cpumodel", "vmgroup"];

const KEEP: &str = "To keep it, write it in the configuration.";

/// Whether what a plan removes, or a refresh finds, is just what the template gives, with no note of that in state.
/// `None` when the inputs do not say.
pub(super) fn is_inherited(change: &Change, cx: &Context) -> Option<bool> {
    let (value, other) = if change.is_planned() {
        (change.before, change.after)
    } else {
        (change.after, change.before)
    };
    let template = Template::of(cx);
    let attribute = change.attribute();
    if NOTES.contains(&attribute) && other.is_empty() && template.is_forgotten("template_tags", cx) {
        // The server expands the variables in a scheduling rule.
        return template
            .value(attribute)
            .map(|given| given == value.str() || given.contains('$'));
    }
    if !SECTIONS.contains(&attribute)
        || !change.is_block()
        || !other.is_null()
        || !template.is_forgotten("template_section_names", cx)
    {
        return Some(false);
    }
    let mut is_same = true;
    for (argument, value) in value
        .entries()
        .iter()
        .filter(|(argument, value)| !value.is_zero() && !SERVERS_OWN.contains(argument))
    {
        let given = template.section_value(attribute, change.row.element, argument)?;
        let is_default = match *argument {
            "keymap" => value.str() == "en-us",
            "machine" => server::may_have_chosen(value.str(), cx),
            _ => false,
        };
        is_same &= given.is_empty() && is_default || given.eq_ignore_ascii_case(value.str());
    }
    Some(is_same)
}

/// The step that removes a setting which the user never asked to lose.
pub(super) fn erase(part: impl Into<String>, consequence: impl Into<String>) -> Step {
    Step::unlisted(Does::Harm(Harm::erase_settings(part)), consequence).in_call()
}

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.source == Source::Refresh {
        return refreshed(change, cx);
    }
    if !is_in_place(change, cx) {
        return None;
    }
    let template = Template::of(cx);
    let attribute = change.attribute();
    let diagnosis = match is_inherited(change, cx) {
        Some(false) => return None,
        Some(true) => {
            let why = format!(
                "The VM inherited this from template {}. The provider has no note of that, and plans to remove what \
                 the configuration does not mention.",
                template.id.unwrap_or("(no id)")
            );
            Diagnosis::proven(Cause::Template, why)
        }
        // The configuration cannot have had a block that state lacked until this refresh.
        None if change.is_block() && cx.resource.stored().get(attribute).is_empty() => {
            let why = "State had no such block until this refresh, so the VM most likely inherited it, and the \
                       provider has no note of that.";
            template.ask(Diagnosis::likely(Cause::Template, why), cx)
        }
        None => {
            let why = "Either the VM inherited this and the provider takes it for yours, or you removed it from the \
                       configuration. The two look the same in a plan.";
            template.ask(Diagnosis::likely(Cause::Unexplained, why), cx)
        }
    };
    let diagnosis = diagnosis.fixes(keep(change, cx));
    if change.is_block() {
        return Some(diagnosis.title(format!("The `{attribute}` block is removed")));
    }
    let compared = Compared::planned(change.before, change.after).server(change.server);
    let compared = compared.template(template.value(attribute).map(Value::Text));
    Some(
        diagnosis
            .title(format!("`{attribute}` is removed"))
            .values(change, cx, compared),
    )
}

fn refreshed(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let diagnosis = |is_proven| {
        Diagnosis::new(
            Cause::Template,
            is_proven,
            "The VM inherited it, and the provider now reads it.",
        )
        .derived()
    };
    // The provider would have read the section before, unless it is newer than the state.
    let is_upgraded = cx.resource.stored().get("template_section_names").is_null();
    match is_inherited(change, cx) {
        Some(true) => Some(diagnosis(true)),
        None if change.is_block() && is_upgraded => Some(Template::of(cx).ask(diagnosis(false), cx).echo(true)),
        _ => None,
    }
}

/// The two ways to keep what a plan removes.
pub(super) fn keep(change: &Change, cx: &Context) -> impl Iterator<Item = Fix> {
    let copy = if change.is_block() {
        copy_block(change, cx)
    } else {
        Fix::keep_value(KEEP, change, cx)
    };
    let ignore = Fix::ignore_changes(
        &[change.attribute()],
        "every later edit to it, in the configuration or on the server",
    );
    copy.into_iter().chain([ignore])
}

/// The block as state has it, with every argument that would otherwise be planned away or take a default.
fn copy_block(change: &Change, cx: &Context) -> Option<Fix> {
    let mut arguments = Vec::new();
    for &(argument, value) in change.before.entries() {
        let has_default = ["boot", "keymap"].contains(&argument);
        if has_default || !value.is_zero() && !["uuid", "port"].contains(&argument) {
            let value = if value.is_null() { Value::Text("") } else { value };
            arguments.push((argument, cx.literal(value)?));
        }
    }
    // Plan text leaves out the arguments that are empty, and an empty keymap is planned as its default.
    let is_exact = !cx.plan.from_text && !change.is_secret(cx) && !arguments.contains(&("keymap", quote::hcl("")));
    is_exact.then(|| Fix::add_block(KEEP, change.attribute(), &arguments))
}
