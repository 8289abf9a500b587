use super::{explain_bytes, form, printed, small_plan, utf16};
use crate::support::explain_texts;

/// Something that is done to a text on its way to plansift.
type Wrapping = (&'static str, fn(&str) -> Vec<u8>);

fn each_line(text: &str, wrap: impl Fn(&str) -> String) -> Vec<u8> {
    text.lines().map(|line| wrap(line) + "\n").collect::<String>().into()
}

const WRAPPINGS: [Wrapping; 18] = [
    ("byte order mark", |text| format!("\u{feff}{text}").into()),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("PowerShell", |text| {
        utf16(&format!("\u{feff}{}", text.replace('\n', "\r\n")), u16::to_le_bytes)
    }),
    ("big-endian UTF-16", |text| {
        utf16(&format!("\u{feff}{text}"), u16::to_be_bytes)
    }),
    ("colour", |text| {
        each_line(text, |line| format!("\x1b[1;33m{line}\x1b[0m\x1b[K"))
    }),
    ("colour with its escapes spelt out", |text| {
        each_line(text, |line| format!("^[[1m{line}^[[0m"))
    }),
    ("prompts", |text| {
        format!("ops@host:~$ show it\n{}\nops@host:~$ ", text.trim_end()).into()
    }),
    ("PowerShell prompt", |text| {
        format!("PS C:\\infra> show it\r\n{text}").into()
    }),
    ("fences", |text| {
        format!("Here it is:\n\n```diff\n{text}\n```\nAny idea?").into()
    }),
    ("a bot's comment", |text| {
        format!("<details><summary>Show output</summary>\n\n```\n{text}\n```\n\n</details>").into()
    }),
    ("quoted", |text| each_line(text, |line| format!("> {line}"))),
    ("no-break spaces", |text| {
        each_line(text, |line| {
            "\u{a0}".repeat(line.len() - line.trim_start().len()) + line.trim_start()
        })
    }),
    ("GitHub Actions", |text| {
        each_line(text, |line| {
            format!("plan\tRun it\t2026-01-02T03:04:05.6789012Z {line}")
        })
    }),
    ("GitLab", |text| {
        each_line(text, |line| format!("2026-01-02T03:04:05.678901Z 01O {line}"))
    }),
    ("Jenkins", |text| {
        each_line(text, |line| format!("[2026-01-02T03:04:05.678Z] {line}"))
    }),
    ("Terragrunt", |text| {
        each_line(text, |line| format!("08:43:10.702 STDOUT [app] tofu: {line}"))
    }),
    ("Terragrunt's fields", |text| {
        each_line(text, |line| {
            format!("time=2026-01-02T03:04:05Z level=stdout prefix=app msg={line}")
        })
    }),
    ("setup-terraform", |text| {
        let echo = text.replace('\n', "%0A");
        format!("[command]/bin/terraform-bin show\n{text}\n::debug::stdout: {echo}\n::set-output name=stdout::{echo}\n")
            .into()
    }),
];

#[test]
fn a_wrapped_plan_and_record_give_the_findings_of_clean_ones() {
    let pretty = format!("{:#}", form("plan.json").parse::<serde_json::Value>().unwrap());
    let pairs = [
        (form("plan.json"), "show.xml"),
        (pretty, "show.json"),
        (form("plan.txt"), "show.yaml"),
    ];
    for (plan, record) in pairs {
        let record = form(&format!("evidence/{record}"));
        let clean = explain_texts(&[&plan, &record]);
        for (name, wrap) in WRAPPINGS {
            let report =
                explain_bytes(&[&wrap(&plan), &wrap(&record)]).unwrap_or_else(|error| panic!("{name}: {error}"));
            assert_eq!(
                (&report.warnings, &report.findings),
                (&clean.warnings, &clean.findings),
                "{name}"
            );
            assert_eq!(report.inputs[1].holds, ["1 OpenNebula VM"], "{name}");
        }
    }
}

#[test]
fn documents_in_one_paste_come_in_any_order() {
    let lock = "# This file is maintained automatically.\n\nprovider \"example.com/one/opennebula\" {\n  version     = \"1.5.0\"\n  hashes = [\n    \"h1:a\",\n  ]\n}\n";
    for plan in ["plan.json", "plan.txt"] {
        let mut parts = [
            form(plan),
            form("evidence/show.xml"),
            lock.to_owned(),
            "IMAGE:\n  ID: '7'\n".to_owned(),
        ];
        let apart = explain_texts(&parts.each_ref().map(String::as_str));
        for turn in 0..8 {
            if turn == 4 {
                parts.reverse()
            } else {
                parts.rotate_left(1)
            }
            let report = explain_texts(&[&parts.join("\n")]);
            assert_eq!((&report.warnings, &report.findings), (&apart.warnings, &apart.findings));
            assert_eq!(report.inputs[0].holds.len(), 4, "{:?}", report.inputs);
        }
    }
}

#[test]
fn a_bot_may_move_the_signs_and_repeat_the_summary() {
    let plain = printed("      ~ ttl = 60 -> 300\n      + zone = \"a\"");
    let moved = plain
        .replace("      ~ ", "!       ")
        .replace("      + ", "+       ")
        .replace("  ~ resource", "!   resource");
    let summary = "Plan: 0 to add, 1 to change, 0 to destroy.";
    let report = explain_texts(&[&format!("**{summary}**\n```diff\n{moved}```\n{summary}")]);
    assert_eq!(
        (report.warnings, report.findings),
        (vec![], explain_texts(&[&plain]).findings)
    );
}

#[test]
fn terragrunt_units_are_told_apart_where_their_lines_interleave() {
    let [one, two] = [1, 2].map(|ttl| printed(&format!("      ~ ttl = 0 -> {ttl}")));
    let line =
        |(one, two)| format!("08:43:10.702 STDOUT [db] terraform: {one}\n08:43:10.703 STDOUT [web] terraform: {two}\n");
    let report = explain_texts(&[&one.lines().zip(two.lines()).map(line).collect::<String>()]);
    assert_eq!(
        report.plans.iter().map(|plan| plan.name.as_str()).collect::<Vec<_>>(),
        ["db", "web"]
    );
    let wanted = report
        .findings
        .iter()
        .map(|f| (f.plan.unwrap(), f.values.clone().unwrap().configuration.unwrap()));
    assert_eq!(wanted.collect::<Vec<_>>(), [(1, "1".to_owned()), (2, "2".to_owned())]);
}

#[test]
fn plans_in_a_row_are_each_explained() {
    for plan in [small_plan(), printed("~ ttl = 1 -> 2")] {
        assert_eq!(
            explain_texts(&[&plan.repeat(3)])
                .findings
                .iter()
                .map(|f| f.plan)
                .collect::<Vec<_>>(),
            [Some(1), Some(2), Some(3)]
        );
    }
}

#[test]
fn plan_json_is_found_behind_an_unknown_prefix() {
    assert_eq!(
        explain_texts(&[&format!("job-7 {{retry}} | {}", small_plan())])
            .findings
            .len(),
        1
    );
}
