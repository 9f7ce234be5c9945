//! Every kind of error and warning: one row each.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Class {
    Error,
    Warning,
    /// A search ran into a limit that an option can raise.
    Limit,
}

macro_rules! codes {
    ($($variant:ident $class:ident $name:literal $hint:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Code { $($variant),* }

        impl Code {
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => concat!("maze::", $name)),* }
            }

            /// The hint for when there is none more specific.
            pub fn hint(self) -> &'static str {
                match self { $(Self::$variant => $hint),* }
            }

            fn class(self) -> Class {
                match self { $(Self::$variant => Class::$class),* }
            }
        }
    };
}

codes! {
    File Error "file" "check the path, and that you may read it";
    Encoding Error "encoding" "save the file as UTF-8";
    Usage Error "usage" "`maze help` lists the commands and their options";
    TooLarge Error "too_large" "this is a fixed limit of the interpreter, far above what puzzles need";

    Syntax Error "syntax" "a statement ends at a line end, a `;` or its block's `}`";
    Unclosed Error "unclosed" "close it where it should end";
    StrayCharacter Error "stray_character" "retype it in a plain-text editor";
    ReservedWord Error "reserved_word" "choose another name";
    ChainedComparison Error "chained_comparison" "join two comparisons with `and`, or write `x in 1..9`";
    Indentation Error "indentation" "indent every line at least as far as the closing `\"\"\"`, with the same spaces or tabs";
    Use Error "use" "the path is relative to the file that says `use`";

    UnknownName Error "unknown_name" "declare a name before it is used";
    Duplicate Error "duplicate" "rename or remove one of the two";
    Type Error "type" "both sides must have types that fit together";
    Arguments Error "arguments" "see the signature of what is called";
    NotAssignable Error "not_assignable" "a move can change a piece, a `var`, a local, `board[c]`, `cost` or `label`";
    Misplaced Error "misplaced" "move it to where it belongs";
    NoState Error "no_state" "there is a state to read in moves, the goal, starts, `opponent` and `draw`, and in a query's conditions and EXPR";
    NoBoard Error "no_board" "declare one with `board`, or read one in the `input` block";
    NoGoal Error "no_goal" "add a line such as `goal me on \"G\"`, or give the query a `to:` condition";
    NoDomain Error "no_domain" "say which values it may take, as in `var x: 0..9 = 0`";
    Cycle Error "cycle" "a query sees every move and wall, so none of those can use its answer";

    Board Error "board" "every row needs the same number of tiles";
    Tile Error "tile" "list every tile that the board may show after `of`";
    Placement Error "placement" "`piece` needs exactly one cell; use `pieces` for a group, or `at any of` for several starts";
    Missing Error "missing" "say what to use instead with `otherwise`";
    Arithmetic Error "arithmetic" "ints have 64 bits";
    OutOfRange Error "out_of_range" "lists and texts are indexed from 0";
    Domain Error "domain" "widen the domain, or `require` that the value fits before assigning it";
    Negative Error "negative" "it must be 0 or more";
    Colour Error "colour" "a colour is a CSS name such as \"teal\", or \"#rrggbb\"";
    OffBoard Error "off_board" "test the cell with `inside(c)` first";
    Ambiguous Error "ambiguous" "`cells(…)` gives all of them";
    EndlessLoop Error "endless_loop" "make sure that the loop comes to an end";
    Rule Error "rule" "this rule is written in Rust: see what its author says of it";
    RulePanic Error "rule_panic" "this is a bug in the rule's Rust code";
    Infinite Error "infinite" "bound the number of moves with `within:` or `exactly:`";

    Input Error "input" "compare the input with the spec's `input` block";
    Route Error "route" "write one label a line, or with spaces between, or joined";
    Refused Error "refused" "the spec does not accept this input";
    NoInput Error "no_input" "loosen it, narrow the input with `--fix`, or give `maze gen` a longer `--search-time`";
    Command Error "command" "check the program's name and path; it is run as given, with no shell";

    UnusedName Warning "unused_name" "remove it, or start its name with `_`";
    UnspentBudget Warning "unspent_budget" "a move takes from a budget with `spend(…)`";
    AbsentTile Warning "absent_tile" "compare it with the tiles of the board";
    GoalOffBoard Warning "goal_off_board" "a cell is written (row, col), and counts from 1 unless the spec says `origin 0`";
    SuspectInput Warning "suspect_input" "compare the input with the spec's `input` block";
    StaleDistances Warning "stale_distances" "give the cells that a step may enter now, as in `through: cells(\".\")`, or use `flood`";
    CommentedDivision Warning "commented_division" "divide with `/`, which rounds down";

    StateLimit Limit "state_limit" "raise `--max-states`, or make the state smaller";
    MemoryLimit Limit "memory_limit" "raise `--max-memory`, or make the state smaller; `--stats` shows which budgets are pruned";
    TimeLimit Limit "time_limit" "raise `--timeout`, or make the state smaller";
}

impl Code {
    pub fn is_warning(self) -> bool {
        self.class() == Class::Warning
    }

    /// Whether it takes long to meet, so that a search should not go on to meet it again.
    pub fn is_exhaustion(self) -> bool {
        self.is_limit() || matches!(self, Self::TooLarge | Self::EndlessLoop | Self::RulePanic)
    }

    pub fn is_limit(self) -> bool {
        self.class() == Class::Limit
    }
}
