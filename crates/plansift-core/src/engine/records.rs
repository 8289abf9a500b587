//! Finds a resource's record, refuses one that is ambiguous, short or stale, and asks for one that is missing.

use super::{Context, server};
use crate::evidence::{Record, is_excerpt};
use crate::quote;
use crate::report::Warning;
use crate::value::Node;

/// How many characters of an id go into a file's name.
const LONGEST_FILE_ID: usize = 100;

/// One kind of object on a server. `{id}` in a command or a file name stands for the object's id.
pub(crate) struct RecordKind {
    /// The name of the provider whose server holds it.
    pub provider: &'static str,
    /// Its name among the kinds of all providers, such as `VM`.
    pub name: &'static str,
    /// What a person calls it, such as "security group".
    pub noun: &'static str,
    /// The same with the server's name, such as "OpenNebula security group".
    pub label: &'static str,
    /// A shell command that prints one record.
    pub command: &'static str,
    /// A name for the file that holds it.
    pub file: &'static str,
    /// Whether the server could have given this id. Only such an id is asked for.
    pub is_id: fn(&str) -> bool,
    /// The element by which a record is found where the plan hides the id; empty if it never does. It may repeat.
    pub name_element: &'static str,
    /// The elements that change from minute to minute, and that no rule reads.
    pub volatile: &'static [&'static str],
    /// The warning for a record from a short listing; empty if such a record still proves what it shows.
    pub if_short: &'static str,
    /// The server prints it as `key: value` lines, and so it is quoted that way.
    pub is_lines: bool,
}

/// A record on a server that a plan can use.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct WantedRecord {
    /// The provider whose server holds it: `opennebula`, `proxmox`, `vsphere`, `vra7` or `libvirt`.
    pub provider: &'static str,
    /// The kind of object. For OpenNebula, the root element of its XML, such as `VM` or `VMTEMPLATE`.
    pub kind: &'static str,
    /// The object's id on the server.
    pub id: String,
    /// A shell command that prints the record.
    pub command: String,
    /// A name for a file that holds it, safe to join to a folder.
    pub file: String,
}

/// An input that the run lacks.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Missing {
    /// Such as "the record of VM 786".
    pub what: String,
    /// A shell command that prints it.
    pub command: String,
    /// A name for the file that holds it, safe to join to a folder.
    pub file: String,
}

/// A missing input, and what it would settle.
#[derive(Debug, Clone)]
pub(crate) struct Need {
    pub missing: Missing,
    /// It completes "It would show ...".
    pub why: &'static str,
}

impl Missing {
    pub fn lock_file() -> Self {
        Self {
            what: "the provider's exact version".to_owned(),
            command: "cat .terraform.lock.hcl".to_owned(),
            file: ".terraform.lock.hcl".to_owned(),
        }
    }

    pub fn plan_json() -> Self {
        Self {
            what: "the plan as JSON".to_owned(),
            command: "terraform plan -out=tfplan >&2 && terraform show -json tfplan".to_owned(),
            file: "plan.json".to_owned(),
        }
    }
}

impl RecordKind {
    /// A record of this kind, for a provider's reader to return.
    pub fn record<'a>(&self, id: &'a str, node: Node<'a>) -> Record<'a> {
        Record {
            kind: self.name,
            label: self.label,
            volatile: self.volatile,
            id: id.trim(),
            node,
            short: false,
        }
    }

    /// Asks the user for one object's record.
    pub fn missing(&self, id: &str) -> Missing {
        Missing {
            what: format!("the record of {} {id}", self.noun),
            command: self.command_for(id),
            file: self.file_for(id),
        }
    }

    /// Asks a collector for one object's record.
    pub fn wanted(&self, id: &str) -> Option<WantedRecord> {
        (self.is_id)(id).then(|| WantedRecord {
            provider: self.provider,
            kind: self.name,
            id: id.to_owned(),
            command: self.command_for(id),
            file: self.file_for(id),
        })
    }

    pub fn command_for(&self, id: &str) -> String {
        self.command.replace("{id}", &quote::shell(id))
    }

    fn file_for(&self, id: &str) -> String {
        self.file.replace("{id}", &file_id(id))
    }
}

/// An id as part of a file's name. One that is a path gives its last part, and a digest that keeps two folders apart.
pub(crate) fn file_id(id: &str) -> String {
    let last_part = id.rsplit('/').next().unwrap_or_default();
    let is_plain = |c: &char| c.is_ascii_alphanumeric() || "-_.".contains(*c);
    let plain: String = last_part.chars().filter(is_plain).take(LONGEST_FILE_ID).collect();
    if plain == id {
        return plain;
    }
    // FNV-1a, because the hashers of maps give other values on a 32-bit target such as WASM.
    let digest = id.bytes().fold(0x811c_9dc5_u32, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    });
    format!("{plain}-{:06x}", digest & 0xff_ffff)
}

