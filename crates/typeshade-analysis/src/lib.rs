//! Facts about core IR: effects, the loop proof, uniformity, lints and tier verdicts.
