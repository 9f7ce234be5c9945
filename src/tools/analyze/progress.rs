//! How near the states of a puzzle come to its goal: the best of them, and what none of them gets right.

use super::goal::{Form, Goal, Part, only_loop};
use super::nouns::{declared_name, is_name};
use super::score::{Detail, Score};
use super::words::{cell_with_tile, some_of};
use super::{code, quote};
use crate::diagnostic::{Result, count, listing};
use crate::language::check::{Expr, ExprKind, Op, Program, Type};
use crate::language::eval::{Evaluator, State, Value};
use crate::tools::render::Scene;

const PARTS_NAMED: usize = 3;

pub(super) struct Progress<'a> {
    program: &'a Program,
    goal: Goal<'a>,
    /// The first state with the least shortfall, summed over the parts.
    best: Option<(u128, State, Vec<Score>)>,
    /// For each part, whether some state meets it.
    met: Vec<bool>,
    /// For each part, the elements that are wrong in every state.
    always_wrong: Vec<Vec<Value>>,
}

pub(super) struct Best {
    pub state: State,
    /// Such as "2 of 3 boxes placed".
    pub score: String,
    /// What follows "the best state".
    pub verdict: String,
    /// The cells that are not as the goal asks.
    pub wrong: Vec<usize>,
}

/// Something that the goal asks for, and that no state has.
pub(super) struct Lack {
    pub reason: String,
    pub cells: Vec<usize>,
}

impl<'a> Progress<'a> {
    pub fn new(program: &'a Program, goal: &'a Expr) -> Self {
        let goal = Goal::new(goal, &|expr| expr.is_fixed(&program.effects));
        let parts = goal.parts.len();
        Self { program, goal, best: None, met: vec![false; parts], always_wrong: vec![Vec::new(); parts] }
    }

    /// False if it takes too many loop rounds.
    pub fn add(&mut self, evaluator: &mut Evaluator<'_>, state: &State) -> Result<bool> {
        let Some(scores) = self.goal.scores(evaluator, state)? else { return Ok(false) };
        for (part, score) in scores.iter().enumerate() {
            self.met[part] |= score.shortfall == 0;
            let always = &mut self.always_wrong[part];
            if self.best.is_none() {
                always.clone_from(&score.wrong);
                always.sort();
                always.dedup();
            } else if !always.is_empty() {
                let mut wrong = Vec::from_iter(&score.wrong);
                wrong.sort();
                always.retain(|item| wrong.binary_search(&item).is_ok());
            }
        }
        let shortfall = scores.iter().map(|score| u128::from(score.shortfall)).sum();
        if self.best.as_ref().is_none_or(|(least, ..)| shortfall < *least) {
            self.best = Some((shortfall, state.clone(), scores));
        }
        Ok(true)
    }

    /// `None` if there is nothing to count, and it gains nothing on the start.
    pub fn best(&self, scene: &Scene<'_>) -> Option<Best> {
        let (_, state, scores) = self.best.as_ref()?;
        let unmet = || self.goal.parts.iter().zip(scores).filter(|(_, score)| score.shortfall > 0);
        let counts: Vec<String> =
            unmet().filter_map(|(part, score)| self.count(scene, part, score)).take(PARTS_NAMED).collect();
        let met = scores.len() - unmet().count();
        if counts.is_empty() && (met == 0 || *state == scene.first_start()) {
            return None;
        }
        let wrong = cells_among(scene, unmet().flat_map(|(_, score)| &score.wrong));
        let (score, verdict) = if let ([_], [count]) = (&scores[..], &counts[..]) {
            (count.clone(), format!("has {count}"))
        } else {
            let uncounted = unmet().filter(|(part, score)| self.count(scene, part, score).is_none());
            let failed = Vec::from_iter(uncounted.take(PARTS_NAMED).map(|(part, _)| quote(self.program, part.span)));
            let has = (!counts.is_empty()).then(|| format!("has {}", listing(&counts, "and")));
            let fails = (!failed.is_empty()).then(|| format!("fails {}", listing(&failed, "and")));
            let (all, details) = (scores.len(), Vec::from_iter(has.into_iter().chain(fails)).join(", and "));
            let score = if counts.is_empty() {
                format!("{met} of the {all} parts of the goal")
            } else {
                listing(&counts, "and")
            };
            (
                score,
                if met == 0 { details } else { format!("meets {met} of the {all} parts of the goal: it {details}") },
            )
        };
        Some(Best { state: state.clone(), score, verdict, wrong })
    }

