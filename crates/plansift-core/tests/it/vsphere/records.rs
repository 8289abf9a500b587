//! The forms of `govc vm.info`'s output.

use plansift_core::Report;
use serde_json::{Value, json};

use super::Vm;
use crate::support::explain_texts;

/// As older releases of govc write it.
fn with_capitals(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(with_capitals).collect(),
        Value::Object(entries) => {
            let entry = |(key, value): (&String, &Value)| (key[..1].to_uppercase() + &key[1..], with_capitals(value));
            entries.iter().map(entry).collect()
        }
        _ => value.clone(),
    }
}

fn said(report: &Report) -> Value {
    json!([report.findings, report.resources, report.warnings])
}

fn codes(report: &Report) -> Vec<&str> {
    report.warnings.iter().map(|warning| warning.code.as_str()).collect()
}

#[test]
fn every_form_of_a_record_proves_the_same() {
    for case in [
        "estate",
        "extra-config-already-set",
        "vapp-inherited",
        "disk-unseen",
        "template-rebuilt",
    ] {
        let vm = Vm::of(case);
        let spelt_out = vm.clone().on_server("/config/bootOptions/bootDelay", json!(0));
        let spelt_out = spelt_out
            .on_server("/config/locationId", json!(""))
            .on_server("/config/managedBy", Value::Null);
        let old: Vec<_> = spelt_out.records.iter().map(with_capitals).collect();
        let entries: Vec<_> = vm
            .records
            .iter()
            .map(|record| record["virtualMachines"][0].clone())
            .collect();
        let forms = [
            [old.clone(), vm.records.clone()].concat(),
            old,
            vec![json!({"virtualMachines": entries})],
            vec![json!(entries)],
            entries,
        ];
        let expected = said(&vm.explain());
        assert_ne!(said(&vm.clone().without_records().explain()), expected, "{case}");
        for records in forms {
            let plan = vm.plan.clone();
            assert_eq!(said(&Vm { plan, records }.explain()), expected, "{case}");
        }
    }
}

#[test]
fn a_record_of_another_change_version_proves_nothing() {
    let vm = Vm::of("extra-config-already-set");
    assert!(vm.explain().warnings.is_empty());
    let stale = vm.on_server("/config/changeVersion", json!("2030-01-01T00:00:00Z"));
    assert_eq!(codes(&stale.explain()), ["stale-record"]);
    assert_eq!(stale.finding("extra_config").rule, "general/change");
}

#[test]
fn a_record_without_devices_and_a_table_are_refused() {
    let vm = Vm::plain().wants("/boot_delay", json!(1));
    assert_eq!(
        codes(&vm.clone().on_server("/config/hardware/device", Value::Null).explain()),
        ["unused-input"]
    );
    let table = "Name:           web\n  Path:         /DC0/vm/web\n  Power state:  poweredOn\n";
    assert_eq!(codes(&explain_texts(&[&vm.plan.to_string(), table])), ["govc-table"]);
}
