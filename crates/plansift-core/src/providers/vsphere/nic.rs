//! The `network_interface` blocks. The provider pairs them with NICs by position, so the last NIC is the one that goes.

use crate::engine::{Change, Context, Harm, Step};
use crate::report::Loss;
use crate::value::Value;

/// The provider's limit.
const MOST_NICS: usize = 20;

/// "NIC 1". Plan text leaves blocks out, so there only the MAC address tells which it is.
pub(super) fn device(change: &Change, cx: &Context) -> Option<String> {
    let position = change.path.get(1)?.index()?;
    if !cx.plan.from_text {
        return Some(format!("NIC {position}"));
    }
    let mac = change.blocks.0.get("mac_address");
    (!mac.str().is_empty()).then(|| format!("NIC {}", cx.show(mac)))
}

pub(super) fn name(change: &Change, cx: &Context) -> String {
    device(change, cx).unwrap_or_else(|| "a NIC".to_owned())
}

/// The blocks of one version of the VM.
pub(super) fn blocks(vm: Value<'_>) -> &[Value<'_>] {
    let blocks = vm.get("network_interface").items();
    &blocks[..blocks.len().min(MOST_NICS)]
}

/// Whether a NIC that stays takes over the network of one that goes, as when a block before the last is removed.
pub(super) fn are_shifted(cx: &Context) -> bool {
    let (old, new) = (blocks(cx.resource.before), blocks(cx.resource.after));
    let removed = old.get(new.len()..).unwrap_or_default();
    let takes_over = |(was, is): (&Value, &Value)| {
        let network = is.get("network_id");
        was.get("network_id") != network && removed.iter().any(|nic| nic.get("network_id") == network)
    };
    old.iter().zip(new).any(takes_over)
}

/// Whether a change to this argument makes the provider remove the NIC and add another.
pub(super) fn is_remade_for(argument: &str) -> bool {
    matches!(argument, "adapter_type" | "physical_function")
}

pub(super) fn step(change: &Change, cx: &Context) -> Option<Step> {
    let name = name(change, cx);
    let harm = Harm::detach(name.clone(), Loss::Connectivity);
    if change.adds_block() {
        return Some(Step::update(format!("Adds {name}."), "The VM gets a new NIC.").in_call());
    }
    if change.removes_block() {
        let consequence = format!("The guest loses this NIC{}, and its addresses.", mac(change.before, cx));
        let step = Step::harm(harm, format!("Removes {name}."));
        return Some(step.consequence(consequence).without_calls());
    }
    if change.leaf() == "network_id" && are_shifted(cx) {
        let consequence = "The NIC keeps its MAC address and its settings in the guest, but loses the network that \
                           they are for.";
        let step = Step::harm(harm, format!("Moves {name} to the network of a later block."));
        return Some(step.consequence(consequence).without_calls());
    }
    if !is_remade_for(change.leaf()) {
        return None;
    }
    let consequence = if change.blocks.1.get("use_static_mac").is_true() {
        "The NIC is removed, and a new one is added. The guest sees other hardware, and may not bring it up."
    } else {
        "The NIC is removed, and one with a new MAC address is added. Leases and guest settings that name the old \
         address stop working."
    };
    let step = Step::harm(harm, format!("Removes {name}, and adds a new one."));
    Some(
        step.consequence(consequence)
            .without_calls()
            .probably_if(change.after.is_unknown()),
    )
}

fn mac(nic: Value, cx: &Context) -> String {
    match nic.get("mac_address").str() {
        "" => String::new(),
        _ => format!(" ({})", cx.show(nic.get("mac_address"))),
    }
}
