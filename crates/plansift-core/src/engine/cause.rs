//! The cause of a change that is what it seems: requested, drift, derived, or already on the server.

use super::{Change, ChangeKind, Context, Diagnosis, Place, Read, Write, Written, server};
use crate::report::{Cause, Source};
use crate::value::Value;

/// Where a difference comes from, as far as the compared values show.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The server sets the value by itself.
    ReadOnly,
    /// The server has the planned value, and the provider did not read it.
    AlreadyThere,
    /// The server was changed outside Terraform.
    Drift,
    Requested,
}

impl Change<'_> {
    pub fn origin(&self, cx: &Context) -> Origin {
        match (self.source, self.write(cx)) {
            (_, Write::ReadOnly) => Origin::ReadOnly,
            (Source::Plan, _) if self.schema.is_read_only() => Origin::ReadOnly,
            (Source::Refresh, _) | (Source::Server, Write::In(_)) => Origin::Drift,
            (Source::Server, _) => Origin::Requested,
            _ if self.is_unread(cx) && self.server_has_planned() == Some(true) => Origin::AlreadyThere,
            _ if self.is_drift() => Origin::Drift,
            _ => Origin::Requested,
        }
    }

    /// Whether the record holds the planned value; `None` where it does not tell.
    pub fn server_has_planned(&self) -> Option<bool> {
        let held = self.server?;
        Some(self.kind != ChangeKind::Order && server::same(held, self.after))
    }

    /// Whether it is a default that state lacked, as after an import.
    pub fn is_default(&self, cx: &Context) -> bool {
        self.before.is_null() && matches!(cx.written(self), Written::Unset)
    }

    /// Whether the refresh left this value in state without looking at the server.
    fn is_unread(&self, cx: &Context) -> bool {
        match self.row.read_on(cx) {
            Read::Never => true,
            Read::IfStated => self.before.is_zero(),
            Read::IfPresent => self.server.is_some_and(Value::is_zero),
            Read::Always | Read::Loosely => false,
        }
    }

    /// Whether the inputs show that the server lacks the planned value.
    fn is_surely_new(&self, cx: &Context) -> bool {
        // A block is new whatever apply computes in it.
        if !self.row.is_listed() || self.after.holds_unknown() && !self.adds_block() {
            return false;
        }
        if let Some(is_held) = self.server_has_planned() {
            return !is_held;
        }
        // An import leaves out of state what the provider reads only where state already has it.
        if cx.resource.importing && self.before.is_zero() && !matches!(self.write(cx), Write::Local) {
            return false;
        }
        if !cx.spec.needs_record || matches!(self.write(cx), Write::Local) {
            return true;
        }
        if self.is_unread(cx) {
            // What neither a refresh nor a record shows can differ from the state only by an edit.
            return matches!(self.row.place, Place::Nowhere) && !self.before.is_zero();
        }
        // A record that fits shows that the refresh is up to date.
        cx.record.is_some()
    }
}

impl Diagnosis {
    /// The diagnosis that the compared values give. A rule that only adds words or fixes starts from it.
    pub fn plain(change: &Change, cx: &Context) -> Self {
        if change.comes_along(cx) && change.is_default(cx) {
            let why = "It is the provider's default. The state had no value for it, as happens after an import.";
            return Self::proven(Cause::Provider, why).equivalent();
        }
        let is_listed = change.row.is_listed();
        match (change.origin(cx), change.source) {
            (Origin::ReadOnly, _) => {
                let diagnosis = Self::proven(Cause::Computed, "The server sets this value by itself.");
                diagnosis.derived().echo(change.is_planned() && cx.has_known_edit)
            }
            (Origin::AlreadyThere, _) => {
                // Where an update does write the value, a record taken after the apply would look the same.
                let is_proven = change.before.is_zero() || matches!(change.write(cx), Write::Never | Write::Lost(_));
                let why = "The server already has this value. The provider did not read it, so the state is behind.";
                Self::new(Cause::Provider, is_proven, why).equivalent()
            }
            (Origin::Drift, Source::Plan) => {
                let why = "The server differs from state, and from the configuration. Somebody changed it, or an apply \
                           stopped half-way.";
                Self::new(
                    Cause::Drift,
                    is_listed && change.server_has_planned() != Some(true),
                    why,
                )
            }
            (Origin::Drift, Source::Refresh) => Self::new(
                Cause::Drift,
                is_listed,
                "The server differs from state. Somebody changed it, or an apply stopped half-way.",
            ),
            (Origin::Drift, Source::Server) => {
                let why = "The server differs from state, and the refresh does not read this. Somebody changed it, or an \
                           apply stopped half-way.";
                Self::proven(Cause::Drift, why)
            }
            (Origin::Requested, Source::Server) => {
                let why = "An earlier apply recorded this value without writing it, or it was changed on the server \
                           since. The refresh does not read it.";
                Self::proven(Cause::Requested, why)
            }
            (Origin::Requested, _) => Self::new(
                Cause::Requested,
                change.is_surely_new(cx),
                "The configuration asks for this.",
            ),
        }
    }
}
