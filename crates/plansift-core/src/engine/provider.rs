//! What a provider brings to the engine, and the analysis of one plan with the providers that it uses.

use bumpalo::Bump;

use super::knock_on;
use super::logged::{KnownError, LogIndex};
use super::reading::Subject;
use super::{Entry, Inputs, RecordKind, ReleaseTable, Releases, ResourceAnalysis, ResourceSpec, Rule, WantedRecord};
use crate::evidence::Record;
use crate::input::RecordForms;
use crate::plan::Resource;
use crate::report::{Action, Warning};
use crate::secrets::SecretSigns;
use crate::value::Node;

/// What plansift knows of one Terraform provider and its server.
pub(crate) struct Provider {
    /// The prefix of its resource types, without the underscore.
    pub name: &'static str,
    /// Its name in a sentence, such as "OpenNebula".
    pub title: &'static str,
    /// Its source addresses without the host, such as `dmacvicar/libvirt`.
    pub sources: &'static [&'static str],
    pub releases: ReleaseTable,
    /// Its tables, in groups. The first that fits a resource counts.
    pub specs: &'static [&'static [&'static ResourceSpec]],
    /// The rules that no table names: those of a simulator, and those that only a step names.
    pub other_rules: &'static [&'static [&'static Entry]],
    /// The records of its server that a document holds. The root of a JSON or YAML document has no name. The
    /// arena is for a record that is built anew, so that all its forms compare alike.
    pub read_records: for<'a> fn(Node<'a>, &'a Bump) -> Vec<Record<'a>>,
    /// How its records are found in an input, beyond plain XML and JSON.
    pub forms: RecordForms,
    /// Where its server keeps secrets, beyond the names that look secret anywhere.
    pub secrets: SecretSigns,
    /// Nothing if `plansift collect` cannot fetch from its server.
    pub collection: Option<Collection>,
    /// Its words that name nothing of a user's, and so stay in the text for an issue. Small letters, between spaces.
    pub vocabulary: &'static str,
}

/// What the warning on a record that could not be fetched says of the server.
pub(crate) struct Collection {
    pub kinds: &'static [&'static RecordKind],
    /// The names of the kinds that outlast their object, so that a server which lacks one is the wrong server.
    pub lasting: &'static [&'static str],
    /// The server's name for the right to read a record.
    pub right_to_read: &'static str,
}

/// The rules and tables for any provider. The kind of a change says which lists are tried on it.
pub(crate) struct GeneralRules {
    /// For marks, moves and imports, and for a whole object before its provider's rules.
    pub bookkeeping: &'static [&'static Rule],
    /// For a whole object, after its provider's rules.
    pub objects: &'static [&'static Rule],
    pub blanks: &'static [&'static Rule],
    /// For a value that waits for something else, where no table lists it or predicts it, or where it forces a replacement.
    pub waiting: &'static [&'static Rule],
    /// For any other value that no table lists.
    pub unlisted: &'static [&'static Rule],
    /// For every change that is left.
    pub plain: &'static [&'static Rule],
    /// For a change that another rule calls genuine, where no record shows it to be.
    pub likelier: &'static [&'static Rule],
    /// The errors of an apply that any provider can give.
    pub errors: &'static [KnownError],
    /// The rule of a change that no check takes.
    pub otherwise: &'static Rule,
    /// The tables of resources that no provider models. The last one fits all.
    pub specs: &'static [&'static ResourceSpec],
}

