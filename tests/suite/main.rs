//! Tests of the product as its users meet it: a module for each feature, linked once.

mod common;
mod fmt;
mod fmt_properties;
mod gallery;
mod host_command;
mod installed;
mod libraries;
mod library;
mod lsp;
#[cfg(unix)]
mod manual;
mod rust_rules;
