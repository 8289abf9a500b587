//! The public items of `plansift-core` and `plansift-render`. A break in most of them stops this file from compiling.

use std::cell::Cell;
use std::fmt::Debug;
use std::hash::Hash;

use plansift_core::report::*;
use plansift_core::{Error, Input, Options, WantedRecord};
use plansift_render::{self as render, MarkdownOptions, TextOptions};
use serde_json::json;

use crate::Project;

/// Compiles only while the type has these public fields.
macro_rules! has_fields {
    ($owner:ty; $($field:ident: $kind:ty,)*) => {
        is_plain_data::<$owner>();
        $(let _: fn(&$owner) -> &$kind = |owner| &owner.$field;)*
    };
}

/// Asserts how each value of an enum is written in JSON, and that it is read back.
macro_rules! is_spelt {
    ($owner:ident; $($value:ident: $word:literal,)*) => {
        is_plain_data::<$owner>();
        is_copy::<$owner>();
        $(
            assert_eq!(json!($owner::$value), $word);
            assert_eq!(serde_json::from_value::<$owner>(json!($word)).unwrap(), $owner::$value);
        )*
    };
}

fn is_plain_data<T: Debug + Clone + Eq + Send + Sync + 'static>() {}
fn is_copy<T: Copy>() {}
fn is_ordered_key<T: Hash + Ord>() {}

/// Gives a function the plan of a case whose apply detaches a disk unasked, and then its records.
fn with_inputs<T>(function: impl FnOnce(&[Input]) -> T) -> T {
    let project = Project::of("disk-shadowed-block");
    let mut names = vec!["plan.json".to_owned()];
    names.extend(project.files("evidence").iter().map(|name| format!("evidence/{name}")));
    let texts: Vec<_> = names.iter().map(|name| project.read(name)).collect();
    let inputs = names
        .iter()
        .zip(&texts)
        .map(|(name, text)| Input::new(name, text.as_bytes()));
    function(&inputs.collect::<Vec<_>>())
}

fn report() -> plansift_core::Report {
    with_inputs(plansift_core::explain).unwrap()
}

#[test]
fn the_structs_keep_their_fields() {
    assert_eq!(FORMAT_VERSION, "1");
    has_fields! { Report;
        format_version: String, summary: Summary, warnings: Vec<Warning>, needs: Vec<Need>,
        needs_command: Option<String>, next_steps: Vec<Fix>, findings: Vec<Finding>, resources: Vec<Resource>,
        rules: Vec<Rule>, plans: Vec<PlanInfo>, inputs: Vec<InputInfo>,
    }
    has_fields! { Summary;
        verdict: Verdict, headline: String, changes: usize, harmless: usize, surprises: usize, unmodelled: usize,
        accepted: usize,
    }
    has_fields! { Warning;
        code: String, message: String, partial: bool,
    }
    has_fields! { Need;
        what: String, why: String, command: String, addresses: Vec<String>,
    }
    has_fields! { Rule;
        id: String, title: String, seen: String, why: String, apply: String, fix: String, versions: Option<String>,
        issues: Vec<String>,
    }
    has_fields! { PlanInfo;
        number: usize, name: String, terraform_version: Option<String>, from_text: bool,
    }
    has_fields! { InputInfo;
        name: String, holds: Vec<String>,
    }
    has_fields! { Finding;
        address: String, plan: Option<usize>, deposed: Option<String>, source: Source, path: Vec<Step>,
        device: Option<String>, cause: Cause, confidence: Confidence, effect: Effect, loses: Option<Loss>,
        harmless: bool, surprise: bool, echo: bool, rule: String, title: String, why: String, consequence: String,
        values: Option<Values>, diff: Vec<DiffLine>, evidence: Vec<String>, fixes: Vec<Fix>, avoid: Vec<String>,
        settled_by: Option<String>, accepted: Option<String>, location: Option<Box<Location>>,
    }
    has_fields! { Location;
        file: String, line: usize, trail: Option<String>,
    }
    has_fields! { Values;
        configuration: Option<String>, state: Option<String>, server: Option<String>, template: Option<String>,
        odd: Option<Column>,
    }
    has_fields! { DiffLine;
        change: LineChange, text: String,
    }
    has_fields! { Fix;
        summary: String, code: Option<String>, language: Option<Language>, caution: Option<String>, needs_step: bool,
        patch: Option<String>, by_hand: Option<String>,
    }
    has_fields! { Resource;
        address: String, plan: Option<usize>, deposed: Option<String>, type_name: String, module: Option<String>,
        object: Option<String>, action: Action, modelled: bool, provider: String, outcome: Outcome,
        calls: Option<Vec<String>>, steps: Vec<ApplyStep>, devices: Vec<Device>, notes: Vec<String>,
        progress: Option<Progress>,
    }
    has_fields! { Outcome;
        destroys: Option<bool>, restarts: Option<bool>, fails: Option<bool>, recurs: Option<bool>,
    }
    has_fields! { ApplyStep;
        text: String, effect: Effect,
    }
    has_fields! { Device;
        kind: DeviceKind, name: String, now: Option<String>, afterwards: Option<String>, fate: Fate,
    }
    has_fields! { WantedRecord;
        provider: &'static str, kind: &'static str, id: String, command: String, file: String,
    }
    assert_eq!(Outcome::default().destroys, None);
    assert_eq!(Values::default().odd, None);
}

