//! What tells a VM again under another address.

use crate::engine::{Answer, Inputs, Mark, Recognition};
use crate::providers::opennebula::records::IMAGE;
use crate::value::Value;

pub(super) const RECOGNITION: Recognition = Recognition {
    marks,
    name_is_label: true,
};

/// The provider waits some seconds before it terminates a VM and none before it makes one, so the new VM always finds
/// the lease or the image taken.
fn marks(vm: Value, inputs: &Inputs) -> Vec<Mark> {
    let exclusive = |noun, value| Mark {
        value,
        noun,
        clashes: Answer::Yes,
    };
    let mut marks = Vec::new();
    for nic in ["nic", "nic_alias"].into_iter().flat_map(|list| vm.get(list).items()) {
        let Some(network) = nic.get("network_id").text() else {
            continue;
        };
        for argument in ["ip", "ip6", "mac", "computed_ip", "computed_ip6", "computed_mac"] {
            let address = nic.get(argument).text().unwrap_or_default();
            if !address.is_empty() {
                marks.push(exclusive("fixed address", format!("{network} {address}")));
            }
        }
    }
    for image in vm.texts_at("disk.image_id") {
        if is_persistent(image, inputs) {
            marks.push(exclusive("persistent image", image.to_owned()));
        }
    }
    marks.extend(Mark::name(vm, Answer::No));
    marks
}

fn is_persistent(image: &str, inputs: &Inputs) -> bool {
    if let Some(record) = inputs.evidence.get(IMAGE.name, image) {
        return record.node.str("PERSISTENT") == "1";
    }
    let planned = inputs.resource_with_id("opennebula_image", image);
    planned.is_some_and(|image| image.before.get("persistent").is_true())
}
