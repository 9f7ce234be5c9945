//! Words a parse failure for the user.

use pest::error::{Error, ErrorVariant, InputLocation};

use super::scan::Scanned;
use super::{OpenBracket, RESERVED, Rule, STATEMENT_WORDS};
use crate::diagnostic::{Code, FileId, Problem, Span, closest, describe_char, listing, shorten};

pub(super) fn explain(file: FileId, text: &str, error: &Error<Rule>, scanned: &Scanned) -> Problem {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let ErrorVariant::ParsingError { positives, .. } = &error.variant else {
        let problem = Problem::at(Code::TooLarge, Span::new(file, at, at), "this is nested too deeply to read");
        return problem.help("name the inner parts with `let` or `fn`");
    };
    let failure = ParseFailure::new(file, text, at, positives);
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

pub(super) struct ParseFailure<'a> {
    text: &'a str,
    span: Span,
    pub found: &'a str,
    /// The line up to the failure, without its indentation.
    pub before: &'a str,
    /// The end of `before` that belongs to the failing statement, without the spaces around it.
    pub statement: &'a str,
    /// The innermost bracket that is open in `statement`.
    pub open: Option<char>,
    pub after: &'a str,
    expected: &'a [Rule],
}

impl<'a> ParseFailure<'a> {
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
        let (statement, open) = last_statement(before);
        let (found, after) = rest.split_at(length);
        Self { text, span: Span::new(file, at, at + length), found, before, statement, open, after, expected }
    }

    pub fn first_word(&self) -> &str {
        self.statement.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default()
    }

    pub fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    fn stray_character(&self) -> Option<Problem> {
        let (what, help) = describe_char(self.found.chars().next()?)?;
        Some(Problem::at(Code::StrayCharacter, self.span, format!("{what} cannot stand here")).saying(what).help(help))
    }

    /// A bracket left open on an earlier line swallows the line ends that follow it.
    fn unclosed(&self, bracket: Option<OpenBracket>) -> Option<Problem> {
        let open = bracket.filter(|open| open.offset < self.span.start as usize)?;
        let bracket = open.offset;
        let opener = &self.text[bracket..=bracket];
        let starts_item = self.before.split_whitespace().next().is_some_and(|word| STATEMENT_WORDS.contains(&word));
        if !(self.before.is_empty() || matches!(self.found, "" | ")" | "]" | "}") || (opener == "{" && starts_item)) {
            return None;
        }
        let closer = open.closer();
        let span = Span::new(self.span.file, bracket, bracket + 1);
        let problem =
            Problem::at(Code::Unclosed, span, format!("this `{opener}` is never closed")).saying("opened here");
        let line = self.text[bracket..].lines().next().unwrap_or_default();
        let is_commented = line.split_once("//").is_some_and(|(_, comment)| comment.contains(closer));
        let division = if is_commented { "; `//` starts a comment, and `/` divides, rounding down" } else { "" };
        Some(problem.label(self.span, "still open here").help(format!("add the missing `{closer}`{division}")))
    }

    fn reserved_word(&self) -> Option<Problem> {
        (RESERVED.contains(&self.found) && self.expects(Rule::name) && !self.expects(Rule::kw_true)).then(|| {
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
            words
                .retain(|word| !["a name", "a text", "a raw block in `\"\"\"`", "`(`", "`{`"].contains(&word.as_str()));
        }
        if words.iter().any(|word| word == "a statement") {
            words.retain(|word| word != "the end of the statement");
        }
        if words.len() > 1 {
            words.retain(|word| word != "an operator" && (word != "`(`" || !self.expects(Rule::operator)));
        }
        listing(&words, "or")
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
        let form = match self.first_word() {
            "goal" => "goal me on \"G\"",
            "opponent" => "opponent their_turn",
            "start" => "start { slide(me, down) }",
            "draw" => "draw { paint(me, \"red\") }",
            "wall" => "wall \"#\"",
            "for" => "for i in 1..n { … }",
            "print" => "print a, b",
            "move" => "move walk(d in orthogonal) { step(me, d) }",
            "rule" => "rule hop(p, d) { step(p, d * 2) }",
            "piece" => "piece me at \"S\"",
            "pieces" => "pieces boxes at \"$\"",
            "budget" => "budget fuel = 5",
            "var" => "var keys: 0..3 = 0",
            "let" => "let limit = 10",
            "fn" => "fn twice(x) = x + x`, or with statements, `fn twice(x) { return x + x }",
            "board" => "board 3 by 4`, or with its rows between two lines of `\"\"\"",
            "example" => "example \"INPUT\" gives \"OUTPUT\"",
            "use" => "use \"rules.maze\"",
            "cases" => "cases counted`, `cases until \"0 0\"` or `cases until end",
            _ => return None,
        };
        Some(format!("it is written like `{form}`"))
    }
}

/// The statement that `line` ends in, and the innermost bracket that is open in it.
fn last_statement(line: &str) -> (&str, Option<char>) {
    let mut start = 0;
    let mut open = Vec::new();
    let mut in_text = false;
    let mut escaped = false;
    for (at, c) in line.char_indices() {
        // A brace that follows an operator opens a set.
        let opens_block = || !line[..at].trim_end().ends_with(['=', '+', '-', ',', '(', '[']);
        match c {
            '"' if !escaped => in_text = !in_text,
            _ if in_text => {}
            ';' | '{' | '}' if open.is_empty() && (c != '{' || opens_block()) => start = at + 1,
            '(' | '[' | '{' => open.push(c),
            ')' | ']' | '}' => {
                open.pop();
            }
            _ => {}
        }
        escaped = c == '\\' && !escaped;
    }
    (line[start..].trim(), open.pop())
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
        R::block | R::input_block | R::open_brace => "`{`",
        R::input_entry | R::input_line => "an input item such as `n: 1..9`",
        R::names | R::bindings | R::arguments | R::open_paren => "`(`",
        R::close_paren => "`)`",
        R::close_bracket => "`]`",
        R::close_brace => "`}`",
        R::comma => "`,`",
        R::colon => "`:`",
        R::equals | R::assignment => "`=`",
        R::kw_of => "`of`",
        R::kw_pad => "`pad`",
        R::kw_not | R::kw_true | R::kw_false | R::kw_if | R::kw_list => return None,
        _ => return keyword(rule).map(|word| format!("`{word}`")),
    };
    Some(words.to_owned())
}
