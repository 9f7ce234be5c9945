//! Why an expression has no value.

use super::Value;
use crate::diagnostic::{Code, Problem, Span, shorten};

#[derive(Clone, Debug)]
pub(crate) enum Fault {
    /// What `otherwise` catches. It is worded only if nothing does.
    Missing(Box<Missing>),
    Error(Problem),
}

#[derive(Clone, Debug)]
pub(crate) struct Missing {
    span: Option<Span>,
    /// `{}` stands for the subject.
    reason: &'static str,
    subject: Option<Value>,
}

pub(crate) type Outcome<T> = Result<T, Fault>;

impl Fault {
    pub fn missing(reason: &'static str) -> Self {
        Self::Missing(Box::new(Missing { span: None, reason, subject: None }))
    }

    pub fn missing_for(reason: &'static str, subject: Value) -> Self {
        Self::Missing(Box::new(Missing { span: None, reason, subject: Some(subject) }))
    }

    /// For what the checker could not rule out, such as the elements of a list that began empty.
    pub fn wrong_type() -> Self {
        Problem::new(Code::Type, "a value here is not of the type that it needs to be").into()
    }

    pub fn overflow() -> Self {
        Problem::new(Code::Arithmetic, "this overflows 64 bits").into()
    }

    /// Points at `span`, unless the fault already has a place.
    pub fn or_at(self, span: Span) -> Self {
        match self {
            Self::Missing(mut missing) => {
                missing.span.get_or_insert(span);
                Self::Missing(missing)
            }
            Self::Error(problem) => Self::Error(problem.or_at(span)),
        }
    }
}

impl From<Problem> for Fault {
    fn from(problem: Problem) -> Self {
        Self::Error(problem)
    }
}

/// From here on, no `otherwise` can catch it.
impl From<Fault> for Problem {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Error(problem) => problem,
            Fault::Missing(missing) => {
                let subject = missing.subject.map_or(String::new(), |subject| shorten(&subject.quoted(), 60));
                let problem = Self::new(
                    Code::Missing,
                    format!("this value is missing: {}", missing.reason.replace("{}", &subject)),
                );
                match missing.span {
                    Some(span) => problem.label(span, "no `otherwise` catches this"),
                    None => problem,
                }
            }
        }
    }
}
