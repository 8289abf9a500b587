//! The server's errors whose cause is known.

use crate::engine::KnownError;

pub(super) static ALL: &[KnownError] = &[
    KnownError {
        words: "cannot get ip/mac lease",
        why: "The network has no such address to give: the one that the NIC asks for is in use, on hold or in no \
              range, or else the network is full. A VM that the same apply destroys keeps its address until it is gone.",
        next_step: "Look at the network's leases with `onevnet show`. If the address is free by now, a new apply gets it.",
    },
    KnownError {
        words: "is already in use",
        why: "The VM already has a disk at that target. The provider did not recognise it as the block's own, or two \
              blocks name one target.",
        next_step: "Make the block match the disk that `onevm show` lists there. Another target attaches a second disk.",
    },
    KnownError {
        words: "update nic to update network context",
        why: "The server sets the `ETH` keys of a context from the NICs, and refuses an edit to them.",
        next_step: "Take the key out of `context`, and set the value on the NIC or its network.",
    },
    KnownError {
        words: " is locked",
        why: "A lock on the object refuses the change.",
        next_step: "Find out why it was locked. To lift the lock, set `lock = \"UNLOCK\"`.",
    },
    KnownError {
        words: "not available for state",
        why: "The VM is in a state in which the server does not take this action.",
        next_step: "Bring the VM to RUNNING or POWEROFF first.",
    },
    KnownError {
        words: "vms using it",
        why: "The server deletes no image that a VM still uses.",
        next_step: "`oneimage show` lists those VMs. Keep the image for as long as they need it.",
    },
    KnownError {
        words: "leases in use",
        why: "The server removes no address range or network while an address of it is leased or on hold.",
        next_step: "`onevnet show` lists the leases. Keep the range for as long as they are needed.",
    },
];
