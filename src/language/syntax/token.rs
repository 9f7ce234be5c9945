//! A spec as a flat list of tokens, for the formatter. Only spaces, line ends and comments lie between them.

use std::ops::Range;

use pest::iterators::Pair;

use super::tree::ParseNode;
use super::{Rule, literal};
use crate::diagnostic::{FileId, Result};
use crate::platform::with_stack;

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub kind: TokenKind,
    pub range: Range<usize>,
    pub starts_statement: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    /// A name, keyword, int or operator. It may be two words, as `not in` is.
    Word,
    Text,
    RawBlock,
    /// The `for` or `if` of a comprehension.
    Clause,
    /// The `else` of an `if` statement.
    Else,
    Comma,
    Colon,
    Semicolon,
    /// `.` or `..`
    Dots,
    Negation,
    Open(Bracket),
    Close(Bracket),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bracket {
    /// Around statements.
    Block,
    /// Around arguments, parameters or an index.
    Suffix,
    Value,
}

/// One event of a walk through the parse tree, with all layout left out.
#[derive(Debug, PartialEq, Eq)]
enum TreeEvent {
    Enter(Rule),
    Leaf(Rule, String),
    Leave,
}

/// Everything that the AST is built from: two specs with equal meanings differ only in layout and comments.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct BareTree(Vec<TreeEvent>);

#[derive(Default)]
pub(crate) struct Tokenized {
    pub tokens: Vec<Token>,
    pub meaning: BareTree,
    next_starts_statement: bool,
    in_fn: bool,
}

pub(crate) fn tokenize(text: &str) -> Result<Tokenized> {
    super::parse_file(FileId::MAIN, text)?;
    super::parse(Rule::file, FileId::MAIN, text, |root| {
        let mut tokenized = Tokenized::default();
        tokenized.walk(root.pair(), Rule::file)?;
        Ok(tokenized)
    })
}

impl Tokenized {
    fn walk(&mut self, pair: Pair<'_, Rule>, parent: Rule) -> Result<()> {
        let rule = pair.as_rule();
        self.next_starts_statement |= matches!(rule, Rule::item | Rule::statement | Rule::input_line);
        let children = pair.clone().into_inner();
        if rule == Rule::text || children.peek().is_none() {
            return self.leaf(pair, parent);
        }
        if parent == Rule::item {
            self.in_fn = rule == Rule::fn_item;
        }
        let begins_with_name = rule == Rule::return_statement
            && (!self.in_fn || children.clone().any(|child| child.as_rule() == Rule::assignment));
        let first = self.tokens.len();
        self.meaning.0.push(TreeEvent::Enter(rule));
        for child in children {
            with_stack(|| self.walk(child, rule))?;
        }
        self.meaning.0.push(TreeEvent::Leave);
        // In `return[0] = 1` and in a move's `return(me)`, the bracket clings to a name.
        if begins_with_name && let Some(Token { kind: TokenKind::Open(bracket), .. }) = self.tokens.get_mut(first + 1) {
            *bracket = Bracket::Suffix;
        }
        Ok(())
    }

    fn leaf(&mut self, pair: Pair<'_, Rule>, parent: Rule) -> Result<()> {
        let rule = pair.as_rule();
        let text = pair.as_str();
        let span = pair.as_span();
        // A rule whose parts are all optional may have matched nothing, or only a comment.
        if text.trim_start().is_empty() || text.trim_start().starts_with("//") {
            return Ok(());
        }
        let starts_statement = std::mem::take(&mut self.next_starts_statement);
        self.tokens.push(Token { kind: kind(rule, parent, text), range: span.start()..span.end(), starts_statement });
        let content = match rule {
            Rule::separator => return Ok(()),
            Rule::raw_block => literal::literal(ParseNode::new(FileId::MAIN, pair))?.text,
            Rule::text => text.to_owned(),
            _ => text.split_whitespace().collect::<Vec<_>>().join(" "),
        };
        self.meaning.0.push(TreeEvent::Leaf(rule, content));
        Ok(())
    }
}

fn kind(rule: Rule, parent: Rule, text: &str) -> TokenKind {
    let bracket = match parent {
        Rule::block | Rule::input_block => Bracket::Block,
        Rule::arguments | Rule::names | Rule::bindings | Rule::index => Bracket::Suffix,
        _ => Bracket::Value,
    };
    match rule {
        Rule::text => TokenKind::Text,
        Rule::raw_block => TokenKind::RawBlock,
        Rule::kw_for | Rule::kw_if if matches!(parent, Rule::for_clause | Rule::if_clause) => TokenKind::Clause,
        Rule::kw_else if parent == Rule::if_statement => TokenKind::Else,
        Rule::comma => TokenKind::Comma,
        Rule::colon => TokenKind::Colon,
        Rule::separator => TokenKind::Semicolon,
        Rule::dot => TokenKind::Dots,
        Rule::operator if text == ".." => TokenKind::Dots,
        Rule::minus => TokenKind::Negation,
        Rule::open_paren | Rule::open_bracket | Rule::open_brace => TokenKind::Open(bracket),
        Rule::close_paren | Rule::close_bracket | Rule::close_brace => TokenKind::Close(bracket),
        _ => TokenKind::Word,
    }
}
