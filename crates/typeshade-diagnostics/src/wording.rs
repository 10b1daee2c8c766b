//! Small helpers for the text of messages.

/// "1 argument", "2 arguments".
pub fn count(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

/// "a", "a and b", "a, b and c".
pub fn with_and(parts: &[String]) -> String {
    match parts {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => parts.concat(),
    }
}

/// The candidate that `name` is most likely a misspelling of. Ties go to the first in alphabetical order.
pub fn nearest_name<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lowercase = name.to_lowercase();
    let (limit, own_letters) = (name.chars().count() / 3, letters(name));
    let mut best: Option<(usize, &str)> = None;
    for candidate in candidates.into_iter().filter(|it| *it != name && it.len().abs_diff(name.len()) <= limit) {
        let other_letters = letters(candidate);
        // Each letter that only one side has takes an edit, which rules out most candidates cheaply.
        let least = (own_letters & !other_letters).count_ones().max((other_letters & !own_letters).count_ones());
        let would_win = |distance: usize| best.map_or(distance <= limit, |best| (distance, candidate) < best);
        if would_win(least as usize) {
            let distance = strsim::osa_distance(&lowercase, &candidate.to_lowercase());
            best = if would_win(distance) { Some((distance, candidate)) } else { best };
        }
    }
    best.map(|(_, candidate)| candidate)
}

/// A bit for each ASCII character of `name`, whatever its case.
fn letters(name: &str) -> u128 {
    name.bytes().filter(u8::is_ascii).fold(0, |bits, byte| bits | 1 << byte.to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_close_names() {
        assert_eq!(nearest_name("raduis", ["radians", "radius"]), Some("radius"));
        assert_eq!(nearest_name("inversesqrt", ["inverseSqrt", "sqrt"]), Some("inverseSqrt"));
        assert_eq!(nearest_name("count9", ["counter", "count2", "count1", "mount8"]), Some("count1"));
        assert_eq!(nearest_name("x", ["y", "z"]), None);
    }
}
