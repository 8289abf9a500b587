//! Explains the differences in everything of a VM but its devices.

mod blocks;
mod bookkeeping;
mod context;
mod inherited;
mod lock;
mod refresh;
mod sections;
mod single;
mod tags;
mod unseen;

pub(super) use refresh::refreshed;
pub(super) use sections::may_be_stale;
pub(super) use unseen::unseen;

use super::model::Kind;
use super::scene::Scene;
use super::template::Template;
use crate::diff::{changed_keys, equal_but_for_zeros};
use crate::report::{Cause, Effect, Source, Step};
use crate::sheet::{Draft, Parties, Rule};
use crate::value::{Node, Path, Value};

pub(super) fn rules() -> impl Iterator<Item = &'static Rule> {
    let groups = [
        blocks::RULES,
        bookkeeping::RULES,
        context::RULES,
        sections::RULES,
        single::RULES,
        tags::RULES,
    ];
    groups.into_iter().flatten().copied().chain([
        &inherited::RULE,
        &lock::RULE,
        &refresh::RULE,
        &unseen::RULE,
        &unseen::TERMINATED,
    ])
}

/// The steps of an update, in the order in which the provider takes them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    /// Terraform plans again with the values that it has learnt, and the two plans must agree.
    Replan,
    Unlock,
    Rename,
    Chmod,
    Chown,
    /// `one.vm.update`, which writes the user template.
    Notes,
    Disks,
    Nics,
    Resize,
    /// `one.vm.updateconf`.
    Configure,
    Lock,
}

impl Stage {
    pub const ALL: [Self; 11] = {
        use Stage::*;
        [
            Replan, Unlock, Rename, Chmod, Chown, Notes, Disks, Nics, Resize, Configure, Lock,
        ]
    };

    /// The kind of device that a step for devices starts with.
    pub fn kind(self) -> Kind {
        if self == Self::Disks { Kind::Disk } else { Kind::Nic }
    }
}

/// A finding, with what it means for the update as a whole.
pub(super) struct Edit {
    pub draft: Draft,
    /// The step that it triggers, if any.
    pub stage: Option<Stage>,
    /// Whether the next plan shows it again; `None` when the inputs do not say.
    pub recurs: Option<bool>,
    /// Why its step fails, as a clause.
    pub refusal: Option<String>,
}

impl Edit {
    pub fn at(stage: Stage, draft: Draft) -> Self {
        Self {
            stage: Some(stage),
            ..Self::without_call(draft)
        }
    }

    fn without_call(draft: Draft) -> Self {
        Self {
            draft,
            stage: None,
            recurs: Some(false),
            refusal: None,
        }
    }

    fn recurs(self, recurs: impl Into<Option<bool>>) -> Self {
        Self {
            recurs: recurs.into(),
            ..self
        }
    }

    fn refused(self, reason: &str) -> Self {
        Self {
            refusal: Some(reason.to_owned()),
            ..self
        }
    }
}

/// The edits of an update, and whether the model knows every attribute that differs.
pub(super) fn planned(scene: &Scene) -> (Vec<Edit>, bool) {
    let (mut edits, mut complete) = (Vec::new(), true);
    for attribute in changed_keys(scene.resource.before, scene.resource.after) {
        match attribute {
            "disk" | "nic" | "nic_alias" => complete &= !scene.resource.after.get(attribute).is_unknown(),
            "tags" | "tags_all" => edits.extend(tags::edits(scene, attribute)),
            "context" => edits.extend(context::edits(scene)),
            "template_section" => edits.extend(sections::edits(scene)),
            "lock" => edits.push(lock::edit(scene)),
            _ => {
                let found = single::edit(scene, attribute).or_else(|| bookkeeping::edit(scene, attribute));
                let found = found.map(|edit| vec![edit]).or_else(|| blocks::edits(scene, attribute));
                complete &= found.is_some();
                edits.extend(found.into_iter().flatten());
            }
        }
    }
    (edits, complete)
}

/// Notes on the settings of a new VM that every later plan will show again.
pub(super) fn never_settling(scene: &Scene, template: &Template) -> Vec<String> {
    let after = scene.resource.after;
    let mut notes = Vec::new();
    if after.get("lock").str() == "ALL" {
        notes.push(
            "The server stores `lock = \"ALL\"` as `\"USE\"`, so every later plan shows the difference.".to_owned(),
        );
    }
    let password = after.get("graphics").at(0).get("passwd");
    if !password.is_empty()
        && !matches!(password, Value::Hidden)
        && template
            .section_value("graphics", "GRAPHICS", "type")
            .is_none_or(str::is_empty)
    {
        notes.push("The provider never reads `graphics.passwd` back, so later plans show it as added.".to_owned());
    }
    for name in after
        .get("template_section")
        .items()
        .iter()
        .map(|section| section.get("name"))
        .filter(|name| sections::is_reserved(name.str()))
    {
        notes.push(format!("The section `{}` is applied now, but never read back. The next plan shows it as added, and later edits to it do nothing.", scene.cx.show(name)));
    }
    notes
}

