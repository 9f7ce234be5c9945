//! A spec as it was written.

use crate::diagnostic::Span;

#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub kind: ItemKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum ItemKind {
    Use(Literal),
    Origin(Expr),
    Wrap,
    Wall(Expr),
    Board { source: BoardSource, clauses: Vec<BoardClause> },
    Input(Vec<InputLine>),
    Pieces { name: Name, single: bool, start: Start, shaped: bool, named: bool },
    Budget { name: Name, amount: Expr, cap: Option<Expr> },
    Var { name: Name, domain: Option<Domain>, start: Start },
    Fn { name: Name, parameters: Vec<Name>, body: Expr },
    Rule { name: Name, parameters: Vec<Name>, body: Vec<Statement> },
    Move { name: Name, parameters: Vec<(Pattern, Expr)>, body: Vec<Statement> },
    After(Vec<Statement>),
    Start(Vec<Statement>),
    Draw(Vec<Statement>),
    Goal(Expr),
    Opponent(Expr),
    Example { input: Option<Literal>, output: Literal },
    Statement(Statement),
}

#[derive(Clone, Debug)]
pub(crate) struct Start {
    pub any_of: bool,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub(crate) struct Domain {
    /// Each `list … of`, outermost first, with its length if that is given.
    pub lists: Vec<(Option<Expr>, Span)>,
    pub is_set: bool,
    pub values: Expr,
}

#[derive(Clone, Debug)]
pub(crate) enum Pattern {
    Name(Name),
    Parts(Vec<Pattern>, Span),
}

impl Pattern {
    /// Those that it declares.
    pub fn names(&self) -> Vec<&Name> {
        match self {
            Self::Name(name) => vec![name],
            Self::Parts(parts, _) => parts.iter().flat_map(Self::names).filter(|name| name.text != "_").collect(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BoardFormat {
    Characters,
    Numbers,
    Fenced,
}

#[derive(Clone, Debug)]
pub(crate) enum BoardSource {
    Drawn(BoardFormat, Literal),
    Blank(Expr, Expr),
    Computed(Expr),
}

#[derive(Clone, Debug)]
pub(crate) enum BoardClause {
    Of(Expr),
    OfInt(Span),
    Once(Expr),
    Count(Expr, Expr),
    Border(Expr),
    Pad(Expr),
}

/// A text with no interpolation.
#[derive(Clone, Debug)]
pub(crate) struct Literal {
    pub text: String,
    pub span: Span,
    /// Where each line of a raw block is, without its indentation. Empty for a `"text"`.
    pub lines: Vec<Span>,
}

pub(crate) type InputLine = Vec<InputEntry>;

#[derive(Clone, Debug)]
pub(crate) struct InputEntry {
    pub kind: InputKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum InputKind {
    Int(Name),
    /// A range of ints, or a list of the ints or words allowed.
    Among(Name, Expr),
    Text {
        name: Name,
        length: Option<Expr>,
        characters: Option<Expr>,
    },
    Cell(Name, Option<Expr>),
    /// The board, or with a name, another grid.
    Grid {
        name: Option<Name>,
        fenced: bool,
        size: Option<(Expr, Expr)>,
        clauses: Vec<BoardClause>,
    },
    Repeat(Option<Expr>, Vec<InputLine>),
    /// With the reason after its `else`.
    Require(Expr, Option<Expr>),
    CasesCounted(Option<Expr>),
    CasesUntil(Option<Literal>),
    Ignore(Literal),
    IgnoreOthers,
}

#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum StatementKind {
    Let(Pattern, Expr),
    /// With the reason after its `else`.
    Require(Expr, Option<Expr>),
    Print(Vec<Expr>),
    If(Vec<(Expr, Vec<Statement>)>, Vec<Statement>),
    While(Expr, Vec<Statement>),
    For(Pattern, Expr, Vec<Statement>),
    Break,
    /// If it could be a call of a rule named `return`, with the number of arguments that would have.
    Return(Expr, Option<usize>),
    Assign {
        target: Expr,
        operator: Option<Operator>,
        value: Expr,
    },
    Expr(Expr),
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    Int(i64),
    Bool(bool),
    Text(String),
    Interpolation(Vec<Expr>),
    Name(String),
    /// Two ints are a cell.
    Tuple(Vec<Expr>),
    Collection(CollectionKind, Vec<Expr>),
    Comprehension(CollectionKind, Box<Expr>, Vec<Clause>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    Call(Name, Vec<CallArgument>),
    Index(Box<Expr>, Box<Expr>),
    Field(Box<Expr>, Name),
    /// The statements of a `fn`.
    Body(Vec<Statement>),
    /// The statements after `from:`.
    Block(Vec<Statement>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CollectionKind {
    List,
    Set,
    /// Its elements are tuples of a key and a value.
    Map,
    /// A comprehension with no brackets, as a call's only argument.
    Bare,
}

#[derive(Clone, Debug)]
pub(crate) enum Clause {
    For(Pattern, Expr),
    If(Expr),
}

#[derive(Clone, Debug)]
pub(crate) struct CallArgument {
    pub name: Option<Name>,
    pub value: Expr,
}

impl CallArgument {
    pub fn unnamed(values: Vec<Expr>) -> Vec<Self> {
        values.into_iter().map(|value| Self { name: None, value }).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Otherwise,
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    In,
    NotIn,
    On,
    NotOn,
    Range,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}
