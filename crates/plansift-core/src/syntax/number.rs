//! One spelling for each number. The digits are moved as text, since a float would round a long id.

/// A larger exponent is left as it is, so that a few bytes cannot ask for a long string.
const MAX_EXPONENT: usize = 64;

/// A JSON number as Terraform writes it: with no exponent, and no zero that says nothing.
pub(super) fn plain(number: &str) -> Option<String> {
    let unsigned = number.trim_start_matches('-');
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let exponent: isize = exponent.parse().ok()?;
    if exponent.unsigned_abs() > MAX_EXPONENT {
        return None;
    }
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let zeros = "0".repeat(exponent.unsigned_abs());
    let digits = format!("{zeros}{whole}{fraction}{zeros}");
    let point = (zeros.len() + whole.len()).checked_add_signed(exponent)?;
    let (whole, fraction) = digits.split_at_checked(point)?;

    let sign = if number.starts_with('-') { "-" } else { "" };
    Some(match (whole.trim_start_matches('0'), fraction.trim_end_matches('0')) {
        ("", "") => "0".to_owned(),
        ("", fraction) => format!("{sign}0.{fraction}"),
        (whole, "") => format!("{sign}{whole}"),
        (whole, fraction) => format!("{sign}{whole}.{fraction}"),
    })
}

#[cfg(test)]
mod tests {
    use super::plain;

    #[test]
    fn equal_numbers_get_one_spelling() {
        for (written, expected) in [
            ("1767.0", "1767"),
            ("1.767e3", "1767"),
            ("1.767E+03", "1767"),
            ("17670e-1", "1767"),
            ("1e3", "1000"),
            ("-0.0", "0"),
            ("-5e-2", "-0.05"),
            ("0.50", "0.5"),
            ("9007199254740993.0", "9007199254740993"),
        ] {
            assert_eq!(plain(written).as_deref(), Some(expected));
        }
        assert_eq!(plain("1e999999"), None);
    }
}
