//! The CPU interpreter, and values as JSON.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use serde_json::{Value as Json, json};
use typeshade_compiler::Analysis;
use typeshade_exec::interpret::{Access, AccessKind, ConsoleArgument, Error, ErrorKind, Interpreter, Limits};
use typeshade_exec::json::{first_difference, from_json, sample, to_json};
use typeshade_ir::value::Value;
use typeshade_ir::{ExportKind, FunctionId, HostShape, Root, Type};

use crate::support::check;

/// A program whose export `f` is under test.
struct Program {
    analysis: Arc<Analysis>,
    id: FunctionId,
    params: Vec<(String, Type, HostShape)>,
}

impl Program {
    fn new(source: &str) -> Self {
        let checked = check(source);
        assert!(!checked.findings.iter().any(|finding| finding.is_error()), "{}", checked.render());
        let analysis = checked.analysis();
        let ExportKind::Function { id, params, .. } = analysis.module.export("f").unwrap().kind.clone() else {
            panic!()
        };
        let function = &analysis.module[id];
        let locals = function.params.iter().map(|param| &function[param.local]);
        let params = locals.zip(params).map(|(it, host)| (it.name.to_string(), it.ty.clone(), host.shape)).collect();
        Self { analysis, id, params }
    }

    fn interpreter(&self, limits: Limits) -> Interpreter<'_> {
        Interpreter::new(&self.analysis.module, limits).with_kernels(&self.analysis.kernels)
    }

    fn arguments(&self, args: &Json) -> Result<Vec<Value>, String> {
        let read = |((name, ty, shape), json): (&(String, _, _), _)| from_json(name, json, ty, shape);
        self.params
            .iter()
            .zip(args.as_array().unwrap())
            .map(read)
            .collect::<Result<_, _>>()
            .map_err(|it| it.to_string())
    }

    /// The result, and the arguments afterwards.
    fn call(&self, args: Json) -> Result<(Value, Json), Error> {
        let returned = self.interpreter(Limits::default()).call(self.id, self.arguments(&args).unwrap())?;
        let after =
            returned.arguments.iter().zip(&self.params).map(|(value, (_, ty, shape))| to_json(value, ty, shape));
        Ok((returned.result, after.collect()))
    }
}

/// The order of a reduction, written as the dialect states it.
fn tree_sum(mut values: Vec<f32>) -> f32 {
    loop {
        let fold = |block: &[f32]| {
            let mut slots = [0.0; 256];
            slots[..block.len()].copy_from_slice(block);
            for stride in [128, 64, 32, 16, 8, 4, 2, 1] {
                (0..stride).for_each(|at| slots[at] += slots[at + stride]);
            }
            slots[0]
        };
        values = values.chunks(256).map(fold).collect();
        if let [total] = values[..] {
            return total;
        }
    }
}

fn uneven_floats(random: &mut fastrand::Rng, count: usize) -> Vec<f32> {
    (0..count).map(|_| (random.f32() - 0.5) * 2_f32.powi(random.i32(0..20))).collect()
}

#[test]
fn a_proved_reduction_folds_by_the_tree_at_every_level() {
    let program = Program::new(
        "export function f(xs: array<f32>): f32 { let s = 0.1; for (const x of xs) { if (x > 9.) continue; s += x; } return s; }",
    );
    let mut random = fastrand::Rng::with_seed(1);
    for count in [1, 5, 256, 257, 1000, 65_536, 65_537] {
        let xs = uneven_floats(&mut random, count);
        let expected = 0.1 + tree_sum(xs.iter().map(|&x| if x > 9.0 { 0.0 } else { x }).collect());
        assert_eq!(program.call(json!([xs])).unwrap().0, expected.into(), "{count} values");
    }
    assert_eq!(program.call(json!([[]])).unwrap().0, 0.1_f32.into());
}

#[test]
fn a_refused_reduction_runs_left_to_right() {
    let program = Program::new(
        "export function f(xs: array<f32>): f32 { let s = 0.; for (const x of xs) { if (x < 0.) break; s += x; } return s; }",
    );
    assert_eq!(program.call(json!([[16_777_216, 1, 0, 1]])).unwrap().0, 16_777_216_f32.into());
}

