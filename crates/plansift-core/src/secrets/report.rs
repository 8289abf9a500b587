//! The last pass over a finished report.
//!
//! Each struct is taken apart in full, so that a new field does not compile until someone has decided how to mask it.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::encoded::{Kind, unwrap};
use super::{Author, MASK, Secrets};
use crate::report::{
    ApplyStep, Argument, Device, DiffLine, Finding, Fix, InputInfo, Location, Need, PlanInfo, PlanLine, Report,
    Resource, Step, Summary, Values, Warning,
};
use crate::threads::Threads;

/// How many findings or resources a thread takes at a time.
const BATCH: usize = 128;

impl Secrets {
    /// Masks the secrets in every string of a finished report, in case a rule quoted one without asking.
    pub fn scrub_report(&self, report: &mut Report, threads: Threads) {
        let mut pass = Pass {
            secrets: self,
            addresses: FxHashMap::default(),
        };
        // The rules' ids and reference entries are constants.
        let Report {
            format_version: _,
            rules: _,
            summary,
            warnings,
            needs,
            needs_command,
            next_steps,
            findings,
            resources,
            plans,
            inputs,
        } = report;
        next_steps.iter_mut().for_each(|fix| pass.fix(fix));
        threads.map(findings.chunks_mut(BATCH), |batch| {
            batch.iter_mut().for_each(|finding| pass.finding(finding))
        });
        if self.is_empty() {
            return;
        }
        let Summary {
            headline,
            also,
            verdict: _,
            changes: _,
            harmless: _,
            surprises: _,
            unmodelled: _,
            accepted: _,
        } = summary;
        pass.prose([headline]);
        pass.prose(also);
        for Warning {
            code,
            message,
            partial: _,
        } in warnings
        {
            // The message of a check is the user's own.
            pass.scrub(
                if code == "failed-check" {
                    Author::User
                } else {
                    Author::Plansift
                },
                message,
            );
        }
        threads.map(resources.chunks_mut(BATCH), |batch| {
            batch.iter_mut().for_each(|resource| pass.resource(resource))
        });
        // Addresses are numbered in the order in which they are met, so one thread does them all.
        resources
            .iter_mut()
            .for_each(|resource| pass.address(&mut resource.address));
        findings
            .iter_mut()
            .for_each(|finding| pass.address(&mut finding.address));
        for Need {
            what,
            why,
            command,
            addresses,
        } in needs
        {
            pass.prose([what, why, command]);
            addresses.iter_mut().for_each(|address| pass.address(address));
        }
        needs_command.take_if(|script| pass.scrub(Author::Plansift, script));
        for PlanInfo {
            name,
            terraform_version,
            number: _,
            from_text: _,
        } in plans
        {
            pass.prose([name].into_iter().chain(terraform_version));
        }
        for InputInfo { name, holds } in inputs {
            pass.prose([name].into_iter().chain(holds));
        }
    }
}

struct Pass<'s> {
    secrets: &'s Secrets,
    /// What each address that holds a secret has become.
    addresses: FxHashMap<String, String>,
}

