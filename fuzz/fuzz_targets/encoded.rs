//! Any bytes as a changed value, as they are and in base64: the unwrapping, the masking and the diff of long text.
#![no_main]

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

const SECRET: &str = "marked-secret-7";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let (start, end) = text.split_at(text.floor_char_boundary(text.len() / 2));
    let packed = [&[0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0], bytes].concat();
    let with_secret = format!("{start}{SECRET}{end}");
    let change = json!({
        "actions": ["update"],
        "before": {"code": SECRET, "plain": start, "encoded": STANDARD.encode(start)},
        "after": {
            "code": SECRET,
            "plain": text,
            "encoded": STANDARD.encode(bytes),
            "packed": STANDARD.encode(packed),
            "copy": with_secret,
            "encoded_copy": STANDARD.encode(&with_secret),
        },
        "before_sensitive": {"code": true},
    });
    let resource = json!({"address": "a_b.c", "mode": "managed", "type": "a_b", "name": "c", "change": change});
    let plan = json!({"format_version": "1.2", "planned_values": {}, "resource_changes": [resource]});
    let report = plansift_fuzz::check(&[plan.to_string().as_bytes()]).expect("a value cost the plan");
    assert!(!format!("{report:?}").contains(SECRET), "the secret is shown");
});
