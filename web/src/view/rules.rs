//! Help on the rules.

use plansift_core::report::Rule;
use plansift_render::presentation::{is_link, rule_parts, versions_text};
use yew::prelude::*;

use super::parts::part;
use super::widgets::{paragraph, prose};

/// A rule's title and id, as the line that opens it.
pub fn rule_summary(rule: &Rule) -> Html {
    html! { <summary>{prose(&rule.title)}{" "}<code>{&rule.id}</code></summary> }
}

/// What a rule looks for, and what follows from it.
pub fn rule_body(rule: &Rule) -> Html {
    html! { <dl class="ps-rows">{for rule_parts(rule).iter().map(part)}</dl> }
}

/// The provider's versions and issues, if the rule has any.
pub fn upstream(rule: &Rule) -> Html {
    let links = rule.issues.iter().filter(|url| is_link(url));
    html! {
        <div class="ps-upstream">
            {for versions_text(rule).map(|text| paragraph("", &text))}
            for url in links { <a href={url.clone()} target="_blank" rel="noreferrer">{link_text(url)}</a> }
        </div>
    }
}

/// An address without its scheme, or "owner/name#12" for an issue on GitHub.
fn link_text(url: &str) -> String {
    match url.strip_prefix("https://github.com/") {
        Some(path) => path.replace("/issues/", "#"),
        None => url.trim_start_matches("https://").to_owned(),
    }
}
