//! The disk that tells the server what has changed.

use std::fs;

use typeshade_compiler::FileSystem;
use typeshade_disk::TrackedDisk;

#[test]
fn each_change_is_reported_once() {
    let folder = tempfile::tempdir().unwrap();
    let [kept, edited, deleted, created] = ["a", "b", "c", "d"].map(|name| folder.path().join(name));
    let disk = TrackedDisk::default();
    for path in [&kept, &edited, &deleted] {
        fs::write(path, "one").unwrap();
        disk.read(path).unwrap();
    }
    assert!(disk.canonicalize(&created).is_err() && disk.take_changed().is_empty());

    fs::write(&edited, "two").unwrap();
    fs::remove_file(&deleted).unwrap();
    fs::write(&created, "").unwrap();
    assert!(disk.has_changed([&*kept, &*edited]) && !disk.has_changed([&*kept]));
    let mut changed = disk.take_changed();
    changed.sort();
    assert_eq!((changed, disk.take_changed()), (vec![edited, deleted, created], vec![]));
}

#[test]
fn a_text_that_came_and_went_counts_if_it_was_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let disk = TrackedDisk::default();
    for text in ["one", "two"] {
        fs::write(&file, text).unwrap();
        disk.read(file.path()).unwrap();
    }
    fs::write(&file, "one").unwrap();
    assert_eq!(disk.take_changed(), [file.path()]);
}
