//! Expressions, and the precedence of their operators.

use super::ast::{CallArgument, Clause, CollectionKind, Expr, ExprKind, Name, Operator, Statement, StatementKind};
use super::statement::block;
use super::tree::{Children, ParseNode};
use super::{Rule, literal};
use crate::diagnostic::{Code, Problem, Result, Span};
use crate::limits;
use crate::platform::with_stack;

// How tightly each level binds.
const CONDITIONAL: u8 = 2;
const NOT: u8 = 5;
const COMPARISON: u8 = 6;
const RANGE: u8 = 7;
const NEGATION: u8 = 10;

fn operator(text: &str) -> (Operator, u8) {
    match text {
        "otherwise" => (Operator::Otherwise, 1),
        "or" => (Operator::Or, 3),
        "and" => (Operator::And, 4),
        "==" => (Operator::Equal, COMPARISON),
        "!=" => (Operator::NotEqual, COMPARISON),
        "<" => (Operator::Less, COMPARISON),
        "<=" => (Operator::LessEqual, COMPARISON),
        ">" => (Operator::Greater, COMPARISON),
        ">=" => (Operator::GreaterEqual, COMPARISON),
        "in" => (Operator::In, COMPARISON),
        "on" => (Operator::On, COMPARISON),
        ".." => (Operator::Range, RANGE),
        "+" => (Operator::Add, 8),
        "-" => (Operator::Subtract, 8),
        "*" => (Operator::Multiply, 9),
        "/" => (Operator::Divide, 9),
        "%" => (Operator::Remainder, 9),
        _ if text.ends_with("in") => (Operator::NotIn, COMPARISON),
        _ => (Operator::NotOn, COMPARISON),
    }
}

pub(super) fn expression(node: ParseNode<'_>) -> Result<Expr> {
    let mut climber = Climber { parts: node.children(), depth: 0 };
    let expr = climber.climb(0)?;
    // Chains inside the brackets of other chains add up.
    if climber.depth > 0 && height(&expr) > limits::OPERATORS { Err(too_deep(expr.span)) } else { Ok(expr) }
}

fn height(expr: &Expr) -> usize {
    use ExprKind as E;
    with_stack(|| match &expr.kind {
        E::Int(_) | E::Bool(_) | E::Text(_) | E::Name(_) => 0,
        E::Negate(a) | E::Not(a) | E::Field(a, _) => 1 + height(a),
        E::Binary(_, a, b) | E::Index(a, b) => 1 + height(a).max(height(b)),
        E::If(a, b, c) => 1 + height(a).max(height(b)).max(height(c)),
        E::Interpolation(parts) | E::Tuple(parts) | E::Collection(_, parts) => 1 + tallest(parts),
        E::Body(statements) | E::Block(statements) => block_height(statements),
        E::Call(_, arguments) => 1 + arguments.iter().map(|argument| height(&argument.value)).fold(0, usize::max),
        E::Comprehension(_, element, clauses) => {
            let clauses = clauses.iter().map(|(Clause::For(_, part) | Clause::If(part))| height(part));
            1 + clauses.fold(height(element), usize::max)
        }
    })
}

fn tallest<'a>(exprs: impl IntoIterator<Item = &'a Expr>) -> usize {
    exprs.into_iter().map(height).fold(0, usize::max)
}

fn block_height(statements: &[Statement]) -> usize {
    use StatementKind as S;
    let of_statement = |statement: &Statement| match &statement.kind {
        S::Break => 0,
        S::Let(_, value) | S::Return(value, _) | S::Expr(value) => height(value),
        S::Require(condition, reason) => height(condition).max(tallest(reason)),
        S::Print(values) => tallest(values),
        S::Assign { target, value, .. } => tallest([target, value]),
        S::While(head, body) | S::For(_, head, body) => height(head).max(block_height(body)),
        S::If(branches, otherwise) => {
            let branches = branches.iter().map(|(condition, body)| height(condition).max(block_height(body)));
            branches.fold(block_height(otherwise), usize::max)
        }
    };
    1 + with_stack(|| statements.iter().map(of_statement).fold(0, usize::max))
}

