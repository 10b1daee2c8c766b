//! Times generated kernels on arrays that are already on the GPU, beside a hand-written copy, and checks their answers.
//!
//! `cargo bench -p typeshade --bench gpu [-- LENGTH]`

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use typeshade_codegen::plan::{Compiled, PlanOptions, compile};
use typeshade_compiler::{MemoryFiles, Project};
use typeshade_exec::gpu::{Argument, Finished, Gpu, Launch, Resident};
use typeshade_exec::interpret::Limits;
use typeshade_exec::table::Table;
use typeshade_ir::plan::grid;
use typeshade_ir::value::Value;

type Outcome<T> = Result<T, Box<dyn Error>>;

const DEFAULT_LENGTH: u32 = 64_000_000;
const WARM_UP_RUNS: usize = 5;
const TIMED_RUNS: usize = 31;
const BINS: usize = 256;
const FACTOR: f32 = 1.001;

/// Gives the copy its plan. [`COPY`] takes the place of its shader.
const COPY_ENTRY: &str = r#"
declare const source: storage<array<f32>>;
declare const copied: storage<array<f32>, "read_write">;
@compute([256]) export function copy() { copied[0] = source[0]; }
"#;

const COPY: &str = "
@group(0) @binding(0) var<storage, read> source: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> copied: array<vec4f>;

@compute @workgroup_size(256)
fn copy(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
  let i = id.y * grid.x * 256u + id.x;
  if (i < arrayLength(&source)) {
    copied[i] = source[i];
  }
}";

struct Bench {
    gpu: Gpu,
    compiled: Compiled,
    launch: Launch,
}

/// A call, with the fewest bytes that it must read and write.
struct Case {
    name: &'static str,
    arguments: Vec<Argument>,
    bytes: usize,
}

fn main() -> Outcome<()> {
    let length = std::env::args().skip(1).find(|it| it != "--bench").map_or(Ok(DEFAULT_LENGTH), |it| it.parse())?;
    if length == 0 || !length.is_multiple_of(4) {
        return Err("the length must be a positive multiple of 4, since the copy moves vectors".into());
    }
    let mut random = fastrand::Rng::with_seed(1);
    let xs: Vec<f32> = (0..length).map(|_| random.f32()).collect();
    let bytes: Vec<u8> = xs.iter().flat_map(|x| x.to_le_bytes()).collect();
    let kept: Vec<f32> = xs.iter().copied().filter(|&x| x < 0.5).collect();

    // An idle GPU lowers its clock. So the host's long work comes before it is opened, or after the timing.
    let [x, y] = grid(length.div_ceil(4 * 256));
    let launch = Launch { workgroups: [x, y, 1], ..Launch::default() };
    let bench = Bench { compiled: compile_kernels()?, gpu: Gpu::open()?, launch };
    let gpu = &bench.gpu;
    let (input, output) = (gpu.upload(&bytes, length)?, gpu.upload(&bytes, length)?);
    let bins = gpu.upload(&[0; 4 * BINS], BINS as u32)?;
    let [source, target, counts] = [&input, &output, &bins].map(|array| Argument::Resident(array.clone()));
    let case = |name, arguments: &[&Argument], bytes| Case {
        name,
        arguments: arguments.iter().copied().cloned().collect(),
        bytes,
    };
    let cases @ [copy, update, sum, histogram, filter] = &[
        case("copy", &[&source, &target], 2 * bytes.len()),
        case("update", &[&Argument::Value(FACTOR.into()), &target], 2 * bytes.len()),
        case("sum", &[&source], bytes.len()),
        case("histogram", &[&source, &counts], bytes.len()),
        case("filter", &[&source, &target], bytes.len() + 4 * kept.len()),
    ];
    println!("{}, {length} f32 values, the median of {TIMED_RUNS} runs\n", gpu.name());
    bench.print_times(cases)?;

    let expect = |case: &Case, is_right: &dyn Fn(Value) -> Outcome<bool>| -> Outcome<()> {
        if is_right(bench.run(case)?.result)? {
            Ok(())
        } else {
            Err(format!("`{}` gives a wrong answer", case.name).into())
        }
    };
    expect(copy, &|_| Ok(gpu.download(&output)? == bytes))?;
    expect(update, &|_| Ok(floats(gpu, &output)?.into_iter().eq(xs.iter().map(|x| x * FACTOR))))?;
    expect(sum, &|result| Ok(result == tree_sum(&xs).into()))?;
    let mut expected: Vec<u32> = floats(gpu, &bins)?.into_iter().map(f32::to_bits).collect();
    xs.iter().for_each(|x| expected[(x * BINS as f32) as usize] += 1);
    expect(histogram, &|_| Ok(floats(gpu, &bins)?.into_iter().map(f32::to_bits).eq(expected.iter().copied())))?;
    expect(filter, &|result| Ok(result == (kept.len() as u32).into() && floats(gpu, &output)?.starts_with(&kept)))?;
    println!("\nEvery answer has the bits that the host computes.");
    Ok(())
}

