//! Decodes, unwraps, splits and recognises whatever was pasted.

mod apply_log;
mod arenas;
mod decode;
mod forms;
mod keywords;
mod lock;
mod names;
mod notices;
mod parts;
mod plan_json;
mod plan_text;
mod problem;
mod recognise;
mod repeats;
mod split;
mod stream;
mod types;
mod unwrap;

pub(crate) use arenas::Arenas;
pub(crate) use forms::{RecordForms, XmlList};
pub(crate) use keywords::TOP_LEVEL_BLOCKS;
pub(crate) use names::promises_plan;
pub(crate) use problem::{Format, Unreadable, Unusable};
pub(crate) use recognise::RUN_SIGNS;
pub(crate) use types::KnownType;

use std::cell::LazyCell;

use self::problem::{GET_PLAN, Problem};
use self::stream::Stream;
use crate::Error;
use crate::evidence::schema_of;
use crate::plan::Plan;
use crate::plan::log::ApplyLog;
use crate::quote;
use crate::report::{InputInfo, Report, Warning};
use crate::secrets::{Masker, Signs};
use crate::threads::Threads;
use crate::value::{Node, Value};

/// One file or paste.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub(crate) name: &'a str,
    pub(crate) bytes: &'a [u8],
    is_unopened: bool,
}

impl<'a> Input<'a> {
    /// The size of the largest input that is read. A larger one is refused by its length, so a caller need load no
    /// more than one byte past this.
    pub const MAX_BYTES: usize = 512 << 20;

    /// An input with the name that messages call it by. A name such as `modules/vm/main.tf` marks
    /// configuration, and gives it its place among the modules. Any other input is told by its content, and its name
    /// only tells, if it holds nothing of use, whether a plan may be missing.
    pub fn new(name: &'a str, bytes: &'a [u8]) -> Self {
        Self {
            name,
            bytes,
            is_unopened: false,
        }
    }

    /// Stands for a link that leads nowhere. It serves plansift's own crates, and is no part of the released interface.
    #[doc(hidden)]
    pub fn unopened(name: &'a str) -> Self {
        Self {
            name,
            bytes: &[],
            is_unopened: true,
        }
    }
}

/// What the providers say of their servers, for reading inputs.
#[derive(Default)]
pub(crate) struct Servers {
    pub forms: Vec<&'static RecordForms>,
    pub secrets: Signs,
    pub types: &'static [KnownType],
}

/// Everything that the inputs hold.
#[derive(Default)]
pub(crate) struct Documents<'a> {
    pub plans: Vec<Plan<'a>>,
    /// The names of the inputs that hold a plan, or a copy or a part of one.
    pub plan_inputs: Vec<&'a str>,
    /// Trees that may be a server's records, each with the position of its input. The providers say which are.
    pub trees: Vec<(usize, Node<'a>)>,
    /// Exact provider versions, by the provider's source address without its host.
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

/// What one input holds.
#[derive(Default)]
struct Contents<'a> {
    plans: Vec<Plan<'a>>,
    /// Entries of `resource_changes` that came without their plan.
    loose_changes: Vec<Value<'a>>,
    trees: Vec<Node<'a>>,
    versions: Vec<(&'a str, &'a str)>,
    schemas: Vec<Value<'a>>,
    settings: Option<&'a str>,
    saved: Vec<Report>,
    stream: Stream<'a>,
    /// Each with the name of its input or Terragrunt unit.
    logs: Vec<(&'a str, ApplyLog<'a>)>,
    /// Each with the name of the input or Terragrunt unit that has it.
    problems: Vec<(&'a str, Problem)>,
}

impl Contents<'_> {
    fn is_useful(&self) -> bool {
        !self.trees.is_empty() || !self.holds().is_empty()
    }

    /// All but the records, which the providers name.
    fn holds(&self) -> Vec<String> {
        let texts = self.plans.iter().filter(|plan| plan.from_text).count();
        let applies = self.logs.iter().filter(|(_, log)| !log.events.is_empty());
        let counted = [
            (self.plans.len() - texts, "plan JSON", "plans as JSON"),
            (texts, "plan text", "plans as text"),
            (self.versions.len(), "1 provider version", "provider versions"),
            (self.schemas.len(), "provider schemas", "sets of provider schemas"),
            (usize::from(self.settings.is_some()), "accepted findings", ""),
            (applies.count(), "the log of an apply", "logs of applies"),
            (self.saved.len(), "a saved report", "saved reports"),
        ];
        let mut holds = Vec::new();
        for (count, one, many) in counted {
            match count {
                0 => {}
                1 => holds.push(one.to_owned()),
                _ => holds.push(format!("{count} {many}")),
            }
        }
        holds
    }
}

