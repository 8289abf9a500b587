//! Decodes, unwraps, splits and recognises whatever was pasted.

pub(crate) mod json;
mod xml;

use bumpalo::Bump;

use crate::Error;
use crate::plan::{self, Plan};
use crate::report::{InputInfo, Report, Warning};
use crate::value::{Node, Value};

/// One file or paste.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    name: &'a str,
    bytes: &'a [u8],
}

impl<'a> Input<'a> {
    /// An input with the name that messages call it by. The name has no say in how it is read.
    pub fn new(name: &'a str, bytes: &'a [u8]) -> Self {
        Self { name, bytes }
    }
}

/// Everything that the inputs hold.
#[derive(Default)]
pub(crate) struct Documents<'a> {
    pub plans: Vec<Plan<'a>>,
    /// Trees that may be a server's records, each with the position of its input. The providers say which are.
    pub trees: Vec<(usize, Node<'a>)>,
    /// Exact provider versions, by the last segment of the provider's name.
    pub versions: Vec<(&'a str, &'a str)>,
    /// The `provider_schemas` object of each schema given.
    pub schemas: Vec<Value<'a>>,
    /// The text of each `plansift.toml`, with the position of its input.
    pub settings: Vec<(usize, &'a str)>,
    /// A report that was saved earlier.
    pub saved: Option<Report>,
    pub inputs: Vec<InputInfo>,
    pub warnings: Vec<Warning>,
}

/// Reads every input. It fails unless one of them holds a plan or a saved report.
pub(crate) fn read<'a>(inputs: &[Input<'a>], arena: &'a Bump) -> Result<Documents<'a>, Error> {
    let mut found = Documents::default();
    for (position, input) in inputs.iter().enumerate() {
        let text = std::str::from_utf8(input.bytes).unwrap_or_default().trim_start();
        let mut holds = Vec::new();
        if text.starts_with('<') {
            found.trees.extend(xml::parse(text, arena).into_iter().map(|tree| (position, tree)));
        } else if let Some(root) = json::parse(text, arena) {
            if root.has("planned_values") || root.has("resource_changes") {
                found.plans.push(Plan { name: input.name.to_owned(), ..plan::json::read(root, arena) });
                holds.push("plan JSON".to_owned());
            } else {
                found.trees.push((position, json::to_tree("", root, arena)));
            }
        } else {
            for block in text.split("provider \"").skip(1) {
                let mut quoted = block.split('"');
                if let (Some(name), Some(version)) = (quoted.next().and_then(|n| n.rsplit('/').next()), quoted.nth(1)) {
                    found.versions.push((name, version));
                }
            }
        }
        found.inputs.push(InputInfo { name: input.name.to_owned(), holds });
    }
    if found.plans.is_empty() {
        return Err(Error::new("no-plan", "No input is a plan. Run `terraform show -json tfplan > plan.json`."));
    }
    Ok(found)
}
