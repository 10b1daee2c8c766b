//! The page of each rule, in Markdown.

use crate::Rule;

/// The rule's page: a heading, the reason, a refused example and a fixed one.
pub fn page(rule: Rule) -> &'static str {
    rule.summary()
}
