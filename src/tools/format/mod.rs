//! Lays a spec out in the standard way. Its author decides where lines break; spaces and indentation are decided here.

mod breaks;
mod layout;
#[cfg(feature = "cli")]
mod saved;

use std::sync::Arc;

#[cfg(feature = "cli")]
pub(crate) use saved::SavedAs;

use crate::diagnostic::{Code, Error, Problem, Result, Source, Sources};
use crate::language::syntax::token::tokenize;

/// The text of `source`, laid out.
pub(crate) fn format(source: &Arc<Source>) -> Result<String, Error> {
    verified(source).map_err(|problem| {
        let mut sources = Sources::default();
        sources.add(source.clone());
        Error::new(&sources, [problem])
    })
}

fn verified(source: &Source) -> Result<String> {
    let before = tokenize(&source.text)?;
    let text = layout::lay_out(&breaks::decide(&source.text, &before.tokens));
    let is_faithful = tokenize(&text).is_ok_and(|after| {
        after.meaning == before.meaning
            && breaks::comments(&text, &after.tokens).eq(breaks::comments(&source.text, &before.tokens))
    });
    if is_faithful {
        return Ok(text);
    }
    Err(Problem::new(Code::Syntax, format!("formatting would change the meaning of `{}`", source.name))
        .help("it is left as it is; this is a fault in the formatter, so please report it"))
}
