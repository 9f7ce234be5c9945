//! Words a parse failure for the user.

use pest::error::{Error, ErrorVariant, InputLocation};

use super::scan::Scanned;
use super::{RESERVED, Rule, STATEMENT_WORDS};
use crate::diagnostic::{Code, FileId, Problem, Span, closest, describe_char, listing, shorten};

pub(super) fn explain(file: FileId, text: &str, error: &Error<Rule>, scanned: &Scanned) -> Problem {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let ErrorVariant::ParsingError { positives, .. } = &error.variant else {
        let problem = Problem::at(Code::TooLarge, Span::new(file, at, at), "this is nested too deeply to read");
        return problem.help("name the inner parts with `let` or `fn`");
    };
    let failure = Failure::new(file, text, at, positives);
    if let Some(problem) = failure.stray_character() {
        return problem;
    }
    let line_end = text[at..].find('\n').map_or(text.len(), |length| at + length);
    if let Some(problem) = &scanned.bad_text
        && problem.span().is_some_and(|span| span.start as usize <= line_end)
    {
        return problem.clone();
    }
    failure.unclosed(scanned.unclosed).or_else(|| failure.reserved_word()).unwrap_or_else(|| failure.unexpected())
}

struct Failure<'a> {
    text: &'a str,
    span: Span,
    found: &'a str,
    /// The line up to the failure, without its indentation.
    before: &'a str,
    expected: &'a [Rule],
}

impl<'a> Failure<'a> {
    fn new(file: FileId, text: &'a str, at: usize, expected: &'a [Rule]) -> Self {
        let rest = &text[at..];
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let pair = ["&&", "||", "==", "/=", "%=", "=>", "->", ":="].iter().any(|pair| rest.starts_with(pair));
        let length = if word > 0 {
            word
        } else if pair {
            2
        } else {
            rest.chars().next().map_or(0, char::len_utf8)
        };
        let before = text[..at].rsplit('\n').next().unwrap_or_default().trim_start();
        Self { text, span: Span::new(file, at, at + length), found: &rest[..length], before, expected }
    }

    fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    fn stray_character(&self) -> Option<Problem> {
        let (what, help) = describe_char(self.found.chars().next()?)?;
        Some(Problem::at(Code::StrayCharacter, self.span, format!("{what} cannot stand here")).saying(what).help(help))
    }

    /// A bracket left open on an earlier line swallows the line ends that follow it.
    fn unclosed(&self, bracket: Option<usize>) -> Option<Problem> {
        let bracket = bracket.filter(|bracket| *bracket < self.span.start as usize)?;
        let opener = &self.text[bracket..=bracket];
        let starts_item = self.before.split_whitespace().next().is_some_and(|word| STATEMENT_WORDS.contains(&word));
        if !(self.before.is_empty() || matches!(self.found, "" | ")" | "]" | "}") || (opener == "{" && starts_item)) {
            return None;
        }
        let closer = match opener {
            "(" => ')',
            "[" => ']',
            _ => '}',
        };
        let span = Span::new(self.span.file, bracket, bracket + 1);
        let problem =
            Problem::at(Code::Unclosed, span, format!("this `{opener}` is never closed")).saying("opened here");
        Some(problem.label(self.span, "still open here").help(format!("add the missing `{closer}`")))
    }

    fn reserved_word(&self) -> Option<Problem> {
        (RESERVED.contains(&self.found) && self.expects(Rule::name)).then(|| {
            Problem::at(
                Code::ReservedWord,
                self.span,
                format!("`{}` is a reserved word, so it cannot be a name", self.found),
            )
            .help(format!("choose another name, such as `{}_`", self.found))
        })
    }

    fn unexpected(&self) -> Problem {
        let found = match self.found {
            "" => "the end of the file".to_owned(),
            "\n" => "the end of the line".to_owned(),
            text => format!("`{}`", shorten(text, 30)),
        };
        let wanted = self.wanted();
        let message = if wanted.is_empty() {
            format!("{found} cannot stand here")
        } else {
            format!("expected {wanted}, found {found}")
        };
        Problem::at(Code::Syntax, self.span, message)
            .maybe_help(self.habit().map(str::to_owned).or_else(|| self.suggestion()).or_else(|| self.form()))
    }

    fn wanted(&self) -> String {
        let mut words: Vec<String> = Vec::new();
        for word in self.expected.iter().filter_map(|rule| describe(*rule)) {
            if !words.contains(&word) {
                words.push(word);
            }
        }
        if words.iter().any(|word| word == "a value") {
            words.retain(|word| word != "a name" && word != "a text");
        }
        if words.len() > 1 {
            words.retain(|word| word != "an operator" && (word != "`(`" || !self.expects(Rule::operator)));
        }
        listing(&words, "or")
    }

