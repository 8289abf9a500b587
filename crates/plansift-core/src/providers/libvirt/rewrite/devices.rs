//! The devices that a new definition leaves out: those that the plan removes, and those that it never knew.

use rustc_hash::FxHashSet;

use crate::engine::{Change, Context, Diagnosis, Does, Harm, Rule, Step};
use crate::providers::libvirt::domain::{devices, missing_xml};
use crate::providers::libvirt::releases::REWRITE;
use crate::quote;
use crate::report::{Action, Cause, Device, DeviceKind, Fate, Fix, Loss, Source};
use crate::value::{Node, Value};

pub(super) static DROPPED: Rule = Rule {
    id: "libvirt/device-dropped",
    title: "A device that was added by hand vanishes at the next update",
    seen: "The domain's XML has a disk, NIC, host device or file system that the configuration lacks. The plan has no line for it.",
    why: "A refresh reads only the devices that state already lists.",
    apply: "Any update defines the domain from the configuration alone, which detaches the device. A disk's volume stays.",
    fix: "Add the device to `devices` before you apply anything else to the domain.",
    versions: REWRITE,
    check,
    ..Rule::PLAIN
};

/// Each list of `devices` that libvirt never adds to by itself, with its element in the XML and its name in words.
const KINDS: &[(&str, &str, &str)] = &[
    ("disks", "disk", "disk"),
    ("interfaces", "interface", "NIC"),
    ("hostdevs", "hostdev", "host device"),
    ("filesystems", "filesystem", "file system"),
];

/// The step for an edit that takes a device away, or puts another source behind a disk.
pub(super) fn detached(change: &Change) -> Option<Step> {
    let names: Vec<_> = change.names().collect();
    let lists_any = || {
        KINDS
            .iter()
            .any(|(list, ..)| !change.before.get(list).items().is_empty())
    };
    let is_cdrom = change.blocks.1.get("device").str() == "cdrom";
    let (amount, noun) = match names[..] {
        _ if change.before.is_empty() => return None,
        ["devices"] if change.after.is_null() && lists_any() => ("every", "device"),
        ["devices", list] if change.after.is_empty() => ("a", noun_of(list)?),
        ["devices", "disks", "source", ..] if !change.after.holds_unknown() && !is_cdrom => ("a", "disk"),
        _ => return None,
    };
    let harm = Harm::detach(format!("{amount} {noun}"), Loss::Connectivity);
    let consequence = format!(
        "The domain is defined again, and the guest loses the {noun} that it has now.{}",
        volume_stays(noun)
    );
    Some(Step::unlisted(Does::Harm(harm), consequence).of([change]))
}

/// What a new definition does to the devices that were added by hand.
pub(super) fn dropped(cx: &Context) -> Vec<Step> {
    if !can_compare(cx) && cx.resource.action == Action::Update {
        let note = "Any device that was added by hand is dropped too, with no line in the plan.";
        let doubt = Step::remark().may_destroy().note(note);
        return vec![doubt.wants(
            missing_xml(cx),
            "any device that the update drops with no line in the plan",
        )];
    }
    let unmanaged: Vec<_> = cx.changes.iter().filter(|change| is_unmanaged(change)).collect();
    let mut steps = Vec::new();
    for change in unmanaged.iter().copied() {
        let label = label(change, cx);
        let stays = volume_stays(noun_of(change.leaf()).unwrap_or_default());
        let step = Step::harm(
            Harm::detach(label.clone(), Loss::Connectivity),
            format!("Leaves {label} out."),
        );
        let consequence = format!("The domain is defined without it, and the plan has no line for that.{stays}");
        steps.push(step.consequence(consequence).of([change]));
    }
    // Where the plan edits devices too, a picture of only these would mislead.
    if !unmanaged.is_empty() && cx.before("devices") == cx.after("devices") {
        steps.push(Step::remark().devices(picture(&unmanaged, cx)));
    }
    steps
}

