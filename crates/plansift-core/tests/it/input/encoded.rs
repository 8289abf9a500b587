//! Encoded text is unwrapped within limits, and never shown as it is.

use std::io::Write as _;

use base64::Engine as _;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use flate2::Compression;
use flate2::write::GzEncoder;
use plansift_core::Report;
use serde_json::{Value, json};

use super::{outputs, shown, update, utf16};
use crate::support::{case_texts, change, explain_texts, plan};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn edit(before: &str, after: &str) -> Report {
    explain_texts(&[&plan(&[update(json!({"note": before}), json!({"note": after}))], &[])])
}

fn diff(report: &Report) -> Vec<&str> {
    report.findings[0].diff.iter().map(|line| line.text.as_str()).collect()
}

/// The text in one more encoding, and the stretch of that which spells it.
fn wrap(text: &str, random: &mut fastrand::Rng) -> (String, String) {
    let bytes = match random.u8(..8) {
        0 => gzip(text.as_bytes()),
        1 => utf16(text, u16::to_le_bytes),
        2 => utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        3 => gzip(&utf16(text, u16::to_le_bytes)),
        4 | 5 => text.as_bytes().to_vec(),
        _ => {
            // Terraform's `jsonencode` escapes these two as well.
            let literal = json!(text).to_string().replace('<', "\\u003c").replace('&', "\\u0026");
            let forms = [
                literal.clone(),
                format!("{{\"a\":{literal}}}"),
                format!("[1,{literal}]"),
            ];
            return (random.choice(forms).unwrap(), literal);
        }
    };
    let digits = STANDARD.encode(&bytes);
    let lines: Vec<_> = digits.as_bytes().chunks(64).map(String::from_utf8_lossy).collect();
    let digits = match random.u8(..4) {
        0 => URL_SAFE_NO_PAD.encode(&bytes),
        1 => lines.join("\n"),
        _ => digits,
    };
    let form = random.choice(["§", "§", "run § now", "#!/bin/sh\necho '§' | base64 -d\n", "DATA=§"]);
    (form.unwrap().replace('§', &digits), digits)
}

#[test]
fn a_marked_secret_in_any_stack_of_encodings_reaches_no_output() {
    for seed in 0..400 {
        let mut random = fastrand::Rng::with_seed(seed);
        // Small letters give no hint, so only the search for copies can find them.
        let word: String = (0..random.usize(10..20)).map(|_| random.lowercase()).collect();
        let secret = word.clone() + random.choice(["", "-7", "\"&<é>\\"]).unwrap();
        let mut text = random
            .choice(["§", "use § here", "a\nb §\n"])
            .unwrap()
            .replace('§', &secret);
        let mut forbidden = vec![word];
        for _ in 0..random.usize(1..=7) {
            let (wrapped, spelling) = wrap(&text, &mut random);
            if !spelling.contains('"') {
                let stretches = spelling.as_bytes().chunks_exact(12);
                forbidden.extend(stretches.map(|stretch| String::from_utf8_lossy(stretch).into_owned()));
            }
            text = wrapped;
        }
        let mut holder = change(
            "cloud_vault.v",
            &["no-op"],
            json!({"code": secret}),
            json!({"code": secret}),
        );
        holder["change"]["before_sensitive"] = json!({"code": true});
        let before = json!({"edited": "old", "removed": text, "list": []});
        let after = json!({"edited": text, "list": [text], "map": {"inner": text}});
        let outputs = outputs(&explain_texts(&[&plan(&[holder, update(before, after)], &[])]));
        let leak = forbidden.iter().find(|part| outputs.contains(*part));
        assert_eq!(leak, None, "seed {seed}: {text}");
    }
}

#[test]
fn a_plain_script_in_a_stack_of_encodings_shows_its_changed_line() {
    let stacks: [fn(&str) -> String; 4] = [
        |text| STANDARD.encode(gzip(text.as_bytes())),
        |text| STANDARD.encode(utf16(text, u16::to_le_bytes)),
        |text| STANDARD.encode(gzip(STANDARD.encode(text).as_bytes())),
        |text| STANDARD.encode(Value::from(text).to_string()),
    ];
    for wrap in stacks {
        let report = edit(&wrap("set -e\nlisten 80\n"), &wrap("set -e\nlisten 443\n"));
        assert_eq!(diff(&report), ["1 unchanged line", "listen 80", "listen 443"]);
        assert!(
            shown(&report, "note")
                .iter()
                .all(|value| value.starts_with("(encoded, "))
        );
    }
}

#[test]
fn what_is_not_text_shows_only_its_size() {
    let noise = |seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        STANDARD.encode(Vec::from_iter((0..930).map(|_| random.u8(..))))
    };
    let report = edit(&noise(1), &noise(2));
    assert_eq!(shown(&report, "note"), ["(encoded, 1.2 KiB)"; 2]);
    assert_eq!(diff(&report), ["changes, 1.2 KiB"]);
}

#[test]
fn an_encoded_login_is_not_decoded_for_the_reader() {
    let report = edit("", &STANDARD.encode("admin:swordfish"));
    assert!(!outputs(&report).contains("swordfish"));
}

#[test]
fn code_that_would_hold_encoded_text_is_not_offered() {
    let plan = &case_texts("disk-shadowed-block")[0];
    let encoded = STANDARD.encode("some readable text");
    let offers = |target: &str| {
        let report = explain_texts(&[&plan.replace("\"vdb\"", &format!("\"{target}\""))]);
        let mut codes = report
            .findings
            .iter()
            .flat_map(|it| &it.fixes)
            .flat_map(|fix| &fix.code);
        codes.any(|code| code.contains(target))
    };
    assert!(offers("vdb") && !offers(&encoded));
}

#[test]
fn a_bomb_and_a_stack_past_the_limit_are_left_unopened() {
    let is_opened = |text: &str| diff(&edit("", text)).contains(&"listen 80");
    // Members of a gzip file follow each other, so this holds a gibibyte.
    let member = gzip("listen 80\n".repeat(105_000).as_bytes());
    assert!(!is_opened(&STANDARD.encode(gzip(&member.repeat(1024)))));
    assert!(is_opened(&STANDARD.encode(gzip("listen 80\n".repeat(100).as_bytes()))));

    let stack = |depth| (0..depth).fold("listen 80\n".to_owned(), |text, _| STANDARD.encode(text));
    assert!(is_opened(&stack(12)));
    assert!(!is_opened(&stack(13)));
}
