//! Between URIs and paths.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};
use tower_lsp::lsp_types::Url;

/// What RFC 3986 forbids in a path, and `Url` leaves as it is.
const LEFT_RAW: &AsciiSet = &CONTROLS.add(b'[').add(b']').add(b'|').add(b'^');

pub fn file_path(uri: &Url) -> Option<PathBuf> {
    uri.to_file_path().ok().filter(|_| uri.scheme() == "file")
}

/// The absolute path inside a URI of any scheme, such as `git:/a/m.shade.ts?HEAD` or `untitled:c%3A/a/m.shade.ts`.
pub fn inner_path(uri: &Url) -> Option<PathBuf> {
    let path = percent_decode_str(uri.path()).decode_utf8().ok()?;
    // On Windows, a slash may stand before the drive.
    [&*path, path.trim_start_matches('/')].into_iter().map(PathBuf::from).find(|path| path.is_absolute())
}

pub fn of_path(path: &Path) -> Option<Url> {
    Url::parse(&percent_encode(Url::from_file_path(path).ok()?.as_str().as_bytes(), LEFT_RAW).to_string()).ok()
}

/// As [`of_path`], with the folders spelled as in the nearest of the `known` URIs. Clients differ in what they escape,
/// and some compare URIs as text.
pub fn of_path_near<'a>(path: &Path, known: impl Iterator<Item = &'a Url>) -> Option<Url> {
    fn parts(uri: &Url) -> Vec<&str> {
        uri.as_str().trim_end_matches('/').split('/').collect()
    }
    let plain = of_path(path)?;
    let own = parts(&plain);
    let shared = |uri: &'a Url| {
        let pairs = parts(uri).into_iter().zip(&own);
        let same = pairs.take_while(|(theirs, ours)| percent_decode_str(theirs).eq(percent_decode_str(ours)));
        same.map(|(theirs, _)| theirs).collect::<Vec<&str>>()
    };
    let start = known.map(shared).max_by_key(Vec::len).unwrap_or_default();
    Url::parse(&[&start[..], &own[start.len()..]].concat().join("/")).ok()
}
