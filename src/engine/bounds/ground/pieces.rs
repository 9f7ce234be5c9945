//! The operations on pieces. Each asks no more about the other pieces than it must.

use super::Run;
use super::expression::lifted;
use super::loops::Candidate;
use super::symbol::{Flow, Revision, Stop, Subset, Symbol, Test};
use crate::engine::bounds::bits;
use crate::engine::bounds::parts::{GONE, Place, Source};
use crate::language::board::{Frame, Point};
use crate::language::check::Op;
use crate::language::eval::{PieceKind, Value};

impl<'a> Run<'a> {
    /// `None` if the operation is not about pieces.
    pub(super) fn piece_operation(&mut self, op: Op, x: &[Symbol]) -> Flow<Option<Symbol>> {
        let is_piece = |symbol: &Symbol| matches!(symbol, Symbol::Single(_) | Symbol::Member(_));
        Ok(Some(match op {
            Op::CellOf => self.cell_of(&x[0])?,
            Op::CellsOf => self.first_cells(&x[0])?,
            Op::Covered => self.cells_covered(&x[0])?,
            Op::Covers => {
                let cell = self.cell_index(&x[0])?;
                Symbol::bool(cell.map_or(Ok(false), |cell| self.covers(&x[1], cell))?)
            }
            Op::PieceAt => self.piece_at(&x[0], &x[1])?,
            Op::PieceNamed => self.piece_named(&x[0], &x[1])?,
            Op::Count => self.count(&x[0])?,
            Op::Present => Symbol::bool(self.is_present(&x[0])?),
            Op::Free => {
                let cell = self.cell_index(&x[0])?;
                Symbol::bool(cell.map_or(Ok(false), |cell| self.is_free(cell, None))?)
            }
            Op::Fits => {
                let (token, first) = (self.token(&x[0])?, self.point(&x[1])?);
                Symbol::bool(self.fits(token, first)?)
            }
            Op::CanStep => {
                let (token, direction) = (self.token(&x[0])?, self.point(&x[1])?);
                Symbol::bool(self.can_step(token, direction)?)
            }
            Op::Width | Op::Height | Op::Name => {
                let piece = Value::Piece(self.first_piece(self.kind_of(&x[0])?));
                Symbol::Known(self.evaluate(op, &[piece])?)
            }
            Op::On if is_piece(&x[0]) && !self.is_present(&x[0])? => Symbol::bool(false),
            Op::On if is_piece(&x[0]) => {
                let cell = self.cell_of(&x[0])?;
                self.apply(op, &[cell, x[1].clone()])?
            }
            Op::Equal if x.iter().all(is_piece) => Symbol::bool(match x {
                [Symbol::Member(first), Symbol::Member(second)] => first == second,
                _ => self.kind_of(&x[0])? == self.kind_of(&x[1])?,
            }),
            _ => return Ok(None),
        }))
    }

    /// For an index into `Schema::pieces`, which names no token if there are others of its kind.
    pub(super) fn piece_symbol(&self, piece: usize) -> Symbol {
        let is_it = |source: &Source| matches!(source, Source::Pieces { pieces, .. } if *pieces == (piece..piece + 1));
        self.parts.kinds.iter().position(|kind| is_it(&kind.source)).map_or(Symbol::Unknown(None), Symbol::Single)
    }

    fn first_piece(&self, kind: usize) -> usize {
        if let Source::Pieces { pieces, .. } = &self.parts.kinds[kind].source { pieces.start } else { 0 }
    }

