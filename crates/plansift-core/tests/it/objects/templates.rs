use super::*;

#[test]
fn a_disk_alone_is_ignored_and_a_memory_edit_sends_it() {
    let report = explain_case("res-template-disk-ignored");
    assert_eq!(
        verdict(finding(&report, Source::Plan, "disk[1]")),
        (Requested, Proven, Effect::Ignored)
    );
    assert_eq!(outcome(&report), "recurs");

    let fixed = replay("res-template-disk-ignored", json!({"memory": 2048}));
    assert_eq!(finding(&fixed, Source::Plan, "disk[1]").effect, Effect::Update);
    assert_eq!(outcome(&fixed), "");
}

#[test]
fn older_releases_write_less() {
    let template = scene("template", json!({"memory": 512, "disk": [{"image_id": 1}]}));
    let edited = template.planned(json!({"memory": 1024, "disk": [{"image_id": 2}]}));
    let old = edited.version(Some("1.4.0"));
    assert_eq!(
        (old.plan("memory").2, old.plan("disk").2),
        (Effect::Update, Effect::Ignored)
    );
    assert!(old.finding(Source::Plan, "disk").fixes[0].summary.contains("1.4.1"));
    assert_eq!(
        edited.version(Some("0.4.3")).finding(Source::Plan, "memory").rule,
        "opennebula/template-old-release"
    );
}

#[test]
fn a_context_edit_is_ignored_once_and_then_only_the_record_shows_it() {
    let record = "<TEMPLATE><CONTEXT><KEY>old</KEY><PASSWORD>c2VjcmV0</PASSWORD></CONTEXT></TEMPLATE>";
    let template = |value: &str| {
        scene("template", json!({"context": {"key": value, "PASSWORD": "hunter22"}})).record("VMTEMPLATE", record)
    };
    let edited = template("old").planned(json!({"context": {"key": "new", "PASSWORD": "hunter22"}}));
    assert_eq!(edited.plan("context.key"), (Requested, Proven, Effect::Ignored));
    assert_eq!((edited.outcome(), edited.unseen()), (String::new(), vec![]));

    assert_eq!(template("new").unseen(), ["context.key"]);
    assert!(template("old").unseen().is_empty());
    let taken_back = template("new").planned(json!({"context": {"key": "old", "PASSWORD": "hunter22"}}));
    assert_eq!(taken_back.plan("context.key"), (Provider, Proven, Effect::None));
}

#[test]
fn what_is_read_back_recurs() {
    let graphics = |port, keymap| json!({"graphics": [{"type": "VNC", "port": port, "keymap": keymap, "passwd": ""}]});
    assert_eq!(
        scene("template", graphics("", "fr"))
            .planned(graphics("", "de"))
            .outcome(),
        ""
    );
    assert_eq!(
        scene("template", graphics("5900", "fr"))
            .planned(graphics("5900", "de"))
            .outcome(),
        "recurs"
    );
    let role = |name| json!({"vmgroup": [{"vmgroup_id": 1, "role": name}]});
    assert_eq!(scene("template", role("web")).planned(role("")).outcome(), "recurs");
    let os = json!({"os": [{"arch": "x86_64", "boot": "disk0"}]});
    assert_eq!(scene("template", json!({"os": []})).planned(os.clone()).outcome(), "");
    assert_eq!(
        scene("template", json!({"os": [{"arch": "x86_64", "boot": "nic0"}]}))
            .planned(os)
            .outcome(),
        "recurs"
    );
}

#[test]
fn aliases_are_lost_when_the_template_is_sent() {
    let template = scene("template", json!({"nic_alias": [{"parent": "a"}]}));
    let edited = template.planned(json!({"nic_alias": [{"parent": "b"}]}));
    let alone = edited.finding(Source::Plan, "nic_alias");
    assert_eq!((alone.effect, code(&alone)), (Effect::Ignored, "onetemplate update 7"));
    let sent = edited
        .planned(json!({"description": "new"}))
        .finding(Source::Plan, "nic_alias");
    assert_eq!((sent.effect, sent.surprise), (Effect::Destructive, true));
}

#[test]
fn a_lock_fails_in_silence_on_a_template_and_aloud_elsewhere() {
    let edit = json!({"description": "new"});
    let locked = |type_name| scene(type_name, json!({"lock": "MANAGE", "description": "old"})).planned(edit.clone());
    assert_eq!(
        (locked("template").plan("description").2, locked("template").outcome()),
        (Effect::Ignored, "recurs".into())
    );
    assert_eq!(locked("image").plan("description").2, Effect::Fails);
    assert_eq!(
        locked("template")
            .planned(json!({"lock": "UNLOCK"}))
            .plan("description")
            .2,
        Effect::Update
    );
}

#[test]
fn an_input_in_lower_case_is_noise_unless_its_value_changes() {
    let template = scene("template", json!({"user_inputs": {"SIZE": "M|text"}}));
    let respelt = template.planned(json!({"user_inputs": {"size": "M|text"}}));
    assert!(respelt.explain().findings.iter().all(|finding| finding.harmless));
    assert_eq!(
        (respelt.explain().findings.len(), respelt.outcome()),
        (2, "recurs".into())
    );
    let edited = template.planned(json!({"user_inputs": {"size": "O|text"}}));
    assert_eq!(edited.plan("user_inputs.size"), (Requested, Likely, Effect::Update));
}

#[test]
fn an_old_release_reads_group_zero_into_a_nic_without_groups() {
    let nic = |groups: Value| json!({"nic": [{"network_id": 1, "security_groups": groups}]});
    let template = scene("template", nic(json!([0])))
        .planned(nic(Value::Null))
        .version(Some("0.3.0"));
    let with = |groups| {
        template.record(
            "VMTEMPLATE",
            &format!("<TEMPLATE><NIC><NETWORK_ID>1</NETWORK_ID>{groups}</NIC></TEMPLATE>"),
        )
    };
    assert_eq!(with("").plan("nic"), (Provider, Proven, Effect::None));
    assert_eq!(
        with("<SECURITY_GROUPS>0</SECURITY_GROUPS>").plan("nic"),
        (Requested, Proven, Effect::Ignored)
    );
}
