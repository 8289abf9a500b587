//! Each fix here was followed on OpenNebula 6.10. The model must find the same, for the harmful ones too.

use super::*;

#[test]
fn inherited_devices_are_kept_by_declaring_them_and_not_by_upgrading() {
    let devices = ["image_id=1", "network_id=7"];
    with_vm(Version(0, 3, 0), &devices, |mut world| {
        assert_eq!(world.apply(&[]).detached, 2);
        assert_eq!(world.apply(&devices), SETTLES);
        world.conditions.release = Release::new(LATEST, world.conditions.arena.alloc(Cell::new(Version::FIRST)));
        assert_eq!(world.apply(&[]).detached, 2);
    });
}

#[test]
fn a_size_only_block_is_settled_by_resizing_and_not_by_naming_the_image() {
    with_vm(LATEST, &["image_id=1 size=4096"], |mut world| {
        world.state = lists(&["size=15360"]);
        assert_eq!(
            world.apply(&["size=15360"]),
            Applied {
                recurs: true,
                ..SETTLES
            }
        );
        assert_eq!(world.apply(&["image_id=1 size=15360"]).attached, 1);

        world.state = read(&world.conditions, &world.state, &world.machine);
        world.change(0, Field::Size, "15360");
        assert_eq!(world.apply(&[]), SETTLES);
    });
}

#[test]
fn a_size_only_block_that_matches_is_settled_by_naming_the_image_and_not_by_removal() {
    with_vm(LATEST, &["image_id=1 size=4096"], |world| {
        assert_eq!(world.apply(&["size=4096"]).detached, 1);
        assert_eq!(world.apply(&["image_id=1 size=4096"]), SETTLES);
        assert_eq!(world.apply(&[]).detached, 1);
    });
}

#[test]
fn a_disk_grown_outside_needs_its_size_in_state_too() {
    with_vm(LATEST, &["image_id=1 size=8192"], |mut world| {
        world.change(0, Field::Size, "20480");
        assert_eq!(world.apply(&["image_id=1 size=20480"]).attached, 1);
        assert_eq!(world.apply(&[]), SETTLES);
        world.state = lists(&["image_id=1 size=20480"]);
        assert_eq!(world.apply(&["image_id=1 size=20480"]), SETTLES);
    });
}

#[test]
fn an_overwritten_driver_needs_its_entry_back_in_state() {
    with_vm(LATEST, &["image_id=1 target=vda driver=qcow2"], |mut world| {
        world.change(0, Field::Driver, "raw");
        assert_eq!(world.apply(&["image_id=1"]).attached, 1);
        world.state = lists(&["image_id=1 target=vda"]);
        assert_eq!(world.apply(&["image_id=1 target=vda"]), SETTLES);
    });
}

#[test]
fn a_claimed_disk_is_kept_by_declaring_it() {
    with_vm(LATEST, &["image_id=1", "image_id=2"], |mut world| {
        world.state = lists(&["image_id=1"]);
        assert_eq!(world.apply(&["image_id=1"]).detached, 1);
        assert_eq!(world.apply(&["image_id=1", "image_id=2"]), SETTLES);
    });
}

#[test]
fn a_shadowed_disk_block_must_lose_its_field_or_get_targets_in_state_too() {
    let (shadowed, placed) = (
        ["image_id=1", "image_id=2 target=sdb"],
        ["image_id=1 target=sda", "image_id=2 target=sdb"],
    );
    with_vm(LATEST, &shadowed, |mut world| {
        assert_eq!(
            world.apply(&shadowed),
            Applied {
                detached: 1,
                attached: 1,
                fails: false,
                recurs: true
            }
        );
        assert_eq!(world.apply(&["image_id=1", "image_id=2"]), SETTLES);
        assert_eq!(world.apply(&placed).detached, 2);
        assert_eq!(world.apply(&[shadowed[1], shadowed[0]]).detached, 1);
        world.state = lists(&placed);
        assert_eq!(world.apply(&placed), SETTLES);
    });
}

#[test]
fn a_shadowed_nic_block_must_lose_its_field() {
    let shadowed = ["network_id=1", "network_id=2 ip=10.0.0.50"];
    with_vm(LATEST, &shadowed, |world| {
        assert_eq!(
            world.apply(&shadowed),
            Applied {
                detached: 1,
                attached: 1,
                fails: false,
                recurs: true
            }
        );
        assert_eq!(world.apply(&["network_id=1", "network_id=2"]), SETTLES);
    });
}

#[test]
fn merged_groups_are_all_listed_and_group_zero_is_dropped() {
    with_vm(LATEST, &["network_id=1 security_groups=101"], |mut world| {
        world.change(0, Field::Groups, "0,101,102");
        assert_eq!(world.apply(&["network_id=1 security_groups=101"]).detached, 1);
        assert_eq!(world.apply(&["network_id=1 security_groups=101,102"]), SETTLES);
    });
    with_vm(LATEST, &["network_id=1 security_groups=0"], |world| {
        assert_eq!(world.apply(&["network_id=1 security_groups=0"]).detached, 1);
        assert_eq!(world.apply(&["network_id=1"]), SETTLES);
    });
}
