//! Recorded plan text, damaged as people damage what they post.
//!
//! Each damage leaves some trace. Nothing could notice a whole change that is cut out cleanly.

use fastrand::Rng;
use plansift_core::Report;
use recordings::{File, Level, Measure, Recording};

use super::RECORDINGS;

const SEEDS: u64 = 12;

type Damage = fn(&mut Vec<String>, &mut Rng);

const DAMAGES: [Damage; 9] = [
    delete_counts,
    delete_arguments,
    elide,
    redact,
    make_bullets,
    tighten_arrows,
    unindent,
    cut_short,
    delete_opening_of_block,
];

fn is_count(line: &str) -> bool {
    line.contains(" unchanged ")
}

/// Whether it is inside a resource's braces.
fn is_inside(line: &str) -> bool {
    line.starts_with("      ") && !line.contains("resource \"")
}

fn delete_counts(lines: &mut Vec<String>, _: &mut Rng) {
    lines.retain(|line| !is_count(line));
}

/// Of a block that comes or goes, people keep the arguments that they think matter. They drop the counts with them.
fn delete_arguments(lines: &mut Vec<String>, rng: &mut Rng) {
    let is_argument = |line: &str| is_inside(line) && line.contains(" = ") && !line.ends_with(['{', '[', '(']);
    lines.retain(|line| !is_count(line) && (!is_argument(line) || rng.usize(..3) > 0));
}

fn elide(lines: &mut Vec<String>, rng: &mut Rng) {
    let inside: Vec<_> = (0..lines.len()).filter(|at| is_inside(&lines[*at])).collect();
    let Some(start) = rng.choice(inside) else { return };
    let length = lines[start..].iter().take_while(|line| is_inside(line)).count();
    let mark = rng.choice(["...", "      # ...", "[snip]", "<snip>", "  …"]).unwrap();
    lines.splice(start..start + rng.usize(1..=length), [mark.to_owned()]);
}

fn redact(lines: &mut Vec<String>, rng: &mut Rng) {
    let mask = rng.choice(["\"XXX\"", "<redacted>", "\"<id>\"", "xx", "***"]).unwrap();
    for line in lines {
        let Some((key, value)) = line.split_once(" = ") else {
            continue;
        };
        let is_id = key.trim_end().ends_with(" id") || key.trim_end().ends_with("_id");
        if is_id && !value.starts_with('(') && rng.usize(..4) > 0 {
            let rest = value.find(' ').map_or("", |at| &value[at..]);
            *line = format!("{key} = {mask}{rest}");
        }
    }
}

fn make_bullets(lines: &mut Vec<String>, rng: &mut Rng) {
    let bullet = rng.choice(["•", "*"]).unwrap();
    for line in lines {
        if line.trim_start().starts_with("+ ") || line.trim_start().starts_with("- ") {
            *line = line.replacen(['+', '-'], bullet, 1);
        }
    }
}

fn tighten_arrows(lines: &mut Vec<String>, rng: &mut Rng) {
    let arrow = rng.choice(["->", "-> ", " → "]).unwrap();
    for line in lines {
        *line = line.replace(" -> ", arrow);
    }
}

fn unindent(lines: &mut Vec<String>, _: &mut Rng) {
    for line in lines {
        *line = line.trim().to_owned();
    }
}

fn cut_short(lines: &mut Vec<String>, rng: &mut Rng) {
    let last = lines.iter().rposition(|line| line.contains("resource \""));
    lines.truncate(rng.usize(last.map_or(lines.len(), |at| at + 1)..=lines.len()));
}

fn delete_opening_of_block(lines: &mut Vec<String>, rng: &mut Rng) {
    let openings = (0..lines.len()).filter(|at| is_inside(&lines[*at]) && lines[*at].ends_with(" {"));
    if let Some(at) = rng.choice(openings.collect::<Vec<_>>()) {
        lines.remove(at);
    }
}

/// Drops all above the attributes of a text's only resource, and gives that one's address.
fn drop_header(lines: &mut Vec<String>) -> Option<String> {
    let openings: Vec<_> = (0..lines.len())
        .filter(|at| lines[*at].contains("resource \""))
        .collect();
    let [opening] = openings[..] else { return None };
    let header = lines[..opening]
        .iter()
        .find_map(|line| line.trim().strip_suffix(" will be updated in-place"));
    let address = header?.strip_prefix("# ")?.to_owned();
    lines.drain(..=opening);
    Some(address)
}

fn readdress(report: &mut Report, address: &str) {
    let resources = report.resources.iter_mut().map(|resource| &mut resource.address);
    for own in resources.chain(report.findings.iter_mut().map(|finding| &mut finding.address)) {
        if own.starts_with("(unnamed") {
            address.clone_into(own);
        }
    }
}

fn faults(recording: &Recording, seed: u64) -> Option<String> {
    let rng = &mut Rng::with_seed(
        recording
            .name
            .bytes()
            .fold(seed, |sum, byte| sum.wrapping_mul(31) ^ u64::from(byte)),
    );
    let mut files = recording.files(Level::Text);
    let mut lines: Vec<_> = files[0].text.lines().map(str::to_owned).collect();
    let address = if rng.usize(..4) == 0 {
        drop_header(&mut lines)
    } else {
        None
    };
    for _ in 0..rng.usize(1..=3) {
        rng.choice(DAMAGES).unwrap()(&mut lines, rng);
    }
    let damaged = File::new("paste.txt", lines.join("\n"));
    files[0] = &damaged;
    if rng.bool() {
        files.truncate(1);
    }
    // A refusal denies no harm, and neither does a partial report with nothing left to report on.
    let mut report = recordings::explain(files.iter().copied()).ok()?;
    if let Some(address) = &address {
        if !report
            .resources
            .iter()
            .any(|resource| resource.address.starts_with("(unnamed"))
        {
            assert!(report.warnings.iter().any(|warning| warning.partial));
            return None;
        }
        readdress(&mut report, address);
    }
    let checks = recordings::check(recording, Level::Text, Ok(report));
    let is_fault = |check: &&recordings::Check| [Measure::HarmMissed, Measure::WrongDevice].contains(&check.measure);
    // The checks of single changes ask for a finding, and the lines of a change may be gone.
    let changes = recording.plan["resource_changes"].as_array()?;
    let is_of_resource = |check: &&recordings::Check| changes.iter().any(|change| change["address"] == check.subject);
    let fault = checks
        .iter()
        .filter(is_fault)
        .filter(is_of_resource)
        .find(|check| !check.held)?;
    let (name, measure, records) = (&recording.name, fault.measure.name(), files.len() - 1);
    Some(format!(
        "{name}, seed {seed}, {records} records: {measure}: {}\n{}",
        fault.detail, damaged.text
    ))
}

#[test]
fn damaged_text_denies_no_harm_and_names_no_wrong_device() {
    let printed = RECORDINGS
        .iter()
        .filter(|recording| recording.levels().contains(&Level::Text));
    let mut all = Vec::new();
    for recording in printed {
        all.extend((0..SEEDS).find_map(|seed| faults(recording, seed)));
    }
    assert!(all.is_empty(), "{} recordings:\n{}", all.len(), all.join("\n\n"));
}

#[test]
fn text_as_terraform_printed_it_is_never_called_damaged() {
    for recording in RECORDINGS.iter() {
        let Ok(report) = recording.explain(Level::Text) else {
            continue;
        };
        let is_damaged = report.warnings.iter().any(|warning| warning.code == "damaged-text");
        assert!(!is_damaged, "{}", recording.name);
    }
}
