//! Routines over one long array, beside a hand-written copy; and a time loop.

use typeshade_exec::gpu::Argument;

use crate::Outcome;
use crate::device::{Bench, expect};

const BINS: usize = 256;
const FACTOR: f32 = 1.001;

pub fn report(bench: &Bench, length: u32) -> Outcome<()> {
    let mut random = fastrand::Rng::with_seed(1);
    let xs: Vec<f32> = (0..length).map(|_| random.f32()).collect();
    let bits = || xs.iter().map(|x| x.to_bits());
    let kept: Vec<f32> = xs.iter().copied().filter(|&x| x < 0.5).collect();
    let (source, target, bins) = (bench.upload(bits())?, bench.upload(bits())?, bench.upload([0; BINS].into_iter())?);
    let (alone, both) = ([source.clone()], [source.clone(), target.clone()]);
    let (updated, binned) = ([Argument::Value(FACTOR.into()), target.clone()], [source, bins.clone()]);

    bench.run("update", &updated)?;
    expect("update", bench.floats(&target)?.into_iter().eq(xs.iter().map(|x| x * FACTOR)))?;
    bench.run("copy", &both)?;
    expect("copy", bench.floats(&target)? == xs)?;
    expect("sum", bench.run("sum", &alone)?.result == tree_sum(&xs).into())?;
    let mut counts = vec![0; BINS];
    xs.iter().for_each(|x| counts[(x * BINS as f32) as usize] += 1);
    bench.run("histogram", &binned)?;
    expect("histogram", bench.words(&bins)? == counts)?;
    let count = bench.run("filter", &both)?.result;
    expect("filter", count == (kept.len() as u32).into() && bench.floats(&target)?.starts_with(&kept))?;
    let sums = bits().scan(0u32, |total, word| {
        *total = total.wrapping_add(word);
        Some(*total)
    });
    bench.run("prefixSum", &both)?;
    expect("prefixSum", bench.words(&target)?.into_iter().eq(sums))?;
    let best = (0..xs.len()).fold(0, |best, at| if xs[at] > xs[best] { at } else { best });
    expect("argmax", bench.run("argmax", &alone)?.result == (best as u32).into())?;

    // With the fewest values that each must read and write.
    let cases: [(&str, &[Argument], usize); 7] = [
        ("copy", &both, 2 * xs.len()),
        ("update", &updated, 2 * xs.len()),
        ("sum", &alone, xs.len()),
        ("histogram", &binned, xs.len()),
        ("filter", &both, xs.len() + kept.len()),
        ("prefixSum", &both, 2 * xs.len()),
        ("argmax", &alone, xs.len()),
    ];
    println!("\n| On {length} values | Time | Bandwidth | Of the copy |\n|{}", " --- |".repeat(4));
    let mut limit = None;
    for (name, arguments, values) in cases {
        let time = bench.time(name, arguments)?.gpu;
        let gigabytes = 4.0 * values as f64 / time / 1e3;
        let share = 100.0 * gigabytes / *limit.get_or_insert(gigabytes);
        println!("| {name} | {time:.0} µs | {gigabytes:.0} GB/s | {share:.0}% |");
    }
    Ok(())
}

pub fn report_time_loop(bench: &Bench) -> Outcome<()> {
    const LENGTH: u32 = 4096;
    const STEPS: u32 = 1000;
    let arguments = [bench.upload(0..LENGTH)?, bench.upload(0..LENGTH)?, Argument::Value(STEPS.into())];
    let mut expected: Vec<u32> = (0..LENGTH).collect();
    for step in 0..STEPS / 2 {
        expected.rotate_left(2);
        expected.iter_mut().for_each(|value| *value = (*value + step) ^ step);
    }
    bench.run("timeLoop", &arguments)?;
    expect("timeLoop", bench.words(&arguments[0])? == expected)?;
    let times = bench.time("timeLoop", &arguments)?;
    println!("\n{STEPS} steps over {LENGTH} values: {:.0} µs on the GPU, {:.0} µs in all", times.gpu, times.whole);
    Ok(())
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