/// One change for each device in the XML that neither state nor the configuration lists.
pub(super) fn unmanaged<'a>(cx: &Context<'a>) -> Vec<Change<'a>> {
    if !can_compare(cx) || !matches!(cx.resource.action, Action::NoOp | Action::Update | Action::Replace) {
        return Vec::new();
    }
    let mut changes = Vec::new();
    for (list, element, _) in KINDS {
        for device in unlisted(list, element, cx) {
            let source = Value::Text(source_of(device));
            let change = cx.unseen_change(path!["devices", *list], Value::Null, source);
            changes.push(change.about(device));
        }
    }
    changes
}

fn can_compare(cx: &Context) -> bool {
    cx.record.is_some() && !cx.plan.from_text && !cx.after("devices").is_unknown()
}

fn is_unmanaged(change: &Change) -> bool {
    change.source == Source::Server && change.attribute() == "devices"
}

fn unlisted<'a>(list: &str, element: &'static str, cx: &Context<'a>) -> Vec<Node<'a>> {
    let before = cx.before("devices").get(list).items();
    let after = cx.after("devices").get(list).items();
    if devices(cx, element).count() <= before.len() {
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
    let unnamed = |side: &[Value]| side.iter().filter(|device| identity(device).is_none()).count();
    let rest = devices(cx, element).filter(|device| !named.contains(&name_of(*device).to_ascii_lowercase()));
    rest.skip(unnamed(before).max(unnamed(after))).collect()
}

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !is_unmanaged(change) {
        return None;
    }
    let list = change.leaf();
    let keep = match declaration(cx, change.element) {
        Some(code) => Fix::hcl(format!("To keep it, add this to the end of `devices.{list}`."), code),
        None => Fix::advice(format!("To keep it, add it to `devices.{list}` as the XML has it.")),
    };
    let why = "It was added to the domain outside Terraform, and a refresh reads only the devices that state lists.";
    let diagnosis = Diagnosis::proven(Cause::Drift, why)
        .title(format!(
            "{} is not in the configuration",
            quote::capitalised(&label(change, cx))
        ))
        .device(cx.show_text(name_of(change.element)))
        .if_harmless("It stays for now. The next update of the domain detaches it.")
        .evidence(cx.quote(change.element, &["mac", "source", "target"]));
    Some(diagnosis.fix(keep))
}

/// The element of `devices` that declares a plain disk or NIC.
fn declaration(cx: &Context, device: Node) -> Option<String> {
    let literal = |path| cx.literal(Value::Text(device.str(path))).filter(|text| text.len() > 2);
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

fn picture(dropped: &[&Change], cx: &Context) -> Vec<Device> {
    let dropped: FxHashSet<_> = dropped.iter().map(|change| name_of(change.element)).collect();
    let mut picture = Vec::new();
    for (kind, element) in [(DeviceKind::Disk, "disk"), (DeviceKind::Nic, "interface")] {
        for device in devices(cx, element) {
            let now = Some(cx.show_text(source_of(device)));
            let (afterwards, fate) = if dropped.contains(name_of(device)) {
                (None, Fate::Detached)
            } else {
                (now.clone(), Fate::Kept)
            };
            picture.push(Device {
                kind,
                name: cx.show_text(name_of(device)),
                now,
                afterwards,
                fate,
            });
        }
    }
    picture
}

fn noun_of(list: &str) -> Option<&'static str> {
    KINDS.iter().find(|(own, ..)| *own == list).map(|(.., noun)| *noun)
}

fn volume_stays(noun: &str) -> &'static str {
    if noun == "disk" {
        " Its volume stays in the pool."
    } else {
        ""
    }
}

/// "disk vdb".
fn label(change: &Change, cx: &Context) -> String {
    let noun = noun_of(change.leaf()).unwrap_or_default();
    match name_of(change.element) {
        "" => format!("a {noun}"),
        name => format!("{noun} {}", cx.show_text(name)),
    }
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
