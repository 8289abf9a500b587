use super::*;

#[test]
fn an_imported_image_is_replaced_for_nothing() {
    let report = explain_case("res-image-import-replaces");
    let size = finding(&report, Source::Plan, "size");
    assert_eq!(verdict(size), (Provider, Proven, Effect::Destructive));
    assert!(code(size).contains("ignore_changes = [size, datastore_id]"));
    assert!(report.next_steps.iter().any(|step| {
        step.code
            .as_ref()
            .is_some_and(|code| code.contains("oneimage clone 1716 "))
    }));

    let is_default_timeout = |it: &Finding| it.path_text() == "timeout" && it.harmless;
    assert!(report.findings.iter().any(is_default_timeout));

    let larger = replay("res-image-import-replaces", json!({"size": 2048}));
    assert_eq!(
        verdict(finding(&larger, Source::Plan, "size")),
        (Requested, Proven, Effect::Destructive)
    );
}

#[test]
fn an_image_in_use_is_neither_replaced_nor_made_persistent() {
    let image = scene("image", json!({"size": 1, "persistent": false}));
    let used = image.record("IMAGE", "<SIZE>1</SIZE><VMS><ID>3</ID></VMS>");
    let grow = |image: &Scene| image.planned(json!({"size": 2})).forced_by("size").outcome();
    assert_eq!((grow(&image), grow(&used)), ("destroys".into(), "fails recurs".into()));
    assert_eq!(
        used.planned(json!({"persistent": true})).plan("persistent").2,
        Effect::Fails
    );

    let mut deleted = Scene {
        after: Value::Null,
        ..used
    };
    assert_eq!(deleted.plan("").2, Effect::Fails);
    deleted.others.push(change(
        "opennebula_virtual_machine.vm",
        &["delete"],
        json!({"id": "3"}),
        Value::Null,
    ));
    assert_eq!(deleted.plan("").2, Effect::Destructive);
}

#[test]
fn image_settings_are_ignored_and_a_format_is_never_just_relabelled() {
    let image = scene("image", json!({"dev_prefix": "vd", "target": "vda", "format": "raw"}));
    assert_eq!(image.planned(json!({"dev_prefix": "sd"})).outcome(), "recurs");
    assert_eq!(image.planned(json!({"target": "vdb"})).outcome(), "");
    let format = image
        .planned(json!({"format": "qcow2"}))
        .finding(Source::Plan, "format");
    assert_eq!(format.effect, Effect::Ignored);
    assert!(format.fixes.iter().all(|fix| fix.code.is_none()));
}

#[test]
fn a_cluster_list_follows_a_member_that_names_the_cluster() {
    let cluster = scene("cluster", json!({"hosts": [3]})).was(json!({"hosts": []}));
    let with = |id| cluster.beside("host", json!({"id": "3", "cluster_id": id}));
    let followed = with(7).finding(Source::Refresh, "hosts");
    assert!(followed.harmless && followed.why.contains("`opennebula_host.other`"));
    assert!(!with(0).finding(Source::Refresh, "hosts").harmless);

    let emptied = |id| {
        with(id)
            .version(Some("1.2.2"))
            .planned(json!({"hosts": null}))
            .plan("hosts")
    };
    assert_eq!(emptied(7), (Computed, Proven, Effect::Destructive));
    assert_eq!(emptied(0), (Drift, Proven, Effect::Update));
}

#[test]
fn a_type_in_upper_case_replaces_the_datastore_every_time() {
    let typed = |name| {
        scene("datastore", json!({"type": "image"}))
            .planned(json!({"type": name}))
            .forced_by("type")
    };
    assert_eq!(typed("IMAGE").plan("type"), (Provider, Proven, Effect::Destructive));
    assert_eq!(typed("IMAGE").outcome(), "destroys recurs");
    assert_eq!(code(&typed("IMAGE").finding(Source::Plan, "type")), "type = \"image\"");
    assert_eq!(
        typed("IMAGE")
            .record("DATASTORE", "<IMAGES><ID>1</ID></IMAGES>")
            .plan("type")
            .2,
        Effect::Fails
    );
    assert_eq!(
        (typed("system").plan("type").0, typed("system").outcome()),
        (Requested, "destroys".into())
    );
}

#[test]
fn an_edited_bridge_list_is_deleted() {
    let datastore = scene("datastore", json!({"bridge_list": ["a"], "staging_dir": "/a"}));
    let edited = datastore.planned(json!({"bridge_list": ["a", "b"], "staging_dir": "/b"}));
    let list = edited.finding(Source::Plan, "bridge_list");
    assert_eq!(
        (list.effect, edited.plan("staging_dir").2, edited.outcome()),
        (Effect::Destructive, Effect::Update, String::new())
    );
    assert!(code(&list).contains("BRIDGE_LIST=\"a b\""));
    assert_eq!(
        datastore
            .record("DATASTORE", "<TEMPLATE><STAGING_DIR>/a</STAGING_DIR></TEMPLATE>")
            .unseen(),
        ["bridge_list"]
    );
}

#[test]
fn a_vdc_takes_only_some_changes_to_its_groups() {
    let effect = |old: &[u32], new: &[u32]| {
        scene("virtual_data_center", json!({"group_ids": old}))
            .planned(json!({"group_ids": new}))
            .plan("group_ids")
            .2
    };
    assert_eq!(effect(&[100], &[101]), Effect::Update);
    assert_eq!(effect(&[], &[100]), Effect::Ignored);
    assert_eq!(effect(&[100], &[]), Effect::Ignored);
    assert_eq!(effect(&[100, 101], &[102]), Effect::Fails);
    // The CRC-32 of "100;" is 603290271, and that of "101;" is 988695518.
    assert_eq!(
        (effect(&[100], &[100, 101]), effect(&[101], &[100, 101])),
        (Effect::Update, Effect::Destructive)
    );
}

#[test]
fn a_clone_inherits_the_description_of_its_original() {
    let clone = scene("image", json!({"clone_from_image": "3", "description": "base"}));
    let cause = |text| {
        let original = json!({"id": "3", "description": text});
        clone
            .planned(json!({"description": null}))
            .beside("image", original)
            .plan("description")
            .0
    };
    assert_eq!((cause("base"), cause("other")), (Template, Requested));
}
