//! Settings that came from the template, and that the provider takes for the user's.

use super::Subject;
use super::single::adopt;
use crate::providers::opennebula::REPO;
use crate::report::{Cause, Fix, Loss};
use crate::sheet::{Draft, Rule};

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
};

/// The removal of `description` or of a scheduling rule, unless it is plainly the user's.
pub(super) fn value(subject: &Subject, attribute: &str) -> Option<Draft> {
    let scene = subject.scene;
    if !subject.after.is_empty() || !scene.forgets_inheritance("template_tags") {
        return None;
    }
    let template = scene.template.value(attribute);
    // The server expands the variables in a scheduling rule.
    let has = template.map(|value| value == subject.before.str() || value.contains('$'));
    let draft = removal(
        subject.draft_with(&RULE, template),
        subject,
        has,
        &format!("`{attribute}`"),
    )?;
    let draft = draft.consequence("Apply erases it from the VM.");
    Some(
        draft
            .fixes(adopt(subject, attribute, "To keep it, write it in the configuration."))
            .fix(ignore(attribute)),
    )
}

/// Completes the finding for a removal, given whether the template has what is removed. Nothing if it does not.
pub(super) fn removal(draft: Draft, subject: &Subject, template_has: Option<bool>, what: &str) -> Option<Draft> {
    let draft = draft.destroys(Loss::Settings).harm(format!("erases {what} of"));
    let template = subject.scene.template.id.unwrap_or_default();
    match template_has {
        Some(false) => None,
        Some(true) => Some(draft.proven(Cause::Template).why(format!("The VM inherited this from template {template}. The provider has no note of that, and plans to remove what the configuration does not mention."))),
        None => Some(subject.scene.asks_for_template(draft.why("Either the VM inherited this and the provider takes it for yours, or you removed it from the configuration. The two look the same in a plan."))),
    }
}

pub(super) fn ignore(attribute: &str) -> Fix {
    Fix::ignore_changes(
        &[attribute],
        "every later edit to it, in the configuration or on the server",
    )
}
