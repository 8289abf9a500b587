//! Images.

use super::prelude::*;

pub static NEVER_WRITTEN: Rule = Rule {
    id: "opennebula/image-never-written",
    title: "An image setting that is never updated",
    seen: "An image's `dev_prefix`, `driver`, `format` or `target` is edited.",
    why: "The provider sends these only when it creates the image.",
    apply: "Reports success, and leaves the image as it was. For `target`, the next plan is clean all the same.",
    fix: "Set it with `oneimage update`. Replacing the image loses its data.",
    versions: "All releases",
    issues: &[],
};

/// A new label does not convert the data, so the usual advice is not safe for the format.
pub fn format(case: &Case, verdict: &mut Verdict) {
    let actual = case.object.record.map(|record| record.str("FORMAT"));
    if actual == Some(case.part.after.str()) {
        verdict.dropped = case.source == Source::Server;
    } else if !verdict.fixes.is_empty() {
        let advice =
            "Keep the value that matches the data. For another format, convert the file and declare a new image.";
        verdict.fixes = vec![Fix::advice(advice)];
        verdict
            .avoid
            .push("Do not just set it on the server: that relabels the data without converting it.".to_owned());
    }
}

/// A clone starts with the description of its original, which its own configuration need not give.
pub fn description(case: &Case, verdict: &mut Verdict) {
    let object = case.object;
    let original = object.before("clone_from_image").str();
    if verdict.cause != Cause::Requested || !case.part.after.is_empty() || original.is_empty() {
        return;
    }
    let recorded = object
        .cloud
        .record(&records::IMAGE, original)
        .map(|image| image.node.str("TEMPLATE/DESCRIPTION"));
    let planned = || {
        object
            .cloud
            .resource("opennebula_image", original)?
            .before
            .get("description")
            .text()
    };
    match recorded.or_else(planned) {
        Some(description) if description == case.part.before.str() => {
            verdict.because(
                &plain::DERIVED,
                Cause::Template,
                false,
                "The image took it over from its original.",
            );
        }
        Some(_) => {}
        None => (verdict.proven, verdict.wants) = (false, Some(records::IMAGE.missing(original))),
    }
}

pub fn size(case: &Case, verdict: &mut Verdict) {
    // An image that is made from a file takes that file's size.
    verdict.dropped = case.source == Source::Server && !case.object.before("path").is_empty();
    super::import::unread(case, verdict);
    if case.replaces() && verdict.cause.is_genuine() {
        let advice = "To keep the data, take this edit back and grow the disk of the VM that uses the image instead.";
        verdict.fixes.push(Fix::advice(advice));
    }
}

pub fn in_use(case: &Case, verdict: &mut Verdict) {
    let object = case.object;
    let is_staying = |id: &str| {
        !object
            .cloud
            .resource("opennebula_virtual_machine", id)
            .is_some_and(links::is_deleted)
    };
    let users: Vec<_> = object
        .nodes("VMS/ID")
        .into_iter()
        .filter(|vm| is_staying(vm.text()))
        .collect();
    if case.is_planned() && !case.replaces() && !users.is_empty() {
        let names = some(
            users
                .iter()
                .map(|vm| format!("VM {}", case.show(Value::Text(vm.text()))))
                .collect(),
        );
        verdict.does(
            &plain::IN_USE,
            Effect::Fails,
            format!("Apply fails, because the image is in use by {names}."),
        );
        verdict.evidence = case.quote(object.nodes("VMS"));
    }
}