/// One value that the plan changes.
struct Subject<'s, 'a> {
    scene: &'s Scene<'a>,
    path: Path,
    before: Value<'a>,
    after: Value<'a>,
    /// Its element in the VM's record, which may not exist; `None` without a record.
    element: Option<Node<'a>>,
}

impl<'s, 'a> Subject<'s, 'a> {
    fn new(scene: &'s Scene<'a>, path: Path, element: Option<Node<'a>>) -> Self {
        Self {
            scene,
            before: scene.resource.before.walk(&path),
            after: scene.resource.after.walk(&path),
            path,
            element,
        }
    }

    /// Starts its finding, with the values side by side and the line of the record.
    fn draft(&self, rule: &'static Rule) -> Draft {
        self.draft_with(rule, None)
    }

    fn draft_with(&self, rule: &'static Rule, template: Option<&str>) -> Draft {
        let cx = self.scene.cx;
        let server = self.element.map(|element| {
            if element.exists() {
                Value::Text(element.text())
            } else {
                Value::Null
            }
        });
        let parties = Parties::planned(self.before, self.after)
            .server(server)
            .template(template.map(Value::Text));
        let draft = Draft::new(rule, Source::Plan, self.path.clone()).values(cx, parties);
        let name = Step::join(&self.path);
        let short = |value: Value| {
            Some(cx.show(value)).filter(|shown| shown.len() <= 40 && !shown.contains('\n') && !draft.secret)
        };
        let title = match (short(self.before), short(self.after)) {
            _ if self.after.is_empty() => format!("`{name}` is removed"),
            (_, Some(after)) if self.before.is_empty() => format!("`{name}` is set to {after}"),
            _ if self.before.is_empty() => format!("`{name}` is set"),
            (Some(before), Some(after)) => format!("`{name}`: from {before} to {after}"),
            _ => format!("`{name}` changes"),
        };
        draft
            .title(title)
            .evidence(self.element.and_then(|element| cx.quote(element, &[])))
    }

    /// Whether the server has a value; `None` without a record, or for a value that the plan withholds.
    fn server_has(&self, value: Value) -> Option<bool> {
        let text = if value.is_null() { "" } else { value.text()? };
        Some(same_text(self.element?.text(), text))
    }

    /// Whether the refresh changed the value.
    fn drifted(&self) -> bool {
        self.scene
            .resource
            .drift
            .is_some_and(|drift| !equal_but_for_zeros(drift.stored.walk(&self.path), drift.read.walk(&self.path)))
    }

    /// The finding for a genuine change to a value that the provider reads and writes faithfully.
    fn genuine(&self, rule: &'static Rule) -> Draft {
        let (cause, proven) = crate::providers::opennebula::common::judge(self.drifted(), self.server_has(self.after));
        let why = if cause == Cause::Drift {
            "It was changed on the server, and the plan sets it to what the configuration says."
        } else {
            "The configuration asks for it."
        };
        let draft = self.draft(rule).cause(cause, proven).why(why).effect(Effect::Update);
        if proven {
            draft
        } else {
            self.scene.asks_for_record(draft)
        }
    }

    /// The finding for a value that state lacks although the server has it.
    fn already_there(&self, rule: &'static Rule, why: &str) -> Draft {
        let draft = self
            .draft(rule)
            .proven(Cause::Provider)
            .effect(Effect::None)
            .why(format!("The VM already has this value. {why}"));
        draft.consequence("Apply writes what is already there.")
    }
}

/// Whether the server's text is the configuration's. The provider adds backslashes to what it sends.
fn same_text(server: &str, configured: &str) -> bool {
    let plain = |text: &str| text.replace("\\t", "\t").replace('\\', "");
    server.trim() == configured.trim() || server.contains('\\') && plain(server).trim() == plain(configured).trim()
}

/// Whether the provider damages this text on its way to the server and back.
fn is_mangled(text: &str) -> bool {
    text.contains('\\') || text.contains(if text.contains('\n') { '"' } else { '\t' })
}
