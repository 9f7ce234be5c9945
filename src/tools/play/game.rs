//! One sitting: the moves made so far, and what is known of the way on.

use foldhash::{HashMap, HashSet};

use super::adviser::Advice;
use super::choice::{Choice, Choices};
use super::gesture::Gesture;
use super::picking::Selection;
use crate::diagnostic::Result;
use crate::engine::{Case, PackedState, Prospect, Strategy};
use crate::language::eval::State;
use crate::tools::render::Scene;

const OVERFLOW: &str = "With that move, the total cost would overflow 64 bits.";

/// Where the player left off.
pub(crate) struct Played {
    pub case: usize,
    pub solved: bool,
    pub cost: i64,
    pub moves: Vec<String>,
}

/// What is known of the way from a position to the goal.
pub(crate) enum Outlook {
    /// The position of a best move among those available, and how many moves the route has.
    Winnable {
        next: usize,
        moves: usize,
    },
    Lost,
    Unknown(String),
}

impl Outlook {
    /// For a position in which the player chooses. `None` if play cannot reach it, or it is won already.
    pub fn of_best_play(strategy: &Strategy, position: &PackedState) -> Option<Self> {
        match strategy.prospect(position)? {
            Prospect::Won(moves) => Some(Self::Winnable { next: strategy.best_move(position)?, moves }),
            Prospect::Trapped(_) | Prospect::Endless => Some(Self::Lost),
        }
    }
}

/// A position, and the move that led to it.
pub(crate) struct Turn {
    pub state: State,
    pub label: String,
    /// Of all moves so far.
    pub cost: i64,
    /// The move's position among those that were available.
    #[cfg_attr(not(feature = "playground"), allow(dead_code))]
    pub choice: usize,
    /// Who made the move.
    pub author: Author,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Author {
    Player,
    Opponent,
    /// The opponent, whose search was cut short.
    Guesser,
}

pub(crate) struct Game<'a> {
    pub cases: usize,
    pub scene: Scene<'a>,
    /// Which of the start states is played.
    pub start: usize,
    /// Never empty: the start comes first.
    pub turns: Vec<Turn>,
    /// The player's: none while the opponent is to move.
    pub choices: Choices,
    /// The opponent's moves, while it is to choose among them.
    replies: Vec<Choice>,
    /// Whether the opponent has come back to a position without giving the player a turn.
    pub is_stalled: bool,
    pub solved: bool,
    /// Whose moves the arrow keys and the list stand for.
    pub piece: Option<usize>,
    /// A position in `listed`.
    pub cursor: usize,
    /// Whether the list's cursor was moved last, rather than the board's.
    pub list_has_focus: bool,
    /// Where the board's cursor is, even while it does not show.
    pub(super) cell: usize,
    /// `None` until the player says what the arrow keys should do.
    pub(super) wants_cursor: Option<bool>,
    pub(super) selection: Selection,
    /// One for each of the spec's moves.
    pub(super) gestures: Vec<Gesture>,
    pub wants_hint: bool,
    /// Whether to say, unasked, that the puzzle can no longer be won.
    pub warns: bool,
    /// Why the last action did nothing.
    pub complaint: Option<String>,
    outlooks: HashMap<PackedState, Outlook>,
    strategy: Option<Box<Strategy>>,
    /// Where the strategy is kept by someone else, what they have said of the opponent's best moves.
    best_replies: HashMap<PackedState, usize>,
}

impl<'a> Game<'a> {
    pub fn new(case: &'a Case, cases: usize) -> Result<Self> {
        let scene = Scene::new(case.model()?)?;
        let gestures = scene.model.program().moves.iter().map(|definition| Gesture::new(&scene, definition)).collect();
        let mut game = Self {
            cases,
            scene,
            start: 0,
            turns: Vec::new(),
            choices: Choices::default(),
            replies: Vec::new(),
            is_stalled: false,
            solved: false,
            piece: None,
            cursor: 0,
            list_has_focus: false,
            cell: 0,
            wants_cursor: None,
            selection: Selection::default(),
            gestures,
            wants_hint: false,
            warns: true,
            complaint: None,
            outlooks: HashMap::default(),
            strategy: None,
            best_replies: HashMap::default(),
        };
        game.begin(0)?;
        Ok(game)
    }

