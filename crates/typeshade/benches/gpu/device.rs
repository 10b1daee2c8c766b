//! The routines, compiled, on an open GPU.

use std::sync::Arc;
use std::time::{Duration, Instant};

use typeshade_codegen::plan::{Compiled, PlanOptions, compile};
use typeshade_compiler::{MemoryFiles, Project};
use typeshade_exec::gpu::{Argument, Finished, Gpu, Launch};
use typeshade_exec::interpret::Limits;
use typeshade_exec::table::Table;
use typeshade_ir::plan::grid;

use crate::Outcome;

const WARM_UP: Duration = Duration::from_millis(50);
pub const TIMED_RUNS: usize = 31;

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

pub struct Bench {
    pub gpu: Gpu,
    compiled: Compiled,
}

/// Medians, in microseconds.
pub struct Times {
    pub gpu: f64,
    pub whole: f64,
}

impl Bench {
    pub fn open() -> Outcome<Self> {
        let source = [include_str!("routines.shade.ts"), COPY_ENTRY].concat();
        let mut project = Project::new(Arc::new(MemoryFiles::new([("gpu.shade.ts", source.as_str())])));
        let root = project.load("gpu.shade.ts")?;
        let analysis = project.clean_analysis(root).map_err(|errors| errors[0].message.clone())?;
        let mut compiled = compile(&analysis, PlanOptions::default());
        let copy = compiled.plans.iter_mut().find(|(_, plan)| plan.name == "copy").and_then(|it| it.1.gpu.as_mut());
        copy.ok_or("the copy has no plan")?.passes[0].wgsl = COPY.to_owned();
        Ok(Self { compiled, gpu: Gpu::open()? })
    }

    pub fn upload(&self, words: impl Iterator<Item = u32>) -> Outcome<Argument> {
        let bytes: Vec<u8> = words.flat_map(u32::to_le_bytes).collect();
        Ok(Argument::Resident(self.gpu.upload(&bytes, bytes.len() as u32 / 4)?))
    }

    pub fn words(&self, array: &Argument) -> Outcome<Vec<u32>> {
        let Argument::Resident(array) = array else { return Err("it is no array".into()) };
        Ok(self.gpu.download(array)?.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect())
    }

    pub fn floats(&self, array: &Argument) -> Outcome<Vec<f32>> {
        Ok(self.words(array)?.into_iter().map(f32::from_bits).collect())
    }

    pub fn run(&self, name: &str, arguments: &[Argument]) -> Outcome<Finished> {
        let (_, plan) = self.compiled.plans.iter().find(|(_, plan)| plan.name == name).ok_or("no such routine")?;
        let length = if let Argument::Resident(array) = &arguments[0] { array.length() } else { 1 };
        let [x, y] = grid(length.div_ceil(4 * 256));
        let launch = Launch { workgroups: [x, y, 1], ..Launch::default() };
        Ok(self.gpu.run(&mut Table::new(&self.compiled, plan, Limits::default()), arguments, &launch)?)
    }

    pub fn time(&self, name: &str, arguments: &[Argument]) -> Outcome<Times> {
        let (mut gpu, mut whole) = (Vec::new(), Vec::new());
        let start = Instant::now();
        while start.elapsed() < WARM_UP {
            self.run(name, arguments)?;
        }
        for _ in 0..TIMED_RUNS {
            let start = Instant::now();
            gpu.push(self.run(name, arguments)?.gpu_time.ok_or("this GPU has no timestamp queries")?);
            whole.push(start.elapsed());
        }
        let [gpu, whole] = [gpu, whole].map(|mut times| {
            times.sort();
            times[TIMED_RUNS / 2].as_secs_f64() * 1e6
        });
        Ok(Times { gpu, whole })
    }
}

pub fn expect(name: &str, is_right: bool) -> Outcome<()> {
    if is_right { Ok(()) } else { Err(format!("`{name}` gives a wrong answer").into()) }
}
