//! The operations of checked code, and the one table of what each needs besides its operands.

use super::program::Effects;

/// An operation on values that are all worked out first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(crate) enum Op {
    Negate, Not, Add, Subtract, Multiply, Divide, Remainder,
    Equal, Less, LessEqual, Greater, GreaterEqual, In,
    Range, List, Set, Index, 
    /// A list or map with one element replaced, which is how compiled code takes an `Update`.
    Replace,
    Slice,
    /** Of two ints, a cell. */ Tuple, /** Of a tuple, a cell or a direction. */ Part, /** Of pairs. */ Map,
    /** Printed forms, joined. */ Concat,
    Cell, Direction, Row, Col, Turn, Arrow, Letter, Manhattan,
    Abs, Sign, Gcd, Lcm, Power, Min, Max, Len, Sum, All, Any,
    ToList, ToSet, Sorted, Reversed, Position, Values, Groups, Permutations, Combinations,
    Join, Lower, Upper, CodePoint, Number, Split, IntsIn, Substitute,
    // The board as drawn
    Case, Rows, Cols, TopLeft, BottomRight, AllCells, Inside, Fence, /** Of places, steps, and perhaps where they may go. */ Distances,
    // The board of the moment
    TileAt, On, CellsShowing, CellShowing, Tiles, Open, /** It takes what `Distances` does. */ Flood,
    // Pieces
    /** A piece as a value. */ CellOf, /** A group as a value. */ CellsOf,
    Covered, Covers, PieceAt, PieceNamed, Count, Present, Free, Fits, CanStep, Width, Height, Name,
}

/// What an operation reads besides its operands, and how much work it is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Properties {
    /// The number of the case.
    pub case: bool,
    /// It asks for the board's size.
    pub size: bool,
    /// It asks for the fences, or for the tiles as drawn.
    pub drawing: bool,
    /// The tiles of the moment.
    pub tiles: bool,
    pub walls: bool,
    /// It means nothing without the piece or group among its operands.
    pub given_pieces: bool,
    /// Where the pieces that it is not given are.
    pub every_piece: bool,
    /// It is little more than a way to write a value down.
    pub trivial: bool,
}

const PURE: Properties = Properties {
    case: false,
    size: false,
    drawing: false,
    tiles: false,
    walls: false,
    given_pieces: false,
    every_piece: false,
    trivial: false,
};

impl Op {
    /// There is no default: an operation that is wrongly taken to be pure is folded to a wrong value.
    #[rustfmt::skip]
    pub(super) const fn properties(self) -> Properties {
        use Op as O;
        match self {
            O::Negate | O::Add | O::Subtract | O::Multiply | O::Divide | O::Remainder
            | O::Range | O::List | O::Set | O::Index | O::Cell | O::Direction | O::Row | O::Col
            | O::Tuple | O::Part
                => Properties { trivial: true, ..PURE },

            O::Not | O::Equal | O::Less | O::LessEqual | O::Greater | O::GreaterEqual | O::In
            | O::Replace | O::Concat | O::Turn | O::Arrow | O::Letter | O::Manhattan
            | O::Abs | O::Sign | O::Gcd | O::Lcm | O::Min | O::Max | O::Len | O::Sum | O::All | O::Any
            | O::ToList | O::ToSet | O::Sorted | O::Reversed | O::Position | O::Values
            | O::Join | O::Lower | O::Upper | O::CodePoint | O::Number | O::Split | O::IntsIn | O::Substitute
            | O::Slice | O::Map | O::Power | O::Groups | O::Permutations | O::Combinations
                => PURE,

            O::Case => Properties { case: true, ..PURE },
            O::Rows | O::Cols | O::TopLeft | O::BottomRight => Properties { size: true, trivial: true, ..PURE },
            O::AllCells | O::Inside => Properties { size: true, ..PURE },
            O::Fence => Properties { drawing: true, ..PURE },
            O::Distances => Properties { drawing: true, walls: true, ..PURE },

            O::TileAt | O::On | O::CellsShowing | O::CellShowing | O::Tiles => Properties { tiles: true, ..PURE },
            O::Open => Properties { tiles: true, walls: true, ..PURE },
            O::Flood => Properties { drawing: true, ..O::Open.properties() },

            O::CellOf | O::CellsOf | O::Covered | O::Covers | O::PieceAt | O::PieceNamed | O::Count | O::Present
            | O::Width | O::Height | O::Name
                => Properties { given_pieces: true, ..PURE },
            O::Free => Properties { tiles: true, walls: true, every_piece: true, ..PURE },
            O::Fits => Properties { tiles: true, walls: true, given_pieces: true, every_piece: true, ..PURE },
            O::CanStep => Properties { drawing: true, ..O::Fits.properties() },
        }
    }

    /// Whether plain values as operands give the same result in every state that moves with these `effects` reach.
    pub fn may_fold(self, effects: &Effects) -> bool {
        let Properties { tiles, given_pieces, every_piece, .. } = self.properties();
        !(given_pieces || every_piece || (tiles && effects.writes_board))
    }

    /// Whether it asks about the board, and not only about the pieces that it is given.
    pub fn needs_board(self) -> bool {
        let Properties { size, drawing, tiles, .. } = self.properties();
        size || drawing || tiles
    }

    /// Whether it is cheap enough to work out when nobody asked for its value.
    pub fn is_trivial(self) -> bool {
        self.properties().trivial
    }
}