impl Provider {
    /// Every rule of the provider. One that several rows name comes as often.
    pub fn rules(&self) -> impl Iterator<Item = &'static Entry> + use<> {
        rules_of(self.all_specs()).chain(self.other_rules.iter().copied().flatten().copied())
    }

    /// Every name on the path of a row, with the provider's other words.
    pub fn attribute_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        let rows = self.all_specs().flat_map(ResourceSpec::rows);
        let names = rows.flat_map(|row| row.name.split('.'));
        names.chain(self.vocabulary.split_whitespace())
    }

    /// Whether one of its tables describes this resource type.
    pub fn models(&self, type_name: &str) -> bool {
        self.all_specs()
            .any(|spec| spec.type_name == type_name && spec.is_modelled)
    }

    fn all_specs(&self) -> impl Iterator<Item = &'static ResourceSpec> + use<> {
        self.specs.iter().copied().flatten().copied()
    }

    /// A resource's type without the provider's prefix; nothing if it has another prefix.
    pub(super) fn short_type<'a>(&self, resource: &Resource<'a>) -> Option<&'a str> {
        resource.type_name.strip_prefix(self.name)?.strip_prefix('_')
    }
}

impl GeneralRules {
    /// Whether there is nothing more to know of a resource than these rules do.
    pub fn models(&self, resource: &Resource) -> bool {
        self.specs.iter().any(|spec| spec.is_modelled && (spec.fits)(resource))
    }

    pub fn rules(&self) -> impl Iterator<Item = &'static Entry> + use<> {
        let lists = [
            self.bookkeeping,
            self.objects,
            self.blanks,
            self.waiting,
            self.unlisted,
            self.plain,
            self.likelier,
        ];
        let listed = lists.into_iter().flatten().copied().chain([self.otherwise]);
        listed
            .map(|rule| rule as &Entry)
            .chain(rules_of(self.specs.iter().copied()))
    }
}

fn rules_of(specs: impl Iterator<Item = &'static ResourceSpec>) -> impl Iterator<Item = &'static Entry> {
    specs.flat_map(|spec| spec.all_rules()).map(|rule| rule as &Entry)
}

/// The position of the provider that a resource belongs to.
///
/// Two providers may share a prefix, so the source address decides. A fork or a mirror has another address, and plan
/// text has none, so there the type decides, if only one provider could have it.
fn owner(providers: &[&Provider], resource: &Resource) -> Option<usize> {
    let with_prefix = || (0..providers.len()).filter(|at| providers[*at].short_type(resource).is_some());
    let has_source = |at: &usize| {
        providers[*at]
            .sources
            .iter()
            .any(|own| own.eq_ignore_ascii_case(resource.source))
    };
    let has_type = |at: &usize| {
        providers[*at]
            .all_specs()
            .any(|spec| spec.type_name == resource.type_name)
    };
    with_prefix()
        .find(has_source)
        .or_else(|| only(with_prefix()))
        .or_else(|| only(with_prefix().filter(has_type)))
}

fn only(mut candidates: impl Iterator<Item = usize>) -> Option<usize> {
    let first = candidates.next()?;
    candidates.next().is_none().then_some(first)
}

/// Explains the resources of one plan.
pub(crate) struct PlanAnalysis<'a> {
    inputs: Inputs<'a>,
    /// The plan's number, when the run has several.
    number: Option<usize>,
    providers: &'static [&'static Provider],
    general: &'static GeneralRules,
    /// For each provider, the releases that could have made the plan.
    releases: Vec<Releases>,
    no_releases: Releases,
    log: Option<LogIndex<'a>>,
    /// What is wrong with the lock file.
    pub warnings: Vec<Warning>,
}

