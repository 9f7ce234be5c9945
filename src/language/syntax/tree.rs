//! Pest's pairs, without the punctuation.

use std::iter::Peekable;

use pest::iterators::Pair;

use super::ast::{Expr, Name, Pattern};
use super::{Rule, expression};
use crate::diagnostic::{FileId, Result, Span};

#[derive(Clone)]
pub(super) struct ParseNode<'a> {
    file: FileId,
    pair: Pair<'a, Rule>,
}

impl<'a> ParseNode<'a> {
    pub fn new(file: FileId, pair: Pair<'a, Rule>) -> Self {
        Self { file, pair }
    }

    /// With the punctuation.
    pub fn pair(&self) -> Pair<'a, Rule> {
        self.pair.clone()
    }

    pub fn rule(&self) -> Rule {
        self.pair.as_rule()
    }

    pub fn text(&self) -> &'a str {
        self.pair.as_str()
    }

    /// Up to the end of the last token: pest also counts the spaces and comments that follow an optional part.
    pub fn span(&self) -> Span {
        let mut last = self.pair.clone();
        while let Some(child) = last.clone().into_inner().rfind(|child| !child.as_str().is_empty()) {
            last = child;
        }
        Span::new(self.file, self.pair.as_span().start(), last.as_span().end())
    }

    pub fn name(&self) -> Name {
        Name { text: self.text().to_owned(), span: self.span() }
    }

    fn pattern(&self) -> Pattern {
        match self.rule() {
            Rule::parts => Pattern::Parts(self.children().map(|part| part.pattern()).collect(), self.span()),
            _ => Pattern::Name(self.name()),
        }
    }

    pub fn children(&self) -> Children<'a> {
        let meaningful = self.pair.clone().into_inner().filter(|pair| !is_punctuation(pair.as_rule()));
        Children(meaningful.map(|pair| Self::new(self.file, pair)).collect::<Vec<_>>().into_iter().peekable())
    }
}

fn is_punctuation(rule: Rule) -> bool {
    use Rule as R;
    matches!(rule, R::EOI | R::separator | R::comma | R::colon | R::dot | R::equals | R::close_quote)
        || matches!(
            rule,
            R::open_paren | R::close_paren | R::open_bracket | R::close_bracket | R::open_brace | R::close_brace
        )
        || matches!(rule, R::kw_at | R::kw_by | R::kw_in | R::kw_on | R::kw_of | R::kw_then | R::kw_else)
}

pub(super) struct Children<'a>(Peekable<std::vec::IntoIter<ParseNode<'a>>>);

impl<'a> Children<'a> {
    /// The next child, which the grammar guarantees.
    pub fn node(&mut self) -> ParseNode<'a> {
        self.0.next().expect("the grammar has a part here")
    }

    /// Skips the keyword that opens a construct.
    pub fn after_keyword(mut self) -> Self {
        self.0.next();
        self
    }

    pub fn optional(&mut self, rule: Rule) -> Option<ParseNode<'a>> {
        self.0.next_if(|node| node.rule() == rule)
    }

    pub fn has(&mut self, rule: Rule) -> bool {
        self.optional(rule).is_some()
    }

    pub fn peek(&mut self) -> Option<&ParseNode<'a>> {
        self.0.peek()
    }

    pub fn name(&mut self) -> Name {
        self.node().name()
    }

    pub fn pattern(&mut self) -> Pattern {
        self.node().pattern()
    }

    pub fn expression(&mut self) -> Result<Expr> {
        expression::expression(self.node())
    }

    pub fn optional_expression(&mut self) -> Result<Option<Expr>> {
        self.optional(Rule::expression).map(expression::expression).transpose()
    }

    /// The expression of an `of EXPR`, if one is next.
    pub fn optional_of(&mut self) -> Result<Option<Expr>> {
        self.optional(Rule::of_clause).map(|clause| clause.children().expression()).transpose()
    }
}

impl<'a> Iterator for Children<'a> {
    type Item = ParseNode<'a>;

    fn next(&mut self) -> Option<ParseNode<'a>> {
        self.0.next()
    }
}
