use serde_json::json;

use super::{explain_bytes, printed, refusal, shown, small_plan, update, warnings};
use crate::support::{explain_texts, plan};

#[test]
fn json_may_nest_128_levels_and_no_more() {
    // The attribute is already five levels down.
    let nested =
        |levels: usize| small_plan().replace("300", &format!("{}1{}", "[".repeat(levels - 5), "]".repeat(levels - 5)));
    assert_eq!(explain_texts(&[&nested(128)]).findings.len(), 1);
    assert_eq!(refusal(&nested(129)).code(), "too-deep");
    assert_eq!(refusal(&nested(100_000)).code(), "too-deep");
}

#[test]
fn nothing_else_may_nest_without_end_either() {
    assert_eq!(refusal(&printed(&"+ a {\n".repeat(100_000))).code(), "too-deep");
    assert_eq!(
        refusal(&printed(&"+ a = jsonencode(\n{\n".repeat(40))).code(),
        "too-deep"
    );
    for record in [
        "<A>".repeat(100_000),
        format!("VM:\n  A: {}{}", "[".repeat(200), "]".repeat(200)),
    ] {
        assert_eq!(warnings(&explain_texts(&[&small_plan(), &record])), ["too-deep"]);
    }
}

#[test]
fn an_input_over_512_mib_is_refused_unread() {
    // Memory that is only zeroed costs nothing until it is touched.
    assert_eq!(
        explain_bytes(&[&vec![0; (512 << 20) + 1]]).unwrap_err().code(),
        "too-large"
    );
}

#[test]
fn no_entity_is_expanded() {
    let record = "<!DOCTYPE VM [<!ENTITY id \"1\">]><VM><ID>&id;</ID></VM>";
    let report = explain_texts(&[&small_plan(), record]);
    assert_eq!(
        (warnings(&report), report.inputs[1].holds.len()),
        (vec!["broken".to_owned()], 0)
    );
}

#[test]
fn a_claim_of_endless_hidden_elements_costs_little() {
    let report = explain_texts(&[&printed(
        "~ list = [\n# (18446744073709551615 unchanged elements hidden)\n+ 1,\n]",
    )]);
    assert_eq!(report.findings.len(), 1);
}

#[test]
fn a_line_that_both_starts_and_ends_an_entry_is_passed_over() {
    for line in ["Plan: = 1", "<= size = 1"] {
        assert_eq!(refusal(line).code(), "no-plan");
    }
}

#[test]
fn a_huge_secret_is_masked_in_its_copy() {
    let secret = "s3cret-".repeat(100_000);
    let report = explain_texts(&[&plan(
        &[update(
            json!({"password": secret, "note": "a"}),
            json!({"password": secret, "note": format!("is {secret}")}),
        )],
        &[],
    )]);
    assert_eq!(shown(&report, "note"), ["a", "is (sensitive)"]);
}
