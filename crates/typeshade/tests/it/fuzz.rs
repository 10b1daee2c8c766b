//! A mutating fuzzer of the whole compiler, seeded from the fixtures. docs/limits.md says how to run it for long.

mod mutate;
mod oracle;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use typeshade_compiler::{Project, threads};
use typeshade_disk::{Disk, find_shaders};

use self::oracle::{Fault, Verdict, judge};
use crate::support::{check, repository};

/// Larger inputs cost more time than they repay.
const MAX_INPUT: usize = 3000;
const MAX_CORPUS: usize = 4000;

#[test]
fn mutants_of_the_example_find_no_fault() {
    let mut fuzzer = Fuzzer::new(&[repository().join("examples")], 1);
    threads::on_big_stack(|| (0..150).for_each(|_| fuzzer.step(|_| {})));
    assert!(fuzzer.clean > 10 && fuzzer.faults.is_empty(), "{}", fuzzer.report());
}

#[test]
#[ignore = "runs for TYPESHADE_FUZZ_SECONDS"]
fn campaign() {
    let setting = |name: &str| std::env::var(name).ok().map(|value| value.parse::<u64>().expect(name));
    let seed = setting("TYPESHADE_FUZZ_SEED").unwrap_or_else(|| fastrand::u64(..));
    let end = Instant::now() + Duration::from_secs(setting("TYPESHADE_FUZZ_SECONDS").unwrap_or(60));
    let mut folders = vec![repository().join("test-fixtures")];
    folders.extend(std::env::var_os("TYPESHADE_FUZZ_CORPUS").iter().flat_map(std::env::split_paths));
    // What is left here after a hang or a stack overflow is its cause.
    let current = std::env::temp_dir().join("typeshade-fuzz.shade.ts");
    let mut fuzzer = Fuzzer::new(&folders, seed);
    threads::on_big_stack(|| {
        while Instant::now() < end {
            fuzzer.step(|input| std::fs::write(&current, input).unwrap());
        }
    });
    println!("seed {seed}: {}", fuzzer.report());
    assert!(fuzzer.faults.is_empty());
}

struct Fuzzer {
    random: Rng,
    /// The seeds, and after them mutants with no error.
    corpus: Vec<String>,
    seeds: usize,
    inputs: usize,
    clean: usize,
    /// For each kind of fault: how often it was met, and the first one with its input, made small.
    faults: BTreeMap<String, (usize, Fault, String)>,
}

impl Fuzzer {
    fn new(folders: &[PathBuf], seed: u64) -> Self {
        let files = find_shaders(&mut Project::new(Arc::new(Disk)), folders).files;
        let texts = files.iter().map(|path| std::fs::read_to_string(path).unwrap());
        let texts =
            texts.filter(|text| typeshade_syntax::has_directive(text)).map(|text| mutate::without_comments(&text));
        let corpus: Vec<String> = texts.flat_map(|text| [without_errors(&text), text]).collect();
        Self { random: Rng::with_seed(seed), seeds: corpus.len(), corpus, inputs: 0, clean: 0, faults: BTreeMap::new() }
    }

    fn step(&mut self, announce: impl Fn(&str)) {
        let random = &mut self.random;
        let pool = if random.bool() { self.seeds } else { self.corpus.len() };
        let mut input = mutate::excerpt(&self.corpus[random.usize(..pool)], MAX_INPUT, random);
        for _ in 0..[1, 1, 1, 2, 3][random.usize(..5)] {
            input = mutate::mutate(&input, &self.corpus[random.usize(..self.seeds)], random);
        }
        announce(&input);
        self.inputs += 1;
        match judge(&input) {
            Ok(Verdict::Refused) => {}
            Ok(Verdict::Clean) => {
                self.clean += 1;
                if self.corpus.len() >= self.seeds + MAX_CORPUS {
                    self.corpus.swap_remove(random.usize(self.seeds..self.corpus.len()));
                }
                self.corpus.push(input);
            }
            Err(fault) => {
                let kind = fault.kind();
                self.faults.entry(kind.clone()).or_insert_with(|| (0, fault, shrink(input, &kind))).0 += 1;
            }
        }
    }

    fn report(&self) -> String {
        let faults =
            self.faults.values().map(|(count, fault, input)| format!("\n=== {count} times: {}\n{input}\n", fault.0));
        let summary =
            format!("{} inputs, {} with no error, {} kinds of fault\n", self.inputs, self.clean, self.faults.len());
        [summary].into_iter().chain(faults).collect()
    }
}

/// A text without its items that have errors, so that mutants of it reach the back ends.
fn without_errors(text: &str) -> String {
    let mut text = text.to_owned();
    for _ in 0..4 {
        let checked = check(&text);
        let errors = || checked.findings.iter().filter(|it| it.is_error() && it.at.file == checked.root);
        let items = checked.project.tree(checked.root).items.iter().rev().map(|placed| placed.range);
        for range in items.filter(|range| errors().any(|it| range.touches(it.at.range.start))) {
            text.replace_range(range.start as usize..range.end as usize, "");
        }
    }
    text
}

/// Removes items and statements while the fault stays.
fn shrink(mut input: String, kind: &str) -> String {
    let mut index = 0;
    while let Some(range) = mutate::removable(&input).get(index).filter(|_| kind != oracle::SLOW) {
        let smaller = [&input[..range.start], &input[range.end..]].concat();
        if judge(&smaller).is_err_and(|fault| fault.kind() == kind) { input = smaller } else { index += 1 }
    }
    input.lines().filter(|line| !line.trim().is_empty()).collect::<Vec<_>>().join("\n")
}
