//! Writes the files that commands save.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::diagnostic::{Code, Problem};

/// Renames a finished copy into place, so that the file is never half written. A file that is already there keeps its
/// permissions, and a link to it stays a link.
pub(super) fn write_whole(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, contents);
    }
    let path = if old.is_some() { path.canonicalize()? } else { path.to_owned() };
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut copy = builder.tempfile_in(path.parent().unwrap_or(Path::new(".")))?;
    if let Some(old) = &old {
        check_writable(&path, old)?;
        inherit(copy.as_file(), old)?;
    }
    copy.write_all(contents.as_ref())?;
    if old.is_some() {
        copy.as_file().sync_all()?;
    }
    copy.persist(path)?;
    Ok(())
}

/// Renaming asks only for the right to write to the folder.
fn check_writable(path: &Path, metadata: &Metadata) -> io::Result<()> {
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    File::options().write(true).open(path).map(drop)
}

fn inherit(copy: &File, old: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only some users may give a file away, or to a group.
        let _ = fchown(copy, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(copy, None, Some(old.gid())));
    }
    copy.set_permissions(old.permissions())
}

pub(super) fn save_picture(path: &Path, svg: &str) -> Result<(), Problem> {
    write_whole(path, svg).map_err(|error| {
        Problem::new(Code::File, format!("cannot write `{}`: {}", path.display(), error.kind()))
            .help("check that its folder exists, and that you may write there")
    })
}

pub(super) fn with_number(path: &Path, number: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}"));
    if let Some(extension) = path.extension() {
        name.extend([".".as_ref(), extension]);
    }
    path.with_file_name(name)
}
