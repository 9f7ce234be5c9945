//! Finds values that are one token in several guises, as a box is drawn `$` on the floor and `*` on a target.

use itertools::Itertools;

use super::operator::Operator;
use super::parts::Row;
use super::reach::Census;

/// Of the values that moves create. Every small set of them is tried.
const MOST_VALUES: usize = 10;
const MOST_GUISES: usize = 4;

/// Sets of values with no value in common, such that moves create each value, but never add to the slots that hold one of the set.
pub(super) fn disguises(row: &Row, censuses: &[Census], moves: &[&Operator]) -> Vec<u64> {
    let is_created = |codes: u64| moves.iter().any(|operator| operator.action_on_values(row.slots(), codes).creates);
    let count =
        |codes: u64| super::bits(codes).map(|code| censuses[row.first_kind + code as usize].most).sum::<usize>();
    let created = Vec::from_iter((0..row.values.len()).map(|code| 1 << code).filter(|codes| is_created(*codes)));
    if created.len() > MOST_VALUES {
        return Vec::new();
    }
    let sets =
        (2..=MOST_GUISES).flat_map(|size| created.iter().combinations(size)).map(|set| set.into_iter().sum::<u64>());
    // The floor is conserved too, but it moves whenever anything else does.
    let scarce = sets.filter(|codes| (1..=row.fields.len() / 3).contains(&count(*codes)));
    let (mut found, mut taken) = (Vec::new(), 0);
    for codes in scarce.sorted_by_key(|codes| count(*codes)) {
        if codes & taken == 0 && !is_created(codes) {
            found.push(codes);
            taken |= codes;
        }
    }
    found
}
