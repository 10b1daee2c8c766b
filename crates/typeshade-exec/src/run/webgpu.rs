//! A call on the GPU.

use std::sync::OnceLock;
use std::time::Instant;

use typeshade_codegen::plan::{PlanOptions, compile_functions};

use super::call::Call;
use super::{ConsoleLine, ErrorKind, Frame, Outcome, Request, RunError, Tier, Times, Written};
use crate::gpu::{Argument, Gpu, Launch};
use crate::table::Table;

/// The GPU, opened when it is first asked for.
#[derive(Default)]
pub struct Device(OnceLock<Result<Gpu, RunError>>);

impl Device {
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }

    fn gpu(&self) -> Result<&Gpu, RunError> {
        self.0.get_or_init(Gpu::open).as_ref().map_err(RunError::clone)
    }

    pub fn name(&self) -> Result<&str, RunError> {
        self.gpu().map(Gpu::name)
    }

    pub fn draw(&self, frame: &Frame, request: &Request) -> Result<Vec<u8>, RunError> {
        let options = PlanOptions { fp64_flavor: request.fp64_flavor, ..PlanOptions::default() };
        let entries = frame.scene.entries().map(|entry| (entry.stage.name().into(), entry.function));
        let plans = compile_functions(frame.analysis, entries, options).plans;
        self.gpu()?.draw(frame, &Vec::from_iter(plans.into_iter().map(|(_, plan)| plan)))
    }

    /// With `may_decline`, it fails a call that the CPU would run faster.
    pub fn run(&self, call: &Call, request: &Request, may_decline: bool) -> Result<Outcome<Written>, RunError> {
        let (signature, analysis) = (&call.signature, call.signature.analysis);
        let options = PlanOptions { fp64_flavor: request.fp64_flavor, ..PlanOptions::default() };
        let compiled = compile_functions(analysis, [(signature.name.clone(), signature.function)], options);
        let plan = &compiled.plans[0].1;
        if let Some(reason) = &plan.reason {
            let origin = analysis.kernels.get(&signature.function).and_then(|it| Some(it.obstacle()?.at));
            return Err(RunError { origin, ..RunError::new(ErrorKind::Unsupported, reason) });
        }
        let gpu = self.gpu()?;
        let arguments: Vec<Argument> = call.arguments.iter().cloned().map(Argument::Value).collect();
        let constants = call.constants.iter().map(|&(id, value)| (analysis.module[id].name.clone(), value.as_f64()));
        let launch =
            Launch { workgroups: call.workgroups, constants: constants.collect(), may_decline, tuning: request.tuning };
        let new_table = || Table::new(&compiled, plan, call.limits.clone());
        // These come first, since a GPU lowers its clock while the host converts long results.
        let repeated = (request.repeat > 1).then(|| gpu.time(&mut new_table(), &arguments, &launch, request.repeat));
        let (repeated, mut table, start) = (repeated.transpose()?.unwrap_or_default(), new_table(), Instant::now());
        let finished = gpu.run(&mut table, &arguments, &launch)?;
        let times = Times::median(&repeated).unwrap_or(Times { total: start.elapsed(), gpu: finished.gpu_time });
        Ok(Outcome {
            tier: Tier::WebGpu,
            adapter: Some(gpu.name().to_owned()),
            dispatches: finished.dispatches,
            width: finished.width,
            result: signature.result_to_json(&finished.result, &finished.arguments, &finished.pushed),
            written: signature.written(&finished.arguments),
            pushed: signature.pushed(&finished.pushed),
            console: table.take_console().into_iter().map(ConsoleLine::from).collect(),
            passed_over: Vec::new(),
            times,
        })
    }
}
