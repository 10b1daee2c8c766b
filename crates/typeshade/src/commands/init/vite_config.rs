//! Adds the plugin to a Vite configuration. It only inserts text, and gives up where it is not sure of the place.

use typeshade_syntax::tokens;

use super::line_end;

const SPECIFIER: &str = "typeshade/vite";

/// The tokens that are no comments, each with its offset.
struct Code<'a>(Vec<(usize, &'a str)>);

pub fn with_plugin(text: &str) -> Option<String> {
    let code = tokens(text).filter(|token| !token.is_comment());
    let code = Code(code.map(|token| (token.range.start as usize, token.range.slice(text))).collect());
    if code.0.iter().any(|(_, word)| word.trim_matches(['"', '\'']) == SPECIFIER) {
        return Some(text.to_owned());
    }
    if code.0.iter().any(|(_, word)| *word == "typeshade") {
        return None;
    }
    let exported = (0..code.0.len()).find(|&at| code.word(at) == "export" && code.word(at + 1) == "default")?;
    let mut insertions = code.plugin(text, code.configuration(exported + 2, true)?)?;

    // The new import takes the quotes and the semicolon of the first.
    let model = (0..code.0.len()).find(|&at| code.word(at) == "from");
    let quote = if model.is_some_and(|at| code.word(at + 1).starts_with('"')) { '"' } else { '\'' };
    let end = if model.is_none_or(|at| code.word(at + 2) == ";") { ";" } else { "" };
    let import = format!("import {{ typeshade }} from {quote}{SPECIFIER}{quote}{end}{}", line_end(text));
    let is_import_first = code.word(0) == "import";
    let after_directives = text.split_inclusive('\n').take_while(|line| line.starts_with("///")).map(str::len).sum();
    insertions.insert(0, (if is_import_first { code.0[0].0 } else { after_directives }, import));

    let mut changed = text.to_owned();
    insertions.iter().rev().for_each(|(offset, added)| changed.insert_str(*offset, added));
    Some(changed)
}

impl Code<'_> {
    fn word(&self, at: usize) -> &str {
        self.0.get(at).map_or("", |(_, word)| word)
    }

    fn end_of(&self, at: usize) -> usize {
        self.0[at].0 + self.0[at].1.len()
    }

    /// The token after the one at `at`, or after all that it opens.
    fn after(&self, at: usize) -> usize {
        let mut depth = 0_usize;
        for next in at..self.0.len() {
            match self.word(next) {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth == 0 {
                return next + 1;
            }
        }
        self.0.len()
    }

    /// The tokens that stand directly in the bracket at `open`.
    fn inside(&self, open: usize) -> impl Iterator<Item = usize> {
        let close = self.after(open) - 1;
        std::iter::successors(Some(open + 1), |&at| Some(self.after(at))).take_while(move |&at| at < close)
    }

    /// The `{` of the object that the expression at `at` gives.
    fn configuration(&self, at: usize, follows_names: bool) -> Option<usize> {
        let after = self.after(at);
        match (self.word(at), self.word(after)) {
            ("{", _) => Some(at),
            (_, "=>") if self.word(after + 1) == "{" => {
                let end = self.after(after + 1);
                let returns: Vec<usize> = (after..end).filter(|&it| self.word(it) == "return").collect();
                let &[only] = &returns[..] else { return None };
                self.configuration(only + 1, follows_names)
            }
            (_, "=>") => self.configuration(after + 1, follows_names),
            ("(" | "async" | "defineConfig", _) => self.configuration(at + 1, follows_names),
            (name, ";" | ")" | "") if follows_names => {
                let declared = (1..at).find(|&it| self.word(it - 1) == "const" && self.word(it) == name)?;
                self.configuration((declared..at).find(|&it| self.word(it) == "=")? + 1, false)
            }
            _ => None,
        }
    }

    /// What to insert in the object at `open`, in the order of the offsets.
    fn plugin(&self, text: &str, open: usize) -> Option<Vec<(usize, String)>> {
        let starts_member = |at: &usize| matches!(self.word(at - 1), "{" | ",");
        let members: Vec<usize> = self.inside(open).filter(starts_member).collect();
        let key = members.iter().copied().find(|&at| self.word(at).trim_matches(['"', '\'']) == "plugins");
        // What is spread may hold a list of plugins, which would replace ours, or which ours would replace.
        if members.iter().any(|&at| self.word(at).starts_with('.') && key.is_none_or(|key| at > key)) {
            return None;
        }
        // The same white space as before the first member, or the first plugin.
        let gap = |open: usize| {
            let rest = &text[self.end_of(open)..];
            &rest[..rest.len() - rest.trim_start().len()]
        };
        let Some(key) = key else {
            return Some(vec![(self.end_of(open), format!("{}plugins: [typeshade()],", gap(open)))]);
        };
        let last = self.inside(open).find(|&at| at > key && self.word(at) == ",").unwrap_or(self.after(open) - 1) - 1;
        Some(match (self.word(key + 1), self.word(key + 2)) {
            (":", "[") if self.after(key + 2) == last + 1 => {
                let rest = match (self.word(key + 3), gap(key + 2)) {
                    ("]", _) => "",
                    (_, "") => ", ",
                    _ => ",",
                };
                vec![(self.end_of(key + 2), format!("{}typeshade(){rest}", gap(key + 2)))]
            }
            // Vite flattens lists of plugins.
            (":", _) => vec![(self.0[key + 2].0, "[typeshade(), ".to_owned()), (self.end_of(last), "]".to_owned())],
            ("," | "}", _) => vec![(self.end_of(key), ": [typeshade(), plugins]".to_owned())],
            _ => return None,
        })
    }
}
