//! The read and the apply agree with each other, for generated VMs and edits.

use fastrand::Rng;

use super::*;

/// A block that no other shadows: each has a place of its own.
fn block(rng: &mut Rng, place: u8) -> String {
    let mut optional = |text: &str| if rng.bool() { text.to_owned() } else { String::new() };
    let (size, cache, model, group) = (
        optional("size=4096"),
        optional("cache=none"),
        optional("model=virtio"),
        optional("security_groups=101"),
    );
    match (place % 2, rng.u8(1..5)) {
        (0, 4) => format!("volatile_type=swap size=512 target=vd{}", char::from(b'a' + place)),
        (0, image) => format!("image_id={image} target=vd{} {size} {cache}", char::from(b'a' + place)),
        (_, network) => format!("network_id={network} ip=10.0.0.{place} {model} {group}"),
    }
}

#[test]
fn a_change_that_apply_makes_reads_back_as_no_difference() {
    let (mut rng, mut calls) = (Rng::with_seed(7), 0);
    for _ in 0..500 {
        let version = [Version(0, 5, 2), Version(1, 2, 2), Version(1, 4, 0), LATEST][rng.usize(..4)];
        // Only since 1.0.2 does a listed group read back without group 0.
        let fresh = |rng: &mut Rng, place| {
            if version < Version(1, 0, 2) {
                block(rng, place).replace("security_groups=101", "")
            } else {
                block(rng, place)
            }
        };
        let old: Vec<_> = (0..rng.u8(0..7)).map(|place| fresh(&mut rng, place)).collect();
        // The server lists a device that is attached anew last, so the configuration does too.
        let (mut kept, mut appended) = (Vec::new(), Vec::new());
        for (place, block) in (0..).zip(&old) {
            match rng.u8(..5) {
                0 => {}
                1 if block.contains("network_id") && !block.contains("model") => {
                    appended.push(format!("{block} model=e1000"))
                }
                1 if block.contains("image_id") => appended.push(format!("{block} io=native")),
                2 => kept.push(block.replace("size=4096", "size=8192")),
                _ => kept.push(block.clone()),
            }
            if rng.u8(..4) == 0 {
                appended.push(fresh(&mut rng, place + 10));
            }
        }
        let new: Vec<&str> = kept.iter().chain(&appended).map(String::as_str).collect();
        let old: Vec<&str> = old.iter().map(String::as_str).collect();
        // Of two disks with one image that grow to one size, the provider grows only the first.
        let grown: Vec<_> = new
            .iter()
            .filter(|block| block.contains("size=8192"))
            .map(|block| &block[..10])
            .collect();
        if (1..grown.len()).any(|at| grown[..at].contains(&grown[at])) {
            continue;
        }
        with_vm(version, &old, |world| {
            assert_eq!(world.apply(&old), SETTLES, "{old:?} on {version}");
            let applied = world.apply(&new);
            assert!(
                !applied.fails && !applied.recurs,
                "{old:?} to {new:?} on {version}: {applied:?}"
            );
            assert_eq!(applied.attached, appended.len(), "{old:?} to {new:?} on {version}");
            calls += applied.attached + applied.detached;
        });
    }
    assert!(calls > 500, "the edits are too tame to show anything: {calls} calls");
}

#[test]
fn a_configuration_that_copies_state_makes_no_call() {
    let mut rng = Rng::with_seed(11);
    for _ in 0..300 {
        // Thin blocks too, which claim the others' devices.
        let thin = |rng: &mut Rng, place| {
            block(rng, place)
                .split(' ')
                .next()
                .unwrap_or_default()
                .replace("swap", "swap size=512")
        };
        let blocks: Vec<_> = (0..rng.u8(1..7))
            .map(|place| {
                if rng.bool() {
                    thin(&mut rng, place)
                } else {
                    block(&mut rng, place)
                }
            })
            .collect();
        with_vm(
            LATEST,
            &blocks.iter().map(String::as_str).collect::<Vec<_>>(),
            |world| {
                let refreshed = read(&world.conditions, &world.state, &world.machine);
                let mut run = Run::new(&world.conditions, world.machine.clone());
                assert!(
                    run.all(&refreshed, &world.state).is_ok() && run.acts.is_empty(),
                    "{blocks:?}"
                );
            },
        );
    }
}
