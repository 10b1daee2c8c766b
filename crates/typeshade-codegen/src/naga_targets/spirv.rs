//! SPIR-V, for Vulkan.

use naga::back::spv;
use rustc_hash::FxHashSet;

use super::bools::widen_bools;
use super::{INSIDE_BOUNDS, Validated, failure, with_defaults};
use crate::{InternalError, Shader, mark};

const HEADER_WORDS: usize = 5;

/// The bytes of a `.spv` file.
pub fn spirv(shader: &Shader) -> Result<Vec<u8>, InternalError> {
    let Validated { mut module, info } = with_defaults(shader)?;
    widen_bools(&mut module);
    let flags = spv::Options::default().flags | spv::WriterFlags::DEBUG;
    let options =
        spv::Options { lang_version: (1, 3), flags, bounds_check_policies: INSIDE_BOUNDS, ..spv::Options::default() };
    let words = spv::write_vec(&module, &info, &options, None).map_err(failure)?;
    let mut words = query_storage_without_level(&words);
    add_mark(&mut words);
    Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
}

/// Each instruction after the header, with its opcode.
fn instructions(words: &[u32]) -> impl Iterator<Item = (u32, &[u32])> {
    let mut rest = &words[HEADER_WORDS..];
    std::iter::from_fn(move || {
        let first = *rest.first()?;
        Some((first & 0xffff, rest.split_off(..first as usize >> 16)?))
    })
}

/// The mark's place is after the names, and before the annotations.
fn add_mark(words: &mut Vec<u32>) {
    // From `OpSourceContinued` to `OpString`, and from `OpExtension` to `OpCapability`.
    let is_before = |opcode: u32| matches!(opcode, 2..=7 | 10..=17);
    let before = instructions(words).take_while(|(opcode, _)| is_before(*opcode));
    let place = HEADER_WORDS + before.map(|(_, instruction)| instruction.len()).sum::<usize>();
    words.splice(place..place, mark::instruction());
}

/// naga counts the layers of a storage texture by `OpImageQuerySizeLod`, which only a sampled texture takes.
fn query_storage_without_level(words: &[u32]) -> Vec<u32> {
    const TYPE_IMAGE: u32 = 25;
    const FUNCTION_PARAMETER: u32 = 55;
    const LOAD: u32 = 61;
    const QUERY_SIZE_LOD: u32 = 103;
    const QUERY_SIZE: u32 = 104;
    const NOT_SAMPLED: u32 = 2;

    let mut mended = words[..HEADER_WORDS].to_vec();
    // The storage image types, and the values of those types.
    let mut storage = FxHashSet::default();
    for (opcode, instruction) in instructions(words) {
        match (opcode, &instruction[1..]) {
            (TYPE_IMAGE, &[id, _, _, _, _, _, NOT_SAMPLED, ..]) => _ = storage.insert(id),
            (LOAD | FUNCTION_PARAMETER, &[ty, id, ..]) if storage.contains(&ty) => _ = storage.insert(id),
            (QUERY_SIZE_LOD, &[ty, id, image, _]) if storage.contains(&image) => {
                mended.extend([4 << 16 | QUERY_SIZE, ty, id, image]);
                continue;
            }
            _ => {}
        }
        mended.extend(instruction);
    }
    mended
}
