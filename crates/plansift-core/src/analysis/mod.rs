//! The pipeline: inputs to plans and evidence, each resource through the engine, then the report.

mod accepted;
mod applied;
mod assemble;
mod check;
mod coverage;
mod gather;
mod headline;
mod hidden_values;
mod needs;
mod next_steps;
mod strays;
mod uncollected;

pub use coverage::Coverage;
pub(crate) use hidden_values::hide_values;

use rustc_hash::FxHashSet;

use crate::engine::{Inputs, PlanAnalysis, PlanIndex, WantedRecord};
use crate::input::{self, Beside};
use crate::report::Report;
use crate::secrets::{Masker, Secrets};
use crate::source::{Changes, SourceFiles};
use crate::threads::Threads;
use crate::{Error, Input, providers, rules};

/// How many resources are done between two calls of the progress callback.
const PROGRESS_EVERY: usize = 256;

/// What [`explain_with`](crate::explain_with) may be told beyond its inputs.
#[derive(Default, Clone, Copy)]
pub struct Options<'a> {
    today: Option<&'a str>,
    progress: Option<&'a dyn Fn(usize, usize)>,
    coverage: Option<&'a dyn Fn(&Coverage)>,
}

impl<'a> Options<'a> {
    /// Today's date as `YYYY-MM-DD`, against which the entries of `plansift.toml` expire.
    #[must_use]
    pub fn today(self, date: &'a str) -> Self {
        Self {
            today: Some(date),
            ..self
        }
    }

    /// A function that is told now and then how many resources are done, and how many there are.
    #[must_use]
    pub fn progress(self, progress: &'a dyn Fn(usize, usize)) -> Self {
        Self {
            progress: Some(progress),
            ..self
        }
    }

    /// A function that is told what the plans cover. It serves the page, and is no part of the released interface.
    #[doc(hidden)]
    #[must_use]
    pub fn coverage(self, coverage: &'a dyn Fn(&Coverage)) -> Self {
        Self {
            coverage: Some(coverage),
            ..self
        }
    }
}

/// What a run is asked for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Task {
    Explain,
    /// Explain, and join the findings' patches.
    Fix,
    /// Look for traps in configuration alone.
    Check,
}

