//! `typeshade check --watch`.

use std::collections::BTreeSet;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use notify::{ErrorKind, Event, RecommendedWatcher, RecursiveMode, Watcher};
use typeshade_compiler::{CONFIG_FILE_NAME, Origin, Project, steers_imports};
use typeshade_disk::Found;

use super::check;
use crate::args::Check;
use crate::console::{self, Exit, Failure};
use crate::workspace::Workspace;

/// An editor's save, or a checkout, is many events. They are taken together once this long has passed without one.
const QUIET: Duration = Duration::from_millis(50);

pub fn run(args: &Check) -> Result<Exit, Failure> {
    let mut workspace = Workspace::new(&args.paths, args.verdicts);
    let mut folders = Folders::new()?;
    while !console::is_output_closed() {
        let found = workspace.find();
        let unreadable = workspace.load(&found);
        let mut changed = folders.watch(&workspace.project, &found)?;
        // A folder may have changed just before it was watched, so a new one is first read again.
        if changed.is_empty() {
            if std::io::stdout().is_terminal() {
                console::write(b"\x1b[2J\x1b[H")?;
            }
            match workspace.check_loaded(unreadable) {
                Ok(()) => check::print(&workspace, &check::check(&workspace, args), args)?,
                Err(failure) => failure.report(),
            };
            if console::is_output_closed() {
                break;
            }
            console::note("watching for changes");
            changed = folders.changes(&workspace.project)?;
        }
        workspace.project.refresh(&changed);
    }
    Ok(Exit::Done)
}

/// Watches folders one by one, because watching a whole tree would take in all of `node_modules`.
struct Folders {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    watched: BTreeSet<PathBuf>,
    /// Those in which a new folder may bring shaders. The others are above them, and watched for settings.
    searched: BTreeSet<PathBuf>,
}

impl Folders {
    fn new() -> Result<Self, Failure> {
        let (sender, events) = channel();
        let watcher = notify::recommended_watcher(sender).map_err(cannot_watch)?;
        Ok(Self { watcher, events, watched: BTreeSet::new(), searched: BTreeSet::new() })
    }

    /// Watches every folder that matters now, and returns those that are new.
    fn watch(&mut self, project: &Project, found: &Found) -> Result<Vec<PathBuf>, Failure> {
        let on_disk = project.file_ids().filter(|&file| project.origin(file) != Origin::BuiltIn);
        let files = on_disk.map(|file| project.path(file).to_owned());
        let files = files.chain(found.files.iter().map(|path| project.canonical_path(path)));
        self.searched = files.filter_map(|path| Some(path.parent()?.to_owned())).chain(found.folders.clone()).collect();
        let mut wanted: BTreeSet<PathBuf> =
            self.searched.iter().flat_map(|it| it.ancestors()).map(Into::into).collect();
        let packages: Vec<PathBuf> = wanted.iter().map(|it| it.join("node_modules")).filter(|it| it.is_dir()).collect();
        self.searched.extend(packages.iter().cloned());
        wanted.extend(packages);
        let mut new = Vec::new();
        for folder in wanted.difference(&self.watched) {
            match self.watcher.watch(folder, RecursiveMode::NonRecursive) {
                Ok(()) => new.push(folder.clone()),
                Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => return Err(cannot_watch(error)),
                // It is gone or unreadable, which the search reports if it matters.
                Err(_) => {}
            }
        }
        self.watched.extend(new.iter().cloned());
        Ok(new)
    }

    /// Waits until something that can affect the findings has changed.
    fn changes(&mut self, project: &Project) -> Result<Vec<PathBuf>, Failure> {
        let mut changed = Vec::new();
        loop {
            let event = match changed.is_empty() {
                true => self.events.recv().map_err(|_| Failure::new("the system stopped reporting changes"))?,
                false => match self.events.recv_timeout(QUIET) {
                    Ok(event) => event,
                    Err(_) => break,
                },
            };
            match event {
                Ok(event) if event.kind.is_access() => {}
                Ok(event) if !event.need_rescan() => {
                    changed.extend(event.paths.into_iter().filter(|path| self.matters(project, path)));
                }
                _ => changed.extend(self.watched.iter().cloned()),
            }
        }
        // A folder that was replaced has lost its watch.
        self.watched.retain(|folder| !folder.ancestors().any(|above| changed.iter().any(|path| path == above)));
        Ok(changed)
    }

    fn matters(&self, project: &Project, path: &Path) -> bool {
        let is_searched = path.parent().is_some_and(|folder| self.searched.contains(folder));
        [CONFIG_FILE_NAME, ".gitignore", "node_modules"].iter().any(|name| path.ends_with(name))
            || steers_imports(path)
            || project.file_at(path).is_some()
            || self.watched.contains(path)
            || (is_searched && (path.extension().is_some_and(|ending| ending == "ts") || path.is_dir()))
    }
}

fn cannot_watch(error: notify::Error) -> Failure {
    Failure::new(format!("cannot watch for changes: {error}"))
}