impl Pass<'_> {
    /// Whether the text held a secret.
    fn scrub(&self, author: Author, text: &mut String) -> bool {
        let Cow::Owned(masked) = self.secrets.scrub_by(author, text) else {
            return false;
        };
        *text = masked;
        true
    }

    fn prose<'t>(&self, texts: impl IntoIterator<Item = &'t mut String>) {
        for text in texts {
            self.scrub(Author::Plansift, text);
        }
    }

    /// Masked addresses are numbered, so that two resources never come to share one.
    fn address(&mut self, address: &mut String) {
        if let Cow::Owned(masked) = self.secrets.scrub_by(Author::Plansift, address) {
            let number = self.addresses.len() + 1;
            let numbered = || masked.replacen(MASK, &format!("(sensitive {number})"), 1);
            *address = self
                .addresses
                .entry(std::mem::take(address))
                .or_insert_with(numbered)
                .clone();
        }
    }

    /// Whether code holds a copy of a secret, or anything encoded.
    fn may_hold_secret(&self, code: &str) -> bool {
        let pieces = unwrap(code);
        let is_encoded = pieces.iter().any(|piece| piece.kind == Kind::Encoded);
        is_encoded || !self.secrets.covers(Author::Plansift, code, &pieces).is_empty()
    }

    /// Code with a mask in it would be pasted as it stands, and overwrite the secret with the mask.
    fn fix(&self, fix: &mut Fix) {
        let Fix {
            summary,
            code,
            language,
            caution,
            patch,
            by_hand,
            edits,
            standing,
            needs_step: _,
        } = fix;
        *edits = Vec::new();
        *standing = Default::default();
        self.prose([summary].into_iter().chain(caution.as_mut()).chain(by_hand));
        patch.take_if(|patch| self.may_hold_secret(patch));
        if code
            .take_if(|code| self.may_hold_secret(code) || code.contains(MASK))
            .is_some()
        {
            let reason = "There is nothing to copy here, since it would hold a secret.";
            *caution = Some(
                caution
                    .take()
                    .map_or(reason.to_owned(), |caution| format!("{caution} {reason}")),
            );
            *language = None;
        }
    }

    /// All but the address.
    fn resource(&self, resource: &mut Resource) {
        let Resource {
            address: _,
            deposed,
            type_name,
            module,
            object,
            provider,
            calls,
            steps,
            devices,
            notes,
            plan: _,
            action: _,
            modelled: _,
            outcome: _,
            progress: _,
        } = resource;
        self.prose(
            [type_name, provider]
                .into_iter()
                .chain(deposed)
                .chain(module)
                .chain(object)
                .chain(notes),
        );
        self.prose(calls.iter_mut().flatten());
        self.prose(steps.iter_mut().map(|ApplyStep { text, effect: _ }| text));
        for Device {
            name,
            now,
            afterwards,
            kind: _,
            fate: _,
        } in devices
        {
            self.prose([name].into_iter().chain(now).chain(afterwards));
        }
    }

    fn path(&self, path: &mut [Step]) {
        for step in path {
            if let Step::Key(key) = step {
                self.scrub(Author::Plansift, key);
            }
        }
    }

    fn plan_line(&self, line: &mut PlanLine) {
        let PlanLine {
            path,
            block,
            before,
            after,
            arguments,
        } = line;
        self.path(path);
        self.prose([block, before, after].into_iter().flatten());
        for Argument { name, value } in arguments {
            self.prose([name, value]);
        }
    }

    /// All but the address.
    fn finding(&self, finding: &mut Finding) {
        let Finding {
            address: _,
            deposed,
            path,
            device,
            title,
            why,
            consequence,
            values,
            diff,
            lines,
            evidence,
            avoid,
            settled_by,
            accepted,
            fixes,
            location,
            rule: _,
            plan: _,
            source: _,
            cause: _,
            confidence: _,
            effect: _,
            loses: _,
            lost: _,
            harmless: _,
            surprise: _,
            echo: _,
        } = finding;
        fixes.iter_mut().for_each(|fix| self.fix(fix));
        if self.secrets.is_empty() {
            return;
        }
        self.path(path);
        lines.iter_mut().for_each(|line| self.plan_line(line));
        self.prose(
            [title, why, consequence]
                .into_iter()
                .chain(deposed)
                .chain(device)
                .chain(settled_by)
                .chain(accepted),
        );
        self.prose(evidence.iter_mut().chain(avoid));
        if let Some(Location { file, trail, line: _ }) = location.as_deref_mut() {
            self.prose([file].into_iter().chain(trail));
        }
        if let Some(Values {
            configuration,
            state,
            server,
            template,
            odd: _,
        }) = values
        {
            self.prose([configuration, state, server, template].into_iter().flatten());
        }
        self.prose(diff.iter_mut().map(|DiffLine { text, change: _ }| text));
    }
}
