//! Submitting dispatches, timing them, and reading buffers back.

use std::time::Duration;

use wgpu::BufferUsages;

use super::bindings::Group;
use super::{Gpu, failed};
use crate::error::RunError;

pub struct Dispatch {
    pub pipeline: wgpu::ComputePipeline,
    pub groups: Vec<Group>,
    pub size: DispatchSize,
}

pub enum DispatchSize {
    Direct([u32; 3]),
    Indirect(wgpu::Buffer),
}

/// The ticks at the start and the end of one submission's dispatches.
pub struct Timestamps(wgpu::Buffer);

impl Gpu {
    pub(super) fn submit(&self, dispatches: &[Dispatch]) -> Option<Timestamps> {
        let has_clock = self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
        let queries = has_clock.then(|| self.device.create_query_set(&descriptor));
        let timestamp_writes = queries.as_ref().map(|query_set| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(0),
            end_of_pass_write_index: Some(1),
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        for dispatch in dispatches {
            pass.set_pipeline(&dispatch.pipeline);
            (0..)
                .zip(&dispatch.groups)
                .for_each(|(index, (group, offsets))| pass.set_bind_group(index, group, offsets));
            match &dispatch.size {
                &DispatchSize::Direct([x, y, z]) => pass.dispatch_workgroups(x, y, z),
                DispatchSize::Indirect(buffer) => pass.dispatch_workgroups_indirect(buffer, 0),
            }
        }
        drop(pass);
        let timestamps = queries.map(|queries| {
            let ticks = self.plain_buffer(16, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
            encoder.resolve_query_set(&queries, 0..2, &ticks, 0);
            Timestamps(ticks)
        });
        self.queue.submit([encoder.finish()]);
        timestamps
    }

    pub(super) fn elapsed(&self, timestamps: &Timestamps) -> Result<Duration, RunError> {
        let bytes = self.read(&timestamps.0, 16)?;
        let [start, end] = [0, 1].map(|index| u64::from_le_bytes(bytes.as_chunks().0[index]));
        let nanoseconds = end.saturating_sub(start) as f64 * f64::from(self.queue.get_timestamp_period());
        Ok(Duration::from_nanos(nanoseconds as u64))
    }

    pub(super) fn plain_buffer(&self, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    /// The first `size` bytes, once all that was submitted has run.
    pub(super) fn read(&self, buffer: &wgpu::Buffer, size: u64) -> Result<Vec<u8>, RunError> {
        self.read_copy(size, |encoder, copy| encoder.copy_buffer_to_buffer(buffer, 0, copy, 0, size))
    }

    /// What `fill` copies into a buffer of `size` bytes.
    pub(super) fn read_copy(
        &self,
        size: u64,
        fill: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Vec<u8>, RunError> {
        if size == 0 {
            return Ok(Vec::new());
        }
        let copy = self.plain_buffer(size, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        fill(&mut encoder, &copy);
        self.queue.submit([encoder.finish()]);
        // Another thread's wait may be the one that runs the callback.
        let (sender, receiver) = std::sync::mpsc::channel();
        copy.map_async(wgpu::MapMode::Read, .., move |outcome| _ = sender.send(outcome));
        self.wait()?;
        receiver.recv().map_err(failed)?.map_err(failed)?;
        Ok(copy.get_mapped_range(..).map_err(failed)?.to_vec())
    }

    pub(super) fn wait(&self) -> Result<(), RunError> {
        self.device.poll(wgpu::PollType::wait_indefinitely()).map(drop).map_err(failed)
    }
}
