//! An object's owner and group.

use super::prelude::*;

pub static GROUP_REMOVED: Rule = Rule {
    id: "opennebula/object-group-removed",
    title: "`group` is removed from the configuration",
    seen: "`group` goes from a name to nothing.",
    why: "The provider looks up the empty name. For a template it takes group 0 instead, and for a network it changes \
          nothing.",
    apply: "Fails, or hands a template to the administrators' group.",
    fix: "Name the group that the object should have.",
    versions: "",
    issues: &[],
};

pub fn group(case: &Case, verdict: &mut Verdict) {
    if case.source == Source::Server {
        let command = format!(
            "{} {}",
            case.object.command("chgrp"),
            quote::shell(case.part.after.str())
        );
        verdict.fixes = vec![Fix::shell("Move it back to the configured group.", command)];
    }
    if !case.is_planned() || !case.part.after.is_empty() {
        return;
    }
    let (effect, consequence) = match case.object.model.kind.root {
        "VNET" => (Effect::StateOnly, "The network stays in its present group."),
        "VMTEMPLATE" => (
            Effect::Update,
            "The provider hands the template to group 0, the administrators.",
        ),
        _ => (
            Effect::Fails,
            "The provider looks for a group with an empty name, and apply fails.",
        ),
    };
    verdict.does(&GROUP_REMOVED, effect, consequence);
    let present = case.object.cloud.cx.literal(case.part.before);
    verdict
        .fixes
        .extend(present.map(|name| Fix::hcl("Keep the group in the configuration.", format!("group = {name}"))));
}

/// The attributes are read-only, but they change only when somebody hands the object over.
pub fn moved(case: &Case, verdict: &mut Verdict) {
    let (Source::Refresh, false) = (case.source, case.part.before.is_null()) else {
        return;
    };
    let why = "The object was handed over on the server, or its owner or group was renamed.";
    verdict.because(&plain::OUTSIDE, Cause::Drift, true, why);
    let name = if case.name() == "uid" { "uname" } else { "gname" };
    verdict.echo = case.name().ends_with("id") && case.object.resource.stored().get(name) != case.object.before(name);
}
