//! The fixed limits that keep any spec or input from crashing or hanging the interpreter.

/// A browser gives WebAssembly about 500 KB, which cannot grow, and a call inside a call takes nearly 3 KB to check.
const HAS_SMALL_STACK: bool = cfg!(target_arch = "wasm32");

/// Brackets and blocks inside one another.
pub(crate) const NESTING: usize = 256;
/// Operators applied one after another, as in `a + b + c + …`, as the parser counts them.
pub(crate) const OPERATORS: usize = if HAS_SMALL_STACK { 400 } else { 2_000 };
/// Operators and calls applied to one another's results, once every `fn` and `rule` is inlined.
pub(crate) const EXPRESSION_DEPTH: usize = if HAS_SMALL_STACK { 150 } else { 2_000 };
/// Expressions and statements of a spec once every `fn` and `rule` is inlined.
pub(crate) const INLINED_SIZE: usize = 2_000_000;
/// Parts of a tuple, with those of the tuples and collections inside it.
pub(crate) const TYPE_SIZE: usize = 1_000;
/// Moves in a spec, and locals that are visible at once.
pub(crate) const NAMES: usize = 5_000;
/// Bytes in one spec file.
pub(crate) const SPEC_BYTES: usize = 64 << 20;
/// Bytes in one input.
pub(crate) const INPUT_BYTES: usize = 1 << 30;
/// Files that one spec loads with `use`.
pub(crate) const USED_FILES: usize = 256;
/// Cells of a board or grid.
pub(crate) const BOARD_CELLS: usize = 1 << 26;
/// Elements of a list, set or text, with those of the collections inside it.
pub(crate) const COLLECTION: usize = 1 << 25;
/// Rounds of one `while`.
pub(crate) const WHILE_ROUNDS: u64 = 10_000_000;
/// Rounds of all the loops in one constant, one top-level statement, or the moves of one state.
pub(crate) const LOOP_ROUNDS: u64 = 200_000_000;
/// Start states.
pub(crate) const START_STATES: usize = 1 << 24;
/// Cases in one input.
pub(crate) const CASES: usize = 1_000_000;
/// Layers that a search with `exactly:` or `within:` works through one by one.
pub(crate) const LAYERS: u64 = 50_000_000;
