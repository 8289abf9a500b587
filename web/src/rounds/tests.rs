use plansift_render::presentation::Tone;

use super::Comparison;
use super::round::{Round, Surprise};

/// A whole plan in JSON of the resources 1 and 2, with one surprise on each of these.
fn round(surprised: &[u64]) -> Round {
    let surprise = |&address: &u64| Surprise {
        key: address,
        address,
        is_unseen: false,
    };
    Round {
        resources: vec![(1, 10), (2, 20)],
        surprises: surprised.iter().map(surprise).collect(),
        records: 2,
        ..Round::default()
    }
}

fn compare(old: &Round, new: &Round) -> (String, Tone) {
    let comparison = Comparison::between(old, new);
    (comparison.summary, comparison.tone)
}

#[test]
fn surprises_go_stay_and_come() {
    for (old, new, summary, tone) in [
        (&[1, 2][..], &[][..], "2 surprises gone, none new.", Tone::Plain),
        (&[1, 2], &[2], "1 surprise gone, 1 still there, none new.", Tone::Danger),
        (&[1], &[2], "1 surprise gone, 1 new.", Tone::Danger),
        (&[1], &[1, 1], "1 surprise still there, 1 new.", Tone::Danger),
        (&[], &[], "Neither shows a surprise.", Tone::Plain),
    ] {
        assert_eq!(compare(&round(old), &round(new)), (summary.to_owned(), tone));
    }
}

#[test]
fn a_surprise_that_the_new_inputs_could_not_show_is_not_gone() {
    let spoilers: [fn(&mut Round); 7] = [
        |new| new.is_partial = true,
        |new| new.has_unfit_records = true,
        |new| new.records = 1,
        |new| new.from_text = true,
        |new| new.unsettled = vec![1],
        |new| new.resources = vec![(2, 20)],
        |new| new.resources = vec![(1, 11), (2, 20)],
    ];
    for spoil in spoilers {
        let mut new = round(&[]);
        spoil(&mut new);
        let summary = "1 surprise perhaps still there, none new.";
        assert_eq!(compare(&round(&[1]), &new), (summary.to_owned(), Tone::WARNING));
    }
}

#[test]
fn harm_that_is_no_longer_a_surprise_is_not_calm() {
    let mut new = round(&[]);
    new.harmed = vec![1];
    assert_eq!(compare(&round(&[1]), &new).1, Tone::WARNING);
}

#[test]
fn plans_of_other_objects_are_not_compared() {
    for resources in [vec![(3, 30)], vec![(1, 11), (2, 21)], vec![]] {
        let new = Round {
            resources,
            ..round(&[])
        };
        let (summary, tone) = compare(&round(&[1]), &new);
        assert!(
            summary.contains("cannot be compared") && tone == Tone::WARNING,
            "{summary}"
        );
    }
}

#[test]
fn text_that_changes_nothing_clears_only_what_a_plan_can_show() {
    let no_changes = Round {
        resources: Vec::new(),
        from_text: true,
        ..round(&[])
    };
    let mut old = round(&[1, 2]);
    old.surprises[1].is_unseen = true;
    let summary = "1 surprise gone, 1 perhaps still there, none new.";
    assert_eq!(compare(&old, &no_changes), (summary.to_owned(), Tone::WARNING));
}
