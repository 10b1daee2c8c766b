//! Names from GLSL, HLSL, WGSL and plain TypeScript, with the dialect's spelling.

pub(super) fn type_habit(name: &str) -> Option<String> {
    let scalar = match name {
        "number" | "float" | "half" | "f16" => Some("f32"),
        "double" => Some("f64"),
        "int" => Some("i32"),
        "uint" => Some("u32"),
        "boolean" => Some("bool"),
        "Float32Array" => Some("array<f32>"),
        "Int32Array" => Some("array<i32>"),
        "Uint32Array" => Some("array<u32>"),
        "sampler2D" | "Texture2D" => Some("texture_2d<f32>"),
        "SamplerState" => Some("sampler"),
        _ => None,
    };
    scalar.map(str::to_owned).or_else(|| shaped_habit(name))
}

/// `float3`, `ivec2`, `float4x4`, `vec3h`.
fn shaped_habit(name: &str) -> Option<String> {
    let (prefix, shape) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let suffix = match prefix {
        "float" | "half" | "vec" => "",
        "int" | "ivec" => "i",
        "uint" | "uvec" => "u",
        "bool" | "bvec" => "b",
        "double" | "dvec" => "f64",
        _ => return None,
    };
    match shape.trim_end_matches('h').as_bytes() {
        &[size @ b'2'..=b'4'] => Some(format!("vec{}{suffix}", size as char)),
        [b'2'..=b'4', b'x', b'2'..=b'4'] if prefix == "float" => Some(format!("mat{shape}")),
        _ => None,
    }
}

pub(crate) fn function_habit(name: &str) -> Option<String> {
    let spelling = match name {
        "lerp" => "mix",
        "frac" => "fract",
        "inversesqrt" | "rsqrt" => "inverseSqrt",
        "dFdx" | "ddx" => "dpdx",
        "dFdy" | "ddy" => "dpdy",
        "mad" => "fma",
        "faceforward" => "faceForward",
        "texture" | "texture2D" => "textureSample",
        "textureLod" => "textureSampleLevel",
        "texelFetch" | "imageLoad" => "textureLoad",
        "imageStore" => "textureStore",
        "textureSize" | "imageSize" => "textureDimensions",
        "barrier" | "GroupMemoryBarrierWithGroupSync" => "workgroupBarrier",
        "bitCount" | "countbits" => "countOneBits",
        "findMSB" | "firstbithigh" => "firstLeadingBit",
        "findLSB" | "firstbitlow" => "firstTrailingBit",
        "floatBitsToUint" | "asuint" => "bitcast<u32>",
        "uintBitsToFloat" | "asfloat" => "bitcast<f32>",
        "InterlockedAdd" => "atomicAdd",
        "Array" => "array",
        "Number" => "f32",
        "Boolean" => "bool",
        _ => return type_habit(name),
    };
    Some(spelling.to_owned())
}

/// What to do instead of using a global that other languages have.
pub(crate) fn value_habit(name: &str) -> Option<&'static str> {
    Some(match name {
        "gl_FragCoord" | "gl_Position" => "use a parameter or a field of type `builtin<\"position\">`",
        "gl_GlobalInvocationID" => "take a parameter of type `builtin<\"global_invocation_id\">`",
        "gl_VertexID" | "gl_VertexIndex" => "take a parameter of type `builtin<\"vertex_index\">`",
        "Array" => "an array is made by `[a, b]`, `new Array(n).fill(v)` or `Array.from({ length: N }, f)`",
        "Date" | "Object" | "JSON" | "window" | "document" | "globalThis" | "performance" => {
            "of JavaScript's globals, a shader has only `Math`, `Number`, `console`, `structuredClone`, `Infinity`, `NaN`, `isNaN` and `isFinite`"
        }
        _ => return None,
    })
}
