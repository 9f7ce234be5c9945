//! Tests of the product as its users meet it: a module for each feature, linked once.

mod common;
mod gallery;
mod libraries;
mod library;
#[cfg(unix)]
mod manual;
mod rust_rules;
