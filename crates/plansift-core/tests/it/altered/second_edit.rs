//! A second edit, anywhere in a recorded plan, is reported by a finding that is not folded away.

use std::cell::OnceCell;

use plansift_core::Report;
use plansift_core::report::{Finding, Source, Verdict};
use recordings::{File, Level};
use serde_json::Value;

use super::edit::{Edit, Place};
use crate::recorded::RECORDINGS;
use crate::rules::examples;

const SEED: u64 = 12;
/// How many edits are tried in each kind of place, for each provider. `usize::MAX` tries them all.
const DRAWS: usize = 100;
/// Their plans add defaults that state lacks. An edit of one would show in the plan's configuration too, which is left
/// as it is here.
const WITH_DEFAULTS: [&str; 3] = [
    "pve-bpg-old-import-restarts",
    "pve-telmate-import-then-clone",
    "pve-telmate-upgrade",
];

#[test]
fn a_second_edit_is_reported_on_opennebula() {
    check_edits("opennebula_");
}

#[test]
fn a_second_edit_is_reported_on_libvirt() {
    check_edits("libvirt_");
}

#[test]
fn a_second_edit_is_reported_on_vra() {
    check_edits("vra7_");
}

#[test]
fn a_second_edit_is_reported_on_proxmox() {
    check_edits("proxmox_");
}

/// A plan to edit, with the inputs that go with it.
struct Base {
    name: String,
    plan: Value,
    others: Vec<File>,
    /// The findings without a second edit.
    findings: OnceCell<Vec<Finding>>,
}

impl Base {
    /// The plan's JSON comes first among the files.
    fn new(name: String, files: Vec<&File>) -> Self {
        Self {
            name,
            plan: files[0].text.parse().unwrap(),
            others: files.into_iter().skip(1).cloned().collect(),
            findings: OnceCell::new(),
        }
    }

    fn explain(&self, plan: &Value) -> Report {
        let plan = File::new("plan.json", plan.to_string());
        recordings::explain([&plan].into_iter().chain(&self.others)).unwrap()
    }
}

/// The recordings with and without their records, and the inputs of the rules that no recording fires.
fn bases() -> Vec<Base> {
    let mut bases = Vec::new();
    for recording in RECORDINGS
        .iter()
        .filter(|it| !WITH_DEFAULTS.contains(&it.name.as_str()))
    {
        for level in [Level::Plan, Level::All] {
            let name = format!("{} [{}]", recording.name, level.name());
            bases.push(Base::new(name, recording.files(level)));
        }
    }
    for example in examples::all() {
        if !example.files[0].name.ends_with(".json") {
            continue;
        }
        bases.push(Base::new(example.rule.to_owned(), example.files.iter().collect()));
    }
    bases
}

fn check_edits(prefix: &str) {
    let bases = bases();
    let mut edits = Vec::new();
    for base in &bases {
        edits.extend(Edit::all(&base.plan, prefix).into_iter().map(|edit| (base, edit)));
    }
    fastrand::Rng::with_seed(SEED).shuffle(&mut edits);

    let mut hidden = Vec::new();
    for place in Place::EACH {
        let in_place = edits.iter().filter(|(_, edit)| edit.place == place);
        let drawn: Vec<_> = in_place.take(DRAWS).collect();
        assert!(!drawn.is_empty(), "no plan has room for an edit in {place:?}");
        for (base, edit) in drawn {
            if let Err(how) = check_reported(base, edit) {
                let path = recordings::words(&edit.path).join(".");
                hidden.push(format!("{} {} {path} ({place:?}): {how}", base.name, edit.address));
            }
        }
    }
    hidden.sort();
    assert!(
        hidden.is_empty(),
        "{} edits are hidden:\n{}",
        hidden.len(),
        hidden.join("\n")
    );
}

fn check_reported(base: &Base, edit: &Edit) -> Result<(), &'static str> {
    let after = base.explain(&edit.apply(&base.plan));
    let is_at_edit = |finding: &&Finding| {
        let in_line = finding.path.starts_with(&edit.subject) || edit.subject.starts_with(&finding.path);
        in_line && finding.address == edit.address && finding.source == Source::Plan
    };
    let mut found: Vec<_> = after.findings.iter().filter(is_at_edit).collect();
    if found.is_empty() {
        return Err("no finding");
    }
    found.retain(|finding| !finding.harmless);
    if found.is_empty() {
        return Err("only harmless findings");
    }
    // A finding that is word for word the same without the edit tells of another value.
    let known = base.findings.get_or_init(|| base.explain(&base.plan).findings);
    if edit.place != Place::ChangedValue && found.iter().all(|finding| known.contains(finding)) {
        return Err("only findings that were there already");
    }
    if after.summary.verdict == Verdict::Clean {
        return Err("the verdict is `clean`");
    }
    Ok(())
}
