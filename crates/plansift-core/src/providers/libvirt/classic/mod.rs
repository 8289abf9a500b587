//! A domain under the provider up to 0.8. Its update starts the domain, swaps the cloud-init ISO, sets autostart and
//! edits DHCP entries. Every other edit in place is dropped.

mod disk;
mod misread;
mod nic;
mod unseen;

pub(super) use self::misread::misread;
pub(super) use self::unseen::unseen;

use super::domain::{Domain, attribute};
use super::{RULE, SMOOTH};
use crate::diff::Difference;
use crate::providers::generic::CHANGE;
use crate::quote;
use crate::report::{Cause, Effect, Fix, Source};
use crate::sheet::{Draft, Parties, Rule, Sheet};
use crate::value::Value;

pub(super) const RULES: &[&Rule] = &[
    &CLOUD_INIT,
    &IGNORED,
    &STARTS,
    &disk::FOLLOWS_VOLUME,
    &misread::GENERATED,
    &misread::NOT_IN_STATE,
    &misread::OTHER_NAME,
    &nic::BRIDGED_NETWORK,
    &unseen::UNSEEN,
];

const VERSIONS: &str = "Up to 0.8";

static IGNORED: Rule = Rule {
    id: "libvirt/edit-ignored",
    title: "An edit in place never reaches the domain",
    seen: "A disk's source, a NIC, the machine type, the boot order or the like changes in an update.",
    why: "The provider's update does not redefine the domain.",
    apply: "It reports success and changes nothing. A value that is read back shows again in the next plan.",
    fix: "Make the same change with `virsh edit`, or replace the domain, which keeps its volumes.",
    versions: VERSIONS,
    ..RULE
};

static STARTS: Rule = Rule {
    id: "libvirt/update-starts-domain",
    title: "An update starts a stopped domain, and never stops one",
    seen: "A domain is updated while it is stopped, or `running` goes to false.",
    why: "The provider's update begins by starting the domain, whatever `running` says.",
    apply: "The domain is running afterwards.",
    fix: "To have it stopped, run `virsh shutdown` after the apply.",
    versions: VERSIONS,
    ..RULE
};

static CLOUD_INIT: Rule = Rule {
    id: "libvirt/cloud-init-swap",
    title: "The cloud-init ISO is swapped",
    seen: "`cloudinit` changes in an update.",
    why: "The configuration names another ISO, or its `libvirt_cloudinit_disk` is replaced.",
    apply: "It puts the new ISO in the drive, and the guest reads it at its next boot. It can neither add nor remove the \
            drive, and fails if asked to.",
    fix: "To add or remove the drive, replace the domain.",
    versions: VERSIONS,
    ..RULE
};

/// The attributes that can force a replacement, for plans that do not say.
pub(super) const FORCING: &[&str] = &[
    "name",
    "description",
    "vcpu",
    "memory",
    "firmware",
    "type",
    "nvram",
    "coreos_ignition",
    "fw_cfg_name",
    "filesystem",
    "disk",
    "graphics",
    "console",
    "cpu",
    "cmdline",
    "tpm",
    "xml",
];

/// The attributes that a refresh reads from the domain, so that an ignored edit shows again.
const READ_BACK: &[&str] = &[
    "machine",
    "arch",
    "emulator",
    "kernel",
    "initrd",
    "cpu",
    "filesystem",
    "disk",
    "network_interface",
];

pub(super) fn update(domain: &Domain, sheet: &mut Sheet) {
    sheet.outcome = SMOOTH;
    starts(domain, sheet);
    let edits = domain.edits();
    for same in edits.chunk_by(|a, b| a.path.get(..2).unwrap_or(&a.path) == b.path.get(..2).unwrap_or(&b.path)) {
        match attribute(&same[0]) {
            "disk" => disk::update(domain, same, sheet),
            "network_interface" => nic::update(domain, same, sheet),
            "running" | "timeouts" => {}
            _ => same.iter().for_each(|edit| setting(domain, edit, sheet)),
        }
    }
    if sheet.steps.is_empty() {
        sheet.step(Effect::None, "Sends nothing to libvirt, and reports success.");
    }
}

fn setting(domain: &Domain, edit: &Difference, sheet: &mut Sheet) {
    let draft = match attribute(edit) {
        "autostart" => {
            sheet.step(Effect::Update, "Sets whether the domain starts with its host.");
            domain
                .edit(&CHANGE, edit)
                .effect(Effect::Update)
                .consequence("It is set in place, with no restart.")
        }
        "qemu_agent" => state_only(domain, edit),
        "cloudinit" => cloud_init(domain, edit, sheet),
        _ => match domain
            .host_model(edit, sheet)
            .or_else(|| misread::other_name(domain, edit))
        {
            Some(draft) if draft.finding.cause == Cause::Unexplained => dropped(domain, draft, true, sheet),
            Some(draft) => harmless_but_back(draft, sheet),
            None => ignored(domain, edit, sheet),
        },
    };
    sheet.add(draft);
}

