//! Legalizing passes, plans, and target text with source maps.
