//! The words of the language: where each may stand, and what it does. One row each.

/// Where a keyword may stand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Site {
    /// First in a top-level statement.
    TopLevel,
    /// First in a statement of a block.
    Block,
    /// The same, where the block may change the state or print: not in a `fn` or `draw`.
    Action,
    /// First in a statement of a `fn`.
    Body,
    /// First in a line of the `input` block.
    Input,
    Expression,
    /// Further on in the top-level statement that begins with this word.
    Within(&'static str),
    Field,
    /// The name of an argument.
    Label,
}

pub(super) struct Keyword {
    pub word: &'static str,
    pub sites: &'static [Site],
    pub usage: &'static str,
    pub doc: &'static str,
}

const fn row(word: &'static str, sites: &'static [Site], usage: &'static str, doc: &'static str) -> Keyword {
    Keyword { word, sites, usage, doc }
}

#[rustfmt::skip]
pub(super) const KEYWORDS: &[Keyword] = {
    use Site::{Action, Block, Body, Expression, Field, Input, Label, TopLevel, Within};
    const IN_INPUT: &[Site] = &[Within("input")];
    const IN_BOARD: &[Site] = &[Within("board"), Within("input")];
    const IN_PIECE: &[Site] = &[Within("piece"), Within("pieces")];
    &[
        row("board", &[TopLevel, Input], "board \"\"\"…\"\"\"", "The grid: drawn here, sized with `ROWS by COLS`, computed with `= ROWS`, or read in `input`."),
        row("wall", &[TopLevel], "wall TILES", "Makes these tiles, or these cells, block every piece."),
        row("piece", &[TopLevel], "piece NAME at PLACES", "One thing that moves, and where it starts."),
        row("pieces", &[TopLevel], "pieces NAME at PLACES", "A group, with a piece starting on each of these cells."),
        row("budget", &[TopLevel], "budget NAME = AMOUNT", "A supply that moves `spend` and `refill`."),
        row("var", &[TopLevel], "var NAME: DOMAIN = EXPR", "A part of the state, with the values it may take and the one it starts with."),
        row("move", &[TopLevel], "move NAME(PARAMETER in VALUES) { … }", "A way to change the state, tried with every choice of its parameters."),
        row("goal", &[TopLevel], "goal CONDITION", "True in the states that count as solved."),
        row("start", &[TopLevel], "start { … }", "Statements that change or drop each start state, before any move."),
        row("opponent", &[TopLevel], "opponent CONDITION", "True in the states where an opponent chooses the move."),
        row("draw", &[TopLevel], "draw { … }", "Says how a state looks, with `paint`, `mark`, `point`, `link`, `hexagons` and `floors`."),
        row("print", &[TopLevel, Action], "print EXPR, EXPR", "Writes one line of the answer."),
        row("input", &[TopLevel], "input { … }", "The format of the input, and its limits."),
        row("example", &[TopLevel], "example \"INPUT\" gives \"OUTPUT\"", "A test, which `maze test` runs."),
        row("let", &[TopLevel, Block], "let NAME = EXPR", "Names a constant, or inside a block, a local. `let (a, b) = …` names the parts of a tuple."),
        row("fn", &[TopLevel], "fn NAME(PARAMETERS) = EXPR", "Names an expression, or a body `{ … }` that ends in `return`. Parameters get their types from each call."),
        row("rule", &[TopLevel], "rule NAME(PARAMETERS) { … }", "Statements that moves can share."),
        row("after", &[TopLevel], "after { … }", "Statements that finish every move."),
        row("use", &[TopLevel], "use \"FILE\"", "Reads another spec file here, or with `std/NAME`, a built-in library."),
        row("origin", &[TopLevel], "origin 0", "The number of the first row and column, which is otherwise 1."),
        row("wrap", &[TopLevel], "wrap", "Joins each edge of the board to the opposite one."),
        row("require", &[TopLevel, Action, Input], "require CONDITION else REASON", "If false, rules out the move or the start, or elsewhere the input. The reason is optional."),
        row("if", &[TopLevel, Block, Expression], "if CONDITION { … } else { … }", "Chooses statements. `if c then a else b` chooses a value."),
        row("for", &[TopLevel, Block, Expression], "for NAME in VALUES { … }", "Goes through the values. `[e for x in xs]` collects a result for each."),
        row("while", &[Block], "while CONDITION { … }", "Repeats for as long as the condition holds."),
        row("break", &[Block], "break", "Leaves the innermost loop."),
        row("return", &[Body], "return EXPR", "Ends the body of a `fn`, with this result."),

        row("true", &[Expression], "true", "The bool that holds."),
        row("false", &[Expression], "false", "The bool that does not hold."),
        row("not", &[Expression], "not CONDITION", "The opposite. It also goes before `in` and `on`."),
        row("and", &[Expression], "A and B", "Both hold. B is looked at only if A does."),
        row("or", &[Expression], "A or B", "At least one holds. B is looked at only if A does not."),
        row("in", &[Expression], "VALUE in VALUES", "Tests for an element. After a new name, gives the values that it takes."),
        row("on", &[Expression], "CELL on TILES", "Is the cell on the board, showing one of these tiles?"),
        row("then", &[Expression], "if CONDITION then A else B", "The value for when the condition holds."),
        row("else", &[Expression], "if CONDITION then A else B", "The value, or the block, for when the condition fails. After `require`, the reason."),
        row("otherwise", &[Expression], "A otherwise B", "A, unless something in it is missing: then B."),

        row("at", IN_PIECE, "at PLACES", "Where pieces start: tiles, a cell, or several cells."),
        row("shaped", IN_PIECE, "pieces NAME at PLACES shaped", "Makes each patch of one tile a single rigid piece."),
        row("named", IN_PIECE, "pieces NAME at PLACES named", "Tells the pieces apart by the tiles that they are drawn with."),
        row("gives", &[Within("example")], "gives \"OUTPUT\"", "What the spec must print."),
        row("of", &[Within("board"), Within("input"), Within("budget"), Within("var"), Within("piece")], "of VALUES", "What is allowed. After a budget's amount, its cap. `any of` gives several starts."),
        row("list", &[Within("var")], "list LENGTH of VALUES", "A list of such values. LENGTH is an int or a range; without it, the list stays as long as it starts."),
        row("numbers", &[Within("board")], "board numbers \"\"\"…\"\"\"", "A board whose tiles are ints."),
        row("fenced", IN_BOARD, "board fenced", "A board drawn with thin walls between its cells."),
        row("by", IN_BOARD, "ROWS by COLS", "The size of a board or grid."),
        row("pad", IN_BOARD, "pad TILE", "Fills up rows that are too short."),

        row("repeat", &[Input], "repeat COUNT { … }", "Reads the block several times. Afterwards its names are lists."),
        row("cases", &[Input], "cases counted", "Runs the spec once for each case in the input."),
        row("ignore", &[Input], "ignore \"PREFIX\"", "Treats lines that start this way as blank."),
        row("others", IN_INPUT, "ignore others", "Treats lines that cannot be rows of the board as blank."),
        row("line", IN_INPUT, "NAME: line", "Reads the rest of the line as a text. `repeat line { … }` repeats to the end of the line."),
        row("int", IN_INPUT, "NAME: int", "Reads any int. A range in its place sets limits."),
        row("text", IN_INPUT, "NAME: text LENGTH of \"CHARACTERS\"", "Reads a word."),
        row("cell", IN_INPUT, "NAME: cell on TILES", "Reads a row and a column."),
        row("grid", IN_INPUT, "NAME: grid ROWS by COLS of TILES", "Reads a second grid, as a map from cell to tile."),
        row("once", IN_INPUT, "once TILES", "The board has exactly one of each."),
        row("count", IN_INPUT, "count TILES AMOUNT", "How many cells show these tiles: a number or a range."),
        row("border", IN_INPUT, "border TILE", "The tile that goes all the way round the board."),
        row("counted", IN_INPUT, "cases counted", "The input starts with the number of cases."),
        row("until", IN_INPUT, "cases until \"WORDS\"", "Cases go on up to these words."),
        row("end", IN_INPUT, "cases until end", "Cases go on to the end of the input."),

        row("row", &[Field], ".row: int", "The row of a cell, or how far down a direction goes."),
        row("col", &[Field], ".col: int", "The column of a cell, or how far right a direction goes."),

        row("from:", &[Label], "from: { … }", "Statements that change or drop each start state, for this query only."),
        row("to:", &[Label], "to: CONDITION", "What must hold where the route ends."),
        row("exactly:", &[Label], "exactly: MOVES", "Only routes with this many moves."),
        row("within:", &[Label], "within: MOVES", "Only routes with at most this many moves."),
        row("against:", &[Label], "against: CONDITION", "The states where an opponent chooses the move, for this query only."),
        row("best:", &[Label], "best: true", "Only routes of the least cost."),
        row("unordered:", &[Label], "unordered: true", "With `best: true`, routes that differ only in the order of their labels count once."),
        row("mod:", &[Label], "mod: N", "Gives the remainder of the count, divided by N."),
        row("through:", &[Label], "through: TILES", "The tiles, or the list or set of cells, that a step may enter."),
        row("by:", &[Label], "by: DIRECTIONS", "The steps that may be taken, which are otherwise `orthogonal`."),
    ]
};
