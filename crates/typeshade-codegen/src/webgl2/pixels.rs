//! The loops of a kernel function, as shaders in which a pixel is one word of a buffer.

use std::sync::Arc;

use typeshade_analysis::Effects;
use typeshade_ir::build::{Builder, Operand, assign, either, evaluate, generated, when};
use typeshade_ir::layout::{self, Space};
use typeshade_ir::{
    Access, BinaryOp, Expr, ExprKind, FunctionId, Global, GlobalId, GlobalKind, Length, Module, Slot, Type, fingerprint,
};

use super::FLAVOR;
use super::format::{Fold, Redraw};
use crate::glsl::memory::{Memory, given};
use crate::glsl::words::in_words;
use crate::glsl::{self, Printer, Shader};
use crate::plan::draft::{Iterations, TreeLevel, global_of};

/// The slots in one block of a reduction's tree.
pub(super) const BLOCK: u32 = 256;

const OUTPUT: GlobalId = GlobalId(0x6e_0001);
const SLOTS: GlobalId = GlobalId(0x6e_0002);

/// The draw that gives the array which a loop writes, if it writes one.
pub(super) fn elements(module: &Module, name: &str, iterations: &Iterations) -> Option<Redraw> {
    let (target, step) = (written_array(module, iterations)?, iterations.step);
    let mut pixel = Pixel::new(module, "draw_element");
    let (code, stride) = (&mut pixel.code, step.unsigned_abs() as u32);
    // Unsigned arithmetic wraps, so an element before the start is far past the end.
    let start = iterations.start.clone().convert(Type::U32);
    let distance = if step > 0 { (&pixel.at).minus(start) } else { start.minus(&pixel.at) };
    let number = code.constant("k", distance.clone().over(stride));
    let mut runs = (&number).below(&iterations.count);
    if stride > 1 {
        runs = runs.op(BinaryOp::And, distance.op(BinaryOp::Remainder, stride).equals(0));
    }
    code.push(when(runs, [evaluate(iterations.iteration.call([number]))]));
    let shader =
        pixel.print(Some(target), &format!("`{name}`: a pixel for each element of `{}`.", module[target].name));
    Some(Redraw::of(shader, target))
}

/// The draws that fold each block of a level into one slot. The first level's slots come from `iterations`.
pub(super) fn fold(module: &Module, name: &str, level: &TreeLevel, iterations: Option<&Iterations>) -> Fold {
    let slot = &level.identity.ty;
    let mut slots = Pixel::new(module, "draw_slot");
    let (place, output) = slots.output(slot);
    let first = slots.uniform("ts_first_block");
    let number = slots.code.constant("number", first.times(BLOCK).plus(place));
    let value = match (iterations, &level.input) {
        (Some(iterations), _) => iterations.iteration.call([number.clone()]),
        (None, input) => (&level.results).element(input.clone().unwrap_or(0.expr()).plus(&number)),
    };
    slots.code.push(either(number.below(&level.count), [assign(&output, value)], [assign(&output, &level.identity)]));
    slots.own = iterations.and_then(|it| written_array(module, it));

    let mut halve = Pixel::new(module, "draw_half");
    let (number, output) = halve.output(slot);
    let (half, before) = (halve.uniform("ts_half"), halve.buffer(SLOTS, "slots", slot));
    let left = halve.code.constant("left", (&number).plus((&number).over(&half).times(&half)));
    halve.code.push(assign(output, level.combine.call([(&before).element(&left), before.element(left.plus(half))])));

    Fold {
        slots: slots.print(None, &format!("`{name}`: the slots of one level of a reduction, in blocks of {BLOCK}.")),
        halve: halve.print(None, &format!("`{name}`: folds the upper half of each block onto the lower.")),
        totals: totals(module, name, level),
        words: words_of(slot),
    }
}

