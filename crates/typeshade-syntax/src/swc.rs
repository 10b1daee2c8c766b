//! Runs swc, and sorts its errors by what they mean for the tree.

use swc_common::{BytePos, Span, Spanned};
use swc_ecma_ast::{Expr, ModuleItem};
use swc_ecma_parser::error::{Error, SyntaxError};
use swc_ecma_parser::{Lexer, Parser, StringInput, Syntax, TsSyntax};
use typeshade_diagnostics::{Diagnostic, Rule, TextRange};

use crate::{Token, TokenKind};

/// A text that swc could read.
pub(crate) struct Tree {
    pub statements: Vec<ModuleItem>,
    /// Errors that leave the tree as the author meant it, such as a `const` with no value.
    pub errors: Vec<Diagnostic<TextRange>>,
}

/// Parses `text`, or gives the first error after which the tree cannot be trusted.
pub(crate) fn parse(text: &str) -> Result<Tree, Error> {
    let Some(unexported) = without_tentative_exports(text) else { return parse_as_written(text) };
    let errors = parse_as_written(&unexported)?.errors;
    Ok(Tree { errors, ..parse_as_written(text)? })
}

/// swc reads `export interface` and its kin on trial. It drops their errors, or blames the `export` for them, so they
/// are looked for in a text where that word is blank.
fn without_tentative_exports(text: &str) -> Option<String> {
    const EXPORT: &str = "export";
    let mut unexported: Option<String> = None;
    for (start, _) in text.match_indices(EXPORT) {
        let (before, after) = (&text[..start], &text[start + EXPORT.len()..]);
        if !after.starts_with(char::is_whitespace) || before.ends_with(|it: char| it.is_alphanumeric() || it == '.') {
            continue;
        }
        let mut following = crate::tokens(after);
        let is_tentative = match following.next_code().map(|token| token.range.slice(after)) {
            Some("interface" | "enum" | "namespace" | "module" | "abstract") => true,
            // `export type { A }` declares nothing.
            Some("type") => following.next_code().is_some_and(|name| name.kind == TokenKind::Word),
            _ => false,
        };
        if is_tentative {
            let unexported = unexported.get_or_insert_with(|| text.to_owned());
            unexported.replace_range(start..start + EXPORT.len(), &" ".repeat(EXPORT.len()));
        }
    }
    unexported
}

/// swc misses an open comment that follows whatever it has read on trial, such as an arrow function.
fn open_comment(text: &str) -> Option<Error> {
    // Searching forwards is much the faster, and most texts end here.
    if !text.contains("/*") || text.rfind("/*").is_some_and(|last| text[last + 2..].contains("*/")) {
        return None;
    }
    let is_open = |token: &Token| token.kind == TokenKind::Unterminated && token.range.slice(text).starts_with("/*");
    let range = crate::tokens(text).find(is_open)?.range;
    let span = Span::new(BytePos(range.start + 1), BytePos(range.end + 1));
    Some(Error::new(span, SyntaxError::UnterminatedBlockComment))
}

fn parse_as_written(text: &str) -> Result<Tree, Error> {
    let mut parser = parser(text, 0);
    let result = parser.parse_typescript_module();
    let (structural, others): (Vec<_>, Vec<_>) = parser.take_errors().into_iter().partition(is_structural);
    let (statements, fatal) = match result {
        Ok(module) => (module.body, None),
        Err(error) => (Vec::new(), Some(error)),
    };
    if let Some(first) = structural.into_iter().chain(fatal).min_by_key(|error| position(error, text)) {
        return Err(first);
    }
    if let Some(error) = open_comment(text) {
        return Err(error);
    }
    let mut errors: Vec<_> = others.iter().filter(|it| !is_reported_later(it)).map(|it| describe(it, text)).collect();
    errors.dedup_by_key(|error| error.at.start);
    Ok(Tree { statements, errors })
}

/// Parses the expression that starts at `offset`.
pub(crate) fn parse_expression(text: &str, offset: u32) -> Option<Box<Expr>> {
    parser(text, offset).parse_expr().ok()
}

fn parser(text: &str, offset: u32) -> Parser<Lexer<'_>> {
    let syntax = Syntax::Typescript(TsSyntax { decorators: true, ..TsSyntax::default() });
    let input = StringInput::new(&text[offset as usize..], BytePos(offset + 1), BytePos(text.len() as u32 + 1));
    Parser::new(syntax, input, None)
}

