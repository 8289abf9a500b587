use super::*;
use crate::support::verdict;

const CONSOLE: &str = "<GRAPHICS><TYPE>VNC</TYPE><LISTEN>0.0.0.0</LISTEN><PORT>5907</PORT></GRAPHICS>";

fn raw_section(data: &str) -> Value {
    json!([{"name": "RAW", "elements": {"type": "kvm", "data": data}}])
}

fn with_raw() -> Vm {
    Vm::new().machine("<RAW><TYPE>kvm</TYPE><DATA>old</DATA></RAW>")
}

#[test]
fn a_reserved_section_has_three_stages() {
    let made = with_raw().stored("template_section", raw_section("old"));
    let applied = made.clone().config("template_section", raw_section("old")).explain();
    assert!(
        proves(
            &applied,
            "template_section",
            "reserved-section",
            Cause::Provider,
            Effect::None
        )
        .harmless
    );

    let edited = made.config("template_section", raw_section("new")).explain();
    let ignored = proves(
        &edited,
        "template_section",
        "reserved-section",
        Cause::Requested,
        Effect::Ignored,
    );
    assert_eq!(first_fix(ignored), "raw {\n  type = \"kvm\"\n  data = \"new\"\n}");

    let copied = with_raw().both("template_section", raw_section("new"));
    assert_eq!(
        verdict(finding(&copied.explain(), Source::Server, "template_section")),
        (Cause::Requested, Confidence::Proven, Effect::Remains)
    );
    assert_eq!(copied.explain_without_record().needs[0].command, "onevm show -x 7");
    assert_eq!(
        with_raw()
            .both("template_section", raw_section("old"))
            .explain()
            .findings,
        []
    );
}

#[test]
fn the_raw_block_and_a_section_of_ones_own_do_reach_the_vm() {
    let moved = with_raw()
        .config("raw", json!([{"type": "kvm", "data": "new"}]))
        .explain();
    proves(&moved, "raw[0].data", "vm-setting", Cause::Requested, Effect::Update);
    assert_eq!(
        (calls(&moved), moved.resources[0].outcome.recurs),
        (vec!["updateconf"], Some(false))
    );

    let section = |keep: &str| json!([{"name": "POLICY", "elements": {"keep": keep, "at": "night"}}]);
    let own = Vm::new()
        .notes("<POLICY><KEEP>7</KEEP><AT>night</AT></POLICY>")
        .state("template_section", section("7"))
        .config("template_section", section("30"));
    proves(
        &own.explain(),
        "template_section[0].elements.keep",
        "vm-setting",
        Cause::Requested,
        Effect::Update,
    );
}

#[test]
fn sections_that_share_a_name_never_settle_whether_or_not_the_vm_has_them() {
    let blocks = json!([{"name": "POLICY", "elements": {"keep": "7"}}, {"name": "POLICY", "elements": {"keep": "30"}}]);
    let report = Vm::new()
        .notes("<POLICY><KEEP>7</KEEP></POLICY><POLICY><KEEP>14</KEEP></POLICY>")
        .config("template_section", blocks)
        .explain();
    proves(
        &report,
        "template_section[0]",
        "repeated-section",
        Cause::Provider,
        Effect::Ignored,
    );
    proves(
        &report,
        "template_section[1]",
        "repeated-section",
        Cause::Requested,
        Effect::Ignored,
    );
    assert_eq!(report.resources[0].outcome.recurs, Some(true));
}

#[test]
fn an_inherited_context_key_takes_two_applies() {
    let vm = Vm::new()
        .machine("<CONTEXT><APP>shop</APP><ZONE>UTC</ZONE></CONTEXT>")
        .state("context", json!({"APP": "shop"}));
    let overriding = vm
        .clone()
        .config("context", json!({"APP": "shop", "ZONE": "CET"}))
        .explain();
    assert_eq!(
        first_fix(proves(
            &overriding,
            "context.ZONE",
            "override-ignored",
            Cause::Requested,
            Effect::Ignored
        )),
        r#""ZONE" = "UTC""#
    );

    let present = json!({"APP": "shop", "ZONE": "UTC"});
    proves(
        &vm.clone().config("context", present.clone()).explain(),
        "context.ZONE",
        "vm-setting",
        Cause::Provider,
        Effect::None,
    );
    let second = vm
        .state("context", present)
        .config("context", json!({"APP": "shop", "ZONE": "CET"}))
        .explain();
    proves(&second, "context.ZONE", "vm-setting", Cause::Requested, Effect::Update);
}

