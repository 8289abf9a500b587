//! A byte order mark decides the encoding, and nothing is guessed.

use plansift_core::report::Verdict;

use super::{explain_bytes, printed, shown, small_plan, utf16, warnings};
use crate::support::plan;

const BYTE_ORDERS: [fn(u16) -> [u8; 2]; 2] = [u16::to_le_bytes, u16::to_be_bytes];

fn note_changed_to(note: &str) -> String {
    printed(&format!("~ note = \"a\" -> \"{note}\""))
}

#[test]
fn marked_text_is_read_exactly() {
    let text = format!("\u{feff}{}", note_changed_to("café € 𝄞 \u{fffd}"));
    let [little, big] = BYTE_ORDERS.map(|order| utf16(&text, order));
    for bytes in [text.as_bytes(), &little, &big] {
        let report = explain_bytes(&[bytes]).unwrap();
        assert_eq!(shown(&report, "note")[1], "café € 𝄞 \u{fffd}");
        assert_eq!(report.warnings, []);
    }
}

#[test]
fn invalid_bytes_are_replaced_with_a_warning() {
    let text = note_changed_to("caf?");
    let windows_1252 = text.bytes().map(|byte| if byte == b'?' { 0xE9 } else { byte });
    let lone_surrogate = utf16(&format!("\u{feff}{text}"), |unit| match unit {
        0x3F => 0xD800_u16.to_le_bytes(),
        _ => unit.to_le_bytes(),
    });
    for bytes in [windows_1252.collect(), lone_surrogate] {
        let report = explain_bytes(&[&bytes]).unwrap();
        assert_eq!(shown(&report, "note")[1], "caf\u{fffd}");
        assert_eq!(warnings(&report), ["not-unicode"]);
        assert!(report.warnings[0].message.contains("as UTF-8"));
    }
}

#[test]
fn utf16_without_a_mark_is_refused_and_never_reads_as_no_changes() {
    let no_changes = plan(&[], &[]);
    for text in [small_plan(), note_changed_to("café")] {
        for bytes in BYTE_ORDERS.map(|order| utf16(&text, order)) {
            assert_eq!(explain_bytes(&[&bytes]).unwrap_err().code(), "unmarked-utf-16");

            let beside = explain_bytes(&[no_changes.as_bytes(), &bytes]).unwrap();
            assert_eq!(warnings(&beside), ["unmarked-utf-16!"]);
            assert_eq!(beside.summary.verdict, Verdict::Incomplete);

            // Windows PowerShell's `>>` appends UTF-16 to a file of any encoding.
            let appended = [no_changes.as_bytes(), &bytes].concat();
            let report = explain_bytes(&[&appended]).unwrap();
            assert_eq!(warnings(&report)[0], "unmarked-utf-16!");
        }
    }
}

#[test]
fn other_nul_bytes_are_not_taken_for_utf16() {
    let padded = format!("\0\0\0\n{}", note_changed_to("b"));
    assert_eq!(explain_bytes(&[padded.as_bytes()]).unwrap().warnings, []);

    let gzip = b"\x1f\x8b\x08\0\0\0\0\0\0\x03";
    assert!(explain_bytes(&[gzip]).unwrap_err().to_string().contains("unpack it"));
    assert_eq!(
        warnings(&explain_bytes(&[small_plan().as_bytes(), gzip]).unwrap()),
        ["no-plan!"]
    );
}