impl<'a> PlanAnalysis<'a> {
    pub fn new(
        inputs: Inputs<'a>,
        number: Option<usize>,
        providers: &'static [&'static Provider],
        general: &'static GeneralRules,
    ) -> Self {
        let mut owned = vec![Vec::new(); providers.len()];
        for resource in &inputs.plan.resources {
            if let Some(at) = owner(providers, resource) {
                owned[at].push(resource);
            }
        }
        let (mut releases, mut warnings) = (Vec::new(), Vec::new());
        for (provider, resources) in providers.iter().zip(owned) {
            let (allowed, warning) = Releases::of(provider, &resources, &inputs);
            releases.push(allowed);
            if !resources.is_empty() {
                warnings.extend(warning);
            }
        }
        let no_releases = Releases::all(&ReleaseTable::PLAIN);
        Self {
            inputs,
            number,
            providers,
            general,
            releases,
            no_releases,
            log: inputs.plan.log.as_ref().map(LogIndex::new),
            warnings,
        }
    }

    /// Explains one resource. An unchanged one is looked at too, since the server may differ unseen.
    pub fn explain(&self, resource: &Resource) -> Option<ResourceAnalysis> {
        let owner = owner(self.providers, resource);
        let spec = self.spec(resource, owner)?;
        let is_bookkept = resource.previous_address.is_some() || resource.importing || resource.deferred.is_some();
        if !spec.is_modelled && resource.action == Action::NoOp && resource.drift.is_none() && !is_bookkept {
            return None;
        }
        let releases = owner.map_or(&self.no_releases, |at| &self.releases[at]);
        let legacy_sdk = owner.is_some_and(|at| releases.newest() < self.providers[at].releases.leaves_legacy_sdk);
        let subject = Subject {
            inputs: self.inputs,
            resource,
            spec,
            general: self.general,
            releases,
            legacy_sdk,
            log: self.log.as_ref(),
        };
        let mut analysis = if subject.is_mistyped(owner.is_some() && spec.is_modelled) {
            subject.analyse_without_values()
        } else {
            subject.analyse()
        };
        if let Some(version) = releases.describe() {
            analysis.resource.provider += &format!(" {version}");
        }
        if spec.is_machine && !spec.is_modelled && resource.action == Action::Update {
            analysis.resource.notes.extend(self.note_on_missing_model(resource));
        }
        analysis.settle(self.number, self.inputs.plan.from_text);
        Some(analysis)
    }

    /// A reader expects a model of every machine of a provider that plansift knows.
    fn note_on_missing_model(&self, machine: &Resource) -> Option<String> {
        let mut providers = self.providers.iter();
        let title = providers.find(|provider| provider.short_type(machine).is_some())?.title;
        Some(format!(
            "plansift has no model of this {title} resource, so this machine gets only the rules for any provider. \
             An update in place can restart it, or detach or erase a disk, and plansift cannot tell whether this \
             one does."
        ))
    }

    /// Tells the analyses of this plan's resources what another's failure does to them.
    pub fn spread_failures(&self, analyses: &mut [ResourceAnalysis]) {
        if let Some(log) = &self.log {
            // The log shows what each failure did to the rest.
            return log.warn_of_stray_error(analyses, &self.inputs);
        }
        knock_on::spread(analyses, &self.inputs);
    }

    /// The records that could prove something about a resource, whether or not the run has them.
    pub fn wanted_records(&self, resource: &Resource) -> Vec<WantedRecord> {
        let Some(spec) = self.spec(resource, owner(self.providers, resource)) else {
            return Vec::new();
        };
        let mut wanted = Vec::new();
        if let (Some(kind), Some(id), false) = (spec.record, (spec.record_id)(resource), resource.before.is_null()) {
            wanted.extend(kind.wanted(id));
        }
        wanted.extend((spec.related_records)(resource, &self.inputs));
        wanted
    }

    fn spec(&self, resource: &Resource, owner: Option<usize>) -> Option<&'static ResourceSpec> {
        // A data source is only read and a deferred change is not applied, so no provider's table describes them.
        if let (Some(at), false, None) = (owner, resource.is_data, resource.deferred) {
            let release = self.releases[at].newest();
            let is_for =
                |spec: &&ResourceSpec| spec.type_name == resource.type_name && spec.releases.contains(&release);
            let own = self.providers[at]
                .all_specs()
                .filter(is_for)
                .find(|spec| (spec.fits)(resource));
            if own.is_some() {
                return own;
            }
        }
        self.general.specs.iter().copied().find(|spec| (spec.fits)(resource))
    }
}
