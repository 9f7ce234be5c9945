//! Thin walls between cells.

use super::{Frame, Side, Sides};

/// The fenced `Sides` of each cell. Two neighbours always agree on the side that they share. The default is that of a
/// board that is not `fenced`, and holds no cells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Fences(Vec<u8>);

impl Fences {
    /// Those of a fenced board, before any is put up.
    pub fn new(frame: Frame) -> Self {
        Self(vec![0; frame.cells()])
    }

    /// Whether the board is not `fenced`.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, index: usize, side: Side) -> bool {
        self.0.get(index).is_some_and(|sides| Sides(*sides).contains(side))
    }

    /// Puts a fence up or takes it down, for the cells on both sides of it. Where `frame` wraps, its edges are joined.
    pub fn set(&mut self, frame: Frame, index: usize, side: Side, fenced: bool) {
        self.0[index] = Sides(self.0[index]).with(side, fenced).0;
        if let Some(beyond) = frame.neighbour(index, side) {
            self.0[beyond] = Sides(self.0[beyond]).with(side.opposite(), fenced).0;
        }
    }

    /// The bits of each cell's `Sides`.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::{Fences, Frame, Side};

    #[test]
    fn neighbours_agree_on_a_fence() {
        for wrap in [false, true] {
            let frame = Frame { wrap, ..Frame::plain(2, 3) };
            let mut fences = Fences::new(frame);
            fences.set(frame, 1, Side::Down, true);
            fences.set(frame, 0, Side::Left, true);
            assert!(fences.get(4, Side::Up));
            assert_eq!(fences.get(2, Side::Right), wrap);
            fences.set(frame, 4, Side::Up, false);
            assert!(!fences.get(1, Side::Down));
        }
    }
}
