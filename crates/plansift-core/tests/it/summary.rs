//! The verdict, the headline and the next steps.

use plansift_core::report::Verdict;
use serde_json::json;

use crate::support::{change, explain_texts, plan};

#[test]
fn a_plain_change_is_as_planned() {
    let edit = change("dns_record.www", &["update"], json!({"ttl": 60}), json!({"ttl": 300}));
    let report = explain_texts(&[&plan(&[edit], &[])]);
    assert_eq!(report.summary.verdict, Verdict::AsPlanned);
    assert_eq!((report.summary.changes, report.summary.unmodelled), (1, 1));
}
