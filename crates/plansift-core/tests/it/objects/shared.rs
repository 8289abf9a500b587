//! What all objects have in common.

use super::*;

#[test]
fn a_record_of_another_time_is_reported_and_proves_nothing() {
    let image = scene("image", json!({"name": "a", "target": "vda"})).planned(json!({"target": "vdb"}));
    let with = |name| {
        image.record(
            "IMAGE",
            &format!("<NAME>{name}</NAME><TEMPLATE><TARGET>vdb</TARGET></TEMPLATE>"),
        )
    };
    assert_eq!(with("a").plan("target"), (Provider, Proven, Effect::None));
    assert!(with("a").explain().warnings.is_empty());
    assert_eq!(with("b").plan("target"), (Requested, Likely, Effect::Ignored));
    assert!(
        with("b").explain().warnings[0]
            .message
            .contains("its `name` is not what the refresh read")
    );
}

#[test]
fn a_tag_is_told_once_and_a_default_tag_is_genuine() {
    let cluster = scene(
        "cluster",
        json!({"tags": {"a": "1"}, "tags_all": {"a": "1", "owner": "x"}}),
    );
    let edited = cluster.planned(json!({"tags": {"a": "2"}, "tags_all": {"a": "2", "owner": "y"}}));
    assert!(edited.finding(Source::Plan, "tags_all.a").harmless);
    assert_eq!(edited.plan("tags_all.owner"), (Requested, Likely, Effect::Update));
    assert_eq!(
        cluster.was(json!({"tags_all": {"a": "1"}})).refresh("tags_all"),
        (Computed, Proven, Effect::None)
    );
    assert_eq!(
        cluster
            .was(json!({"tags_all": {"a": "1", "owner": "w"}}))
            .refresh("tags_all")
            .0,
        Drift
    );
}

#[test]
fn a_tag_that_the_server_has_only_reaches_the_state() {
    let tagged = scene("cluster", json!({"tags": {}})).planned(json!({"tags": {"team": "web"}}));
    let with = |team| {
        tagged
            .record("CLUSTER", &format!("<TEMPLATE><TEAM>{team}</TEAM></TEMPLATE>"))
            .plan("tags")
    };
    assert_eq!(with("web"), (Provider, Proven, Effect::None));
    assert_eq!(with("db"), (Requested, Proven, Effect::Update));
}

#[test]
fn a_lock_of_all_reads_as_use_and_no_lock_unlocks_nothing() {
    let locked = |level: Value| scene("image", json!({"lock": "USE"})).planned(json!({"lock": level}));
    assert_eq!(locked(json!("ALL")).plan("lock"), (Computed, Proven, Effect::None));
    assert_eq!(
        locked(json!("MANAGE")).plan("lock"),
        (Requested, Likely, Effect::Update)
    );
    assert_eq!(
        (locked(Value::Null).plan("lock").2, locked(Value::Null).outcome()),
        (Effect::Ignored, "recurs".into())
    );
    assert_eq!(locked(json!("USE")).record("IMAGE", "<NAME/>").unseen(), ["lock"]);
}

#[test]
fn a_lock_that_the_record_lacks_is_not_left_in_place_and_one_of_all_refuses_a_change() {
    let dropped = scene("image", json!({"lock": "USE"})).planned(json!({"lock": null}));
    assert_eq!(dropped.record("IMAGE", "<NAME/>").plan("lock").2, Effect::None);
    let renamed = |level| scene("image", json!({"lock": level, "name": "a"})).planned(json!({"name": "b"}));
    assert_eq!(renamed("ALL").plan("name").2, Effect::Fails);
    assert_eq!(renamed("ADMIN").plan("name").2, Effect::Update);
}

#[test]
fn dropping_the_word_unlock_only_changes_the_state() {
    let unlocked = scene("image", json!({"lock": "UNLOCK"}));
    assert!(unlocked.record("IMAGE", "<NAME/>").unseen().is_empty());
    let dropped = unlocked.planned(json!({"lock": null}));
    assert_eq!(
        (dropped.plan("lock").2, dropped.outcome()),
        (Effect::StateOnly, String::new())
    );
}

#[test]
fn a_lock_stops_a_tag_once_and_stops_a_deletion() {
    let locked = scene("image", json!({"lock": "USE"})).record("IMAGE", "<LOCK><LOCKED>1</LOCKED></LOCK>");
    let tagged = locked.planned(json!({"tags": {"a": "b"}, "tags_all": {"a": "b"}}));
    assert_eq!(tagged.plan("tags.a").2, Effect::Fails);
    assert!(tagged.finding(Source::Plan, "tags_all").harmless);
    let replaced = locked.planned(json!({"size": 2, "lock": "UNLOCK"})).forced_by("size");
    assert_eq!(replaced.outcome(), "fails recurs");
}

#[test]
fn a_group_is_changed_unseen_and_cannot_be_removed() {
    let image = scene("image", json!({"group": "web"}));
    assert_eq!(
        code(
            &image
                .record("IMAGE", "<GNAME>db</GNAME>")
                .finding(Source::Server, "group")
        ),
        "oneimage chgrp 7 web"
    );
    assert!(image.record("IMAGE", "<GNAME>web</GNAME>").unseen().is_empty());
    assert_eq!(image.planned(json!({"group": null})).plan("group").2, Effect::Fails);
}

#[test]
fn a_new_object_may_be_refused() {
    let image = scene("image", json!({"name": "a"})).after;
    let created = change("opennebula_image.it", &["create"], Value::Null, image);
    assert_eq!(outcome(&explain_texts(&[&plan(&[created], &[])])), "fails? recurs?");
}

#[test]
fn an_attribute_of_a_newer_release_leaves_the_outcome_open() {
    let image = scene("image", json!({"novelty": 1})).planned(json!({"novelty": 2}));
    assert_eq!(image.outcome(), "destroys? fails? recurs?");
}

#[test]
fn a_withheld_tag_in_plan_text_still_sends_the_rules() {
    let text = r#"Terraform will perform the following actions:

  # opennebula_security_group.web will be updated in-place
  ~ resource "opennebula_security_group" "web" {
        id   = "7"
      ~ tags = {
          ~ "team" = (sensitive value)
        }
        # (9 unchanged attributes hidden)

      + rule {
          + protocol  = "TCP"
          + rule_type = "INBOUND"
        }

        # (2 unchanged blocks hidden)
    }

Plan: 0 to add, 1 to change, 0 to destroy.
"#;
    assert_eq!(
        finding(&explain_texts(&[text]), Source::Plan, "rule").effect,
        Effect::Update
    );
}
