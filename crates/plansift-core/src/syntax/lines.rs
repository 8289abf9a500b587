//! A position in a text that several readers take turns to advance.

/// The lines that are left of a text.
#[derive(Clone, Copy)]
pub(crate) struct Lines<'a> {
    rest: &'a str,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text }
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    pub fn peek(&self) -> Option<&'a str> {
        let mut ahead = *self;
        ahead.take_line()
    }

    pub fn take_line(&mut self) -> Option<&'a str> {
        if self.rest.is_empty() {
            return None;
        }
        let (line, rest) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
        self.rest = rest;
        Some(line)
    }

    /// The next line, if it passes the test.
    pub fn take_if(&mut self, test: impl FnOnce(&str) -> bool) -> Option<&'a str> {
        let mut ahead = *self;
        let line = ahead.take_line()?;
        if !test(line) {
            return None;
        }
        *self = ahead;
        Some(line)
    }

    /// Skips lines for as long as they pass the test.
    pub fn skip_while(&mut self, test: impl Fn(&str) -> bool) {
        while self.take_if(&test).is_some() {}
    }

    pub fn skip_bytes(&mut self, count: usize) {
        self.rest = self.rest.get(count..).unwrap_or_default();
    }
}

/// How many spaces and tabs a line starts with.
pub(crate) fn indent(line: &str) -> usize {
    line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// Whether a line says that its author left something out, as `...`, `[snip]` and `# (lines removed)` do.
pub(crate) fn is_elision(line: &str) -> bool {
    const LONGEST: usize = 60;
    const WORDS: [&str; 13] = [
        "snip",
        "snipped",
        "cut",
        "trimmed",
        "truncated",
        "omitted",
        "removed",
        "redacted",
        "skipped",
        "etc",
        "more",
        "elided",
        "shortened",
    ];
    let line = line.trim();
    if line.len() > LONGEST || line.contains(['=', '"']) || line.ends_with('{') {
        return false;
    }
    let is_frame = |c: char| c.is_whitespace() || "#/*-+~•<>[](){},".contains(c);
    let inside = line.trim_matches(is_frame);
    if inside.starts_with("..") || inside.starts_with(". .") || inside.starts_with(['…', '⋮']) {
        return true;
    }
    let is_framed = line.starts_with(['<', '[', '(', '#', '/']) || line.starts_with("--");
    let mut words = inside.split(|c: char| !c.is_alphabetic());
    is_framed && words.any(|word| WORDS.iter().any(|own| own.eq_ignore_ascii_case(word)))
}
