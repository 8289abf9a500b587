//! The verdict, the headline and the next steps.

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
    assert_eq!(
        report.summary.headline,
        "Applying this deletes 100 GiB of data: it detaches disk vdb of `db` and NIC 0 of `proxy`, which nobody asked for. 1 more change will be silently ignored."
    );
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
fn harm_that_is_unexplained_is_not_said_to_be_unasked() {
    let report = explain_texts(&[&case_texts("old-template-disk-and-nic-detached")[0]]);
    assert_eq!(
        report.summary.headline,
        "Applying this deletes up to 4 GiB of data: it detaches disk vda and NIC 0 of `web`, and these inputs do not show whether anybody asked for that."
    );
    assert_eq!(
        report.needs_command.as_deref(),
        Some("onetemplate show -x 823 > records.txt")
    );
}

#[test]
fn a_loss_of_data_leads_the_headline_even_when_it_was_asked_for() {
    let headline = |address| {
        let mut texts = case_texts("nic-shadowed-block");
        let mut plan: serde_json::Value = texts[0].parse().unwrap();
        let deleted = change(address, &["delete"], json!({"id": "1", "size": 2048}), json!(null));
        plan["resource_changes"].as_array_mut().unwrap().push(deleted);
        texts[0] = plan.to_string();
        explain_texts(&[&texts[0]]).summary.headline
    };
    let lead =
        "Applying this deletes 2 GiB of data: it destroys `old`, as the configuration asks. It also detaches NIC";
    assert!(headline("opennebula_image.old").starts_with(lead));
    assert!(headline("opennebula_acl.old").starts_with("Applying this detaches NIC"));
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

#[test]
fn a_lone_harmless_situation_is_named_in_the_headline() {
    let summary = explain_case("old-vm-group-members").summary;
    assert_eq!(summary.verdict, Verdict::Clean);
    assert!(
        summary
            .headline
            .ends_with("VM 849 (`module.app.opennebula_virtual_machine.web`) joined role haproxy."),
        "{}",
        summary.headline
    );
}
