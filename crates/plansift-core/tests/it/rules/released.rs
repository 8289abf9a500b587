//! The ids in `released.txt` still resolve, and still match in `plansift.toml`. Where rules merge, the old ids are aliases.

use recordings::{File, Level};

use super::examples;
use crate::recorded::recording;

const COUNT: usize = 154;

/// A released id, with inputs on which it matches a finding.
struct Released {
    id: &'static str,
    files: Vec<File>,
}

fn released() -> Vec<Released> {
    let examples = examples::all();
    let mut released = Vec::new();
    for line in include_str!("released.txt").lines() {
        if line.starts_with('#') {
            continue;
        }
        let words: Vec<_> = line.split_whitespace().collect();
        let files = match words[..] {
            [id] => {
                let example = examples.iter().find(|example| example.rule == id);
                example.unwrap_or_else(|| panic!("{id} has no example")).files.clone()
            }
            [_, name, level] => {
                let level = Level::EACH.into_iter().find(|each| each.name() == level);
                let files = recording(name).files(level.expect("the third word is a level"));
                files.into_iter().cloned().collect()
            }
            _ => panic!("{line:?} is neither an id, nor one with a recording and a level"),
        };
        released.push(Released { id: words[0], files });
    }
    assert_eq!(released.len(), COUNT);
    released
}

fn resolves(id: &str) -> bool {
    plansift_core::rules().iter().any(|rule| rule.id == id)
}

/// Whether an entry that names only this rule matches a finding.
fn matches_in_settings(id: &str, files: &[File]) -> bool {
    let entry = format!("[[accept]]\nrule = \"{id}\"\nreason = \"Known\"\n");
    let settings = File::new("plansift.toml", entry);
    let report = recordings::explain(files.iter().chain([&settings])).unwrap();
    if report.warnings.iter().any(|warning| warning.code == "accept-unused") {
        return false;
    }
    // A harmless finding matches, and needs no mark.
    report.findings.iter().any(|it| it.accepted.is_some() || it.harmless)
}

#[test]
fn each_released_id_resolves() {
    let mut lost: Vec<_> = released().iter().map(|rule| rule.id).collect();
    lost.retain(|id| !resolves(id));
    assert!(lost.is_empty(), "the reference lacks {lost:#?}");
}

#[test]
fn each_released_id_matches_in_the_settings() {
    let mut lost = Vec::new();
    for Released { id, files } in released() {
        if !matches_in_settings(id, &files) {
            lost.push(id);
        }
    }
    assert!(lost.is_empty(), "no finding matches {lost:#?}");
}

#[test]
fn a_released_id_does_not_match_another_situation() {
    for Released { id, files } in released() {
        let other = if id.starts_with("vra7/") {
            "libvirt/size-rounded"
        } else {
            "vra7/scale"
        };
        assert!(!matches_in_settings(other, &files), "{other} matches the input of {id}");
    }
}
