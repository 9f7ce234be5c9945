//! The specs that the editor has open, and the URIs of those that they use.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use lsp_types::{Location, Url};
use tempfile::TempDir;

use super::client::ClientSupport;
use super::position::range;
use crate::diagnostic::Source;
use crate::language::check::LoadOptions;
use crate::tools::editor::Document;

#[derive(Clone)]
pub(super) struct Workspace {
    pub files: BTreeMap<Url, Arc<OpenFile>>,
    pub client: ClientSupport,
    /// What every load starts from, such as the rules written in Rust.
    options: LoadOptions,
    /// Holds copies of the specs inside the binary, so that the editor has files to show.
    library_folder: Arc<OnceLock<Option<TempDir>>>,
}

pub(super) struct OpenFile {
    pub uri: Url,
    pub version: i32,
    path: Option<PathBuf>,
    pub as_sent: String,
    /// With `\n` for each line end and a space for a byte-order mark, which moves no position.
    pub text: Arc<str>,
}

impl OpenFile {
    pub fn location(&self, part: Range<usize>) -> Location {
        Location::new(self.uri.clone(), range(&self.text, part))
    }

    fn identity(&self) -> Option<PathBuf> {
        self.path.as_ref()?.canonicalize().ok()
    }
}

impl Workspace {
    pub fn new(options: LoadOptions, client: ClientSupport) -> Self {
        Self { files: BTreeMap::new(), client, options, library_folder: Arc::default() }
    }

    pub fn update(&mut self, uri: Url, version: i32, as_sent: String) {
        let text = as_sent.replace("\r\n", "\n").replace('\r', "\n");
        let text = text.strip_prefix('\u{feff}').map(|rest| format!(" {rest}")).unwrap_or(text).into();
        let path = uri.to_file_path().ok().filter(|_| uri.scheme() == "file");
        self.files.insert(uri.clone(), Arc::new(OpenFile { uri, version, path, as_sent, text }));
    }

    /// The files that it uses are read as the editor has them.
    pub fn document<'a>(&self, file: &'a OpenFile) -> Document<'a> {
        let unsaved = self.files.values().filter_map(|open| Some((open.identity()?, open.text.clone())));
        let options = LoadOptions { unsaved: unsaved.collect(), ..self.options.clone() };
        Document { name: file.uri.as_str(), path: file.path.as_deref(), text: &file.text, options }
    }

    /// A part of a file that a spec uses.
    pub fn location(&self, source: &Source, part: Range<usize>) -> Option<Location> {
        let is_built_in =
            ["std/", "rust/"].iter().any(|folder| source.name.starts_with(folder)) && !source.name.contains('.');
        let path = if is_built_in { self.library_copy(source)? } else { PathBuf::from(&source.name) };
        Some(Location::new(self.uri(&path)?, range(&source.text, part)))
    }

    /// An open file goes by the name that the editor gave it, even through a link.
    pub fn uri(&self, path: &Path) -> Option<Url> {
        let identity = path.canonicalize().ok().filter(|path| path.is_file())?;
        match self.files.values().find(|open| open.identity().as_ref() == Some(&identity)) {
            Some(open) => Some(open.uri.clone()),
            None => Url::from_file_path(identity).ok(),
        }
    }

    fn library_copy(&self, source: &Source) -> Option<PathBuf> {
        let folder = self.library_folder.get_or_init(|| TempDir::with_prefix("maze-").ok());
        let path = folder.as_ref()?.path().join(format!("{}.maze", source.name));
        if !path.exists() {
            fs::create_dir_all(path.parent()?).ok()?;
            fs::write(&path, source.text.as_bytes()).ok()?;
            let mut permissions = fs::metadata(&path).ok()?.permissions();
            permissions.set_readonly(true);
            fs::set_permissions(&path, permissions).ok()?;
        }
        Some(path)
    }
}