    fn declared(&self, kind: usize) -> &'a PieceKind {
        &self.evaluator.schema.pieces[self.first_piece(kind)]
    }

    fn kinds_in(&self, wanted: usize) -> u64 {
        let is_in = |source: &Source| matches!(source, Source::Pieces { group, .. } if *group == wanted);
        (0..).zip(&self.parts.kinds).filter(|(_, kind)| is_in(&kind.source)).fold(0, |all, (kind, _)| all | 1 << kind)
    }

    fn is_single(&self, kind: usize) -> bool {
        self.parts.kinds[kind].fixed_count() == Some(1)
    }

    fn kind_of(&self, piece: &Symbol) -> Flow<usize> {
        match piece {
            Symbol::Single(kind) => Ok(*kind),
            Symbol::Member(token) => Ok(self.facts.tokens[*token].kind),
            other => Err(other.need()),
        }
    }

    fn token(&mut self, piece: &Symbol) -> Flow<usize> {
        match piece {
            Symbol::Member(token) => Ok(*token),
            _ => self.locate(self.kind_of(piece)?),
        }
    }

    /// The kind of a piece that is on the board, but not yet known where.
    fn unlocated(&self, piece: &Symbol) -> Option<usize> {
        let Symbol::Single(kind) = *piece else { return None };
        (!self.parts.kinds[kind].may_be_gone && self.facts.tokens.iter().all(|token| token.kind != kind))
            .then_some(kind)
    }

    fn cell_of(&mut self, piece: &Symbol) -> Flow<Symbol> {
        if let Some(kind) = self.unlocated(piece) {
            return Ok(Symbol::Origin(kind));
        }
        let token = self.token(piece)?;
        match self.facts.tokens[token].to {
            GONE => Err(Stop::Missing),
            cell => Ok(Symbol::Known(self.cell_value(cell)?)),
        }
    }

    fn is_present(&mut self, piece: &Symbol) -> Flow<bool> {
        if self.unlocated(piece).is_some() {
            return Ok(true);
        }
        let token = self.token(piece)?;
        Ok(self.facts.tokens[token].to != GONE)
    }

    pub(super) fn token_to_change(&mut self, piece: &Symbol) -> Flow<usize> {
        self.begin_write()?;
        self.token(piece)
    }

    pub(super) fn place_piece(&mut self, piece: &Symbol, cell: &Symbol) -> Flow<()> {
        let (token, first, frame) = (self.token_to_change(piece)?, self.point(cell)?, self.frame()?);
        let kind = self.facts.tokens[token].kind;
        let is_inside = self.declared(kind).cells_at(frame, first).all(|cell| cell.is_some());
        let cell = frame.index(first).filter(|_| is_inside).ok_or(Stop::NoEdge)? as Place;
        if self.parts.kinds[kind].places.binary_search(&cell).is_err() {
            return Err(Stop::Revise(Revision::PiecesRoam, self.span));
        }
        self.facts.tokens[token].to = cell;
        Ok(())
    }

    /// Each piece that may be in a group, with its cell at the moment, in the order that a loop takes them.
    fn lineup(&mut self, group: usize) -> Vec<(Place, Candidate)> {
        let mut lineup = Vec::new();
        for kind in bits(self.kinds_in(group)).map(|kind| kind as usize) {
            let found = self.facts.tokens.iter().enumerate().filter(|(_, token)| token.kind == kind);
            for (index, token) in found.filter(|(_, token)| token.to != GONE) {
                lineup.push((token.to, kind, token.from, Candidate::sure(Symbol::Member(index))));
            }
            for &place in self.parts.kinds[kind].places.iter().filter(|place| self.may_hold(kind, **place)) {
                lineup.push((place, kind, place, Candidate { item: None, test: Test::token(kind, place) }));
            }
        }
        let is_named = self.evaluator.instance.program.groups[group].named;
        lineup.sort_by_key(|(cell, kind, from, _)| (if is_named { 0 } else { *cell }, *kind, *from));
        self.steps += 3 * lineup.len() as u64;
        lineup.into_iter().map(|(cell, _, _, candidate)| (cell, candidate)).collect()
    }

    pub(super) fn members(&mut self, pieces: &Symbol) -> Flow<Vec<Candidate>> {
        Ok(match pieces {
            Symbol::Group(group) => self.lineup(*group).into_iter().map(|member| member.1).collect(),
            piece => Vec::from_iter(self.is_present(piece)?.then(|| Candidate::sure(piece.clone()))),
        })
    }

    /// Before anything has moved.
    pub(super) fn any_member(&mut self, group: usize) -> Flow<Symbol> {
        let kinds = self.kinds_in(group);
        let kind = bits(kinds).nth(self.choose(kinds.count_ones() as usize)?).ok_or(Stop::NoEdge)? as usize;
        if self.is_single(kind) {
            return if self.is_present(&Symbol::Single(kind))? { Ok(Symbol::Single(kind)) } else { Err(Stop::NoEdge) };
        }
        let places = &self.parts.kinds[kind].places;
        let place = places[self.choose(places.len())?];
        self.token_from(kind, place)?.map(Symbol::Member).ok_or(Stop::NoEdge)
    }

    fn first_cells(&mut self, pieces: &Symbol) -> Flow<Symbol> {
        let Symbol::Group(group) = *pieces else { return Err(pieces.need()) };
        let kinds = Vec::from_iter(bits(self.kinds_in(group)).map(|kind| kind as usize));
        let is_steady = |kind: &usize| self.is_single(*kind) && !self.parts.kinds[*kind].may_be_gone;
        if self.evaluator.instance.program.groups[group].named && kinds.iter().all(is_steady) {
            return Ok(Symbol::list(
                kinds.iter().map(|kind| self.cell_of(&Symbol::Single(*kind))).collect::<Flow<_>>()?,
            ));
        }
        let entries = self.lineup(group).into_iter().map(|(cell, member)| Ok((self.cell_value(cell)?, member.test)));
        Ok(Subset::symbol(entries.collect::<Flow<_>>()?, false))
    }

    fn count(&mut self, pieces: &Symbol) -> Flow<Symbol> {
        if let Symbol::Group(group) = *pieces
            && bits(self.kinds_in(group)).all(|kind| !self.parts.kinds[kind as usize].may_be_gone)
        {
            return Ok(Symbol::Known(Value::Int(self.evaluator.schema.groups[group].len() as i64)));
        }
        let cells = self.first_cells(pieces)?;
        self.apply(Op::Len, &[cells])
    }

    fn cells_covered(&mut self, pieces: &Symbol) -> Flow<Symbol> {
        let members = match *pieces {
            Symbol::Group(group) => self.lineup(group),
            _ => {
                let token = self.token(pieces)?;
                let cell = Some(self.facts.tokens[token].to).filter(|cell| *cell != GONE);
                Vec::from_iter(cell.map(|cell| (cell, Candidate::sure(Symbol::Member(token)))))
            }
        };
        let (frame, mut entries) = (self.frame()?, Vec::new());
        for (first, member) in members {
            let kind = self.member_kind(&member)?;
            entries.extend(self.body(frame, kind, first).map(|cell| (Value::Cell(frame.point(cell)), member.test)));
        }
        Ok(Subset::symbol(entries, true))
    }

    /// The cells that a piece covers if its first is `first`.
    fn body(&self, frame: Frame, kind: usize, first: Place) -> impl Iterator<Item = usize> + use<'a> {
        let shape = if first == GONE { &[][..] } else { &self.declared(kind).shape };
        shape.iter().filter_map(move |offset| frame.shifted(frame.point(first as usize), *offset))
    }

    fn token_covers(&self, frame: Frame, token: usize, cell: usize) -> bool {
        let token = self.facts.tokens[token];
        self.body(frame, token.kind, token.to).any(|own| own == cell)
    }

    fn covers(&mut self, pieces: &Symbol, cell: usize) -> Flow<bool> {
        match *pieces {
            Symbol::Group(group) => self.is_covered(self.kinds_in(group), cell, None),
            Symbol::Member(token) => Ok(self.token_covers(self.frame()?, token, cell)),
            _ => self.is_covered(1 << self.kind_of(pieces)?, cell, None),
        }
    }

    fn is_covered(&mut self, kinds: u64, cell: usize, except: Option<usize>) -> Flow<bool> {
        let frame = self.frame()?;
        self.steps += 2 + self.facts.tokens.len() as u64 / 4;
        let mut found = (0..self.facts.tokens.len()).filter(|token| Some(*token) != except);
        if found.any(|token| kinds >> self.facts.tokens[token].kind & 1 == 1 && self.token_covers(frame, token, cell)) {
            return Ok(true);
        }
        for (offset, having) in &self.parts.offsets {
            if let Some(first) = frame.shifted(frame.point(cell), Point::new(-offset.row, -offset.col))
                && self.holds_another(kinds & having, first as Place)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The first member of a group that is `wanted`, given its kind and its first cell.
    fn first_member(&mut self, pieces: &Symbol, wanted: impl Fn(&Self, usize, Place) -> bool) -> Flow<Symbol> {
        let Symbol::Group(group) = *pieces else { return Err(pieces.need()) };
        for (cell, member) in self.lineup(group) {
            if wanted(self, self.member_kind(&member)?, cell)
                && let Some(piece) = self.item_if_there(&member)?
            {
                return Ok(piece);
            }
        }
        Err(Stop::Missing)
    }

    fn member_kind(&self, member: &Candidate) -> Flow<usize> {
        match (&member.item, member.test) {
            (None, Test::Token { kind, .. }) => Ok(kind),
            (piece, _) => self.kind_of(piece.as_ref().ok_or(Stop::Needs(None))?),
        }
    }

    fn piece_at(&mut self, pieces: &Symbol, place: &Symbol) -> Flow<Symbol> {
        let (cell, frame) = (self.cell_index(place)?.ok_or(Stop::Missing)?, self.frame()?);
        self.first_member(pieces, |run, kind, first| run.body(frame, kind, first).any(|own| own == cell))
    }

    fn piece_named(&mut self, pieces: &Symbol, name: &Symbol) -> Flow<Symbol> {
        let name = self.force(name)?.tile_code();
        if let Symbol::Group(group) = *pieces {
            let named = bits(self.kinds_in(group)).filter(|kind| self.declared(*kind as usize).name == name);
            if let [kind] = Vec::from_iter(named)[..]
                && self.is_single(kind as usize)
            {
                let piece = Symbol::Single(kind as usize);
                return if self.is_present(&piece)? { Ok(piece) } else { Err(Stop::Missing) };
            }
        }
        self.first_member(pieces, |run, kind, _| run.declared(kind).name == name)
    }

    fn is_free(&mut self, cell: usize, except: Option<usize>) -> Flow<bool> {
        let pieces = self.parts.offsets.iter().fold(0, |all, (_, kinds)| all | kinds);
        Ok(self.is_open(cell)? && !self.is_covered(pieces, cell, except)?)
    }

    fn fits(&mut self, token: usize, first: Point) -> Flow<bool> {
        for cell in self.declared(self.facts.tokens[token].kind).cells_at(self.frame()?, first) {
            if !cell.map_or(Ok(false), |cell| self.is_free(cell, Some(token)))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn can_step(&mut self, token: usize, direction: Point) -> Flow<bool> {
        let board = lifted(self.evaluator.instance.board())?;
        let (kind, from) = (self.facts.tokens[token].kind, self.facts.tokens[token].to);
        if from == GONE {
            return Ok(false);
        }
        let to = board.frame.point(from as usize).combine(direction, i64::checked_add).ok_or(Stop::NoEdge)?;
        let is_fenced = self.body(board.frame, kind, from).any(|cell| board.has_fence(cell, direction));
        Ok(!is_fenced && self.fits(token, board.frame.wrapped(to))?)
    }
}