#[test]
fn the_enums_keep_their_values() {
    is_spelt! { Column;
        Configuration: "configuration", State: "state", Server: "server", Template: "template",
    }
    is_spelt! { LineChange;
        Kept: "kept", Removed: "removed", Added: "added", Gap: "gap",
    }
    is_spelt! { Language;
        Hcl: "hcl", Shell: "shell",
    }
    is_spelt! { Progress;
        Made: "made", Failed: "failed", Unfinished: "unfinished", NotStarted: "not_started",
    }
    is_spelt! { Action;
        NoOp: "no_op", Create: "create", Update: "update", Replace: "replace", Delete: "delete", Read: "read",
        Forget: "forget", Other: "other",
    }
    is_spelt! { DeviceKind;
        Disk: "disk", Nic: "nic", Alias: "alias",
    }
    is_spelt! { Fate;
        Kept: "kept", Grown: "grown", Attached: "attached", Detached: "detached", Replaced: "replaced",
        Duplicate: "duplicate", AtRisk: "at_risk", Erased: "erased",
    }
    is_spelt! { Verdict;
        Clean: "clean", AsPlanned: "as_planned", Surprises: "surprises", Incomplete: "incomplete",
    }
    is_spelt! { Source;
        Plan: "plan", Server: "server", Refresh: "refresh",
    }
    is_spelt! { Cause;
        Requested: "requested", Drift: "drift", Template: "template", Computed: "computed", Provider: "provider",
        Unexplained: "unexplained",
    }
    is_spelt! { Confidence;
        Likely: "likely", Proven: "proven",
    }
    is_spelt! { Effect;
        None: "none", StateOnly: "state_only", Create: "create", Update: "update", Unknown: "unknown",
        Remains: "remains", Ignored: "ignored", Restart: "restart", Duplicates: "duplicates", Fails: "fails",
        Destructive: "destructive",
    }
    is_spelt! { Loss;
        Settings: "settings", Connectivity: "connectivity", Data: "data",
    }
    assert_eq!(
        json!([Step::Key("disk".to_owned()), Step::Index(1)]),
        json!(["disk", 1])
    );
}

#[test]
fn the_types_keep_their_traits() {
    is_plain_data::<Error>();
    is_copy::<(Input, Options, Outcome)>();
    is_ordered_key::<(Source, Cause, Confidence, Effect, Loss, DeviceKind, Step)>();
    let _: fn(&Verdict, &mut std::hash::DefaultHasher) = Verdict::hash;
    let _: fn(&WantedRecord, &mut std::hash::DefaultHasher) = WantedRecord::hash;
    assert!(Effect::None < Effect::Restart && Effect::Restart < Effect::Destructive);
}

