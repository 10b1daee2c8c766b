//! One shader's text: its header, its declarations and its functions. The caller adds `main`.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use typeshade_analysis::Effects;
use typeshade_ir::fold::{self, Folder};
use typeshade_ir::{
    BuiltinClass, Expr, ExprKind, Function, FunctionId, Global, GlobalId, GlobalKind, Module, Node, OrderedMap,
    Passing, Type, reserved,
};

use super::memory::{Memories, is_given};
use super::{Binding, BindingKind, Override, Shader};
use crate::Mapping;
use crate::names::{Language, Names};
use crate::writer::Writer;

/// GLSL ES 3.00 lets no function of a shader have the name of one of its own.
const PREDECLARED: &str = "abs acos acosh all any asin asinh atan atanh ceil clamp cos cosh cross dFdx dFdy degrees \
    determinant distance dot equal exp exp2 faceforward floatBitsToInt floatBitsToUint floor fract fwidth greaterThan \
    greaterThanEqual intBitsToFloat inverse inversesqrt isinf isnan length lessThan lessThanEqual log log2 main \
    matrixCompMult max min mix mod modf normalize not notEqual outerProduct packHalf2x16 packSnorm2x16 packUnorm2x16 \
    pow radians reflect refract round roundEven sign sin sinh smoothstep sqrt step tan tanh texelFetch \
    texelFetchOffset texture textureGrad textureGradOffset textureLod textureLodOffset textureOffset textureProj \
    textureProjGrad textureProjGradOffset textureProjLod textureProjLodOffset textureProjOffset textureSize transpose \
    trunc uintBitsToFloat unpackHalf2x16 unpackSnorm2x16 unpackUnorm2x16 defined";

/// Every name that starts with `ts_` is the compiler's.
const GLSL: Language<'static> = Language {
    is_letter: |c| c.is_ascii_alphanumeric() || c == '_',
    is_reserved: |name| reserved::in_glsl(name) || name.starts_with("ts_") || name.starts_with("GL_"),
    is_predeclared: &|name| PREDECLARED.split(' ').any(|word| word == name),
    methods: &["length"],
};

pub(crate) struct Printer<'m> {
    pub out: Writer,
    pub(super) module: &'m Module,
    pub(super) memories: &'m Memories,
    pub(super) effects: Effects,
    pub(super) folder: Folder<'m>,
    pub(super) names: Names<'static>,
    /// Those of the function that is being printed.
    pub(super) locals: Vec<SmolStr>,
    /// The types and helpers that the text needs, by name or signature, each after those that it needs.
    pub(super) needed: OrderedMap<String, String>,
    /// The module variables whose first value GLSL does not take as a constant.
    late: Vec<String>,
    bindings: Vec<Binding>,
}

/// `ts_word_name`, which is legal whatever `name` starts with.
pub(super) fn derived(word: &str, name: &str) -> String {
    match name.strip_prefix('_') {
        Some(rest) => format!("ts_{word}_0{rest}"),
        None => format!("ts_{word}_{name}"),
    }
}

impl<'m> Printer<'m> {
    /// `module` has been through [`super::legalize`], and its buffers are `memories`.
    pub fn new(module: &'m Module, memories: &'m Memories) -> Self {
        Self {
            out: Writer::default(),
            module,
            memories,
            effects: Effects::of(module),
            folder: Folder::new(module),
            names: Names::of(module, GLSL),
            locals: Vec::new(),
            needed: OrderedMap::default(),
            late: Vec::new(),
            bindings: Vec::new(),
        }
    }

    pub fn global_name(&self, id: GlobalId) -> &SmolStr {
        if is_given(id, &self.module[id].name) { &self.module[id].name } else { self.names.global(id) }
    }

    pub fn function_name(&self, id: FunctionId) -> &SmolStr {
        self.names.function(id)
    }

    /// Writes lines as they are, with the polyfills that they name.
    pub fn verbatim(&mut self, text: &str) {
        self.need_polyfills_of(text);
        text.lines().for_each(|line| if line.is_empty() { self.out.gap() } else { self.out.line(line) });
    }

    /// Writes every global and every function.
    pub fn declarations(&mut self) {
        let module = self.module;
        let samplers = samplers(module);
        for (&id, global) in module.globals.iter().filter(|(id, global)| !is_given(**id, &global.name)) {
            let mark = self.out.start(global.origin);
            self.global(id, global, &samplers);
            self.out.end(mark);
        }
        for id in self.effects.order().to_vec() {
            self.out.gap();
            self.function(id, &module[id]);
        }
        self.out.gap();
    }

    /// Starts `main`, and gives the module variables their first values.
    pub fn open_main(&mut self) {
        self.out.open("void main()");
        std::mem::take(&mut self.late).into_iter().for_each(|line| self.out.line(line));
    }

    /// For a shader whose `main` is the host's: what it must call first, if anything.
    pub(super) fn start_function(&mut self) {
        if !self.late.is_empty() {
            self.verbatim(&format!("// Call this first.\nvoid ts_start() {{\n  {}\n}}", self.late.join("\n  ")));
        }
    }

