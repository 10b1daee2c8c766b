//! Sampling. A texture here has one level, so no derivative has a say in it.

use typeshade_ir::value::{Texture, Value};
use typeshade_ir::{Builtin, Literal};

/// The first part of a sampler's value is a position in this list, and the second one in [`ADDRESSES`].
pub const FILTERS: [&str; 2] = ["linear", "nearest"];
pub const ADDRESSES: [&str; 3] = ["clamp", "repeat", "mirror"];

pub const fn needs_gpu(builtin: Builtin) -> bool {
    use Builtin::*;
    matches!(builtin, TextureSampleCompare | TextureSampleCompareLevel | TextureGather | TextureGatherCompare)
}

/// The filter and the address mode of a sampler.
pub fn settings(sampler: &Value) -> (&'static str, &'static str) {
    let position = |part| sampler.part(part).and_then(|it| it.as_integer()).unwrap_or(0) as usize;
    (FILTERS[position(0)], ADDRESSES[position(1)])
}

pub fn sample(texture: &Texture, sampler: &Value, at: &Value) -> Option<Value> {
    let (filter, address) = settings(sampler);
    let [(columns, across), (rows, down)] = [(0, texture.width), (1, texture.height)].map(|(axis, extent)| {
        let exact = at.component(axis).as_f64() * f64::from(extent);
        let start = if filter == "linear" { exact - 0.5 } else { exact.floor() };
        let texels = [0.0, 1.0].map(|step| wrap((start.floor() + step) as i64, extent.into(), address));
        (texels, start - start.floor())
    });
    let mut colour = [0.0; 4];
    for (y, row_weight) in rows.into_iter().zip([1.0 - down, down]) {
        for (x, weight) in columns.into_iter().zip([1.0 - across, across]) {
            let texel = texture.load(x, y)?;
            (0..4).for_each(|channel| colour[channel] += texel.lane(channel).as_f64() * weight * row_weight);
        }
    }
    Some(Value::from_components(colour.map(|channel| Literal::F32(channel as f32))))
}

fn wrap(texel: i64, extent: i64, address: &str) -> i64 {
    match address {
        "repeat" => texel.rem_euclid(extent),
        "mirror" => {
            let within = texel.rem_euclid(2 * extent);
            within.min(2 * extent - 1 - within)
        }
        _ => texel.clamp(0, extent - 1),
    }
}
