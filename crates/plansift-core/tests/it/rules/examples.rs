//! Reads the small inputs in `examples/`.

use recordings::File;

const PAGES: [&str; 6] = [
    include_str!("examples/general.md"),
    include_str!("examples/libvirt.md"),
    include_str!("examples/opennebula.md"),
    include_str!("examples/proxmox.md"),
    include_str!("examples/vra7.md"),
    include_str!("examples/vsphere.md"),
];

/// One heading of a page, with the fenced blocks under it.
pub struct Example {
    pub rule: &'static str,
    pub files: Vec<File>,
}

pub fn all() -> Vec<Example> {
    let sections = PAGES.iter().flat_map(|page| page.split("\n## ").skip(1));
    sections.map(read_section).collect()
}

fn read_section(section: &'static str) -> Example {
    let (rule, body) = section.split_once('\n').expect("a heading has a body");
    let mut files = Vec::new();
    for block in body.split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').expect("a fence ends its line");
        files.push(File::new(&format!("input-{}.{language}", files.len() + 1), text));
    }
    Example { rule, files }
}
