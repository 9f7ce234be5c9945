//! How one state looks: the description from which text and SVG are both drawn.

use std::sync::Arc;

use foldhash::HashMap;

use super::palette::Tint;
use super::scene::{Crowd, End, Ground, Heading, Layout, Terrain, Tile, heading_of};
use super::{Ink, Scene};
use crate::diagnostic::shorten;
use crate::language::board::Point;
use crate::language::eval::{Overlay, Paint, State, Styling};
use crate::language::value::Rgb;

pub(super) struct Snapshot<'a> {
    pub scene: &'a Scene<'a>,
    pub ground: &'a Ground<'a>,
    pub layout: Layout,
    pub state: &'a State,
    /// From the lowest to the highest.
    pub bands: Vec<Band>,
    overlay: Overlay,
    /// For each cell that a crowd holds, the first such crowd.
    members: HashMap<usize, &'a Crowd>,
}

/// A cell, without the tokens and bands that lie on it.
pub(super) struct Square {
    pub terrain: Terrain,
    /// Empty if the terrain says it all.
    pub text: String,
    pub fill: Option<Rgb>,
    /// Where `fill` comes from, if from a `draw` block.
    pub paint: Option<Paint>,
    pub facing: Option<Heading>,
    /// The glyph and hue of a crowd that holds it.
    pub member: Option<(String, usize)>,
    /// Whether a `draw` block has chosen `text`.
    pub is_marked: bool,
    /// Whether a `draw` block has hidden the tile.
    pub is_cleared: bool,
}

/// A token's looks.
pub(super) struct Sprite<'a> {
    pub glyph: Glyph<'a>,
    pub tint: Tint,
    pub paint: Option<Paint>,
    pub facing: Option<Heading>,
    pub shape: &'a [Point],
}

#[derive(PartialEq, Eq)]
pub(super) enum Glyph<'a> {
    /// Such as `●`, which may be drawn as that form.
    Figure(&'a str),
    Letter(&'a str),
    Mark(Arc<str>),
    Hidden,
}

pub(super) struct Band {
    /// The head first. There is at least one.
    pub cells: Vec<usize>,
    pub tint: Tint,
}

impl Sprite<'_> {
    pub fn text(&self) -> &str {
        match &self.glyph {
            Glyph::Figure(text) | Glyph::Letter(text) => text,
            Glyph::Mark(text) => text,
            Glyph::Hidden => "",
        }
    }
}

impl<'a> Snapshot<'a> {
    /// `None` if there is no board.
    pub fn new(scene: &'a Scene<'a>, state: &'a State) -> Option<Self> {
        let (ground, layout, overlay) = (scene.ground.as_ref()?, scene.layout()?, scene.overlay(state));
        let mut snapshot =
            Self { scene, ground, layout, state, bands: Vec::new(), overlay, members: HashMap::default() };
        for crowd in scene.crowds.iter().rev() {
            snapshot.add_crowd(crowd);
        }
        for (cells, colour) in std::mem::take(&mut snapshot.overlay.links) {
            snapshot.bands.push(Band { cells, tint: Tint::Exact(colour) });
        }
        Some(snapshot)
    }

    /// Leaves out one that a `draw` block shows in its own way, or that only says what has been collected.
    fn add_crowd(&mut self, crowd: &'a Crowd) {
        let mut cells: Vec<usize> = self.scene.members(self.state, crowd.var).collect();
        let is_linked = self.overlay.links.iter().any(|(link, _)| *link == cells || link.iter().rev().eq(&cells));
        if cells.is_empty() || is_linked || self.overlay.vars.contains_key(&crowd.var) {
            return;
        }
        let Some(head) = crowd.head else {
            let is_note = |cell: &usize| {
                crowd.tiles.is_empty() && self.scene.pickups.get(cell).is_some_and(|pickup| pickup.var == crowd.var)
            };
            return self.members.extend(cells.into_iter().filter(|cell| !is_note(cell)).map(|cell| (cell, crowd)));
        };
        if head == End::Last {
            cells.reverse();
        }
        self.bands.push(Band { cells, tint: Tint::Hue(crowd.hue) });
    }

    pub fn square(&self, cell: usize) -> Square {
        let Tile { terrain, text, fill } = self.ground.tile(self.scene, self.state, cell);
        let mut square = Square {
            terrain,
            text,
            fill,
            paint: None,
            facing: None,
            member: None,
            is_marked: false,
            is_cleared: false,
        };
        if self.scene.pickups.get(&cell).is_some_and(|pickup| pickup.is_taken(self.state)) {
            (square.terrain, square.fill) = (Terrain::Collected, None);
        }
        if let Some(crowd) = self.members.get(&cell) {
            let (board, code) = (self.ground.board, self.ground.board.tiles.get(cell));
            let glyph =
                if crowd.tiles.contains(code) { board.tile_value(code).to_string() } else { crowd.glyph.clone() };
            if square.terrain == Terrain::Feature && square.text == glyph {
                (square.terrain, square.text) = (Terrain::Floor, String::new());
            }
            square.member = Some((glyph, crowd.hue));
        }
        if let Some(styling) = self.overlay.cells.get(&cell) {
            square.restyle(styling);
        }
        square
    }

