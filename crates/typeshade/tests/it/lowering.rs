//! The core IR as it is lowered and linked, before any analysis.

use std::sync::Arc;

use typeshade_compiler::Tier;
use typeshade_ir::{GlobalKind, Module};
use typeshade_link::{Linked, Program};
use typeshade_sema::{Database, stdlib};

use crate::support::{check, check_files, with_directive};

fn parse(source: &str) -> Arc<typeshade_syntax::SourceFile> {
    Arc::new(typeshade_syntax::parse(with_directive(source).into()))
}

/// The first file is the root. Each can import any other as `./STEM`.
fn link_files(files: &[(&str, &str)]) -> Linked {
    let mut db = Database::default();
    let ids: Vec<_> = files.iter().map(|(stem, source)| db.add_file((*stem).into(), parse(source), false)).collect();
    for &id in &ids {
        db.set_imports(
            id,
            files.iter().zip(&ids).map(|((stem, _), &id)| (format!("./{stem}").into(), Ok(id))).collect(),
        );
    }
    typeshade_link::whole(&db, Program::new(ids[0], None)).clone()
}

#[track_caller]
fn module_of(files: &[(&str, &str)]) -> Module {
    let program = link_files(files);
    assert!(!program.diagnostics.iter().any(|it| it.is_error()), "{:#?}", program.diagnostics);
    program.module
}

#[track_caller]
fn lower(source: &str) -> Module {
    module_of(&[("main", source)])
}

fn function_names(module: &Module) -> Vec<&str> {
    module.functions.values().map(|function| function.name.as_str()).collect()
}

fn slots(module: &Module) -> Vec<(&str, u32, u32)> {
    let slot = |global: &typeshade_ir::Global| global.slot().map(|slot| (slot.group, slot.binding));
    module
        .globals
        .values()
        .filter_map(|it| slot(it).map(|(group, binding)| (it.name.as_str(), group, binding)))
        .collect()
}

#[test]
fn classes_become_functions_of_the_concrete_class() {
    insta::assert_snapshot!(lower(
        "abstract class Shape {
           constructor(public size: f32) {}
           abstract area(): f32;
           get label(): f32 { return this.area() + 1.; }
         }
         class Square extends Shape {
           turns: i32 = 4;
           constructor(size: f32) { super(size * 2.); }
           area(): f32 { return this.size * this.size; }
         }
         export function f(x: f32): f32 { return new Square(x).label; }"
    ));
}

#[test]
fn closures_take_their_captures_and_callees_are_copied() {
    insta::assert_snapshot!(lower(
        "function twice(f: (x: f32) => f32, x: f32): f32 { return f(f(x)); }
         export function f(k: f32): f32 {
           const scale = (x: f32): f32 => x * k;
           return twice(scale, 1.);
         }"
    ));
}

#[test]
fn methods_of_a_kernel_array_are_top_level_reductions() {
    insta::assert_snapshot!(lower(
        "export function f(xs: array<f32>): f32 {
           const first = xs.findIndex((x) => x > 0.);
           return xs.every((x) => x < 9.) ? xs.reduce((total, x, i) => total + x * f32(i), 0.) : f32(first);
         }"
    ));
}

#[test]
fn a_later_file_gives_up_a_name_and_follows_the_slots_of_the_root() {
    let module = module_of(&[
        (
            "main",
            r#"import { fog } from "./fog-kit";
               declare const first: uniform<f32>;
               function hash(x: f32): f32 { return x; }
               export function f(): f32 { return hash(fog(first)) + sin(first); }
               declare const unused: uniform<f32>;"#,
        ),
        (
            "fog-kit",
            "declare const unreached: uniform<f32>;
             declare const density: uniform<f32>;
             function hash(x: f32): f32 { return x * density; }
             function sin(x: f32): f32 { return x; }
             export function fog(x: f32): f32 { return hash(sin(x)); }
             @compute export function entry() { const x = unreached; }",
        ),
    ]);
    assert_eq!(function_names(&module), ["hash", "f", "fog_kit_hash", "fog_kit_sin", "fog"]);
    assert_eq!(slots(&module), [("first", 0, 0), ("unused", 0, 1), ("density", 0, 2)]);
    assert!(module.entries.is_empty());
}

#[test]
fn an_alias_compiles_its_target_as_the_root() {
    let module = module_of(&[
        ("alias", r#"export * from "./again";"#),
        ("again", r#"export * from "./real";"#),
        ("real", "declare const unused: uniform<f32>; function private_one() {} @compute function main() {}"),
    ]);
    assert_eq!(function_names(&module), ["private_one", "main"]);
    assert_eq!((slots(&module), module.entries.len()), (vec![("unused", 0, 0)], 1));
}

#[test]
fn a_named_slot_moves_the_counter_and_cannot_be_shared() {
    let module = lower("const a = uniform<f32>(3); declare const b: uniform<f32>; const c = uniform<f32>(1, 0);");
    assert_eq!(slots(&module), [("a", 0, 3), ("b", 0, 4), ("c", 1, 0)]);
    assert_eq!(check("declare const a: uniform<f32>; const b = uniform<f32>(0);").rules(), ["duplicate-name"]);
}

#[test]
fn a_static_is_a_variable_only_in_a_program_that_writes_it() {
    let library = ("library", "export class Tuning { static gain: f32 = 1.; }");
    let is_variable = |body: &str| {
        let main =
            format!(r#"import {{ Tuning }} from "./library"; function f(): f32 {{ {body} return Tuning.gain; }}"#);
        matches!(module_of(&[("main", &main), library]).globals[0].kind, GlobalKind::Private(_))
    };
    assert!(is_variable("Tuning.gain = 2.;"));
    assert!(!is_variable(""));
}

#[test]
fn constants_of_two_files_cannot_need_each_other() {
    let checked = check_files(&[
        ("a.shade.ts", &with_directive(r#"import { B } from "./b.shade.ts"; export const A: f32 = B + 1.;"#)),
        ("b.shade.ts", &with_directive(r#"import { A } from "./a.shade.ts"; export const B: f32 = A + 1.;"#)),
    ]);
    assert_eq!(checked.rules(), ["invalid-constant"]);
}

#[test]
fn a_generic_that_grows_its_own_argument_is_one_error() {
    let checked = check(
        "function grow<T>(x: T): f32 { return grow<T | undefined>(x) + wrap(x); }
         function wrap<T>(x: T): f32 { return 1.; }
         export function f(): f32 { return grow(1.); }",
    );
    assert_eq!(checked.rules(), ["recursion"], "{}", checked.render());
}

#[test]
fn an_error_of_an_inherited_body_counts_once_a_function_reaches_it() {
    let classes = "class Base { size(): f32 { return 1.; } area(): f32 { return this.size() * 2.; } }
                   class Odd extends Base { size(): i32 { return 1; } unused(): f32 { return this.area(); } }";
    check(classes).assert_clean().wgsl();
    let reached = check(&format!("{classes} export function f(): f32 {{ return new Odd().unused(); }}"));
    assert_eq!(reached.rules(), ["type-mismatch"], "{}", reached.render());
}

#[test]
fn the_built_in_modules_have_no_finding_and_run_on_a_gpu() {
    for (specifier, source) in stdlib::MODULES {
        let checked = check_files(&[("main.shade.ts", source)]);
        assert_eq!(checked.render(), "", "{specifier}");
        let analysis = checked.analysis();
        for kernel in analysis.module.functions.values().filter(|function| function.is_kernel()) {
            assert!(checked.verdicts(&kernel.name).runs(Tier::WebGpu), "{specifier}: {}", kernel.name);
        }
    }
}