#[test]
fn the_core_keeps_its_functions() {
    let calls = Cell::new(0);
    let progress = |_done: usize, _all: usize| calls.set(calls.get() + 1);
    let options = Options::default().today("2030-01-01").progress(&progress);
    let report: Report = with_inputs(|inputs| plansift_core::explain_with(inputs, &options)).unwrap();
    assert_eq!(report, self::report());
    assert_eq!(report.summary.verdict, Verdict::Surprises);
    assert!(calls.get() > 0);

    let wanted: Vec<WantedRecord> = with_inputs(|inputs| plansift_core::wanted_records(&inputs[..1])).unwrap();
    let vm = wanted.iter().find(|record| record.kind == "VM").unwrap();
    assert_eq!((vm.provider, &*vm.id, &*vm.file), ("opennebula", "786", "vm-786.xml"));

    let hidden: Report = plansift_core::hide_values(&report);
    assert_eq!(hidden.summary.verdict, Verdict::Surprises);

    let configuration = Input::new("main.tf", b"resource \"terraform_data\" \"a\" {}");
    let checked: Report = plansift_core::check(&[configuration], &options).unwrap();
    assert_eq!(checked.summary.surprises, 0);

    let error: Error = plansift_core::explain(&[]).unwrap_err();
    let code: &'static str = error.code();
    assert_eq!(code, "no-plan");
    let _: Box<dyn std::error::Error + Send + Sync> = Box::new(error);
    assert_eq!(Input::MAX_BYTES, 512 << 20);
}

#[test]
fn the_report_keeps_its_methods() {
    let report = report();
    let (resource, findings): (&Resource, &[Finding]) = report.by_resource().next().unwrap();
    let finding = findings.iter().find(|finding| finding.surprise).unwrap();
    assert!(resource.owns(finding) && finding.stands_out());
    assert!(finding.path_text().starts_with("disk[1]"));
    assert!(finding.cause.is_artefact() && !finding.cause.is_genuine());
    assert_eq!(report.rule(&finding.rule).unwrap().id, "opennebula/shadowed-block");

    let mut values = Values::default();
    values.server = Some("vdb".to_owned());
    assert_eq!(Vec::from_iter(values.columns()), [(Column::Server, "vdb")]);

    let labels: [&'static str; 9] = [
        Verdict::Clean.label(),
        Source::Plan.label(),
        Cause::Drift.label(),
        Confidence::Proven.label(),
        Effect::Restart.label(),
        Loss::Data.label(),
        Action::Create.label(),
        Fate::Kept.label(),
        Column::State.label(),
    ];
    assert!(!labels.contains(&""));
}

#[test]
fn the_renderer_keeps_its_functions() {
    let report = report();
    let mut text = TextOptions::default();
    (text.colour, text.width, text.unfold) = (false, 80_usize, true);
    let mut markdown = MarkdownOptions::default();
    markdown.max_chars = MarkdownOptions::SMALLEST * 10;
    let locate = |_: &Resource| {
        let path = "infra/vms.tf".to_owned();
        Some(render::Location { path, line: 7_usize })
    };

    let views: [String; 5] = [
        render::text(&report, &text.clone()),
        render::markdown(&report, &markdown.clone()),
        render::html(&report),
        render::junit(&report, &|finding: &Finding| finding.surprise),
        render::provider_issue(&report, &report.resources[0]),
    ];
    for view in views {
        assert!(view.contains("disk"), "{view}");
    }
    assert!(render::sarif(&report, &locate).contains("infra/vms.tf"));
    let reopened: Report = serde_json::from_str(&render::json(&report)).unwrap();
    assert_eq!(json!(reopened), json!(report));

    let rules: Vec<Rule> = plansift_core::rules();
    let references: [String; 3] = [
        render::rules_markdown(&rules),
        render::rule_list_text(&rules, &text),
        render::rule_text(&rules[0], &text),
    ];
    for reference in references {
        assert!(reference.contains(&rules[0].id), "{reference}");
    }
    let printable: std::borrow::Cow<str> = render::printable("a\u{1b}b");
    assert!(printable.starts_with('a') && !printable.contains('\u{1b}'));
}
