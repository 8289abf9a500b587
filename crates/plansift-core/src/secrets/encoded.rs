//! Unwraps base64, gzip, UTF-16 and JSON's escapes, within each other and wherever they lie in a text.

use std::io::Read as _;
use std::ops::Range;

use base64::Engine as _;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use flate2::read::MultiGzDecoder;

use super::runs::{self, Run};

/// How many encodings may lie within each other.
const MOST_LAYERS: usize = 12;
/// How many bytes one value may unwrap to, all layers together.
const MOST_BYTES: usize = 4 << 20;
/// The same as a multiple of the value's length, so that many small bombs cost no more than one large one.
const MOST_GROWTH: usize = 100;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// It takes base64 that is cut short, too.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// A stretch of a text that is encoded, or may be.
pub(super) struct Piece {
    pub span: Range<usize>,
    pub kind: Kind,
    pub content: Content,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Nobody can read it as it stands.
    Encoded,
    /// A word that could be base64, and could as well be a name.
    Doubtful,
    /// A string with JSON's backslash escapes.
    Escaped,
}

pub(super) enum Content {
    Text(Layer),
    /// Bytes that are not text, with the stretches of text among them, one on each line.
    Binary(Layer),
    /// It lies too deep or is too large, so it may hold anything.
    PastLimit,
}

/// What one piece holds, with the pieces within that.
pub(super) struct Layer {
    pub text: String,
    pub pieces: Vec<Piece>,
}

/// The encoded pieces of a text, each unwrapped as far as the limits allow. Pieces may overlap.
pub(super) fn unwrap(text: &str) -> Vec<Piece> {
    let mut budget = Budget {
        bytes: text.len().saturating_mul(MOST_GROWTH).min(MOST_BYTES),
    };
    budget.pieces(text, 0)
}

/// What a text is once the encodings around all of it are taken off.
#[derive(Debug, PartialEq)]
pub(crate) enum Decoded {
    /// The text is not encoded as a whole.
    Plain,
    Text(String),
    /// It holds bytes that are not text, or is past the limits.
    Unreadable,
}

pub(crate) fn decode(text: &str) -> Decoded {
    let mut content = whole(text, unwrap(text));
    let mut decoded = Decoded::Plain;
    while let Some(inner) = content {
        let Content::Text(layer) = inner else {
            return Decoded::Unreadable;
        };
        content = whole(&layer.text, layer.pieces);
        decoded = Decoded::Text(layer.text);
    }
    decoded
}

/// The content of the piece that makes up all of the text.
fn whole(text: &str, pieces: Vec<Piece>) -> Option<Content> {
    let is_whole = |piece: &Piece| {
        let around = (text[..piece.span.start].trim_start(), text[piece.span.end..].trim_end());
        match piece.kind {
            Kind::Encoded => matches!(around, ("", "") | ("\"", "\"")),
            Kind::Escaped => around == ("\"", "\""),
            Kind::Doubtful => false,
        }
    };
    // Only the first pieces of each kind can be, and trimming for every one of them would take quadratic time.
    let start = text.len() - text.trim_start().len();
    let mut first = pieces.into_iter().filter(|piece| piece.span.start <= start + 1);
    first.find(is_whole).map(|piece| piece.content)
}

impl Content {
    pub fn layer(&self) -> Option<&Layer> {
        match self {
            Self::Text(layer) | Self::Binary(layer) => Some(layer),
            Self::PastLimit => None,
        }
    }
}

/// What is left of one value's limit.
struct Budget {
    bytes: usize,
}

impl Budget {
    fn pieces(&mut self, text: &str, depth: usize) -> Vec<Piece> {
        // UTF-16 that was taken for UTF-8.
        if text.contains('\0') {
            return vec![Piece {
                span: 0..text.len(),
                kind: Kind::Encoded,
                content: self.open(text.as_bytes(), depth + 1),
            }];
        }
        let mut pieces = Vec::new();
        for span in runs::escaped(text) {
            if let Ok(inner) = serde_json::from_str::<String>(&format!("\"{}\"", &text[span.clone()])) {
                pieces.push(Piece {
                    span,
                    kind: Kind::Escaped,
                    content: self.layer(inner, depth + 1).map_or(Content::PastLimit, Content::Text),
                });
            }
        }
        for run in runs::base64(text) {
            pieces.extend(self.base64(text, &run, depth + 1));
        }
        pieces
    }

