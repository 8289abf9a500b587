//! Takes off what terminals, CI systems, Terragrunt and chat put around each line.

use std::borrow::Cow;

use bumpalo::Bump;
use rustc_hash::FxHashMap;

/// The levels that Terragrunt writes after its time stamp.
const LEVELS: [&str; 7] = ["STDOUT", "STDERR", "INFO", "WARN", "ERROR", "DEBUG", "TRACE"];
/// How Terragrunt names the program whose line it passes on.
const TOOLS: [&str; 4] = ["terraform:", "tofu:", "terraform.exe:", "tofu.exe:"];
/// The workflow commands in which the setup-terraform wrapper repeats the whole output.
const ECHOES: [&str; 3] = ["::debug::", "::set-output ", "##[debug]"];

/// The bare text of each Terragrunt unit, since their lines interleave. Lines of no unit go under the name `""`.
pub(super) fn units<'a>(text: &'a str, arena: &'a Bump) -> Vec<(&'a str, &'a str)> {
    let newline = if !text.contains('\n') && text.contains('\r') {
        '\r'
    } else {
        '\n'
    };
    // A copy from a log viewer often keeps the colour codes but loses, or spells out, their escape character.
    let spelt_out = !text.contains('\x1b') && text.contains("[0m") && text.contains("[1m");
    let is_bare = |line: &str| {
        let plain = without_colour(line, spelt_out);
        plain.len() == line.len() && without_prefix(line) == ("", line) && !line.starts_with('\u{a0}')
    };
    if newline == '\n' && text.split(newline).all(is_bare) {
        return vec![("", text)];
    }
    let mut units: Vec<(&str, String)> = Vec::new();
    let mut positions = FxHashMap::default();
    for line in text.split(newline) {
        let line = without_colour(line, spelt_out);
        let (unit, line) = without_prefix(&line);
        let at = positions.get(unit).copied().unwrap_or_else(|| {
            let unit = &*arena.alloc_str(unit);
            positions.insert(unit, units.len());
            units.push((unit, String::new()));
            units.len() - 1
        });
        // Web pages and chat indent with no-break spaces.
        let content = line.trim_start_matches([' ', '\u{a0}']);
        let bare = &mut units[at].1;
        bare.extend(line[..line.len() - content.len()].chars().map(|_| ' '));
        bare.extend([content, "\n"]);
    }
    units
        .into_iter()
        .map(|(unit, text)| (unit, &*arena.alloc_str(&text)))
        .collect()
}

fn without_colour(line: &str, spelt_out: bool) -> Cow<'_, str> {
    let spelt_out = spelt_out && !line.starts_with('{');
    let opener = if spelt_out { "[" } else { "\x1b[" };
    let mut pieces = line.split(opener);
    let first = pieces.next().unwrap_or_default();
    if first.len() == line.len() {
        return Cow::Borrowed(line);
    }
    let mut plain = first.to_owned();
    for piece in pieces {
        let after = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';' || c == '?');
        if !spelt_out {
            plain.push_str(after.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(after));
        } else if after.len() < piece.len()
            && let Some(rest) = after.strip_prefix('m')
        {
            let escape = ["^[", "←", "␛", "\u{fffd}"]
                .into_iter()
                .find(|escape| plain.ends_with(escape));
            plain.truncate(plain.len() - escape.map_or(0, str::len));
            plain.push_str(rest);
        } else {
            plain.extend([opener, piece]);
        }
    }
    Cow::Owned(plain)
}

