//! The embeddable TypeShade compiler: a project of files, check, build and tiers.
