//! Any text after a line of a plan that has no header, as it is and behind comment marks.
#![no_main]

const START: &str = "~ memory = 512 -> 1024\n";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let fragment = [START, text].concat();
    let commented: String = fragment.lines().flat_map(|line| ["# ", line, "\n"]).collect();
    for paste in [fragment, commented] {
        plansift_fuzz::check(&[paste.as_bytes()]);
    }
});
