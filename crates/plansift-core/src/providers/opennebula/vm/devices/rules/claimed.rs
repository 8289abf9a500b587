use super::Case;
use crate::report::Cause;
use crate::sheet::{Draft, Rule};

pub(super) static RULE: Rule = Rule {
    id: "opennebula/claimed-device",
    title: "A block has claimed a device that was attached outside",
    seen: "The refresh adds a disk or NIC to state, and the plan removes it.",
    why: "The read compares neither images nor networks, so a block with only `image_id` or `network_id` fits every \
          device. It takes in one that was attached on the server, or one of the template's that was grown.",
    apply: "Detaches the device. A disk's data is deleted.",
    fix: "Declare the device.",
    versions: "0.3.0 and later",
    issues: &[],
};

pub(super) fn recognise(case: &Case) -> Option<Draft> {
    let (devices, change) = (case.devices, case.change);
    let device = change.device.filter(|_| change.old.is_some() && change.new.is_none())?;
    let noun = change.kind.noun();
    let (title, how) = match (devices.is_inherited(&device), devices.stored_entry(&device)) {
        (true, _) => (
            "was changed outside Terraform",
            "came from the template and was changed on the server, so the provider no longer knows it",
        ),
        (false, None) => ("was attached outside Terraform", "was attached on the server"),
        (false, Some(_)) => return None,
    };
    let draft = case
        .about_device(&RULE)
        .proven(Cause::Drift)
        .title(format!("{} {title}", case.label()));
    let draft = draft.why(format!(
        "This {noun} {how}. The refresh took it into state, where it has no block of its own."
    ));
    Some(
        draft
            .fixes(case.keep_as_read(&format!("To keep the {noun}, declare it.")))
            .fix(case.ignore()),
    )
}
