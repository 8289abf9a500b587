//! Each recording is held to its truth and to the invariants, at four levels of input.

use std::collections::BTreeMap;

use recordings::Measure;

use super::RECORDINGS;

/// For each recording, what each miss is about, with the levels at which it occurs.
type Misses<'a> = BTreeMap<&'a str, BTreeMap<String, Vec<&'static str>>>;

/// A new miss fails, and so does a mended one that is still listed. `cargo xtask accuracy --why` gives the details.
#[test]
fn the_only_misses_are_the_known_ones() {
    let mut faults = Misses::new();
    let mut others = Misses::new();
    for run in recordings::run(&RECORDINGS) {
        for miss in run.misses() {
            let is_fault = Measure::FAULTS.contains(&miss.measure);
            let misses = if is_fault { &mut faults } else { &mut others };
            let mut about = format!("{:13} {}", miss.measure.name(), miss.subject);
            if is_fault {
                about = format!("{} ({})", about.trim_end(), miss.detail);
            }
            let of_recording = misses.entry(&run.recording.name).or_default();
            of_recording.entry(about).or_default().push(run.level.name());
        }
    }
    let list = format!(
        "# Faults\n{}\n# Misses in the rates\n{}",
        lines(&faults),
        lines(&others)
    );
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!("known-misses", list);
    });
}

/// Each line names its recording, so that a line of a diff can be read by itself.
fn lines(misses: &Misses) -> String {
    let mut text = String::new();
    for (recording, of_recording) in misses {
        text += "\n";
        for (about, levels) in of_recording {
            text += &format!("{recording}: {} [{}]\n", about.trim_end(), levels.join(" "));
        }
    }
    text
}
