//! The rules of a sitting: what each key does. It knows nothing of terminals or threads.

use foldhash::HashMap;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::Played;
use super::adviser::Advice;
use super::choice::Choices;
use crate::diagnostic::{Code, Problem, Result};
use crate::engine::graph::{Space, Stop};
use crate::engine::run::Case;
use crate::language::eval::{ORTHOGONAL, Point, State, Value};
use crate::tools::analyze::describe_block;
use crate::tools::render::Scene;

/// What a key asks for that is beyond one game.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Wish {
    NextCase,
    PreviousCase,
    Quit,
}

/// What is known of the way from a position to the goal.
pub(super) enum Outlook {
    /// The position of a best move among those available, and how many moves the route has.
    Winnable {
        next: usize,
        moves: usize,
    },
    Lost,
    Unknown(String),
}

/// A position, and the move that led to it.
pub(super) struct Turn {
    pub state: State,
    pub label: String,
    /// Of all moves so far.
    pub cost: i64,
}

pub(super) struct Game<'a> {
    pub case: &'a Case,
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
    /// Why the last key did nothing.
    pub complaint: Option<String>,
    outlooks: HashMap<Vec<u64>, Outlook>,
}

impl<'a> Game<'a> {
    pub fn new(case: &'a Case, cases: usize) -> Result<Self> {
        let mut game = Self {
            case,
            cases,
            scene: Scene::new(case.puzzle()?)?,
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

    pub fn packed(&self) -> Vec<u64> {
        self.scene.puzzle.packed(&self.now().state)
    }

    pub fn starts(&self) -> usize {
        self.scene.puzzle.starts().len() / self.scene.puzzle.layout.words
    }

    pub fn played(&self) -> Played {
        let moves = self.turns[1..].iter().map(|turn| turn.label.clone()).collect();
        Played { case: self.case.instance.case, solved: self.solved, cost: self.now().cost, moves }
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
        self.outlooks.get(&self.packed())
    }

    pub fn needs_advice(&self) -> bool {
        self.case.instance.program.goal.is_some() && !self.solved && self.outlook().is_none()
    }

    /// Takes what a search from the present position found. A route also settles every position along it.
    pub fn learn(&mut self, advice: Advice) {
        match advice {
            Advice::Route(path) => {
                let positions = path.states.chunks(self.scene.puzzle.layout.words).zip(&path.moves);
                for (made, (state, next)) in positions.enumerate() {
                    let outlook = Outlook::Winnable { next: *next as usize, moves: path.moves.len() - made };
                    self.outlooks.insert(state.to_vec(), outlook);
                }
            }
            Advice::Lost => _ = self.outlooks.insert(self.packed(), Outlook::Lost),
            Advice::Unknown(why) => _ = self.outlooks.insert(self.packed(), Outlook::Unknown(why)),
        }
        self.point_at_hint();
    }

    pub fn press(&mut self, key: KeyEvent) -> Result<Option<Wish>> {
        self.complaint = None;
        let (listed, steers) = (self.listed(), self.choices.have_sides());
        let [down, left, right, up] = ORTHOGONAL;
        match key.code {
            KeyCode::Char('c' | 'd') if key.modifiers.contains(KeyModifiers::CONTROL) => return Ok(Some(Wish::Quit)),
            KeyCode::Char('q') | KeyCode::Esc => return Ok(Some(Wish::Quit)),
            KeyCode::Char('n') if self.cases > 1 => return Ok(Some(Wish::NextCase)),
            KeyCode::Char('p') if self.cases > 1 => return Ok(Some(Wish::PreviousCase)),
            KeyCode::Down if steers => self.steer(down)?,
            KeyCode::Left if steers => self.steer(left)?,
            KeyCode::Right if steers => self.steer(right)?,
            KeyCode::Up if steers => self.steer(up)?,
            KeyCode::Down | KeyCode::Char('j') => self.cursor = (self.cursor + 1) % listed.len().max(1),
            KeyCode::Up | KeyCode::Char('k') => {
                self.cursor = self.cursor.checked_sub(1).unwrap_or(listed.len().saturating_sub(1));
            }
            KeyCode::Tab | KeyCode::Right => self.pick_piece(true),
            KeyCode::BackTab | KeyCode::Left => self.pick_piece(false),
            KeyCode::Enter | KeyCode::Char(' ') => {
                listed.get(self.cursor).map_or(Ok(()), |choice| self.make(*choice))?
            }
            KeyCode::Char(digit @ '1'..='9') => {
                listed.get(digit as usize - '1' as usize).map_or(Ok(()), |choice| self.make(*choice))?;
            }
            KeyCode::Char('u' | 'z') | KeyCode::Backspace if self.turns.len() > 1 => {
                self.turns.pop();
                self.arrive()?;
            }
            KeyCode::Char('r') => self.begin(self.start)?,
            KeyCode::Char('s') if self.starts() > 1 => self.begin((self.start + 1) % self.starts())?,
            KeyCode::Char('h' | '?') => {
                self.wants_hint = true;
                self.point_at_hint();
            }
            _ => {}
        }
        Ok(None)
    }

    fn begin(&mut self, start: usize) -> Result<()> {
        let puzzle = self.scene.puzzle;
        let no_start =
            || Problem::new(Code::Placement, "there is no start state").help("an `any of` has nothing to choose from");
        let state = puzzle.unpack(puzzle.starts().chunks(puzzle.layout.words).nth(start).ok_or_else(no_start)?);
        (self.start, self.turns) = (start, vec![Turn { state, label: String::new(), cost: 0 }]);
        self.arrive()
    }

    fn steer(&mut self, direction: Point) -> Result<()> {
        let goes_there = |choice: &usize| self.choices.available[*choice].handle.direction == Some(direction);
        // Of several moves that go that way, the one under the cursor wins, and else the first.
        let listed = self.listed();
        if let Some(choice) = listed.get(self.cursor).into_iter().chain(&listed).copied().find(goes_there) {
            return self.make(choice);
        }
        let mut blocked = self.choices.blocked.iter();
        let block = blocked.find(|(handle, _)| handle.direction == Some(direction) && self.is_in_hand(handle.piece));
        let direction = Value::Direction(direction);
        self.complaint = Some(match block {
            Some((_, block)) => {
                format!("Going {direction} is stopped by {}.", describe_block(&self.case.instance.program, *block))
            }
            None => format!("No move goes {direction}."),
        });
        Ok(())
    }

    fn make(&mut self, choice: usize) -> Result<()> {
        let was_lost = matches!(self.outlook(), Some(Outlook::Lost));
        let choice = self.choices.available.swap_remove(choice);
        self.turns.push(Turn {
            state: choice.state,
            label: choice.label,
            cost: self.now().cost.saturating_add(choice.cost),
        });
        if was_lost {
            self.outlooks.insert(self.packed(), Outlook::Lost);
        }
        self.arrive()
    }

    /// Works out the position that the last turn holds.
    fn arrive(&mut self) -> Result<()> {
        let (puzzle, packed) = (self.scene.puzzle, self.packed());
        let explained = |problem: Problem| self.case.explain(Stop::Fault(packed.clone(), problem));
        let goal = puzzle.instance.program.goal.as_ref().map(|goal| puzzle.evaluator_at(&packed).condition(goal));
        self.solved = goal.transpose().map_err(|fault| explained(fault.into()))? == Some(true);
        self.choices = match Choices::new(puzzle, &self.now().state) {
            // A route that has arrived does not depend on the moves that might follow it.
            Err(_) if self.solved => Choices::default(),
            choices => choices.map_err(explained)?,
        };
        let pieces = self.pieces();
        self.piece = self.piece.filter(|piece| pieces.contains(piece)).or(pieces.first().copied());
        (self.cursor, self.wants_hint) = (0, false);
        Ok(())
    }

    fn pick_piece(&mut self, forward: bool) {
        let mut pieces = self.pieces();
        if !forward {
            pieces.reverse();
        }
        let after = pieces.iter().skip_while(|piece| Some(**piece) != self.piece).nth(1);
        (self.piece, self.cursor) = (after.or(pieces.first()).copied(), 0);
    }

    fn point_at_hint(&mut self) {
        if let Some(&Outlook::Winnable { next, .. }) = self.outlook().filter(|_| self.wants_hint) {
            self.piece = self.choices.available[next].handle.piece.or(self.piece);
            self.cursor = self.listed().iter().position(|choice| *choice == next).unwrap_or(0);
        }
    }
}
