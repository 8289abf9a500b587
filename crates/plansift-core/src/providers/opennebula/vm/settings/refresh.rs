//! What the refresh changed in a VM's settings.

use super::blocks::Section;
use super::{bookkeeping, inherited, sections, single, tags};
use crate::diff::{changed_keys, equal_but_for_zeros};
use crate::providers::opennebula::vm::model::Power;
use crate::providers::opennebula::vm::scene::Scene;
use crate::report::{Cause, Effect, Source, Step};
use crate::sheet::{Draft, Parties, Rule};
use crate::value::{Path, Value};

pub(super) static RULE: Rule = Rule {
    id: "opennebula/vm-changed-outside",
    title: "A VM was changed outside Terraform",
    seen: "The refresh read another value than state had.",
    why: "Somebody changed it on the server.",
    apply: "Sets it back if the configuration says otherwise, which has a finding of its own. Terraform never starts a VM that is off.",
    fix: "None is needed if the change was meant.",
    versions: "",
    issues: &[],
};

/// One VM's state before and after the refresh.
struct Refresh<'s, 'a> {
    scene: &'s Scene<'a>,
    stored: Value<'a>,
    read: Value<'a>,
}

pub(in super::super) fn refreshed(scene: &Scene) -> Vec<Draft> {
    let Some(drift) = scene.resource.drift else {
        return Vec::new();
    };
    let refresh = Refresh {
        scene,
        stored: drift.stored,
        read: drift.read,
    };
    refresh
        .differing(path![])
        .into_iter()
        .flat_map(|attribute| refresh.attribute(attribute))
        .collect()
}

