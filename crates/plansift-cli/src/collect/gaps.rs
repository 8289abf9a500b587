//! The records that could not be collected.
//!
//! They are listed in a document beside the others. The core turns it into warnings, so a gate learns of a gap even
//! when it runs in a later job than the collection.

use std::fmt::Write as _;

use plansift_core::WantedRecord;
use quick_xml::escape::escape;

use crate::inputs::Document;

pub const FILE: &str = "uncollected.xml";

pub struct Gap {
    pub record: WantedRecord,
    pub reason: Reason,
}

#[derive(Clone)]
pub enum Reason {
    /// The server has no such object.
    Missing,
    /// The user may not read it.
    Forbidden,
    /// The server gave another error, with this message.
    Refused(String),
    /// plansift cannot fetch from its server.
    Unsupported,
    /// The server's own command, which plansift would run, is not on the path.
    NoCommand,
}

impl Reason {
    /// Whether the server was asked for the record.
    pub fn is_from_server(&self) -> bool {
        matches!(self, Self::Missing | Self::Forbidden | Self::Refused(_))
    }
}

impl Gap {
    pub fn message(&self) -> String {
        let why = match &self.reason {
            Reason::Missing => "the server has no such object".to_owned(),
            Reason::Forbidden => "this user may not read it".to_owned(),
            Reason::Refused(message) => format!("the server said: {message}"),
            Reason::Unsupported => format!("plansift cannot fetch it. Run `{}`", self.record.command),
            Reason::NoCommand => format!("its command is not on the path. Run `{}`", self.record.command),
        };
        format!("{} was not collected: {why}", self.name())
    }

    /// Such as `template-758`.
    fn name(&self) -> &str {
        self.record
            .file
            .rsplit_once('.')
            .map_or(&self.record.file, |(stem, _)| stem)
    }
}

pub fn document(gaps: &[Gap]) -> Option<Document> {
    if gaps.is_empty() {
        return None;
    }
    let mut entries = String::new();
    for gap in gaps {
        let reason = match gap.reason {
            Reason::Missing => "missing",
            Reason::Forbidden => "forbidden",
            Reason::Refused(_) => "refused",
            Reason::Unsupported => "unsupported",
            Reason::NoCommand => "no-command",
        };
        let (name, kind, id) = (escape(gap.name()), gap.record.kind, escape(&gap.record.id));
        let _ = writeln!(
            entries,
            "  <GAP><NAME>{name}</NAME><KIND>{kind}</KIND><ID>{id}</ID><REASON>{reason}</REASON></GAP>"
        );
    }
    Some(wrap(&entries))
}

pub fn unfinished() -> Document {
    wrap("  <GAP><REASON>unfinished</REASON></GAP>\n")
}

fn wrap(entries: &str) -> Document {
    let xml = format!("<UNCOLLECTED>\n{entries}</UNCOLLECTED>\n");
    Document::named(FILE.to_owned(), xml.into_bytes())
}