/// swc counts bytes from 1.
#[inline]
pub(crate) fn range(span: Span) -> TextRange {
    TextRange::new(span.lo.0.saturating_sub(1), span.hi.0.saturating_sub(1))
}

/// Where swc stopped understanding the text.
pub(crate) fn position(error: &Error, text: &str) -> u32 {
    match error.kind() {
        SyntaxError::Eof => text.len() as u32,
        SyntaxError::WithLabel { inner, .. } => position(inner, text),
        _ => text.floor_char_boundary(range(error.span()).start as usize) as u32,
    }
}

pub(crate) fn is_structural(error: &Error) -> bool {
    use SyntaxError::*;
    match error.kind() {
        // A `let` read as a name is the next statement, swallowed by an unfinished one.
        InvalidIdentInStrict(name) => name == "let",
        Eof | Expected(..) | Unexpected { .. } | UnexpectedTokenWithSuggestions { .. } | WithLabel { .. } => true,
        ExpectedIdent | ExpectedSemi | ExpectedSemiForExprStmt { .. } | InvalidExpr | InvalidPat => true,
        UnterminatedBlockComment | UnterminatedStrLit | UnterminatedRegExp | UnterminatedTpl => true,
        UnexpectedChar { .. } | IdentAfterNum | ExpectedDigit { .. } | NumLitTerminatedWithExp => true,
        TS1003 | TS1005 | TS1109 | TS1110 | TS1123 | NonTopLevelImportExport => true,
        _ => false,
    }
}

/// Whether the dialect has a code of its own for the mistake, or allows it.
fn is_reported_later(error: &Error) -> bool {
    use SyntaxError::*;
    match error.kind() {
        // Jumps and labels.
        TS1105 | TS1107 | TS1114 | DuplicateLabel(_) | ReturnNotAllowed => true,
        // Signatures.
        TS1014 | TS1015 | TS1047 | TS1048 | TS2371 | TsRequiredAfterOptional | IllegalLanguageModeDirective => true,
        // Classes.
        TS1183 | TS1244 | TS1245 | TS1267 | DuplicateConstructor | InvalidSuper | InvalidSuperCall => true,
        // Names.
        TS1100 | EvalAndArgumentsInStrict | InvalidIdentInStrict(_) | ArgumentsInClassField => true,
        // Forms that are refused whole.
        TS1102 | TS2410 | TS2491 | TS2703 | WithInStrict | AwaitInFunction | AwaitForStmt => true,
        _ => false,
    }
}

/// An error of swc in plain words.
pub(crate) fn describe(error: &Error, text: &str) -> Diagnostic<TextRange> {
    use SyntaxError::*;
    let start = position(error, text);
    let token = crate::tokens(&text[start as usize..]).next_code().map(|token| token.range.shifted(start));
    let at = token.unwrap_or(TextRange::empty(start));
    let (message, help) = match error.kind() {
        TS2406 | NotSimpleAssign | InvalidAssignTarget => {
            let mut diagnostic = Diagnostic::new(Rule::AssignTarget, range(error.span()), "this cannot be assigned");
            diagnostic.help("assign to a name, or to its fields and elements");
            return diagnostic;
        }
        ConstDeclarationsRequireInitialization => {
            ("a `const` needs a value".to_owned(), Some("give it one with `=`, or declare it with `let`"))
        }
        UnaryInExp { .. } => ("a sign before `**` is ambiguous".to_owned(), Some("write `-(a ** b)` or `(-a) ** b`")),
        NullishCoalescingWithLogicalOp => {
            ("`??` cannot be mixed with `&&` or `||`".to_owned(), Some("put parentheses around one of them"))
        }
        LegacyOctal | LegacyDecimal | TS1085 => {
            ("a number cannot start with `0`".to_owned(), Some("remove the zero, or write `0o17` for octal"))
        }
        _ if is_structural(error) && token.is_none() => ("the code ends too early".to_owned(), None),
        _ if is_structural(error) => (format!("unexpected `{}`", excerpt(at.slice(text))), None),
        other => (plain(&other.msg()), None),
    };
    Diagnostic { help: help.map(str::to_owned), ..Diagnostic::new(Rule::Syntax, at, message) }
}

/// The start of a token, short enough for a message.
pub(crate) fn excerpt(token: &str) -> &str {
    let line = token.lines().next().unwrap_or_default();
    &line[..line.floor_char_boundary(40)]
}

fn plain(message: &str) -> String {
    let mut message = message.trim_end_matches('.').replace('\'', "`");
    if let Some(initial) = message.get_mut(..1) {
        initial.make_ascii_lowercase();
    }
    message
}
