//! `typeshade init`. It plans every change before it makes one, so a file that it cannot read spoils no other.

mod json;
mod settings;
mod vite_config;

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use typeshade_disk::Decoded;

use crate::args::Init;
use crate::console::{self, Exit, Failure};

macro_rules! starter {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../../examples/particles/", $name)))),*] };
}

/// A new application is this example.
const STARTER: [(&str, &str); 6] =
    starter!["index.html", "tsconfig.json", "vite.config.js", "src/main.ts", "src/swarm.shade.ts", "src/swarm.test.ts"];

const VITE_CONFIGS: [&str; 6] =
    ["vite.config.js", "vite.config.mjs", "vite.config.ts", "vite.config.cjs", "vite.config.mts", "vite.config.cts"];

const VIEWS: &str = "*.shade.typeshade.ts";

struct Change {
    name: String,
    /// `None` for a new file.
    before: Option<String>,
    after: String,
}

struct Plan {
    folder: PathBuf,
    changes: Vec<Change>,
    /// What the user must do by hand.
    left: Vec<String>,
}

pub fn run(args: &Init) -> Result<Exit, Failure> {
    let mut plan = Plan { folder: args.folder.clone(), changes: Vec::new(), left: Vec::new() };
    let manifest = json::Manifest::read(plan.read("package.json")?.as_deref())?;
    let vite_config = VITE_CONFIGS.into_iter().find(|name| plan.has(name));
    let uses_vite = vite_config.is_some() || manifest.depends_on("vite");
    let is_new = vite_config.is_none() && !plan.has("index.html") && !plan.has("src") && !manifest.has_script("build");

    let adds_packages = manifest.complete(is_new);
    plan.set("package.json", manifest.text())?;
    if is_new {
        plan.add_starter()?;
    } else {
        plan.add_plugin(vite_config, uses_vite)?;
    }
    plan.add_view_settings()?;
    plan.ignore(if is_new { &["node_modules", "dist", VIEWS] } else { &[VIEWS] })?;
    settings::add(&mut plan)?;
    plan.carry_out()?;

    plan.left.iter().for_each(|task| console::note(format!("left for you: {task}")));
    // No registry has our package, and one of that name there is another project's.
    if !manifest.depends_on("typeshade") {
        console::note("the project also needs the `typeshade` package: `npm install` its two tarballs");
    }
    let is_installed = !adds_packages || (!args.no_install && install(&plan.folder));
    match (plan.changes.is_empty(), is_installed) {
        (true, _) => console::note("there is nothing to change"),
        (false, true) => console::note("next: `npm run dev`"),
        (false, false) => console::note("next: `npm install`, and then `npm run dev`"),
    }
    Ok(Exit::findings_if(!plan.left.is_empty()))
}

impl Plan {
    fn has(&self, name: &str) -> bool {
        self.folder.join(name).exists()
    }

    /// As the changes so far leave it.
    fn read(&self, name: &str) -> Result<Option<String>, Failure> {
        if let Some(change) = self.changes.iter().find(|change| change.name == name) {
            return Ok(Some(change.after.clone()));
        }
        match Decoded::read(&self.folder.join(name)) {
            Ok(decoded) => Ok(Some(decoded.text)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Failure::io(format_args!("cannot read `{name}`"), &error)),
        }
    }

    /// No file is changed twice.
    fn set(&mut self, name: &str, after: String) -> Result<(), Failure> {
        let before = self.read(name)?;
        if before.as_ref() != Some(&after) {
            self.changes.push(Change { name: name.to_owned(), before, after });
        }
        Ok(())
    }

    fn add_starter(&mut self) -> Result<(), Failure> {
        let missing: Vec<_> = STARTER.into_iter().filter(|(name, _)| !self.has(name)).collect();
        missing.into_iter().try_for_each(|(name, text)| self.set(name, text.to_owned()))
    }

    fn add_plugin(&mut self, config: Option<&str>, uses_vite: bool) -> Result<(), Failure> {
        match config {
            Some(name) => match vite_config::with_plugin(&self.read(name)?.unwrap_or_default()) {
                Some(text) => return self.set(name, text),
                None => self.left.push(format!("in `{name}`, add `typeshade()` from 'typeshade/vite' to `plugins`")),
            },
            None if uses_vite => return self.set("vite.config.mjs", STARTER[2].1.to_owned()),
            None => self.left.push("give your bundler the plugin, such as that of 'typeshade/webpack'".to_owned()),
        }
        Ok(())
    }

    /// Vite's own templates keep the application's settings in a file beside `tsconfig.json`.
    fn add_view_settings(&mut self) -> Result<(), Failure> {
        let name = if self.has("tsconfig.app.json") { "tsconfig.app.json" } else { "tsconfig.json" };
        let Some(text) = self.read(name)? else { return Ok(()) };
        let read_base = |path: &str| self.read(path).ok().flatten();
        let (text, left) = json::with_view_settings(name, &text, &read_base)?;
        self.left.extend(left);
        self.set(name, text)
    }

    fn ignore(&mut self, patterns: &[&str]) -> Result<(), Failure> {
        let mut text = self.read(".gitignore")?.unwrap_or_default();
        let line_end = line_end(&text);
        for pattern in patterns {
            if !text.lines().any(|line| line.trim().trim_matches('/') == *pattern) {
                let gap = if text.is_empty() || text.ends_with('\n') { "" } else { line_end };
                text += &format!("{gap}{pattern}{line_end}");
            }
        }
        self.set(".gitignore", text)
    }

    fn carry_out(&self) -> Result<(), Failure> {
        for Change { name, before, after } in &self.changes {
            let path = self.folder.join(name);
            let written = match before {
                Some(before) => typeshade_disk::rewrite(&path, before, after),
                None => std::fs::create_dir_all(path.parent().unwrap_or(&self.folder))
                    .and_then(|()| typeshade_disk::write_atomically(&path, after.as_bytes())),
            };
            written.map_err(|error| Failure::io(format_args!("cannot write `{name}`"), &error))?;
            console::note(format!("{} {name}", if before.is_some() { "changed" } else { "made" }));
        }
        Ok(())
    }
}

fn line_end(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// Asks the package manager that has started this command, if one has. Tells whether all is installed.
fn install(folder: &Path) -> bool {
    let agent = std::env::var("npm_config_user_agent").unwrap_or_default();
    let Some(manager) = ["npm", "pnpm", "yarn", "bun"].into_iter().find(|name| agent.split('/').next() == Some(name))
    else {
        return false;
    };
    console::note(format!("running `{manager} install`"));
    let program = if cfg!(windows) && manager != "bun" { format!("{manager}.cmd") } else { manager.to_owned() };
    Command::new(program).arg("install").current_dir(folder).status().is_ok_and(|status| status.success())
}
