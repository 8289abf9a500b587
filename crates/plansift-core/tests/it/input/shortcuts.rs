//! The readers' shortcuts give what the long way gives.

use std::cell::RefCell;

use plansift_core::{Input, Options, explain_with};
use serde_json::json;

use super::{explain_bytes, form, small_plan};
use crate::support::{change, explain_texts, plan};

/// A plan of 600 resources, which is large enough to be shared among threads.
fn large_plan() -> String {
    let edit = |number: usize| {
        let side = |ttl| json!({"note": "x".repeat(1000), "password": format!("hunter-{number}"), "ttl": ttl});
        change(
            &format!("cloud_thing.hunter-{number}"),
            &["update"],
            side(number),
            side(number + 1),
        )
    };
    plan(&(0..600).map(edit).collect::<Vec<_>>(), &[])
}

#[test]
fn a_plan_in_sections_is_read_as_it_is_whole() {
    let clean = large_plan();
    let decoy = r#""planned_values":{"a":1,"resource_changes":[],"prior_state":{}}"#;
    let plans = [
        clean.clone(),
        clean.replace(r#""planned_values":{}"#, decoy),
        format!("{clean}\n{}", small_plan()),
        clean.replace(r#"{},"resource_changes""#, r#"{}},"resource_changes""#),
        clean.replace(r#","resource_drift""#, r#",,"resource_drift""#),
        clean[..clean.len() - 1].to_owned(),
    ];
    for (position, text) in plans.iter().enumerate() {
        // Sections are looked for only in a plan that starts exactly as Terraform starts it.
        let whole = text.replacen(r#""format_version":"1.2""#, r#""format_version": "12""#, 1);
        let [quick, slow] = [text, &whole].map(|text| {
            explain_bytes(&[text.as_bytes()])
                .map(|report| report.findings)
                .map_err(|error| error.to_string())
        });
        assert_eq!(quick.is_ok(), position < 3, "plan {position}");
        assert!(quick == slow, "plan {position}");
    }
}

#[test]
fn progress_only_grows_and_ends_at_the_total() {
    let (text, told) = (large_plan(), RefCell::new(Vec::new()));
    let progress = |done, total| told.borrow_mut().push((done, total));
    explain_with(
        &[Input::new("plan", text.as_bytes())],
        &Options::default().progress(&progress),
    )
    .unwrap();
    let told = told.into_inner();
    assert!(told.is_sorted_by(|a, b| a < b), "{told:?}");
    assert_eq!(told.last(), Some(&(600, 600)));
}

#[test]
fn plain_xml_is_read_as_the_general_reader_reads_it() {
    let odd = "<VM><ID>1</ID><A><![CDATA[a]b]]></A><B><![CDATA[a]]><![CDATA[b]]></B><C> </C><D>\n d\n</D><E>e&amp;</E>\
               <F>f<G>g</G></F><H><I/>h</H><J><!-- j -->j</J><K-1>k</K-1><L> <![CDATA[l]]></L><M><![CDATA[]]></M></VM>";
    for record in [
        form("evidence/show.xml"),
        form("evidence/pool-extended.xml"),
        odd.to_owned(),
    ] {
        // A space before a tag's end means nothing, but is not plain.
        let ends = record.split_inclusive('>').map(|piece| match piece.strip_suffix('>') {
            Some(tag) if tag.ends_with(|c: char| c.is_ascii_alphanumeric()) => format!("{tag} >"),
            _ => piece.to_owned(),
        });
        // Two records of one VM that are read differently get a warning.
        let report = explain_texts(&[&small_plan(), &record, &ends.collect::<String>()]);
        assert_eq!(report.warnings, []);
        assert!(
            report.inputs[1..]
                .iter()
                .all(|input| input.holds == ["1 OpenNebula VM"])
        );
    }
}
