//! Types and deletes its way through the fixtures, asking every kind of request.
//!
//! `TYPESHADE_SEED` chooses other edits, and `TYPESHADE_BATCHES` how many bursts of them each fixture gets.

use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;
use serde_json::{Value as Json, json};
use typeshade_compiler::{CheckOptions, Project};
use typeshade_disk::Disk;

use super::client::{Client, REQUEST_FAILED, items, merged};
use crate::fixtures::roots;
use crate::support::{MAIN, repository};

/// By default a run takes this many of the fixtures, so that it stays quick as they grow.
const FIXTURES: usize = 12;

const ODD_TEXT: [&str; 12] = ["{", "}", "(", ")", ".", "\"", "`", "/*", "@", "<", "😀", "\r\n"];

/// These may refuse, with a message.
const MAY_REFUSE: [&str; 4] = ["prepareRename", "rename", "formatting", "typeshade/sampleArguments"];

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok()?.parse().ok()
}

#[test]
fn no_request_fails_and_diagnostics_equal_a_fresh_check() {
    let (seed, batches) = (setting("TYPESHADE_SEED").unwrap_or(1), setting("TYPESHADE_BATCHES"));
    let mut fixtures = roots(&repository().join("test-fixtures"));
    Rng::with_seed(seed).shuffle(&mut fixtures);
    fixtures.truncate(if batches.is_some() { usize::MAX } else { FIXTURES });
    let mut client = Client::new(&[]);
    let mut faults = Vec::new();
    for (number, path) in fixtures.iter().enumerate() {
        let (name, rng) = (path.to_str().unwrap(), Rng::with_seed(seed << 32 | number as u64));
        client.open(name);
        let mut typist = Typist { client: &mut client, name, rng };
        if let Err(fault) = (0..batches.unwrap_or(4)).try_for_each(|_| typist.batch()) {
            faults.push(format!("{name}: {fault}\n{}", client.text(name)));
        }
        client.close(name);
    }
    assert!(faults.is_empty(), "{}\n{}", faults.join("\n\n"), client.log());
}

struct Typist<'a> {
    client: &'a mut Client,
    name: &'a str,
    rng: Rng,
}

