//! What all drawings of one puzzle share: who stands on the board, and what its tiles mean.

use std::collections::BTreeMap;
use std::ops::Range;

use super::destination::{Destination, Subject, destinations};
use super::{Ink, Line};
use crate::diagnostic::{Result, shorten};
use crate::engine::Model;
use crate::language::board::{Board, Frame, IntervalSet, Point, Walls};
use crate::language::check::{Access, Type};
use crate::language::eval::{ABSENT, State, Value};

const PIECE_MARKS: [char; 6] = ['●', '■', '▲', '◆', '★', '♦'];
const SET_MARKS: [char; 4] = ['*', '~', '°', '\''];
/// How many cells are looked at to tell which tile is the floor.
const FLOOR_SAMPLE: usize = 100_000;
const READING_LENGTH: usize = 60;
/// How many of the collections in a list are shown.
const NESTED_SHOWN: usize = 16;

pub(crate) struct Scene<'a> {
    pub model: Model<'a>,
    pub ground: Option<Ground<'a>>,
    /// The pieces, numbered as in a state, and then the vars that hold a cell.
    pub tokens: Vec<Figure>,
    pub movers: Vec<Mover>,
    /// The vars that hold several cells, each with its mark.
    pub cell_sets: Vec<(usize, char)>,
    pub destinations: Vec<Destination>,
}

/// The board, and what its tiles mean.
pub(crate) struct Ground<'a> {
    pub board: &'a Board,
    walls: &'a Walls,
    /// The tile of most open cells, which a drawing may cover at no loss.
    floor: Option<i64>,
    /// Tiles that only said where pieces start. Left in place, they would look like more pieces.
    leftovers: IntervalSet,
    pub has_digits: bool,
}

pub(crate) struct Figure {
    pub glyph: String,
    pub hue: usize,
    pub shape: Vec<Point>,
    /// Whether it is told from the others of its group by a letter.
    pub lettered: bool,
    /// Whether its way across the board is part of a route.
    pub travels: bool,
    var: Option<usize>,
}

/// A piece, a group, or a var that holds a cell.
pub(crate) struct Mover {
    pub name: String,
    pub subject: Subject,
    pub tokens: Range<usize>,
}

pub(crate) struct Tile {
    pub text: String,
    pub wall: bool,
    pub goal: bool,
    pub floor: bool,
}

impl<'a> Scene<'a> {
    pub fn new(model: Model<'a>) -> Result<Self> {
        let instance = model.instance();
        let (tokens, movers, cell_sets) = (Vec::new(), Vec::new(), Vec::new());
        let mut scene = Self { model, ground: None, tokens, movers, cell_sets, destinations: Vec::new() };
        if instance.program.board.is_some() {
            let board = instance.board()?;
            scene.destinations = destinations(instance, board);
            let start = scene.first_start();
            scene.add_pieces(board, &start);
            scene.add_vars();
            scene.ground = Some(scene.survey(board, instance.walls()?, &start));
        }
        Ok(scene)
    }

    fn add_pieces(&mut self, board: &Board, start: &State) {
        let (schema, program) = (self.model.schema(), self.model.program());
        let drawn_with = |piece: usize| {
            let cell = start.pieces.get(piece).filter(|cell| **cell != ABSENT)?;
            Some(board.tiles.get(*cell as usize))
        };
        let mut uses: BTreeMap<i64, usize> = BTreeMap::new();
        for tile in (0..schema.pieces.len()).filter_map(drawn_with) {
            *uses.entry(tile).or_default() += 1;
        }
        let moved = Access::of_moves(&program.moves, &program.after).writes.moved;
        let mut spare = ('A'..='Z').chain('a'..='z').filter(|letter| !board.allowed.contains(*letter as i64));
        for (index, (group, pieces)) in program.groups.iter().zip(&schema.groups).enumerate() {
            for piece in pieces.clone() {
                // Shapes that touch must not look like one.
                let own_tile = drawn_with(piece).filter(|tile| group.shaped && uses[tile] == 1);
                let letter = schema.pieces[piece].name.or(own_tile).map(|tile| board.tile_value(tile).to_string());
                let letter =
                    letter.or_else(|| (group.shaped && !group.single).then(|| spare.next())?.map(String::from));
                self.tokens.push(Figure {
                    hue: if letter.is_some() { piece } else { index },
                    lettered: letter.is_some(),
                    glyph: letter.unwrap_or_else(|| PIECE_MARKS[index % PIECE_MARKS.len()].into()),
                    shape: schema.pieces[piece].shape.clone(),
                    travels: moved.contains(&index),
                    var: None,
                });
            }
            let name = group.name.text.clone();
            self.movers.push(Mover { name, subject: Subject::Group(index), tokens: pieces.clone() });
        }
    }