/// `node` read as the index or the arguments that follow `name`, if it can be.
pub(super) fn suffix_of(name: Name, node: &ParseNode<'_>) -> Result<Option<Expr>> {
    let mut climber = Climber { parts: node.children(), depth: 0 };
    let first = climber.parts.node();
    if !first.children().all(|child| child.rule() == Rule::expression) {
        return Ok(None);
    }
    let span = name.span.to(first.span());
    let kind = match first.rule() {
        Rule::parenthesised => ExprKind::Call(name, CallArgument::unnamed(expressions(&first)?)),
        Rule::list if first.children().count() == 1 => {
            let base = Expr { kind: ExprKind::Name(name.text), span: name.span };
            ExprKind::Index(base.into(), first.children().expression()?.into())
        }
        _ => return Ok(None),
    };
    let whole = climber.postfixes(Expr { kind, span })?;
    Ok(climber.parts.peek().is_none().then_some(whole))
}

pub(super) fn expressions(node: &ParseNode<'_>) -> Result<Vec<Expr>> {
    node.children().map(expression).collect()
}

fn too_deep(span: Span) -> Problem {
    let message = format!("this is over the expression depth limit of {} operators", limits::OPERATORS);
    Problem::at(Code::TooLarge, span, message).help("split it up with `let`, or use a list")
}

struct Climber<'a> {
    parts: Children<'a>,
    /// An upper bound on the depth of the tree built so far.
    depth: usize,
}

