//! Symbols, call hierarchy, semantic tokens, folding and selection.

use typeshade_diagnostics::{Location, TextRange};

use super::fixture::with;
use crate::{
    Calls, DocumentSymbol, call_item, document_symbols, folding_ranges, incoming_calls, outgoing_calls,
    selection_ranges, semantic_tokens, workspace_symbols,
};

fn outline(symbols: &[DocumentSymbol]) -> String {
    let line = |symbol: &DocumentSymbol| {
        assert!(symbol.target.range.contains(symbol.target.name_range));
        let detail = symbol.detail.as_ref().map(|detail| format!(" {detail}")).unwrap_or_default();
        let children =
            if symbol.children.is_empty() { String::new() } else { format!(" [{}]", outline(&symbol.children)) };
        format!("{:?} {}{detail}{children}", symbol.target.kind, symbol.target.name)
    };
    symbols.iter().map(line).collect::<Vec<_>>().join("; ")
}

#[test]
fn the_outline_survives_broken_code() {
    let source = "
        import { hash32 } from 'typeshade/random';
        declare const time: uniform<f32>;
        enum E { A }
        namespace N { export class C { constructor(public x: f32) {} m() { return this.x; } } }
        function broken(a: f32): f32 {
          const b = a +
        }
        @compute export function main() { const step = () => 1.5; }";
    assert_eq!(
        with(source, |fixture| outline(&document_symbols(&fixture.project, fixture.file))),
        "Resource time uniform<f32>; Enum E [EnumMember A i32]; \
         Namespace N [Class C [Constructor constructor (x: f32); Field x f32; Method m (): f32]]; \
         Function broken (a: f32): f32; Function main @compute (): void [Function step (): f32]"
    );
}

#[test]
fn workspace_symbols_put_close_matches_first() {
    let source =
        "function spotLight() {} class Light { lit: bool } const left_height = 1;\n//- /b.shade.ts\nconst lights = 2;";
    let names = |query| {
        with(source, |it| {
            workspace_symbols(&it.project, query).iter().map(|it| it.name.to_string()).collect::<Vec<_>>()
        })
    };
    assert_eq!(names("light"), ["Light", "lights", "spotLight", "left_height"]);
    assert_eq!(names("Light.l"), ["lit"]);
}

fn summary(calls: Vec<Calls>) -> String {
    calls.iter().map(|it| format!("{}×{}", it.other.name, it.ranges.len())).collect::<Vec<_>>().join(" ")
}

#[test]
fn calls_in_both_directions() {
    let source = "
        import { leaf as l } from './leaf.shade';
        class A { constructor() { l(); } get g() { return l(); } }
        function each(f: () => f32) {}
        function top() { const inner = () => l(); l(); l(); each(l); inner(); return sin(new A().g); }
        function unused<T>(t: T) { l(); missing(l() }
        //- /leaf.shade.ts
        export function leaf() { return 1.; }";
    let at = |name: &str| source.replacen(name, &format!("$0{name}"), 1);
    assert_eq!(with(&at("leaf()"), |it| summary(it.ask(incoming_calls))), "constructor×1 g×1 inner×1 top×3 unused×2");
    assert_eq!(with(&at("top"), |it| summary(it.ask(outgoing_calls))), "leaf×3 each×1 inner×1 constructor×1 g×1");
    assert_eq!(with(&at("inner"), |it| summary(it.ask(outgoing_calls))), "leaf×1");
    assert_eq!(with(&at("constructor"), |it| summary(it.ask(incoming_calls))), "top×1");
    assert_eq!(with(&at("l();"), |it| it.ask(call_item)).unwrap().name, "leaf");
    assert_eq!(with(&at("sin"), |it| it.ask(call_item)), None);
}

#[test]
fn every_name_gets_a_token() {
    let source = "
        declare const out: storage<array<f32>, 'read_write'>;
        class P { static readonly K = 2; x: f32 }
        @compute function main(@builtin('workgroup_id') id: vec3u) {
          const x = sin(P.K);
          out[id.x] = x *
        }";
    let tokens = with(source, |fixture| {
        let all = semantic_tokens(&fixture.project, fixture.file, TextRange::new(0, u32::MAX));
        let describe = |token: &crate::SemanticToken| {
            let it = token.modifiers;
            let flags = [
                (it.is_declaration, 'd'),
                (it.is_readonly, 'r'),
                (it.is_static, 's'),
                (it.is_builtin, 'b'),
                (it.is_modified, 'm'),
            ];
            let flags: String = flags.iter().filter(|flag| flag.0).flat_map(|flag| ['.', flag.1]).collect();
            format!("{}:{:?}{flags}", fixture.text(Location { file: fixture.file, range: token.range }), token.kind)
        };
        all.iter().map(describe).collect::<Vec<_>>().join(" ")
    });
    assert_eq!(
        tokens,
        "out:Resource.d storage:BuiltinType.b array:BuiltinType.b f32:BuiltinType.b \
         P:Class.d K:Field.d.r.s x:Field.d f32:BuiltinType.b \
         compute:Decorator.b main:Function.d builtin:Decorator.b id:Parameter.d vec3u:BuiltinType.b \
         x:Variable.d.r sin:Function.b P:Class K:Field.r.s out:Resource.m id:Parameter x:Field x:Variable.r"
    );
}

#[test]
fn folds() {
    let source = "
        «import { a } from './a.shade';
        import { b } from './b.shade';»
        «// One
        // two.»

        // Alone.
        «// #region
        function f«(
          n: i32,»
        ) «{
          const broken = g(1,
          if (n > 0) «{
            n = 1;»
          } else { n = 2; }
          switch (n) «{
            «case 1:
              break;»»
          }»
        }
        // #endregion»";
    with(source, |fixture| {
        let folds = folding_ranges(&fixture.project, fixture.file);
        fixture.assert_marks(folds.iter().map(|fold| Location { file: fixture.file, range: fold.range }));
    });
}

#[test]
fn a_selection_grows_by_the_syntax() {
    let steps = with("function f(v: vec2) { return max(v.x$0y * 2, v); }", |fixture| {
        let ranges = fixture.ask(selection_ranges);
        ranges.iter().map(|&range| fixture.text(Location { file: fixture.file, range }).to_owned()).collect::<Vec<_>>()
    });
    let expected =
        ["xy", "v.xy", "v.xy * 2", "v.xy * 2, v", "(v.xy * 2, v)", "max(v.xy * 2, v)", "return max(v.xy * 2, v);"];
    assert_eq!(steps[..expected.len()], expected);
    assert_eq!(steps.len(), expected.len() + 3);
}
