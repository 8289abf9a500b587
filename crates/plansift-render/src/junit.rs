//! JUnit XML, as GitLab reads it: a test for each finding to look at, and one for the inputs.

use std::collections::HashMap;
use std::io;

use plansift_core::report::{Finding, Report, Source};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::prose::{one_line, printable};
use crate::story;
use crate::text::{self, TextOptions};

/// The report as JUnit XML. A finding is a failed test when `fails` says so, and a skipped one when it is accepted.
/// Inputs that may hide a change are an error.
pub fn junit(report: &Report, fails: &dyn Fn(&Finding) -> bool) -> String {
    let mut cases = vec![inputs_case(report)];
    let mut seen = HashMap::new();
    for finding in report
        .findings
        .iter()
        .filter(|finding| finding.stands_out() || fails(finding))
    {
        let mut case = finding_case(report, finding, fails);
        // GitLab keeps only one of several tests with the same name.
        let repeats = seen.entry((case.class.clone(), case.name.clone())).or_insert(0);
        *repeats += 1;
        if *repeats > 1 {
            case.name += &format!(" ({repeats})");
        }
        cases.push(case);
    }
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    write(&mut writer, &cases).expect("writing to memory does not fail");
    String::from_utf8(writer.into_inner()).expect("only text was written") + "\n"
}

struct Case {
    class: String,
    name: String,
    /// The element that marks a test that did not pass, and its message.
    mark: Option<(&'static str, String)>,
    details: String,
}

fn inputs_case(report: &Report) -> Case {
    let partial = report.warnings.iter().find(|warning| warning.partial);
    Case {
        class: "plansift".to_owned(),
        name: "The inputs are whole".to_owned(),
        mark: partial.map(|warning| ("error", warning.message.clone())),
        details: text::write(
            story::opening(report).into_iter().chain(story::warnings(report)),
            &TextOptions::default(),
        ),
    }
}

fn finding_case(report: &Report, finding: &Finding, fails: &dyn Fn(&Finding) -> bool) -> Case {
    let mark = match &finding.accepted {
        Some(reason) => Some(("skipped", format!("Accepted: {reason}"))),
        None if fails(finding) => {
            let (effect, cause) = (story::effect_words(finding), story::cause_words(finding));
            Some(("failure", format!("{} ({effect}; {cause})", finding.title)))
        }
        None => None,
    };
    // The name leaves out prose and values, so that a test keeps its history between runs.
    let mut name = format!("{} {}", finding.rule, finding.path_text())
        .trim_end()
        .to_owned();
    if finding.source != Source::Plan {
        name += &format!(", {}", finding.source.label());
    }
    let class = finding.plan.map_or_else(
        || finding.address.clone(),
        |plan| format!("plan {plan}: {}", finding.address),
    );
    Case {
        class,
        name,
        mark,
        details: text::write([story::finding(report, finding)], &TextOptions::default()),
    }
}

fn write(writer: &mut Writer<Vec<u8>>, cases: &[Case]) -> io::Result<()> {
    let marked = |name| {
        cases
            .iter()
            .filter(|case| case.mark.as_ref().is_some_and(|mark| mark.0 == name))
            .count()
    };
    let [tests, failures, errors, skipped] =
        [cases.len(), marked("failure"), marked("error"), marked("skipped")].map(|number| number.to_string());
    let totals = [
        ("name", "plansift"),
        ("tests", &tests),
        ("failures", &failures),
        ("errors", &errors),
    ];
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    writer
        .create_element("testsuites")
        .with_attributes(totals)
        .write_inner_content(|writer| {
            let suite = writer
                .create_element("testsuite")
                .with_attributes(totals)
                .with_attribute(("skipped", &*skipped));
            suite
                .write_inner_content(|writer| cases.iter().try_for_each(|case| write_case(writer, case)))
                .map(drop)
        })?;
    Ok(())
}

fn write_case(writer: &mut Writer<Vec<u8>>, case: &Case) -> io::Result<()> {
    let names = [("classname", &*one_line(&case.class)), ("name", &*one_line(&case.name))];
    writer
        .create_element("testcase")
        .with_attributes(names)
        .write_inner_content(|writer| {
            let element = match &case.mark {
                Some((name, message)) => writer
                    .create_element(*name)
                    .with_attribute(("message", &*one_line(message))),
                None => writer.create_element("system-out"),
            };
            element
                .write_text_content(BytesText::new(&printable(&case.details)))
                .map(drop)
        })?;
    Ok(())
}
