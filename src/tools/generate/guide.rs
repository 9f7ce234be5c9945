//! What a case must keep to, besides the spec.

use super::block::DatumId;
use super::grid::Stencil;
use super::likeness::Likeness;
use super::sketch::{CaseSketch, Given};

#[derive(Clone, Copy)]
pub(crate) struct Guide<'a> {
    pub likeness: &'a Likeness,
    pub sketch: Option<&'a CaseSketch>,
}

impl<'a> Guide<'a> {
    pub fn given(self, id: DatumId) -> &'a Given {
        self.sketch.map_or(&Given::Nothing, |sketch| sketch.get(id))
    }

    pub fn stencil(self, id: DatumId) -> Option<&'a Stencil> {
        if let Given::Tiles(stencil) = self.given(id) { Some(stencil) } else { None }
    }

    /// Whether the sketch leaves nothing of a value to change.
    pub fn is_settled(self, id: DatumId) -> bool {
        match self.given(id) {
            Given::Nothing => false,
            Given::Value(_) | Given::Rounds(_) => true,
            Given::Tiles(stencil) => !stencil.tiles.contains(&None),
        }
    }
}
