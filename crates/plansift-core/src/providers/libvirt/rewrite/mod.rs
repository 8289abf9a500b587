//! A domain under the provider from 0.9. Every update shuts it down, defines it afresh from the configuration alone,
//! and starts it if `running` is true.

mod devices;

pub(super) use self::devices::unseen;

use super::domain::{Domain, attribute, leaf};
use super::{REPO, RULE, SMOOTH, records};
use crate::diff::{Difference, differences};
use crate::providers::version::Version;
use crate::report::{Cause, Effect, Fix, Source, Step};
use crate::sheet::{Draft, Missing, Rule, Sheet};
use crate::value::Value;

pub(super) const RULES: &[&Rule] = &[&REDEFINED, &NEW_ID, &READ_BACK, &devices::DROPPED, &devices::STOPPED];

const VERSIONS: &str = "From 0.9.0";

/// The newest release whose source was read.
const NEWEST: Version = Version(0, 9, 7);

static REDEFINED: Rule = Rule {
    id: "libvirt/update-restarts",
    title: "Any update shuts the domain down",
    seen: "A domain is updated in place, even in its description alone.",
    why: "The provider makes every change by defining the domain again.",
    apply: "It asks the guest to shut down, and cuts the power after 30 seconds (5 in early releases). It starts the \
            domain again only if `running` is true. A NIC with no MAC address in the configuration gets a new one.",
    fix: "Apply when the guest may go down.",
    versions: VERSIONS,
    ..RULE
};

static NEW_ID: Rule = Rule {
    id: "libvirt/new-id",
    title: "An update that starts the domain ends in an error",
    seen: "A domain is updated with `running = true`, and the plan keeps its numeric `id`.",
    why: "libvirt numbers a domain anew at each start, and the provider has promised Terraform the old number.",
    apply: "It makes the change, then fails with \"Provider produced inconsistent result after apply\". Whatever depends \
            on the domain is not applied.",
    fix: "Plan and apply again. The change itself has been made.",
    versions: "0.9.1 to 0.9.7, the newest release checked",
    ..RULE
};

static READ_BACK: Rule = Rule {
    id: "libvirt/reads-back-differently",
    title: "libvirt gives back another value than it was given",
    seen: "A NIC's `target.dev`, `os.firmware`, `os.nv_ram`, the machine type or the memory's unit differs.",
    why: "libvirt chooses `vnetN` names and EFI files, expands machine aliases, and converts units.",
    apply: "It restarts the domain, and can fail with an inconsistent result. After a create that fails so, the next plan \
            replaces the tainted domain.",
    fix: "Leave `target.dev` unset. For the others, write the value that libvirt gives back.",
    versions: VERSIONS,
    issues: &[(REPO, 1326), (REPO, 1333)],
};

/// Whether the domain runs before the update and after it.
#[derive(Clone, Copy)]
struct Power {
    before: bool,
    after: bool,
    /// Plan text hides `running` unless it changes.
    certain: bool,
}

pub(super) fn update(domain: &Domain, sheet: &mut Sheet) {
    let power = Power::of(domain);
    sheet.outcome = SMOOTH;
    sheet.outcome.restarts = (power.before || power.certain).then_some(power.before);
    if power.before {
        let grace = grace(domain);
        sheet.step(
            Effect::Restart,
            format!("Asks the guest to shut down, and cuts the power after {grace} seconds."),
        );
    }
    let macs = if domain.macs_change() {
        " A NIC with no MAC address in the configuration gets a new one."
    } else {
        ""
    };
    sheet.step(
        Effect::Update,
        format!("Defines the domain afresh, from the configuration alone.{macs}"),
    );
    if power.after {
        sheet.step(Effect::Update, "Starts the domain.");
    }

    // This provider tells null from false and from empty, and restarts the domain for either.
    for edit in differences(domain.resource.before, domain.resource.after) {
        if !(edit.after.is_unknown() && ["id", "uuid"].contains(&attribute(&edit))) {
            let draft = cause(domain, &edit, sheet);
            let draft = devices::detaches(domain, &edit, effect(draft, &edit, power), sheet);
            sheet.add(draft);
        }
    }
    new_id(domain, power, sheet);
}

/// Why a value reads back otherwise than it was written, where that is libvirt's doing. `edit` goes from what was
/// written to what was read.
pub(super) fn read_back(edit: &Difference) -> Option<&'static str> {
    let names: Vec<_> = edit.path.iter().filter_map(Step::key).collect();
    let (written, read) = (edit.before.str(), edit.after.str());
    Some(match names[..] {
        ["cpu", "mode"] if (written, read) == ("host-model", "custom") => {
            "libvirt expands `host-model` when the domain starts."
        }
        ["devices", "interfaces", "target", "dev"] if read.starts_with("vnet") || read.starts_with("macvtap") => {
            "libvirt names the host's end of a NIC anew at each start."
        }
        ["os", "firmware"] if written == "efi" && read.is_empty() => {
            "libvirt replaces `efi` with the files that it chose."
        }
        ["os", "nv_ram", ..] if !edit.before.is_empty() && read.contains("_VARS") => {
            "libvirt chooses the NVRAM file and its template."
        }
        ["os", "type_machine"] if is_alias(written, read) => "libvirt expands the alias to a full machine type.",
        ["devices", "interfaces", "mac", "address"] if written.eq_ignore_ascii_case(read) => {
            "libvirt writes MAC addresses in lower case."
        }
        _ => return None,
    })
}

