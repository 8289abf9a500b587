//! The call that writes `context`, `os`, `graphics`, `raw` and `cpumodel`, and what it breaks on the way. The provider
//! sends back every section as it was before the disks and NICs changed, with its edits laid over.

use super::facts::{self, machine_template};
use super::model::{Device, Field, Kind, Power, Run, UNKNOWN};
use super::update::{failure, start_first, write};
use super::{server, since};
use crate::engine::{Answer, Context, Does, Harm, Stage, Step, Turn};
use crate::report::{Fix, Source};

pub(super) static STAGE: Stage = Stage::by(|turn, cx| steps(turn, None, cx));

/// `run` is what the same apply has done to the devices by then, where that is simulated.
pub(super) fn steps(turn: &Turn, run: Option<&Run>, cx: &Context) -> Vec<Step> {
    let attributes = turn.attributes();
    let stale_context = run.map_or(Answer::No, |run| has_stale_network_keys(run, cx));
    let refusal = match facts::power(cx) {
        Power::Running if let Some(gone) = run.and_then(|run| missing_boot_device(run, cx)) => {
            Some(bad_boot_order(gone))
        }
        Power::Running => (stale_context == Answer::Yes).then(refused_context),
        power => {
            let state = power.words();
            let reason = format!("the VM is {state}, and the provider writes {attributes} only to a running one");
            Some(failure(&reason).fixes([start_first(cx)]))
        }
    };
    if let Some(refusal) = refusal {
        return vec![refusal.of(turn.changes.iter().copied())];
    }
    let mut call = write("one.vm.updateconf", format!("Write {attributes} to the VM."), turn)
        .consequence("Apply writes it without a restart. The VM feels it at its next boot.");
    if stale_context == Answer::Unknown && run.is_some_and(|run| probably_loses_address(run, cx)) {
        return vec![refused_context().of(turn.changes.iter().copied()).probably()];
    }
    if stale_context == Answer::Unknown {
        call = call.may_fail();
    }
    let mut steps = vec![call];
    if turn.changes.iter().any(|change| change.attribute() == "context") {
        let unseen = cx
            .changes
            .iter()
            .filter(|change| change.source == Source::Server && change.attribute() == "context");
        let repair = Step::unlisted(
            Does::Update,
            "This apply writes the whole context, so it sets this key back too.",
        );
        steps.push(repair.without_calls().of(unseen));
    }
    // The call replaces every section, so one that the provider does not send back is erased.
    for name in ["VIDEO", "CPU_MODEL"] {
        let is_recorded = machine_template(cx).child(name).exists();
        // State lists the sections that the template had when the VM was made.
        let was_inherited = cx.record.is_none() && cx.before("template_section_names").has(name);
        if (is_recorded || was_inherited) && (name == "VIDEO" || cx.release.before(since::CPU_MODEL)) {
            steps.push(erase(name, cx).probably_if(was_inherited).of([turn.changes[0]]));
        }
    }
    steps
}

fn bad_boot_order(gone: &str) -> Step {
    let reason = format!("the boot order names `{gone}`, which the VM does not have by then");
    let fix = Fix::advice("Correct `os.boot`, so that it names only devices that the VM has after this apply.");
    failure(&reason).fixes([fix])
}

fn refused_context() -> Step {
    let reason = "the provider sends back the context as it was before the NICs changed, and the server refuses its \
                  `ETH` keys";
    let fix = Fix::advice("Change the NICs in an apply of their own, and make this edit in the next.");
    failure(reason).fixes([fix])
}

fn erase(section: &str, cx: &Context) -> Step {
    let harm = Harm::erase_settings(format!("the `{section}` section"));
    let text = format!("That call also erases the VM's `{section}` section, which is felt at the next boot.");
    let consequence =
        format!("Apply writes it, and the same call erases the VM's `{section}` section, which no plan shows.");
    let put_back = format!(
        "Copy the `{section}` section from `onevm show {vm}` before you apply. Afterwards, and before the VM next boots, \
         put it back with `onevm updateconf {vm}`.",
        vm = cx.shell_id()
    );
    Step::harm(harm, text)
        .consequence(consequence)
        .fixes([Fix::advice(put_back).needs_step(true)])
        .without_calls()
        .unasked(true)
}

fn missing_boot_device<'a>(run: &Run, cx: &Context<'a>) -> Option<&'a str> {
    cx.record?;
    let is_edited = cx.before("os") != cx.after("os");
    let order = if is_edited {
        cx.after("os").at(0).get("boot").str()
    } else {
        machine_template(cx).str("OS/BOOT")
    };
    let is_missing = |entry: &&str| {
        let lacks = |kind: Kind| {
            let id = entry.strip_prefix(kind.attribute()).and_then(|id| id.parse().ok());
            id.is_some_and(|id| run.machine.find(kind, id).is_none())
        };
        lacks(Kind::Disk) || lacks(Kind::Nic)
    };
    order.split(',').map(str::trim).find(is_missing)
}

/// Without the record: whether an address that the context most likely describes is not on the VM afterwards.
fn probably_loses_address(run: &Run, cx: &Context) -> bool {
    let is_described = cx.before("template_section_names").has("CONTEXT")
        || cx
            .after("context")
            .entries()
            .iter()
            .any(|(key, value)| key.eq_ignore_ascii_case("NETWORK") && value.str().eq_ignore_ascii_case("YES"));
    let is_lost = |old: &Device| {
        let new = run.machine.find(old.kind, old.id);
        old.kind != Kind::Disk && new.is_none_or(|new| new.has[Field::Ip] != old.has[Field::Ip])
    };
    cx.record.is_none() && is_described && run.detached().any(is_lost)
}

/// Since 6.10 the server refuses a context whose `ETH<n>_*` keys differ from those that it derived from the NICs.
fn has_stale_network_keys(run: &Run, cx: &Context) -> Answer {
    if cx.record.is_none() {
        return Answer::Unknown.min(run.detached().next().is_some().into());
    }
    // A context that is removed from the configuration is not sent at all.
    let is_removed = !cx.before("context").is_empty() && cx.after("context").is_empty();
    if is_removed || !server::guards_network_context(cx) {
        return Answer::No;
    }
    let keys = machine_template(cx)
        .child("CONTEXT")
        .children()
        .filter(|key| key.name().starts_with("ETH"));
    let is_described =
        |nic: &&Device| nic.kind != Kind::Disk && keys.clone().any(|key| key.text() == nic.has[Field::Mac]);
    let is_stale = |old: &Device| match run.machine.find(old.kind, old.id) {
        Some(new) if new.has[Field::Network] != old.has[Field::Network] => Answer::Yes,
        Some(new) if new.has[Field::Ip] == UNKNOWN && run.reuses_addresses() => Answer::Unknown,
        Some(new) => (new.has[Field::Ip] != old.has[Field::Ip]).into(),
        None => Answer::Yes,
    };
    run.detached()
        .filter(is_described)
        .map(is_stale)
        .max()
        .unwrap_or_default()
}
