//! The errors of an apply that Terraform or a provider's SDK gives, whatever the provider.

use crate::engine::KnownError;

const CRASH: KnownError = KnownError {
    words: "plugin did not respond",
    why: "The provider crashed. Its changes that were under way may be missing from state.",
    next_step: "Compare the object on the server with state, and report the stack trace to the provider's authors.",
};

const TIMEOUT: KnownError = KnownError {
    words: "context deadline exceeded",
    why: "The provider gave up waiting. The server may still finish, or the object may be stuck.",
    next_step: "Look at the object's state on the server. If it was only slow, raise the resource's `timeouts`.",
};

pub(super) static ALL: &[KnownError] = &[
    CRASH,
    KnownError {
        words: "plugin crashed",
        ..CRASH
    },
    TIMEOUT,
    KnownError {
        words: "timeout while waiting for state",
        ..TIMEOUT
    },
    KnownError {
        words: "inconsistent final plan",
        why: "A value that was unknown in the plan turned out to change more than the provider had planned.",
        next_step: "Plan again. The value is known by now, so the new plan shows the whole change.",
    },
    KnownError {
        words: "inconsistent result after apply",
        why: "The provider made the change, and then returned another value than it had planned.",
        next_step: "Check the object on the server, since the change was probably made.",
    },
];