#[test]
fn additions_into_a_float_array_fold_by_the_tree_for_each_element() {
    let program = Program::new(
        "export function f(bins: array<f32>, keys: array<u32>, xs: array<f32>) {
           for (let i: u32 = 0; i < xs.length; i++) bins[keys[i]] += xs[i];
         }",
    );
    let mut random = fastrand::Rng::with_seed(2);
    let xs = uneven_floats(&mut random, 700);
    let keys: Vec<u32> = (0..700).map(|at| if at == 3 { 2 } else { random.u32(0..2) }).collect();
    let share = |bin| xs.iter().zip(&keys).map(|(&x, &key)| if key == bin { x } else { 0.0 }).collect();
    let expected = [0, 1, 2, 3].map(|bin| 0.5 + tree_sum(share(bin)));
    assert_eq!(program.call(json!([[0.5, 0.5, 0.5, 0.5], keys, xs])).unwrap().1[0], json!(expected));
}

#[test]
fn pushes_past_the_capacity_are_counted() {
    let program = Program::new(
        "export function f(out: array<i32>, n: i32): u32 { for (let i = 0; i < n; i++) out.push(i); return out.length; }",
    );
    assert_eq!(program.call(json!([[9, 9, 9], 2])).unwrap(), (2_u32.into(), json!([[0, 1, 9], 2])));
    assert_eq!(program.call(json!([[9], 3])).unwrap(), (3_u32.into(), json!([[0], 3])));
}

#[test]
fn keys_compare_as_in_javascript() {
    let program =
        Program::new("export function f(seen: Set<f32>, xs: array<f32>) { for (const x of xs) seen.add(x); }");
    let after = program.call(json!([[2], ["NaN", -0.0, 2, 0, "NaN"]])).unwrap().1;
    assert_eq!(after[0].to_string(), r#"[2.0,"NaN",0.0]"#);
}

#[test]
fn a_texel_is_stored_in_its_format_and_loaded_from_the_nearest_edge() {
    let program = Program::new(
        r#"export function f(to: texture_storage_2d<"rgba8uint", "write">, from: texture_2d<f32>, w: u32) {
             for (let i: u32 = 0; i < 3; i++) textureStore(to, vec2u(i % w, i / w), vec4u(textureLoad(from, vec2u(i, 0), 0)));
           }"#,
    );
    let source = json!({ "width": 1, "height": 1, "texels": [[1, 2, 300, 4]] });
    let after = program.call(json!([{ "width": 2, "height": 1 }, source, 2])).unwrap().1;
    assert_eq!(after[0]["texels"], json!([[1, 2, 255, 4], [1, 2, 255, 4]]));
}

#[test]
fn an_endless_run_can_be_stopped() {
    let program = Program::new("export function f(x: u32): u32 { while (x > 0) { x |= 1; } return x; }");
    let stop = |limits| program.interpreter(limits).call(program.id, vec![1_u32.into()]).unwrap_err().kind;
    assert_eq!(stop(Limits { steps: Some(100), cancel: None }), ErrorKind::StepLimit);
    assert_eq!(stop(Limits { steps: None, cancel: Some(Arc::new(AtomicBool::new(true))) }), ErrorKind::Cancelled);
}

#[test]
fn invocations_that_disagree_about_a_barrier_are_an_error() {
    let mut analysis = Analysis::clone(
        &check(r#"@compute([2]) export function f(lane: builtin<"local_invocation_index">) { if (lane === 0) workgroupBarrier(); }"#)
            .analysis(),
    );
    let entry = analysis.module.entries.remove(0);
    let error = Interpreter::new(&analysis.module, Limits::default()).dispatch(&entry, [1, 1, 1]).unwrap_err();
    assert_eq!(error.message, "invocation [0, 0, 0] waits at this barrier, but [1, 0, 0] does not reach it");
}

#[test]
fn console_events_are_ordered_by_invocation() {
    let program = Program::new(
        r#"@compute([2]) export function f(id: builtin<"global_invocation_id">) {
             console.log("before", id.x); workgroupBarrier(); console.warn(id.x + 10);
           }"#,
    );
    let mut interpreter = program.interpreter(Limits::default());
    interpreter.dispatch(&program.analysis.module.entries[0], [1, 1, 1]).unwrap();
    let events = interpreter.take_console();
    let last_arguments: Vec<_> = events.iter().map(|event| event.arguments.last().unwrap().clone()).collect();
    assert_eq!(last_arguments, [0_u32, 10, 1, 11].map(|x| ConsoleArgument::Value(x.into(), Type::U32)));
    assert_eq!(events[0].arguments[0], ConsoleArgument::Label("before".into()));
}

