//! How the tests reach what no option does.

use std::sync::LazyLock;

/// The search that `MAZE_TEST_SEARCH` names, to be used however small a puzzle is.
pub(crate) fn test_switch() -> Option<&'static str> {
    static VALUE: LazyLock<Option<String>> = LazyLock::new(|| std::env::var("MAZE_TEST_SEARCH").ok());
    VALUE.as_deref()
}