    pub fn now(&self) -> &Turn {
        &self.turns[self.turns.len() - 1]
    }

    pub fn position(&self) -> PackedState {
        self.scene.model.pack(&self.now().state)
    }

    pub fn starts(&self) -> usize {
        self.scene.model.starts().len()
    }

    pub fn played(&self) -> Played {
        let moves = self.turns[1..].iter().map(|turn| turn.label.clone()).collect();
        Played { case: self.scene.model.instance().case, solved: self.solved, cost: self.now().cost, moves }
    }

    /// The positions among the available moves of those that the chosen piece can make, or that belong to no piece.
    /// Picks narrow them.
    pub fn listed(&self) -> Vec<usize> {
        if self.is_picking() {
            return self.selection.candidates.clone();
        }
        let available = &self.choices.available;
        (0..available.len()).filter(|choice| self.is_in_hand(available[*choice].handle.piece)).collect()
    }

    pub(super) fn is_in_hand(&self, piece: Option<usize>) -> bool {
        piece.is_none() || piece == self.piece
    }

    /// The pieces that Tab goes through.
    pub fn pieces(&self) -> Vec<usize> {
        self.choices.pieces()
    }

    pub fn outlook(&self) -> Option<&Outlook> {
        self.outlooks.get(&self.position())
    }

    pub(super) fn outlook_at_start(&self) -> Option<&Outlook> {
        self.outlooks.get(&self.scene.model.pack(&self.turns[0].state))
    }

    pub fn needs_advice(&self) -> bool {
        let has_goal = self.scene.model.program().goal.is_some();
        let is_wanted = (has_goal && (self.warns || self.wants_hint)) || self.awaits_opponent();
        is_wanted && !self.solved && !self.is_stalled && self.outlook().is_none()
    }

    /// Whether the goal was reached by a move.
    pub fn is_won(&self) -> bool {
        self.solved && self.turns.len() > 1
    }

    pub fn awaits_opponent(&self) -> bool {
        !self.replies.is_empty()
    }

    /// The turns that the opponent has made since the player last moved.
    pub fn last_replies(&self) -> &[Turn] {
        let made = self.turns.iter().rev().take_while(|turn| turn.author != Author::Player).count();
        &self.turns[self.turns.len() - made..]
    }

    pub fn learn(&mut self, advice: Advice) -> Result<()> {
        match advice {
            Advice::Outlooks(outlooks) => self.outlooks.extend(outlooks),
            Advice::Strategy(strategy) => self.strategy = Some(strategy),
            Advice::Reply(position, reply) => _ = self.best_replies.insert(position, reply),
        }
        self.let_opponent_move()?;
        self.point_at_hint();
        Ok(())
    }

    pub(super) fn begin(&mut self, start: usize) -> Result<()> {
        let model = self.scene.model;
        let state = model.unpack(&model.start(start)?);
        self.start = start;
        self.turns = vec![Turn { state, label: String::new(), cost: 0, choice: 0, author: Author::Player }];
        self.arrive()?;
        self.let_opponent_move()?;
        self.cell = self.targets().first().map_or(0, |target| target.cell);
        self.return_to_piece();
        Ok(())
    }

    /// Plays a sitting again, from each `Turn::choice`, as far as they fit.
    #[cfg(feature = "playground")]
    pub fn resume(&mut self, start: usize, choices: &[u32]) -> Result<()> {
        self.begin(if start < self.starts() { start } else { 0 })?;
        for choice in choices.iter().map(|choice| *choice as usize) {
            let (available, author) = if self.awaits_opponent() {
                (&self.replies, Author::Opponent)
            } else {
                (&self.choices.available, Author::Player)
            };
            let Some(turn) = (choice < available.len()).then(|| self.turn_after(available, choice, author)).flatten()
            else {
                break;
            };
            self.turns.push(turn);
            self.arrive()?;
        }
        self.return_to_piece();
        Ok(())
    }

    /// Takes back the player's last move, with the replies to it.
    pub(super) fn undo(&mut self) -> Result<()> {
        let Some(last @ 1..) = self.turns.iter().rposition(|turn| turn.author == Author::Player) else { return Ok(()) };
        self.turns.truncate(last);
        self.arrive()?;
        self.return_to_piece();
        self.let_opponent_move()
    }