#[test]
fn a_trace_sees_outer_places_through_calls() {
    let program = Program::new(
        "interface P { age: u32 }
         function grow(p: P) { p.age += 1; }
         export function f(ps: array<P>) { for (let i: u32 = 0; i < ps.length; i++) { let k = i; k += 1; grow(ps[k]); } }",
    );
    let arguments = program.arguments(&json!([[{ "age": 1 }, { "age": 2 }, { "age": 3 }]])).unwrap();
    let header = program.analysis.kernels[&program.id].dialect.loops[0].header;
    let (_, loops) = program.interpreter(Limits::default()).trace(program.id, arguments, &[header]).unwrap();
    let root = Root::Local(program.analysis.module[program.id].params[0].local);
    let accesses = |at| [AccessKind::Read, AccessKind::Write].map(|kind| Access { root, element: Some(at), kind });
    // The last iteration passes an element that is not there, so the callee gets a zero of its own.
    assert_eq!(loops[0].iterations, [&accesses(1)[..], &accesses(2)[..], &accesses(3)[..1]]);
}

const SHAPES: &str = r#"
    type Side = "left" | "right";
    interface Wheel { side: Side; turn: mat2; load: Record<Side, u32> }
    export function f(wheels: array<Wheel, 1>, names: Map<Side, vec2i>, exact: f64, ids: array<Side>) {
      for (let i: u32 = 0; i < ids.length; i++) ids[i] = wheels[0].side;
    }
"#;

#[test]
fn json_keeps_keys_records_and_maps() {
    let wheel = |side| json!({ "side": side, "turn": [1.0, 2.0, "-Infinity", 4.0], "load": { "left": 1, "right": 2 } });
    let names = json!([["right", [1, -2]], ["left", [3, 4]]]);
    let after = Program::new(SHAPES).call(json!([[wheel("right")], names, 0.1, [0]])).unwrap().1;
    assert_eq!(after, json!([[wheel("right")], names, 0.1, [1]]));
}

#[test]
fn bad_json_is_named_by_its_path() {
    let program = Program::new(SHAPES);
    let wheel = |key: &str, value| {
        let mut wheel = json!({ "side": "left", "turn": [1, 2, 3, 4], "load": { "left": 1, "right": 2 } });
        wheel[key] = value;
        json!([[wheel]])
    };
    for (args, message) in [
        (wheel("side", json!("up")), r#"`wheels[0].side` must be one of `"left"`, `"right"`, not `"up"`"#),
        (wheel("turn", json!([1, 2])), "`wheels[0].turn` must be a list of 4 values, not a list of 2"),
        (wheel("load", json!({ "left": 1 })), "`wheels[0].load.right` is missing"),
        (wheel("sid", json!(1)), "`wheels[0]` has no `sid`; did you mean `side`?"),
        (
            json!([wheel("side", json!("left"))[0], [["left", [1, 2.5]]]]),
            "`names[0][1][1]` must be a whole number from -2147483648 to 2147483647, not `2.5`",
        ),
    ] {
        assert_eq!(program.arguments(&args).unwrap_err(), message);
    }
}

#[test]
fn sample_arguments_fit_their_types() {
    for (name, ty, shape) in &Program::new(SHAPES).params {
        let value = sample(ty, shape);
        assert_eq!(from_json(name, &to_json(&value, ty, shape), ty, shape), Ok(value));
    }
}

#[test]
fn only_floats_may_differ_within_the_tolerance() {
    let path = |left, right| first_difference("xs", &left, &right, 1e-3).map(|difference| difference.path);
    assert_eq!(path(json!([{ "a": 1000.0 }, "NaN"]), json!([{ "a": 1000.5 }, "NaN"])), None);
    assert_eq!(path(json!([{ "a": 100_000 }]), json!([{ "a": 100_001 }])).unwrap(), "xs[0].a");
    assert_eq!(path(json!(["Infinity"]), json!([1e30])).unwrap(), "xs[0]");
    assert_eq!(path(json!(["Infinity"]), json!(["-Infinity"])).unwrap(), "xs[0]");
    assert_eq!(path(json!([1]), json!([1, 2])).unwrap(), "xs[1]");
}
