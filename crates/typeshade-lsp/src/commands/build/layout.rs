//! Where the outputs of each shader go. It is the same place whether one file is built or the whole workspace.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use typeshade_compiler::{Project, common_folder};
use typeshade_disk::find_shaders;

/// A folder of sources, and the folder of their outputs. Several may share that.
pub struct Source {
    pub folder: PathBuf,
    pub out_dir: PathBuf,
}

#[derive(Default)]
pub struct Layout {
    /// The output folder of each shader, by its canonical path.
    out_dirs: BTreeMap<PathBuf, PathBuf>,
    /// Shaders that the search left out for their names.
    pub misnamed: Vec<PathBuf>,
    pub unreadable: Vec<(PathBuf, String)>,
}

/// Shaders with one output folder, under which they are laid out as they are under `base`.
pub struct Group<'a> {
    pub out_dir: &'a Path,
    pub base: &'a Path,
    pub files: Vec<&'a Path>,
}

impl Layout {
    /// `file` has a place even if no search finds it. Where folders nest, a shader belongs to the innermost.
    pub fn find(project: &mut Project, sources: &[Source], file: Option<&Path>) -> Self {
        let mut sources: Vec<&Source> = sources.iter().collect();
        sources.sort_by_key(|source| Reverse(source.folder.components().count()));
        let mut layout = Self::default();
        for source in sources.iter().filter(|source| source.folder.is_dir()) {
            let found = find_shaders(project, &[&source.folder]);
            for path in &found.files {
                layout.out_dirs.entry(project.canonical_path(path)).or_insert_with(|| source.out_dir.clone());
            }
            if file.is_none() {
                layout.misnamed.extend(found.misnamed());
                layout.unreadable.extend(found.unreadable);
            }
        }
        layout.misnamed.sort_unstable();
        layout.misnamed.dedup();
        if let Some(file) = file
            && let Some(source) = sources.iter().find(|source| file.starts_with(&source.folder))
        {
            layout.out_dirs.entry(file.to_owned()).or_insert_with(|| source.out_dir.clone());
        }
        layout
    }

    /// Of every shader, or of only one.
    pub fn groups(&self, only: Option<&Path>) -> Vec<Group<'_>> {
        let mut by_out_dir: BTreeMap<&Path, Vec<&Path>> = BTreeMap::new();
        for (file, out_dir) in &self.out_dirs {
            by_out_dir.entry(out_dir).or_default().push(file);
        }
        let groups = by_out_dir.into_iter().map(|(out_dir, mut files)| {
            let base = common_folder(files.iter().copied());
            files.retain(|&file| only.is_none_or(|only| only == file));
            Group { out_dir, base, files }
        });
        groups.filter(|group| !group.files.is_empty()).collect()
    }
}