/// What a run has beside the inputs that are read here.
#[derive(Default)]
pub(crate) struct Beside<'a> {
    /// The name of a file of configuration.
    pub configuration: Option<&'a str>,
    /// Plans that were built from configuration alone. They take the place of any among the inputs.
    pub plans: Vec<Plan<'a>>,
}

/// Reads every input. It fails unless there is a plan or a saved report.
pub(crate) fn read<'a>(
    inputs: &[Input<'a>],
    beside: Beside<'a>,
    arenas: &'a Arenas,
    servers: &Servers,
) -> Result<Documents<'a>, Error> {
    let each = Threads::for_bytes(size(inputs)).map(inputs.iter(), |input| split::read(input, arenas, servers));

    let (mut documents, mut saved) = (Documents::default(), Vec::new());
    let cut_from = parts::find_cut_inputs(inputs, &each);
    let (mut leftovers, mut plan_inputs, mut logs) = (Vec::new(), Vec::new(), Vec::new());
    for (position, (input, contents)) in inputs.iter().zip(each).enumerate() {
        if !contents.plans.is_empty() || cut_from[position].is_some() {
            documents.plan_inputs.push(input.name);
        }
        if let Some(whole) = cut_from[position] {
            documents.warnings.push(parts::superseded(input.name, whole));
            documents.inputs.push(InputInfo {
                name: input.name.to_owned(),
                holds: Vec::new(),
            });
            continue;
        }
        let has_record = || contents.trees.iter().any(|tree| looks_like_record(*tree, servers));
        let breaks_promise = promises_plan(input.name) && contents.holds().is_empty() && !has_record();
        plan_inputs.extend(contents.plans.iter().map(|_| position));
        documents.inputs.push(InputInfo {
            name: input.name.to_owned(),
            holds: contents.holds(),
        });
        documents.plans.extend(contents.plans);
        logs.extend(contents.logs);
        documents
            .trees
            .extend(contents.trees.into_iter().map(|tree| (position, tree)));
        documents.versions.extend(contents.versions);
        documents.schemas.extend(contents.schemas);
        documents
            .settings
            .extend(contents.settings.map(|text| (position, text)));
        saved.extend(contents.saved.into_iter().map(|report| (input.name, report)));
        leftovers.push(Leftovers {
            input: input.name,
            problems: contents.problems,
            stream: contents.stream,
            breaks_promise,
        });
    }
    if !beside.plans.is_empty() {
        documents.plans = beside.plans;
        for (name, problem) in leftovers.into_iter().flat_map(|left| left.problems) {
            documents.warnings.push(problem.warning(name, false));
        }
        drop_disputed_versions(&mut documents);
        return Ok(documents);
    }
    let mut notices = judge(leftovers, &documents.plans);
    if documents.plans.is_empty() && saved.len() == 1 {
        // The saved report may be older than the plan that is missing.
        if let Some(lost) = notices.iter().find(|notice| notice.loses_plan) {
            return Err(lost.problem.error(lost.name));
        }
        documents.saved = saved
            .pop()
            .map(|(name, report)| with_unused(report, name, inputs, &documents));
        return Ok(documents);
    }
    notices.extend(saved.iter().map(|(name, _)| Notice {
        name,
        problem: Problem::SpareReport,
        loses_plan: false,
    }));
    if documents.plans.is_empty() {
        if let Some(name) = beside.configuration
            && !notices.iter().any(|notice| notice.loses_plan)
        {
            return Err(Problem::Configuration.error(name));
        }
        return Err(no_plan(&documents, &notices, servers));
    }
    let superseded = parts::drop_cut_plans(&mut documents.plans, &mut plan_inputs, inputs);
    documents.warnings.extend(superseded);
    let repeated = repeats::drop_repeats(&mut documents.plans, &plan_inputs);
    plan_text::drop_printed_copies(&mut documents.plans);
    let logged = apply_log::assign(logs, &mut documents.plans);
    notices.retain(|notice| !matches!(notice.problem, Problem::FailedRun) || !logged.of_applies.contains(&notice.name));
    for notice in notices {
        documents
            .warnings
            .push(notice.problem.warning(notice.name, notice.loses_plan));
    }
    documents.warnings.extend(repeated);
    documents.warnings.extend(logged.warnings);
    drop_disputed_versions(&mut documents);
    mask_by_schema(&mut documents, &Masker::new(arenas.local(), servers.secrets));
    Ok(documents)
}

