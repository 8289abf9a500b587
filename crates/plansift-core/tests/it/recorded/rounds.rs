//! Doing what a report asks for, round after round, on every recording.

use std::collections::BTreeMap;

use plansift_core::Report;
use recordings::{File, Level, Recording};

use super::{RECORDINGS, recording};

const MOST_ROUNDS: usize = 6;

/// Stands in for the shell and the server: what a command of the script prints, if the recording has that.
fn output_of<'r>(command: &str, target: &str, recording: &'r Recording) -> Option<&'r File> {
    let files = recording.files(Level::All);
    if command.starts_with("terraform ") {
        return Some(files[0]);
    }
    let name = target.rsplit('/').next()?;
    if let Some(namesake) = files.iter().find(|file| file.name == name) {
        return Some(namesake);
    }
    // Other records have names of their own. The right one is that which settles the request.
    let is_wanted = |files: &[&File]| {
        let inputs = files
            .iter()
            .map(|file| plansift_core::Input::new(&file.name, file.text.as_bytes()));
        let wanted = plansift_core::wanted_records(&inputs.collect::<Vec<_>>()).unwrap();
        wanted.iter().any(|record| record.file == name)
    };
    let is_asked = |files: &[&File]| {
        let report = recordings::explain(files.iter().copied()).unwrap();
        report.needs.iter().any(|need| need.command == command)
    };
    let settles = |record: &&&File| {
        let others: Vec<_> = files.iter().copied().filter(|file| file.name != record.name).collect();
        let mut starts = [others, vec![files[0]], vec![recording.files(Level::Text)[0]]].into_iter();
        starts.any(|without| {
            let with = [&without[..], &[**record]].concat();
            is_wanted(&without) && !is_wanted(&with) || is_asked(&without) && !is_asked(&with)
        })
    };
    files[1..].iter().find(settles).copied()
}

/// Runs each report's script in one folder, until a round changes no file. Gives the last report.
fn follow(recording: &Recording, mut folder: BTreeMap<String, File>) -> Report {
    for _ in 0..MOST_ROUNDS {
        let report = recordings::explain(folder.values()).unwrap();
        let script = report.needs_command.clone().unwrap_or_default();
        let mut has_changed = false;
        for (command, target) in script.lines().filter_map(|line| line.rsplit_once(" > ")) {
            if let Some(File { text, .. }) = output_of(command, target, recording) {
                let old = folder.insert(target.to_owned(), File::new(target, text));
                has_changed |= old.is_none_or(|old| old.text != *text);
            }
        }
        if !has_changed {
            return report;
        }
    }
    panic!("the requests of {} never end", recording.name)
}

fn folder_of(files: &[&File]) -> BTreeMap<String, File> {
    files.iter().map(|file| (file.name.clone(), (*file).clone())).collect()
}

#[test]
fn the_requests_end_and_ask_for_nothing_that_the_recording_has() {
    let mut faults = Vec::new();
    for recording in RECORDINGS.iter() {
        let with_all = recording.explain(Level::All).unwrap();
        let starts = recording.levels().into_iter();
        for level in starts.filter(|level| matches!(level, Level::Plan | Level::Text)) {
            let report = follow(recording, folder_of(&recording.files(level)[..1]));
            for need in &report.needs {
                if with_all.needs.iter().all(|lacking| lacking.command != need.command) {
                    faults.push(format!(
                        "{} from {level:?} still asks for {}",
                        recording.name, need.what
                    ));
                }
            }
            for warning in report
                .warnings
                .iter()
                .filter(|it| it.code.ends_with("-record") || it.code.ends_with("-records"))
            {
                if !with_all.warnings.iter().any(|own| own.code == warning.code) {
                    faults.push(format!("{} from {level:?}: {}", recording.name, warning.message));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_record_that_is_fetched_again_takes_the_place_of_a_stale_one() {
    let recording = recording("old-own-scheduling-removed");
    let files = recording.files(Level::Vm);
    let stale = File::new(
        "evidence/vm-851.xml",
        files[1].text.replace("<MEMORY><![CDATA[", "<MEMORY><![CDATA[1"),
    );
    let first = recordings::explain([files[0], &stale]).unwrap();
    assert_eq!(first.warnings[0].code, "stale-record");
    let last = follow(recording, folder_of(&[files[0], &stale]));
    assert_eq!((last.warnings, last.needs), (Vec::new(), Vec::new()));
}

#[test]
fn no_recordings_own_record_is_said_to_be_unrelated() {
    let mut faults = Vec::new();
    for recording in RECORDINGS.iter() {
        for level in recording.levels() {
            let warnings = recording.explain(level).unwrap().warnings;
            let unrelated = warnings.into_iter().filter(|it| it.code == "unrelated-record");
            faults.extend(unrelated.map(|it| format!("{} at {level:?}: {}", recording.name, it.message)));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