/// A line's Terragrunt unit, and what the program itself printed.
fn without_prefix(line: &str) -> (&str, &str) {
    let line = without_quote_marks(line.trim_end_matches('\r').trim_start_matches('\u{feff}'));
    let after_ci_time = after_time(line).or_else(|| after_job_columns(line));
    let line = after_ci_time.map_or(line, after_stream);
    if ECHOES.iter().any(|command| line.starts_with(command)) {
        return ("", "");
    }
    if let Some(found) = terragrunt_fields(line) {
        return found;
    }
    // Terragrunt's level follows a time stamp, which may be the one that is already off.
    let after_own_time = after_time(line);
    let has_time = after_ci_time.is_some() || after_own_time.is_some();
    if has_time && let Some(found) = terragrunt_level(after_own_time.unwrap_or(line)) {
        return found;
    }
    match after_unit(line) {
        // Older releases write only the unit's path.
        Some((unit, rest)) if unit.contains(['/', '\\']) => (unit, rest),
        _ => ("", line),
    }
}

/// Markdown and mail quote a line with `>`, once for each level.
fn without_quote_marks(mut line: &str) -> &str {
    while let Some(rest) = line.strip_prefix('>')
        && (rest.is_empty() || rest.starts_with([' ', '>']))
    {
        line = skip_space(rest);
    }
    line
}

/// `gh run view --log` puts the job and the step before the time stamp.
fn after_job_columns(line: &str) -> Option<&str> {
    let third_column = line.splitn(3, '\t').nth(2)?;
    after_time(third_column.trim_start_matches('\u{feff}'))
}

/// The unit and the message of `time=... prefix=[unit] msg=message`.
fn terragrunt_fields(line: &str) -> Option<(&str, &str)> {
    let (fields, message) = line.strip_prefix("time=")?.split_once(" msg=")?;
    let unit = fields.split(' ').find_map(|field| field.strip_prefix("prefix="));
    Some((unit.unwrap_or_default().trim_matches(['[', ']']), message))
}

/// The unit and the message of `STDOUT [unit] terraform: message`.
fn terragrunt_level(line: &str) -> Option<(&str, &str)> {
    let rest = LEVELS
        .iter()
        .find_map(|level| line.strip_prefix(level)?.strip_prefix(' '))?;
    let rest = rest.trim_start();
    let (unit, rest) = after_unit(rest).unwrap_or(("", rest));
    let message = TOOLS.iter().find_map(|tool| rest.strip_prefix(tool));
    Some((unit, message.map_or(rest, skip_space)))
}

/// What follows `2026-01-02T03:04:05.678Z` or `03:04:05`, either of which may be in square brackets.
fn after_time(line: &str) -> Option<&str> {
    let digits = |text: &'_ str, pattern: &str| {
        let fits = |(byte, wanted): (u8, u8)| {
            if wanted == b'0' {
                byte.is_ascii_digit()
            } else {
                byte == wanted
            }
        };
        text.len() >= pattern.len() && text.bytes().zip(pattern.bytes()).all(fits)
    };
    let mut rest = line.strip_prefix('[').unwrap_or(line);
    if digits(rest, "0000-00-00T") || digits(rest, "0000-00-00 ") || digits(rest, "0000/00/00 ") {
        rest = &rest[11..];
    }
    if !digits(rest, "00:00:00") {
        return None;
    }
    let rest = rest.trim_start_matches(|c: char| c.is_ascii_digit() || ":.,+-Z]".contains(c));
    (rest.is_empty() || rest.starts_with([' ', '\t'])).then(|| rest.get(1..).unwrap_or_default())
}

/// GitLab follows its time stamp with the stream, as in `01O`.
fn after_stream(line: &str) -> &str {
    match line.as_bytes() {
        [b'0'..=b'9', b'0'..=b'9', b'O' | b'E'] => "",
        [b'0'..=b'9', b'0'..=b'9', b'O' | b'E', b' ' | b'+', ..] => &line[4..],
        _ => line,
    }
}

fn after_unit(line: &str) -> Option<(&str, &str)> {
    let (unit, rest) = line.strip_prefix('[')?.split_once(']')?;
    let is_path = !unit.contains(['"', '{', '@']);
    (is_path && (rest.is_empty() || rest.starts_with(' '))).then(|| (unit, skip_space(rest)))
}

fn skip_space(text: &str) -> &str {
    text.strip_prefix(' ').unwrap_or(text)
}
