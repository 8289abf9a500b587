//! The resources that an entry stands for.

use plansift_render::presentation::number;
use yew::prelude::*;

use super::widgets::{Limit, prose};
use crate::protocol::Member;

/// How many resources a line names.
const MOST_NAMED: usize = 6;

/// The first few names, with the rest counted.
pub fn names(members: &[Member]) -> Html {
    html! {
        <span class="ps-names">
            for member in members.iter().take(MOST_NAMED) { <code>{&member.name}</code>{" "} }
            if members.len() > MOST_NAMED {
                {format!("and {} more", number(members.len() - MOST_NAMED))}
            }
        </span>
    }
}

/// A button for each resource. Choosing one shows its own ids in the explanations and fixes.
pub fn chooser(members: &[Member], shown: usize, choose: &Callback<Option<usize>>, limit: &Limit) -> Html {
    if members.len() < 2 {
        return Html::default();
    }
    let listed = members
        .iter()
        .enumerate()
        .filter(|(at, member)| *at < *limit.shown || member.index == shown);
    let buttons = listed.map(|(_, member)| {
        let index = member.index;
        html! {
            <li>
                <button type="button" aria-current={(index == shown).then_some("true")} onclick={choose.reform(move |_| Some(index))}>
                    {&member.name}
                </button>
                if let Some(titles) = &member.titles {
                    {" "}<small>{prose(titles)}</small>
                }
            </li>
        }
    });
    html! {
        <div class="ps-members">
            <p>
                <strong>{format!("The same on {} resources.", number(members.len()))}</strong>
                {" Choose whose ids and fixes are shown."}
            </p>
            <ul>{for buttons}</ul>
            {limit.more(members.len())}
        </div>
    }
}
