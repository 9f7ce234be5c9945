//! Reads a spec and the files that it uses into one list of items.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::LoadOptions;
use crate::diagnostic::{Code, Error, Problem, Source, Sources, Span, closest, read_limited};
use crate::language::syntax::ast::{Item, ItemKind, Literal};
use crate::language::syntax::{every_mistake, parse_file};
use crate::limits;
use crate::platform::with_stack;

/// The files of `std/`, by name.
pub(crate) const LIBRARIES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/std.rs"));

pub(crate) fn read_file(path: &Path, limit: usize) -> Result<Source, Error> {
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| Problem::new(Code::File, format!("cannot read `{name}`: {error}")))?;
    read_limited(&name, &file, file.metadata().map_or(0, |metadata| metadata.len()), limit)
}

pub(super) struct SourceItem {
    pub item: Item,
    /// Whether it ships with the interpreter, and so lives in the outer scope.
    pub library: bool,
}

#[derive(Default)]
pub(super) struct SourceReader {
    pub sources: Sources,
    pub items: Vec<SourceItem>,
    options: LoadOptions,
    libraries: HashSet<&'static str>,
    finished: HashSet<PathBuf>,
    reading: Vec<PathBuf>,
}

impl SourceReader {
    pub fn load(main: Source, path: Option<&Path>, options: &LoadOptions) -> Result<Self, Error> {
        let mut reader = Self { options: options.clone(), ..Self::default() };
        let items = reader.parse(main)?;
        reader.library("prelude", None)?;
        if let Some(Ok(identity)) = path.map(Path::canonicalize) {
            reader.reading.push(identity);
        }
        reader.include(items, path.and_then(Path::parent).unwrap_or(Path::new("")), false)?;
        Ok(reader)
    }

    fn fail(&self, problem: Problem) -> Error {
        Error::new(&self.sources, [problem])
    }

    fn parse(&mut self, source: Source) -> Result<Vec<Item>, Error> {
        if source.text.len() > limits::SPEC_BYTES {
            let message = format!("`{}` is over the file size limit of {} MB", source.name, limits::SPEC_BYTES >> 20);
            return Err(Problem::new(Code::TooLarge, message).into());
        }
        let source = Arc::new(source);
        let file = self.sources.add(source.clone());
        parse_file(file, &source.text).map_err(|first| Error::new(&self.sources, every_mistake(&source.text, first)))
    }

    fn include(&mut self, items: Vec<Item>, folder: &Path, library: bool) -> Result<(), Error> {
        for item in items {
            match &item.kind {
                ItemKind::Use(path) => match path.text.strip_prefix("std/").filter(|name| !name.ends_with(".maze")) {
                    Some(name) => self.library(name, Some(path.span))?,
                    None => with_stack(|| self.file(path, folder))?,
                },
                _ => self.items.push(SourceItem { item, library }),
            }
        }
        Ok(())
    }

    fn library(&mut self, name: &str, span: Option<Span>) -> Result<(), Error> {
        let Some((name, text)) = LIBRARIES.iter().find(|library| library.0 == name) else {
            let names: Vec<&str> =
                LIBRARIES.iter().map(|library| library.0).filter(|name| *name != "prelude").collect();
            let help = match closest(name, names.iter().copied()) {
                Some(close) => format!("did you mean `std/{close}`?"),
                None => format!("the libraries are: {}", names.join(", ")),
            };
            let problem = Problem::new(Code::Use, format!("there is no library `std/{name}`")).help(help);
            return Err(self.fail(match span {
                Some(span) => problem.or_at(span),
                None => problem,
            }));
        };
        if self.libraries.insert(name) {
            let mut items = self.parse(Source::new(format!("std/{name}"), *text))?;
            // From its `input` block on, a library is the puzzle that tests it.
            items.truncate(items.iter().take_while(|item| !matches!(item.kind, ItemKind::Input(_))).count());
            self.include(items, Path::new(""), true)?;
        }
        Ok(())
    }

    fn file(&mut self, used: &Literal, folder: &Path) -> Result<(), Error> {
        let refusal = |message: String| Problem::at(Code::Use, used.span, message);
        if self.options.forbid_files || cfg!(browser) {
            return Err(
                self.fail(refusal("files cannot be used here".into()).help("paste the file's text into the spec"))
            );
        }
        let path = folder.join(&used.text);
        let unreadable =
            |why: &dyn std::fmt::Display| self.fail(refusal(format!("cannot read `{}`: {why}", path.display())));
        let identity = path.canonicalize().map_err(|error| unreadable(&error))?;
        if !identity.is_file() {
            return Err(unreadable(&"it is not a plain file"));
        }
        if self.reading.contains(&identity) {
            let problem = refusal(format!("`{}` uses itself, through this line", used.text));
            return Err(self.fail(problem.help("move what both files need into a third")));
        }
        if self.finished.contains(&identity) {
            return Ok(());
        }
        if self.finished.len() + self.reading.len() > limits::USED_FILES {
            let message = format!("this is over the used file limit of {} files", limits::USED_FILES);
            return Err(self.fail(Problem::at(Code::TooLarge, used.span, message)));
        }
        let source = match self.options.unsaved.get(&identity) {
            Some(text) => Ok(Source::new(path.display().to_string(), &**text)),
            None => read_file(&path, limits::SPEC_BYTES),
        };
        let source = source.map_err(|error| match error.reports()[0].line() {
            Some(_) => error,
            None => self.fail(refusal(error.to_string())),
        })?;
        let items = self.parse(source)?;
        self.reading.push(identity);
        self.include(items, path.parent().unwrap_or(folder), false)?;
        self.finished.extend(self.reading.pop());
        Ok(())
    }
}
