//! The rule reference.

use std::fmt::Write as _;

use plansift_core::report::Rule;

#[cfg(feature = "cli")]
use crate::document::Row;
use crate::document::{self, Block};
use crate::markdown::syntax;
use crate::presentation::{Tone, rule_parts};
#[cfg(feature = "cli")]
use crate::text::{self, TextOptions};

/// The reference of all rules, as a page of the manual.
pub fn rules_markdown(rules: &[Rule]) -> String {
    let mut out =
        "# Rules\n\nEach finding names the rule that made it. `plansift rules ID` prints one entry of this page, \
                   which `cargo xtask codegen` writes from the rules themselves.\n\n| Rule | Situation |\n|---|---|\n"
            .to_owned();
    for rule in rules {
        let anchor = rule.id.replace('/', "");
        let _ = writeln!(
            out,
            "| [{}](#{anchor}) | {} |",
            syntax::code(&rule.id),
            syntax::prose(&rule.title)
        );
    }
    out.push('\n');
    for rule in rules {
        let _ = write!(
            out,
            "## {}\n\n{}\n\n",
            syntax::code(&rule.id),
            syntax::prose(&rule.title)
        );
        out += &syntax::write(entry(rule));
        if !rule.issues.is_empty() {
            let links: Vec<_> = rule.issues.iter().map(|url| syntax::link(url)).collect();
            let _ = write!(out, "**Upstream:** {}\n\n", links.join(", "));
        }
    }
    out.pop();
    out
}

/// One line for each rule, for a terminal.
#[cfg(feature = "cli")]
pub fn rule_list_text(rules: &[Rule], options: &TextOptions) -> String {
    let rows = rules
        .iter()
        .map(|rule| Row {
            tone: Tone::Plain,
            cells: vec![rule.id.clone(), rule.title.clone()],
        })
        .collect();
    let hint = Block::Text(Tone::Quiet, "`plansift rules ID` explains one.".to_owned());
    text::write([Block::Table(&["Rule", "Situation"], rows), hint], options)
}

/// One rule in full, for a terminal.
#[cfg(feature = "cli")]
pub fn rule_text(rule: &Rule, options: &TextOptions) -> String {
    let mut body = entry(rule);
    if !rule.issues.is_empty() {
        body.push(Block::Labelled(
            "Upstream",
            rule.issues.iter().map(Block::plain).collect(),
        ));
    }
    text::write(
        [Block::Resource {
            address: &rule.id,
            facts: rule.title.clone(),
            tags: Vec::new(),
            tone: Tone::Plain,
            body,
        }],
        options,
    )
}

fn entry(rule: &Rule) -> Vec<Block<'_>> {
    let mut blocks: Vec<_> = rule_parts(rule).into_iter().map(document::part).collect();
    if let Some(versions) = &rule.versions {
        blocks.push(Block::labelled("Versions", Tone::Plain, versions));
    }
    blocks
}
