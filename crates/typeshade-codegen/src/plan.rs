//! Compiles kernel functions, compute entries and plain functions to plans.

use typeshade_analysis::pipeline::Analysis;
use typeshade_ir::plan::Plan;
use typeshade_ir::{FunctionId, Module};

use crate::{Fp64Flavor, Options, Shader};

#[derive(Clone, Copy, Debug, Default)]
pub struct PlanOptions {
    pub fp64_flavor: Fp64Flavor,
    /// Whether kernel functions also get what fusing needs.
    pub fuses: bool,
}

/// The plans of every exported kernel function and every compute entry of a program with no errors.
pub fn plans(_analysis: &Analysis, _options: PlanOptions) -> Vec<Plan> {
    todo!()
}

/// The author's module with the entries of its kernel loops added, and the WGSL of that.
#[derive(Clone, Debug)]
pub struct OneModule {
    pub module: Module,
    pub shader: Shader,
}

/// One valid module for a whole file or, under [`crate::Scope::Function`], for one function of any kind. A comment
/// says why a kernel function stays on the CPU.
pub fn wgsl(_analysis: &Analysis, _options: &Options) -> OneModule {
    let _: Option<FunctionId> = None;
    todo!()
}
