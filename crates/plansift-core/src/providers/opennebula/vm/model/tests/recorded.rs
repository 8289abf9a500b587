//! The record that the model predicts, against the one that the server gave after a real apply.

use std::fs;
use std::path::Path;

use super::*;
use crate::input::{self, Arenas, Input};
use crate::providers::opennebula::records;

fn check(case: &str, version: Version) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../tests/cases")
        .join(case);
    let evidence = fs::read_dir(folder.join("evidence"))
        .expect("the case exists")
        .map(|entry| entry.expect("a file").path());
    let files = [folder.join("after/vm.xml"), folder.join("plan.json")]
        .into_iter()
        .chain(evidence);
    let texts: Vec<_> = files.map(|file| fs::read(file).expect("a readable file")).collect();
    let inputs: Vec<_> = texts.iter().map(|bytes| Input::new(case, bytes)).collect();
    let arenas = Arenas::default();
    let documents = input::read(&inputs, Default::default(), &arenas, &crate::providers::servers()).expect("a plan");
    let ((_, afterwards), trees) = documents.trees.split_first().expect("the record afterwards");
    let mut evidence = Evidence::default();
    trees
        .iter()
        .flat_map(|(_, tree)| records::read(*tree))
        .for_each(|record| evidence.add(record));

    let (vm, arena) = (&documents.plans[0].resources[0], Bump::new());
    let inherited = Lists::from_value(vm.before, Kind::snapshot, &arena);
    let keep_nic_order = vm.after.get("keep_nic_order").is_true();
    let conditions = Conditions {
        release: Release::new(version, arena.alloc(Cell::new(Version::FIRST))),
        evidence: &evidence,
        arena: &arena,
        inherited: Kind::ALL.map(|kind| &inherited[kind][..]),
        keep_nic_order,
        is_router: false,
        reuses_addresses: true,
    };
    let record = evidence.get("VM", vm.id().expect("an id")).expect("the VM's record");
    let mut run = Run::new(&conditions, Machine::from_record(record.node));
    let [before, after] = [vm.before, vm.after].map(|side| Lists::from_value(side, Kind::attribute, &arena));
    run.all(&before, &after).expect("the apply went through");
    assert!(!run.acts.is_empty());

    let facts = |machine: &Machine, kind: Kind| -> Vec<String> {
        use Field::*;
        let fields = [
            Image, Size, Target, Driver, DevPrefix, Cache, Network, Ip, Groups, Model, Name, Gateway,
        ];
        machine
            .of(kind)
            .map(|device| format!("{} {:?}", device.id, fields.map(|field| device.has[field])))
            .collect()
    };
    for kind in Kind::ALL {
        assert_eq!(
            facts(&run.machine, kind),
            facts(&Machine::from_record(*afterwards), kind),
            "{case}"
        );
    }
}

#[test]
fn predicted_disks_are_the_recorded_ones() {
    check("disk-shadowed-block", LATEST);
    check("disk-grown-outside", LATEST);
    check("disk-volatile-added", Version(1, 4, 0));
}

#[test]
fn predicted_nics_are_the_recorded_ones() {
    check("nic-keep-order", LATEST);
    check("nic-groups-merged", LATEST);
    check("old-template-disk-and-nic-detached", Version(0, 3, 0));
}