impl<'a> Context<'a> {
    /// The run's record of any object.
    pub fn record_of(&self, kind: &RecordKind, id: &str) -> Option<Node<'a>> {
        self.evidence.get(kind.name, id).map(|record| record.node)
    }

    /// Whether the resource's record shows the element at a path, or shows that there is none.
    pub fn record_tells(&self, path: &str) -> bool {
        let top = path.split('/').next().unwrap_or_default();
        self.record
            .is_some_and(|record| record.child(top).exists() || !is_excerpt(record))
    }

    /// Whether the resource's record leaves parts out.
    pub fn has_excerpt(&self) -> bool {
        self.record.is_some_and(is_excerpt)
    }

    /// Asks for the resource's own record; nothing if the run has it, or if the plan does not say which it is.
    pub fn missing_record(&self) -> Option<Missing> {
        if self.record.is_some() {
            return None;
        }
        let kind = self.spec.record?;
        let id = (self.spec.record_id)(self.resource)?;
        (kind.is_id)(id).then(|| kind.missing(id))
    }
}

/// The resource's record, if the run has one. An error tells the user why the one that it has proves nothing.
pub(super) fn find<'a>(cx: &Context<'a>) -> Result<Option<Node<'a>>, Warning> {
    let Some(kind) = cx.spec.record else {
        return Ok(None);
    };
    if cx.resource.before.is_null() {
        return Ok(None);
    }
    let found = match (cx.spec.record_id)(cx.resource) {
        Some(id) => cx.evidence.get(kind.name, id),
        None => by_name(kind, cx)?,
    };
    let found = match found {
        None => by_clues(kind, cx)?,
        found => found,
    };
    let Some(record) = found else {
        return Ok(None);
    };
    if record.short && !kind.if_short.is_empty() && !is_excerpt(record.node) {
        return Err(Warning::new("short-record", kind.if_short));
    }
    let own = (cx.spec.record_part)(record.node, cx.resource);
    let with_record = Context { record: own, ..*cx };
    let mismatch = match own {
        Some(own) => server::mismatch(&with_record).or_else(|| (cx.spec.mismatch)(own, &with_record)),
        None => Some(format!("it has no such {}", cx.spec.noun)),
    };
    let Some(mismatch) = mismatch else {
        return Ok(own);
    };
    let message = format!(
        "The record of {} {} does not fit `{}`: {mismatch}. It was taken at another time or on another server, so it \
         proves nothing. Make the plan and fetch the record again, one right after the other.",
        kind.noun, record.id, cx.resource.address
    );
    Err(Warning::new("stale-record", message))
}

/// The one record that holds the most telling of the resource's clues.
fn by_clues<'a>(kind: &RecordKind, cx: &Context<'a>) -> Result<Option<Record<'a>>, Warning> {
    for clue in (cx.spec.record_clues)(cx.resource) {
        match cx.records_named(kind, &clue)[..] {
            [] => {}
            [only] if !cx.has_rival(cx.resource, cx.spec, kind, &clue) => return Ok(Some(only)),
            [_] => {
                let message = format!(
                    "The record of a {} has no id and fits several resources of the plan, so it is not used. Give it \
                     in a form that has the id.",
                    kind.noun
                );
                return Err(Warning::new("ambiguous-record", message));
            }
            _ => {
                let message = format!(
                    "More than one record could be that of `{}`, so none of them is used. Give only the right one.",
                    cx.resource.address
                );
                return Err(Warning::new("ambiguous-record", message));
            }
        }
    }
    Ok(None)
}

fn by_name<'a>(kind: &RecordKind, cx: &Context<'a>) -> Result<Option<Record<'a>>, Warning> {
    let name = cx.before("name").str();
    if kind.name_element.is_empty() || name.is_empty() {
        return Ok(None);
    }
    let found = cx.records_named(kind, name);
    if found.len() < 2 {
        return Ok(found.first().copied());
    }
    let message = format!(
        "More than one {} is named {}, and the plan does not show which one `{}` is, so neither record is used. Give \
         the plan as JSON, or only the right record.",
        kind.noun,
        cx.show_text(name),
        cx.resource.address
    );
    Err(Warning::new("ambiguous-record", message))
}