/// What was of no use in one input.
struct Leftovers<'a> {
    input: &'a str,
    problems: Vec<(&'a str, Problem)>,
    stream: Stream<'a>,
    /// It is named as a plan, and holds nothing that plansift knows.
    breaks_promise: bool,
}

/// A problem, with the name of the input or Terragrunt unit that has it.
struct Notice<'a> {
    name: &'a str,
    problem: Problem,
    loses_plan: bool,
}

/// Decides which problems may have cost a plan, given the plans that were read.
fn judge<'a>(leftovers: Vec<Leftovers<'a>>, plans: &[Plan<'a>]) -> Vec<Notice<'a>> {
    let planned = LazyCell::new(|| stream::changes(plans));
    let mut notices = Vec::new();
    for mut left in leftovers {
        if left.breaks_promise && left.problems.is_empty() {
            left.problems.push((left.input, Problem::Unknown));
        }
        for (name, problem) in left.problems {
            let loses_plan = match problem {
                Problem::PlanLog => !left.stream.is_covered_by(&planned),
                _ if problem.loses_plan() || left.breaks_promise => true,
                _ => problem.may_stand_for_plan() && !names::rules_out_plan(left.input),
            };
            notices.push(Notice {
                name,
                problem,
                loses_plan,
            });
        }
    }
    notices
}

/// Warns of each input beside a saved report, apart from `plansift.toml`.
fn with_unused(mut report: Report, own_name: &str, inputs: &[Input], documents: &Documents) -> Report {
    for (position, input) in inputs.iter().enumerate() {
        let is_settings = documents.settings.iter().any(|(at, _)| *at == position);
        if input.name != own_name && !is_settings {
            let message = format!(
                "{} was not used, since a saved report is shown as it is. Give it with the plan itself.",
                input.name
            );
            report.warnings.push(Warning::new("unused-input", message));
        }
    }
    report
}

/// How many bytes the inputs have together.
pub(crate) fn size(inputs: &[Input]) -> usize {
    inputs
        .iter()
        .map(|input| input.bytes.len())
        .fold(0, usize::saturating_add)
}

/// The likeliest reason why there is no plan.
fn no_plan(documents: &Documents, notices: &[Notice], servers: &Servers) -> Error {
    let worst = notices
        .iter()
        .min_by_key(|notice| (notice.problem.is_vague(), !notice.problem.loses_plan()));
    if let Some(Notice { name, problem, .. }) = worst
        && !problem.is_vague()
    {
        return problem.error(name);
    }
    if let Some((position, _)) = documents
        .trees
        .iter()
        .find(|(_, tree)| looks_like_record(*tree, servers))
    {
        let name = &documents.inputs[*position].name;
        let message = format!("{name} holds a server's record, but there is no plan to check against it. {GET_PLAN}");
        return Error::new("records-only", message);
    }
    if let Some(InputInfo { name, holds }) = documents.inputs.iter().find(|input| !input.holds.is_empty()) {
        let holds = quote::list(holds);
        let message = format!("{name} holds {holds}, but there is no plan to explain. {GET_PLAN}");
        return Error::new("no-plan", message);
    }
    if let Some(Notice { name, problem, .. }) = worst {
        return problem.error(name);
    }
    match documents.inputs.first() {
        Some(input) => Problem::Unknown.error(&input.name),
        None => Error::new("no-plan", format!("There is no input. {GET_PLAN}")),
    }
}

/// Only XML and a provider's own text have a named root, and no plan comes in either.
fn looks_like_record(tree: Node, servers: &Servers) -> bool {
    !tree.name().is_empty() || servers.forms.iter().any(|forms| (forms.resembles_record)(tree))
}

/// Lock files that disagree on a provider say nothing of which version made the plan.
fn drop_disputed_versions(documents: &mut Documents) {
    let mut versions = std::mem::take(&mut documents.versions);
    versions.sort_unstable();
    versions.dedup();
    for claims in versions.chunk_by(|a, b| a.0 == b.0) {
        let [(provider, one), (_, another), ..] = claims else {
            documents.versions.extend(claims);
            continue;
        };
        let message = format!(
            "The inputs give both {one} and {another} as the version of the {provider} provider, so neither is used. \
             Give only the lock file of the plan's own folder."
        );
        documents.warnings.push(Warning::new("conflicting-versions", message));
    }
}

fn mask_by_schema<'a>(documents: &mut Documents<'a>, masker: &Masker<'a>) {
    for resource in documents.plans.iter_mut().flat_map(|plan| &mut plan.resources) {
        let block = schema_of(&documents.schemas, resource.type_name);
        if !block.is_null() {
            for side in resource.sides_mut() {
                *side = masker.by_schema(*side, block).unwrap_or(*side);
            }
        }
    }
}