    fn add_vars(&mut self) {
        let travels = !self.tokens.iter().any(|token| token.travels);
        for (index, var) in self.model.program().vars.iter().enumerate() {
            if var.ty == Type::Cell {
                let (hue, token) = (self.movers.len(), self.tokens.len());
                let glyph = PIECE_MARKS[hue % PIECE_MARKS.len()].into();
                let shape = vec![Point::default()];
                self.tokens.push(Figure { glyph, hue, shape, lettered: false, travels, var: Some(index) });
                let name = var.name.text.clone();
                self.movers.push(Mover { name, subject: Subject::Var(index), tokens: token..token + 1 });
            } else if var.ty.element() == Some(Type::Cell) {
                self.cell_sets.push((index, SET_MARKS[self.cell_sets.len() % SET_MARKS.len()]));
            }
        }
    }

    fn survey(&self, board: &'a Board, walls: &'a Walls, start: &State) -> Ground<'a> {
        let program = self.model.program();
        let in_goal = |tile: i64| self.destinations.iter().flat_map(|place| &place.tiles).any(|set| set.contains(tile));
        let moved_at_start = Access::of(&program.start).writes.moved;
        let groups = program.groups.iter().zip(&self.model.schema().groups).enumerate();
        let unmoved = groups.filter(|(index, _)| !moved_at_start.contains(index)).map(|(_, group)| group);
        let drawn_as_tiles = unmoved.filter(|(group, _)| {
            let by_cells = group.places.ty == Type::Cell || group.places.ty.holds(&Type::Cell);
            (group.shaped || !group.single) && !by_cells && !program.effects.writes_board
        });
        let starts = drawn_as_tiles.flat_map(|(_, pieces)| pieces.clone()).filter_map(|piece| start.pieces.get(piece));
        let tiles = starts.filter(|cell| **cell != ABSENT).map(|cell| board.tiles.get(*cell as usize));
        let leftovers: IntervalSet = tiles.filter(|tile| !in_goal(*tile) && !walls.tiles.contains(*tile)).collect();

