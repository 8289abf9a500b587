use super::*;

#[test]
fn oneflow_defaults_are_noise_and_a_removed_setting_is_not() {
    let template = |body: Value| json!({"template": json!({"TEMPLATE": {"BODY": body}}).to_string()});
    let stored = |deployment| json!({"name": "a", "deployment": deployment, "description": "", "registration_time": 5});
    let planned =
        |deployment| scene("service_template", template(stored(deployment))).planned(template(json!({"name": "a"})));
    assert_eq!(planned("none").plan("template"), (Computed, Proven, Effect::None));
    assert_eq!(
        planned("straight").plan("template"),
        (Requested, Likely, Effect::Update)
    );
    let old = planned("none").version(Some("1.4.0")).forced_by("template");
    assert_eq!(
        (old.plan("template").2, old.outcome()),
        (Effect::Destructive, "destroys recurs".into())
    );
}

#[test]
fn a_service_takes_only_its_role_sizes() {
    let extra = |size, cpu| json!({"roles": [{"name": "web", "cardinality": size, "cpu": cpu}]}).to_string();
    let service = scene(
        "service",
        json!({"extra_template": extra(2, 1), "roles": [{"name": "web", "cardinality": 2}]}),
    );
    let effect = |size, cpu| {
        service
            .planned(json!({"extra_template": extra(size, cpu)}))
            .plan("extra_template")
            .2
    };
    assert_eq!(
        [effect(3, 1), effect(2, 4), effect(1, 1)],
        [Effect::Update, Effect::Ignored, Effect::Destructive]
    );
}

#[test]
fn a_group_name_crashes_unless_the_id_changes_too() {
    let renamed = scene("service", json!({"gid": 1, "gname": "a"})).planned(json!({"gname": "b"}));
    assert_eq!(renamed.plan("gname").2, Effect::Fails);
    assert_eq!(renamed.planned(json!({"gid": 2})).plan("gname").2, Effect::Update);
}

#[test]
fn a_service_record_is_asked_for_with_oneflow() {
    let report = scene("service", json!({"name": "a"}))
        .planned(json!({"name": "b"}))
        .explain();
    assert!(
        report
            .needs
            .iter()
            .any(|need| need.command.contains("oneflow show --json 7"))
    );
}
