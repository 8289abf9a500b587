//! vRA 7 deployments.

use plansift_core::report::{Cause, Confidence, Effect, Finding, Loss, Source, Verdict};
use plansift_core::{Input, Report, wanted_records};
use serde_json::{Value, json};

use crate::general::{first_fix, only, paths, refresh, update, with};
use crate::support::{case_texts, change, explain_case, explain_texts, finding, plan, verdict};

const APP: &str = "vra7_deployment.app";

/// A component as a refresh reads it, with a machine for each CPU count.
fn component(name: &str, configuration: Value, cpus: &[u8]) -> Value {
    let machine = |(n, cpu): (usize, &u8)| {
        let id = format!("{name}{n}");
        json!({"name": id, "resource_id": id, "properties": {"cpu": cpu.to_string(), "status": "On", "trace_id": "1"}})
    };
    let instances: Vec<_> = cpus.iter().enumerate().map(machine).collect();
    json!({"component_name": name, "cluster": cpus.len(), "configuration": configuration, "instances": instances})
}

fn deployment(components: &[Value]) -> Value {
    json!({
        "name": "App-1", "deployment_id": "abc-1", "description": "Tier", "reasons": "", "lease_days": 7,
        "expiry_date": "2030-01-01", "catalog_item_name": "Linux", "wait_timeout": 15, "deployment_destroy": true,
        "resource_configuration": components,
    })
}

fn web(cpus: &[u8]) -> Value {
    deployment(&[component("web", json!({"cpu": "2", "Role": "a"}), cpus)])
}

/// The report on edits to a deployment of three machines.
fn edited(edits: &[(&str, Value)]) -> Report {
    let after = edits.iter().fold(web(&[2, 2, 2]), |whole, (pointer, part)| {
        with(whole, pointer, part.clone())
    });
    update(APP, web(&[2, 2, 2]), after)
}

/// Whether apply destroys, restarts, fails and recurs.
fn outcome(report: &Report) -> [Option<bool>; 4] {
    let outcome = report.resources[0].outcome;
    [outcome.destroys, outcome.restarts, outcome.fails, outcome.recurs]
}

/// The one finding that is shown. Terraform's way of printing an edited block is folded away beside it.
fn shown(report: &Report) -> &Finding {
    let shown: Vec<_> = report.findings.iter().filter(|found| found.stands_out()).collect();
    assert_eq!(shown.len(), 1, "{shown:#?}");
    shown[0]
}

const NO: Option<bool> = Some(false);
const YES: Option<bool> = Some(true);
const CPU: &str = "/resource_configuration/0/configuration/cpu";
const CLUSTER: &str = "/resource_configuration/0/cluster";

#[test]
fn a_block_that_shows_as_replaced_is_one_edited_value() {
    let report = explain_case("vra-cpu-only");
    let found = shown(&report);
    assert_eq!(found.path_text(), "resource_configuration[0].configuration.cpu");
    assert_eq!(verdict(found), (Cause::Requested, Confidence::Proven, Effect::Update));
    assert!(found.evidence[0].ends_with("\"MachineCPU\": 2"));
    assert_eq!(outcome(&report), [NO, None, NO, NO]);
    assert!(
        !report.summary.headline.contains("restarts nothing"),
        "{}",
        report.summary.headline
    );
}

