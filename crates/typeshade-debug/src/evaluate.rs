//! Expressions in the dialect, about a call that has stopped.
//!
//! An expression becomes a function at the end of the call's file, which takes the variables that it names. So the
//! compiler gives it its meaning, and it can use all that the file declares or imports. It works on copies.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use typeshade_compiler::{Analysis, FileId};
use typeshade_exec::interpret::{ConsoleArgument, Interpreter, Limits};
use typeshade_ir::value::Value;
use typeshade_ir::{Field, FunctionId, GlobalId, HostShape, Length, Type};
use typeshade_syntax::{TokenKind, tokens};

use crate::program::Program;
use crate::variables::Variable;

const FUNCTION: &str = "debuggedExpression";
const THIS: &str = "debuggedThis";

/// Nothing else can stop an expression that never ends.
const MOST_STEPS: u64 = 1_000_000;

/// What an expression can see.
pub struct Surroundings<'s> {
    pub file: FileId,
    pub locals: Vec<Variable>,
    pub globals: Vec<(GlobalId, Variable)>,
    pub program: &'s Program,
}

type Compiled = Result<(Arc<Analysis>, FunctionId), String>;

/// A condition is compiled once, and runs at each hit.
#[derive(Default)]
pub struct Evaluator(FxHashMap<(FileId, String), Compiled>);

impl Evaluator {
    pub fn evaluate(&mut self, around: &Surroundings<'_>, expression: &str) -> Result<Variable, String> {
        let words: Vec<&str> = tokens(expression).map(|token| token.range.slice(expression)).collect();
        if let Some(found) = follow_path(around, &words) {
            return Ok(found);
        }
        let is_named = |local: &&Variable| {
            (0..words.len()).any(|at| words[at] == local.name && (at == 0 || !matches!(words[at - 1], "." | "?.")))
        };
        let used: Vec<&Variable> = around.locals.iter().filter(is_named).collect();
        // The file may have no name for a type, and a class may hide a field. Plain shapes have neither trouble.
        let by_name = self.compile(around, source(expression, &used, &mut |it, _| it.type_name()));
        let by_shape = || source(expression, &used, &mut |it, declarations| shape(&it.ty, declarations));
        let (analysis, function) = by_name.or_else(|error| self.compile(around, by_shape()).or(Err(error)))?;

        let limits = Limits { steps: Some(MOST_STEPS), cancel: None };
        let mut interpreter = Interpreter::new(&analysis.module, limits);
        let globals = around.globals.iter().map(|(id, global)| (*id, global.value.clone()));
        let arguments = used.iter().map(|variable| variable.value.clone()).collect();
        interpreter.call_among(globals.collect(), function, arguments).map_err(|error| error.message)?;
        match interpreter.take_console().pop().and_then(|mut event| event.arguments.pop()) {
            Some(ConsoleArgument::Value(value, ty)) => Ok(Variable::new(expression, value, &ty, &HostShape::Plain)),
            Some(ConsoleArgument::Label(text)) => {
                Ok(Variable::new(expression, 0_u32.into(), &Type::U32, &HostShape::Key([text].into())))
            }
            None => Ok(Variable::new(expression, Value::Void, &Type::Void, &HostShape::Plain)),
        }
    }

    /// A log message, with each `{expression}` replaced by its value.
    pub fn interpolate(&mut self, around: &Surroundings<'_>, message: &str) -> String {
        let (mut text, mut rest) = (String::new(), message);
        while let Some((before, opened)) = rest.split_once('{')
            && let Some((expression, after)) = opened.split_once('}')
        {
            text += before;
            text += &self.evaluate(around, expression).map_or_else(|error| format!("<{error}>"), |it| it.line());
            rest = after;
        }
        text + rest
    }

    fn compile(&mut self, around: &Surroundings<'_>, added: String) -> Compiled {
        let (project, file) = (&around.program.project, around.file);
        let compile = |(_, added): &(FileId, String)| {
            let snapshot = project.with_texts(&[(file, format!("{}\n;{added}", project.text(file)))]);
            let failed = || "this is no expression".to_owned();
            if let Some(error) = snapshot.program_errors(file).into_iter().next() {
                return Err(error.message);
            }
            let analysis = snapshot.analysis(file).ok_or_else(failed)?;
            let function =
                analysis.module.functions.iter().find(|(_, it)| it.display_name == FUNCTION).ok_or_else(failed)?;
            Ok((analysis.clone(), *function.0))
        };
        self.0.entry((file, added)).or_insert_with_key(compile).clone()
    }
}

/// A variable and its fields, which have the author's shapes, and may be what no function can log.
fn follow_path(around: &Surroundings<'_>, words: &[&str]) -> Option<Variable> {
    let (name, mut rest) = words.split_first()?;
    let mut variables = around.locals.iter().chain(around.globals.iter().map(|(_, global)| global));
    let mut found = variables.find(|variable| variable.name == *name)?.clone();
    while !rest.is_empty() {
        (found, rest) = match rest {
            [".", name, rest @ ..] if !matches!(found.ty, Type::Array(_)) || found.shape != HostShape::Plain => {
                ((0..found.part_count()).filter_map(|at| found.part(at)).find(|part| part.name == *name)?, rest)
            }
            ["[", index, "]", rest @ ..] if matches!(found.ty, Type::Array(_)) => {
                (found.part(index.parse().ok()?)?, rest)
            }
            _ => return None,
        };
    }
    Some(found)
}

/// `spell` gives the type of a variable, and may add declarations.
fn source(
    expression: &str,
    used: &[&Variable],
    spell: &mut dyn FnMut(&Variable, &mut Vec<String>) -> String,
) -> String {
    let renamed = |name: &str| if name == "this" { THIS.to_owned() } else { name.to_owned() };
    let mut declarations = Vec::new();
    let params: Vec<String> =
        used.iter().map(|it| format!("{}: {}", renamed(&it.name), spell(it, &mut declarations))).collect();
    let mut code = expression.trim_end().trim_end_matches(';').to_owned();
    for token in Vec::from_iter(tokens(&code)).into_iter().rev() {
        if token.kind == TokenKind::Word && token.range.slice(&code) == "this" {
            code.replace_range(token.range.start as usize..token.range.end as usize, THIS);
        }
    }
    let (declarations, params) = (declarations.concat(), params.join(", "));
    format!("{declarations}export function {FUNCTION}({params}): void {{\nconsole.log({code}\n);\n}}\n")
}

fn shape(ty: &Type, declarations: &mut Vec<String>) -> String {
    match ty {
        Type::Array(array) if let Length::Fixed(length) = array.length => {
            format!("array<{}, {length}>", shape(&array.element, declarations))
        }
        Type::Array(array) => format!("array<{}>", shape(&array.element, declarations)),
        Type::Struct(strukt) => {
            let field =
                |field: &Field| format!("{}: {};", field.name.replace('#', "_"), shape(&field.ty, declarations));
            let fields: String = strukt.fields.iter().map(field).collect();
            let name = format!("Debugged{}", declarations.len());
            declarations.push(format!("interface {name} {{ {fields} }}\n"));
            name
        }
        _ => ty.to_string(),
    }
}