    /// The habits of other languages.
    fn habit(&self) -> Option<&'static str> {
        let last = self.before.trim_end();
        Some(match self.found {
            "&&" | "&" => "write `and`",
            "||" | "|" => "write `or`",
            "!" => "write `not`",
            "?" => "write `if a then b else c`",
            "'" => "texts, even of one character, stand in double quotes",
            "#" if !last.ends_with("on") && !last.ends_with("wall") => {
                "a comment starts with `//`; a tile is a text, as in \"#\""
            }
            "#" => "a tile is a text: write \"#\"",
            "/" if self.text[self.span.start as usize..].starts_with("/*") => {
                "a comment starts with `//` and ends with its line"
            }
            "*" if last.ends_with('/') => "a comment starts with `//` and ends with its line",
            "*" | "^" if last.ends_with('*') || self.found == "^" => "there is no power operator: multiply",
            "+" if last.ends_with('+') => "write `+= 1`",
            "/=" | "%=" => "spell it out, as in `x = x / 2`",
            "=" if last.ends_with("..") => "a range includes both ends already: write `LOW..HIGH`",
            "=" if self.expects(Rule::operator) => "`=` assigns; to compare, write `==`",
            "==" if self.expects(Rule::equals) => "`==` compares; to give a value, write `=`",
            ":" if self.expects(Rule::block) => "a block stands in braces: `{ … }`",
            "\n" if self.expects(Rule::block) => "a block's `{` stands on the same line",
            "{" if self.expects(Rule::kw_then) => "as a value, a choice is written `if a then b else c`",
            "then" if self.expects(Rule::block) => "as a statement, a choice is written `if a { … } else { … }`",
            "else" if self.expects(Rule::item) || self.expects(Rule::statement) => "`else` follows the `}` of an `if`",
            "while" if self.expects(Rule::item) => "`while` can only stand in a move or a rule",
            _ if last.ends_with("elif") => "write `else if`",
            _ if last == "return" => "there is no `return`: a false `require` abandons a move",
            _ if self.expects(Rule::kw_else) && !self.expects(Rule::separator) => {
                "as a value, `if a then b` needs an `else`"
            }
            _ => return None,
        })
    }

    fn suggestion(&self) -> Option<String> {
        let keywords: Vec<String> = self.expected.iter().filter_map(|rule| keyword(*rule)).collect();
        let statements =
            STATEMENT_WORDS.iter().copied().filter(|_| self.expects(Rule::item) || self.expects(Rule::file));
        closest(self.found, keywords.iter().map(String::as_str).chain(statements))
            .map(|word| format!("did you mean `{word}`?"))
    }

    /// How the statement that this line begins is written.
    fn form(&self) -> Option<String> {
        if self.before.is_empty() && (self.expects(Rule::item) || self.expects(Rule::file)) {
            return Some(format!("a top-level statement begins with one of: {}", STATEMENT_WORDS.join(" ")));
        }
        let form = match self.before.split(|c: char| !c.is_alphanumeric()).next()? {
            "move" if !self.before.contains('{') => "move walk(d in orthogonal) { step(me, d) }",
            "rule" if !self.before.contains('{') => "rule hop(p, d) { step(p, d * 2) }",
            "piece" => "piece me at \"S\"",
            "pieces" => "pieces boxes at \"$\"",
            "budget" => "budget fuel = 5",
            "var" => "var keys: 0..3 = 0",
            "let" => "let limit = 10",
            "fn" => "fn twice(x) = x + x",
            "board" => "board 3 by 4`, or with its rows between two lines of `\"\"\"",
            "example" => "example \"INPUT\" gives \"OUTPUT\"",
            "use" => "use \"rules.maze\"",
            "cases" => "cases counted`, `cases until \"0 0\"` or `cases until end",
            _ => return None,
        };
        Some(format!("it is written like `{form}`"))
    }
}

fn keyword(rule: Rule) -> Option<String> {
    format!("{rule:?}").strip_prefix("kw_").map(str::to_owned)
}

/// What a rule is to the user. Rules that only continue a complete value are not worth a mention.
fn describe(rule: Rule) -> Option<String> {
    use Rule as R;
    let words = match rule {
        R::file | R::item | R::statement => "a statement",
        R::separator => "the end of the statement",
        R::expression | R::lone_expression | R::argument | R::int | R::domain => "a value",
        R::name | R::binding => "a name",
        R::operator => "an operator",
        R::text => "a text",
        R::raw_block => "a raw block in `\"\"\"`",
        R::size => "a size",
        R::block | R::input_block => "`{`",
        R::input_entry | R::input_line => "an input item such as `n: 1..9`",
        R::names | R::bindings | R::arguments => "`(`",
        R::close_paren => "`)`",
        R::close_bracket => "`]`",
        R::close_brace => "`}`",
        R::comma => "`,`",
        R::colon => "`:`",
        R::equals | R::assignment => "`=`",
        R::kw_of => "`of`",
        R::kw_pad => "`pad`",
        R::kw_not | R::kw_true | R::kw_false | R::kw_if => return None,
        _ => return keyword(rule).map(|word| format!("`{word}`")),
    };
    Some(words.to_owned())
}
