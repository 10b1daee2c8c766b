//! The core IR, built-in signatures, memory layout, scalar arithmetic and plan types.
