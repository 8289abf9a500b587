//! The verdict and the next steps.

use plansift_core::report::Verdict;
use serde_json::json;

use crate::support::{case_texts, change, explain_case, explain_texts, plan};

#[test]
fn a_plain_change_is_as_planned() {
    let edit = change("dns_record.www", &["update"], json!({"ttl": 60}), json!({"ttl": 300}));
    let report = explain_texts(&[&plan(&[edit], &[])]);
    assert_eq!(report.summary.verdict, Verdict::AsPlanned);
    assert_eq!((report.summary.changes, report.summary.unmodelled), (1, 1));
}

#[test]
fn an_estate_leads_with_the_worst_and_targets_what_is_safe() {
    let report = explain_case("vm-estate");
    let names: Vec<_> = report
        .resources
        .iter()
        .filter_map(|resource| resource.address.rsplit('.').next())
        .collect();
    assert_eq!(names, ["db", "proxy", "worker", "api", "bastion", "cache"]);
    let commands: Vec<_> = report
        .next_steps
        .iter()
        .filter_map(|step| step.code.as_deref())
        .collect();
    let targeted = "terraform plan -out=tfplan \\\n  -target=opennebula_virtual_machine.api \\\n  -target=opennebula_virtual_machine.bastion";
    assert!(commands[0].contains("onevm disk-saveas 841 1 "));
    assert_eq!(commands[1..], [targeted]);
}

#[test]
fn harm_that_is_unexplained_asks_for_the_record_that_explains_it() {
    let report = explain_texts(&[&case_texts("old-template-disk-and-nic-detached")[0]]);
    assert_eq!(
        report.needs_command.as_deref(),
        Some("mkdir -p -m 700 evidence\nonetemplate show -x 823 > evidence/template-823.xml")
    );
}

#[test]
fn every_rule_has_an_id_of_its_own_and_explains_itself() {
    let rules = plansift_core::rules();
    assert!(rules.windows(2).all(|pair| pair[0].id != pair[1].id));
    for rule in &rules {
        let is_named_well = rule.id.split_once('/').is_some_and(|(_, name)| {
            name.chars()
                .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-')
        });
        assert!(
            is_named_well
                && [&rule.title, &rule.seen, &rule.why, &rule.apply, &rule.fix]
                    .iter()
                    .all(|text| !text.is_empty()),
            "{}",
            rule.id
        );
    }
}
