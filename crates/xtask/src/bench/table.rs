//! Prints the figures, and the ratios against their targets, as Markdown.

use super::measure::Cost;
use super::{Figures, Subject};

const MB: f64 = 1e6;
/// How many times the cost ten times the VMs may have.
const MOST_GROWTH: f64 = 11.0;
const UNKNOWN: &str = "not measured";

/// What a ratio must be.
enum Target {
    AtLeast(f64),
    AtMost(f64),
}

pub fn print(small: &Figures, large: &Figures) {
    for Figures {
        vms,
        plan_bytes,
        input_bytes,
        ..
    } in [small, large]
    {
        println!(
            "{vms} VMs: a plan of {:.1} MB, and {:.1} MB of XML",
            plan_bytes / MB,
            (input_bytes - plan_bytes) / MB
        );
    }
    println!(
        "\n| Program | {} VMs | Peak memory | {} VMs | Peak memory |\n|---|--:|--:|--:|--:|",
        small.vms, large.vms
    );
    for (subject, _) in &small.costs {
        let [small, large] =
            [small, large]
                .map(|figures| figures.of(*subject))
                .map(|cost| match cost.memory.is_nan() {
                    true => format!("{:.0} ms | {UNKNOWN}", cost.seconds * 1e3),
                    false => format!("{:.0} ms | {:.0} MB", cost.seconds * 1e3, cost.memory / MB),
                });
        println!("| {} | {small} | {large} |", subject.label());
    }

    println!(
        "\n| Ratio | Target | {} VMs | {} VMs |\n|---|---|---|---|",
        small.vms, large.vms
    );
    let row = |label: &str, target: Target, ratio: fn(&Figures) -> f64| {
        println!(
            "| {label} | {target} | {} | {} |",
            target.judge(ratio(small)),
            target.judge(ratio(large))
        );
    };
    row("`jq empty` over the CLI", Target::AtLeast(3.0), |it| {
        it.times_cli(Subject::Jq)
    });
    row("The faster viewer over the CLI", Target::AtLeast(4.0), |it| {
        it.times_cli(Subject::TfPeek).min(it.times_cli(Subject::Tofui))
    });
    row("The CLI over the floor", Target::AtMost(2.0), |it| {
        it.times_cli(Subject::Floor).recip()
    });
    row("The browser over the CLI", Target::AtMost(4.0), |it| {
        it.times_cli(Subject::Browser)
    });
    row("The CLI's peak memory over its input", Target::AtMost(2.5), |it| {
        it.of(Subject::CLI).memory / it.input_bytes
    });

    println!(
        "\n| {} VMs over {} | Target | Time | Peak memory |\n|---|---|---|---|",
        large.vms, small.vms
    );
    let target = Target::AtMost(MOST_GROWTH);
    for (subject, cost) in small.costs.iter().filter(|(subject, _)| subject.is_plansift()) {
        let grown = large.of(*subject);
        let [time, memory] =
            [grown.seconds / cost.seconds, grown.memory / cost.memory].map(|ratio| target.judge(ratio));
        println!("| {} | {target} | {time} | {memory} |", subject.label());
    }
}

/// Each estate with its label, small and large.
pub fn print_others(estates: &[(&str, [Figures; 2])]) {
    let target = Target::AtMost(MOST_GROWTH);
    println!("\n| Estate | VMs | Input | The floor | CLI, `json` | Peak memory | Time over the smaller, {target} |");
    println!("|---|--:|--:|--:|--:|--:|---|");
    for (label, [small, large]) in estates {
        let growth = target.judge(large.of(Subject::CLI).seconds / small.of(Subject::CLI).seconds);
        for (figures, growth) in [(small, ""), (large, growth.as_str())] {
            let (floor, cli) = (figures.of(Subject::Floor), figures.of(Subject::CLI));
            println!(
                "| {label} | {} | {:.1} MB | {:.0} ms | {:.0} ms | {:.0} MB | {growth} |",
                figures.vms,
                figures.input_bytes / MB,
                floor.seconds * 1e3,
                cli.seconds * 1e3,
                cli.memory / MB
            );
        }
    }
}

/// The work for one VM may grow as the square of its devices, because each can be paired with any other.
pub fn print_nics(counts: [usize; 3], costs: &[Cost]) {
    let (fewest, least) = (counts[0], costs[0].seconds);
    println!("\n| Edited NICs of one VM | Time | Peak memory | Target | Time over that of {fewest} |");
    println!("|--:|--:|--:|---|---|");
    for (count, cost) in counts.into_iter().zip(costs) {
        let square = (count as f64 / fewest as f64).powi(2);
        let growth = Target::AtMost(square).judge(cost.seconds / least);
        let (milliseconds, megabytes) = (cost.seconds * 1e3, cost.memory / MB);
        println!("| {count} | {milliseconds:.0} ms | {megabytes:.0} MB | at most {square:.1} | {growth} |");
    }
}

impl Target {
    fn judge(&self, ratio: f64) -> String {
        if ratio.is_nan() {
            return UNKNOWN.to_owned();
        }
        let met = match *self {
            Self::AtLeast(least) => ratio >= least,
            Self::AtMost(most) => ratio <= most,
        };
        format!("{ratio:.2}, {}", if met { "met" } else { "**missed**" })
    }
}

impl std::fmt::Display for Target {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::AtLeast(least) => write!(f, "at least {least}"),
            Self::AtMost(most) => write!(f, "at most {most}"),
        }
    }
}
