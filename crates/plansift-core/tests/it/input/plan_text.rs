use plansift_core::report::{Action, Confidence, LineChange, Report, Source, Verdict};

use super::{form, printed, refusal, shown, warnings};
use crate::support::{explain_texts, finding};

fn explain_body(body: &str) -> Report {
    let report = explain_texts(&[&printed(body)]);
    assert_eq!(report.warnings, []);
    report
}

fn changed_lines(report: &Report, path: &str) -> Vec<String> {
    let lines = finding(report, Source::Plan, path).diff.iter();
    let sign = |change| {
        [(LineChange::Removed, '-'), (LineChange::Added, '+')]
            .into_iter()
            .find(|(own, _)| *own == change)
    };
    lines
        .filter_map(|line| Some(format!("{}{}", sign(line.change)?.1, line.text)))
        .collect()
}

#[test]
fn text_gives_the_changes_of_the_json_as_likely_and_asks_for_the_json() {
    let report = explain_texts(&[&form("plan.txt")]);
    assert!(finding(&report, Source::Plan, "memory").cause.is_genuine());
    assert!(
        report
            .findings
            .iter()
            .all(|finding| finding.confidence == Confidence::Likely)
    );
    assert!(report.needs[0].command.contains("show -json"));
}

#[test]
fn a_string_may_hold_the_grammar_of_the_text() {
    let report =
        explain_body(r#"      ~ note = "a -> \"b\" # forces replacement" -> "caf\u00e9 } (known after apply)""#);
    assert_eq!(
        shown(&report, "note"),
        ["a -> \"b\" # forces replacement", "café } (known after apply)"]
    );
}

#[test]
fn values_come_and_go_in_maps_and_lists() {
    let report = explain_body(
        r#"      ~ tags  = {
          + "new" = "1"
          - "old" = "2" -> null
            # (3 unchanged elements hidden)
        }
      ~ ports = [
            # (1 unchanged element hidden)
          - 80,
          + 443,
        ]
      ~ ips   = [
          - "a",
        ] -> (known after apply)"#,
    );
    assert_eq!(shown(&report, "tags.new"), ["(not set)", "1"]);
    assert_eq!(shown(&report, "tags.old"), ["2", "(not set)"]);
    assert_eq!(shown(&report, "ports"), ["[…, 80]", "[…, 443]"]);
    assert_eq!(shown(&report, "ips"), ["[\"a\"]", "(known after apply)"]);
}

#[test]
fn a_heredoc_tells_a_yaml_dash_from_a_removal_and_keeps_its_documents_to_itself() {
    let report = explain_body(
        "      ~ script = <<-EOT
            - kept
          - - gone
          +   - new
            <VM><ID>1</ID></VM>
            EOT
          + last
        EOT",
    );
    assert_eq!(changed_lines(&report, "script"), ["-- gone", "+  - new", "+last"]);
    assert_eq!(report.inputs[0].holds, ["plan text"]);
}

#[test]
fn the_padding_of_a_terminal_is_no_part_of_a_heredoc() {
    let text = printed("      ~ script = <<-EOT\n            one\n          + two\n        EOT");
    assert_eq!(
        shown(&explain_texts(&[&text.replace('\n', "   \n")]), "script"),
        ["one\n", "(2 lines, 8 bytes)"]
    );
}

#[test]
fn jsonencode_becomes_json_whose_white_space_may_be_all_that_changes() {
    let policy = |remark: &str, line: &str| {
        explain_body(&format!(
            "      ~ policy = jsonencode({remark}\n  {{\n {line}\n Sid = \"{}\"\n }}\n )",
            "s".repeat(80)
        ))
    };
    let edited = policy("", "~ Effect = \"Deny\" -> \"Allow\"");
    assert_eq!(changed_lines(&edited, "policy"), ["-Effect = Deny", "+Effect = Allow"]);
    assert!(finding(&edited, Source::Plan, "policy").cause.is_genuine());
    assert!(
        finding(
            &policy(" # whitespace changes", "Effect = \"Deny\""),
            Source::Plan,
            "policy"
        )
        .cause
        .is_artefact()
    );
}

#[test]
fn a_withheld_secret_is_a_change_only_where_its_sign_says_so() {
    let block = |sign| {
        format!(
            "{sign} login {{\n# At least one attribute in this block is (or was) sensitive,\n# so its contents will not be displayed.\n}}\n"
        )
    };
    let report = explain_body(&format!(
        "~ code = (sensitive value)\n  same = (sensitive value)\n{}{}",
        block('-'),
        block('+')
    ));
    let attributes: std::collections::BTreeSet<_> = report.findings.iter().map(|finding| finding.path_text()).collect();
    assert_eq!(Vec::from_iter(attributes), ["code", "login"]);
    assert!(report.findings.iter().all(|finding| finding.cause.is_genuine()));

    let remarked = explain_body(
        "# Warning: this attribute value will be marked as sensitive and will not
         # display in UI output after applying this change. The value is unchanged.
         ~ code = (sensitive value)",
    );
    assert!(finding(&remarked, Source::Plan, "code").cause.is_artefact());
}

