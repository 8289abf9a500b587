//! A report with no free text from the inputs, for publishing.
//!
//! Nothing here looks for secrets. The new report is built from addresses, attribute names, numbers, ids and enums, and
//! its prose is fixed text. Each struct is taken apart in full and built anew, so that a new field does not compile
//! until someone has decided what of it may be published.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::headline::from_findings;
use crate::providers;
use crate::quote;
use crate::report::{
    ApplyStep, Device, DeviceKind, Effect, FORMAT_VERSION, Finding, Fix, InputInfo, Need, PlanInfo, Report, Resource,
    Rule, Step, Summary, Values, Warning,
};
use crate::secrets::MASK;

const HIDDEN: &str = "(hidden)";
const GENERAL_ADVICE: &str = "This is the general advice. Follow the full report, which fits it to this plan.";
/// The values that are plansift's own words.
const FIXED_VALUES: [&str; 6] = ["true", "false", "(not set)", "(empty)", "(known after apply)", MASK];
/// A longer number may be an account or a card.
const LONGEST_NUMBER: usize = 8;

pub(crate) fn hide_values(report: &Report, reference: Vec<Rule>) -> Report {
    let Report {
        format_version: _,
        summary,
        warnings,
        needs,
        needs_command: _,
        next_steps,
        findings,
        resources,
        rules: _,
        plans,
        inputs,
    } = report;
    let mut hider = Hider::new(reference);
    let findings: Vec<_> = findings.iter().map(|finding| hider.finding(finding)).collect();
    let mut warnings: Vec<_> = warnings.iter().map(warning).collect();
    warnings.dedup();
    let read_on = advice(
        "Read the full report before you apply: it has the steps for this plan.",
        None,
    );
    let named: FxHashSet<&str> = findings.iter().map(|finding| finding.rule.as_str()).collect();
    Report {
        format_version: FORMAT_VERSION.to_owned(),
        summary: hidden_summary(summary, &findings, &warnings),
        needs: needs.iter().map(need).collect(),
        needs_command: None,
        next_steps: Vec::from_iter((!next_steps.is_empty()).then_some(read_on)),
        resources: resources.iter().map(|resource| hider.resource(resource)).collect(),
        rules: hider
            .rules
            .into_values()
            .filter(|rule| named.contains(rule.id.as_str()))
            .collect(),
        plans: plans.iter().map(plan).collect(),
        inputs: inputs
            .iter()
            .zip(1..)
            .map(|(each, number)| input(each, number))
            .collect(),
        warnings,
        findings,
    }
}

struct Hider<'r> {
    /// This release's reference entries by id. Those in a saved report are not trusted to be fixed text.
    rules: BTreeMap<String, Rule>,
    /// The names of attributes in the providers' tables.
    attributes: FxHashSet<&'static str>,
    keys: Numbering<'r>,
    deposed: Numbering<'r>,
}

/// Numbers texts in the order in which they are met, so that what was apart stays apart.
#[derive(Default)]
struct Numbering<'r>(FxHashMap<&'r str, usize>);

impl<'r> Numbering<'r> {
    fn of(&mut self, text: &'r str) -> usize {
        let next = self.0.len() + 1;
        *self.0.entry(text).or_insert(next)
    }
}

impl<'r> Hider<'r> {
    fn new(reference: Vec<Rule>) -> Self {
        Self {
            rules: reference.into_iter().map(|rule| (rule.id.clone(), rule)).collect(),
            attributes: providers::ALL
                .iter()
                .flat_map(|provider| provider.attribute_names())
                .collect(),
            keys: Numbering::default(),
            deposed: Numbering::default(),
        }
    }

