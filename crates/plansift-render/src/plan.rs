//! The annotated plan for a terminal.

use std::fmt::Write as _;

use anstyle::Style;
use plansift_core::report::Report;
use unicode_width::UnicodeWidthStr;

use crate::document::{self, Block};
use crate::presentation::{Kind, PlanRow, Tone, hidden_artefacts_text, plan_members, plan_rows};
use crate::prose::{one_line, without_ci_commands};
use crate::text::{self, TextOptions};

/// Room for the longest kind, and for the sign of alarm.
const GUTTER: usize = "! unexplained ".len();
/// A line that is longer than this does not push the other lines' effects to the right.
const WIDEST_ALIGNED: usize = 56;

/// The plan in Terraform's notation, with each changed line marked as genuine, an artefact or unexplained.
pub fn plan(report: &Report, options: &TextOptions) -> String {
    let mut opening = document::opening(report);
    opening.extend(document::warnings(report));
    let mut parts = vec![text::write(opening, options)];
    for member in plan_members(report, options.hide_artefacts) {
        let rows = plan_rows(report, &member, options.hide_artefacts);
        parts.push(without_ci_commands(&resource(&rows, options.colour)));
    }
    let hidden = hidden_artefacts_text(report).filter(|_| options.hide_artefacts);
    parts.extend(hidden.map(|line| text::write([Block::Text(Tone::Quiet, line)], options)));
    text::with_last_banner(parts.join("\n"), report, options)
}

fn resource(rows: &[PlanRow], colour: bool) -> String {
    let paint = |style: Style| if colour { style } else { Style::new() };
    let width = |row: &PlanRow| row.indent + one_line(&row.text).width();
    let marked = rows.iter().filter(|row| row.mark.is_some());
    let column = marked.map(width).filter(|&width| width <= WIDEST_ALIGNED).max();

    let mut out = String::new();
    for row in rows {
        let line = format!("{:indent$}{}", "", one_line(&row.text), indent = row.indent);
        let Some(mark) = &row.mark else {
            let style = paint(text::style(if row.is_comment { Tone::Quiet } else { Tone::Plain }));
            let _ = writeln!(out, "{:GUTTER$}{style}{line}{style:#}", "");
            continue;
        };
        let alarm = if mark.tone.is_alarming() { '!' } else { ' ' };
        let gutter = format!("{alarm} {}", mark.kind.label());
        let tone = text::style(mark.tone);
        let style = paint(if mark.kind == Kind::Artefact { tone } else { tone.bold() });
        let gap = column.unwrap_or(0).saturating_sub(width(row));
        let _ = writeln!(
            out,
            "{style}{gutter:GUTTER$}{line}{:gap$}  ← {}{style:#}",
            "", mark.effect
        );
    }
    out
}