    fn global(&mut self, id: GlobalId, global: &Global, samplers: &FxHashMap<GlobalId, GlobalId>) {
        let name = self.names.global(id).clone();
        let kind = match &global.kind {
            _ if let Some(memory) = self.memories.get(&id) => {
                self.verbatim(&memory.declaration(&name));
                let Some(kind) = memory.binding(&name) else { return };
                kind
            }
            GlobalKind::Constant(init) => return self.variable("const ", &name, init),
            GlobalKind::Private(init) => {
                let zero = Expr::zero(global.ty.clone(), global.origin);
                return self.variable("", &name, init.as_ref().unwrap_or(&zero));
            }
            GlobalKind::Override(_) => return,
            GlobalKind::Uniform(_) => {
                let (block, ty) = (derived("block", &name), self.ty(&global.ty));
                self.out.line(format_args!("layout(std140) uniform {block} {{ {ty} {name}; }};"));
                BindingKind::Block { block }
            }
            GlobalKind::Handle(_) if matches!(global.ty, Type::Sampler { .. }) => {
                let sampled = self.module.globals.keys().filter(|texture| samplers.get(texture) == Some(&id));
                BindingKind::Sampler { textures: sampled.map(|&texture| self.names.global(texture).clone()).collect() }
            }
            GlobalKind::Handle(_) => {
                let ty = self.ty(&global.ty);
                self.out.line(format_args!("uniform {ty} {name};"));
                BindingKind::Texture
            }
            GlobalKind::Storage(..) | GlobalKind::Workgroup => unreachable!("a buffer has become a memory"),
        };
        self.bindings.push(Binding { global: id, name, resource: None, kind });
    }

    fn variable(&mut self, qualifier: &str, name: &str, init: &Expr) {
        let folded = self.folder.value(init).map(|value| fold::to_expr(&value, &init.ty, init.origin));
        let (ty, value) = (self.ty(&init.ty), self.text(folded.as_ref().unwrap_or(init)));
        // An initializer may call no function of the shader, and only helpers are named so.
        if value.contains("ts_zero") || folded.is_none() {
            self.out.line(format_args!("{ty} {name};"));
            self.late.push(format!("{name} = {value};"));
        } else {
            self.out.line(format_args!("{qualifier}{ty} {name} = {value};"));
        }
    }

    fn function(&mut self, id: FunctionId, function: &Function) {
        self.locals = self.names.locals(function);
        let mut params = Vec::new();
        for param in function.params.iter().filter(|it| !matches!(function[it.local].ty, Type::Sampler { .. })) {
            // `out` would lose what the function leaves unassigned.
            let qualifier = if matches!(param.passing, Passing::InOut | Passing::Out) { "inout " } else { "" };
            let ty = self.ty(&function[param.local].ty);
            params.push(format!("{qualifier}{ty} {}", self.locals[param.local.0 as usize]));
        }
        let (mark, result) = (self.out.start(function.extent), self.ty(&function.result));
        self.out.open(format_args!("{result} {}({})", self.names.function(id), params.join(", ")));
        self.block(function, &function.body);
        self.out.close();
        self.out.end(mark);
    }

    /// Puts the header before all that was written. `comment` says what the shader is.
    pub fn finish(mut self, comment: &str) -> Shader {
        let mut head = Writer::default();
        head.line("#version 300 es");
        head.comment(comment);
        head.line("precision highp float;");
        head.line("precision highp int;");
        let mut overrides = Vec::new();
        for (&id, global) in &self.module.globals {
            let GlobalKind::Override(default) = global.kind else { continue };
            let (name, ty) = (self.names.global(id).clone(), self.ty(&global.ty));
            let (chosen, default) = (derived("chosen", &name), super::expr::literal(default));
            head.gap();
            let mark = head.start(global.origin);
            // Left as a macro, it would also replace each field, lane and local of its name.
            head.line(format_args!("#ifndef {name}\n#define {name} {default}\n#endif"));
            head.line(format_args!("const {ty} {chosen} = {ty}({name});\n#undef {name}"));
            head.line(format_args!("const {ty} {name} = {chosen};"));
            head.end(mark);
            overrides.push(Override { name: global.name.clone(), r#macro: name });
        }
        let (mut source, mut mappings) = head.finish();
        self.needed.values().for_each(|text| _ = write!(source, "\n{}\n", text.trim_end()));
        source.push('\n');
        let (body, own) = self.out.finish();
        mappings.extend(own.iter().map(|it| Mapping { generated: it.generated.shifted(source.len() as u32), ..*it }));
        Shader { source: source + &body, mappings, bindings: self.bindings, overrides }
    }
}

/// The sampler through which each texture is first read. GLSL has one object for the two.
fn samplers(module: &Module) -> FxHashMap<GlobalId, GlobalId> {
    let mut samplers = FxHashMap::default();
    for function in module.functions.values() {
        function.walk(&mut |node| {
            if let Node::Expr(Expr { kind: ExprKind::Builtin(builtin, args), .. }) = node
                && builtin.class() == BuiltinClass::Texture
                && let [texture, sampler @ Expr { ty: Type::Sampler { .. }, .. }, ..] = &args[..]
                && let (ExprKind::Global(texture), ExprKind::Global(sampler)) = (&texture.kind, &sampler.kind)
            {
                samplers.entry(*texture).or_insert(*sampler);
            }
        });
    }
    samplers
}
