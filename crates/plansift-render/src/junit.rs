//! JUnit XML, as GitLab reads it: a test for each finding to look at, and one for the inputs.

use std::collections::HashMap;
use std::io;

use plansift_core::report::{Finding, Report, Source};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::document;
use crate::presentation::Listing;
use crate::prose::{one_line, printable};
use crate::text::{self, TextOptions};

/// The report as JUnit XML. A finding is a failed test when `fails` says so, and a skipped one when it is accepted.
/// Inputs that may hide a change are an error.
pub fn junit(report: &Report, fails: &dyn Fn(&Finding) -> bool) -> String {
    let mut cases = vec![inputs_case(report)];
    let mut seen = HashMap::new();
    for finding in &report.findings {
        if !Listing::Changes.includes(finding) && !fails(finding) {
            continue;
        }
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

struct TestCase {
    class: String,
    name: String,
    status: Status,
    /// Why the test did not pass.
    message: String,
    details: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Passed,
    Failed,
    Errored,
    Skipped,
}

impl Status {
    /// The element that holds a test's details.
    fn element(self) -> &'static str {
        match self {
            Self::Passed => "system-out",
            Self::Failed => "failure",
            Self::Errored => "error",
            Self::Skipped => "skipped",
        }
    }
}

fn inputs_case(report: &Report) -> TestCase {
    let (status, message) = match report.warnings.iter().find(|warning| warning.partial) {
        Some(warning) => (Status::Errored, warning.message.clone()),
        None => (Status::Passed, String::new()),
    };
    let mut blocks = document::opening(report);
    blocks.extend(document::tallies(report, report.summary.changes));
    blocks.extend(document::warnings(report));
    TestCase {
        class: "plansift".to_owned(),
        name: "The inputs are whole".to_owned(),
        status,
        message,
        details: text::write(blocks, &TextOptions::default()),
    }
}

fn finding_case(report: &Report, finding: &Finding, fails: &dyn Fn(&Finding) -> bool) -> TestCase {
    let (status, message) = match &finding.accepted {
        Some(reason) => (Status::Skipped, format!("Accepted: {reason}")),
        None if fails(finding) => (Status::Failed, document::finding_line(finding)),
        None => (Status::Passed, String::new()),
    };
    // The name leaves out prose and values, so that a test keeps its history between runs.
    let mut name = format!("{} {}", finding.rule, finding.path_text())
        .trim_end()
        .to_owned();
    if finding.source != Source::Plan {
        name += &format!(", {}", finding.source.label());
    }
    let class = match finding.plan {
        Some(plan) => format!("plan {plan}: {}", finding.address),
        None => finding.address.clone(),
    };
    TestCase {
        class,
        name,
        status,
        message,
        details: text::write([document::finding(report, finding)], &TextOptions::default()),
    }
}

fn write(writer: &mut Writer<Vec<u8>>, cases: &[TestCase]) -> io::Result<()> {
    let count = |status| cases.iter().filter(|case| case.status == status).count().to_string();
    let tests = cases.len().to_string();
    let failures = count(Status::Failed);
    let errors = count(Status::Errored);
    let skipped = count(Status::Skipped);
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

fn write_case(writer: &mut Writer<Vec<u8>>, case: &TestCase) -> io::Result<()> {
    let names = [("classname", &*one_line(&case.class)), ("name", &*one_line(&case.name))];
    writer
        .create_element("testcase")
        .with_attributes(names)
        .write_inner_content(|writer| {
            let mut element = writer.create_element(case.status.element());
            if case.status != Status::Passed {
                element = element.with_attribute(("message", &*one_line(&case.message)));
            }
            element
                .write_text_content(BytesText::new(&printable(&case.details)))
                .map(drop)
        })?;
    Ok(())
}
