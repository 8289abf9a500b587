//! Nests a resource's edits in the blocks and maps that hold them.

use plansift_core::report::{Finding, LineChange, PlanLine, Step};

use super::{INDENT, Mark, PlanRow};
use crate::presentation::diff_mark;

/// One level of a path. The order is Terraform's: arguments, then blocks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level<'r> {
    Argument(&'r str),
    /// An entry of a map.
    Key(&'r str),
    /// An element of a list that is itself an element.
    Element(usize),
    Block(&'r str, usize),
}

struct Edit<'r> {
    /// Never empty.
    levels: Vec<Level<'r>>,
    line: &'r PlanLine,
    finding: &'r Finding,
    mark: &'r Mark,
}

pub(super) fn rows(findings: &[(&Finding, Mark)]) -> Vec<PlanRow> {
    let mut edits = Vec::new();
    for (finding, mark) in findings {
        for line in finding.lines.iter().filter(|line| !line.path.is_empty()) {
            let levels = levels(&line.path);
            edits.push(Edit {
                levels,
                line,
                finding,
                mark,
            });
        }
    }
    edits.sort_by(|a, b| a.levels.cmp(&b.levels));

    let mut rows = Vec::new();
    let mut open: &[Level] = &[];
    for edit in &edits {
        let around = &edit.levels[..edit.levels.len() - 1];
        let shared = open.iter().zip(around).take_while(|(a, b)| a == b).count();
        close(&mut rows, shared, open.len());
        for (depth, level) in around.iter().enumerate().skip(shared) {
            let text = format!("~ {} {{{}", level.lead(), edit.block_comment(depth));
            rows.push(PlanRow::code(indent(depth), text));
        }
        open = around;
        edit.write(&mut rows);
    }
    close(&mut rows, 0, open.len());
    rows
}

fn close(rows: &mut Vec<PlanRow>, from: usize, to: usize) {
    for depth in (from..to).rev() {
        rows.push(PlanRow::code(indent(depth), "  }".to_owned()));
    }
}

fn indent(depth: usize) -> usize {
    (depth + 1) * INDENT
}

fn levels(path: &[Step]) -> Vec<Level<'_>> {
    let mut levels = Vec::new();
    for step in path {
        let level = match (step, levels.last().copied()) {
            (Step::Index(index), Some(Level::Argument(name) | Level::Key(name))) => {
                levels.pop();
                Level::Block(name, *index)
            }
            (Step::Index(index), _) => Level::Element(*index),
            (Step::Key(key), Some(Level::Argument(_) | Level::Key(_))) => Level::Key(key),
            (Step::Key(name), _) => Level::Argument(name),
            _ => continue,
        };
        levels.push(level);
    }
    levels
}

impl Level<'_> {
    /// What stands in front of the value.
    fn lead(self) -> String {
        match self {
            Self::Argument(name) => format!("{name} ="),
            Self::Key(key) => format!("{key:?} ="),
            Self::Element(index) => format!("[{index}] ="),
            Self::Block(name, _) => name.to_owned(),
        }
    }
}

impl Edit<'_> {
    fn write(&self, rows: &mut Vec<PlanRow>) {
        let depth = self.levels.len() - 1;
        let line = self.line;
        let (sign, value) = match (&line.before, &line.after) {
            (Some(before), Some(after)) => ('~', format!("{before} -> {after}")),
            (Some(before), None) => ('-', format!("{before} -> null")),
            (None, after) => ('+', after.clone().unwrap_or_else(|| "null".to_owned())),
        };
        let text = match self.levels[depth] {
            Level::Block(name, _) if !line.arguments.is_empty() => {
                format!("{sign} {name} {{{}", self.block_comment(depth))
            }
            Level::Block(name, index) => format!("{sign} {name}[{index}] = {value}"),
            level => format!("{sign} {} {value}", level.lead()),
        };
        rows.push(PlanRow::code(indent(depth), text).marked(Some(self.mark.clone())));

        let width = line.arguments.iter().map(|argument| argument.name.len()).max();
        if let Some(width) = width {
            for argument in &line.arguments {
                let text = format!("{sign} {:width$} = {}", argument.name, argument.value);
                rows.push(PlanRow::code(indent(depth + 1), text));
            }
            close(rows, depth, depth + 1);
        }
        if self.finding.lines.len() == 1 {
            rows.extend(self.changed_lines(depth + 1));
        }
    }

    /// What changes inside a long value.
    fn changed_lines(&self, depth: usize) -> impl Iterator<Item = PlanRow> {
        self.finding.diff.iter().map(move |line| match line.change {
            LineChange::Gap => PlanRow::comment(indent(depth), &line.text),
            _ => PlanRow::code(indent(depth), format!("{} {}", diff_mark(line).0, line.text)),
        })
    }

    /// Tells a block from its siblings: by its name if it is the innermost, or else by its index.
    fn block_comment(&self, depth: usize) -> String {
        let Level::Block(_, index) = self.levels[depth] else {
            return String::new();
        };
        let is_innermost = !self.levels[depth + 1..]
            .iter()
            .any(|level| matches!(level, Level::Block(..)));
        match &self.line.block {
            Some(name) if is_innermost => format!(" # {name}"),
            _ if index > 0 => format!(" # [{index}]"),
            _ => String::new(),
        }
    }
}