impl Climber<'_> {
    fn deepen(&mut self, node: &ParseNode<'_>) -> Result<()> {
        self.depth += 1;
        if self.depth > limits::OPERATORS { Err(too_deep(node.span())) } else { Ok(()) }
    }

    fn climb(&mut self, tightness: u8) -> Result<Expr> {
        let mut left = with_stack(|| self.operand())?;
        let mut previous = 0;
        while let Some((binary, level)) = self.parts.peek().map(|node| operator(node.text())) {
            if level < tightness {
                break;
            }
            let node = self.parts.node();
            self.deepen(&node)?;
            if level == previous && level == COMPARISON {
                return Err(Problem::at(Code::ChainedComparison, node.span(), "comparisons do not chain")
                    .saying("a second comparison"));
            }
            if level == previous && level == RANGE {
                return Err(
                    Problem::at(Code::Syntax, node.span(), "a range has only two ends").help("write `LOW..HIGH`")
                );
            }
            let right = self.climb(level + 1)?;
            let span = left.span.to(right.span);
            left = Expr { kind: ExprKind::Binary(binary, left.into(), right.into()), span };
            previous = level;
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Expr> {
        let node = self.parts.node();
        // The least int has no positive counterpart to negate.
        let is_least = |next: &ParseNode<'_>| next.text().replace('_', "").parse() == Ok(i64::MIN.unsigned_abs());
        if node.rule() == Rule::minus
            && self.parts.peek().is_some_and(|next| next.rule() == Rule::int && is_least(next))
        {
            return self.least_int(&node);
        }
        let tightness = match node.rule() {
            Rule::minus => NEGATION,
            Rule::kw_not => NOT,
            Rule::conditional => CONDITIONAL,
            _ => return self.postfixes(primary(node)?),
        };
        self.deepen(&node)?;
        let last = self.climb(tightness)?;
        let span = node.span().to(last.span);
        let kind = match node.rule() {
            Rule::minus => ExprKind::Negate(last.into()),
            Rule::kw_not => ExprKind::Not(last.into()),
            _ => {
                let mut parts = node.children().after_keyword();
                ExprKind::If(parts.expression()?.into(), parts.expression()?.into(), last.into())
            }
        };
        Ok(Expr { kind, span })
    }

    fn least_int(&mut self, minus: &ParseNode<'_>) -> Result<Expr> {
        let span = minus.span().to(self.parts.node().span());
        self.postfixes(Expr { kind: ExprKind::Int(i64::MIN), span })
    }

    fn postfixes(&mut self, mut base: Expr) -> Result<Expr> {
        while let Some(node) = self.parts.optional(Rule::index).or_else(|| self.parts.optional(Rule::field)) {
            self.deepen(&node)?;
            let span = base.span.to(node.span());
            let kind = match node.rule() {
                Rule::index => ExprKind::Index(base.into(), node.children().expression()?.into()),
                _ => ExprKind::Field(base.into(), node.children().name()),
            };
            base = Expr { kind, span };
        }
        Ok(base)
    }
}

fn primary(node: ParseNode<'_>) -> Result<Expr> {
    let span = node.span();
    let mut parts = node.children();
    let kind = match node.rule() {
        Rule::int => ExprKind::Int(literal::int(&node)?),
        Rule::kw_true => ExprKind::Bool(true),
        Rule::kw_false => ExprKind::Bool(false),
        Rule::raw_block => ExprKind::Text(literal::literal(node)?.text),
        Rule::text => literal::text(&node)?,
        Rule::reference => match (parts.name(), parts.next()) {
            (name, Some(list)) => ExprKind::Call(name, arguments(&list)?),
            (name, None) => ExprKind::Name(name.text),
        },
        Rule::parenthesised => parenthesised(&node)?,
        _ => return collection(&node),
    };
    Ok(Expr { kind, span })
}

fn parenthesised(node: &ParseNode<'_>) -> Result<ExprKind> {
    let mut parts = expressions(node)?;
    if parts.len() > 1 {
        return Ok(ExprKind::Tuple(parts));
    }
    if node.pair().into_inner().any(|pair| pair.as_rule() == Rule::comma) {
        let problem = Problem::at(Code::Syntax, node.span(), "a tuple has two or more parts");
        return Err(problem.help("leave out the comma, or write a list: `[x]`"));
    }
    Ok(parts.remove(0).kind)
}

fn collection(node: &ParseNode<'_>) -> Result<Expr> {
    let span = node.span();
    let mut parts = node.children();
    let mut collection = match node.rule() {
        Rule::list => CollectionKind::List,
        _ if parts.has(Rule::no_entries) => CollectionKind::Map,
        _ => CollectionKind::Set,
    };
    let mut elements = Vec::new();
    while let Some(mut element) = parts.optional_expression()? {
        if let Some(value) = parts.optional(Rule::map_value) {
            collection = CollectionKind::Map;
            let span = element.span.to(value.span());
            element = Expr { kind: ExprKind::Tuple(vec![element, value.children().expression()?]), span };
        }
        elements.push(element);
    }
    match parts.next() {
        Some(clauses) => comprehension(collection, elements.remove(0), &clauses, span),
        None => Ok(Expr { kind: ExprKind::Collection(collection, elements), span }),
    }
}

fn arguments(node: &ParseNode<'_>) -> Result<Vec<CallArgument>> {
    let mut arguments: Vec<CallArgument> = Vec::new();
    for child in node.children() {
        let argument = if child.rule() == Rule::clauses {
            let CallArgument { name, value } = arguments.remove(0);
            let span = value.span.to(child.span());
            CallArgument { name, value: comprehension(CollectionKind::Bare, value, &child, span)? }
        } else {
            let mut parts = child.children();
            let name = parts.optional(Rule::name).map(|name| name.name());
            let value = match parts.optional(Rule::block) {
                Some(node) => Expr { span: node.span(), kind: ExprKind::Block(block(node)?) },
                None => parts.expression()?,
            };
            CallArgument { name, value }
        };
        arguments.push(argument);
    }
    Ok(arguments)
}

fn comprehension(collection: CollectionKind, element: Expr, node: &ParseNode<'_>, span: Span) -> Result<Expr> {
    let clause = |node: ParseNode<'_>| {
        let mut parts = node.children().after_keyword();
        Ok(match node.rule() {
            Rule::for_clause => Clause::For(parts.pattern(), parts.expression()?),
            _ => Clause::If(parts.expression()?),
        })
    };
    let clauses = node.children().map(clause).collect::<Result<_>>()?;
    Ok(Expr { kind: ExprKind::Comprehension(collection, element.into(), clauses), span })
}
