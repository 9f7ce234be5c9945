//! What each operation means, and the operations on plain values.

use super::arithmetic::{Arithmetic, checked, gcd, lcm, power};
use super::collections::map_of_pairs;
use super::{Evaluator, Fault, List, Outcome, Text, Value};
use crate::diagnostic::{Code, Problem, Result, count};
use crate::language::board::{CellSet, Point, Side};
use crate::language::check::Op;
use crate::language::value::{Row, check_length, joined};

/// A text of this length is kept in the vector that it is collected in, which saves a copy.
const LONG_TEXT: usize = 1 << 12;

impl Evaluator<'_> {
    /// `x` holds as many operands as the checker lets `op` have. The faults have no place yet.
    pub fn apply(&self, op: Op, x: &[Value]) -> Outcome<Value> {
        Ok(match op {
            Op::Add => self.arithmetic(Arithmetic::Add, &x[0], &x[1])?,
            Op::Subtract => self.arithmetic(Arithmetic::Subtract, &x[0], &x[1])?,
            Op::Multiply => self.arithmetic(Arithmetic::Multiply, &x[0], &x[1])?,
            Op::Divide => self.arithmetic(Arithmetic::Divide, &x[0], &x[1])?,
            Op::Remainder => self.arithmetic(Arithmetic::Remainder, &x[0], &x[1])?,
            Op::Negate => self.arithmetic(Arithmetic::Multiply, &x[0], &Value::Int(-1))?,
            Op::Abs => int(x[0].int()?.unsigned_abs())?,
            Op::Sign => Value::Int(x[0].int()?.signum()),
            Op::Gcd => int(gcd(x[0].int()?, x[1].int()?))?,
            Op::Lcm => int(checked(lcm(x[0].int()?, x[1].int()?))?)?,
            Op::Power => Value::Int(power(x[0].int()?, x[1].int()?)?),

            Op::Not => Value::Bool(!x[0].bool()?),
            Op::Equal => Value::Bool(x[0] == x[1]),
            Op::Less => Value::Bool(x[0] < x[1]),
            Op::LessEqual => Value::Bool(x[0] <= x[1]),
            Op::Greater => Value::Bool(x[0] > x[1]),
            Op::GreaterEqual => Value::Bool(x[0] >= x[1]),
            Op::In => Value::Bool(x[1].contains(&x[0])),

            Op::Cell => Value::Cell(Point::new(x[0].int()?, x[1].int()?)),
            Op::Direction => Value::Direction(Point::new(x[0].int()?, x[1].int()?)),
            Op::Row => Value::Int(x[0].point()?.row),
            Op::Col => Value::Int(x[0].point()?.col),
            Op::Turn => Value::Direction(turn(x[0].point()?, x[1].int()?)?),
            Op::Arrow => Value::Direction(arrow(&x[0])?.offset()),
            Op::Letter => Value::Text(Text::One(letter(&x[0])?)),
            Op::Manhattan => manhattan(x[0].point()?, x[1].point()?)?,

            Op::Concat => self.text(&joined(x.iter().cloned(), "")?)?,
            Op::Join => self.join(&x[0], x.get(1))?,
            Op::Lower => Value::Text(x[0].chars()?.iter().flat_map(|c| c.to_lowercase()).collect()),
            Op::Upper => Value::Text(x[0].chars()?.iter().flat_map(|c| c.to_uppercase()).collect()),
            Op::CodePoint => Value::Int(code_point(&x[0])?),
            Op::Number => Value::Int(number(&x[0])?),
            Op::Split => self.split(&x[0], x.get(1))?,
            Op::IntsIn => self.ints_in(&x[0])?,
            Op::Substitute => self.substituted(&x[0], &x[1], &x[2])?,

            Op::Range => Value::List(List::Range(x[0].int()?, x[1].int()?)),
            Op::List => Value::from(Row::from_iter(x.iter().cloned())).within_limits()?,
            Op::Set => Value::set(x.to_vec()).within_limits()?,
            Op::Map => map_of_pairs(x)?,
            Op::Tuple => Value::tuple(x).within_tuple_limits()?,
            Op::Part => x[0].part(x[1].int()? as usize)?,
            Op::Slice => self.slice(&x[0], &x[1], &x[2])?,
            Op::Index => index(&x[0], &x[1])?,
            Op::Replace => self.replaced(&x[0], &x[1], &x[2])?,
            Op::Len => int(x[0].exact_len())?,
            Op::Min => least(&x[0]).ok_or_else(no_elements)?,
            Op::Max => greatest(&x[0]).ok_or_else(no_elements)?,
            Op::Sum => sum(&x[0])?,
            Op::All => Value::Bool(!x[0].contains(&Value::Bool(false))),
            Op::Any => Value::Bool(x[0].contains(&Value::Bool(true))),
            Op::ToList => self.listed(&x[0])?,
            Op::ToSet if matches!(x[0], Value::Set(_)) => x[0].clone(),
            Op::ToSet => self.elements(&x[0])?.into_set(),
            Op::Sorted => self.reordered(&x[0], Row::sort)?,
            Op::Reversed => self.reordered(&x[0], Row::reverse)?,
            Op::Position => int(position_of(&x[0], &x[1])?)?,
            Op::Values => self.map_values(&x[0])?,
            Op::Groups => self.groups(&x[0])?,
            Op::Permutations => self.permutations(&x[0])?,
            Op::Combinations => self.combinations(&x[0], x[1].int()?)?,

            Op::Case => int(self.instance.case)?,
            Op::Rows => int(self.frame()?.rows)?,
            Op::Cols => int(self.frame()?.cols)?,
            Op::TopLeft => self.cell(0)?,
            Op::BottomRight => self.cell(self.frame()?.cells() - 1)?,
            Op::AllCells => self.cell_set(CellSet::full(*self.frame()?))?,
            Op::Inside => self.test_cell(&x[0], |_, _| Ok(true))?,
            Op::Fence => self.fence(&x[0], &x[1])?,
            Op::Distances => self.distances(&x[0], &x[1], x.get(2))?,

            Op::TileAt => self.tile_at(&x[0])?,
            Op::On => self.is_on(&x[0], &x[1])?,
            Op::CellsShowing => self.cell_set(self.cells_showing(self.instance.board()?, &x[0]))?,
            Op::CellShowing => self.cell_showing(&x[0])?,
            Op::Tiles => self.all_tiles()?,
            Op::Flood => self.flood(&x[0], &x[1], x.get(2))?,
            Op::Open => self.test_cell(&x[0], |_, index| self.is_open(index))?,

            Op::CellOf => self.cell_of(x[0].piece()?)?,
            Op::CellsOf => self.cells_of(&x[0])?,
            Op::Covered => self.cells_covered(&x[0])?,
            Op::Covers => Value::Bool(self.piece_at(&x[1], &x[0])?.is_some()),
            Op::PieceAt => Value::Piece(self.piece_covering(&x[0], &x[1])?),
            Op::PieceNamed => Value::Piece(self.piece_named(&x[0], &x[1])?),
            Op::Count => int(self.members(&x[0]).len())?,
            Op::Present => Value::Bool(self.position(x[0].piece()?).is_some()),
            Op::Free => self.test_cell(&x[0], |board, index| self.is_free(board, index, None))?,
            Op::Fits => Value::Bool(self.fits(x[0].piece()?, x[1].point()?)?),
            Op::CanStep => Value::Bool(self.can_step(x[0].piece()?, x[1].direction()?)?),
            Op::Width => Value::Int(self.schema.pieces[x[0].piece()?].extent(|offset| offset.col)),
            Op::Height => Value::Int(self.schema.pieces[x[0].piece()?].extent(|offset| offset.row)),
            Op::Name => self.name_of(x[0].piece()?)?,
        })
    }

    pub(super) fn text(&self, text: &str) -> Outcome<Value> {
        let length = text.chars().count();
        self.instance.make_room::<char>(length)?;
        if length < LONG_TEXT {
            return Ok(Value::text(text));
        }
        let mut characters = Vec::with_capacity(length);
        characters.extend(text.chars());
        Ok(Value::Text(Text::Growing(characters.into())))
    }

    fn join(&self, items: &Value, separator: Option<&Value>) -> Outcome<Value> {
        check_length(items.len())?;
        self.text(&joined(items.items(), &separator.map_or(String::new(), Value::to_string))?)
    }

    pub(super) fn elements(&self, collection: &Value) -> Result<Row> {
        self.instance.make_room::<Value>(collection.len())?;
        Ok(collection.items().collect())
    }

    fn listed(&self, collection: &Value) -> Result<Value> {
        Ok(match collection {
            Value::List(_) => collection.clone(),
            _ => self.elements(collection)?.into(),
        })
    }

    fn reordered(&self, collection: &Value, reorder: fn(&mut Row)) -> Result<Value> {
        let mut items = self.elements(collection)?;
        reorder(&mut items);
        Ok(items.into())
    }

    fn map_values(&self, whole: &Value) -> Outcome<Value> {
        let Value::Map(map) = whole else { return Err(Fault::wrong_type()) };
        self.instance.make_room::<Value>(whole.len())?;
        Ok(map.entries().map(|entry| entry.1).collect::<Row>().into())
    }
}

