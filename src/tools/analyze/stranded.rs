//! The pieces of a group that can never reach a target, and the targets that none of them can reach.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::nouns::{member_of, members_of};
use super::survey::{Footprints, Survey};
use super::words::some_of;
use crate::diagnostic::{Result, count};
use crate::engine::PieceStep;
use crate::language::eval::ABSENT;
use crate::tools::render::{Destination, Scene, Subject};

#[derive(Default)]
pub(super) struct Stranded {
    pub reasons: Vec<String>,
    /// The cells of the pieces, in the first start.
    pub pieces: Vec<usize>,
    pub targets: Vec<usize>,
}

/// Where the pieces of each class can be put by one move, from each cell. It may say too much, but never too little.
///
/// States do not tell interchangeable pieces apart, so one is followed along the steps of all of them.
#[derive(Default)]
struct Steps {
    forward: HashMap<(usize, u32), Vec<u32>>,
    backward: HashMap<(usize, u32), Vec<u32>>,
}

impl Steps {
    fn new(steps: impl IntoIterator<Item = PieceStep>) -> Self {
        let mut all = Self::default();
        for PieceStep { class, from, to } in steps {
            all.forward.entry((class, from)).or_default().push(to);
            all.backward.entry((class, to)).or_default().push(from);
        }
        all
    }
}

/// The cells that `steps` lead a class to from `seeds`, and those.
fn closure(steps: &HashMap<(usize, u32), Vec<u32>>, class: usize, seeds: impl Iterator<Item = u32>) -> HashSet<u32> {
    let mut waiting = Vec::from_iter(seeds);
    let mut met = HashSet::from_iter(waiting.iter().copied());
    while let Some(cell) = waiting.pop() {
        waiting.extend(steps.get(&(class, cell)).into_iter().flatten().filter(|next| met.insert(**next)));
    }
    met
}

impl Stranded {
    pub fn find(scene: &Scene<'_>, survey: &Survey<'_>) -> Result<Self> {
        let (model, mut found) = (scene.model, Self::default());
        let group_of = |place: &Destination| match place.subject? {
            _ if place.cells.is_empty() || (place.tiles.is_some() && model.program().effects.writes_board) => None,
            Subject::Group(group) if !model.program().groups[group].single => Some(group),
            _ => None,
        };
        let places = scene.destinations.iter().filter(|place| place.needs_every_piece || place.needs_every_cell);
        let places = Vec::from_iter(places.filter_map(|place| Some((place, group_of(place)?))));
        if places.is_empty() {
            return Ok(found);
        }
        let steps = if survey.is_thorough() {
            Some(Vec::from_iter(survey.steps.iter().copied()))
        } else {
            model.piece_steps()?
        };
        let steps = steps.map(Steps::new);
        for (place, group) in places {
            // Steps are worked out from the code only for pieces that keep apart.
            let overlaps = |own: &Footprints<'_>| own.mover.subject == Subject::Group(group) && own.has_overlapped;
            let keep_apart = !survey.footprints.iter().any(overlaps) && (survey.cut_short.is_none() || steps.is_some());
            found.compare_numbers(scene, place, group, keep_apart);
            if let Some(steps) = &steps {
                found.add_pieces(scene, survey, steps, place, group);
                found.add_targets(scene, survey, steps, place, (group, keep_apart));
            }
        }
        Ok(found)
    }

    fn compare_numbers(&mut self, scene: &Scene<'_>, place: &Destination, group: usize, keep_apart: bool) {
        let program = scene.model.program();
        let (pieces, cells) = (scene.model.schema().groups[group].len(), place.cells.len());
        let name = &program.groups[group].name.text;
        let is_too_many = keep_apart && place.needs_every_piece && pieces > cells && !program.effects.removed[group];
        if is_too_many || (place.needs_every_cell && pieces < cells) {
            let (verb, cells) = (if pieces == 1 { "is" } else { "are" }, count(cells, "goal cell"));
            self.reasons.push(format!("there {verb} {pieces} {} for {cells}", members_of(name, pieces)));
        }
    }

    fn add_pieces(&mut self, scene: &Scene<'_>, survey: &Survey<'_>, steps: &Steps, place: &Destination, group: usize) {
        let model = scene.model;
        let mut pieces = Vec::from_iter(model.schema().groups[group].clone());
        if !place.needs_every_piece && pieces.len() > place.cells.len() {
            return;
        }
        let cell_of = |piece: usize| survey.first.pieces[piece];
        // A piece that is removed needs no target.
        let ends = || place.cells.iter().map(|cell| *cell as u32).chain([ABSENT]);
        let mut hopeful = BTreeMap::new();
        pieces.retain(|piece| {
            let class = survey.classes[*piece].start;
            !hopeful.entry(class).or_insert_with(|| closure(&steps.backward, class, ends())).contains(&cell_of(*piece))
        });
        for start in model.starts().map(|start| model.unpack(&start)) {
            pieces.retain(|piece| start.pieces[survey.classes[*piece].clone()].contains(&cell_of(*piece)));
        }
        if pieces.is_empty() {
            return;
        }
        pieces.sort_by_key(|piece| cell_of(*piece));
        let name = &model.program().groups[group].name.text;
        let cells = some_of(pieces.iter().map(|piece| scene.cell_name(cell_of(*piece) as usize)), "and");
        let who = members_of(name, pieces.len());
        let is_stuck = |piece: &usize| !steps.forward.contains_key(&(survey.classes[*piece].start, cell_of(*piece)));
        let cause = match pieces[..] {
            _ if !pieces.iter().all(is_stuck) => "",
            [_] => ": it cannot be moved",
            _ => ": they cannot be moved",
        };
        self.reasons.push(format!("the {who} at {cells} can never reach a goal cell{cause}"));
        self.pieces.extend(pieces.iter().map(|piece| cell_of(*piece) as usize));
    }

    fn add_targets(
        &mut self,
        scene: &Scene<'_>,
        survey: &Survey<'_>,
        steps: &Steps,
        place: &Destination,
        (group, keep_apart): (usize, bool),
    ) {
        let model = scene.model;
        let pieces = model.schema().groups[group].clone();
        let mut seeds: BTreeMap<usize, HashSet<u32>> = BTreeMap::new();
        for start in model.starts().map(|start| model.unpack(&start)) {
            for piece in pieces.clone() {
                seeds.entry(survey.classes[piece].start).or_default().insert(start.pieces[piece]);
            }
        }
        let reached: HashSet<u32> =
            seeds.into_iter().flat_map(|(class, cells)| closure(&steps.forward, class, cells.into_iter())).collect();
        let missed = Vec::from_iter(place.cells.iter().copied().filter(|cell| !reached.contains(&(*cell as u32))));
        let room = place.cells.len() - missed.len();
        let are_too_few = (room == 0 || (keep_apart && room < pieces.len())) && !reached.contains(&ABSENT);
        if missed.is_empty() || !(place.needs_every_cell || are_too_few) {
            return;
        }
        let one = member_of(&model.program().groups[group].name.text);
        let cells = some_of(missed.iter().map(|cell| scene.cell_name(*cell)), "and");
        self.reasons
            .push(format!("no {one} can reach the goal cell{} {cells}", if missed.len() == 1 { "" } else { "s" }));
        self.targets.extend(missed);
    }
}
