//! One sitting: the moves made so far, and what each of the player's actions does.

use foldhash::HashMap;

use super::adviser::Advice;
use super::choice::Choices;
use crate::diagnostic::Result;
use crate::engine::{Case, PackedState};
use crate::language::board::Side;
use crate::language::eval::State;
use crate::tools::analyze::describe_block;
use crate::tools::render::Scene;

#[derive(Clone, Copy)]
pub(crate) enum Action {
    /// Makes a move that goes that way.
    Steer(Side),
    /// Makes the move at a position of `Game::listed`.
    Make(usize),
    NextMove,
    PreviousMove,
    NextPiece,
    PreviousPiece,
    Undo,
    Restart,
    NextStart,
    Hint,
}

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

/// A position, and the move that led to it.
pub(crate) struct Turn {
    pub state: State,
    pub label: String,
    /// Of all moves so far.
    pub cost: i64,
}

pub(crate) struct Game<'a> {
    pub cases: usize,
    pub scene: Scene<'a>,
    /// Which of the start states is played.
    pub start: usize,
    /// Never empty: the start comes first.
    pub turns: Vec<Turn>,
    pub choices: Choices,
    pub solved: bool,
    /// Whose moves the arrow keys and the list stand for.
    pub piece: Option<usize>,
    /// A position in `listed`.
    pub cursor: usize,
    pub wants_hint: bool,
    /// Why the last action did nothing.
    pub complaint: Option<String>,
    outlooks: HashMap<PackedState, Outlook>,
}

impl<'a> Game<'a> {
    pub fn new(case: &'a Case, cases: usize) -> Result<Self> {
        let mut game = Self {
            cases,
            scene: Scene::new(case.model()?)?,
            start: 0,
            turns: Vec::new(),
            choices: Choices::default(),
            solved: false,
            piece: None,
            cursor: 0,
            wants_hint: false,
            complaint: None,
            outlooks: HashMap::default(),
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
    pub fn listed(&self) -> Vec<usize> {
        let available = &self.choices.available;
        (0..available.len()).filter(|choice| self.is_in_hand(available[*choice].handle.piece)).collect()
    }

    fn is_in_hand(&self, piece: Option<usize>) -> bool {
        piece.is_none() || piece == self.piece
    }

    /// The pieces that Tab goes through.
    pub fn pieces(&self) -> Vec<usize> {
        self.choices.pieces().into_iter().flatten().collect()
    }

    pub fn outlook(&self) -> Option<&Outlook> {
        self.outlooks.get(&self.position())
    }

    pub fn needs_advice(&self) -> bool {
        self.scene.model.program().goal.is_some() && !self.solved && self.outlook().is_none()
    }

    pub fn learn(&mut self, advice: Advice) {
        self.outlooks.extend(advice);
        self.point_at_hint();
    }

    pub fn act(&mut self, action: Action) -> Result<()> {
        self.complaint = None;
        let listed = self.listed();
        match action {
            Action::Steer(side) => self.steer(side)?,
            Action::Make(position) if position < listed.len() => self.make(listed[position])?,
            Action::NextMove => self.cursor = (self.cursor + 1) % listed.len().max(1),
            Action::PreviousMove => self.cursor = self.cursor.checked_sub(1).unwrap_or(listed.len().saturating_sub(1)),
            Action::NextPiece => self.pick_piece(true),
            Action::PreviousPiece => self.pick_piece(false),
            Action::Undo if self.turns.len() > 1 => {
                self.turns.pop();
                self.arrive()?;
            }
            Action::Restart => self.begin(self.start)?,
            Action::NextStart if self.starts() > 1 => self.begin((self.start + 1) % self.starts())?,
            Action::Hint => {
                self.wants_hint = true;
                self.point_at_hint();
            }
            Action::Make(_) | Action::Undo | Action::NextStart => {}
        }
        Ok(())
    }

    fn begin(&mut self, start: usize) -> Result<()> {
        let model = self.scene.model;
        let state = model.unpack(&model.start(start)?);
        self.start = start;
        self.turns = vec![Turn { state, label: String::new(), cost: 0 }];
        self.arrive()
    }

    fn steer(&mut self, side: Side) -> Result<()> {
        let direction = side.offset();
        let goes_there = |choice: &usize| self.choices.available[*choice].handle.direction == Some(direction);
        // Of several moves that go that way, the one under the cursor wins, and else the first.
        let listed = self.listed();
        if let Some(choice) = listed.get(self.cursor).into_iter().chain(&listed).copied().find(goes_there) {
            return self.make(choice);
        }
        let mut blocked = self.choices.blocked.iter();
        let block = blocked.find(|(handle, _)| handle.direction == Some(direction) && self.is_in_hand(handle.piece));
        let direction = side.name();
        self.complaint = Some(match block {
            Some((_, block)) => {
                format!("Going {direction} is stopped by {}.", describe_block(self.scene.model.program(), *block))
            }
            None => format!("No move goes {direction}."),
        });
        Ok(())
    }

    fn make(&mut self, choice: usize) -> Result<()> {
        let was_lost = matches!(self.outlook(), Some(Outlook::Lost));
        let Some(cost) = self.now().cost.checked_add(self.choices.available[choice].cost) else {
            self.complaint = Some("With that move, the total cost would overflow 64 bits.".to_owned());
            return Ok(());
        };
        let choice = self.choices.available.swap_remove(choice);
        self.turns.push(Turn { state: choice.state, label: choice.label, cost });
        if was_lost {
            self.outlooks.insert(self.position(), Outlook::Lost);
        }
        self.arrive()
    }

    /// Works out the position that the last turn holds.
    fn arrive(&mut self) -> Result<()> {
        let (model, position) = (self.scene.model, self.position());
        self.solved = model.is_goal(&position)?;
        self.choices = match Choices::new(model, &self.now().state) {
            Ok(choices) => choices,
            // A route that has arrived does not depend on the moves that might follow it.
            Err(_) if self.solved => Choices::default(),
            Err(problem) => return Err(model.explain(&position, problem)),
        };
        let pieces = self.pieces();
        self.piece = self.piece.filter(|piece| pieces.contains(piece)).or(pieces.first().copied());
        self.cursor = 0;
        self.wants_hint = false;
        Ok(())
    }

    fn pick_piece(&mut self, forward: bool) {
        let mut pieces = self.pieces();
        if !forward {
            pieces.reverse();
        }
        let after = pieces.iter().skip_while(|piece| Some(**piece) != self.piece).nth(1);
        self.piece = after.or(pieces.first()).copied();
        self.cursor = 0;
    }

    fn point_at_hint(&mut self) {
        if let Some(&Outlook::Winnable { next, .. }) = self.outlook().filter(|_| self.wants_hint) {
            self.piece = self.choices.available[next].handle.piece.or(self.piece);
            self.cursor = self.listed().iter().position(|choice| *choice == next).unwrap_or(0);
        }
    }
}
