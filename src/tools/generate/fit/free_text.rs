//! Fits a `line`, which has no format: it is what `--fix` says, a line of the examples, or made-up words.

use rand::RngExt;

use super::fitter::Fitter;
use crate::diagnostic::Result;
use crate::language::board::IntervalSet;
use crate::language::value::Value;
use crate::tools::generate::block::{DatumId, Fix};
use crate::tools::generate::draft::Datum;
use crate::tools::generate::grid::{DraftGrid, Palette};
use crate::tools::generate::random::one_of;

const SPACE: i64 = ' ' as i64;
const PLAIN_LETTER: i64 = 'a' as i64;

impl Fitter<'_> {
    pub(super) fn line(&mut self, id: DatumId, preferred: &Datum) -> Result<(Datum, Value)> {
        if let Some(Fix::Text(fixed)) = self.fix_of(id) {
            return Ok((Datum::Word(0, fixed.clone()), Value::text(fixed)));
        }
        if let Some(lines) = self.hints.example_lines.get(&id.item) {
            let position = match preferred {
                Datum::Word(position, _) if *position < lines.len() => *position,
                _ => self.random.random_range(0..lines.len()),
            };
            return Ok((Datum::Word(position, lines[position].clone()), Value::text(&lines[position])));
        }
        let mut line = match preferred.grid() {
            Some(line) => line.clone(),
            None => self.made_up_line()?,
        };
        line.resize([1, line.frame.cols]);
        // Spaces around a line are not read, and those between its words are single.
        for at in 0..line.tiles.len() {
            if line.tiles[at] == SPACE && (at == 0 || at + 1 == line.tiles.len() || line.tiles[at - 1] == SPACE) {
                line.tiles[at] = PLAIN_LETTER;
            }
        }
        let text = line.to_text();
        Ok((Datum::Grid(line.into()), text))
    }

    fn made_up_line(&mut self) -> Result<DraftGrid> {
        let last_letter = one_of(&['c', 'z'], self.random);
        let mut words = Vec::new();
        for _ in 0..self.choose_length(None, None)? {
            let length = self.random.random_range(1..=5);
            words.push((0..length).map(|_| self.random.random_range('a'..=last_letter)).collect::<String>());
        }
        let characters = IntervalSet::range(PLAIN_LETTER, 'z' as i64).union(&IntervalSet::only(SPACE));
        let palette = Palette { ground: PLAIN_LETTER, ..Palette::of_text(characters) };
        Ok(DraftGrid { palette: palette.into(), ..DraftGrid::of_text(&words.join(" ")) })
    }
}
