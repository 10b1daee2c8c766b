//! Each feature on small projects with a cursor in them: see [`fixture`].

pub(crate) mod fixture;