#[test]
fn a_context_edited_on_the_server_is_found_and_what_the_server_expands_is_not() {
    let context = json!({"APP": "shop", "host": "$NAME", "PASSWORD": "clear-text"});
    let with = |app: &str| {
        Vm::new().machine(&format!("<CONTEXT><APP>{app}</APP><HOST>web</HOST><PASSWORD>Y2lwaGVy</PASSWORD><ETH0_IP>10.0.0.1</ETH0_IP></CONTEXT>"))
    };
    assert_eq!(with("shop").both("context", context.clone()).explain().findings, []);
    let edited = with("debug").both("context", context).explain();
    assert_eq!(
        verdict(finding(&edited, Source::Server, "context")),
        (Cause::Drift, Confidence::Proven, Effect::Remains)
    );
}

#[test]
fn only_the_template_tells_an_inherited_setting_from_ones_own() {
    let console = json!([{"type": "VNC", "listen": "0.0.0.0", "port": "5907", "keymap": "", "passwd": ""}]);
    let forgetful = Vm::new()
        .both("template_tags", json!({}))
        .both("template_section_names", json!({}));
    let vm = forgetful
        .machine(CONSOLE)
        .notes("<DESCRIPTION>base</DESCRIPTION>")
        .state("graphics", console)
        .config("graphics", json!([]));
    let vm = vm.state("description", json!("base"));

    let inherited = vm
        .clone()
        .template("<DESCRIPTION>base</DESCRIPTION><GRAPHICS><TYPE>VNC</TYPE><LISTEN>0.0.0.0</LISTEN></GRAPHICS>")
        .explain();
    assert_eq!(
        first_fix(proves(
            &inherited,
            "description",
            "inherited-setting",
            Cause::Template,
            Effect::Destructive
        )),
        r#"description = "base""#
    );
    let section = proves(
        &inherited,
        "graphics",
        "inherited-setting",
        Cause::Template,
        Effect::Destructive,
    );
    assert!(first_fix(section).contains("ignore_changes = [graphics]") && section.fixes[0].caution.is_some());

    let own = vm.clone().template("").explain();
    proves(&own, "description", "vm-setting", Cause::Requested, Effect::Update);
    proves(&own, "graphics", "vm-setting", Cause::Requested, Effect::Update);

    // Ignoring an attribute plans it as state has it.
    let ignored = vm
        .clone()
        .config("graphics", vm.before["graphics"].clone())
        .config("description", json!("base"));
    assert_eq!(ignored.explain().findings, []);
}

#[test]
fn the_same_console_password_is_harmless_and_another_is_requested() {
    let asks = |password: &str| {
        let console = |password: &str| json!([{"type": "VNC", "port": "5907", "passwd": password}]);
        let vm = Vm::new().machine("<GRAPHICS><TYPE>VNC</TYPE><PORT>5907</PORT><PASSWD>opensesa</PASSWD></GRAPHICS>");
        vm.state("graphics", console(""))
            .config("graphics", console(password))
            .explain()
    };
    let (same, other) = (asks("opensesame"), asks("swordfish"));
    proves(
        &same,
        "graphics[0].passwd",
        "console-password",
        Cause::Provider,
        Effect::None,
    );
    proves(
        &other,
        "graphics[0].passwd",
        "console-password",
        Cause::Requested,
        Effect::Update,
    );
    assert!(!serde_json::to_string(&other).unwrap().contains("opensesa"));
}

#[test]
fn the_server_drops_a_new_port_and_takes_a_new_keymap() {
    let console = json!({"type": "VNC", "port": "5907", "passwd": ""});
    let edits = |edit: Value| {
        Vm::new()
            .machine(CONSOLE)
            .state("graphics", json!([console]))
            .config("graphics", json!([merged(console.clone(), &edit)]))
            .explain()
    };
    proves(
        &edits(json!({"port": "6000"})),
        "graphics",
        "edit-not-sent",
        Cause::Requested,
        Effect::Ignored,
    );
    proves(
        &edits(json!({"keymap": "fr"})),
        "graphics",
        "vm-setting",
        Cause::Requested,
        Effect::Update,
    );
}

