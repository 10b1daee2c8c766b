//! Textures to the device and back.

use typeshade_ir::value::{Texture, Vector};
use typeshade_ir::{Literal, Scalar, TexelFormat};
use wgpu::util::DeviceExt;
use wgpu::{TextureFormat, TextureUsages};

use super::Gpu;
use crate::error::RunError;

#[derive(Clone)]
pub struct DeviceTexture {
    pub view: wgpu::TextureView,
    texture: wgpu::Texture,
    format: TexelFormat,
}

macro_rules! same_formats {
    ($($name:ident)*) => {
        pub const fn wgpu_format(format: TexelFormat) -> TextureFormat {
            match format { $(TexelFormat::$name => TextureFormat::$name,)* }
        }
    };
}

same_formats! {
    Rgba8Unorm Rgba8Snorm Rgba8Uint Rgba8Sint Rgba16Uint Rgba16Sint Rgba16Float R32Uint R32Sint R32Float Rg32Uint
    Rg32Sint Rg32Float Rgba32Uint Rgba32Sint Rgba32Float Bgra8Unorm
}

/// The channels in the order of their bytes, and the size of each.
fn channels(format: TexelFormat) -> (&'static [usize], usize) {
    let stored = wgpu_format(format);
    let count = usize::from(stored.components());
    let order: &[usize] = if format == TexelFormat::Bgra8Unorm { &[2, 1, 0, 3] } else { &[0, 1, 2, 3] };
    (&order[..count], stored.block_copy_size(None).unwrap_or(4) as usize / count)
}

/// What 1.0 is in a byte.
fn scale(format: TexelFormat) -> f64 {
    if format == TexelFormat::Rgba8Snorm { 127.0 } else { 255.0 }
}

/// The low bytes of the word are the channel.
fn encode(format: TexelFormat, size: usize, channel: Literal) -> u32 {
    match (channel, size) {
        (Literal::F32(value), 1) => ((f64::from(value) * scale(format)).round() as i32).cast_unsigned(),
        (Literal::F32(value), 2) => half::f16::from_f32(value).to_bits().into(),
        _ => channel.word(),
    }
}

fn decode(format: TexelFormat, bytes: &[u8]) -> Literal {
    let word = bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
    let unused = 32 - 8 * bytes.len();
    let signed = (word << unused).cast_signed() >> unused;
    match (format.scalar(), bytes.len()) {
        (Scalar::I32, _) => Literal::I32(signed),
        (Scalar::F32, 1) => {
            let steps = if format == TexelFormat::Rgba8Snorm { f64::from(signed) } else { f64::from(word) };
            Literal::F32((steps / scale(format)).max(-1.0) as f32)
        }
        (Scalar::F32, 2) => Literal::F32(half::f16::from_bits(word as u16).to_f32()),
        (scalar, _) => Literal::from_word(scalar, word),
    }
}

fn descriptor(
    [width, height]: [u32; 2],
    format: TexelFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu_format(format),
        usage: usage | TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

impl Gpu {
    /// With no `storage` format it can only be loaded from, and keeps every bit of its texels.
    pub(super) fn upload_texture(&self, value: &Texture, storage: Option<TexelFormat>) -> DeviceTexture {
        let format = storage.unwrap_or(match value.texels.first().map(|texel| texel.lane(0)) {
            Some(Literal::I32(_)) => TexelFormat::Rgba32Sint,
            Some(Literal::U32(_)) => TexelFormat::Rgba32Uint,
            _ => TexelFormat::Rgba32Float,
        });
        let usage = if storage.is_some() { TextureUsages::STORAGE_BINDING } else { TextureUsages::TEXTURE_BINDING };
        self.upload_as(value, format, usage)
    }

    pub(super) fn upload_as(&self, value: &Texture, format: TexelFormat, usage: TextureUsages) -> DeviceTexture {
        let (order, size) = channels(format);
        let mut bytes = Vec::new();
        for channel in value.texels.iter().flat_map(|texel| order.iter().map(|&channel| texel.lane(channel))) {
            bytes.extend(&encode(format, size, channel).to_le_bytes()[..size]);
        }
        let descriptor = descriptor([value.width, value.height], format, usage);
        let texture = self.device.create_texture_with_data(&self.queue, &descriptor, Default::default(), &bytes);
        DeviceTexture { view: texture.create_view(&Default::default()), texture, format }
    }

    pub(super) fn render_target(&self, size: [u32; 2], format: TexelFormat) -> DeviceTexture {
        let texture = self.device.create_texture(&descriptor(size, format, TextureUsages::RENDER_ATTACHMENT));
        DeviceTexture { view: texture.create_view(&Default::default()), texture, format }
    }

    /// The texels as the format stores them, row by row.
    pub(super) fn read_texels(
        &self,
        DeviceTexture { texture, format, .. }: &DeviceTexture,
    ) -> Result<Vec<u8>, RunError> {
        let used = texture.width() * wgpu_format(*format).block_copy_size(None).unwrap_or(4);
        let row = used.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = self.read_copy(u64::from(row) * u64::from(texture.height()), |encoder, buffer| {
            let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row), rows_per_image: None };
            let target = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
        })?;
        Ok(bytes.chunks(row as usize).flat_map(|row| &row[..used as usize]).copied().collect())
    }

    pub(super) fn read_texture(&self, source: &DeviceTexture) -> Result<Texture, RunError> {
        let DeviceTexture { texture, format, .. } = source;
        let (order, size) = channels(*format);
        let texel = |bytes: &[u8]| {
            let mut texel = Vector::new([0.0, 0.0, 0.0, 1.0].map(|absent| Literal::of(format.scalar(), absent)));
            order
                .iter()
                .zip(bytes.chunks(size))
                .for_each(|(&channel, bytes)| texel.set_lane(channel, decode(*format, bytes)));
            texel
        };
        let texels = self.read_texels(source)?.chunks(order.len() * size).map(texel).collect();
        Ok(Texture { width: texture.width(), height: texture.height(), texels })
    }
}
