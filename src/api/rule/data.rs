//! The Rust types that stand for the language's values.

use crate::api::{Cell, Direction};
use crate::diagnostic::{Code, Problem, Result, shorten};
use crate::language::board::Point;
use crate::language::check::Type;
use crate::language::value::{Text, Value};

/// A Rust type that stands for one of the language's. It cannot be implemented elsewhere.
///
/// | Rust | the language |
/// |---|---|
/// | `i64`, `bool`, `String` | an int, a bool, a text |
/// | `char` | a text of one character, such as a tile |
/// | [`Cell`], [`Direction`] | a cell or a piece's cell, a direction |
/// | `Vec<T>` | a list, a set, or a group's cells |
///
/// Lists nest, as in `Vec<Vec<char>>`. No Rust type stands for a tuple or a map: a spec that passes one to a rule is refused
/// when it is loaded, and can pass its parts instead.
#[expect(private_bounds, reason = "this seals it")]
pub trait Data: Convert {}

pub(super) trait Convert: Sized {
    fn ty() -> Type;

    fn from_value(value: &Value) -> Result<Self>;

    /// `wanted` tells a set from a list.
    fn into_value(self, wanted: &Type) -> Value;
}

fn unexpected(value: &Value, wanted: &str) -> Problem {
    Problem::new(Code::Type, format!("this rule needs {wanted}, not {}", shorten(&value.quoted(), 60)))
}

macro_rules! scalar {
    ($rust:ty, $ty:ident, $wanted:literal, $pattern:pat => $read:expr, |$own:ident| $write:expr) => {
        impl Data for $rust {}

        impl Convert for $rust {
            fn ty() -> Type {
                Type::$ty
            }

            fn from_value(value: &Value) -> Result<Self> {
                if let $pattern = value { Ok($read) } else { Err(unexpected(value, $wanted)) }
            }

            fn into_value(self, _: &Type) -> Value {
                let $own = self;
                $write
            }
        }
    };
}

scalar!(i64, Int, "an int", Value::Int(int) => *int, |int| Value::Int(int));
scalar!(bool, Bool, "a bool", Value::Bool(bool) => *bool, |bool| Value::Bool(bool));
scalar!(String, Text, "a text", Value::Text(text) => text.iter().collect(), |text| Value::text(&text));
scalar!(char, Text, "one character", Value::Text(Text::One(only)) => *only, |only| Value::Text(Text::One(only)));
scalar!(Cell, Cell, "a cell", Value::Cell(point) => Cell::at(*point), |cell| Value::Cell(cell.point()));
scalar!(Direction, Direction, "a direction", Value::Direction(point) => Direction::new(point.row, point.col),
    |way| Value::Direction(Point::new(way.row, way.col)));

impl<T: Data> Data for Vec<T> {}

impl<T: Data> Convert for Vec<T> {
    fn ty() -> Type {
        T::ty().list()
    }

    fn from_value(value: &Value) -> Result<Self> {
        match value {
            Value::List(_) | Value::Set(_) => value.to_vec()?.iter().map(T::from_value).collect(),
            _ => Err(unexpected(value, "a list or a set")),
        }
    }

    fn into_value(self, wanted: &Type) -> Value {
        let element = wanted.element().unwrap_or(Type::Unknown);
        let items = self.into_iter().map(|item| item.into_value(&element)).collect();
        if let Type::Set(_) = wanted { Value::set(items) } else { Value::list(items) }
    }
}
