//! The annotated plan and the short list, on every recording.

use plansift_core::Report;
use plansift_core::report::{Finding, Source};
use plansift_render::presentation::{Kind, Listing, Mark, entries, plan_members, plan_rows};
use recordings::Level;

use super::{RECORDINGS, recording};

fn each_report(check: impl Fn(&str, &Report)) {
    for recording in RECORDINGS.iter() {
        for level in [Level::All, Level::Text] {
            if let Ok(report) = recording.explain(level) {
                check(&recording.name, &report);
            }
        }
    }
}

/// The text and the mark of each marked line.
fn marked(report: &Report, hides_artefacts: bool) -> Vec<(String, Mark)> {
    let members = plan_members(report, hides_artefacts);
    let rows = members
        .iter()
        .flat_map(|member| plan_rows(report, member, hides_artefacts));
    rows.filter_map(|row| Some((row.text, row.mark?))).collect()
}

fn marked_texts(name: &str, hides_artefacts: bool) -> Vec<String> {
    let report = recording(name).explain(Level::All).unwrap();
    marked(&report, hides_artefacts)
        .into_iter()
        .map(|(text, _)| text)
        .collect()
}

#[test]
fn no_view_drops_a_finding_that_stands_out() {
    each_report(|name, report| {
        let positions = |test: fn(&Finding) -> bool| -> Vec<usize> {
            (0..report.findings.len())
                .filter(|&at| test(&report.findings[at]))
                .collect()
        };
        let members = entries(report, Listing::Changes)
            .into_iter()
            .flat_map(|entry| entry.members);
        let mut listed: Vec<_> = members.flat_map(|member| member.findings).collect();
        listed.sort_unstable();
        assert_eq!(listed, positions(Finding::stands_out), "{name}");

        let is_marked = |marks: &[(String, Mark)], at: &usize| marks.iter().any(|(_, mark)| mark.finding == *at);
        let (whole, without_artefacts) = (marked(report, false), marked(report, true));
        assert!(listed.iter().all(|at| is_marked(&without_artefacts, at)), "{name}");
        let planned = positions(|finding| finding.source == Source::Plan && !finding.echo);
        assert!(planned.iter().all(|at| is_marked(&whole, at)), "{name}");
        for (text, mark) in without_artefacts {
            assert!(!report.findings[mark.finding].harmless, "{name}: {text}");
            assert_eq!(
                mark.kind == Kind::Artefact,
                text.starts_with("# hidden: "),
                "{name}: {text}"
            );
        }
    });
}

#[test]
fn hiding_the_artefacts_leaves_the_one_edit() {
    assert_eq!(marked_texts("vra-cpu-only", false).len(), 4);
    assert_eq!(marked_texts("vra-cpu-only", true), [r#"~ "cpu" = "2" -> "4""#]);
}

#[test]
fn a_harmful_artefact_is_hidden_behind_a_line_that_says_what_it_does() {
    assert_eq!(marked_texts("disk-shadowed-block", false), [r#"+ target = "vdb""#]);
    let report = recording("disk-shadowed-block").explain(Level::All).unwrap();
    let [(text, mark)] = &marked(&report, true)[..] else {
        panic!("one line is marked");
    };
    assert!(text.starts_with("# hidden: Disk vdb"), "{text}");
    assert_eq!(mark.effect, "destructive, loses data (4 GiB) · surprise");
}

/// Terraform shows the second block as edited and the third as removed.
#[test]
fn blocks_are_paired() {
    assert_eq!(marked_texts("disk-removed", false), ["- disk { # vdb"]);
}
