//! A board, a grid or a text while it is being made. In order: `palette`, `cells`, `stencil`, `pattern`, `terrain`,
//! `distinct`, `quota`, `mutate`.

mod cells;
mod distinct;
mod mutate;
mod palette;
mod pattern;
mod quota;
mod stencil;
mod terrain;

pub(super) use cells::{DraftGrid, OWN_SIDES};
pub(super) use palette::Palette;
pub(super) use pattern::wall_pattern;
pub(super) use stencil::Stencil;
