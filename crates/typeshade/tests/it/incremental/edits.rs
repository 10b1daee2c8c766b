//! Random edits across several files, after each of which every answer must be that of a fresh project.

use std::sync::Arc;

use fastrand::Rng;
use typeshade_compiler::{CheckOptions, Database, FileId, MemoryFiles, Project};
use typeshade_diagnostics::Diagnostic;
use typeshade_disk::{Disk, find_shaders};
use typeshade_link::Program;

use crate::support::{repository, with_directive};

/// What makes a result depend on another file, or on the whole program.
const FILES: [&str; 3] = [
    r#"
import { Counter, Cell, SIZE, apply, both, twice, blur, tint } from "./1.shade.ts";
import * as base from "./2.shade.ts";
export * from "./2.shade.ts";

let total = 0;

const WIDTH: u32 = SIZE + base.STEP;

function cell(x: f32) {
  return { heat: x, mass: 2. };
}

export function warm(cells: array<Cell>, k: f32) {
  for (let i: u32 = 0; i < cells.length; i++) {
    cells[i].heat = apply((x) => twice(x) * k, cells[i].heat) / f32(WIDTH);
  }
}

export function count(): u32 {
  total += 1;
  return Counter.next() + total;
}

export function merged(): f32 {
  const one = cell(1.);
  both(one, one);
  return one.heat;
}

@fragment
export function draw(@builtin("position") at: vec4): vec4 {
  if (tint.x > 0.) {
    return blur(at.xy);
  }
  return vec4(base.Shapes.area(2.));
}
"#,
    r#"
import { STEP, Kind, half } from "./2.shade.ts";

export declare const tint: uniform<vec4>;

export const SIZE: u32 = STEP * 2;

export interface Cell {
  heat: f32;
  mass: f32;
}

export class Counter {
  static calls: u32 = 0;
  static next(): u32 {
    Counter.calls += u32(Kind.Large);
    return Counter.calls;
  }
}

export function twice<T>(x: T): T {
  return x + x;
}

export function apply(f: (x: f32) => f32, x: f32): f32 {
  return f(half(x));
}

export function both(a: Cell, b: Cell) {
  a.heat = 3.;
  b.mass = b.mass + 1.;
}

export function blur(at: vec2): vec4 {
  return tint * dpdx(at.x);
}
"#,
    r#"
export const STEP: u32 = 4;

const HALF: f32 = 0.5;

export enum Kind {
  Small,
  Large,
}

export namespace Shapes {
  const PI = 3.;
  export function area(r: f32) {
    return PI * half(r);
  }
}

export function half(x: f32): f32 {
  return x * HALF;
}

function spare(x: f32, y: f32 = HALF): f32 {
  return x - y;
}

export { spare as extra };

export function last(xs: array<f32>, out: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i += 1) {
    out[i / STEP] = half(xs[i]);
  }
}
"#,
];

/// `TYPESHADE_EDITS` multiplies it, for a long run.
fn edit_count(usual: usize) -> usize {
    usual * std::env::var("TYPESHADE_EDITS").map_or(1, |factor| factor.parse().unwrap())
}

#[test]
fn after_edits_of_files_that_use_each_other() {
    let texts = FILES.map(with_directive);
    let mut session = Session::new(&texts);
    assert!(!session.project.check(&session.files, &CheckOptions::default()).has_errors());
    session.edit_and_compare(edit_count(400), &mut Rng::with_seed(1));
}

#[test]
fn after_edits_of_the_fixtures() {
    let folders = ["abstraction", "kernels", "checker", "lowering", "gpu"]
        .map(|name| repository().join("test-fixtures").join(name));
    let mut paths = find_shaders(&mut Project::new(Arc::new(Disk)), &folders).files;
    assert!(paths.len() > 40);
    let mut random = Rng::with_seed(1);
    random.shuffle(&mut paths);
    for pair in paths.chunks_exact(2).take(edit_count(25)) {
        let barrel = with_directive("\nexport * from './1.shade.ts';\n\nexport * from './2.shade.ts';\n");
        let [first, second] = [&pair[0], &pair[1]].map(|path| std::fs::read_to_string(path).unwrap());
        Session::new(&[barrel, first, second]).edit_and_compare(6, &mut random);
    }
}

