//! Small pieces of wording, and the colour that goes with a verdict.

use plansift_core::report::{Cause, Effect, Finding, Verdict};

/// A count with its noun, such as "1 change" or "1,200 changes".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { "s" })
}

/// A number with commas between its thousands.
pub fn number(count: usize) -> String {
    if count < 1000 {
        count.to_string()
    } else {
        format!("{},{:03}", number(count / 1000), count % 1000)
    }
}

/// A file's size, to two figures or more.
pub fn size(bytes: u64) -> String {
    let Some((unit, name)) = [(1 << 20, "MiB"), (1 << 10, "KiB")]
        .into_iter()
        .find(|(unit, _)| bytes >= *unit)
    else {
        return format!("{bytes} B");
    };
    match (bytes * 10 + unit / 2) / unit {
        tenths @ ..100 => format!("{}.{} {name}", tenths / 10, tenths % 10),
        _ => format!("{} {name}", (bytes + unit / 2) / unit),
    }
}

/// The side of the main question on which a cause falls, if it falls on one.
pub fn kind(cause: Cause) -> Option<&'static str> {
    cause
        .is_genuine()
        .then_some("Genuine")
        .or(cause.is_artefact().then_some("Artefact"))
}

/// The class that colours an effect. Colour only ever repeats what the words say.
pub fn effect_tone(effect: Effect) -> &'static str {
    match effect {
        Effect::None | Effect::StateOnly => "ps-quiet",
        Effect::Create | Effect::Update => "ps-plain",
        Effect::Destructive | Effect::Fails | Effect::Duplicates => "ps-danger",
        _ => "ps-warning",
    }
}

/// The class that colours a finding: that of its effect, unless there is more to worry about.
pub fn finding_tone(finding: &Finding) -> &'static str {
    let worrying = finding.surprise || matches!(finding.cause, Cause::Unexplained | Cause::Drift);
    effect_tone(if worrying {
        finding.effect.max(Effect::Unknown)
    } else {
        finding.effect
    })
}

/// The class that colours a verdict, given the worst effect in the report.
pub fn verdict_tone(verdict: Verdict, worst: Effect) -> &'static str {
    match verdict {
        Verdict::Clean => "ps-good",
        Verdict::Surprises => effect_tone(worst.max(Effect::Unknown)),
        // Destruction that was asked for is no surprise, but it should not look reassuring either.
        Verdict::AsPlanned if worst < Effect::Unknown => "ps-good",
        _ => "ps-warning",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writes_counts_and_sizes() {
        assert_eq!(
            [counted(1, "change"), counted(1_002_003, "change")],
            ["1 change", "1,002,003 changes"]
        );
        assert_eq!(
            [0, 1023, 1536, 10_239, 15 << 20].map(size),
            ["0 B", "1023 B", "1.5 KiB", "10 KiB", "15 MiB"]
        );
    }

    #[test]
    fn only_a_plan_that_does_no_harm_looks_good() {
        assert_eq!(verdict_tone(Verdict::AsPlanned, Effect::Update), "ps-good");
        assert_eq!(verdict_tone(Verdict::AsPlanned, Effect::Destructive), "ps-warning");
        assert_eq!(verdict_tone(Verdict::Incomplete, Effect::None), "ps-warning");
        assert_eq!(verdict_tone(Verdict::Surprises, Effect::Destructive), "ps-danger");
    }
}
