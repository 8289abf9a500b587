//! The devices that a new definition leaves out: those that the plan removes, and those that it never knew.

use rustc_hash::FxHashSet;

use super::VERSIONS;
use crate::diff::Difference;
use crate::providers::libvirt::domain::{Domain, attribute};
use crate::providers::libvirt::{RULE, records};
use crate::quote;
use crate::report::{Action, Cause, Device, DeviceKind, Effect, Fate, Fix, Loss, Source, Step};
use crate::sheet::{Draft, Parties, Rule, Sheet};
use crate::value::{Node, Value};

pub(super) static DROPPED: Rule = Rule {
    id: "libvirt/device-dropped",
    title: "A device that was added by hand vanishes at the next update",
    seen: "The domain's XML has a disk, NIC, host device or file system that the configuration lacks. The plan has no line for it.",
    why: "A refresh reads only the devices that state already lists.",
    apply: "Any update defines the domain from the configuration alone, which detaches the device. A disk's volume stays.",
    fix: "Add the device to `devices` before you apply anything else to the domain.",
    versions: VERSIONS,
    ..RULE
};

pub(super) static STOPPED: Rule = Rule {
    id: "libvirt/stopped-unseen",
    title: "The domain is stopped, and the plan does not know",
    seen: "`running` is true, and the XML is that of a stopped domain.",
    why: "A refresh never reads whether the domain runs.",
    apply: "Nothing, unless the domain is updated for another reason, which starts it.",
    fix: "Start it with `virsh start`.",
    versions: VERSIONS,
    ..RULE
};

/// Each list of `devices` that libvirt never adds to by itself, with its element in the XML and its name in words.
const KINDS: &[(&str, &str, &str)] = &[
    ("disks", "disk", "disk"),
    ("interfaces", "interface", "NIC"),
    ("hostdevs", "hostdev", "host device"),
    ("filesystems", "filesystem", "file system"),
];

/// Makes a finding destructive if its edit takes a device away, or puts another source behind a disk.
pub(super) fn detaches(domain: &Domain, edit: &Difference, draft: Draft, sheet: &mut Sheet) -> Draft {
    let names: Vec<_> = edit.path.iter().filter_map(Step::key).collect();
    let listed = |devices: Value| KINDS.iter().any(|(list, ..)| !devices.get(list).items().is_empty());
    let noun = KINDS
        .iter()
        .find(|(list, ..)| names.get(1) == Some(list))
        .map(|(.., noun)| *noun);
    let (noun, verb) = match (&names[..], noun) {
        _ if attribute(edit) != "devices" || edit.before.is_empty() => return draft,
        ([_], _) if edit.after.is_null() && listed(edit.before) => ("device", "detaches every"),
        ([_, _], Some(noun)) if edit.after.is_empty() => (noun, "detaches a"),
        ([_, "disks", "source", ..], _) if !edit.after.holds_unknown() && !is_cdrom(domain, edit) => {
            ("disk", "swaps a")
        }
        _ => return draft,
    };
    sheet.outcome.destroys = Some(true);
    let mut draft = draft
        .destroys(Loss::Connectivity)
        .overshoots(false)
        .harm(format!("{verb} {noun} of"));
    let stays = if noun == "disk" {
        " Its volume stays in the pool."
    } else {
        ""
    };
    draft
        .finding
        .consequence
        .push_str(&format!(" The guest loses the {noun} that it has now.{stays}"));
    draft
}