struct Session {
    project: Project,
    files: Vec<FileId>,
    originals: Vec<String>,
    texts: Vec<String>,
}

impl Session {
    fn new(texts: &[String]) -> Self {
        let project = Project::with_database(Arc::new(MemoryFiles::default()), Database::for_editor(None));
        let mut session = Self { project, files: Vec::new(), originals: texts.to_vec(), texts: texts.to_vec() };
        session.save();
        session
    }

    fn save(&mut self) {
        let save = |(n, text): (usize, &String)| self.project.set_text(format!("{n}.shade.ts"), text.as_str());
        self.files = self.texts.iter().enumerate().map(save).collect();
    }

    fn edit_and_compare(&mut self, edits: usize, random: &mut Rng) {
        for _ in 0..edits {
            self.edit(random);
            self.save();
            // A file that is not asked about stays stale over several edits.
            self.files.iter().filter(|_| random.u8(..3) > 0).for_each(|&file| self.compare(file));
        }
    }

    fn edit(&mut self, random: &mut Rng) {
        let (file, other) = (random.usize(..self.texts.len()), random.usize(..self.texts.len()));
        let separator = if random.bool() { "\n" } else { "\n\n" };
        let mut parts: Vec<&str> = self.texts[file].split(separator).collect();
        let (here, there) = (random.usize(..parts.len()).max(1).min(parts.len() - 1), random.usize(..parts.len()));
        let borrowed = random.choice(self.originals[other].split(separator).collect::<Vec<_>>()).unwrap();
        match random.u8(..10) {
            0 => _ = parts.remove(here),
            1 => parts.swap(here, there.max(1).min(here)),
            2 => parts.insert(here, borrowed),
            3 => parts.insert(here, "  // A comment."),
            4..=6 => return self.texts[file] = with_another_word(&self.texts[file], random),
            7 => return self.texts[file].clone_from(&self.originals[file]),
            _ => return self.texts.clone_from(&self.originals),
        }
        self.texts[file] = parts.join(separator);
    }

    fn compare(&self, file: FileId) {
        let (fresh, options, texts) =
            (self.project.with_texts(&[]), CheckOptions::default(), self.texts.join("\n----\n"));
        let findings = self.project.findings(file, &options);
        assert!(findings.iter().all(|finding| !finding.message.contains("compiler failed")), "{findings:?} in {texts}");
        assert_eq!(findings, fresh.findings(file, &options), "{texts}");
        assert!(self.project.analysis(file).unwrap() == fresh.analysis(file).unwrap(), "{texts}");

        // Leaving out what is not notable loses no finding.
        let program = Program::new(file, None);
        let errors = |all: &[Diagnostic]| {
            let mut errors: Vec<_> =
                all.iter().filter(|it| it.is_error()).map(|it| (it.at, it.message.clone())).collect();
            errors.sort();
            errors
        };
        let (pruned, whole) = (typeshade_link::check(fresh.db(), program), typeshade_link::whole(fresh.db(), program));
        assert_eq!(errors(&pruned.of_source), errors(&whole.diagnostics), "{texts}");
    }
}

/// Replaces a name by another of the text, or a number by another.
fn with_another_word(text: &str, random: &mut Rng) -> String {
    let is_keyword =
        |word: &str| ["export", "function", "return", "const", "let", "for", "import", "from"].contains(&word);
    let words = typeshade_syntax::tokens(text).filter(|token| !token.is_comment()).map(|token| token.range);
    let words: Vec<_> = words.filter(|word| word.slice(text).starts_with(char::is_alphanumeric)).collect();
    let words: Vec<_> = words.into_iter().filter(|word| !is_keyword(word.slice(text))).collect();
    let (Some(old), Some(new)) = (random.choice(&words), random.choice(&words)) else { return text.to_owned() };
    let is_number = old.slice(text).starts_with(char::is_numeric);
    let new = if is_number { ["0", "1", "7"][random.usize(..3)] } else { new.slice(text) };
    format!("{}{new}{}", &text[..old.start as usize], &text[old.end as usize..])
}
