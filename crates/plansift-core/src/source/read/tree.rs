//! A configuration file as a tree, whichever syntax it is written in. Positions are byte offsets into the file.

use std::ops::Range;

use crate::value::Value;

/// The names and literal keys of a reference: `var.disks[0].size` is `var`, `disks`, `0` and `size`.
pub(crate) type Reference = Vec<String>;

#[derive(Default)]
pub(crate) struct Body {
    pub arguments: Vec<Argument>,
    pub blocks: Vec<Block>,
}

pub(crate) struct Block {
    pub kind: String,
    pub labels: Vec<String>,
    pub span: Range<usize>,
    /// Nothing but a comment follows its opening brace on that line.
    pub is_multiline: bool,
    pub body: Body,
}

/// An argument, or an entry of an object.
pub(crate) struct Argument {
    pub name: String,
    pub name_span: Range<usize>,
    pub value: Expression,
}

pub(crate) struct Expression {
    pub span: Range<usize>,
    pub form: Form,
}

pub(crate) enum Form {
    Null,
    Bool(bool),
    Number(String),
    Text(String),
    List(Vec<Expression>),
    Object(Vec<Argument>),
    Reference(Reference),
    /// Anything that would have to be evaluated.
    Computed {
        /// The outermost function, if it is a call.
        function: Option<String>,
        references: Vec<Reference>,
    },
}

impl Body {
    pub fn argument(&self, name: &str) -> Option<&Argument> {
        self.arguments.iter().find(|argument| argument.name == name)
    }

    /// The argument's value, if that is a literal string, number or boolean.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.argument(name)?.value.text()
    }

    /// The blocks that fill an attribute, in their order, `dynamic` ones included.
    pub fn blocks_of(&self, name: &str) -> Vec<&Block> {
        self.blocks.iter().filter(|block| block.attribute() == name).collect()
    }
}

impl Block {
    pub fn is_dynamic(&self) -> bool {
        self.kind == "dynamic"
    }

    /// The attribute that a nested block fills.
    pub fn attribute(&self) -> &str {
        match self.labels.first() {
            Some(label) if self.is_dynamic() => label,
            _ => &self.kind,
        }
    }

    /// The body that gives the values: for a `dynamic` block, that of its `content`.
    pub fn content(&self) -> &Body {
        match self.body.blocks.first() {
            Some(content) if self.is_dynamic() => &content.body,
            _ => &self.body,
        }
    }

    /// Whether it has `count` or `for_each`.
    pub fn is_repeated(&self) -> bool {
        self.body.argument("count").is_some() || self.body.argument("for_each").is_some()
    }
}

impl Expression {
    pub fn text(&self) -> Option<&str> {
        match &self.form {
            Form::Bool(flag) => Some(if *flag { "true" } else { "false" }),
            Form::Number(text) | Form::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The entry of an object, or the element of a list, that a key or a number names, with where it starts.
    pub fn part(&self, key: &str) -> Option<(usize, &Expression)> {
        match &self.form {
            Form::Object(entries) => {
                let entry = entries.iter().find(|entry| entry.name == key)?;
                Some((entry.name_span.start, &entry.value))
            }
            Form::List(items) => {
                let item = items.get(key.parse::<usize>().ok()?)?;
                Some((item.span.start, item))
            }
            _ => None,
        }
    }

    pub fn is_literal(&self) -> bool {
        match &self.form {
            Form::List(items) => items.iter().all(Self::is_literal),
            Form::Object(entries) => entries.iter().all(|entry| entry.value.is_literal()),
            Form::Reference(_) | Form::Computed { .. } => false,
            _ => true,
        }
    }

    pub fn references(&self) -> Vec<&Reference> {
        match &self.form {
            Form::List(items) => items.iter().flat_map(Self::references).collect(),
            Form::Object(entries) => entries.iter().flat_map(|entry| entry.value.references()).collect(),
            Form::Reference(reference) => vec![reference],
            Form::Computed { references, .. } => references.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// Whether it could give this value. A part that is not literal, or that the plan does not show, could be anything.
    pub fn could_be(&self, value: Value) -> bool {
        if value.is_unknown() || value.is_hidden() {
            return true;
        }
        match &self.form {
            Form::Reference(_) | Form::Computed { .. } => true,
            Form::Null => value.is_zero(),
            Form::List(items) => {
                let planned = value.items();
                items.len() == planned.len() && items.iter().zip(planned).all(|(item, own)| item.could_be(*own))
            }
            Form::Object(entries) => {
                let agrees = |entry: &Argument| entry.value.could_be(value.get(&entry.name));
                value.entries().len() <= entries.len() && entries.iter().all(agrees)
            }
            _ => is_same_text(self.text().unwrap_or_default(), value.str()),
        }
    }
}

fn is_same_text(written: &str, planned: &str) -> bool {
    if written == planned {
        return true;
    }
    if let (Ok(a), Ok(b)) = (written.parse::<f64>(), planned.parse::<f64>()) {
        return a == b;
    }
    // Terraform strips a heredoc's indentation.
    written.contains('\n') && written.split_whitespace().eq(planned.split_whitespace())
}