/// What the XML shows, and the plan does not.
pub(in super::super) fn unseen(domain: &Domain, sheet: &mut Sheet) {
    let resource = domain.resource;
    let redefined = resource.action == Action::Replace || sheet.outcome.destroys.is_some();
    let readable = !domain.cx.plan.from_text && !resource.after.get("devices").is_unknown();
    let Some(xml) = domain.record.filter(|_| readable) else {
        if resource.action == Action::Update && redefined {
            sheet.outcome.destroys = sheet.outcome.destroys.filter(|certain| *certain);
            sheet
                .notes
                .push("Any device that was added by hand is dropped too, with no line in the plan.".to_owned());
            if domain.record.is_none() {
                sheet.need(
                    records::missing(resource, ""),
                    "any device that the update drops with no line in the plan",
                );
            }
        }
        return;
    };
    let mut dropped = Vec::new();
    for kind @ (list, element, _) in KINDS {
        for device in strangers(domain, list, element) {
            let draft = stranger(domain, *kind, device, redefined);
            sheet.add(draft);
            dropped.push(device);
        }
    }
    if redefined && !dropped.is_empty() {
        sheet.outcome.destroys = Some(true);
        sheet.devices = picture(domain, &dropped);
    }
    if !redefined && resource.after.get("running").is_true() && !xml.child("@id").exists() {
        let name = quote::shell(xml.str("uuid").trim());
        sheet.add(
            Draft::new(&STOPPED, Source::Server, path!["running"])
                .likely(Cause::Drift)
                .effect(Effect::Remains)
                .title("The domain seems to be stopped")
                .why("Its XML has no `id`, as with a stopped domain, or one that was dumped with `--inactive`.")
                .consequence("The provider does not notice, so apply leaves it stopped.")
                .fix(Fix::shell("Start it.", format!("virsh start --domain {name}"))),
        );
    }
}

/// The devices in the XML that neither state nor the configuration lists.
fn strangers<'a>(domain: &Domain<'_, 'a>, list: &str, element: &'static str) -> Vec<Node<'a>> {
    let [before, after] =
        [domain.resource.before, domain.resource.after].map(|side| side.get("devices").get(list).items());
    let held: Vec<Node> = domain.devices(element).collect();
    if held.len() <= before.len() {
        return Vec::new();
    }
    let identity = |device: &Value| {
        let own = if element == "disk" {
            device.get("target").get("dev")
        } else {
            device.get("mac").get("address")
        };
        own.text().map(str::to_ascii_lowercase)
    };
    let named: FxHashSet<_> = before.iter().chain(after).filter_map(identity).collect();
    // Those that the configuration does not name are matched by position, and libvirt adds at the end.
    let unnamed = [before, after].map(|side| side.iter().filter(|device| identity(device).is_none()).count());
    let rest = held
        .into_iter()
        .filter(|device| !named.contains(&name_of(*device).to_ascii_lowercase()));
    rest.skip(unnamed[0].max(unnamed[1])).collect()
}

fn stranger(domain: &Domain, (list, _, noun): (&str, &str, &str), device: Node, redefined: bool) -> Draft {
    let cx = domain.cx;
    let label = format!("{noun} {}", cx.show_text(name_of(device))).replace(" (empty)", "");
    let source = Value::Text(source_of(device));
    let mut draft = Draft::new(&DROPPED, Source::Server, path!["devices", list])
        .proven(Cause::Drift)
        .title(format!("{} is not in the configuration", quote::capitalised(&label)))
        .values(cx, Parties::planned(Value::Null, Value::Null).server(Some(source)))
        .evidence(cx.quote(device, &["mac", "source", "target"]))
        .why("It was added to the domain outside Terraform, and a refresh reads only the devices that state lists.")
        .fix(match declaration(domain, device) {
            Some(code) => Fix::hcl(format!("To keep it, add this to the end of `devices.{list}`."), code),
            None => Fix::advice(format!("To keep it, add it to `devices.{list}` as the XML has it.")),
        });
    if redefined {
        let stays = if noun == "disk" {
            " Its volume stays in the pool."
        } else {
            ""
        };
        draft = draft.destroys(Loss::Connectivity).harm(format!("detaches {label} of"));
        draft.consequence(format!(
            "Apply defines the domain without it, and the plan has no line for that.{stays}"
        ))
    } else {
        draft
            .effect(Effect::Remains)
            .consequence("It stays for now. The next update of the domain detaches it.")
    }
}

