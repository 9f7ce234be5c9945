//! Embeds every `.maze` file of `std/` and `examples/`, so that adding one means only adding the file.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for folder in ["std", "examples"] {
        println!("cargo::rerun-if-changed={folder}");
        fs::write(out.join(format!("{folder}.rs")), table(&root, folder)?)?;
    }
    Ok(())
}

/// A Rust slice of each spec's name and text, in order of name.
fn table(root: &Path, folder: &str) -> Result<String, Box<dyn Error>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(root.join(folder))? {
        names.extend(entry?.file_name().to_string_lossy().strip_suffix(".maze").map(str::to_owned));
    }
    names.sort();
    let mut rows = String::new();
    for name in names {
        let path = format!("/{folder}/{name}.maze");
        writeln!(rows, "({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))),")?;
    }
    Ok(format!("&[{rows}]"))
}
