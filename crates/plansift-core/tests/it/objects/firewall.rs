use super::*;

fn tcp(range: &str) -> Value {
    json!({"protocol": "TCP", "rule_type": "INBOUND", "range": range})
}

fn group(rules: &[Value]) -> Scene {
    scene("security_group", json!({"rule": rules, "commit": true}))
}

#[test]
fn a_rule_alone_is_ignored_and_the_offered_tag_sends_it() {
    let report = explain_case("res-rule-ignored");
    let added = finding(&report, Source::Plan, "rule[2]");
    assert_eq!(verdict(added), (Requested, Proven, Effect::Ignored));
    assert_eq!(outcome(&report), "recurs");
    assert_eq!(code(added), "tags = {\n  \"team\" = \"web\"\n  \"revision\" = \"1\"\n}");

    let tags = json!({"team": "web", "revision": "1"});
    let fixed = replay("res-rule-ignored", json!({"tags": tags, "tags_all": tags}));
    assert_eq!(finding(&fixed, Source::Plan, "rule[2]").effect, Effect::Update);
    assert_eq!(outcome(&fixed), "");
    assert_eq!(
        fixed.resources[0].calls.as_deref().unwrap(),
        ["one.secgroup.update", "one.secgroup.commit"]
    );
}

#[test]
fn a_rename_does_not_send_the_rules() {
    let renamed = replay("res-rule-ignored", json!({"name": "other"}));
    assert_eq!(finding(&renamed, Source::Plan, "rule[2]").effect, Effect::Ignored);
}

#[test]
fn the_release_decides_whether_a_rule_is_sent() {
    let added = group(&[tcp("22")]).planned(json!({"rule": [tcp("22"), tcp("80")]}));
    assert_eq!(added.version(Some("0.4.3")).plan("rule").2, Effect::Update);
    let removed = group(&[tcp("22"), tcp("80")]).planned(json!({"rule": [tcp("22")]}));
    assert_eq!(removed.version(Some("0.3.0")).plan("rule").2, Effect::Ignored);

    let report = added.version(None).explain();
    assert_eq!(
        verdict(finding(&report, Source::Plan, "rule")),
        (Requested, Likely, Effect::Ignored)
    );
    assert!(
        report
            .needs
            .iter()
            .any(|need| need.command.contains(".terraform.lock.hcl"))
    );
}

#[test]
fn a_rule_that_shifts_the_others_is_one_finding() {
    let shifted = group(&[tcp("22"), tcp("80")]).planned(json!({"rule": [tcp("8"), tcp("22"), tcp("80")]}));
    assert_eq!(
        shifted.finding(Source::Plan, "rule").title,
        "Firewall rule INBOUND TCP 8 is added"
    );
}

#[test]
fn a_rule_added_on_the_server_is_drift_that_stays() {
    let opened = group(&[tcp("22"), tcp("23")])
        .was(json!({"rule": [tcp("22")]}))
        .planned(json!({"rule": [tcp("22")]}));
    assert_eq!(opened.plan("rule[1]"), (Drift, Proven, Effect::Ignored));
}

#[test]
fn a_repeated_rule_is_noise_and_a_similar_one_is_not() {
    let twice = group(&[tcp("22")]).planned(json!({"rule": [tcp("22"), tcp("22")]}));
    assert_eq!(twice.plan("rule"), (Computed, Proven, Effect::None));
    assert_eq!(twice.outcome(), "recurs");
    assert_eq!(
        twice.planned(json!({"rule": [tcp("22"), tcp("23")]})).plan("rule").0,
        Requested
    );
}

#[test]
fn a_range_left_over_from_the_old_rule_rules_out_the_tag_fix() {
    let udp = json!({"protocol": "UDP", "rule_type": "INBOUND", "range": "22"});
    let edited = group(&[tcp("22")]).planned(json!({"rule": [udp]}));
    let unwritten = edited.written(json!({"rule": [{"protocol": {}, "rule_type": {}}]}));
    let alone = unwritten.finding(Source::Plan, "rule");
    assert_eq!(code(&alone), "onesecgroup update 7");
    assert!(alone.avoid[0].contains("`range` 22"));
    assert_eq!(
        unwritten.planned(json!({"tags": {"a": "b"}})).plan("rule").2,
        Effect::Ignored
    );

    let meant = edited.written(json!({"rule": [{"protocol": {}, "rule_type": {}, "range": {}}]}));
    assert_eq!(
        meant.planned(json!({"tags": {"a": "b"}})).plan("rule").2,
        Effect::Update
    );
}

#[test]
fn a_description_is_never_sent() {
    let described = group(&[tcp("22")]).planned(json!({"description": "new", "tags": {"a": "b"}}));
    assert_eq!(described.plan("description").2, Effect::Ignored);
    assert_eq!(described.outcome(), "recurs");
}

#[test]
fn a_repeated_rule_is_found_although_it_takes_over_a_range() {
    let all = |range| json!({"protocol": "ALL", "rule_type": "OUTBOUND", "range": range});
    let twice = group(&[all(""), tcp("22")]).planned(json!({"rule": [all(""), all("22"), tcp("22")]}));
    let (bare, ranged) = (json!({"protocol": {}}), json!({"protocol": {}, "range": {}}));
    assert_eq!(
        twice.written(json!({"rule": [bare, bare, ranged]})).plan("rule"),
        (Computed, Proven, Effect::None)
    );
    assert_eq!(
        twice.written(json!({"rule": [bare, ranged, ranged]})).plan("rule").0,
        Requested
    );
}