fn int(number: impl TryInto<i64>) -> Outcome<Value> {
    checked(number.try_into().ok()).map(Value::Int)
}

fn turn(mut direction: Point, turns: i64) -> Outcome<Point> {
    for _ in 0..turns.rem_euclid(4) {
        direction = Point::new(direction.col, checked(direction.row.checked_neg())?);
    }
    Ok(direction)
}

fn arrow(tile: &Value) -> Outcome<Side> {
    match tile.chars()? {
        ['D' | 'd' | 'v' | 'S' | '↓'] => Ok(Side::Down),
        ['L' | 'l' | '<' | 'W' | '←'] => Ok(Side::Left),
        ['R' | 'r' | '>' | 'E' | '→'] => Ok(Side::Right),
        ['U' | 'u' | '^' | 'N' | '↑'] => Ok(Side::Up),
        _ => Err(Fault::missing_for("{} is not an arrow", tile.clone())),
    }
}

fn letter(direction: &Value) -> Outcome<char> {
    Side::of(direction.point()?)
        .map(Side::letter)
        .ok_or_else(|| Fault::missing_for("{} has no letter", direction.clone()))
}

fn manhattan(a: Point, b: Point) -> Outcome<Value> {
    int(checked(a.row.abs_diff(b.row).checked_add(a.col.abs_diff(b.col)))?)
}