    fn count(&self, scene: &Scene<'_>, part: &Part<'_>, score: &Score) -> Option<String> {
        let program = self.program;
        Some(match (score.detail, part.form) {
            (Detail::Tally { of: ..2, extra: 0, .. }, _) => return None,
            (Detail::Tally { right, of, .. }, form) if collection(form).is_none() => {
                format!("{} wrong", count(of - right, "combination"))
            }
            (Detail::Tally { right, of, extra }, form) => {
                let extra =
                    if extra > of - right { format!(", and {extra} that should not be there") } else { String::new() };
                format!("{right} of {of} {}{extra}", self.tallied(scene, form, of))
            }
            (Detail::Left(left), Form::Empty(whole)) => match whole.ty {
                Type::Group(group) => format!("{left} of the {} left", program.groups[group].name.text),
                _ => format!("{left} left in {}", code(program, whole.span)),
            },
            (Detail::Ints { actual: value, wanted }, Form::Compare { op, actual, .. }) => {
                let counted = match &actual.kind {
                    ExprKind::Apply(Op::Len | Op::Count, whole) => declared_name(program, &whole[0]),
                    _ => None,
                };
                let relation = match op {
                    Op::Less => "less than ",
                    Op::LessEqual => "at most ",
                    Op::Greater => "more than ",
                    Op::GreaterEqual => "at least ",
                    _ => "",
                };
                let asked = format!("where the goal asks for {relation}{wanted}");
                let named = |name: &str| if name.ends_with('s') { name.to_owned() } else { format!("in `{name}`") };
                match counted.map(named) {
                    Some(name) if value < wanted && op != Op::Greater => format!("{value} of {wanted} {name}"),
                    Some(name) if value > 1 => format!("{value} {name}, {asked}"),
                    _ => format!("{} at {value}, {asked}", code(program, actual.span)),
                }
            }
            _ => return None,
        })
    }

    /// What follows "2 of 3".
    fn tallied(&self, scene: &Scene<'_>, form: Form<'_>, of: usize) -> String {
        let program = self.program;
        let Some(whole) = collection(form) else { return "right".to_owned() };
        let source = program.sources.text(whole.span);
        let name = declared_name(program, whole).or(Some(source).filter(|source| is_name(source)));
        let group = |name: &str| program.groups.iter().position(|group| group.name.text == name);
        match (name, &whole.kind, form) {
            (Some(name), _, Form::Same { .. })
                if group(name).is_some_and(|own| scene.model.schema().groups[own].len() != of) =>
            {
                "goal cells filled".to_owned()
            }
            (Some(name), ..) if group(name).is_some() => format!("{name} placed"),
            (Some(name), ..) if name.ends_with('s') => format!("{name} right"),
            (Some(name), ..) => format!("elements of {name} right"),
            (_, ExprKind::Apply(Op::Tiles, _), _) => "tiles placed".to_owned(),
            (
                _,
                ExprKind::Apply(Op::CellsShowing, tiles),
                Form::Each { .. } | Form::Loop { .. } | Form::Subset { .. },
            ) if let ExprKind::Text(tiles) = &tiles[0].kind => {
                format!("{} cells right", Value::Text(tiles.clone().into()).quoted())
            }
            _ if whole.ty.holds(&Type::Cell) => "cells right".to_owned(),
            _ => "elements right".to_owned(),
        }
    }

    /// Only if every state has been added.
    pub fn lacks(&self, scene: &Scene<'_>) -> Vec<Lack> {
        let mut lacks = Vec::new();
        for (index, part) in self.goal.parts.iter().enumerate().filter(|(index, _)| !self.met[*index]) {
            let whole = quote(self.program, part.span);
            if let Some(lack) = self.lack_of_elements(scene, part, &self.always_wrong[index]) {
                lacks.push(lack);
            } else if let Form::Guard(_) | Form::Loop { .. } = part.form {
                lacks.push(Lack { reason: format!("the goal never gets past {whole}"), cells: Vec::new() });
            } else if self.goal.parts.len() > 1 {
                lacks.push(Lack { reason: format!("this part of the goal is never true: {whole}"), cells: Vec::new() });
            }
        }
        lacks.truncate(PARTS_NAMED);
        lacks
    }

    fn lack_of_elements(&self, scene: &Scene<'_>, part: &Part<'_>, items: &[Value]) -> Option<Lack> {
        let (program, is_cell) = (self.program, matches!(items.first()?, Value::Cell(_)));
        let name = |item: &Value| {
            cells_among(scene, [item]).pop().map_or_else(|| item.quoted(), |cell| cell_with_tile(scene, cell))
        };
        let named = some_of(items.iter().map(name), "and");
        let [is, fails] = if items.len() == 1 { ["is", "fails"] } else { ["are", "fail"] };
        let reason = match part.form {
            Form::Empty(whole) => format!("{named} {is} in {} in every state", quote(program, whole.span)),
            Form::Subset { others: whole, .. } | Form::Same { actual: whole, .. }
                if matches!(whole.ty, Type::Set(_)) =>
            {
                format!("{named} {is} never in {}", quote(program, whole.span))
            }
            // Equal elements of a list that changes need not be the same one.
            form if !is_cell && !collection(form)?.is_fixed(&program.effects) => return None,
            Form::Each { element, wanted: true, .. } => {
                format!("in every state, {named} {fails} {}", quote(program, element.span))
            }
            _ => format!("in every state, {named} {fails} {}", quote(program, part.span)),
        };
        Some(Lack { reason, cells: cells_among(scene, items) })
    }
}

/// What a part counts the elements of.
fn collection(form: Form<'_>) -> Option<&Expr> {
    match form {
        Form::Each { clauses, .. } => Some(only_loop(clauses)?.1),
        Form::Loop { values: whole, .. } | Form::Subset { items: whole, .. } | Form::Same { actual: whole, .. } => {
            Some(whole)
        }
        Form::Guard(_) | Form::Empty(_) | Form::Compare { .. } | Form::Plain(_) => None,
    }
}

fn cells_among<'v>(scene: &Scene<'_>, items: impl IntoIterator<Item = &'v Value>) -> Vec<usize> {
    let index = |item: &Value| if let Value::Cell(cell) = item { scene.frame()?.index(*cell) } else { None };
    items.into_iter().filter_map(index).collect()
}
