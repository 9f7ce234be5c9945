//! What to write in place of the habits of other languages.

use super::mistake::ParseFailure;
use super::{Rule, STATEMENT_WORDS};

const COMMENT: &str = "a comment starts with `//` and ends with its line";
const BY_ONE: &str = "write `+= 1` or `-= 1`";
const CHOICE: &str = "as a value, a choice is written `if a then b else c`";
const BITS: &str = "there are no bit operators: a set, such as `var keys: set of 1..9 = {}`, is kept as a bit mask";
const BOTH_ENDS: &str = "give both ends, as in `xs[0..2]` or `xs[1..len(xs) - 1]`";
const ENTRIES: &str = "in a map every entry is `key: value`, and in a set none is";
const PATTERN: &str = "several names stand in brackets, as in `(a, b)`";
const SET_ELEMENTS: &str = "`set of` comes last, before the values, as in `list 3 of set of 1..9`";
const INFERRED: &str = "types are inferred: write only the name";

impl ParseFailure<'_> {
    pub(super) fn habit(&self) -> Option<&'static str> {
        self.foreign_statement().or_else(|| self.foreign_operator()).or_else(|| self.foreign_form())
    }

    /// A statement that begins with a word that is no keyword here.
    fn foreign_statement(&self) -> Option<&'static str> {
        let at_top = self.expects(Rule::item) || self.expects(Rule::file);
        let word = if self.statement.is_empty() { self.found } else { self.statement };
        let assigns = self.after.trim_start_matches(' ').starts_with('=');
        Some(match word {
            "elif" | "elseif" | "elsif" => "write `else if`",
            "else" if self.statement.is_empty() => "`else` follows the `}` of an `if`",
            "return" if at_top => "`return` stands in the body of a `fn`, as in `fn twice(x) { return x + x }`",
            "assert" => "write `require CONDITION`",
            "int" | "bool" | "char" | "string" | "long" if self.expects(Rule::colon) => {
                "an input is written `n: 1..9`, `n: int` or `s: text`"
            }
            "int" | "bool" | "char" | "string" | "long" | "auto" | "const" => "write `let NAME = VALUE`",
            "def" | "function" | "func" | "void" => {
                "write `fn twice(x) = x + x` or `fn twice(x) { return x + x }`; a `rule` changes the state"
            }
            "import" | "include" | "using" => "write `use \"rules.maze\"`",
            "#" if self.after.starts_with("include") => "write `use \"rules.maze\"`",
            "cout" | "printf" | "println" | "puts" => "write `print a, b`",
            "cin" | "scanf" | "read" => "a block such as `input { n: 1..9 }` reads the input",
            "while" if at_top => "`while` stands in a move, a rule or the body of a `fn`",
            "var" if self.expects(Rule::assignment) => {
                "a local is declared with `let`; a `var` is part of the state, and stands at the top level"
            }
            _ if self.expects(Rule::assignment) && STATEMENT_WORDS.contains(&word) => {
                "this stands at the top level, outside any `{ }`"
            }
            _ if !at_top || !self.statement.is_empty() || !word.starts_with(char::is_alphabetic) => return None,
            _ if assigns => "`let NAME = VALUE` declares a constant, and `var` declares what moves change",
            "step" | "slide" | "push" | "spend" => "this belongs in a move, as in `move walk { step(me, up) }`",
            _ => return None,
        })
    }

    fn foreign_operator(&self) -> Option<&'static str> {
        let ends = |text: &str| self.statement.ends_with(text);
        Some(match self.found {
            "&&" => "write `and`",
            "||" => "write `or`",
            "&" | "|" | "~" => "write `and`, `or` or `not`; in place of a bit mask, use a set",
            "<" | ">" if ends(self.found) => BITS,
            "!" => "write `not`",
            ">" if ends("<") => "write `!=`",
            "=" if ends("==") || ends("!=") => "write `==` or `!=`",
            "=" if self.after.starts_with('<') => "write `<=`",
            "=>" if self.expects(Rule::operator) => "write `>=`",
            "is" => "write `==` or `!=`",
            "at" if self.expects(Rule::operator) => "`me on \"G\"` tests a tile, and `me == (1, 2)` a cell",
            "mod" => "write `%`",
            "?" => CHOICE,
            "/" if self.after.starts_with('*') => COMMENT,
            "*" if ends("/") => COMMENT,
            "*" | "^" if ends("*") || self.found == "^" => "write `pow(a, n)`",
            "+" if ends("+") || self.after.starts_with('+') => BY_ONE,
            _ if ends("--") => BY_ONE,
            "/=" | "%=" => "spell it out, as in `x = x / 2`",
            "]" if ends("..") => BOTH_ENDS,
            "." if ends("[") && self.after.starts_with('.') => BOTH_ENDS,
            "=" | "<" | "." if ends("..") => "a range is written `LOW..HIGH`, and includes both ends",
            "+" | "*" | "/" | "%" | "<" | ">" if self.before.is_empty() => {
                "to go on with the line above, end that line with the operator"
            }
            ":=" => "write `=`",
            "=" if self.open == Some('(') && !self.statement.starts_with("if") && self.expects(Rule::comma) => {
                "an argument is named with a colon, as in `within: 9`; to compare, write `==`"
            }
            "=" if self.expects(Rule::operator) => "`=` assigns; to compare, write `==`",
            "==" if self.expects(Rule::equals) => "`==` compares; to give a value, write `=`",
            _ => return None,
        })
    }

    fn foreign_form(&self) -> Option<&'static str> {
        let first = self.first_word();
        let ends = |text: &str| self.statement.ends_with(text);
        let is_number = self.found.starts_with(|c: char| c.is_ascii_digit());
        let after_field = self.statement.trim_end_matches(char::is_alphanumeric).ends_with('.');
        let wants_block = self.expects(Rule::block) || self.expects(Rule::open_brace);
        Some(match self.found {
            "'" => "texts, even of one character, stand in double quotes",
            "\"" if ends("f") && !self.before.ends_with(' ') => "every text interpolates `{…}`: leave out the `f`",
            "}" if ends("\"{") || self.before.ends_with('{') && self.before.contains('"') => {
                "a `{` in a text starts an expression; write `\\{` for the character"
            }
            "#" if self.expects(Rule::expression) || ends("==") || ends("on") => "a tile is a text: write \"#\"",
            "#" => COMMENT,
            _ if is_number && ends(".") => "there are no fractions: scale the numbers up to ints",
            _ if is_number && self.found.contains(char::is_alphabetic) && first != "board" => {
                "an int is written in decimal digits, as in `1_000_000_000`"
            }
            "(" if after_field => "there are no methods: write `step(me, d)`, `len(xs)` or `xs += [x]`",
            "," if self.open == Some('[') && !self.expects(Rule::comma) => "a cell has brackets: `board[(row, col)]`",
            "," if self.expects(Rule::colon) => "each input has limits of its own: `n: 1..9, m: 1..9`",
            "," if matches!(first, "let" | "for") && self.open.is_none() && !self.statement.contains('=') => PATTERN,
            "," if self.expects(Rule::kw_in) => PATTERN,
            "," if first == "return" => "several values go in a tuple: `return (a, b)`",
            "," if self.expects(Rule::assignment) => "write one statement a line, or put `;` between two",
            "," if first == "wall" => "put every tile in one text, as in `wall \"#X\"`",
            ":" if self.open == Some('[') => "a part of a list is written `xs[a..b]`, and includes both ends",
            ":" if self.open == Some('{') && self.expects(Rule::comma) => ENTRIES,
            "," | "}" if self.open == Some('{') && self.expects(Rule::colon) => ENTRIES,
            _ if first == "var" && ends("set") && self.found == "of" => SET_ELEMENTS,
            _ if first == "var" && self.statement.contains("set of list") => SET_ELEMENTS,
            ":" if matches!(first, "let" | "fn" | "rule") && !wants_block => INFERRED,
            "if" if self.expects(Rule::operator) => CHOICE,
            "{" if self.expects(Rule::kw_then) => CHOICE,
            "then" if wants_block => "as a statement, a choice is written `if a { … } else { … }`",
            "\n" if wants_block => "a block's `{` stands on the same line",
            _ if wants_block && first != "move" => "a block stands in braces, even with one statement: `{ … }`",
            ":" if wants_block => "a block stands in braces: `{ … }`",
            "shaped" if ends("named") => "`shaped` comes before `named`",
            "once" | "count" | "border" if first == "board" => "only a board in the `input` block has this clause",
            _ if self.expects(Rule::kw_else) && !self.expects(Rule::separator) => {
                "as a value, `if a then b` needs an `else`"
            }
            _ => return None,
        })
    }
}
