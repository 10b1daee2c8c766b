//! Stands for the GPU in a build without the `gpu` feature.

use super::call::Call;
use super::{ErrorKind, Frame, Outcome, Request, RunError, Written};

#[derive(Default)]
pub struct Device;

impl Device {
    pub const fn new() -> Self {
        Self
    }

    pub fn name(&self) -> Result<&str, RunError> {
        Err(absent())
    }

    pub fn run(&self, _: &Call, _: &Request, _: bool) -> Result<Outcome<Written>, RunError> {
        Err(absent())
    }

    pub fn draw(&self, _: &Frame, _: &Request) -> Result<Vec<u8>, RunError> {
        Err(absent())
    }
}

fn absent() -> RunError {
    RunError::new(ErrorKind::Unavailable, "this typeshade was built without its `gpu` feature")
}
