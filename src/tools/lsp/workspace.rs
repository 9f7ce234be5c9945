//! The specs that the editor has open, and places in them as the editor counts: lines, and UTF-16 units.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use lsp_types::{Location, Position, Range, TextDocumentPositionParams, Url};
use tempfile::TempDir;

use super::lexer::is_name_character;
use crate::diagnostic::{Error, Source};
use crate::engine::run::Spec;
use crate::language::check::recording::{Names, Recording};
use crate::language::check::{LIBRARIES, LoadOptions, check};

#[derive(Clone)]
pub(super) struct Workspace {
    pub documents: BTreeMap<Url, Arc<Document>>,
    /// What every load starts from, such as the rules written in Rust.
    options: LoadOptions,
    /// Holds copies of the specs inside the binary, so that the editor has files to show.
    library_folder: Arc<OnceLock<Option<TempDir>>>,
}

pub(super) struct Document {
    pub uri: Url,
    pub version: i32,
    pub path: Option<PathBuf>,
    pub as_sent: String,
    /// With `\n` for each line end and a space for a byte-order mark, which moves no position.
    pub text: Arc<str>,
}

impl Document {
    pub fn folder(&self) -> &Path {
        self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new("."))
    }

    fn identity(&self) -> Option<PathBuf> {
        self.path.as_ref()?.canonicalize().ok()
    }
}

/// A place in an open spec.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub workspace: &'a Workspace,
    pub document: &'a Document,
    pub offset: usize,
}

impl Cursor<'_> {
    /// The word that the cursor is in or touches. It may be empty.
    pub fn word(&self) -> std::ops::Range<usize> {
        let (before, after) = self.document.text.split_at(self.offset);
        let rest = after.len() - after.trim_start_matches(is_name_character).len();
        before.trim_end_matches(is_name_character).len()..self.offset + rest
    }
}

impl Workspace {
    pub fn new(options: LoadOptions) -> Self {
        Self { documents: BTreeMap::new(), options, library_folder: Arc::default() }
    }

    pub fn update(&mut self, uri: Url, version: i32, as_sent: String) {
        let text = as_sent.replace("\r\n", "\n").replace('\r', "\n");
        let text = text.strip_prefix('\u{feff}').map(|rest| format!(" {rest}")).unwrap_or(text).into();
        let path = uri.to_file_path().ok().filter(|_| uri.scheme() == "file");
        self.documents.insert(uri.clone(), Arc::new(Document { uri, version, path, as_sent, text }));
    }

    pub fn cursor(&self, place: &TextDocumentPositionParams) -> Option<Cursor<'_>> {
        let document = self.documents.get(&place.text_document.uri)?;
        Some(Cursor { workspace: self, document, offset: offset(&document.text, place.position) })
    }

    /// Used files are read as the editor has them.
    fn options(&self) -> LoadOptions {
        let unsaved = self.documents.values().filter_map(|open| Some((open.identity()?, open.text.clone())));
        LoadOptions { unsaved: unsaved.collect(), ..self.options.clone() }
    }

    pub fn load(&self, document: &Document) -> Result<Spec, Error> {
        Spec::new(Source::new(document.uri.as_str(), &*document.text), document.path.as_deref(), &self.options())
    }

    /// Checks `text` as if it were `document`'s. `None` if it, or a file that it uses, cannot be read or parsed.
    pub fn names(&self, document: &Document, text: &str) -> Option<Names> {
        let recording = Recording::default();
        let options = LoadOptions { recording: Some(recording.clone()), ..self.options() };
        drop(check(Source::new(document.uri.as_str(), text), document.path.as_deref(), &options));
        recording.take()
    }

    /// A part of a file that a spec uses.
    pub fn location(&self, source: &Source, part: std::ops::Range<usize>) -> Option<Location> {
        let is_built_in =
            ["std/", "rust/"].iter().any(|folder| source.name.starts_with(folder)) && !source.name.contains('.');
        let path = if is_built_in { self.library_copy(&source.name, &source.text)? } else { (&source.name).into() };
        Some(Location::new(self.uri(&path)?, range(&source.text, part)))
    }

    /// The file that `use "NAME"` would read in `document`.
    pub fn used_file(&self, document: &Document, name: &str) -> Option<Url> {
        match LIBRARIES.iter().find(|library| name.strip_prefix("std/") == Some(library.0)) {
            Some((_, text)) => self.uri(&self.library_copy(name, text)?),
            None => self.uri(&document.folder().join(name)),
        }
    }

    /// An open file goes by the name that the editor gave it, even through a link.
    fn uri(&self, path: &Path) -> Option<Url> {
        let identity = path.canonicalize().ok().filter(|path| path.is_file())?;
        let open = self.documents.values().find(|open| open.identity().as_ref() == Some(&identity));
        open.map(|open| open.uri.clone()).or_else(|| Url::from_file_path(identity).ok())
    }

    fn library_copy(&self, name: &str, text: &str) -> Option<PathBuf> {
        let folder = self.library_folder.get_or_init(|| TempDir::with_prefix("maze-").ok());
        let path = folder.as_ref()?.path().join(format!("{name}.maze"));
        if !path.exists() {
            fs::create_dir_all(path.parent()?).ok()?;
            fs::write(&path, text).ok()?;
            let mut permissions = fs::metadata(&path).ok()?.permissions();
            permissions.set_readonly(true);
            fs::set_permissions(&path, permissions).ok()?;
        }
        Some(path)
    }
}

pub(super) fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |end| end + 1)
}

pub(super) fn position(text: &str, offset: usize) -> Position {
    let offset = text.floor_char_boundary(offset);
    let start = line_start(text, offset);
    Position::new(text[..start].matches('\n').count() as u32, text[start..offset].encode_utf16().count() as u32)
}

pub(super) fn range(text: &str, part: std::ops::Range<usize>) -> Range {
    Range::new(position(text, part.start), position(text, part.end))
}

/// A position past the end of a line or of the text is taken as that end.
fn offset(text: &str, position: Position) -> usize {
    let start: usize = text.split_inclusive('\n').take(position.line as usize).map(str::len).sum();
    let mut units = 0;
    let is_before = |character: &char| {
        units += character.len_utf16();
        *character != '\n' && units <= position.character as usize
    };
    start + text[start..].chars().take_while(is_before).map(char::len_utf8).sum::<usize>()
}