fn compile_kernels() -> Outcome<Compiled> {
    let source = [include_str!("gpu.shade.ts"), COPY_ENTRY].concat();
    let mut project = Project::new(Arc::new(MemoryFiles::new([("gpu.shade.ts", source.as_str())])));
    let root = project.load("gpu.shade.ts")?;
    let analysis = project.clean_analysis(root).map_err(|errors| errors[0].message.clone())?;
    let mut compiled = compile(&analysis, PlanOptions::default());
    let copy = compiled.plans.iter_mut().find(|(_, plan)| plan.name == "copy").and_then(|(_, plan)| plan.gpu.as_mut());
    copy.ok_or("the copy has no plan")?.passes[0].wgsl = COPY.to_owned();
    Ok(compiled)
}

impl Bench {
    fn run(&self, case: &Case) -> Outcome<Finished> {
        let (_, plan) = self.compiled.plans.iter().find(|(_, plan)| plan.name == case.name).ok_or("no such kernel")?;
        Ok(self.gpu.run(&mut Table::new(&self.compiled, plan, Limits::default()), &case.arguments, &self.launch)?)
    }

    /// The cases take turns, so that a change of the clock is the same for all. The first is the limit.
    fn print_times(&self, cases: &[Case]) -> Outcome<()> {
        let mut times: Vec<Vec<Duration>> = vec![Vec::new(); cases.len()];
        for _ in 0..WARM_UP_RUNS + TIMED_RUNS {
            for (case, times) in cases.iter().zip(&mut times) {
                times.push(self.run(case)?.gpu_time.ok_or("this GPU has no timestamp queries")?);
            }
        }
        println!("| Kernel | Time | Fastest to slowest | Bandwidth | Of the copy |\n|{}", " --- |".repeat(5));
        let mut limit = None;
        for (Case { name, bytes, .. }, times) in cases.iter().zip(&mut times) {
            let times = &mut times[WARM_UP_RUNS..];
            times.sort();
            let [fastest, median, slowest] =
                [0, TIMED_RUNS / 2, TIMED_RUNS - 1].map(|at| times[at].as_secs_f64() * 1e6);
            let gigabytes = *bytes as f64 / median / 1e3;
            let share = 100.0 * gigabytes / *limit.get_or_insert(gigabytes);
            println!(
                "| {name} | {median:.0} µs | {fastest:.0} to {slowest:.0} µs | {gigabytes:.0} GB/s | {share:.0}% |"
            );
        }
        Ok(())
    }
}

fn floats(gpu: &Gpu, array: &Resident) -> Outcome<Vec<f32>> {
    Ok(gpu.download(array)?.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect())
}

/// The dialect's order: blocks of 256, each folded by halves, until one value is left.
fn tree_sum(values: &[f32]) -> f32 {
    fn from(block: &[f32], slot: usize, stride: usize) -> f32 {
        match stride {
            256 => block.get(slot).copied().unwrap_or(0.0),
            _ => from(block, slot, stride * 2) + from(block, slot + stride, stride * 2),
        }
    }
    match &values.chunks(256).map(|block| from(block, 0, 1)).collect::<Vec<_>>()[..] {
        [total] => *total,
        totals => tree_sum(totals),
    }
}
