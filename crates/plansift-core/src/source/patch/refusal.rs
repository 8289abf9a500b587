//! Why a fix has no patch.

use crate::quote;
use crate::report::Step;
use crate::value::Path;

pub(in crate::source) enum Refusal {
    /// What is at this path is computed, or in a `dynamic` block.
    Computed {
        path: Path,
        /// Where its value comes from, in words.
        trail: Option<String>,
    },
    /// The block is not as the edit expects, or is laid out in a way that the edit would spoil.
    Unclear,
    AlreadyMade,
    Json,
    Downloaded,
    Overridden,
    Secret,
    FromText,
    /// A Terraform too old for `moved` blocks.
    OldTerraform,
    /// This many other instances of the block do not ask for the edit.
    Shared(usize),
    /// The block may have instances that the inputs do not show.
    UnseenInstances,
    /// A root module with no plan among the inputs calls the module, at this file and line.
    CalledElsewhere(String),
    Both(Box<[Refusal; 2]>),
}

impl Refusal {
    pub fn computed(path: impl Into<Path>) -> Self {
        Self::Computed {
            path: path.into(),
            trail: None,
        }
    }

    pub fn sentences(&self) -> String {
        match self {
            Self::Computed { path, trail } => match trail {
                Some(trail) => format!("Change the input of `{}`: {trail}.", Step::join(path)),
                None => format!("`{}` is not a literal, so change its input.", Step::join(path)),
            },
            Self::Unclear => "The block is not written in a way that can be edited safely.".to_owned(),
            Self::AlreadyMade => "The configuration already has this edit. Plan again.".to_owned(),
            Self::Json => "A JSON file is mostly written by a program, so change what makes it.".to_owned(),
            Self::Downloaded => "The module is downloaded, so change its inputs, or its own repository.".to_owned(),
            Self::Overridden => "An override file changes this block too.".to_owned(),
            Self::Secret => "A line that would change may hold a secret.".to_owned(),
            Self::FromText => "Plan text hides blocks and instances. Give the plan's JSON to get a patch.".to_owned(),
            Self::OldTerraform => "`moved` blocks need Terraform 1.1 or later.".to_owned(),
            Self::Shared(others) => format!(
                "The block also serves {}, whose plan does not call for this edit. Check that it suits them, or make \
                 it for this one only.",
                quote::count(*others, "other instance")
            ),
            Self::UnseenInstances => "The block may serve instances that these inputs do not show.".to_owned(),
            Self::CalledElsewhere(place) => format!("The module is also called at {place}, which has no plan here."),
            Self::Both(reasons) => format!("{} {}", reasons[0].sentences(), reasons[1].sentences()),
        }
    }
}