    pub fn sprite(&self, token: usize) -> Sprite<'a> {
        let figure = &self.scene.tokens[token];
        let styling = figure.var.map_or_else(|| self.overlay.pieces.get(&token), |var| self.overlay.vars.get(&var));
        let Styling { paint, mark, facing } = styling.cloned().unwrap_or_default();
        let glyph = match mark {
            Some(mark) if mark.trim().is_empty() => Glyph::Hidden,
            Some(mark) => Glyph::Mark(mark),
            None if figure.lettered => Glyph::Letter(&figure.glyph),
            None => Glyph::Figure(&figure.glyph),
        };
        let own_facing = || {
            let (facing, mut evaluator) = (figure.facing.as_ref()?, self.scene.model.evaluator());
            self.scene.position(self.state, token)?;
            evaluator.state.clone_from(self.state);
            evaluator.value(facing).ok()?.direction().ok()
        };
        let tint = paint.as_ref().map_or(Tint::Hue(figure.hue), |paint| Tint::Exact(paint.colour));
        Sprite { glyph, tint, paint, facing: facing.or_else(own_facing).and_then(heading_of), shape: &figure.shape }
    }

    /// For the legend. It is empty if the crowd has no mark of its own.
    pub fn crowd_mark(&self, crowd: &Crowd) -> (String, Ink) {
        let first = self.scene.members(self.state, crowd.var).next();
        if let Some(band) = self.bands.iter().rev().find(|band| first.is_some_and(|cell| band.cells.contains(&cell)))
            && crowd.head.is_some()
        {
            return (format!("━{}", self.scene.head_glyph()), band.tint.ink());
        }
        let is_note = crowd.tiles.is_empty() && self.scene.pickups.values().any(|pickup| pickup.var == crowd.var);
        match self.overlay.vars.get(&crowd.var) {
            Some(Styling { mark: Some(mark), .. }) => (mark.trim().to_owned(), Ink::Plain),
            Some(Styling { paint: Some(paint), .. }) => {
                (self.scene.swatch_letter(paint).into(), Ink::swatch(paint.colour))
            }
            Some(_) => (String::new(), Ink::Plain),
            None if is_note => (String::new(), Ink::Plain),
            None => (crowd.glyph.clone(), Ink::Hue(crowd.hue)),
        }
    }

    /// The cells whose square may not be that of the board as drawn.
    pub fn altered_cells(&self) -> impl Iterator<Item = usize> {
        let written = self.state.tiles.iter().map(|tile| tile.0 as usize);
        let taken = self.scene.pickups.iter().filter(|(_, pickup)| pickup.is_taken(self.state)).map(|(cell, _)| *cell);
        written.chain(taken).chain(self.members.keys().copied()).chain(self.overlay.cells.keys().copied())
    }

    /// What a viewer must know of this drawing.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(problem) = &self.overlay.failure {
            let sources = &self.scene.model.program().sources;
            let place = problem.span().map_or(String::new(), |span| format!(" on line {}", sources.line(span)));
            notes.push(format!("`draw` failed{place}: {}", shorten(&problem.message, 80)));
        }
        let mut positions = (0..self.scene.tokens.len()).filter_map(|token| self.scene.position(self.state, token));
        if let Some(cell) = positions.find(|cell| !self.layout.is_drawn(*cell)) {
            notes.push(format!("a piece is between two hexagons, at {}", self.scene.cell_name(cell)));
        }
        notes
    }
}

impl Square {
    fn restyle(&mut self, Styling { paint, mark, facing }: &Styling) {
        if let Some(mark) = mark {
            self.text = mark.trim().to_owned();
            (self.is_marked, self.is_cleared) = (!self.text.is_empty(), self.text.is_empty());
            if self.is_marked {
                self.member = None;
            }
            self.terrain = match (self.terrain, self.is_marked) {
                (terrain @ (Terrain::Wall | Terrain::Goal), _) | (terrain @ Terrain::Void, false) => terrain,
                (_, true) => Terrain::Feature,
                (_, false) => Terrain::Floor,
            };
            // The colour that told the tile from others goes with it.
            self.fill = None;
        }
        if let Some(paint) = paint {
            (self.fill, self.paint) = (Some(paint.colour), Some(paint.clone()));
        }
        self.facing = facing.and_then(heading_of);
    }
}
