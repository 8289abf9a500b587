//! A resource with a value of the wrong type is read without any of its values.

use super::reading::Subject;
use super::{Judged, ResourceAnalysis};
use crate::plan::Resource;
use crate::plan::mistyped::{contradicts_schema, differ_in_type, has_flat_expression, has_numbers_as_text};
use crate::report::{Action, Outcome, Source, Warning};
use crate::value::Value;

impl Subject<'_> {
    /// `has_fixed_types` says that no attribute of the resource is of dynamic type.
    pub(super) fn is_mistyped(&self, has_fixed_types: bool) -> bool {
        let (plan, resource) = (self.inputs.plan, self.resource);
        if plan.from_text {
            return false;
        }
        let block = plan.configuration.entry(resource);
        let quotes_numbers = matches!(block.get("schema_version"), Value::Text(_));
        if resource.is_mistyped || quotes_numbers || has_flat_expression(block.get("expressions")) {
            return true;
        }
        let schema = self.inputs.evidence.schema(resource.type_name);
        if !schema.is_null() && resource.sides().any(|side| contradicts_schema(side, schema)) {
            return true;
        }
        let is_odd = |side| differ_in_type(resource.before, side) || has_numbers_as_text(side);
        has_fixed_types && resource.sides().any(is_odd)
    }

    /// One unexplained finding, and an echo of it for each attribute that differs.
    pub(super) fn analyse_without_values(&self) -> ResourceAnalysis {
        let resource = self.resource;
        let blank = Resource {
            module: resource.module,
            provider: resource.provider,
            deposed: resource.deposed,
            action: Action::Other,
            is_mistyped: true,
            ..Resource::new(resource.address, resource.type_name, resource.name)
        };
        let subject = Subject {
            resource: &blank,
            spec: self.general.specs.last().unwrap_or(&self.spec),
            ..*self
        };
        let mut analysis = subject.analyse();
        analysis.resource.action = resource.action;
        analysis.resource.modelled = self.spec.is_modelled;
        analysis.resource.outcome = Outcome::default();
        analysis.resource.calls = None;
        analysis.resource.steps.clear();
        if let Some(whole) = analysis.findings.first() {
            let mut echoes = echoes_of(whole, Source::Plan, resource.before, resource.after);
            if let Some(drift) = resource.drift {
                echoes.extend(echoes_of(whole, Source::Refresh, drift.stored, drift.read));
            }
            analysis.findings.extend(echoes);
        }
        analysis.warnings.push(Warning {
            code: "wrong-type".to_owned(),
            message: format!(
                "{} has values of the wrong type, as when `ConvertTo-Json` flattens blocks to text, so changes may \
                 be missed. Give the output of `terraform show -json tfplan` as it is.",
                self.inputs.plan.name
            ),
            partial: true,
        });
        analysis
    }
}

fn echoes_of(whole: &Judged, source: Source, old: Value, new: Value) -> Vec<Judged> {
    if old.is_null() || new.is_null() {
        return Vec::new();
    }
    let added = new.entries().iter().filter(|(name, _)| !old.has(name));
    let mut echoes = Vec::new();
    for (name, _) in old.entries().iter().chain(added) {
        if old.get(name) != new.get(name) {
            let mut echo = whole.clone();
            echo.finding.source = source;
            echo.finding.path = path![*name];
            echo.finding.echo = true;
            echoes.push(echo);
        }
    }
    echoes
}