    fn finding(&mut self, finding: &'r Finding) -> Finding {
        let Finding {
            address,
            plan,
            deposed,
            source,
            path,
            device: _,
            cause,
            confidence,
            effect,
            loses,
            lost: _,
            harmless,
            surprise,
            echo,
            rule,
            title: _,
            why: _,
            consequence: _,
            values,
            diff: _,
            lines: _,
            evidence: _,
            fixes,
            avoid,
            settled_by,
            accepted,
            location: _,
        } = finding;
        let hidden_path = self.path(path);
        // What lies under a key of the user's may be anything, even where it is a number.
        let shows_numbers = hidden_path == *path && !path.is_empty();
        let entry = self.rules.get(rule);
        let situation = entry.map_or("A difference", |entry| &entry.title);
        let general_fix = entry
            .filter(|_| !fixes.is_empty())
            .map(|entry| advice(&entry.fix, Some(GENERAL_ADVICE)));
        let warn_off = "Some tempting fixes do harm here. The full report names them.".to_owned();
        Finding {
            address: address.clone(),
            plan: *plan,
            deposed: deposed.as_deref().map(|key| self.deposed.of(key).to_string()),
            source: *source,
            cause: *cause,
            confidence: *confidence,
            effect: *effect,
            loses: *loses,
            lost: None,
            harmless: *harmless,
            surprise: *surprise,
            echo: *echo,
            rule: rule.clone(),
            title: match hidden_path.as_slice() {
                [] => situation.to_owned(),
                steps => format!("`{}`: {situation}", Step::join(steps)),
            },
            path: hidden_path,
            // A disk is named by its target, which is free text.
            device: None,
            why: entry.map(|entry| entry.why.clone()).unwrap_or_default(),
            consequence: consequence(*effect).to_owned(),
            values: values.as_ref().map(|values| hidden_values(values, shows_numbers)),
            diff: Vec::new(),
            lines: Vec::new(),
            evidence: Vec::new(),
            // The names of files, and those in a trail, are free text.
            location: None,
            fixes: Vec::from_iter(general_fix),
            avoid: Vec::from_iter((!avoid.is_empty()).then_some(warn_off)),
            settled_by: settled_by
                .as_ref()
                .map(|_| "an input that the full report names".to_owned()),
            accepted: accepted
                .as_ref()
                .map(|_| "The reason is in `plansift.toml`.".to_owned()),
        }
    }

    /// A path starts with a name from the provider's schema. Any later name may be the key of a map, which is free text.
    fn path(&mut self, path: &'r [Step]) -> Vec<Step> {
        let mut steps = Vec::new();
        for (at, step) in path.iter().enumerate() {
            steps.push(match step {
                Step::Index(index) => Step::Index(*index),
                Step::Key(name) if at == 0 || self.attributes.contains(name.as_str()) => Step::Key(name.clone()),
                Step::Key(key) => Step::Key(format!("(key {})", self.keys.of(key))),
            });
        }
        steps
    }

    fn resource(&mut self, resource: &'r Resource) -> Resource {
        let Resource {
            address,
            plan,
            deposed,
            type_name,
            module,
            object: _,
            action,
            modelled,
            provider,
            outcome,
            calls: _,
            steps,
            devices,
            notes,
            progress,
        } = resource;
        let mut known_providers = providers::ALL.iter().map(|known| known.name);
        let provider = known_providers.find(|name| provider.split(' ').next() == Some(name));
        let remark = "The full report has more to say of this resource.".to_owned();
        let in_address = |part: &String| address.contains(part.as_str()).then(|| part.clone());
        Resource {
            address: address.clone(),
            plan: *plan,
            deposed: deposed.as_deref().map(|key| self.deposed.of(key).to_string()),
            type_name: in_address(type_name).unwrap_or_default(),
            module: module.as_ref().and_then(in_address),
            object: None,
            action: *action,
            modelled: *modelled,
            provider: provider.unwrap_or_default().to_owned(),
            outcome: *outcome,
            progress: *progress,
            calls: None,
            steps: steps.iter().map(apply_step).collect(),
            devices: devices.iter().map(device).collect(),
            notes: Vec::from_iter((!notes.is_empty()).then_some(remark)),
        }
    }
}

/// `findings` and `warnings` are already hidden.
fn hidden_summary(summary: &Summary, findings: &[Finding], warnings: &[Warning]) -> Summary {
    let &Summary {
        verdict,
        headline: _,
        also: _,
        changes,
        harmless,
        surprises,
        unmodelled,
        accepted,
    } = summary;
    let mut hidden = Summary {
        verdict,
        headline: String::new(),
        also: Vec::new(),
        changes,
        harmless,
        surprises,
        unmodelled,
        accepted,
    };
    from_findings::rewrite(&mut hidden, findings, warnings);
    hidden.also.push("Values are hidden in this report.".to_owned());
    hidden
}

