//! The tags of a doc comment, such as `@param`, which Markdown would run together.

/// The comment with each tag as a paragraph of its own.
pub fn to_markdown(comment: &str) -> String {
    let paragraph = |block: &str| {
        let Some((tag, rest)) = tagged(block) else { return block.trim_end().to_owned() };
        match (tag, named(rest)) {
            ("param" | "template" | "typeParam", (name, "")) => format!("*@{tag}* `{name}`"),
            ("param" | "template" | "typeParam", (name, text)) => format!("*@{tag}* `{name}` — {text}"),
            _ if rest.is_empty() => format!("*@{tag}*"),
            ("example", _) if rest.contains("```") => format!("*@{tag}*\n{rest}"),
            ("example", _) => format!("*@{tag}*\n```typescript\n{rest}\n```"),
            _ => format!("*@{tag}* — {rest}"),
        }
    };
    blocks(comment).into_iter().map(paragraph).collect::<Vec<_>>().join("\n\n")
}

/// What the comment's `@param` says about a parameter.
pub fn parameter<'a>(comment: &'a str, name: &str) -> Option<&'a str> {
    let params = blocks(comment).into_iter().filter_map(tagged).filter(|&(tag, _)| tag == "param");
    params.map(|(_, rest)| named(rest)).find(|it| it.0 == name && !it.1.is_empty()).map(|(_, text)| text)
}

/// Cuts before each line that starts with a tag, outside fenced code.
fn blocks(comment: &str) -> Vec<&str> {
    let (mut blocks, mut start, mut at, mut is_fenced) = (Vec::new(), 0, 0, false);
    for line in comment.split_inclusive('\n') {
        is_fenced ^= line.trim_start().starts_with("```");
        if !is_fenced && at > start && tagged(line).is_some() {
            blocks.push(&comment[start..at]);
            start = at;
        }
        at += line.len();
    }
    blocks.push(&comment[start..]);
    blocks
}

/// The tag without its `@`, and what follows it.
fn tagged(block: &str) -> Option<(&str, &str)> {
    let (tag, rest) = first_word(block.trim_start().strip_prefix('@')?);
    (!tag.is_empty() && tag.chars().all(char::is_alphabetic)).then_some((tag, rest))
}

/// The name and the text of `{type} name - text`, in which the type and the dash are optional.
fn named(rest: &str) -> (&str, &str) {
    let untyped = rest.strip_prefix('{').and_then(|it| it.split_once('}')).map_or(rest, |(_, it)| it.trim_start());
    let (name, text) = first_word(untyped);
    (name, text.strip_prefix("- ").unwrap_or(text))
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}
