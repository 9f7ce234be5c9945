//! What the solutions of a puzzle have in common, going by their labels.

use indexmap::IndexSet;
use num_bigint::BigUint;

use super::edge_labels::EdgeLabels;
use super::needed::{Among, Detours, Needed};
use super::reorderings::Multisets;
use crate::diagnostic::Result;
use crate::engine::{Route, Solved};
use crate::tools::render::{Journey, Scene};

pub(crate) struct Variety {
    pub unordered: Unordered,
    /// An optimal route that is no reordering of the first. It is the second route, if that is one.
    pub different_route: Option<Journey>,
    pub needed: Needed,
    /// By every optimal solution, and so including `needed`.
    pub needed_at_best: Needed,
}

/// How many optimal routes there are, if those whose labels differ only in order are one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unordered {
    Exactly(usize),
    /// Counting them took too long.
    AtLeast(usize),
    Infinite,
}

impl Unordered {
    /// `None` if it gave up before it could tell.
    pub fn is_one(self) -> Option<bool> {
        (self != Self::AtLeast(1)).then_some(self == Self::Exactly(1))
    }

    /// In the form of `Census::optimal_routes_text`.
    pub fn text(self) -> Option<String> {
        match self {
            Self::Exactly(count) => Some(count.to_string()),
            Self::AtLeast(_) => None,
            Self::Infinite => Some("infinite".to_owned()),
        }
    }
}

impl Variety {
    /// `routes` is the number of optimal routes, unless that is infinite.
    pub fn new<'a>(
        scene: &Scene<'a>,
        solved: &'a Solved<'a>,
        first: &Route,
        second: Option<&Route>,
        routes: Option<&BigUint>,
    ) -> Result<Self> {
        let (model, meter) = (scene.model, scene.model.meter());
        let mut labels = EdgeLabels::new(model, &solved.explored);
        let texts = model.labels(first)?;
        let own = Vec::from_iter(IndexSet::<&String>::from_iter(&texts).into_iter().map(|text| labels.number(text)));
        let sorted = |mut texts: Vec<String>| {
            texts.sort_unstable();
            texts
        };
        let texts = sorted(texts);
        let differs = |route: &Route| model.labels(route).is_ok_and(|labels| sorted(labels) != texts);

        let [needed, open] = Detours { solved, labels: &mut labels, meter, among: Among::Solutions }.sift(&own)?;
        labels.renew();
        let mut different = second.filter(|second| differs(second)).cloned();
        let mut is_known = second.is_none() || different.is_some();
        if !is_known {
            let two = Multisets::find(solved, &mut labels, meter, 2)?;
            different = two.routes(solved).take(2).flatten().find(differs);
            is_known = two.is_finished && two.count() == 1;
        }
        let unordered = match (&different, routes) {
            (_, None) => Unordered::Infinite,
            (None, _) if is_known => Unordered::Exactly(1),
            (None, _) => Unordered::AtLeast(1),
            (Some(_), _) => match Multisets::find(solved, &mut labels, meter, u32::MAX)? {
                all if all.is_finished => Unordered::Exactly(all.count()),
                some => Unordered::AtLeast(some.count().max(2)),
            },
        };

        let is_needed: IndexSet<u32> = needed.iter().copied().collect();
        let others = Vec::from_iter(own.iter().copied().filter(|label| !is_needed.contains(label)));
        let [at_best, open_at_best] = if unordered == Unordered::Exactly(1) {
            [others, Vec::new()]
        } else {
            Detours { solved, labels: &mut labels, meter, among: Among::OptimalSolutions }.sift(&others)?
        };
        let at_best: IndexSet<u32> = at_best.into_iter().chain(is_needed).collect();
        // What an optimal solution does without is not needed.
        let is_complete = open.iter().all(|label| !at_best.contains(label) && !open_at_best.contains(label));
        let at_best = own.iter().filter(|label| at_best.contains(*label));
        Ok(Self {
            unordered,
            different_route: different.map(|route| Journey::new(scene, &route)).transpose()?,
            needed: Needed { labels: needed.iter().map(|label| labels.text(*label)).collect(), complete: is_complete },
            needed_at_best: Needed {
                labels: at_best.map(|label| labels.text(*label)).collect(),
                complete: open_at_best.is_empty(),
            },
        })
    }
}
