//! Spans, the diagnostic model and the table of rules.
