use crate::common::{Folder, project};

#[test]
fn every_example_passes_on_every_engine() {
    for engine in ["auto", "native", "reference"] {
        let summary = Folder::new().maze(&["test", project("examples").to_str().unwrap(), "--engine", engine]).answer();
        assert!(summary.ends_with(" passed, 0 failed\n") && !summary.starts_with('0'), "{summary}");
    }
}
