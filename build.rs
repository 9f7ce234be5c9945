//! Embeds every `.maze` file of `std/` and `examples/`, so that adding one means only adding the file, and sets up the
//! playground's build.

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
    println!("cargo::rustc-check-cfg=cfg(browser, kernels)");
    let has_feature = |name: &str| env::var_os(format!("CARGO_FEATURE_{name}")).is_some();
    let is_browser = env::var("CARGO_CFG_TARGET_ARCH")? == "wasm32" && has_feature("PLAYGROUND");
    if is_browser {
        configure_for_browser();
    }
    if is_browser || has_feature("NATIVE") {
        // Moves are compiled, by one back end or the other.
        println!("cargo::rustc-cfg=kernels");
    }
    Ok(())
}

fn configure_for_browser() {
    println!("cargo::rustc-cfg=browser");
    // The host adds compiled moves to the table of functions.
    println!("cargo::rustc-link-arg=--export-table");
    println!("cargo::rustc-link-arg=--growable-table");
    // So large that the host's own stack ends first, which it reports as what it is.
    println!("cargo::rustc-link-arg=-zstack-size={}", 32 << 20);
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
