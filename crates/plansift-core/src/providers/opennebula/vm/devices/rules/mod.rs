//! The known situations of a device. A rule says why the change is in the plan and how to settle it; what apply does
//! about it comes from the model.

mod added;
mod already_attached;
mod claimed;
mod dropped;
mod edited;
pub(super) mod hollow;
mod inherited;
mod merged_groups;
mod overwritten;
mod pinned;
mod removed;
mod reordered;
mod resized;
mod shadowed;

use super::{Case, Prediction, effect};
use crate::providers::opennebula::vm::model::{Field, Fields};
use crate::quote;
use crate::report::Source;
use crate::sheet::{Draft, Parties, Rule};
use crate::value::Value;

type Recognise = fn(&Case) -> Option<Draft>;

/// In the order in which they are tried. The last three take whatever is left.
pub(super) const ALL: &[(&Rule, Recognise)] = &[
    (&reordered::RULE, reordered::recognise),
    (&hollow::RULE, hollow::recognise),
    (&hollow::MATCHING, hollow::recognise_matching),
    (&overwritten::RULE, overwritten::recognise),
    (&dropped::RULE, dropped::recognise),
    (&already_attached::RULE, already_attached::recognise),
    (&inherited::RULE, inherited::recognise),
    (&claimed::RULE, claimed::recognise),
    (&resized::RULE, resized::recognise),
    (&merged_groups::RULE, merged_groups::recognise),
    (&shadowed::RULE, shadowed::recognise),
    (&pinned::RULE, pinned::recognise),
    (&edited::RULE, edited::recognise),
    (&added::RULE, added::recognise),
    (&removed::RULE, removed::recognise),
];

/// The findings for one change: one for the device, and an echo for each further value of it that really changes.
pub(super) fn explain(case: &Case, prediction: &Prediction) -> Vec<Draft> {
    let Some(draft) = ALL.iter().find_map(|(_, recognise)| recognise(case)) else {
        return Vec::new();
    };
    let draft = effect::describe(case, prediction, draft);
    let further = if std::ptr::eq(draft.rule, &edited::RULE) {
        case.really_edited()
    } else {
        Vec::new()
    };
    let echoes = further.into_iter().skip(1).map(|field| {
        let mut echo = case.about_field(draft.rule, field).echo(true);
        let (own, main) = (&mut echo.finding, &draft.finding);
        (own.cause, own.confidence, own.effect, own.loses) = (main.cause, main.confidence, main.effect, main.loses);
        echo
    });
    let mut drafts: Vec<_> = echoes.collect();
    drafts.insert(0, draft);
    drafts
}