/// The element of `devices` that declares a plain disk or NIC.
fn declaration(domain: &Domain, device: Node) -> Option<String> {
    let literal = |path| {
        domain
            .cx
            .literal(Value::Text(device.str(path)))
            .filter(|text| text.len() > 2)
    };
    let pair = |key, path| Some(format!("{key} = {}", literal(path)?));
    let source = match device.str("@type") {
        "file" => format!("file = {{ {} }}", pair("file", "source/@file")?),
        "block" => format!("block = {{ {} }}", pair("dev", "source/@dev")?),
        "volume" => format!(
            "volume = {{ {}, {} }}",
            pair("pool", "source/@pool")?,
            pair("volume", "source/@volume")?
        ),
        "bridge" => format!("bridge = {{ {} }}", pair("bridge", "source/@bridge")?),
        "network" if device.name() == "interface" => format!("network = {{ {} }}", pair("network", "source/@network")?),
        _ => return None,
    };
    let mut arguments = vec![("source", format!("{{ {source} }}"))];
    match device.name() {
        "disk" => {
            arguments.extend(
                literal("@device")
                    .filter(|kind| kind != "\"disk\"")
                    .map(|kind| ("device", kind)),
            );
            arguments.extend(
                device
                    .child("readonly")
                    .exists()
                    .then(|| ("read_only", "true".to_owned())),
            );
            arguments.push(("driver", format!("{{ {} }}", pair("type", "driver/@type")?)));
            arguments.push((
                "target",
                format!("{{ {}, {} }}", pair("dev", "target/@dev")?, pair("bus", "target/@bus")?),
            ));
        }
        "interface" => {
            arguments.push(("mac", format!("{{ {} }}", pair("address", "mac/@address")?)));
            arguments.extend(pair("type", "model/@type").map(|model| ("model", format!("{{ {model} }}"))));
        }
        _ => return None,
    }
    Some(format!("{},", quote::block("", &arguments).trim_start()))
}

fn picture(domain: &Domain, dropped: &[Node]) -> Vec<Device> {
    let dropped: FxHashSet<_> = dropped.iter().map(|device| name_of(*device)).collect();
    let kinds = [(DeviceKind::Disk, "disk"), (DeviceKind::Nic, "interface")];
    let all = kinds
        .into_iter()
        .flat_map(|(kind, element)| domain.devices(element).map(move |device| (kind, device)));
    let edited = domain.resource.before.get("devices") != domain.resource.after.get("devices");
    let drawn = all.map(|(kind, device)| {
        let (now, gone) = (
            domain.cx.show_text(source_of(device)),
            dropped.contains(name_of(device)),
        );
        let (afterwards, fate) = if gone {
            (None, Fate::Detached)
        } else {
            (Some(now.clone()), Fate::Kept)
        };
        Device {
            kind,
            name: domain.cx.show_text(name_of(device)),
            now: Some(now),
            afterwards,
            fate,
        }
    });
    // Where the plan edits devices too, a picture of only these would mislead.
    if edited { Vec::new() } else { drawn.collect() }
}

fn is_cdrom(domain: &Domain, edit: &Difference) -> bool {
    edit.path
        .get(..3)
        .is_some_and(|disk| domain.resource.after.walk(disk).get("device").str() == "cdrom")
}

/// A disk's target, or a NIC's MAC address.
fn name_of<'a>(device: Node<'a>) -> &'a str {
    match device.name() {
        "interface" => device.str("mac/@address"),
        "filesystem" => device.str("target/@dir"),
        _ => device.str("target/@dev"),
    }
}

fn source_of<'a>(device: Node<'a>) -> &'a str {
    let names = ["@file", "@volume", "@dev", "@network", "@bridge", "@dir", "@name"];
    names
        .iter()
        .map(|name| device.child("source").str(name))
        .find(|text| !text.is_empty())
        .unwrap_or("attached")
}