    fn base64(&mut self, text: &str, run: &Run, depth: usize) -> Option<Piece> {
        let piece = |kind, content| {
            let span = run.span.clone();
            Some(Piece { span, kind, content })
        };
        if run.span.len() / 4 * 3 > self.bytes {
            return piece(Kind::Encoded, Content::PastLimit);
        }
        let digits = run.digits(text);
        let bytes = from_base64(&digits);
        if bytes.starts_with(&GZIP_MAGIC) || as_text(&bytes).is_some() {
            let kind = if run.is_too_short_to_tell() {
                Kind::Doubtful
            } else {
                Kind::Encoded
            };
            return piece(kind, self.open(&bytes, depth));
        }
        let kind = if run.looks_random(text) {
            Kind::Encoded
        } else if run.has_mixed_case {
            Kind::Doubtful
        } else {
            return None;
        };
        // The base64 may follow a prefix or a path, and so start at any of four places in a group.
        let mut found = String::new();
        for skipped in 0..4 {
            found += &stretches_of_text(&from_base64(&digits[skipped..]));
        }
        if found.is_empty() && kind == Kind::Doubtful {
            return None;
        }
        piece(
            kind,
            self.layer(found, depth).map_or(Content::PastLimit, Content::Binary),
        )
    }

    fn open(&mut self, bytes: &[u8], depth: usize) -> Content {
        if depth > MOST_LAYERS {
            return Content::PastLimit;
        }
        if bytes.starts_with(&GZIP_MAGIC) {
            let mut unpacked = Vec::new();
            let mut reader = MultiGzDecoder::new(bytes).take(self.bytes as u64 + 1);
            let is_intact = reader.read_to_end(&mut unpacked).is_ok();
            if !self.spend(unpacked.len()) {
                return Content::PastLimit;
            }
            return match self.open(&unpacked, depth + 1) {
                Content::Text(start) if !is_intact => Content::Binary(start),
                content => content,
            };
        }
        let content = match as_text(bytes) {
            Some(text) => self.layer(text, depth).map(Content::Text),
            None => self.layer(stretches_of_text(bytes), depth).map(Content::Binary),
        };
        content.unwrap_or(Content::PastLimit)
    }

    /// Nothing past the limits.
    fn layer(&mut self, text: String, depth: usize) -> Option<Layer> {
        if depth > MOST_LAYERS || !self.spend(text.len()) {
            return None;
        }
        let pieces = self.pieces(&text, depth);
        Some(Layer { text, pieces })
    }

    /// Whether that much was left.
    fn spend(&mut self, bytes: usize) -> bool {
        let was_left = bytes <= self.bytes;
        self.bytes = self.bytes.saturating_sub(bytes);
        was_left
    }
}

fn from_base64(digits: &[u8]) -> Vec<u8> {
    // One digit alone makes no byte.
    let usable = digits.len() - usize::from(digits.len() % 4 == 1);
    BASE64.decode(&digits[..usable]).unwrap_or_default()
}

/// The bytes as UTF-8 or UTF-16, if they are text in either.
fn as_text(bytes: &[u8]) -> Option<String> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked_encoding(bytes), 0));
    let bytes = &bytes[mark..];
    let text = if encoding == UTF_8 {
        str::from_utf8(bytes).ok()?.to_owned()
    } else {
        let unit = if encoding == UTF_16LE {
            u16::from_le_bytes
        } else {
            u16::from_be_bytes
        };
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16(&units).ok()?
    };
    // Scripts colour their output with the escape character.
    let is_readable = |c: char| !c.is_control() || c.is_ascii_whitespace() || c == '\u{1b}';
    // UTF-16 within UTF-16 still has its NULs, and is opened as the next layer.
    let is_text = text.chars().all(|c| is_readable(c) || c == '\0' && encoding != UTF_8);
    (is_text && text.contains(is_readable)).then_some(text)
}

/// In UTF-16, every other byte of Latin text is zero.
fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    if !bytes.contains(&0) {
        return UTF_8;
    }
    let (pairs, _) = bytes.as_chunks::<2>();
    let zeros = |side: usize| pairs.iter().filter(|pair| pair[side] == 0).count();
    let (first, second) = (zeros(0), zeros(1));
    if first.max(second) * 2 <= pairs.len() {
        UTF_8
    } else if second >= first {
        UTF_16LE
    } else {
        UTF_16BE
    }
}

/// As the `strings` command.
fn stretches_of_text(bytes: &[u8]) -> String {
    const SHORTEST: usize = 6;

    let mut found = String::new();
    for chunk in bytes.utf8_chunks().filter(|chunk| chunk.valid().len() >= SHORTEST) {
        for stretch in chunk.valid().split(char::is_control) {
            if stretch.len() >= SHORTEST {
                found.extend([stretch, "\n"]);
            }
        }
    }
    found
}
