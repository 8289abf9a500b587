//! The size of a file in words.

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;

/// A file's size, to two figures or more.
pub fn size_text(bytes: u64) -> String {
    if bytes < KIB {
        return format!("{bytes} B");
    }
    let (unit, name) = if bytes < MIB { (KIB, "KiB") } else { (MIB, "MiB") };
    let tenths = (bytes * 10 + unit / 2) / unit;
    if tenths < 100 {
        return format!("{}.{} {name}", tenths / 10, tenths % 10);
    }
    format!("{} {name}", (bytes + unit / 2) / unit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_have_two_figures_or_more() {
        assert_eq!(
            [0, 1023, 1536, 10_239, 15 << 20].map(size_text),
            ["0 B", "1023 B", "1.5 KiB", "10 KiB", "15 MiB"]
        );
    }
}
