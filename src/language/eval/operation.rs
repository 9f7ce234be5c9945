//! The operations on plain values.

use super::arithmetic::{checked, gcd, lcm};
use super::collection::{check_length, joined};
use super::{Evaluator, Fault, List, Outcome, Text, Value};
use crate::diagnostic::{Code, Problem, count};
use crate::language::board::{Point, Side};
use crate::language::check::Op;

impl Evaluator<'_> {
    /// Its faults have no place yet.
    pub fn apply(&self, op: Op, arguments: &[Value]) -> Outcome<Value> {
        let fits = |value: Option<u64>| checked(value.and_then(|value| i64::try_from(value).ok())).map(Value::Int);
        Ok(match (op, arguments) {
            (Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Remainder, [a, b]) => {
                self.arithmetic(op, a, b)?
            }
            (Op::Negate, [a]) => self.arithmetic(Op::Multiply, a, &Value::Int(-1))?,
            (Op::Not, [a]) => Value::Bool(!a.bool()?),
            (Op::Equal, [a, b]) => Value::Bool(a == b),
            (Op::Less, [a, b]) => Value::Bool(a < b),
            (Op::LessEqual, [a, b]) => Value::Bool(a <= b),
            (Op::Greater, [a, b]) => Value::Bool(a > b),
            (Op::GreaterEqual, [a, b]) => Value::Bool(a >= b),
            (Op::In, [item, collection]) => Value::Bool(collection.contains(item)),
            (Op::Abs, [a]) => fits(Some(a.int()?.unsigned_abs()))?,
            (Op::Sign, [a]) => Value::Int(a.int()?.signum()),
            (Op::Gcd, [a, b]) => fits(Some(gcd(a.int()?, b.int()?)))?,
            (Op::Lcm, [a, b]) => fits(lcm(a.int()?, b.int()?))?,

            (Op::Cell, [row, col]) => Value::Cell(Point::new(row.int()?, col.int()?)),
            (Op::Direction, [row, col]) => Value::Direction(Point::new(row.int()?, col.int()?)),
            (Op::Row, [a]) => Value::Int(a.point()?.row),
            (Op::Col, [a]) => Value::Int(a.point()?.col),
            (Op::Turn, [direction, turns]) => Value::Direction(turn(direction.point()?, turns.int()?)?),
            (Op::Arrow, [tile]) => Value::Direction(
                arrow(tile.chars()?).ok_or_else(|| Fault::missing_for("{} is not an arrow", tile.clone()))?,
            ),
            (Op::Letter, [direction]) => match Side::of(direction.point()?) {
                Some(side) => Value::Text(Text::One(side.letter())),
                None => return Err(Fault::missing_for("{} has no letter", direction.clone())),
            },
            (Op::Manhattan, [a, b]) => {
                let (a, b) = (a.point()?, b.point()?);
                fits(a.row.abs_diff(b.row).checked_add(a.col.abs_diff(b.col)))?
            }

            (Op::Concat, parts) => self.text(&joined(parts.iter().cloned(), "")?)?,
            (Op::Join, [items, separator @ ..]) => {
                check_length(items.len())?;
                self.text(&joined(items.items(), &separator.first().map_or(String::new(), Value::to_string))?)?
            }
            (Op::Lower, [text]) => Value::Text(text.chars()?.iter().flat_map(|c| c.to_lowercase()).collect()),
            (Op::Upper, [text]) => Value::Text(text.chars()?.iter().flat_map(|c| c.to_uppercase()).collect()),
            (Op::CodePoint, [tile]) => Value::Int(tile.tile_code().ok_or_else(|| {
                Problem::new(Code::Arguments, format!("`code` needs one character, not {}", tile.quoted()))
                    .help("pick one, as in `code(t[0])`")
            })?),
            (Op::Number, [text]) => {
                Value::Int(text.to_string().parse().map_err(|_| Fault::missing_for("{} spells no int", text.clone()))?)
            }
            (Op::Case, []) => Value::Int(self.instance.case as i64),
            _ => return self.apply_to_collection(op, arguments),
        })
    }

    fn text(&self, text: &str) -> Outcome<Value> {
        // It is collected, and then copied to where it is shared.
        self.instance.make_room::<[char; 2]>(text.chars().count())?;
        Ok(Value::text(text))
    }

    fn apply_to_collection(&self, op: Op, arguments: &[Value]) -> Outcome<Value> {
        let elements = |collection: &Value| {
            self.instance.make_room::<Value>(collection.len()).map(|()| collection.items().collect::<Vec<Value>>())
        };
        let nothing = || Fault::missing("the collection is empty");
        Ok(match (op, arguments) {
            (Op::Range, [low, high]) => Value::List(List::Range(low.int()?, high.int()?)),
            (Op::List, items) => Value::list(items.to_vec()).within_limits()?,
            (Op::Set, items) => Value::set(items.to_vec()).within_limits()?,
            (Op::Index, [Value::Map(map), key]) => {
                map.get(key).ok_or_else(|| Fault::missing_for("the map has no key {}", key.clone()))?
            }
            (Op::Index, [items, index]) => items.item(position(items, index)?).ok_or_else(Fault::wrong_type)?,
            (Op::Replace, [list, index, item]) => {
                let mut items = elements(list)?;
                items[position(list, index)?] = item.clone();
                Value::list(items).within_limits()?
            }
            (Op::Len, [items]) => Value::Int(checked(i64::try_from(items.len()).ok())?),
            (Op::Min, [range @ Value::List(List::Range(..))]) => range.item(0).ok_or_else(nothing)?,
            (Op::Max, [Value::List(List::Range(low, high))]) => {
                (low <= high).then_some(Value::Int(*high)).ok_or_else(nothing)?
            }
            (Op::Min, [items]) => items.items().min().ok_or_else(nothing)?,
            (Op::Max, [items]) => items.items().max().ok_or_else(nothing)?,
            (Op::Sum, [range @ Value::List(List::Range(low, high))]) => {
                let doubled = (i128::from(*low) + i128::from(*high)).checked_mul(range.len() as i128);
                Value::Int(checked(doubled.and_then(|doubled| i64::try_from(doubled / 2).ok()))?)
            }
            (Op::Sum, [items]) => {
                Value::Int(items.items().try_fold(0i64, |sum, item| checked(sum.checked_add(item.int()?)))?)
            }
            (Op::All, [items]) => Value::Bool(!items.contains(&Value::Bool(false))),
            (Op::Any, [items]) => Value::Bool(items.contains(&Value::Bool(true))),
            (Op::ToList, [list @ Value::List(_)]) => list.clone(),
            (Op::ToList, [Value::Set(items)]) => Value::List(List::Items(items.clone())),
            (Op::ToList, [items]) => Value::list(elements(items)?),
            (Op::ToSet, [items]) => Value::set(elements(items)?),
            (Op::Sorted | Op::Reversed, [items]) => {
                let mut items = elements(items)?;
                if op == Op::Sorted {
                    items.sort()
                } else {
                    items.reverse()
                }
                Value::list(items)
            }
            (Op::Position, [items, item]) => match items.position(item).filter(|_| items.contains(item)) {
                Some(position) => Value::Int(checked(i64::try_from(position).ok())?),
                None => return Err(Fault::missing_for("{} is not in the collection", item.clone())),
            },
            (Op::Values, [whole @ Value::Map(map)]) => {
                self.instance.make_room::<Value>(whole.len())?;
                let mut values = Vec::with_capacity(whole.len());
                values.extend(map.entries().map(|entry| entry.1));
                Value::list(values)
            }
            _ => return self.apply_to_board(op, arguments),
        })
    }
}

fn position(items: &Value, index: &Value) -> Outcome<usize> {
    let index = index.int()?;
    usize::try_from(index).ok().filter(|position| *position < items.len()).ok_or_else(|| {
        let message = format!("index {index} is out of range: this has {}", count(items.len(), "element"));
        let help = items.len().checked_sub(1).map(|last| match index {
            -1 => "the last element is `xs[len(xs) - 1]`".to_owned(),
            _ => format!("its indices are 0 to {last}; `otherwise` does not catch this"),
        });
        Problem::new(Code::OutOfRange, message).maybe_help(help).into()
    })
}

fn turn(direction: Point, turns: i64) -> Outcome<Point> {
    (0..turns.rem_euclid(4)).try_fold(direction, |d, _| Ok(Point::new(d.col, checked(d.row.checked_neg())?)))
}

fn arrow(tile: &[char]) -> Option<Point> {
    let [tile] = tile else { return None };
    let arrows = |side: Side| match side {
        Side::Down => "DdvS↓",
        Side::Left => "Ll<W←",
        Side::Right => "Rr>E→",
        Side::Up => "Uu^N↑",
    };
    Side::ALL.into_iter().find(|side| arrows(*side).contains(*tile)).map(Side::offset)
}
