//! What a spec can pass to a rule.

use std::marker::PhantomData;

use super::Data;
use crate::diagnostic::Result;
use crate::language::check::host::Passed;
use crate::language::check::runtime::Runtime;
use crate::language::check::{Expr, ExprKind};
use crate::language::value::{Fault, Value};

/// A piece that the rule may move. Like the other handles, it is good for one call only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece(pub(super) usize);

/// A group whose pieces the rule may move. A spec may pass a single piece for it.
#[derive(Clone, Copy, Debug)]
pub struct Group(Members);

#[derive(Clone, Copy, Debug)]
enum Members {
    All(usize),
    One(usize),
}

impl Group {
    pub(super) fn value(self) -> Value {
        match self.0 {
            Members::All(group) => Value::Group(group),
            Members::One(piece) => Value::Piece(piece),
        }
    }
}

/// A budget that the rule may read, spend and refill. Searches do not prune it, since more of it might be worse.
#[derive(Clone, Copy, Debug)]
pub struct Budget(pub(super) usize);

/// A `var` that holds a `T`, which the rule may read and set.
#[derive(Debug)]
pub struct Var<T>(pub(super) usize, PhantomData<fn(T) -> T>);

impl<T> Clone for Var<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Var<T> {}

/// What a spec can pass to a rule: a [`Piece`], [`Group`], [`Budget`] or [`Var`] to change, or [`Data`] to read. It
/// cannot be implemented elsewhere.
#[expect(private_bounds, reason = "this seals it")]
pub trait Argument: Receive {}

pub(super) trait Receive: Sized {
    fn passed() -> Passed;

    fn receive(runtime: &mut dyn Runtime, argument: &Expr) -> Result<Self>;
}

impl<T: Receive> Argument for T {}

impl<T: Data> Receive for T {
    fn passed() -> Passed {
        Passed::Value(T::ty())
    }

    fn receive(runtime: &mut dyn Runtime, argument: &Expr) -> Result<Self> {
        T::from_value(&runtime.value(argument)?).map_err(|problem| problem.or_at(argument.span))
    }
}

impl Receive for Piece {
    fn passed() -> Passed {
        Passed::Piece
    }

    fn receive(runtime: &mut dyn Runtime, argument: &Expr) -> Result<Self> {
        if let Value::Piece(piece) = runtime.value(argument)? { Ok(Self(piece)) } else { wrong_type() }
    }
}

impl Receive for Group {
    fn passed() -> Passed {
        Passed::Group
    }

    fn receive(runtime: &mut dyn Runtime, argument: &Expr) -> Result<Self> {
        match runtime.value(argument)? {
            Value::Group(group) => Ok(Self(Members::All(group))),
            Value::Piece(piece) => Ok(Self(Members::One(piece))),
            _ => wrong_type(),
        }
    }
}

impl Receive for Budget {
    fn passed() -> Passed {
        Passed::Budget
    }

    fn receive(_: &mut dyn Runtime, argument: &Expr) -> Result<Self> {
        if let ExprKind::Budget(budget) = argument.kind { Ok(Self(budget)) } else { wrong_type() }
    }
}

impl<T: Data> Receive for Var<T> {
    fn passed() -> Passed {
        Passed::Var(T::ty())
    }

    fn receive(_: &mut dyn Runtime, argument: &Expr) -> Result<Self> {
        if let ExprKind::Var(var) = argument.kind { Ok(Self(var, PhantomData)) } else { wrong_type() }
    }
}

fn wrong_type<T>() -> Result<T> {
    Err(Fault::wrong_type().into())
}

/// All that a spec passes to a rule: one [`Argument`], or a tuple of up to eight. It cannot be implemented elsewhere.
#[expect(private_bounds, reason = "this seals it")]
pub trait Arguments: Unpack {}

pub(super) trait Unpack: Sized {
    fn parameters() -> Vec<Passed>;

    fn unpack(runtime: &mut dyn Runtime, arguments: &[Expr]) -> Result<Self>;
}

impl<T: Unpack> Arguments for T {}

impl<T: Argument> Unpack for T {
    fn parameters() -> Vec<Passed> {
        vec![T::passed()]
    }

    fn unpack(runtime: &mut dyn Runtime, arguments: &[Expr]) -> Result<Self> {
        T::receive(runtime, &arguments[0])
    }
}

macro_rules! tuple {
    ($($ty:ident $position:literal)*) => {
        impl<$($ty: Argument),*> Unpack for ($($ty,)*) {
            fn parameters() -> Vec<Passed> {
                vec![$($ty::passed()),*]
            }

            fn unpack(_runtime: &mut dyn Runtime, _arguments: &[Expr]) -> Result<Self> {
                Ok(($($ty::receive(_runtime, &_arguments[$position])?,)*))
            }
        }
    };
}

tuple!();
tuple!(A 0);
tuple!(A 0 B 1);
tuple!(A 0 B 1 C 2);
tuple!(A 0 B 1 C 2 D 3);
tuple!(A 0 B 1 C 2 D 3 E 4);
tuple!(A 0 B 1 C 2 D 3 E 4 F 5);
tuple!(A 0 B 1 C 2 D 3 E 4 F 5 G 6);
tuple!(A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7);
