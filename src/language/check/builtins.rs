//! The built-in names: one row each. Rows with one name are tried in order.

use super::{DrawRule, Op, QueryKind};

/// What an argument must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Takes {
    Int,
    Text,
    Colour,
    Cell,
    /// A list of cells.
    Path,
    Direction,
    Tiles,
    Places,
    Piece,
    /// A group, or a piece.
    Group,
    Map,
    /// Any collection. This and the next five set the element type.
    Items,
    Ints,
    Bools,
    OrderedItems,
    PrintableItems,
    Pairs,
    /// A value of the element type.
    Element,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gives {
    Int,
    Bool,
    Text,
    Cell,
    Direction,
    Cells,
    Distances,
    Ints,
    Texts,
    Tile,
    Tiles,
    Element,
    List,
    Lists,
    Set,
    /// A map from the first parts of the elements to lists of their second parts.
    Groups,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Value(Op, Gives),
    Function(Op, &'static [Takes], Gives),
    /// It takes steps from some places.
    Spread(Op, Gives),
    Query(QueryKind),
    /// A rule of `draw`.
    Draw(DrawRule, &'static [Takes]),
    Board,
    Cost,
    Label,
    Spent,
    Spend,
    Refill,
    Remove,
}

#[derive(Debug)]
pub(crate) struct Builtin {
    pub signature: &'static str,
    pub kind: Kind,
    pub doc: &'static str,
    /// Whether several arguments stand for one list of them.
    pub variadic: bool,
}

impl Builtin {
    pub fn name(&self) -> &'static str {
        self.signature.split(['(', '[']).next().unwrap_or(self.signature)
    }

    const fn variadic(self) -> Self {
        Self { variadic: true, ..self }
    }
}

pub(crate) fn rows(name: &str) -> impl Iterator<Item = &'static Builtin> {
    BUILTINS.iter().filter(move |row| row.signature.starts_with(name) && row.name() == name)
}

/// What sort of built-in has this name, if any has.
pub(super) fn kind_of(name: &str) -> Option<Kind> {
    rows(name).next().map(|row| row.kind)
}

const fn row(signature: &'static str, kind: Kind, doc: &'static str) -> Builtin {
    Builtin { signature, kind, doc, variadic: false }
}

