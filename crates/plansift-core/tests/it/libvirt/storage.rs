//! Volumes, pools and networks.

use plansift_core::report::{Cause, Confidence, Effect, Loss, Source};
use plansift_core::{Input, wanted_records};
use serde_json::{Value, json};

use super::{NO, YES, explain, outcome};
use crate::general::{first_fix, only, refresh, replace, update, with};
use crate::support::{change, explain_case, finding, plan, verdict};

const ROOT: &str = "libvirt_volume.root";
const GIB: i64 = 1 << 30;

fn volume(size: i64) -> Value {
    json!({"id": "/pool/my root", "name": "my root", "pool": "default", "size": size, "format": "qcow2", "base_volume_id": null})
}

#[test]
fn a_rounded_size_deletes_the_volume_on_every_run() {
    let report = explain_case("libvirt-size-rounded");
    let found = finding(&report, Source::Plan, "size");
    assert_eq!(
        (verdict(found), found.loses),
        (
            (Cause::Computed, Confidence::Proven, Effect::Destructive),
            Some(Loss::Data)
        )
    );
    assert_eq!(
        (first_fix(found), outcome(&report)),
        ("size = 1000000512", [YES, NO, NO, YES])
    );
    assert!(finding(&report, Source::Plan, "disk").harmless);
    assert!(
        report.next_steps[0]
            .code
            .as_deref()
            .is_some_and(|code| code.starts_with("virsh vol-download"))
    );
}

#[test]
fn a_size_that_is_really_edited_is_genuine_and_can_be_grown_in_place() {
    let resized = |size| explain(&[replace(ROOT, volume(GIB), volume(size), &["size"])], &[], &[]);
    let report = resized(2 * GIB);
    assert_eq!((only(&report).cause, outcome(&report)[3]), (Cause::Requested, NO));
    assert_eq!(
        first_fix(only(&report)),
        "virsh vol-resize --vol '/pool/my root' --capacity 2147483648B"
    );
    assert_eq!(only(&resized(GIB / 2)).cause, Cause::Requested);
    assert_eq!(only(&resized(GIB - (1 << 20))).confidence, Confidence::Likely);
}

#[test]
fn a_volume_that_was_grown_outside_is_drift() {
    let drift = change(ROOT, &["update"], volume(GIB), volume(2 * GIB));
    let report = explain(&[replace(ROOT, volume(2 * GIB), volume(GIB), &["size"])], &[drift], &[]);
    let found = finding(&report, Source::Plan, "size");
    assert_eq!(
        (found.cause, found.surprise, first_fix(found)),
        (Cause::Drift, true, "size = 2147483648")
    );
}

#[test]
fn the_plan_that_makes_a_volume_warns_of_the_rounding() {
    let created = |size| explain(&[change(ROOT, &["create"], Value::Null, volume(size))], &[], &[]);
    assert_eq!(
        first_fix(finding(&created(1_000_000_001), Source::Plan, "size")),
        "size = 1000000512"
    );
    assert_eq!(created(GIB).findings.len(), 1);
}

#[test]
fn a_base_that_state_lacks_is_an_artefact_only_if_the_volume_has_it() {
    let cause = |base: &str| {
        let edit = replace(
            ROOT,
            volume(GIB),
            with(volume(GIB), "/base_volume_id", json!("/pool/base")),
            &["base_volume_id"],
        );
        let record = format!(
            "<volume><name>my root</name><key>/pool/my root</key><capacity unit='G'>1</capacity>\
             <backingStore><path>{base}</path></backingStore></volume>"
        );
        only(&explain(&[edit], &[], &[&record])).cause
    };
    assert_eq!(
        [cause("/pool/base"), cause("/pool/other")],
        [Cause::Provider, Cause::Requested]
    );
}

#[test]
fn from_0_9_an_update_of_a_volume_fails_and_its_usage_is_noise() {
    let side = |capacity, allocation| json!({"id": "/p/a", "key": "/p/a", "name": "a", "capacity": capacity, "allocation": allocation});
    let report = update(ROOT, side(GIB, 1), side(2 * GIB, 1));
    assert_eq!(
        (only(&report).effect, outcome(&report)),
        (Effect::Fails, [NO, NO, YES, YES])
    );
    assert!(only(&refresh(ROOT, side(GIB, 1), side(GIB, 2))).harmless);
    assert_eq!(only(&refresh(ROOT, side(GIB, 1), side(2 * GIB, 1))).cause, Cause::Drift);
}

#[test]
fn a_network_takes_autostart_and_drops_the_mtu() {
    let network = json!({"id": "n", "mode": "nat", "autostart": false, "mtu": 1500});
    let effect = |key, value| {
        only(&update(
            "libvirt_network.lan",
            network.clone(),
            with(network.clone(), key, value),
        ))
        .effect
    };
    assert_eq!(
        [effect("/autostart", json!(true)), effect("/mtu", json!(9000))],
        [Effect::Update, Effect::Ignored]
    );
}

#[test]
fn two_pools_never_share_a_file_and_no_key_leaves_the_folder() {
    let kept = |(n, id): (usize, &str)| {
        let side = with(volume(GIB), "/id", json!(id));
        change(&format!("libvirt_volume.v{n}"), &["no-op"], side.clone(), side)
    };
    let text = plan(
        &["/a/root", "/b/root", "/a/..\\..\\x"]
            .into_iter()
            .enumerate()
            .map(kept)
            .collect::<Vec<_>>(),
        &[],
    );
    let wanted = wanted_records(&[Input::new("plan.json", text.as_bytes())]).unwrap();
    assert_eq!(wanted[0].command, "virsh vol-dumpxml --vol /a/root");
    assert_ne!(wanted[0].file, wanted[1].file);
    assert!(!wanted[2].file.contains(['/', '\\']));
}
