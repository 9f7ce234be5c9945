//! A spec as an editor holds it.

use std::path::Path;

use crate::diagnostic::{Error, Source};
use crate::engine::Spec;
use crate::language::check::recording::{Names, Recording};
use crate::language::check::{LoadOptions, check};

/// An offset into it must be a character boundary of `text`.
pub(crate) struct Document<'a> {
    /// What reports call it.
    pub name: &'a str,
    pub path: Option<&'a Path>,
    /// Its lines end in `\n`.
    pub text: &'a str,
    pub options: LoadOptions,
}

impl Document<'_> {
    /// What its `use`s are relative to.
    pub fn folder(&self) -> &Path {
        self.path.and_then(Path::parent).unwrap_or(Path::new("."))
    }

    pub(super) fn load(&self) -> Result<Spec, Error> {
        Spec::new(Source::new(self.name, self.text), self.path, &self.options)
    }

    /// Checks `text` as if it were this document's. `None` if it, or a file that it uses, cannot be read or parsed.
    pub(super) fn names_in(&self, text: &str) -> Option<Names> {
        let recording = Recording::default();
        let options = LoadOptions { recording: Some(recording.clone()), ..self.options.clone() };
        // Names are recorded whatever errors there are.
        let _ = check(Source::new(self.name, text), self.path, &options);
        recording.take()
    }
}