#[test]
fn headers_give_addresses_actions_and_drift() {
    let report = explain_texts(&[r#"
Note: Objects have changed outside of Terraform

  # cloud_thing.d has changed
  ~ resource "cloud_thing" "d" {
      ~ size = 1 -> 2
    }

Terraform will perform the following actions:

  # module.m["a b\"] will be created"].cloud_thing.a[0] must be replaced
+/- resource "cloud_thing" "a" {
      ~ zone = "a" -> "b" # forces replacement
    }

  # cloud_thing.b (deposed object 00c0ffee) will be destroyed
  # (left over from a partially-failed replacement of this instance)
  - resource "cloud_thing" "b" {}

  # cloud_thing.old has moved to cloud_thing.c
    resource "cloud_thing" "c" {
        id = "1"
    }

  # data.cloud_thing.e will be read during apply
  # (config refers to values not yet known)
 <= data "cloud_thing" "e" {
      + id = (known after apply)
    }

Plan: 1 to add, 0 to change, 2 to destroy.

Changes to Outputs:
  + url = "https://example.com"
"#]);
    assert_eq!(report.warnings, []);
    let mut resources: Vec<_> = report
        .resources
        .iter()
        .map(|r| (r.address.as_str(), r.deposed.as_deref(), r.action))
        .collect();
    resources.sort_by_key(|(address, ..)| *address);
    assert_eq!(
        resources,
        [
            ("cloud_thing.b", Some("00c0ffee"), Action::Delete),
            ("cloud_thing.c", None, Action::NoOp),
            ("cloud_thing.d", None, Action::NoOp),
            ("data.cloud_thing.e", None, Action::Read),
            (
                r#"module.m["a b\"] will be created"].cloud_thing.a[0]"#,
                None,
                Action::Replace
            ),
            ("output.url", None, Action::Create),
        ]
    );
    assert_eq!(finding(&report, Source::Refresh, "size").address, "cloud_thing.d");
    assert_eq!(shown(&report, "zone"), ["a", "b"]);
}

#[test]
fn a_fragment_is_explained_as_partial() {
    let line = "      ~ ttl = 60 -> 300";
    let whole = printed(line);
    for (text, code) in [
        (line, "fragment!"),
        ("id = \"1\"\n~ ttl = 60 -> 300\n}\n}", "fragment!"),
        (
            whole.split_once('\n').unwrap().1.split("Plan:").next().unwrap(),
            "fragment!",
        ),
        (&whole.replace("1 to change", "2 to change"), "summary-mismatch!"),
        (&whole.replace("    }\n", "...\n    }\n"), "damaged-text!"),
        (
            &format!("{whole}│ Warning: Resource targeting is in effect"),
            "targeted!",
        ),
        (&format!("{whole}│ Error: Invalid index"), "errored!"),
    ] {
        let report = explain_texts(&[text]);
        assert_eq!(shown(&report, "ttl"), ["60", "300"], "{text}");
        assert_eq!(
            (warnings(&report), report.summary.verdict),
            (vec![code.to_owned()], Verdict::Incomplete),
            "{text}"
        );
    }
}

#[test]
fn no_prefix_of_a_plan_passes_for_a_whole_one() {
    let text = form("plan.txt");
    for end in 0..text.trim_end().len() - 1 {
        if let Ok(report) = super::explain_bytes(&[&text.as_bytes()[..end]]) {
            assert!(
                report.warnings.iter().any(|warning| warning.partial),
                "{}",
                &text[..end]
            );
        }
    }
}

#[test]
fn a_summary_alone_is_not_clean_but_no_changes_is() {
    let two_units = "Plan: 1 to add, 0 to change, 0 to destroy.\nNo changes. Infrastructure is up-to-date.";
    assert_eq!(explain_texts(&[two_units]).summary.verdict, Verdict::Incomplete);
    assert_eq!(
        explain_texts(&["Plan: 1 to add, 0 to change, 0 to destroy."])
            .summary
            .verdict,
        Verdict::Incomplete
    );
    assert_eq!(
        explain_texts(&["No changes. Your infrastructure matches the configuration."])
            .summary
            .verdict,
        Verdict::Clean
    );
}

#[test]
fn the_same_plan_as_json_and_as_text_is_explained_once() {
    let (json, text) = (form("plan.json"), form("plan.txt"));
    assert_eq!(
        explain_texts(&[&text, &json]).findings,
        explain_texts(&[&json]).findings
    );
    assert_eq!(explain_texts(&[&text.replace("4096", "8192"), &json]).plans.len(), 2);
}

#[test]
fn the_text_of_0_11_is_named() {
    let text = "Terraform will perform the following actions:\n\n  ~ aws_instance.web\n      ami: \"a\" => \"b\"\n\nPlan: 0 to add, 1 to change, 0 to destroy.";
    assert_eq!(refusal(text).code(), "old-plan-text");
}
