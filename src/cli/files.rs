//! Writes the files that commands save.

use std::io::{self, Write};
use std::path::Path;

/// Renames a finished copy into place, so that the file is never half written.
pub(super) fn write_whole(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    if path.metadata().is_ok_and(|known| !known.is_file()) {
        return std::fs::write(path, contents);
    }
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut copy = builder.tempfile_in(path.parent().unwrap_or(Path::new(".")))?;
    copy.write_all(contents.as_ref())?;
    copy.persist(path)?;
    Ok(())
}