impl<'a> Case<'_, 'a> {
    /// "disk vdb".
    pub(super) fn name(&self) -> String {
        self.change.device.map_or_else(
            || format!("the {}", self.change.kind.noun()),
            |device| self.devices.name(&device),
        )
    }

    /// "Disk vdb (100 GiB, image data)".
    fn label(&self) -> String {
        let change = self.change;
        quote::capitalised(&match change.device {
            Some(device) => self.devices.label(&device),
            None => self
                .devices
                .block_label(change.kind, &change.new.or(change.old).unwrap_or_default()),
        })
    }

    fn has_record(&self) -> bool {
        self.devices.scene.record.is_some()
    }

    fn show(&self, field: Field, fields: &Fields) -> String {
        self.devices.show(field, fields[field])
    }

    /// The edited fields in which the block asks for something that the device does not have. A field that the block
    /// lacks counts too, unless the device has it without being asked, and state has it only because another block lent it.
    fn really_edited(&self) -> Vec<Field> {
        let (Some(new), Some(device)) = (self.change.new, self.change.device) else {
            return self.change.edited();
        };
        let has_by_default = |field: Field| match field {
            Field::Groups => merged_groups::are_all_the_networks(self),
            Field::Driver | Field::DevPrefix | Field::VolatileFormat | Field::Gateway | Field::Dns => true,
            _ => self
                .devices
                .scene
                .machine_template()
                .is_some_and(|vm| vm.child("NIC_DEFAULT").str(field.element()) == device.has[field]),
        };
        let lent = |field: Field| self.shadower().is_some() && has_by_default(field);
        let differs = |field: &Field| match field {
            Field::Size if !new.is_set(*field) => false,
            _ if !new.is_set(*field) => !lent(*field),
            Field::Groups => !merged_groups::is_met(self),
            _ => new[*field] != device.has[*field],
        };
        self.change.edited().into_iter().filter(differs).collect()
    }

    /// The index of another block that the read takes for this change's device.
    fn shadower(&self) -> Option<usize> {
        let (devices, change) = (self.devices, self.change);
        let (old, device) = (change.old?, change.device?);
        let has_its_shape = |block: &Fields| {
            change
                .kind
                .fields()
                .iter()
                .skip(1)
                .all(|field| block.is_set(*field) == old.is_set(*field) || *field == Field::VolatileType)
        };
        let claimant = devices.setting().claimant(&devices.after[change.kind], &device);
        claimant.filter(|index| *index != change.index && has_its_shape(&devices.after[change.kind][*index].set))
    }

    /// Starts a finding about the whole device.
    fn about_device(&self, rule: &'static Rule) -> Draft {
        let (devices, change) = (self.devices, self.change);
        let describe = |fields: Option<Fields>, none: &str| {
            fields.map_or_else(
                || none.to_owned(),
                |fields| devices.detail(change.kind, &fields, Default::default()),
            )
        };
        let recorded = change.device.filter(|device| device.node.exists());
        let server = self.has_record().then(|| {
            recorded.map_or_else(
                || "(none)".to_owned(),
                |device| devices.detail(change.kind, &device.has, device.node),
            )
        });
        let template = change
            .device
            .and_then(|device| devices.scene.template.has_device(&device))
            .filter(|_| change.new.is_none());
        let (configuration, state) = (describe(change.new, "(no block)"), describe(change.old, "(no entry)"));
        let parties = Parties::planned(Value::Text(&state), Value::Text(&configuration));
        let parties = parties
            .server(server.as_deref().map(Value::Text))
            .template(template.map(|has| Value::Text(if has { &state } else { "(none)" })));
        let mut draft = Draft::new(rule, Source::Plan, path![change.kind.attribute(), change.index])
            .values(devices.scene.cx, parties);
        if let Some(values) = draft.finding.values.as_mut().filter(|_| self.has_record()) {
            use crate::report::Column;
            values.odd = Some(if change.old.is_none() && recorded.is_some() {
                Column::State
            } else {
                Column::Configuration
            });
        }
        draft
            .title(self.label())
            .evidence(recorded.and_then(|device| devices.quote(change.kind, device.node, &[])))
    }

    /// Starts a finding about one field of the device.
    fn about_field(&self, rule: &'static Rule, field: Field) -> Draft {
        let (devices, change) = (self.devices, self.change);
        let [configuration, state, server] = [change.new, change.old, change.device.map(|device| device.has)]
            .map(|side| side.map(|fields| self.show(field, &fields)));
        let server = server.filter(|_| self.has_record() || !devices.scene.cx.plan.from_text);
        let parties = Parties::planned(
            Value::Text(state.as_deref().unwrap_or("(no entry)")),
            Value::Text(configuration.as_deref().unwrap_or_default()),
        );
        let draft = Draft::new(
            rule,
            Source::Plan,
            path![change.kind.attribute(), change.index, field.argument()],
        );
        draft
            .title(format!("{}: `{}`", self.label(), field.argument()))
            .values(devices.scene.cx, parties.server(server.as_deref().map(Value::Text)))
            .evidence(
                change
                    .device
                    .and_then(|device| devices.quote(change.kind, device.node, &[field])),
            )
    }
}
