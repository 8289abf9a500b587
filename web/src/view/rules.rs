//! Help on the rules.

use plansift_core::report::Rule;
use yew::prelude::*;

use super::finding::row;
use super::widgets::{paragraph, prose};

/// What a rule looks for, and what follows from it.
pub fn rule_body(rule: &Rule) -> Html {
    let parts = [
        ("Seen", &rule.seen),
        ("Why", &rule.why),
        ("On apply", &rule.apply),
        ("Fix", &rule.fix),
    ];
    html! { <dl class="ps-rows">{for parts.map(|(name, text)| row(name, prose(text)))}</dl> }
}

/// The provider's versions and issues, if the rule has any.
pub fn upstream(rule: &Rule) -> Html {
    // A saved report may come from anywhere, so only a web address becomes a link.
    let links = rule
        .issues
        .iter()
        .filter_map(|url| Some((url, url.strip_prefix("https://")?)));
    let links = links.map(|(url, name)| {
        let name = name
            .strip_prefix("github.com/")
            .map_or(name.to_owned(), |path| path.replace("/issues/", "#"));
        html! { <a href={url.clone()} target="_blank" rel="noreferrer">{name}</a> }
    });
    html! {
        <div class="ps-upstream">{for rule.versions.iter().map(|versions| paragraph("", &format!("Versions: {versions}")))}{for links}</div>
    }
}

/// Every rule, for reading with no network. It is rendered when it is first opened.
#[component]
pub fn RuleReference() -> Html {
    let opened = use_state_eq(|| false);
    let rules = if *opened { plansift_core::rules() } else { Vec::new() };
    html! {
        <details class="ps-fold ps-reference" ontoggle={move |_| opened.set(true)}>
            <summary><h2>{"Rule reference"}</h2><span>{"everything that plansift looks for"}</span></summary>
            for rule in &rules {
                <details class="ps-rule">
                    <summary>{prose(&rule.title)}{" "}<code>{&rule.id}</code></summary>
                    {rule_body(rule)}
                    {upstream(rule)}
                </details>
            }
        </details>
    }
}