/// The changes are empty unless the task is to fix.
pub(crate) fn run(task: Task, inputs: &[Input], options: &Options) -> Result<(Report, Changes), Error> {
    let (files, inputs) = SourceFiles::split(inputs);
    let modules = files.modules();
    let arenas = input::Arenas::default();
    let servers = providers::servers();
    let mut masker = Masker::new(arenas.local(), servers.secrets);
    let mut beside = Beside {
        configuration: files.first_configuration(),
        plans: Vec::new(),
    };
    if task == Task::Check {
        beside.plans = modules.plans_to_create(&mut masker, arenas.local());
        if beside.plans.is_empty() {
            return Err(check::no_configuration());
        }
    }
    let mut documents = input::read(&inputs, beside, &arenas, &servers)?;
    let settings = documents
        .settings
        .iter()
        .map(|&(at, text)| (documents.inputs[at].name.clone(), text.to_owned()));
    let settings = accepted::Settings {
        files: settings.collect(),
        today: options.today,
    };
    if let Some(mut saved) = documents.saved.take_if(|_| documents.plans.is_empty()) {
        if task == Task::Fix {
            let message = "A saved report holds too little to make patches from. Give the plan itself.";
            return Err(Error::new("saved-report", message));
        }
        settings.mark_saved(&mut saved)?;
        if !files.is_empty() {
            modules.locate_saved(&mut saved);
        }
        return Ok((saved, Changes::default()));
    }
    let (evidence, origins) = gather::evidence(&mut documents, &arenas);
    let threads = Threads::for_bytes(input::size(&inputs));
    if let Some(plan) = documents.plans.first_mut() {
        plan.unlisted.extend(files.literals(&mut masker, arenas.local()));
    }
    let secrets = Secrets::find(&documents.plans, &evidence, servers.secrets, threads);

    let total = documents.plans.iter().map(|plan| plan.resources.len()).sum();
    let (mut explained, mut done) = (Vec::with_capacity(total), 0);
    let mut strays = strays::Strays::default();
    for (position, plan) in documents.plans.iter().enumerate() {
        let index = PlanIndex::default();
        let inputs = Inputs {
            plan,
            evidence: &evidence,
            secrets: &secrets,
            index: &index,
        };
        let number = (documents.plans.len() > 1).then_some(position + 1);
        let mut analysis = PlanAnalysis::new(inputs, number, providers::ALL, &rules::GENERAL);
        documents.warnings.append(&mut analysis.warnings);
        let first = explained.len();
        for resources in plan.resources.chunks(PROGRESS_EVERY) {
            let results = threads.map(resources.iter(), |resource| analysis.explain(resource));
            explained.extend(results.into_iter().flatten());
            done += resources.len();
            if let Some(progress) = options.progress {
                progress(done, total);
            }
        }
        analysis.spread_failures(&mut explained[first..]);
        let arena = bumpalo::Bump::new();
        let others = rules::outputs::as_resources(plan, &arena);
        explained.extend(others.iter().filter_map(|other| analysis.explain(other)));
        strays.look_up_wanted(plan, &analysis, &evidence);
    }
    if task != Task::Check {
        strays.report(&evidence, &origins, &mut documents);
    }
    if let Some(tell) = options.coverage {
        tell(&Coverage::of(&documents, &evidence));
    }

    if task == Task::Check {
        check::keep_traps(&mut explained, &documents.plans);
    }
    let mut patches = None;
    if !files.is_empty() {
        documents.inputs = files.describe(std::mem::take(&mut documents.inputs));
        documents.warnings.extend(files.warnings(task == Task::Check));
        let judged = explained.iter_mut().flat_map(|part| &mut part.findings);
        let mut findings: Vec<_> = judged.map(|judged| &mut judged.finding).collect();
        patches = Some(modules.annotate(&documents.plans, &mut findings, &secrets, &mut documents.warnings));
    }
    let checked = (task == Task::Check).then(|| check::Coverage::of(&documents.plans));

    // The arenas are the larger part of the peak, so they go before the report is put together.
    let sources = assemble::Sources::of(documents);
    drop(arenas);
    let idle_entries = settings.mark(&mut explained)?;
    let mut report = assemble::report(explained, sources, checked);
    report.warnings.extend(idle_entries);
    secrets.scrub_report(&mut report, threads);
    let changes = match patches {
        Some(mut patches) if task == Task::Fix => patches.combine(&report.findings),
        _ => Changes::default(),
    };
    Ok((report, changes))
}

pub(crate) fn wanted_records(inputs: &[Input]) -> Result<Vec<WantedRecord>, Error> {
    let (files, inputs) = SourceFiles::split(inputs);
    let beside = Beside {
        configuration: files.first_configuration(),
        plans: Vec::new(),
    };
    let arenas = input::Arenas::default();
    let mut documents = input::read(&inputs, beside, &arenas, &providers::servers())?;
    let (evidence, _) = gather::evidence(&mut documents, &arenas);
    let secrets = Secrets::default();
    let (mut wanted, mut seen) = (Vec::new(), FxHashSet::default());
    for plan in &documents.plans {
        let index = PlanIndex::default();
        let inputs = Inputs {
            plan,
            evidence: &evidence,
            secrets: &secrets,
            index: &index,
        };
        let analysis = PlanAnalysis::new(inputs, None, providers::ALL, &rules::GENERAL);
        let all = plan
            .resources
            .iter()
            .flat_map(|resource| analysis.wanted_records(resource));
        let lacking = all.filter(|record| evidence.get(record.kind, &record.id).is_none_or(|known| known.short));
        wanted.extend(lacking.filter(|record| seen.insert(record.clone())));
    }
    Ok(wanted)
}