fn starts(domain: &Domain, sheet: &mut Sheet) {
    let (before, after) = (
        domain.resource.before.get("running"),
        domain.resource.after.get("running"),
    );
    let stopped = match before.text() {
        Some(running) => running == "false",
        None => domain.record.is_some_and(|xml| !xml.child("@id").exists()),
    };
    if stopped {
        sheet.step(Effect::Update, "Starts the domain.");
    }
    let edit = Difference::at(path!["running"], before, after);
    let draft = if after.is_true() && stopped {
        let draft = domain
            .edit(&STARTS, &edit)
            .effect(Effect::Update)
            .title("The domain is started");
        draft.consequence("Apply boots it from its disks as they are.")
    } else if before.is_true() && after.text() == Some("false") {
        let draft = domain
            .edit(&STARTS, &edit)
            .title("The domain should stop, but will not");
        stays_on(domain, draft, sheet).consequence("The provider never stops a domain. The next plan shows this again.")
    } else if stopped {
        let draft = Draft::new(&STARTS, Source::Plan, path!["running"])
            .proven(Cause::Provider)
            .title("The stopped domain is started, though it should stay off")
            .values(domain.cx, Parties::planned(before, after))
            .why(STARTS.why);
        stays_on(domain, draft, sheet).consequence("It boots, and every later plan asks in vain to stop it.")
    } else {
        return;
    };
    sheet.add(draft);
}

fn stays_on(domain: &Domain, draft: Draft, sheet: &mut Sheet) -> Draft {
    sheet.outcome.recurs = Some(true);
    let command = format!(
        "virsh shutdown --domain {}",
        quote::shell(domain.resource.id().unwrap_or_default())
    );
    draft.effect(Effect::Ignored).fix(Fix::shell(
        "Stop it yourself, after any other change has been applied.",
        command,
    ))
}

fn cloud_init(domain: &Domain, edit: &Difference, sheet: &mut Sheet) -> Draft {
    let mut draft = domain.edit(&CLOUD_INIT, edit);
    let has_drive = domain.devices("disk").any(|disk| disk.str("serial") == "cloudinit");
    if edit.after.is_empty() || edit.before.is_empty() && !has_drive {
        sheet.outcome.fails = Some(true);
        sheet.step(
            Effect::Fails,
            "Fails, since it can only change the ISO of a drive that stays.",
        );
        let draft = draft
            .effect(Effect::Fails)
            .consequence("The provider can neither add nor remove the drive, so apply fails.");
        let draft = draft.fix(replace_it(domain));
        if edit.after.is_empty() || domain.record.is_some() {
            return draft;
        }
        return domain.ask(
            draft.likely(Cause::Requested),
            "whether the domain has a cloud-init drive",
            sheet,
        );
    }
    let old_disk = domain.host.resource("libvirt_cloudinit_disk", edit.before.str());
    if let Some(disk) = old_disk.filter(|disk| edit.after.is_unknown() && disk.after.get("id").is_unknown()) {
        draft = draft
            .likely(Cause::Computed)
            .why(format!("It follows `{}`, which is made again.", disk.address));
    }
    sheet.step(Effect::Update, "Puts the new cloud-init ISO in the drive.");
    draft.effect(Effect::Update).consequence(
        "The ISO is swapped in place. The guest reads it at its next boot, and most of cloud-init runs again only for a \
         new instance id.",
    )
}

fn state_only(domain: &Domain, edit: &Difference) -> Draft {
    let draft = domain.edit(&CHANGE, edit).effect(Effect::StateOnly);
    draft.consequence("This only tells the provider how to find addresses, so apply stores it and sends nothing.")
}

fn ignored(domain: &Domain, edit: &Difference, sheet: &mut Sheet) -> Draft {
    dropped(
        domain,
        domain.edit(&IGNORED, edit),
        READ_BACK.contains(&attribute(edit)),
        sheet,
    )
}

/// Completes a finding on an edit that the update drops.
fn dropped(domain: &Domain, draft: Draft, read_back: bool, sheet: &mut Sheet) -> Draft {
    if read_back {
        sheet.outcome.recurs = Some(true);
    }
    let next = if read_back {
        "shows this again"
    } else {
        "looks clean, although the domain is unchanged"
    };
    let draft = draft.effect(Effect::Ignored);
    draft
        .consequence(format!(
            "Apply reports success and changes nothing. The next plan {next}."
        ))
        .fix(by_hand(domain))
        .fix(replace_it(domain))
}

/// Completes a finding on an artefact that the update leaves alone.
fn harmless_but_back(draft: Draft, sheet: &mut Sheet) -> Draft {
    sheet.outcome.recurs = Some(true);
    draft
        .effect(Effect::None)
        .consequence("Nothing is sent, and nothing needs to be. The next plan shows this again.")
}

fn by_hand(domain: &Domain) -> Fix {
    let command = format!(
        "virsh edit --domain {}",
        quote::shell(domain.resource.id().unwrap_or_default())
    );
    Fix::shell("Make the same change in the domain's XML.", command)
        .caution("It takes effect, and the plan sees it, only after the domain has been shut down and started.")
}

fn replace_it(domain: &Domain) -> Fix {
    let command = format!(
        "terraform plan -out=tfplan -replace={}",
        quote::shell(domain.resource.address)
    );
    Fix::shell("Plan to replace the domain, which keeps its volumes.", command)
        .caution("The guest loses power without a shutdown, its NVRAM is deleted, and generated MAC addresses change.")
}

/// The block that the edits are in, before and after. A list's blocks keep their positions in an update.
fn sides<'a>(domain: &Domain<'_, 'a>, edit: &Difference) -> (Value<'a>, Value<'a>) {
    let block = edit.path.get(..2).unwrap_or(&edit.path);
    (domain.resource.before.walk(block), domain.resource.after.walk(block))
}
