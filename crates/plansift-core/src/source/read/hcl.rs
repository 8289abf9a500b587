//! Reads HCL's native syntax. `hcl-edit` refuses more than 64 levels of nesting, which bounds every recursion here.

use std::ops::Range;

use hcl_edit::Span;
use hcl_edit::expr::{self, ObjectKey, TraversalOperator};
use hcl_edit::structure::{self, Structure};
use hcl_edit::template::{Element, Template};
use hcl_edit::visit::{self, Visit};

use super::tree::{Argument, Block, Body, Expression, Form, Reference};
use crate::syntax::Fault;

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(crate) fn parse(text: &str) -> Result<Body, Fault> {
    // Spaces in the mark's place keep every offset.
    let padded = text.strip_prefix(BYTE_ORDER_MARK).map(|rest| format!("   {rest}"));
    match hcl_edit::parser::parse_body(padded.as_deref().unwrap_or(text)) {
        Ok(parsed) => Ok(body(&parsed)),
        Err(error) => Err(Fault::broken_at(text, error.location().offset().min(text.len()))),
    }
}

/// A string of the JSON syntax, which is a template. One with an escape such as `$${` is not taken for a literal,
/// because a plan's copy of it keeps the escape.
pub(super) fn string(text: String) -> Form {
    if !text.contains("${") && !text.contains("%{") {
        return Form::Text(text);
    }
    let mut resolved = References::default();
    if let Ok(parsed) = hcl_edit::parser::parse_template(&text) {
        resolved.visit_template(&parsed);
    }
    resolved.computed(None)
}

fn span(node: &impl Span) -> Range<usize> {
    node.span().unwrap_or_default()
}

fn body(parsed: &structure::Body) -> Body {
    let mut own = Body::default();
    for structure in parsed.iter() {
        match structure {
            Structure::Attribute(attribute) => own.arguments.push(Argument {
                name: attribute.key.as_str().to_owned(),
                name_span: span(&attribute.key),
                value: expression(&attribute.value),
            }),
            Structure::Block(block) => own.blocks.push(Block {
                kind: block.ident.as_str().to_owned(),
                labels: block.labels.iter().map(|label| label.as_str().to_owned()).collect(),
                span: span(block),
                is_multiline: !block.body.prefer_oneline(),
                body: body(&block.body),
            }),
        }
    }
    own
}

fn expression(parsed: &expr::Expression) -> Expression {
    Expression {
        span: span(parsed),
        form: form(parsed),
    }
}

fn form(parsed: &expr::Expression) -> Form {
    use expr::Expression as Parsed;
    let plain = match parsed {
        Parsed::Null(_) => Some(Form::Null),
        Parsed::Bool(flag) => Some(Form::Bool(*flag.value())),
        Parsed::Number(number) => Some(Form::Number(number.value().to_string())),
        Parsed::String(text) => Some(Form::Text(text.value().clone())),
        Parsed::Array(items) => Some(Form::List(items.iter().map(expression).collect())),
        Parsed::Object(object) => object.iter().map(entry).collect::<Option<_>>().map(Form::Object),
        Parsed::StringTemplate(parsed) => Some(template(parsed)),
        Parsed::HeredocTemplate(heredoc) => Some(template(&heredoc.template)),
        Parsed::Traversal(traversal) => match reference(traversal) {
            // Every operator gave a step, so none of them is computed.
            Some(steps) if steps.len() > traversal.operators.len() => Some(Form::Reference(steps)),
            _ => None,
        },
        _ => None,
    };
    plain.unwrap_or_else(|| {
        let mut resolved = References::default();
        resolved.visit_expr(parsed);
        resolved.computed(parsed.as_func_call().map(|call| call.name.name.as_str().to_owned()))
    })
}

/// Nothing if the key is computed.
fn entry((key, value): (&ObjectKey, &expr::ObjectValue)) -> Option<Argument> {
    let name = match key {
        ObjectKey::Ident(name) => name.as_str(),
        ObjectKey::Expression(key) => key.as_str()?,
    };
    Some(Argument {
        name: name.to_owned(),
        name_span: span(key),
        value: expression(value.expr()),
    })
}

fn template(parsed: &Template) -> Form {
    let mut text = String::new();
    for element in parsed.iter() {
        let Element::Literal(literal) = element else {
            let mut resolved = References::default();
            resolved.visit_template(parsed);
            return resolved.computed(None);
        };
        text += literal.value();
    }
    Form::Text(text)
}

/// A traversal's steps, up to the first that is not literal.
fn reference(traversal: &expr::Traversal) -> Option<Reference> {
    let mut steps = vec![traversal.expr.as_variable()?.as_str().to_owned()];
    for operator in &traversal.operators {
        steps.push(match operator.value() {
            TraversalOperator::GetAttr(name) => name.as_str().to_owned(),
            TraversalOperator::LegacyIndex(index) => index.value().to_string(),
            TraversalOperator::Index(expr::Expression::String(key)) => key.value().clone(),
            TraversalOperator::Index(expr::Expression::Number(index)) => index.value().to_string(),
            _ => break,
        });
    }
    Some(steps)
}

#[derive(Default)]
struct References(Vec<Reference>);

impl References {
    fn computed(self, function: Option<String>) -> Form {
        Form::Computed {
            function,
            references: self.0,
        }
    }
}

impl Visit for References {
    fn visit_traversal(&mut self, traversal: &expr::Traversal) {
        self.0.extend(reference(traversal));
        visit::visit_traversal(self, traversal);
    }
}
