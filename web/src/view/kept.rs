//! What the reader chose on an item of the list. It outlives the item, which is dropped once it is far from the screen.

use std::cell::RefCell;

use yew::prelude::*;

use crate::protocol::View;
use crate::shared::Shared;

/// Something that the reader can choose or open.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// Which resource an entry shows.
    Member(View, usize),
    /// An entry that is one line until it is opened.
    Line(usize),
    /// Which finding is open in a resource of the annotated plan.
    PlanResource(usize),
}

/// The choices on one report.
pub type Kept = Shared<RefCell<Vec<(Place, usize)>>>;

/// What was chosen in this place, if anything, and the means to change that.
#[hook]
pub fn use_kept(place: Place) -> (Option<usize>, Callback<Option<usize>>) {
    let kept: Kept = use_context().expect("the report provides what is kept");
    let update = use_force_update();
    let chosen = kept
        .borrow()
        .iter()
        .find(|(at, _)| *at == place)
        .map(|(_, chosen)| *chosen);
    let choose = move |chosen: Option<usize>| {
        kept.borrow_mut().retain(|(at, _)| *at != place);
        kept.borrow_mut().extend(chosen.map(|chosen| (place, chosen)));
        update.force_update();
    };
    (chosen, choose.into())
}
