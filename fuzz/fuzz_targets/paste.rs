//! Any bytes as the only input: decoding, wrappings, plan JSON, and the search for secrets.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    plansift_fuzz::check(&[bytes]);
});
