//! Loading a spec, and binding it to input.

use std::fmt::{self, Debug};
use std::path::Path;
use std::sync::Arc;

use super::rule::Rules;
use super::session::IdleSessions;
use super::{Options, Puzzle};
use crate::diagnostic::{Code, Error, Problem, Report, Source, count};
use crate::engine::{self, Input};
use crate::language::check::{LoadOptions, Parsed, Program, read_file};
use crate::limits;

/// Loads specs in a way of the host's choosing.
///
/// ```
/// use mazelang::{Loader, Options};
///
/// let loader = Loader::new().allow_files(false).set("side", "3");
/// let spec = loader.text("square.maze", "let side = 8; print side * side")?;
/// assert_eq!(spec.run("", &Options::new())?, ["9"]);
///
/// let error = loader.text("stranger.maze", "use \"private.maze\"").unwrap_err();
/// assert_eq!(error.to_string(), "files cannot be used here");
/// # Ok::<(), mazelang::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Loader(LoadOptions);

impl Loader {
    /// Loads as the `maze` command does.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether a spec may `use` files. By default it may. The `std/` libraries are not files, and can always be used.
    pub fn allow_files(mut self, allow: bool) -> Self {
        self.0.forbid_files = !allow;
        self
    }

    /// Replaces the value of the top-level `let` called `name` with an expression.
    pub fn set(mut self, name: &str, expression: &str) -> Self {
        self.0.overrides.push((name.to_owned(), expression.to_owned()));
        self
    }

    /// The rules written in Rust that specs may call. By default there are none.
    pub fn rules(mut self, rules: Rules) -> Self {
        self.0.rules = rules.0;
        self
    }

    /// Loads a spec from its text. Reports call it `name`, and its `use`s are relative to the current folder.
    pub fn text(&self, name: &str, text: &str) -> Result<Spec, Error> {
        self.load(Source::new(name, text), None)
    }

    /// Loads a spec from a file.
    pub fn file(&self, path: impl AsRef<Path>) -> Result<Spec, Error> {
        self.load(read_file(path.as_ref(), limits::SPEC_BYTES)?, Some(path.as_ref()))
    }

    fn load(&self, source: Source, path: Option<&Path>) -> Result<Spec, Error> {
        let name = source.name.clone();
        let parsed = Parsed::load(source, path, &self.0)?;
        let checked = engine::Spec::try_from(parsed.check(&self.0)?)?;
        Ok(Spec(Arc::new(Loaded {
            name,
            parsed,
            options: self.0.clone(),
            checked,
            idle_sessions: IdleSessions::default(),
        })))
    }
}

/// A spec with no errors that can be seen without its input. It is cheap to clone, and to share between threads.
///
/// ```
/// use mazelang::{Options, Spec};
///
/// let spec = Spec::from_text(r##"
///     input { board of "SG.#" }
///     wall "#"
///     piece me at "S"
///     move walk(d in orthogonal) { step(me, d) }
///     goal me on "G"
/// "##)?;
/// assert_eq!(spec.run("S#G\n...", &Options::new())?, ["4"]);
/// assert_eq!(spec.run("S#G", &Options::new())?, ["-1"]);
/// # Ok::<(), mazelang::Error>(())
/// ```
#[derive(Clone)]
pub struct Spec(Arc<Loaded>);

struct Loaded {
    name: String,
    /// Kept so that an expression can be checked later without reading any file again.
    parsed: Parsed,
    options: LoadOptions,
    checked: engine::Spec,
    idle_sessions: IdleSessions,
}

impl Spec {
    /// Loads a spec from its text. Reports call it `spec.maze`. A [`Loader`] offers more choice.
    pub fn from_text(text: &str) -> Result<Self, Error> {
        Loader::new().text("spec.maze", text)
    }

    /// Loads a spec from a file.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, Error> {
        Loader::new().file(path)
    }

    /// What is probably a mistake, in the order of the text.
    pub fn warnings(&self) -> &[Report] {
        &self.0.checked.warnings
    }

    /// What the spec prints for `input`, one entry for each `print`, over all its cases. A spec with no `input` block
    /// reads nothing.
    pub fn run(&self, input: &str, options: &Options) -> Result<Vec<String>, Error> {
        self.0.checked.output(&as_input(input)?, &options.settings())
    }

    /// Binds the spec to an input that holds one case.
    pub fn puzzle(&self, input: &str, options: &Options) -> Result<Puzzle, Error> {
        let only = <[Puzzle; 1]>::try_from(self.puzzles(input, options)?).map_err(|puzzles| {
            Problem::new(Code::Input, format!("the input holds {}, not one", count(puzzles.len(), "case")))
                .help("`Spec::puzzles` gives a puzzle for each case")
        });
        let [puzzle] = only?;
        Ok(puzzle)
    }

    /// Binds the spec to each case of `input`.
    pub fn puzzles(&self, input: &str, options: &Options) -> Result<Vec<Puzzle>, Error> {
        let cases = self.0.checked.cases(&as_input(input)?, &options.settings())?;
        Ok(cases.into_iter().map(|case| Puzzle::new(self.clone(), case)).collect())
    }

    pub(super) fn checked(&self) -> &engine::Spec {
        &self.0.checked
    }

    pub(super) fn idle_sessions(&self) -> &IdleSessions {
        &self.0.idle_sessions
    }

    /// The program with `expression` as its only extra.
    pub(super) fn asking(&self, expression: &str) -> Result<Program, Error> {
        let extras = vec![("the question".to_owned(), expression.to_owned())];
        Ok(self.0.parsed.check(&LoadOptions { extras, ..self.0.options.clone() })?.program)
    }
}

impl Debug for Spec {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Spec").field(&self.0.name).finish()
    }
}

fn as_input(text: &str) -> Result<Input, Problem> {
    if text.len() > limits::INPUT_BYTES {
        let message = format!("the input is over the size limit of {} MB", limits::INPUT_BYTES >> 20);
        return Err(Problem::new(Code::TooLarge, message));
    }
    Ok(Input::new(Source::new("input", text)))
}
