//! What an earlier release wrote still opens. The files of `fixtures/saved_N` are from format version N, and never change.

use crate::common::{Folder, project};

fn saved(name: &str) -> String {
    project("tests/suite/fixtures/saved_1").join(name).to_str().unwrap().to_owned()
}

#[test]
fn generated_tests_of_version_1_pass() {
    assert_eq!(Folder::new().maze(&["test", &saved("vault.maze")]).answer(), "3 passed, 0 failed\n");
}

#[test]
fn routes_saved_by_version_1_are_valid_and_optimal() {
    for routes in ["solved.txt", "solved.json"] {
        let arguments = ["verify", &saved("vault.maze"), &saved("vault/1.in"), "--route", &saved(routes), "--json"];
        let verdicts = Folder::new().maze(&arguments).objects();
        assert_eq!(verdicts.len(), 3);
        assert!(verdicts.iter().all(|verdict| verdict["optimal"] == true));
    }
}
