//! Editor features for TypeShade: offsets in, plain structs out.
