//! The words beside a drawing: what its marks stand for, and the part of the state that it does not show.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::Scene;
use super::markers::Markers;
use super::mentions::fixed_value;
use crate::diagnostic::shorten;
use crate::language::check::{Access, Expr, ExprKind, Type};
use crate::language::eval::{Paint, State, Value};
use crate::language::value::Rgb;
use crate::tools::render::snapshot::{Glyph, Snapshot};
use crate::tools::render::{Ink, Line};

pub(in super::super) const TARGET: char = '◎';
pub(in super::super) const COLLECTED: char = '◌';
pub(in super::super) const ORIGIN: char = '○';
const READING_LENGTH: usize = 60;
/// How many of the collections in a list are shown.
const NESTED_SHOWN: usize = 16;
const ELEMENTS_SHOWN: usize = 25;
const GLYPHS_SHOWN: usize = 26;
/// For colours with no letter of their own left.
const SHADES: &str = "▓▒░▚▞▤▥▦▧▨▩";

/// The letters that stand for painted colours where there is no colour. Each keeps its letter from drawing to drawing.
#[derive(Default)]
pub(super) struct Swatches(IndexMap<Rgb, (char, Arc<str>)>);

impl Swatches {
    pub fn letter(&mut self, paint: &Paint, markers: &Markers) -> char {
        if let Some((letter, _)) = self.0.get(&paint.colour) {
            return *letter;
        }
        let name = if paint.name.starts_with('#') { "" } else { &paint.name };
        let spellings = name.chars().flat_map(|letter| [letter.to_ascii_lowercase(), letter.to_ascii_uppercase()]);
        let mut letters = spellings.chain(SHADES.chars()).filter(|letter| markers.is_free(*letter));
        let Some(letter) = letters.find(|letter| self.0.values().all(|used| used.0 != *letter)) else { return '█' };
        self.0.insert(paint.colour, (letter, paint.name.clone()));
        letter
    }
}

impl Scene<'_> {
    /// What is left of each budget.
    pub fn budgets(&self, state: &State) -> Vec<String> {
        let budgets = self.model.program().budgets.iter().zip(&state.budgets).zip(&self.model.schema().caps);
        budgets.map(|((budget, left), cap)| format!("{} = {left} of {cap}", budget.name.text)).collect()
    }

    /// The budgets, and the vars other than those of `is_pictured`.
    pub fn readings(&self, state: &State) -> Vec<String> {
        let vars = self.model.program().vars.iter().zip(&state.vars).enumerate();
        let vars = vars.filter(|(index, _)| !self.is_pictured(*index));
        let vars = vars.map(|(_, (var, value))| format!("{} = {}", var.name.text, reading(value)));
        self.budgets(state).into_iter().chain(vars).collect()
    }

    /// What the input says, for a puzzle that has no board to say it.
    pub fn givens(&self) -> Vec<String> {
        let (instance, mut last) = (self.model.instance(), IndexMap::new());
        // A name in a `repeat` has a later entry for its whole list.
        for (input, (name, ty)) in instance.program.inputs.iter().enumerate().filter(|_| !self.is_on_board()) {
            last.insert(&name.text, Expr { kind: ExprKind::Input(input), ty: ty.clone(), span: name.span });
        }
        let given =
            |(name, input): (&String, Expr)| Some(format!("{name} = {}", reading(&fixed_value(instance, &input)?)));
        last.into_iter().filter_map(given).collect()
    }

    /// Whether a var is a collection that the board shows.
    pub(in super::super) fn is_pictured(&self, var: usize) -> bool {
        let program = self.model.program();
        let is_drawn = || Access::of(program.draw.iter().flatten()).reads.vars.contains(&var);
        match program.vars[var].ty.element() {
            Some(Type::Cell) => self.ground.is_some(),
            Some(_) => self.ground.is_some() && program.vars[var].ty != Type::Text && is_drawn(),
            None => false,
        }
    }

    /// What the marks of pieces and crowds stand for, as they look at the start.
    pub fn legend(&self) -> Vec<Line> {
        self.legend.get_or_init(|| self.legend_at_start()).clone()
    }

    fn legend_at_start(&self) -> Vec<Line> {
        let start = self.first_start();
        let Some(snapshot) = Snapshot::new(self, &start) else { return Vec::new() };
        let mut lines = Vec::new();
        for mover in &self.movers {
            let sprites = mover.tokens.clone().map(|token| snapshot.sprite(token));
            let mut glyphs: IndexMap<String, Ink> = IndexMap::new();
            for sprite in sprites.filter(|sprite| sprite.glyph != Glyph::Hidden) {
                glyphs.entry(sprite.text().to_owned()).or_insert(sprite.tint.ink());
            }
            glyphs.sort_keys();
            let marks =
                glyphs.iter().take(GLYPHS_SHOWN).fold(Line::default(), |line, (glyph, ink)| line.with(glyph, *ink));
            lines.extend((!glyphs.is_empty()).then(|| marks.with(format!(" {}", mover.name), Ink::Plain)));
        }
        for crowd in &self.crowds {
            let (glyph, ink) = snapshot.crowd_mark(crowd);
            let name = &self.model.program().vars[crowd.var].name.text;
            lines.extend((!glyph.is_empty()).then(|| Line::new(glyph, ink).with(format!(" {name}"), Ink::Plain)));
        }
        lines
    }

    /// The legend, and what the other marks in `drawing` stand for.
    pub fn legend_of(&self, drawing: &[Line], has_colour: bool) -> Vec<Line> {
        let mut lines = self.legend();
        let spans = || drawing.iter().flat_map(Line::spans);
        let placed: IndexSet<char> = self.tokens.iter().filter_map(|token| self.markers.placed(&token.glyph)).collect();
        let marks = [
            (IndexSet::from([self.marker(ORIGIN)]), Ink::Plain, " moved from"),
            (IndexSet::from([self.marker(TARGET)]), Ink::Goal, " goal"),
            (placed, Ink::Goal, " on a goal"),
            (IndexSet::from([self.marker(COLLECTED)]), Ink::Faint, " collected"),
        ];
        for (marks, ink, meaning) in marks {
            let shown: String = marks.into_iter().filter(|mark| spans().any(|span| span.0.contains(*mark))).collect();
            lines.extend((!shown.is_empty()).then(|| Line::new(shown, ink).with(meaning, Ink::Plain)));
        }
        for (colour, (letter, name)) in &self.swatches().0 {
            if !has_colour && spans().any(|span| span.1 == Ink::swatch(*colour) && span.0.contains(*letter)) {
                lines.push(Line::plain(format!("{letter} {}", shorten(name, READING_LENGTH))));
            }
        }
        lines
    }

    /// Says what a mark of a `Shading` means.
    pub fn key(&self, (mark, ink): (char, Ink), meaning: &str) -> Line {
        Line::new(self.marker(mark).to_string(), ink).with(format!(" {meaning}"), Ink::Plain)
    }
}

/// A list is cut one element at a time, so that the later ones, such as the last of some stacks, still show.
fn reading(value: &Value) -> String {
    let Value::List(_) = value else { return shorten(&value.quoted(), READING_LENGTH) };
    let is_nested = |item: Value| matches!(item, Value::List(_) | Value::Set(_) | Value::Tuple(_));
    let most = if value.items().next().is_some_and(is_nested) { NESTED_SHOWN } else { ELEMENTS_SHOWN };
    let mut parts: Vec<String> = value.items().take(most).map(|item| shorten(&item.quoted(), READING_LENGTH)).collect();
    if value.len() > most {
        parts.push("…".to_owned());
    }
    format!("[{}]", parts.join(", "))
}