fn code_point(tile: &Value) -> Result<i64> {
    tile.tile_code().ok_or_else(|| {
        Problem::new(Code::Arguments, format!("`code` needs one character, not {}", tile.quoted()))
            .help("pick one, as in `code(t[0])`")
    })
}

fn number(text: &Value) -> Outcome<i64> {
    text.to_string().parse().map_err(|_| Fault::missing_for("{} spells no int", text.clone()))
}

/// The loop rounds that `item in collection` counts for.
#[inline]
pub(crate) fn membership_rounds(item: &Value, collection: &Value) -> usize {
    if let Value::Set(_) = collection { 0 } else { (item.stored_len() + collection.stored_len()) / 64 }
}

pub(crate) fn index(collection: &Value, key: &Value) -> Outcome<Value> {
    match collection {
        Value::Map(map) => map.get(key).ok_or_else(|| missing_key(key)),
        // Its type was not known when it was checked.
        Value::Tuple(_) | Value::Cell(_) | Value::Direction(_) => {
            collection.part(usize::try_from(key.int()?).map_err(|_| Fault::wrong_type())?)
        }
        Value::List(List::Range(low, _)) => Ok(Value::Int(low.wrapping_add_unsigned(exact_index(collection, key)?))),
        items => items.item(checked_index(items, key)?).ok_or_else(Fault::wrong_type),
    }
}

pub(super) fn missing_key(key: &Value) -> Fault {
    Fault::missing_for("the map has no key {}", key.clone())
}

/// Only a range can have an index beyond a `usize`. That is cut short, since such a range is too long to be changed.
pub(super) fn checked_index(items: &Value, index: &Value) -> Outcome<usize> {
    Ok(usize::try_from(exact_index(items, index)?).unwrap_or(usize::MAX - 1))
}

fn exact_index(items: &Value, index: &Value) -> Outcome<u64> {
    let (index, length) = (index.int()?, items.exact_len());
    u64::try_from(index).ok().filter(|position| *position < length).ok_or_else(|| {
        let message = format!("index {index} is out of range: this has {}", count(length, "element"));
        let help = length.checked_sub(1).map(|last| match index {
            -1 => "the last element is `xs[len(xs) - 1]`".to_owned(),
            _ => format!("its indices are 0 to {last}; `otherwise` does not catch this"),
        });
        Problem::new(Code::OutOfRange, message).maybe_help(help).into()
    })
}

fn position_of(items: &Value, item: &Value) -> Outcome<u64> {
    let position = items.position(item).filter(|_| items.contains(item));
    position.ok_or_else(|| Fault::missing_for("{} is not in the collection", item.clone()))
}

pub(super) fn no_elements() -> Fault {
    Fault::missing("the collection is empty")
}

fn least(items: &Value) -> Option<Value> {
    match items {
        Value::List(List::Range(..)) | Value::Set(_) | Value::Map(_) => items.item(0),
        _ => items.items().min(),
    }
}

fn greatest(items: &Value) -> Option<Value> {
    match items {
        Value::List(List::Range(low, high)) => (low <= high).then_some(Value::Int(*high)),
        Value::Set(set) => set.last(),
        _ => items.items().max(),
    }
}

fn sum(items: &Value) -> Outcome<Value> {
    if let Value::List(List::Range(low, high)) = items {
        let doubled = (i128::from(*low) + i128::from(*high)).checked_mul(items.exact_len().into());
        return int(checked(doubled)? / 2);
    }
    let mut sum: i64 = 0;
    for item in items.items() {
        sum = checked(sum.checked_add(item.int()?))?;
    }
    Ok(Value::Int(sum))
}
