//! The measures at each level, as a Markdown table.

use crate::{Level, Measure, Run};

/// One row for each measure, and one column for each level.
pub fn table(runs: &[Run]) -> String {
    let mut table = row("Measure", Level::EACH.map(|level| format!("`{}`", level.name())));
    table += "|---|--:|--:|--:|--:|\n";
    let count = |level| runs.iter().filter(|run| run.level == level).count().to_string();
    table += &row("recordings", Level::EACH.map(count));
    for measure in Measure::FAULTS {
        let cells = Level::EACH.map(|level| Tally::of(runs, level, measure).faults());
        table += &row(measure.name(), cells);
    }
    for measure in Measure::RATES {
        let cells = Level::EACH.map(|level| Tally::of(runs, level, measure).rate());
        table += &row(measure.name(), cells);
    }
    table
}

fn row(heading: &str, cells: [String; 4]) -> String {
    format!("| {heading} | {} |\n", cells.join(" | "))
}

/// The cell of a measure that no recording has at a level.
const NOT_CHECKED: &str = "-";

#[derive(Default)]
struct Tally {
    held: usize,
    total: usize,
}

impl Tally {
    fn of(runs: &[Run], level: Level, measure: Measure) -> Self {
        let mut tally = Self::default();
        let checks = runs.iter().filter(|run| run.level == level).flat_map(|run| &run.checks);
        for check in checks.filter(|check| check.measure == measure) {
            tally.held += usize::from(check.held);
            tally.total += 1;
        }
        tally
    }

    fn faults(&self) -> String {
        if self.total == 0 {
            return NOT_CHECKED.to_owned();
        }
        (self.total - self.held).to_string()
    }

    fn rate(&self) -> String {
        if self.total == 0 {
            return NOT_CHECKED.to_owned();
        }
        format!("{}/{}", self.held, self.total)
    }
}