#[rustfmt::skip]
pub(crate) const BUILTINS: &[Builtin] = {
    use Kind::{Draw, Function as F, Query, Spread, Value};
    use {DrawRule as D, Gives as G, QueryKind as Q, Takes as T};
    &[
        row("rows", Value(Op::Rows, G::Int), "The height of the board."),
        row("cols", Value(Op::Cols, G::Int), "The width of the board."),
        row("top_left", Value(Op::TopLeft, G::Cell), "The first cell of the board."),
        row("bottom_right", Value(Op::BottomRight, G::Cell), "The last cell of the board."),
        row("case", Value(Op::Case, G::Int), "The number of the input's case, from 1."),
        row("board[c]", Kind::Board, "The tile of a cell, or missing off the board."),
        row("cost", Kind::Cost, "What this move costs. It starts at 1."),
        row("label", Kind::Label, "What this move is called in a route."),

        row("spend(b, n)", Kind::Spend, "Takes 1 or `n` from a budget. With less, the move is not available."),
        row("refill(b, n)", Kind::Refill, "Fills a budget to its cap, or adds `n` up to its cap."),
        row("remove(p)", Kind::Remove, "Takes a piece off the board."),
        row("spent(b)", Kind::Spent, "A budget's cap less what is left."),

        row("reachable(from:, to:, exactly:, within:, against:)", Query(Q::Reachable), "Is there a route?"),
        row("shortest(from:, to:, exactly:, within:, against:)", Query(Q::Shortest), "The least total cost, or missing."),
        row("longest(from:, to:, exactly:, within:)", Query(Q::Longest), "The greatest total cost, or missing."),
        row("bottleneck(from:, to:)", Query(Q::Bottleneck), "The least that a route's dearest move can cost, or missing."),
        row("endless(from:, to:)", Query(Q::Endless), "Can a route go round a cycle?"),
        row("route(from:, to:, exactly:, within:, against:)", Query(Q::Route), "The labels of the first least-cost route, or missing."),
        row("trace(EXPR, from:, to:, exactly:, within:, against:)", Query(Q::Trace), "EXPR in each state of the first least-cost route, or missing."),
        row("ways(from:, to:, exactly:, within:, best:, unordered:, mod:)", Query(Q::Ways), "How many routes there are."),
        row("costs(EXPR, from:, to:)", Query(Q::Costs), "A map from each value of EXPR to the least cost of reaching it."),
        row("seen(EXPR, from:, to:, exactly:, within:)", Query(Q::Seen), "The values that EXPR takes at the ends of routes."),
        row("along(EXPR, from:, to:)", Query(Q::Along), "The values that EXPR takes on any least-cost route."),
        row("states(from:)", Query(Q::States), "How many states can be reached."),

        row("paint(PLACES, COLOUR)", Draw(D::Paint, &[T::Places, T::Colour]), "In `draw`, colours some cells, a piece or a group."),
        row("mark(PLACES, TEXT)", Draw(D::Mark, &[T::Places, T::Text]), "In `draw`, shows a short text in place of the tile or the piece's mark."),
        row("point(PLACES, DIRECTION)", Draw(D::Point, &[T::Places, T::Direction]), "In `draw`, shows which way something faces."),
        row("link(CELLS, COLOUR)", Draw(D::Link, &[T::Path, T::Colour]), "In `draw`, a band through a list of cells, with a head at the first."),
        row("hexagons()", Draw(D::Hexagons, &[]), "In `draw`, shows the cells as hexagons."),
        row("floors(HEIGHT)", Draw(D::Floors, &[T::Int]), "In `draw`, shows the board as floors of this many rows, side by side."),

        row("dir(drow, dcol)", F(Op::Direction, &[T::Int, T::Int], G::Direction), "A direction."),
        row("turn(d, n)", F(Op::Turn, &[T::Direction, T::Int], G::Direction), "`d` after `n` quarter turns clockwise."),
        row("arrow(tile)", F(Op::Arrow, &[T::Text], G::Direction), "Where a tile such as `U`, `^` or `N` points, else missing."),
        row("letter(d)", F(Op::Letter, &[T::Direction], G::Text), "`u`, `d`, `l` or `r`, else missing."),
        row("manhattan(a, b)", F(Op::Manhattan, &[T::Cell, T::Cell], G::Int), "Rows plus columns between two cells."),

        row("cells()", F(Op::AllCells, &[], G::Cells), "Every cell of the board."),
        row("cells(TILES)", F(Op::CellsShowing, &[T::Tiles], G::Cells), "The cells that show these tiles."),
        row("cells(group)", F(Op::Covered, &[T::Group], G::Cells), "The cells that a piece or group covers."),
        row("cell(TILES)", F(Op::CellShowing, &[T::Tiles], G::Cell), "The one cell that shows these tiles, or missing."),
        row("tiles()", F(Op::Tiles, &[], G::Tiles), "Every tile, in reading order."),
        row("inside(c)", F(Op::Inside, &[T::Cell], G::Bool), "Is the cell on the board?"),
        row("open(c)", F(Op::Open, &[T::Cell], G::Bool), "Is the cell on the board, and not a wall?"),
        row("free(c)", F(Op::Free, &[T::Cell], G::Bool), "Is the cell open, and covered by no piece?"),
        row("fence(c, d)", F(Op::Fence, &[T::Cell, T::Direction], G::Bool), "Is there a fence on that side of the cell?"),
        row("distances(PLACES, through:, by:)", Spread(Op::Distances, G::Distances), "Steps from the nearest of PLACES, on the board as drawn."),
        row("flood(PLACES, through:, by:)", Spread(Op::Flood, G::Cells), "PLACES and the cells that steps lead to from them, on the board as it is now."),

        row("fits(p, c)", F(Op::Fits, &[T::Piece, T::Cell], G::Bool), "Put at `c`, would `p` be on open cells that no other piece covers?"),
        row("can_step(p, d)", F(Op::CanStep, &[T::Piece, T::Direction], G::Bool), "Does `p` fit at `p + d`, crossing no fence?"),
        row("width(p)", F(Op::Width, &[T::Piece], G::Int), "The columns that a piece spans."),
        row("height(p)", F(Op::Height, &[T::Piece], G::Int), "The rows that a piece spans."),
        row("name(p)", F(Op::Name, &[T::Piece], G::Tile), "The tile that a piece of a `named` group was drawn with."),
        row("present(p)", F(Op::Present, &[T::Piece], G::Bool), "Is the piece on the board?"),

        row("abs(n)", F(Op::Abs, &[T::Int], G::Int), "`n` without its sign."),
        row("sign(n)", F(Op::Sign, &[T::Int], G::Int), "-1, 0 or 1."),
        row("gcd(a, b)", F(Op::Gcd, &[T::Int, T::Int], G::Int), "The greatest common divisor."),
        row("lcm(a, b)", F(Op::Lcm, &[T::Int, T::Int], G::Int), "The least common multiple."),
        row("pow(a, n)", F(Op::Power, &[T::Int, T::Int], G::Int), "`a` to the power `n`."),

        row("len(xs)", F(Op::Count, &[T::Group], G::Int), "How many pieces of a group are on the board."),
        row("len(xs)", F(Op::Len, &[T::Items], G::Int), "How many elements there are."),
        row("sum(xs)", F(Op::Sum, &[T::Ints], G::Int), "The sum of some ints."),
        row("all(xs)", F(Op::All, &[T::Bools], G::Bool), "Is every one true?"),
        row("any(xs)", F(Op::Any, &[T::Bools], G::Bool), "Is at least one true?"),
        row("min(xs)", F(Op::Min, &[T::OrderedItems], G::Element), "The least of a collection, or of several arguments.").variadic(),
        row("max(xs)", F(Op::Max, &[T::OrderedItems], G::Element), "The greatest of a collection, or of several arguments.").variadic(),
        row("list(xs)", F(Op::ToList, &[T::Items], G::List), "The elements as a list."),
        row("set(xs)", F(Op::ToSet, &[T::OrderedItems], G::Set), "The elements as a set."),
        row("sorted(xs)", F(Op::Sorted, &[T::OrderedItems], G::List), "The elements in ascending order."),
        row("reversed(xs)", F(Op::Reversed, &[T::Items], G::List), "The elements, last first."),
        row("index(xs, x)", F(Op::Position, &[T::Items, T::Element], G::Int), "The first position of `x`, else missing."),
        row("values(m)", F(Op::Values, &[T::Map], G::List), "A map's values, in the order of its keys."),
        row("groups(pairs)", F(Op::Groups, &[T::Pairs], G::Groups), "A map from each first part to the list of its second parts."),
        row("permutations(xs)", F(Op::Permutations, &[T::Items], G::Lists), "Every order of the elements."),
        row("combinations(xs, k)", F(Op::Combinations, &[T::Items, T::Int], G::Lists), "Every choice of `k` of the elements."),

        row("join(xs)", F(Op::Join, &[T::PrintableItems], G::Text), "The printed forms, with nothing between."),
        row("join(xs, sep)", F(Op::Join, &[T::PrintableItems, T::Text], G::Text), "The printed forms, with `sep` between."),
        row("lower(t)", F(Op::Lower, &[T::Text], G::Text), "The text in lower case."),
        row("upper(t)", F(Op::Upper, &[T::Text], G::Text), "The text in upper case."),
        row("code(t)", F(Op::CodePoint, &[T::Text], G::Int), "A tile's code point."),
        row("number(t)", F(Op::Number, &[T::Text], G::Int), "The int that a text spells, else missing."),
        row("split(t)", F(Op::Split, &[T::Text], G::Texts), "The words between white space."),
        row("split(t, sep)", F(Op::Split, &[T::Text, T::Text], G::Texts), "The parts between `sep`, empty ones too."),
        row("ints(t)", F(Op::IntsIn, &[T::Text], G::Ints), "Every int that is written in a text."),
        row("replace(t, old, new)", F(Op::Substitute, &[T::Text, T::Text, T::Text], G::Text), "The text with `new` for each `old`."),
    ]
};

#[cfg(test)]
mod tests {
    use super::{BUILTINS, Kind};

    #[test]
    fn a_signature_shows_the_labels_that_are_taken() {
        for row in BUILTINS {
            let shown: Vec<&str> =
                row.signature.split(['(', ' ', ',', ')']).filter_map(|word| word.strip_suffix(':')).collect();
            let taken: Vec<&str> = match row.kind {
                Kind::Query(kind) => kind.options().iter().map(|option| option.name()).collect(),
                Kind::Spread(..) => vec!["through", "by"],
                _ => Vec::new(),
            };
            assert_eq!(shown, taken, "{}", row.signature);
        }
    }
}
