//! Which instances are made from one block: through `count`, `for_each`, or a module that is called several times.
//! An edit to such a block reaches them all.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::{Context, Inputs, records};
use crate::plan::{Plan, Resource, without_keys};
use crate::quote;
use crate::report::{Edit, Fix, Language, Standing};

/// How many instances a sentence names.
const MOST_NAMED: usize = 4;
/// On how many different shapes of instance a fix is tried. This keeps the work for a fleet linear in its size.
const MOST_SHAPES: usize = 8;

/// What a provider's trial of a fix depends on, so that one instance can stand for all with the same text.
pub(crate) type Shape = fn(&Resource, &Inputs) -> String;

/// A plan's resources, by their block.
#[derive(Default)]
pub(super) struct Blocks {
    /// By the address of an instance that outlasts the apply: its position in the plan, and that of its block.
    instances: FxHashMap<String, (usize, usize)>,
    blocks: Vec<Block>,
}

#[derive(Default)]
struct Block {
    /// Positions in the plan, ascending.
    instances: Vec<usize>,
    by_shape: OnceLock<Vec<Vec<usize>>>,
    /// The first few instances, for a sentence.
    names: OnceLock<String>,
}

/// Another instance of a resource's block.
pub(crate) struct Sharer<'a> {
    pub cx: Context<'a>,
    /// Its address, with the number of further instances of its shape.
    pub name: String,
}

impl Blocks {
    fn of(plan: &Plan) -> Self {
        let mut this = Self::default();
        let mut by_key = FxHashMap::default();
        for (position, resource) in plan.resources.iter().enumerate() {
            if !resource.is_left_after_apply() {
                continue;
            }
            let module = module_source(resource, plan);
            let key = (module, resource.is_data, resource.type_name, resource.name);
            let block = *by_key.entry(key).or_insert_with(|| {
                this.blocks.push(Block::default());
                this.blocks.len() - 1
            });
            this.blocks[block].instances.push(position);
            this.instances.insert(resource.address.to_owned(), (position, block));
        }
        this
    }
}

/// The steps to a resource's module, which are the same for all calls of one source.
fn module_source(resource: &Resource, plan: &Plan) -> Vec<String> {
    let address = without_keys(resource.module.unwrap_or_default());
    let mut module = plan.configuration.root();
    let mut steps: Vec<String> = Vec::new();
    for name in address.split('.').skip(1).step_by(2) {
        let call = module.get("module_calls").get(name);
        module = call.get("module");
        let source = call.get("source").str();
        if source.is_empty() {
            steps.push(format!("module.{name}"));
        } else if source.starts_with("./") || source.starts_with("../") {
            for step in source.split('/').filter(|step| !["", "."].contains(step)) {
                if step == ".." && steps.last().is_some_and(|last| last != "..") {
                    steps.pop();
                } else {
                    steps.push(step.to_owned());
                }
            }
        } else {
            steps = vec![format!("{source} {}", call.get("version_constraint").str())];
        }
    }
    steps
}

impl<'a> Inputs<'a> {
    /// The instance at this address, unless apply deletes it.
    pub(super) fn instance(&self, address: &str) -> Option<&'a Resource<'a>> {
        let (position, _) = self.blocks().instances.get(address)?;
        Some(&self.plan.resources[*position])
    }

    fn blocks(&self) -> &'a Blocks {
        self.index.blocks.get_or_init(|| Blocks::of(self.plan))
    }
}

impl<'a> Context<'a> {
    /// Whether an edit to the resource's block reaches other instances, or may.
    pub fn may_share_block(&self) -> bool {
        self.shared_block().is_some() || self.may_hide_sharers()
    }

    /// One other instance of each shape. Nothing if there are too many shapes, or if the plan may hide an instance.
    pub fn sharers(&self, shape: Shape) -> Option<Vec<Sharer<'a>>> {
        if self.may_hide_sharers() {
            return None;
        }
        let Some((own, block)) = self.shared_block() else {
            return Some(Vec::new());
        };
        let shapes = block.by_shape.get_or_init(|| self.group(&block.instances, shape));
        if shapes.len() > MOST_SHAPES {
            return None;
        }
        let mut sharers = Vec::new();
        for alike in shapes {
            let Some(first) = alike.iter().find(|position| **position != own) else {
                continue;
            };
            let resource = &self.plan.resources[*first];
            let name = match alike.len() - 1 - usize::from(alike.binary_search(&own).is_ok()) {
                0 => format!("`{}`", resource.address),
                more => format!("`{}` and {more} more like it", resource.address),
            };
            let cx = self.about(resource);
            sharers.push(Sharer { cx, name });
        }
        Some(sharers)
    }

    /// What to say of an edit that was tried on this instance alone; nothing if no other has its block.
    pub fn untried_on_sharers(&self) -> Option<String> {
        let sharing = self.who_shares()?;
        Some(format!(
            "{sharing} The edit reaches them all, and was not tried on the others."
        ))
    }

    /// Names the other instances in a fix that edits their block, unless it was tried on them.
    pub fn warn_of_sharers(&self, fix: Fix) -> Fix {
        let edits_block = fix.language == Some(Language::Hcl) || !fix.edits.is_empty();
        if fix.standing != Standing::Untried || !edits_block || fix.edits.iter().any(Edit::is_move) {
            return fix;
        }
        let warning = match fix.edits[..] {
            [Edit::Ignore { .. }] => self.who_shares().map(|who| format!("{who} It holds for them all.")),
            _ => self.untried_on_sharers(),
        };
        warning.into_iter().fold(fix, Fix::also)
    }

    /// The same sentence for every instance of a block, so that views can tell their findings as one.
    fn who_shares(&self) -> Option<String> {
        let Some((_, block)) = self.shared_block() else {
            let hidden = "Instances that this plan does not show may share the block.";
            return self.may_hide_sharers().then(|| hidden.to_owned());
        };
        let address = |at: &usize| format!("`{}`", self.plan.resources[*at].address);
        let list = || quote::few(block.instances.iter().map(address), MOST_NAMED);
        let names = block.names.get_or_init(list);
        let at_least = if self.may_hide_sharers() { "at least " } else { "" };
        Some(format!("The block is shared by {at_least}{names}."))
    }

    /// Plan text leaves out unchanged instances, and a targeted plan those that it was not asked for.
    fn may_hide_sharers(&self) -> bool {
        let may_repeat = self.resource.module.is_some() || self.resource.address.ends_with(']');
        may_repeat && (self.plan.from_text || self.plan.warnings.iter().any(|warning| warning.partial))
    }

    /// The resource's position in the plan, and its block, if that has other instances.
    fn shared_block(&self) -> Option<(usize, &'a Block)> {
        let all = self.blocks();
        let (position, block) = *all.instances.get(self.resource.address)?;
        let block = &all.blocks[block];
        (block.instances.len() > 1).then_some((position, block))
    }

    fn group(&self, instances: &[usize], shape: Shape) -> Vec<Vec<usize>> {
        let mut by_shape: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for position in instances {
            let shape = shape(&self.plan.resources[*position], self);
            by_shape.entry(shape).or_default().push(*position);
        }
        let mut groups: Vec<_> = by_shape.into_values().collect();
        groups.sort_unstable();
        groups
    }

    /// The same reading of another instance, with its record if that fits.
    fn about(&self, resource: &'a Resource<'a>) -> Self {
        let cx = Self {
            resource,
            record: None,
            changes: &[],
            ..*self
        };
        let record = records::find(&cx).unwrap_or_default();
        Self { record, ..cx }
    }
}
