//! Tests of the product as its users meet it: a module for each feature, linked once.

mod analyze;
mod architecture;
mod bounds;
mod collections;
mod common;
mod engines;
mod errors;
mod floods;
mod fmt;
mod fmt_properties;
mod gallery;
mod generate;
mod graph;
mod host_command;
mod installed;
mod interface;
mod language;
mod libraries;
mod library;
mod likeness;
mod limits;
mod locals;
mod lsp;
#[cfg(unix)]
mod manual;
mod mutation;
mod pasted;
#[cfg(unix)]
mod pictures;
mod play;
mod running;
mod rust_rules;
mod saved;
mod sketches;
mod skipping;
mod solve;
#[cfg(unix)]
mod stress;
mod svg;
mod titles;
mod unsolved;
mod variety;
mod verify;
mod walks;
mod warnings;
mod why_not;
