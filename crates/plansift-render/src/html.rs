//! The report as one HTML file, with no script and nothing to fetch.

use std::fmt::Write as _;

use plansift_core::report::{DiffLine, Report, Values};

use crate::document::{self, Block, Detail, Row};
use crate::presentation::{Tag, Tone, diff_mark, labels};
use crate::prose::{Span, is_link, printable, spans};

/// The report as a self-contained page, in light or dark as the reader's system prefers.
pub fn html(report: &Report) -> String {
    let mut out = format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>plansift: {}</title>\n<style>\n{}</style>\n</head>\n<body>\n<main>\n",
        report.summary.verdict.label(),
        include_str!("html.css"),
    );
    for block in document::blocks(report, Detail::Short) {
        out += &block_html(&block);
        out.push('\n');
    }
    let inputs: Vec<_> = report.plans.iter().map(|plan| escape(&plan.name)).collect();
    let _ = write!(
        out,
        "</main>\n<footer>Made by plansift {} from {}. Secrets are masked.</footer>\n</body>\n</html>\n",
        env!("CARGO_PKG_VERSION"),
        inputs.join(", ")
    );
    out
}

fn block_html(block: &Block) -> String {
    match block {
        Block::Banner {
            tone,
            verdict,
            headline,
        } => {
            let content = format!("<p>plansift · {verdict}</p><h1>{}</h1>", prose(headline));
            element("header", *tone, &content)
        }
        Block::Heading(title) => format!("<h2>{}</h2>", prose(title)),
        Block::Resource {
            address,
            facts,
            tone,
            tags,
            body,
        } => {
            let heading = format!("<h2><code>{}</code></h2>", escape(address));
            let facts = element("p", Tone::Quiet, &prose(facts));
            let content = format!("{heading}{facts}{}\n{}", tag_list(tags), blocks_html(body));
            element("section", *tone, &content)
        }
        Block::Finding {
            title,
            tone,
            tags,
            body,
        } => {
            let content = format!("<h3>{}</h3>{}\n{}", prose(title), tag_list(tags), blocks_html(body));
            element("article", *tone, &content)
        }
        Block::Line {
            title,
            tone,
            tags,
            places,
        } => {
            let content = format!("<h3>{}</h3>{}<p>{}</p>", prose(title), tag_list(tags), prose(places));
            element("article", *tone, &content)
        }
        Block::Rest(report) => {
            let rest: String = document::rest(report).map(|block| block_html(&block) + "\n").collect();
            format!("<details><summary>The full report, with each resource by itself</summary>{rest}</details>")
        }
        Block::Text(tone, text) => element("p", *tone, &prose(text)),
        Block::Labelled(label, body) => format!("<dl><dt>{label}</dt><dd>{}</dd></dl>", blocks_html(body)),
        Block::Values(values) => values_list(values),
        Block::Diff(lines) => format!("<pre>{}</pre>", lines.iter().map(diff_line).collect::<String>()),
        Block::Code(_, code) => format!("<pre>{}</pre>", escape(code)),
        Block::Steps(steps) => {
            let items: String = steps
                .iter()
                .map(|(tone, step)| element("li", *tone, &prose(step)))
                .collect();
            format!("<ol>{items}</ol>")
        }
        Block::Table(headings, rows) => table(headings, rows),
        Block::Reference { id, versions, links } => reference(id, versions.as_deref(), links),
        Block::Folded(line, body) => {
            format!(
                "<details><summary>{}</summary>{}</details>",
                escape(line),
                blocks_html(body)
            )
        }
    }
}

fn blocks_html(blocks: &[Block]) -> String {
    blocks.iter().map(|block| block_html(block) + "\n").collect()
}

fn tag_list(tags: &[Tag]) -> String {
    if tags.is_empty() {
        return String::new();
    }
    let items: String = tags
        .iter()
        .map(|tag| element("li", tag.tone, &escape(&tag.text)))
        .collect();
    format!("<ul class=\"tags\">{items}</ul>")
}

/// The values side by side, or one under another where there is no room.
fn values_list(values: &Values) -> String {
    let mut items = String::new();
    for (column, value) in values.columns() {
        let (label, value) = (column.label(), escape(value));
        items += &if values.odd == Some(column) {
            let content = format!("<dt>{label} ({})</dt><dd>{value}</dd>", labels::DIFFERS);
            element("div", Tone::ODD_VALUE, &content)
        } else {
            format!("<div><dt>{label}</dt><dd>{value}</dd></div>")
        };
    }
    format!("<dl class=\"values\">{items}</dl>")
}

fn diff_line(line: &DiffLine) -> String {
    let (mark, tone) = diff_mark(line);
    element("span", tone, &format!("{mark} {}\n", escape(&line.text)))
}

fn table(headings: &[&str], rows: &[Row]) -> String {
    let mut lines = format!("<tr><th>{}</th></tr>", headings.join("</th><th>"));
    for row in rows {
        let cells: String = row
            .cells
            .iter()
            .map(|cell| format!("<td>{}</td>", escape(cell)))
            .collect();
        lines += &element("tr", row.tone, &cells);
    }
    format!("<div class=\"scrolls\"><table>{lines}</table></div>")
}

fn reference(id: &str, versions: Option<&str>, links: &[String]) -> String {
    let mut parts = vec![format!("{} <code>{}</code>", labels::RULE, escape(id))];
    parts.extend(versions.map(prose));
    for url in links.iter().filter(|url| is_link(url)) {
        // In a frame, a link without a target would replace the report.
        parts.push(format!(
            "<a href=\"{url}\" target=\"_blank\" rel=\"noreferrer\">{url}</a>"
        ));
    }
    format!("<p class=\"quiet rule\">{}</p>", parts.join(" · "))
}

fn element(name: &str, tone: Tone, html: &str) -> String {
    match tone {
        Tone::Plain => format!("<{name}>{html}</{name}>"),
        _ => format!("<{name} class=\"{}\">{html}</{name}>", tone.name()),
    }
}

fn prose(text: &str) -> String {
    let span_html = |span| match span {
        Span::Text(text) => escape(text),
        Span::Code(code) => format!("<code>{}</code>", escape(code)),
    };
    spans(text).map(span_html).collect()
}

/// Escapes an element's content. No user's text is put in an attribute.
fn escape(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