        let (mut counts, mut has_digits) = (BTreeMap::<i64, usize>::new(), board.numbers);
        for cell in (0..board.frame.cells()).step_by((board.frame.cells() / FLOOR_SAMPLE) | 1) {
            let tile = board.tiles.get(cell);
            has_digits |= u8::try_from(tile).is_ok_and(|tile| tile.is_ascii_digit());
            if walls.open[cell] == 1 && !leftovers.contains(tile) && !in_goal(tile) {
                *counts.entry(tile).or_default() += 1;
            }
        }
        let open: usize = counts.values().sum();
        let blank = ['.', ' '].map(|tile| tile as i64).into_iter().find(|tile| counts.contains_key(tile));
        let commonest = counts.iter().find(|(_, count)| **count > 1 && **count * 4 > open * 3).map(|(tile, _)| *tile);
        Ground { board, walls, floor: commonest.or(blank.filter(|_| !board.numbers)), leftovers, has_digits }
    }

    /// A state with nothing in it, if there is no start.
    pub fn first_start(&self) -> State {
        self.model.starts().next().map(|start| self.model.unpack(&start)).unwrap_or_default()
    }

    pub fn frame(&self) -> Option<Frame> {
        self.ground.as_ref().map(|ground| ground.board.frame)
    }

    /// A token's first cell, if it is on the board.
    pub fn position(&self, state: &State, token: usize) -> Option<usize> {
        match self.tokens[token].var {
            Some(var) => self.frame()?.index(state.vars.get(var)?.point().ok()?),
            None => state.pieces.get(token).filter(|cell| **cell != ABSENT).map(|cell| *cell as usize),
        }
    }

    pub fn covered(&self, state: &State, token: usize) -> impl Iterator<Item = usize> {
        self.frame().zip(self.position(state, token)).into_iter().flat_map(move |(frame, first)| {
            self.tokens[token].shape.iter().filter_map(move |offset| frame.shifted(frame.point(first), *offset))
        })
    }

    /// The cells that a var of `cell_sets` holds.
    pub fn members(&self, state: &State, var: usize) -> impl Iterator<Item = usize> {
        state
            .vars
            .get(var)
            .into_iter()
            .flat_map(Value::items)
            .filter_map(|cell| self.frame()?.index(cell.point().ok()?))
    }

    /// The first mover that any move can move.
    pub fn lead(&self) -> Option<&Mover> {
        self.movers.iter().find(|mover| self.tokens[mover.tokens.clone()].iter().any(|token| token.travels))
    }

    pub fn mover(&self, subject: Subject) -> Option<&Mover> {
        self.movers.iter().find(|mover| mover.subject == subject)
    }

    /// Whether the board shows any of the state. If not, it only holds the puzzle's data.
    pub fn is_on_board(&self) -> bool {
        !self.tokens.is_empty() || !self.cell_sets.is_empty() || self.model.program().effects.writes_board
    }

    /// Whether a drawing of the first piece's way would leave out some of what changes on the board.
    pub fn is_busy(&self) -> bool {
        let travellers: usize = self.tokens.iter().filter(|token| token.travels).map(|token| token.shape.len()).sum();
        travellers != 1 || !self.cell_sets.is_empty() || self.model.program().effects.writes_board
    }

    pub fn tile(&self, ground: &Ground<'_>, state: &State, cell: usize) -> Tile {
        let written = state.tiles.binary_search_by_key(&(cell as u32), |entry| entry.0);
        let code = written.map_or_else(|_| ground.board.tiles.get(cell), |at| state.tiles[at].1);
        let wall = ground.walls.tiles.contains(code) || ground.walls.fixed.binary_search(&cell).is_ok();
        let goal = self.destinations.iter().any(|place| match &place.tiles {
            Some(tiles) => tiles.contains(code),
            None => place.cells.binary_search(&cell).is_ok(),
        });
        let blank = ground.floor == Some(code) || ground.leftovers.contains(code);
        let text = match (blank, ground.floor) {
            (true, _) if wall => "#".to_owned(),
            (true, _) if goal => "◎".to_owned(),
            (true, None) => ".".to_owned(),
            (true, Some(floor)) if floor == ' ' as i64 && !ground.board.numbers => "·".to_owned(),
            (true, Some(floor)) => ground.board.tile_value(floor).to_string(),
            (false, _) => ground.board.tile_value(code).to_string(),
        };
        Tile { text, wall, goal, floor: blank && !wall && !goal }
    }

    /// `(row, col)`.
    pub fn cell_name(&self, cell: usize) -> String {
        self.frame().map_or(String::new(), |frame| Value::Cell(frame.point(cell)).quoted())
    }

    /// What is left of each budget.
    pub fn budgets(&self, state: &State) -> Vec<String> {
        let budgets = self.model.program().budgets.iter().zip(&state.budgets).zip(&self.model.schema().caps);
        budgets.map(|((budget, left), cap)| format!("{} = {left} of {cap}", budget.name.text)).collect()
    }

    /// The budgets, and the vars that the board does not show.
    pub fn readings(&self, state: &State) -> Vec<String> {
        let vars = self.model.program().vars.iter().zip(&state.vars).enumerate();
        let vars = vars.filter(|(index, _)| self.cell_sets.iter().all(|set| set.0 != *index));
        let vars = vars.map(|(_, (var, value))| format!("{} = {}", var.name.text, reading(value)));
        self.budgets(state).into_iter().chain(vars).collect()
    }

    /// What the marks of pieces and sets stand for.
    pub fn legend(&self) -> Vec<Line> {
        let movers = self.movers.iter().filter_map(|mover| {
            let (tokens, mut line) = (&self.tokens[mover.tokens.clone()], Line::default());
            let shown = if tokens.first()?.lettered { tokens.len().min(26) } else { 1 };
            let glyphs: BTreeMap<&str, usize> =
                tokens[..shown].iter().map(|token| (&*token.glyph, token.hue)).collect();
            for (glyph, hue) in glyphs {
                line.push(glyph, Ink::Hue(hue));
            }
            Some(line.with(format!(" {}", mover.name), Ink::Plain))
        });
        let sets = self.cell_sets.iter().enumerate().map(|(index, (var, mark))| {
            let name = &self.model.program().vars[*var].name.text;
            Line::new(mark.to_string(), Ink::Hue(self.set_hue(index))).with(format!(" {name}"), Ink::Plain)
        });
        movers.chain(sets).collect()
    }

    pub fn set_hue(&self, set: usize) -> usize {
        self.movers.len() + set
    }
}

/// A list of collections, such as stacks, is cut one of those at a time, so that the later ones still show.
fn reading(value: &Value) -> String {
    let is_nested = |item: Value| matches!(item, Value::List(_) | Value::Set(_) | Value::Tuple(_));
    if !matches!(value, Value::List(_)) || !value.items().next().is_some_and(is_nested) {
        return shorten(&value.quoted(), READING_LENGTH);
    }
    let mut parts: Vec<String> =
        value.items().take(NESTED_SHOWN).map(|item| shorten(&item.quoted(), READING_LENGTH)).collect();
    if value.len() > NESTED_SHOWN {
        parts.push("…".to_owned());
    }
    format!("[{}]", parts.join(", "))
}