fn is_alias(alias: &str, full: &str) -> bool {
    match alias {
        "pc" => full.starts_with("pc-i440fx-"),
        "q35" => full.starts_with("pc-q35-"),
        _ => full
            .strip_prefix(alias)
            .is_some_and(|rest| alias == "virt" && rest.starts_with('-')),
    }
}

fn cause(domain: &Domain, edit: &Difference, sheet: &mut Sheet) -> Draft {
    if let Some(draft) = domain.host_model(edit, sheet) {
        return draft;
    }
    let memory = |side: Value| {
        records::bytes(
            side.get("memory").int()?,
            side.get("memory_unit").text().unwrap_or("KiB"),
        )
    };
    let (before, after) = (domain.resource.before, domain.resource.after);
    if ["memory", "memory_unit"].contains(&attribute(edit))
        && memory(before).is_some()
        && memory(before) == memory(after)
    {
        let draft = domain
            .edit(&READ_BACK, edit)
            .proven(Cause::Computed)
            .echo(attribute(edit) == "memory_unit");
        return draft.why("It is the same amount of memory in another unit.");
    }
    match read_back(&Difference::at(edit.path.clone(), edit.after, edit.before)) {
        Some(why) => {
            sheet.outcome.recurs = None;
            domain
                .edit(&READ_BACK, edit)
                .likely(Cause::Provider)
                .why(why)
                .fix(Fix::advice(READ_BACK.fix))
        }
        None if domain.resource.importing && edit.after.is_null() => domain
            .edit(&REDEFINED, edit)
            .likely(Cause::Computed)
            .why("An import reads every value, libvirt's own too, and the configuration does not have this one."),
        None => domain.edit(&REDEFINED, edit),
    }
}

fn effect(draft: Draft, edit: &Difference, power: Power) -> Draft {
    match (attribute(edit), power.before, power.after) {
        ("running", _, false) => draft
            .effect(Effect::Update)
            .consequence("The domain is shut down, and stays off."),
        ("running", false, true) => draft.effect(Effect::Update).consequence("The domain is started."),
        (_, false, _) => draft
            .effect(Effect::Update)
            .consequence("The stopped domain is defined again with this change."),
        (name, true, starts) => {
            // Nobody expects an edit of mere words, or of how the provider behaves, to take a guest down.
            let needless = [
                "description",
                "title",
                "metadata",
                "autostart",
                "create",
                "update",
                "destroy",
                "running",
            ];
            let (harm, then) = if starts {
                ("restarts", "started again")
            } else {
                ("shuts down", "left off, since `running` is not true")
            };
            let draft = draft
                .effect(Effect::Restart)
                .harm(harm)
                .overshoots(needless.contains(&name) || leaf(edit) == "wait_for_ip" || !starts);
            draft.consequence(format!(
                "The guest is shut down, defined again with this change, and {then}."
            ))
        }
    }
}

fn new_id(domain: &Domain, power: Power, sheet: &mut Sheet) {
    let promised = matches!(domain.resource.after.get("id").bare(), Value::Number(_) | Value::Null);
    if !power.after || !promised {
        return;
    }
    let version = domain.host.version;
    if version.is_some_and(|version| version > NEWEST) {
        sheet.outcome.fails = None;
        return sheet.notes.push(format!(
            "Up to {NEWEST}, such an update ends in an error about `id`. Later releases were not checked."
        ));
    }
    sheet.outcome.fails = Some(true);
    sheet.step(
        Effect::Fails,
        "Stops with \"Provider produced inconsistent result after apply\", for the domain's new `id`.",
    );
    let draft = Draft::new(&NEW_ID, Source::Plan, path!["id"])
        .cause(Cause::Provider, version.is_some() && power.certain)
        .effect(Effect::Fails)
        .title("Apply fails once the domain has started")
        .why(NEW_ID.why)
        .consequence(NEW_ID.apply)
        .fix(Fix::advice(NEW_ID.fix));
    if version.is_some() {
        return sheet.add(draft);
    }
    sheet.add(draft.settled_by(Missing::lock_file().what));
    sheet.need(
        Missing::lock_file(),
        "whether this release fails on the domain's new id",
    );
}

/// How many seconds the guest has to shut down.
fn grace(domain: &Domain) -> i64 {
    let configured = domain
        .resource
        .after
        .get("update")
        .get("shutdown")
        .get("timeout")
        .int()
        .filter(|seconds| *seconds > 0);
    let early = domain.host.version.is_some_and(|version| version <= Version(0, 9, 5));
    configured.unwrap_or(if early { 5 } else { 30 })
}

impl Power {
    fn of(domain: &Domain) -> Self {
        let (before, after) = (domain.resource.before, domain.resource.after);
        // A refresh never reads `running`, so only the XML knows. Only a domain that has run has an `id`.
        let believed = if before.get("running").is_hidden() {
            before.get("id").int().is_some()
        } else {
            before.get("running").is_true()
        };
        let runs = domain.record.map(|xml| xml.child("@id").exists());
        let hidden = after.get("running").is_hidden();
        Self {
            before: runs.unwrap_or(believed),
            after: if hidden {
                believed
            } else {
                after.get("running").is_true()
            },
            certain: !hidden,
        }
    }
}
