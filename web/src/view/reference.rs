//! Every rule, for reading with no network.

use plansift_core::report::Rule;
use plansift_render::presentation::count;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::rules::{rule_body, rule_summary, upstream};
use crate::shared::Shared;

/// Its rules are rendered when it is first opened.
#[component]
pub fn RuleReference() -> Html {
    let opened = use_state_eq(|| false);
    html! {
        <details class="ps-fold ps-reference" ontoggle={let opened = opened.clone(); move |_| opened.set(true)}>
            <summary><h2>{"Rule reference"}</h2><span>{"everything that plansift looks for"}</span></summary>
            if *opened {
                <Rules />
            }
        </details>
    }
}

/// The start of a rule's id: its provider, or "general".
fn family_of(rule: &Rule) -> &str {
    rule.id.split('/').next().unwrap_or_default()
}

/// A rule, with all its text in lower case.
struct Searchable {
    rule: Shared<Rule>,
    text: String,
}

impl Searchable {
    fn new(rule: Rule) -> Self {
        let parts = [&rule.id, &rule.title, &rule.seen, &rule.why, &rule.apply, &rule.fix];
        let text = parts.map(String::as_str).join("\n").to_lowercase().replace('`', "");
        Self {
            rule: Shared::new(rule),
            text,
        }
    }
}

#[component]
fn Rules() -> Html {
    let all = use_memo((), |()| {
        Vec::from_iter(plansift_core::rules().into_iter().map(Searchable::new))
    });
    let search = use_state_eq(String::new);
    let is_found = |it: &&Searchable| search.split_whitespace().all(|word| it.text.contains(word));
    let found: Vec<_> = all.iter().filter(is_found).map(|it| &it.rule).collect();
    let setter = search.setter();
    let oninput = move |event: InputEvent| {
        setter.set(event.target_unchecked_into::<HtmlInputElement>().value().to_lowercase());
    };
    html! {
        <>
            <div class="ps-filters">
                <input type="search" aria-label="Search the rules" placeholder="Search the rules" {oninput}
                    spellcheck="false" autocomplete="off" />
                <p class="ps-aside" aria-live="polite">{count(found.len(), "rule")}</p>
            </div>
            for family in found.chunk_by(|a, b| family_of(a) == family_of(b)) {
                <div key={family_of(family[0])}>
                    <h3>{family_of(family[0])}</h3>
                    <div>for &rule in family { <Entry key={rule.id.as_str()} {rule} /> }</div>
                </div>
            }
        </>
    }
}

#[derive(Properties, PartialEq)]
struct EntryProps {
    rule: Shared<Rule>,
}

#[component]
fn Entry(EntryProps { rule }: &EntryProps) -> Html {
    let opened = use_state_eq(|| false);
    html! {
        <details class="ps-rule" ontoggle={let opened = opened.clone(); move |_| opened.set(true)}>
            {rule_summary(rule)}
            if *opened {
                {rule_body(rule)}
                {upstream(rule)}
            }
        </details>
    }
}