#[test]
fn the_same_edit_made_in_the_console_is_drift() {
    let report = explain_case("vra-cpu-changed-in-console");
    let found = shown(&report);
    assert_eq!(
        (found.cause, first_fix(found), report.summary.changes),
        (Cause::Drift, r#"cpu = "8""#, 1)
    );
}

#[test]
fn scaling_in_destroys_and_scaling_out_does_not() {
    let report = edited(&[(CLUSTER, json!(2))]);
    assert_eq!((only(&report).loses, outcome(&report)[0]), (Some(Loss::Data), YES));
    assert!(report.next_steps[0].summary.contains("web0, web1 and web2"));
    assert_eq!(outcome(&edited(&[(CLUSTER, json!(4))])), [NO; 4]);
    assert_eq!(only(&edited(&[(CLUSTER, json!(0))])).effect, Effect::Ignored);
}

#[test]
fn a_cluster_that_is_left_out_scales_in_unasked() {
    let scaled = |block: Value| {
        let edit = change(APP, &["update"], web(&[2, 2]), with(web(&[2, 2]), CLUSTER, json!(1)));
        let written = json!({"root_module": {"resources": [{"address": APP, "expressions": {"resource_configuration": [block]}}]}});
        let whole = with(
            serde_json::from_str(&plan(&[edit], &[])).unwrap(),
            "/configuration",
            written,
        );
        only(&explain_texts(&[&whole.to_string()])).surprise
    };
    let block = json!({"component_name": {"constant_value": "web"}});
    assert!(scaled(block.clone()));
    assert!(!scaled(with(block, "/cluster", json!({"constant_value": 1}))));
}

#[test]
fn a_component_of_the_blueprint_is_noise_but_a_removed_block_is_ignored() {
    let report = explain_case("vra-component-not-in-config");
    assert_eq!(
        (only(&report).cause, only(&report).harmless, outcome(&report)),
        (Cause::Template, true, [NO, NO, NO, YES])
    );

    let [web, db] = ["web", "db"].map(|name| component(name, json!({"cpu": "2"}), &[2, 2]));
    let report = update(APP, deployment(&[db, web.clone()]), deployment(&[web]));
    assert_eq!(
        verdict(only(&report)),
        (Cause::Requested, Confidence::Proven, Effect::Ignored)
    );
    assert_eq!(
        first_fix(only(&report)),
        "resource_configuration {\n  component_name = \"db\"\n  cluster        = 2\n}"
    );
}

#[test]
fn a_component_that_the_record_lacks_fails_before_anything_is_sent() {
    let texts = case_texts("vra-cpu-only");
    let recorded: Value = serde_json::from_str(&texts[0]).unwrap();
    let misspelt = with(
        recorded,
        "/resource_changes/0/change/after/resource_configuration/0/component_name",
        json!("wbe"),
    );
    let report = explain_texts(&[&misspelt.to_string(), &texts[1]]);
    assert_eq!(
        (outcome(&report)[2], report.resources[0].calls.clone()),
        (YES, Some(Vec::new()))
    );

    let report = explain_texts(&[&misspelt.to_string()]);
    assert_eq!(outcome(&report)[2], None);
    assert!(
        report.needs[0]
            .command
            .contains("/catalog-service/api/consumer/deployments/")
    );
}

#[test]
fn a_description_fails_alone_and_not_beside_a_component() {
    let description = ("/description", json!("Other"));
    assert_eq!(outcome(&edited(std::slice::from_ref(&description)))[2], YES);
    assert_eq!(
        outcome(&edited(&[description.clone(), ("/expiry_date", json!("2031-01-01"))]))[2],
        YES
    );
    assert_eq!(outcome(&edited(&[description, (CPU, json!("4"))]))[2], NO);
}

#[test]
fn only_the_expiry_date_reaches_the_lease() {
    let effect = |pointer, value| only(&edited(&[(pointer, value)])).effect;
    assert_eq!(effect("/expiry_date", json!("2031-01-01")), Effect::Update);
    assert_eq!(effect("/lease_days", json!(30)), Effect::Ignored);
    assert_eq!(effect("/deployment_configuration", json!({"a": "1"})), Effect::Ignored);
    assert_eq!(effect("/wait_timeout", json!(30)), Effect::StateOnly);
    assert_eq!(
        effect("/resource_configuration/0/configuration", json!({"cpu": "2"})),
        Effect::Ignored
    );
    assert_eq!(outcome(&edited(&[("/lease_days", json!(30))])), [NO; 4]);
}

#[test]
fn the_catalogue_name_is_noise_when_it_goes_but_not_when_it_changes() {
    assert!(only(&edited(&[("/catalog_item_name", Value::Null)])).harmless);
    assert_eq!(
        only(&edited(&[("/catalog_item_name", json!("Windows"))])).effect,
        Effect::Ignored
    );
}

#[test]
fn collected_properties_are_noise_but_a_machine_that_was_switched_off_is_not() {
    let read = |key: &str| {
        with(
            web(&[2]),
            &format!("/resource_configuration/0/instances/0/properties/{key}"),
            json!("Off"),
        )
    };
    assert_eq!(
        refresh(APP, web(&[2]), read("trace_id")).summary.verdict,
        Verdict::Clean
    );
    assert_eq!(only(&refresh(APP, web(&[2]), read("status"))).cause, Cause::Drift);
}

#[test]
fn a_machine_that_the_refresh_overlooks_is_reported() {
    let kept = |cpus| explain_texts(&[&plan(&[change(APP, &["no-op"], web(cpus), web(cpus))], &[])]);
    assert_eq!(
        paths(&kept(&[8, 2]), Source::Server),
        ["resource_configuration[0].configuration.cpu"]
    );
    assert!(kept(&[2, 2]).findings.is_empty());
}

#[test]
fn a_secret_in_the_set_hides_every_value_but_the_size() {
    let side = |cpu, word| deployment(&[component("web", json!({"cpu": cpu, "Pin": word}), &[2])]);
    let edit = change(APP, &["update"], side("2", "x1"), side("4", "y2"));
    let report = explain_texts(&[&plan(
        &[with(
            edit,
            "/change/after_sensitive",
            json!({"resource_configuration": true}),
        )],
        &[],
    )]);
    let asked = |key: &str| {
        let found = finding(
            &report,
            Source::Plan,
            &format!("resource_configuration[0].configuration.{key}"),
        );
        found.values.clone().and_then(|values| values.configuration)
    };
    assert_eq!(
        [asked("cpu").as_deref(), asked("Pin").as_deref()],
        [Some("4"), Some("(sensitive)")]
    );
}

#[test]
fn a_destroy_keeps_the_machines_only_if_told_to() {
    let destroy = |flag| {
        let before = with(web(&[2]), "/deployment_destroy", json!(flag));
        let report = explain_texts(&[&plan(&[change(APP, &["delete"], before, Value::Null)], &[])]);
        (only(&report).effect, outcome(&report)[0])
    };
    assert_eq!(
        [destroy(true), destroy(false)],
        [(Effect::Destructive, YES), (Effect::StateOnly, NO)]
    );
}

#[test]
fn a_record_from_another_time_proves_nothing() {
    let texts = case_texts("vra-cpu-only");
    let later = with(
        serde_json::from_str(&texts[1]).unwrap(),
        "/components/0/data/MachineCPU",
        json!(4),
    );
    let report = explain_texts(&[&texts[0], &later.to_string()]);
    assert_eq!(
        (report.warnings[0].code.as_str(), shown(&report).evidence.len()),
        ("stale-record", 0)
    );
}

#[test]
fn only_an_id_that_the_server_could_give_goes_into_a_command() {
    let wanted = |id: &str| {
        let side = with(web(&[2]), "/deployment_id", json!(id));
        let text = plan(&[change(APP, &["no-op"], side.clone(), side)], &[]);
        wanted_records(&[Input::new("plan.json", text.as_bytes())])
            .unwrap()
            .len()
    };
    assert_eq!([wanted("abc-1"), wanted("$(reboot)")], [1, 0]);
}