#[test]
fn all_tags_mirror_a_tag_and_stand_alone_for_a_default_one() {
    let vm = Vm::new()
        .notes("<TEAM>web</TEAM>")
        .state("tags_all", json!({"team": "web"}))
        .config("tags_all", json!({"team": "ops"}));
    let mirrored = vm
        .clone()
        .state("tags", json!({"team": "web"}))
        .config("tags", json!({"team": "ops"}))
        .explain();
    assert!(proves(&mirrored, "tags_all", "vm-all-tags", Cause::Computed, Effect::None).harmless);
    proves(
        &vm.explain(),
        "tags_all",
        "vm-setting",
        Cause::Requested,
        Effect::Update,
    );
}

#[test]
fn a_reserved_tag_is_harmless_only_if_the_vm_has_the_value() {
    let asks = |value: &str| {
        Vm::new()
            .machine("<MEMORY_MAX>4096</MEMORY_MAX>")
            .state("tags", json!({"memory_max": ""}))
            .config("tags", json!({"memory_max": value}))
            .explain()
    };
    proves(&asks("4096"), "tags", "reserved-tag", Cause::Provider, Effect::None);
    proves(&asks("8192"), "tags", "reserved-tag", Cause::Requested, Effect::Ignored);
}

#[test]
fn lock_all_is_stored_as_use_and_another_level_is_requested() {
    let asks = |level: Value| {
        Vm::new()
            .state("lock", json!("USE"))
            .config("lock", level)
            .explain_without_record()
    };
    proves(&asks(json!("ALL")), "lock", "vm-lock", Cause::Computed, Effect::None);
    assert_eq!(
        verdict(&asks(json!("ADMIN")).findings[0]),
        (Cause::Requested, Confidence::Likely, Effect::Update)
    );
    assert_eq!(asks(Value::Null).findings[0].effect, Effect::Ignored);
}

#[test]
fn lost_backslashes_are_the_providers_and_another_text_is_requested() {
    let asks = |text: &str| {
        Vm::new()
            .notes(r"<DESCRIPTION>C:\\data</DESCRIPTION>")
            .state("description", json!("C:data"))
            .config("description", json!(text))
            .explain()
    };
    proves(
        &asks(r"C:\data"),
        "description",
        "escaped-text",
        Cause::Provider,
        Effect::Update,
    );
    proves(
        &asks(r"D:\data"),
        "description",
        "vm-setting",
        Cause::Requested,
        Effect::Update,
    );
}

#[test]
fn cpu_on_a_pinned_vm_restarts_it_for_nothing() {
    let vm = Vm::new()
        .machine("<CPU>4</CPU>")
        .state("cpu", json!(4))
        .config("cpu", json!(2));
    assert!(!proves(&vm.explain(), "cpu", "vm-resized", Cause::Requested, Effect::Restart).surprise);
    let pinned = vm
        .machine("<TOPOLOGY><PIN_POLICY>CORE</PIN_POLICY></TOPOLOGY>")
        .explain();
    assert!(proves(&pinned, "cpu", "rewritten-value", Cause::Computed, Effect::Restart).surprise);
}

#[test]
fn a_new_first_address_is_derived_and_a_new_group_is_drift() {
    let report = Vm::new()
        .both("ip", json!("10.0.0.2"))
        .stored("ip", json!("10.0.0.1"))
        .both("gname", json!("users"))
        .stored("gname", json!("ops"))
        .explain();
    assert!(finding(&report, Source::Refresh, "ip").harmless);
    assert_eq!(finding(&report, Source::Refresh, "gname").cause, Cause::Drift);
}

#[test]
fn only_the_release_that_reads_context_back_excuses_a_removed_key() {
    let removes = |version: &str| {
        let vm = Vm::new()
            .under_0_3()
            .machine("<CONTEXT><APP>shop</APP><TARGET>hda</TARGET></CONTEXT>");
        let vm = Vm {
            others: Vec::new(),
            ..vm
        }
        .under(version, &[]);
        vm.state("context", json!({"APP": "shop", "TARGET": "hda"}))
            .config("context", json!({"APP": "shop"}))
            .explain()
            .findings[0]
            .cause
    };
    assert_eq!(
        (removes("0.2.0"), removes("0.2.2")),
        (Cause::Provider, Cause::Requested)
    );
}

#[test]
fn a_default_that_state_lacks_is_harmless_and_another_value_is_requested() {
    let plans = |value: &str| {
        Vm::new()
            .state("on_disk_change", Value::Null)
            .config("on_disk_change", json!(value))
            .explain()
    };
    proves(
        &plans("swap"),
        "on_disk_change",
        "provider-option",
        Cause::Provider,
        Effect::None,
    );
    proves(
        &plans("recreate"),
        "on_disk_change",
        "provider-option",
        Cause::Requested,
        Effect::None,
    );
}