/// The draw that puts the folded blocks among the results of all levels.
fn totals(module: &Module, name: &str, level: &TreeLevel) -> Redraw {
    let slot = &level.identity.ty;
    let mut pixel = Pixel::new(module, "draw_total");
    let (number, output) = pixel.output(slot);
    let folded = pixel.buffer(SLOTS, "slots", slot);
    let [first, blocks] = ["ts_first_block", "ts_blocks"].map(|name| pixel.uniform(name));
    let in_level = pixel.code.constant("in_level", (&number).minus(&level.output));
    let block = pixel.code.constant("block", (&in_level).minus(first));
    let is_new = (&block).below(blocks).op(BinaryOp::And, in_level.below((&level.count).over_rounding_up(BLOCK)));
    pixel.code.push(assign(output, is_new.choose(folded.element(block), (&level.results).element(number))));
    Redraw::of(pixel.print(None, &format!("`{name}`: keeps the total of each block.")), global_of(&level.results))
}

fn written_array(module: &Module, iterations: &Iterations) -> Option<GlobalId> {
    let effects = Effects::of(module);
    let mut written = effects[iterations.iteration.id].written_globals().map(|used| used.id);
    written.find(|&id| matches!(module[id].kind, GlobalKind::Storage(..)))
}

fn words_of(slot: &Type) -> u32 {
    in_words(layout::stride(slot, Space::Storage))
}

impl Redraw {
    fn of(shader: Shader, target: GlobalId) -> Self {
        let target = shader.bindings.iter().position(|it| it.global == target).expect("a map reads its target");
        Self { shader, target }
    }
}

/// The function that one pixel runs, while it is being written.
struct Pixel {
    module: Module,
    code: Builder,
    /// The pixel's number.
    at: Expr,
    /// The array that an iteration writes, when this draw does not give it.
    own: Option<GlobalId>,
    uniforms: Vec<&'static str>,
}

impl Pixel {
    fn new(module: &Module, name: &str) -> Self {
        let mut code = Builder::new(name, Type::Void);
        let at = code.param("pixel", Type::U32);
        Self { module: module.clone(), code, at, own: None, uniforms: Vec::new() }
    }

    /// A `u32` that the driver sets.
    fn uniform(&mut self, name: &'static str) -> Expr {
        self.uniforms.push(name);
        given(&mut self.module, name, Type::U32)
    }

    fn buffer(&mut self, id: GlobalId, name: &str, element: &Type) -> Expr {
        let ty = Type::array(element.clone(), Length::Runtime);
        let kind = GlobalKind::Storage(Slot::default(), Access::ReadWrite);
        let global = Global::generated(name, ty.clone(), kind);
        self.module.globals.insert(id, Arc::new(global));
        generated(ExprKind::Global(id), ty)
    }

    /// For a draw that gives an array of `slot`: the number of the pixel's slot, and that slot.
    fn output(&mut self, slot: &Type) -> (Expr, Expr) {
        let number = self.code.constant("k", (&self.at).over(words_of(slot)));
        (number.clone(), self.buffer(OUTPUT, "output", slot).element(number))
    }

    /// The pixel takes its word of `array`, or with none, its word of the output.
    fn print(mut self, array: Option<GlobalId>, comment: &str) -> Shader {
        let id = FunctionId(fingerprint(&"pixel"));
        self.module.functions.insert(id, Arc::new(self.code.finish()));
        let mut module = glsl::legalize(&self.module, &[id], FLAVOR);
        let mut memories = glsl::lower_read_only(&mut module);
        let own = array.or(self.own).map(|own| (own, Memory::Own));
        memories.extend([(OUTPUT, Memory::Output), (SLOTS, Memory::Slots)].into_iter().chain(own));

        let mut printer = Printer::new(&module, &memories);
        printer.out.line("out uint ts_output;");
        self.uniforms.iter().for_each(|name| printer.out.line(format_args!("uniform uint {name};")));
        printer.declarations();
        printer.open_main();
        printer.verbatim(&format!("{}(ts_pixel());", printer.function_name(id)));
        if let Some(array) = array {
            printer.verbatim(&format!("ts_output = {}(ts_pixel());", printer.loader(array)));
        }
        printer.out.close();
        printer.finish(comment)
    }
}
