//! Any text after the opening of a resource, so that every run reaches the grammar of plan text.
#![no_main]

const OPENING: &str =
    "# opennebula_virtual_machine.web will be updated in-place\n~ resource \"opennebula_virtual_machine\" \"web\" {\n";

libfuzzer_sys::fuzz_target!(|text: &str| {
    plansift_fuzz::check(&[[OPENING, text].concat().as_bytes()]);
});