impl<'a> Refresh<'_, 'a> {
    /// The keys under `path` whose values differ.
    fn differing(&self, path: Path) -> Vec<&'a str> {
        changed_keys(self.stored.walk(&path), self.read.walk(&path)).collect()
    }

    fn start(&self, rule: &'static Rule, path: Path) -> Draft {
        let parties = Parties::refreshed(self.stored.walk(&path), self.read.walk(&path));
        Draft::new(rule, Source::Refresh, path).values(self.scene.cx, parties)
    }

    fn drift(&self, path: Path) -> Draft {
        let title = format!("`{}` was changed outside Terraform", Step::join(&path));
        let draft = self
            .start(&RULE, path)
            .title(title)
            .proven(Cause::Drift)
            .effect(Effect::StateOnly)
            .why("The server has another value than state had.");
        draft.consequence("State takes the server's value.")
    }

    fn artefact(&self, rule: &'static Rule, path: Path, cause: Cause, why: &str) -> Draft {
        self.start(rule, path).proven(cause).effect(Effect::None).why(why)
    }

    fn attribute(&self, attribute: &'a str) -> Vec<Draft> {
        let (stored, read) = (self.stored.get(attribute), self.read.get(attribute));
        let each_key =
            |finding: &dyn Fn(&'a str) -> Draft| self.differing(path![attribute]).into_iter().map(finding).collect();
        vec![match attribute {
            "tags" => return each_key(&|tag| self.drift(path![attribute, tag])),
            "tags_all" => return each_key(&|tag| self.all_tags(tag)),
            "default_tags" => {
                return each_key(&|tag| {
                    self.artefact(
                        &tags::MIRROR,
                        path![attribute, tag],
                        Cause::Computed,
                        "It is copied from the provider block.",
                    )
                });
            }
            "template_section" => return self.sections(),
            "state" | "lcmstate" => self.power(attribute),
            "uid" | "gid" => self.drift(path![attribute]).echo(true),
            "uname" | "gname" | "lock" | "template_id" if !stored.is_null() => self.drift(path![attribute]),
            _ if bookkeeping::is_computed(attribute) => self.artefact(
                &bookkeeping::SNAPSHOT,
                path![attribute],
                Cause::Computed,
                "The provider derives it from the VM's devices and template.",
            ),
            _ if let Some(section) = Section::named(attribute) => return self.block(section),
            _ if single::place(self.scene, attribute).is_none() && attribute != "lock" => return Vec::new(),
            _ if stored.is_empty()
                && self.scene.forgets_inheritance("template_tags")
                && self.scene.template.value(attribute) == read.text() =>
            {
                self.artefact(
                    &inherited::RULE,
                    path![attribute],
                    Cause::Template,
                    "The VM inherited it, and the provider now reads it.",
                )
            }
            "cpu" | "vcpu" | "memory" if stored.is_null() => self.artefact(
                &bookkeeping::SNAPSHOT,
                path![attribute],
                Cause::Computed,
                "An older provider did not read it.",
            ),
            _ => self.drift(path![attribute]),
        }]
    }

    fn power(&self, attribute: &str) -> Draft {
        let power = Power::of(
            self.read.get("state").int().unwrap_or(3),
            self.read.get("lcmstate").int().unwrap_or(3),
        );
        let draft = self
            .drift(path![attribute])
            .title(format!("The VM is now {}", power.words()))
            .why("Its state changed outside Terraform.");
        let told_elsewhere = attribute == "lcmstate" && self.stored.get("state") != self.read.get("state")
            || self.read.get("state").str() == "6";
        let draft = draft.echo(told_elsewhere);
        if power == Power::Running {
            draft
        } else {
            draft.consequence("Apply does not start it.")
        }
    }

    fn all_tags(&self, tag: &str) -> Draft {
        let path = path!["tags_all", tag];
        let mirrors = !equal_but_for_zeros(self.stored.get("tags").get(tag), self.read.get("tags").get(tag));
        let (stored, read) = (self.stored.get("tags_all"), self.read.get("tags_all"));
        match () {
            () if mirrors => self
                .artefact(&tags::MIRROR, path, Cause::Computed, "It repeats the change to `tags`.")
                .echo(true),
            () if !stored.has(tag) || !read.has(tag) => self.artefact(
                &tags::MIRROR,
                path,
                Cause::Computed,
                "The provider reads the default tags one refresh late.",
            ),
            () => self.drift(path),
        }
    }

    fn block(&self, section: Section) -> Vec<Draft> {
        let (scene, attribute) = (self.scene, section.attribute);
        if self.stored.get(attribute).is_empty() {
            // The provider reads the section, and would have done so before, unless it is newer than the state.
            let upgraded = self.stored.get("template_section_names").is_null();
            let inherited = |proven| {
                self.artefact(
                    &inherited::RULE,
                    path![attribute],
                    Cause::Template,
                    "The VM inherited it, and the provider now reads it.",
                )
                .cause(Cause::Template, proven)
            };
            return vec![match section.is_the_templates(scene, self.read.get(attribute).at(0)) {
                Some(true) if scene.forgets_inheritance("template_section_names") => inherited(true),
                None if upgraded => scene.asks_for_template(inherited(false)).echo(true),
                _ => self.drift(path![attribute]),
            }];
        }
        let one = |argument: &str| {
            let path = path![attribute, 0, argument];
            match argument {
                "port" | "uuid" => {
                    self.artefact(&bookkeeping::SNAPSHOT, path, Cause::Computed, "The server assigns it.")
                }
                "passwd" => self.artefact(
                    &super::blocks::PASSWORD,
                    path,
                    Cause::Provider,
                    "The provider never reads the password back.",
                ),
                _ if !self.stored.get(attribute).at(0).has(argument)
                    || self.stored.walk(&path).is_null() && self.stored.get("template_section_names").is_null() =>
                {
                    self.artefact(
                        &bookkeeping::SNAPSHOT,
                        path,
                        Cause::Provider,
                        "An older provider did not read it.",
                    )
                    .likely(Cause::Provider)
                }
                _ => self.drift(path),
            }
        };
        self.differing(path![attribute, 0]).into_iter().map(one).collect()
    }

    fn sections(&self) -> Vec<Draft> {
        let (stored, read) = (self.stored.get("template_section"), self.read.get("template_section"));
        let changed = stored
            .items()
            .iter()
            .enumerate()
            .filter(|(_, old)| !read.items().iter().any(|new| equal_but_for_zeros(**old, *new)));
        let one = |(index, old): (usize, &Value)| {
            let (new, name) = (sections::namesake(read, *old).unwrap_or_default(), old.get("name"));
            let parties = Parties::refreshed(old.get("elements"), new.get("elements"));
            let start = |rule| {
                Draft::new(rule, Source::Refresh, path!["template_section", index]).values(self.scene.cx, parties)
            };
            let repeated = stored.items().iter().filter(|other| other.get("name") == name).count() > 1;
            let shown = self.scene.cx.show(name);
            if new.is_null() && (sections::is_reserved(name.str()) || repeated) {
                let draft = start(&sections::RESERVED)
                    .proven(Cause::Provider)
                    .effect(Effect::None)
                    .title(format!("Section `{shown}` is not read back"));
                return draft.why("The provider looks for one section of this name in the user template, and the server does not keep it so.");
            }
            let draft = start(&RULE)
                .proven(Cause::Drift)
                .effect(Effect::StateOnly)
                .title(format!("Section `{shown}` was changed outside Terraform"));
            draft.why("The server has other values than state had.")
        };
        changed.map(one).collect()
    }
}
