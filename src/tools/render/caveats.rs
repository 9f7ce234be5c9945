//! Warns that the best route may not be the one that the spec's own question is about.

use crate::language::check::Program;

pub(crate) fn caveats(program: &Program) -> Vec<&'static str> {
    let queries = program.queries();
    let mut notes = Vec::new();
    if queries.iter().any(|query| query.exactly.is_some() || query.within.is_some()) {
        notes.push("This is the cheapest route of any length. The spec's own queries bound the number of moves.");
    }
    if queries.iter().any(|query| query.from.is_some() || query.against.is_some()) {
        notes.push("This route does not heed the `from:` or `against:` of the spec's own queries.");
    }
    notes
}
