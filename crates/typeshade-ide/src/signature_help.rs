//! The parameters of the call that is being written. The call is found by its tokens, since it is seldom complete.

use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{FileId, TextRange};
use typeshade_sema::Ty;
use typeshade_syntax::Token;
use typeshade_syntax::ast::ExprKind;

use crate::instances::shown_class;
use crate::item::ItemView;
use crate::occurrences::occurrence_at;
use crate::render::{self, Signature};
use crate::{Definition, Role, brackets, jsdoc, members};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SignatureHelp {
    pub signatures: Vec<Signature>,
    pub active_signature: usize,
    /// It may be past the last parameter.
    pub active_parameter: usize,
    /// Markdown, for all the signatures.
    pub documentation: Option<String>,
    /// Markdown, for each parameter of the active signature.
    pub parameter_documentation: Vec<Option<String>>,
}

/// For the innermost call around an offset. The characters `(` and `,` should trigger it.
pub fn signature_help(snapshot: &Snapshot, file: FileId, offset: u32) -> Option<SignatureHelp> {
    let text = snapshot.text(file);
    // An unfinished call may end its item before the cursor.
    let last = typeshade_syntax::tokens(text.get(..offset as usize)?).filter(|token| !token.is_comment()).last()?;
    let view = ItemView::at(snapshot, file, last.range.end)?;
    let mut code = view.code();
    code.truncate(code.partition_point(|token| token.range.end <= offset));
    let word = |at: usize| code[at].range.slice(text);
    let open = brackets::unclosed(&code, text).into_iter().rev();
    let in_statement = open.take_while(|&at| word(at) != "{" || !matches!(word(at.saturating_sub(1)), "=>" | ")"));
    in_statement.filter(|&at| word(at) == "(").find_map(|open| help_for(view, &code, open))
}

/// `code` ends at the cursor.
fn help_for(view: ItemView<'_>, code: &[Token], open: usize) -> Option<SignatureHelp> {
    let (snapshot, text) = (view.snapshot, view.snapshot.text(view.file()));
    let callee = callee(view, &code[..open])?;
    let arguments = arguments(view, code[open].range);
    let mut signatures = render::signatures(snapshot, &callee);
    if let Some(texture) = arguments.iter().find_map(|(_, ty)| if let Ty::Texture(it) = ty { Some(it) } else { None }) {
        signatures.iter_mut().filter(|_| !texture.is_array).for_each(|signature| signature.remove("layer?"));
    }

    let inside = &code[open + 1..];
    let nested =
        brackets::pairs(inside, text).into_iter().map(|(open, close)| inside[open].range.cover(inside[close].range));
    let nested: Vec<TextRange> = nested.chain(arguments.iter().map(|&(range, _)| range)).collect();
    let own = inside.iter().take(brackets::unclosed(inside, text).first().copied().unwrap_or(inside.len()));
    let commas =
        own.filter(|token| token.range.slice(text) == "," && !nested.iter().any(|it| it.contains(token.range)));
    let position = commas.count();

    let fit = |signature: &Signature| {
        let agrees = |(at, (_, ty)): &(usize, &(_, &Ty))| {
            let written = signature.param(*at).and_then(|param| param.rsplit(": ").next()).unwrap_or_default();
            written == ty.to_string() || matches!((written, ty), ("D" | "Q", _) if ty.scalar() == Ty::F64.scalar())
        };
        (
            signature.params.len() >= arguments.len().max(position + 1),
            arguments.iter().enumerate().filter(agrees).count(),
        )
    };
    let (active_signature, signature) =
        signatures.iter().enumerate().rev().max_by_key(|(_, signature)| fit(signature))?;
    let rest =
        (0..signature.params.len()).find(|&at| signature.param(at).is_some_and(|param| param.starts_with("...")));
    let active_parameter = position.min(rest.unwrap_or(position));
    let documented = documented(snapshot, callee);
    let comment = render::comment(snapshot, &documented).unwrap_or_default();
    let describe = |at| jsdoc::parameter(&comment, signature.param_name(at)?).map(str::to_owned);
    let parameter_documentation = (0..signature.params.len()).map(describe).collect();
    let documentation = render::documentation(snapshot, &documented);
    Some(SignatureHelp { signatures, active_signature, active_parameter, documentation, parameter_documentation })
}

/// What is called by a parenthesis that follows `code`.
fn callee(view: ItemView<'_>, code: &[Token]) -> Option<Definition> {
    let (snapshot, text) = (view.snapshot, view.snapshot.text(view.file()));
    let name = match code.split_last()? {
        (last, before) if last.range.slice(text) == ">" => before[..brackets::unclosed_angle(before, text)?].last()?,
        (last, _) => last,
    };
    if let keyword @ ("super" | "this") = name.range.slice(text) {
        let class = shown_class(snapshot.db(), view.class_at(name.range.start)?)?;
        return members::constructor(snapshot, &class, usize::from(keyword == "super")).map(Definition::Def);
    }
    let occurrence = occurrence_at(snapshot, view.file(), name.range.start)?;
    (occurrence.range == name.range && occurrence.role != Role::Declaration).then_some(occurrence.definition)
}

/// The range and the type of each argument that has been written after a parenthesis.
fn arguments(view: ItemView<'_>, open: TextRange) -> Vec<(TextRange, &Ty)> {
    let calls = view.item.exprs.values().filter_map(|expr| match &expr.kind {
        ExprKind::Call { callee, args, .. } | ExprKind::New { callee, args, .. } => {
            let callee = view.place(view.item[*callee].range);
            (callee.end <= open.start && view.place(expr.range).contains(open)).then_some((callee.end, args))
        }
        _ => None,
    });
    let Some(((_, args), (_, body))) = calls.max_by_key(|&(end, _)| end).zip(view.body_at(open.start)) else {
        return Vec::new();
    };
    let written = args.iter().map(|&arg| (view.place(view.item[arg].range), body.narrowed_ty(arg)));
    written.filter(|(range, _)| !range.is_empty() && range.start >= open.end).collect()
}

/// After `new`, the constructor's comment says more than the class's.
fn documented(snapshot: &Snapshot, callee: Definition) -> Definition {
    let of_constructor = || {
        let &Definition::Def(class) = &callee else { return None };
        let constructor = members::constructor(snapshot, &shown_class(snapshot.db(), class)?, 0)?;
        Some(Definition::Def(constructor)).filter(|it| render::comment(snapshot, it).is_some())
    };
    of_constructor().unwrap_or(callee)
}
