//! Formats TypeShade source, and proves that the program is unchanged.
