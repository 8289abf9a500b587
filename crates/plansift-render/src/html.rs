//! The report as one HTML file, with no script and nothing to fetch.

use std::fmt::Write as _;

use plansift_core::report::Report;

use crate::prose::{is_link, printable, spans};
use crate::story::{self, Block, Tone, diff_mark};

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
    story::tell(report).for_each(|each| block(&mut out, &each));
    let inputs: Vec<_> = report.plans.iter().map(|plan| escape(&plan.name)).collect();
    let _ = write!(
        out,
        "</main>\n<footer>Made by plansift {} from {}. Secrets are masked.</footer>\n</body>\n</html>\n",
        env!("CARGO_PKG_VERSION"),
        inputs.join(", ")
    );
    out
}

fn block(out: &mut String, this: &Block) {
    let (start, body, end): (String, &[Block], &str) = match this {
        Block::Banner(verdict, headline) => {
            let (tone, label) = (class(Tone::of_verdict(*verdict)), verdict.label());
            (
                format!(
                    "<header class=\"{tone}\"><p>plansift · {label}</p><h1>{}</h1>",
                    prose(headline)
                ),
                &[],
                "</header>",
            )
        }
        Block::Heading(title) => (format!("<h2>{}", prose(title)), &[], "</h2>"),
        Block::Resource {
            address,
            about,
            tone,
            body,
        } => {
            let title = format!(
                "<h2><code>{}</code></h2><p class=\"quiet\">{}</p>",
                escape(address),
                prose(about)
            );
            (
                format!("<section class=\"{}\">{title}\n", class(*tone)),
                body,
                "</section>",
            )
        }
        Block::Finding { title, tags, body, .. } => {
            let tags: String = tags
                .iter()
                .map(|(tone, tag)| element("li", *tone, &escape(tag)))
                .collect();
            (
                format!("<article><h3>{}</h3><ul class=\"tags\">{tags}</ul>\n", prose(title)),
                body,
                "</article>",
            )
        }
        Block::Text(tone, text) => (element("p", *tone, &prose(text)), &[], ""),
        Block::Labelled(label, body) => (format!("<dl><dt>{label}</dt><dd>"), body, "</dd></dl>"),
        Block::Values(values) => {
            let (mut headings, mut cells) = (String::new(), String::new());
            for (column, value) in values.columns() {
                let (tone, mark) = if values.odd == Some(column) {
                    (Tone::Caution, " (differs)")
                } else {
                    (Tone::Plain, "")
                };
                let _ = write!(headings, "<th>{}{mark}</th>", column.label());
                cells += &element("td", tone, &escape(value));
            }
            (
                format!("<table class=\"values\"><tr>{headings}</tr><tr>{cells}</tr>"),
                &[],
                "</table>",
            )
        }
        Block::Diff(lines) => {
            let lines = lines.iter().map(|line| {
                let (mark, tone) = diff_mark(line);
                element("span", tone, &format!("{mark} {}\n", escape(&line.text)))
            });
            (format!("<pre>{}", lines.collect::<String>()), &[], "</pre>")
        }
        Block::Code(_, code) => (format!("<pre>{}", escape(code)), &[], "</pre>"),
        Block::Steps(steps) => {
            let steps: String = steps
                .iter()
                .map(|(tone, step)| element("li", *tone, &prose(step)))
                .collect();
            (format!("<ol>{steps}"), &[], "</ol>")
        }
        Block::Table(headings, rows) => {
            let mut table = format!("<table><tr><th>{}</th></tr>", headings.join("</th><th>"));
            for (tone, cells) in rows {
                let cells: String = cells.iter().map(|cell| format!("<td>{}</td>", escape(cell))).collect();
                table += &element("tr", *tone, &cells);
            }
            (table, &[], "</table>")
        }
        Block::Reference { id, versions, links } => {
            let mut parts = vec![format!("Rule <code>{}</code>", escape(id))];
            parts.extend(versions.as_deref().map(prose));
            let links = links.iter().filter(|url| is_link(url));
            parts.extend(links.map(|url| format!("<a href=\"{url}\" rel=\"noreferrer\">{url}</a>")));
            (format!("<p class=\"quiet rule\">{}", parts.join(" · ")), &[], "</p>")
        }
        Block::Folded(line, body) => (
            format!("<details><summary>{}</summary>", escape(line)),
            body,
            "</details>",
        ),
    };
    out.push_str(&start);
    body.iter().for_each(|each| block(out, each));
    out.push_str(end);
    out.push('\n');
}

fn element(name: &str, tone: Tone, html: &str) -> String {
    match tone {
        Tone::Plain => format!("<{name}>{html}</{name}>"),
        _ => format!("<{name} class=\"{}\">{html}</{name}>", class(tone)),
    }
}

fn prose(text: &str) -> String {
    let span = |(span, is_code)| {
        if is_code {
            format!("<code>{}</code>", escape(span))
        } else {
            escape(span)
        }
    };
    spans(text).map(span).collect()
}

/// Escapes an element's content. No user's text is put in an attribute.
fn escape(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

fn class(tone: Tone) -> &'static str {
    match tone {
        Tone::Quiet => "quiet",
        Tone::Plain => "plain",
        Tone::Good => "good",
        Tone::Caution => "caution",
        Tone::Danger => "danger",
    }
}