    pub(super) fn make(&mut self, choice: usize) -> Result<()> {
        // An opponent that has to guess may let a lost game be won.
        let stays_lost = matches!(self.outlook(), Some(Outlook::Lost)) && !self.scene.model.has_opponent();
        let Some(turn) = self.turn_after(&self.choices.available, choice, Author::Player) else {
            self.complaint = Some(OVERFLOW.to_owned());
            return Ok(());
        };
        self.follow(choice);
        self.turns.push(turn);
        if stays_lost {
            self.outlooks.insert(self.position(), Outlook::Lost);
        }
        self.arrive()?;
        self.let_opponent_move()
    }

    /// `None` if the total cost would overflow.
    fn turn_after(&self, available: &[Choice], choice: usize, author: Author) -> Option<Turn> {
        let Choice { state, label, cost, .. } = &available[choice];
        let cost = self.now().cost.checked_add(*cost)?;
        Some(Turn { state: state.clone(), label: label.clone(), cost, choice, author })
    }

    /// Makes the opponent's moves, as far as they are known, and notes the outlook where they end.
    fn let_opponent_move(&mut self) -> Result<()> {
        let model = self.scene.model;
        let mut met: HashSet<PackedState> = self.last_replies().iter().map(|turn| model.pack(&turn.state)).collect();
        met.insert(self.position());
        while self.awaits_opponent() && !self.is_stalled {
            let best = self.strategy.as_ref().and_then(|strategy| strategy.best_move(&self.position()));
            let best = best.or_else(|| self.best_replies.get(&self.position()).copied());
            let (reply, author) = match (best, self.outlook()) {
                (Some(best), _) => (best, Author::Opponent),
                (None, Some(Outlook::Unknown(_))) => (0, Author::Guesser),
                (None, Some(Outlook::Winnable { .. } | Outlook::Lost) | None) => break,
            };
            let Some(turn) = self.turn_after(&self.replies, reply, author) else {
                self.complaint = Some(OVERFLOW.to_owned());
                break;
            };
            self.turns.push(turn);
            self.arrive()?;
            self.is_stalled = !met.insert(self.position());
        }
        if !self.awaits_opponent() {
            self.consult_strategy();
        }
        Ok(())
    }

    fn consult_strategy(&mut self) {
        let (Some(strategy), position) = (&self.strategy, self.position()) else { return };
        if let Some(outlook) = Outlook::of_best_play(strategy, &position) {
            self.outlooks.insert(position, outlook);
        }
    }

    /// Works out the position that the last turn holds.
    fn arrive(&mut self) -> Result<()> {
        let (model, position) = (self.scene.model, self.position());
        self.solved = model.is_goal(&position)?;
        let state = &self.turns[self.turns.len() - 1].state;
        self.choices = match Choices::new(&self.scene, &mut self.gestures, state) {
            // Play ends at the goal, so that one key too many cannot spoil a win. A puzzle that starts there can be tried.
            Ok(_) if self.solved && (model.has_opponent() || self.turns.len() > 1) => Choices::default(),
            Ok(choices) => choices,
            // A route that has arrived does not depend on the moves that might follow it.
            Err(_) if self.solved => Choices::default(),
            Err(problem) => return Err(model.explain(&position, problem)),
        };
        self.is_stalled = false;
        self.wants_hint = false;
        self.drop_selection();
        self.replies.clear();
        if !self.choices.available.is_empty() && model.is_opponents_turn(&position)? {
            self.replies = std::mem::take(&mut self.choices).available;
            return Ok(());
        }
        let pieces = self.pieces();
        self.piece = self.piece.filter(|piece| pieces.contains(piece)).or(pieces.first().copied());
        Ok(())
    }

    pub(super) fn point_at_hint(&mut self) {
        if let Some(&Outlook::Winnable { next, .. }) = self.outlook().filter(|_| self.wants_hint) {
            self.drop_selection();
            self.piece = self.choices.available[next].handle.piece.or(self.piece);
            self.point_at(self.listed().iter().position(|choice| *choice == next).unwrap_or(0));
        }
    }
}
