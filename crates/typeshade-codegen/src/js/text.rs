//! JavaScript expressions as text, with only the parentheses that they need or that help a reader.

use std::fmt::{self, Display};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Conditional,
    Or,
    And,
    Bits,
    Comparison,
    Sum,
    Product,
    Unary,
    Call,
    /// A name or an unsigned number, which may be written twice.
    Word,
}

#[derive(Clone, Debug)]
pub struct Js {
    text: String,
    precedence: Precedence,
}

impl Display for Js {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Js {
    pub fn word(text: impl Display) -> Self {
        Self { text: text.to_string(), precedence: Precedence::Word }
    }

    /// Text that binds as tightly as a call.
    pub fn tight(text: impl Into<String>) -> Self {
        Self { text: text.into(), precedence: Precedence::Call }
    }

    pub fn number(value: f64) -> Self {
        let magnitude = value.abs();
        let digits = Self::word(match magnitude {
            _ if magnitude.is_nan() => return Self::word("NaN"),
            f64::INFINITY => "Infinity".to_owned(),
            0.0 | 1e-6..1e16 => magnitude.to_string(),
            _ => format!("{magnitude:e}"),
        });
        if value.is_sign_negative() { digits.prefixed("-") } else { digits }
    }

    pub fn call(callee: impl Display, arguments: impl IntoIterator<Item = impl Display>) -> Self {
        Self::tight(format!("{callee}({})", listed(arguments)))
    }

    pub fn list(parts: impl IntoIterator<Item = impl Display>) -> Self {
        Self::tight(format!("[{}]", listed(parts)))
    }

    pub fn object<'k>(fields: impl IntoIterator<Item = (&'k str, Self)>) -> Self {
        let fields = join(fields.into_iter().map(|(name, value)| match key(name) {
            key if key == value.text => key,
            key => format!("{key}: {value}"),
        }));
        Self::tight(if fields.is_empty() { "{}".to_owned() } else { format!("{{ {fields} }}") })
    }

    pub fn choice(condition: &Self, then: &Self, otherwise: &Self) -> Self {
        let text = format!("{} ? {} : {otherwise}", condition.over(Precedence::Or), then.over(Precedence::Or));
        Self { text, precedence: Precedence::Conditional }
    }

    pub fn is_word(&self) -> bool {
        self.precedence == Precedence::Word
    }

    pub fn prefixed(&self, operator: &str) -> Self {
        Self { text: format!("{operator}{}", self.over(Precedence::Call)), precedence: Precedence::Unary }
    }

    pub fn infix(&self, operator: &str, right: &Self) -> Self {
        use Precedence::{And, Bits, Comparison, Or, Product, Sum, Unary};
        let (precedence, left_least, right_least) = match operator {
            "||" => (Or, Or, And),
            "&&" => (And, And, Comparison),
            "+" | "-" => (Sum, Sum, Product),
            "*" | "/" | "%" => (Product, Product, Unary),
            "&" | "|" | "^" | "<<" | ">>" | ">>>" => (Bits, Unary, Unary),
            _ => (Comparison, Sum, Sum),
        };
        Self { text: format!("{} {operator} {}", self.over(left_least), right.over(right_least)), precedence }
    }

    pub fn at(&self, index: impl Display) -> Self {
        Self::tight(format!("{}[{index}]", self.over(Precedence::Call)))
    }

    pub fn member(&self, name: &str) -> Self {
        if is_name(name) {
            Self::tight(format!("{}.{name}", self.over(Precedence::Call)))
        } else {
            self.at(quote(name))
        }
    }

    pub fn method(&self, name: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::call(self.member(name), arguments)
    }

    pub fn or_else(&self, fallback: &Self) -> Self {
        Self::tight(format!("({self} ?? {fallback})"))
    }

    fn over(&self, least: Precedence) -> String {
        if self.precedence < least { format!("({self})") } else { self.text.clone() }
    }
}

/// `code` where a `{` would start a block: as a statement, or as the body of an arrow.
pub fn unblocked(code: impl Display) -> String {
    let code = code.to_string();
    if code.starts_with('{') { format!("({code})") } else { code }
}

pub fn join(parts: impl IntoIterator<Item = impl Display>) -> String {
    parts.into_iter().map(|part| part.to_string()).collect::<Vec<_>>().join(", ")
}

/// A bundler may read the module as TypeScript, where `a < b, c > (d)` is a call with type arguments.
fn listed(parts: impl IntoIterator<Item = impl Display>) -> String {
    let parts: Vec<String> = parts.into_iter().map(|part| part.to_string()).collect();
    let may_close = parts.iter().skip(1).any(|part| part.contains(" > ("));
    join(parts.into_iter().map(|part| if may_close && part.contains(" < ") { format!("({part})") } else { part }))
}

pub fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// A name in an object literal. Written plainly, `__proto__` would set the prototype.
pub fn key(name: &str) -> String {
    if name == "__proto__" { format!("[{}]", quote(name)) } else { property(name) }
}

/// A name in a type, or in a list of exports.
pub fn property(name: &str) -> String {
    if is_name(name) { name.to_owned() } else { quote(name) }
}

/// Whether it can follow a dot.
pub fn is_name(name: &str) -> bool {
    let is_start = |c: char| c == '_' || c == '$' || (c.is_alphabetic() && !('\u{24b6}'..='\u{24e9}').contains(&c));
    name.starts_with(is_start) && name.chars().all(|c| is_start(c) || c.is_ascii_digit())
}

#[rustfmt::skip]
pub fn is_reserved(name: &str) -> bool {
    matches!(
        name,
        "arguments" | "await" | "break" | "case" | "catch" | "class" | "const" | "continue" | "debugger" | "default"
            | "delete" | "do" | "else" | "enum" | "eval" | "export" | "extends" | "false" | "finally" | "for"
            | "function" | "if" | "implements" | "import" | "in" | "instanceof" | "interface" | "let" | "new" | "null"
            | "package" | "private" | "protected" | "public" | "return" | "static" | "super" | "switch" | "this"
            | "throw" | "true" | "try" | "typeof" | "var" | "void" | "while" | "with" | "yield"
    )
}
