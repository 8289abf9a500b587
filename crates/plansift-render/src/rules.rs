//! The rule reference.

use std::fmt::Write as _;

use plansift_core::report::Rule;

use crate::markdown::syntax;
use crate::story::{Block, Tone};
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
        .map(|rule| (Tone::Plain, vec![rule.id.clone(), rule.title.clone()]))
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
            about: rule.title.clone(),
            tone: Tone::Plain,
            body,
        }],
        options,
    )
}

fn entry(rule: &Rule) -> Vec<Block<'_>> {
    let versions = rule.versions.as_deref().unwrap_or_default();
    [
        ("Seen", rule.seen.as_str()),
        ("Why", &rule.why),
        ("On apply", &rule.apply),
        ("Fix", &rule.fix),
        ("Versions", versions),
    ]
    .into_iter()
    .filter_map(|(label, text)| Block::labelled(label, Tone::Plain, text))
    .collect()
}