/// A rule's entry tells what apply usually does, which can be less than it does here. So the effect is told instead.
fn consequence(effect: Effect) -> &'static str {
    match effect {
        Effect::None => "Nothing that matters changes on the server.",
        Effect::StateOnly => "Only Terraform's state changes.",
        Effect::Create => "A new object is made.",
        Effect::Update => "The change is made in place.",
        Effect::Unknown => "The inputs do not say what apply does.",
        Effect::Remains => "Apply leaves the mismatch as it is.",
        Effect::Ignored => "Apply reports success, but the server does not get the change.",
        Effect::Restart => "The machine is powered off or restarted.",
        Effect::Duplicates => "A device is attached a second time.",
        Effect::Fails => "Apply stops with an error.",
        Effect::Destructive => "Something is deleted, replaced, detached or erased.",
    }
}

fn hidden_values(values: &Values, shows_numbers: bool) -> Values {
    let Values {
        configuration,
        state,
        server,
        template,
        odd,
    } = values;
    let hide = |value: &Option<String>| {
        let text = value.as_deref()?;
        let is_shown = FIXED_VALUES.contains(&text) || shows_numbers && is_number(text);
        Some(if is_shown { text } else { HIDDEN }.to_owned())
    };
    Values {
        configuration: hide(configuration),
        state: hide(state),
        server: hide(server),
        template: hide(template),
        odd: *odd,
    }
}

fn is_number(text: &str) -> bool {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    text.len() <= LONGEST_NUMBER && whole.parse::<i32>().is_ok() && fraction.parse::<u32>().is_ok()
}

fn apply_step(step: &ApplyStep) -> ApplyStep {
    let &ApplyStep { text: _, effect } = step;
    ApplyStep {
        text: consequence(effect).to_owned(),
        effect,
    }
}

fn device(device: &Device) -> Device {
    let Device {
        kind,
        name,
        now,
        afterwards,
        fate,
    } = device;
    let noun = match kind {
        DeviceKind::Disk => "disk",
        DeviceKind::Nic => "NIC",
        DeviceKind::Alias => "alias",
    };
    let number = name.strip_prefix(noun).and_then(|rest| rest.trim().parse::<u16>().ok());
    let is_target = matches!(name.as_bytes(), [b'v' | b's' | b'h', b'd', b'a'..=b'z']);
    Device {
        kind: *kind,
        name: match number {
            Some(number) => format!("{noun} {number}"),
            None if is_target => name.clone(),
            None => noun.to_owned(),
        },
        now: now.as_ref().map(|_| HIDDEN.to_owned()),
        afterwards: afterwards.as_ref().map(|_| HIDDEN.to_owned()),
        fate: *fate,
    }
}

fn warning(warning: &Warning) -> Warning {
    let Warning {
        code,
        message: _,
        partial,
    } = warning;
    let cost = if *partial {
        ", so this report may lack changes"
    } else {
        ""
    };
    Warning {
        code: code.clone(),
        message: format!("An input has the problem `{code}`{cost}. The full report says what to do."),
        partial: *partial,
    }
}

fn need(need: &Need) -> Need {
    let Need {
        what: _,
        why: _,
        command: _,
        addresses,
    } = need;
    let what = match addresses.as_slice() {
        [only] => format!("an input for `{only}`"),
        several => format!("an input for {}", quote::count(several.len(), "resource")),
    };
    Need {
        what,
        why: "The full report names it, and has the command that gets it.".to_owned(),
        command: String::new(),
        addresses: addresses.clone(),
    }
}

fn advice(summary: &str, caution: Option<&str>) -> Fix {
    Fix {
        summary: summary.to_owned(),
        code: None,
        language: None,
        caution: caution.map(str::to_owned),
        needs_step: false,
        patch: None,
        by_hand: None,
        edits: Vec::new(),
        standing: Default::default(),
    }
}

fn plan(plan: &PlanInfo) -> PlanInfo {
    let &PlanInfo {
        number,
        name: _,
        terraform_version: _,
        from_text,
    } = plan;
    PlanInfo {
        number,
        name: format!("plan-{number}"),
        terraform_version: None,
        from_text,
    }
}

fn input(input: &InputInfo, number: usize) -> InputInfo {
    let InputInfo { name: _, holds } = input;
    InputInfo {
        name: format!("input-{number}"),
        holds: Vec::from_iter((!holds.is_empty()).then(|| HIDDEN.to_owned())),
    }
}