impl Typist<'_> {
    fn batch(&mut self) -> Result<(), String> {
        let mut cursor = self.place();
        let start = self.place();
        let text = self.client.text(self.name).to_owned();
        let length = self.rng.usize(1..12);
        let typed: String = match self.rng.u8(..4) {
            0 => String::new(),
            1 => self.rng.choice(ODD_TEXT).unwrap().to_owned(),
            _ => text[start..].chars().take(length).collect(),
        };
        for _ in 0..if typed.is_empty() { length } else { 0 } {
            let before = self.boundary(cursor.saturating_sub(1));
            self.client.edit(self.name, before..cursor, "");
            cursor = before;
            self.ask_one(cursor)?;
        }
        for key in typed.split_inclusive(|letter| letter != '\r') {
            self.client.edit(self.name, cursor..cursor, key);
            cursor += key.len();
            self.ask_one(cursor)?;
        }
        let elsewhere = self.place();
        for offset in [cursor, elsewhere] {
            self.requests(offset).into_iter().try_for_each(|request| self.ask(request))?;
        }
        self.compare_with_check()?;
        if self.rng.bool() {
            self.client.edit(self.name, 0..self.client.text(self.name).len(), &text);
            self.compare_with_check()?;
        }
        Ok(())
    }

    /// Most often in code, since the fixtures are full of comments.
    fn place(&mut self) -> usize {
        let text = self.client.text(self.name);
        let is_code = |&at: &usize| !text[..at].rsplit('\n').next().unwrap().contains("//");
        let tries: [usize; 4] = std::array::from_fn(|_| self.rng.usize(..=text.len()));
        let tries = tries.map(|at| self.boundary(at));
        tries.into_iter().find(is_code).unwrap_or(tries[0])
    }

    /// No position lies inside a character, or between CR and LF.
    fn boundary(&self, offset: usize) -> usize {
        let text = self.client.text(self.name);
        let offset = text.floor_char_boundary(offset);
        offset - usize::from(text[..offset].ends_with('\r'))
    }

    fn requests(&self, offset: usize) -> Vec<(&'static str, Json)> {
        let (range, whole) = (self.client.range(self.name, offset..offset), self.client.whole(self.name));
        let at = json!({ "position": range["start"] });
        let at_cursor = [
            "hover",
            "completion",
            "signatureHelp",
            "definition",
            "typeDefinition",
            "implementation",
            "documentHighlight",
            "prepareCallHierarchy",
            "prepareRename",
        ];
        let on_document =
            ["diagnostic", "codeLens", "documentSymbol", "foldingRange", "semanticTokens/full", "typeshade/tiers"];
        let others = [
            ("references", merged(at.clone(), json!({ "context": { "includeDeclaration": true } }))),
            ("rename", merged(at.clone(), json!({ "newName": "renamed" }))),
            ("selectionRange", json!({ "positions": [range["start"]] })),
            ("inlayHint", json!({ "range": whole })),
            ("semanticTokens/range", json!({ "range": range })),
            ("codeAction", json!({ "range": whole, "context": { "diagnostics": [], "only": ["quickfix", "source"] } })),
            ("formatting", json!({ "options": { "tabSize": 2, "insertSpaces": true } })),
            ("workspace/symbol", json!({ "query": "a" })),
            ("typeshade/generatedCode", json!({ "target": "wgsl" })),
            ("typeshade/generatedCode", merged(at.clone(), json!({ "target": "reflect" }))),
        ];
        let at_cursor = at_cursor.map(|method| (method, at.clone()));
        at_cursor.into_iter().chain(on_document.map(|method| (method, json!({})))).chain(others).collect()
    }

    fn ask_one(&mut self, offset: usize) -> Result<(), String> {
        let requests = self.requests(offset);
        let request = self.rng.choice(requests).unwrap();
        self.ask(request)
    }

    fn ask(&mut self, (method, params): (&str, Json)) -> Result<(), String> {
        let is_whole = ["typeshade/", "workspace/", "callHierarchy/"].iter().any(|group| method.starts_with(group));
        let whole_name = if is_whole { method.to_owned() } else { format!("textDocument/{method}") };
        let answer = match self.client.try_request(&whole_name, merged(self.client.document(self.name), params.clone()))
        {
            Ok(answer) => answer,
            Err(error) if error["code"] == REQUEST_FAILED && MAY_REFUSE.contains(&method) => return Ok(()),
            Err(error) => return Err(format!("{method} {params}: {error}")),
        };
        match (method, &answer[0], &answer["functions"][0]) {
            ("prepareCallHierarchy", item @ Json::Object(_), _) => {
                self.ask(("callHierarchy/incomingCalls", json!({ "item": item })))?;
                self.ask(("callHierarchy/outgoingCalls", json!({ "item": item })))
            }
            ("typeshade/tiers", _, function @ Json::Object(_)) => {
                self.ask(("typeshade/sampleArguments", json!({ "export": function["name"] })))?;
                self.ask(("hover", json!({ "position": function["range"]["start"] })))
            }
            _ => Ok(()),
        }
    }

    fn compare_with_check(&mut self) -> Result<(), String> {
        let mut project = Project::new(Arc::new(Disk));
        let root = project.set_text(Path::new(self.name), self.client.text(self.name));
        let checked = project.check(&[root], &CheckOptions::default()).findings;
        let checked = checked.iter().filter(|finding| finding.at.file == root).map(|finding| {
            let range = self.client.range(self.name, finding.at.range.start as usize..finding.at.range.end as usize);
            let help = finding.help.iter().map(|help| format!("\nhelp: {help}")).collect::<String>();
            json!([range, finding.rule.code(), finding.rule.name(), format!("{}{help}", finding.message)])
        });
        let checked: Vec<Json> = checked.collect();
        let served = self.client.diagnostics(self.name);
        let is_in_this_file = |it: &&Json| it["relatedInformation"][0]["message"] != "found here";
        let served = items(&served).iter().filter(is_in_this_file);
        let served: Vec<Json> =
            served.map(|it| json!([it["range"], it["code"], it["data"]["rule"], it["message"]])).collect();
        let only_in =
            |one: &[Json], other: &[Json]| Json::from_iter(one.iter().filter(|it| !other.contains(it)).cloned());
        if served != checked {
            return Err(format!(
                "only served: {}\nonly checked: {}",
                only_in(&served, &checked),
                only_in(&checked, &served)
            ));
        }
        served.iter().find(|it| it[2] == "internal-error").map_or(Ok(()), |failure| Err(failure.to_string()))
    }
}

/// Every edit brings names that the server has not seen before, which is what a leak would keep.
#[test]
#[ignore = "takes minutes; docs/limits.md has the command and the figures"]
fn soak() {
    let source = |n: u64| {
        let number = n + 1;
        format!(
            "\"use typeshade\";
            interface Cell{n} {{ mass{n}: f32 }}
            function pick{n}<T>(a: T): T {{ return a; }}
            const LIMIT{n} = vec2({number}., 1.);
            export function weigh{n}(cells: array<Cell{n}>, out: array<f32>) {{
              const table = array<f32, {}>();
              for (let i: u32 = 0; i < cells.length; i++) {{ out[i] = pick{n}(cells[i]).mass{n} * LIMIT{n}.x{}; }}
            }}",
            n % 4000 + 1,
            ["", " + table[0]", " + ", " + missing"][n as usize % 4],
        )
    };
    let edits = setting("TYPESHADE_EDITS").unwrap_or(50_000);
    let mut client = Client::new(&[(MAIN, &source(0))]);
    client.open(MAIN);
    let mut sizes = Vec::new();
    for n in 1..=edits {
        client.edit(MAIN, 0..client.text(MAIN).len(), &source(n));
        assert_eq!(client.rules(MAIN).is_empty(), n % 4 < 2, "{}", client.diagnostics(MAIN));
        assert!(client.hover(MAIN, "mass").contains("offset 0"));
        if n % (edits / 10) == 0 {
            sizes.push(client.resident_kibibytes());
        }
    }
    println!("resident KiB after each tenth of {edits} edits: {sizes:?}");
    assert!(sizes[9] < sizes[1] + sizes[1] / 4, "memory grows: {sizes:?}");
}
