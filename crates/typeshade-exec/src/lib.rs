//! Runs TypeShade code: the CPU interpreter and a WebGPU executor of plans.
