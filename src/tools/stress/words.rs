//! Splits a command into words as a Unix shell does, but keeps the backslashes of a Windows path.

use std::ffi::OsString;
use std::path::Path;

/// Nothing is expanded, and the name of a file stays whole. `None` if there is no word, or a quote is never closed.
pub(crate) fn split_command(command: &str) -> Option<Vec<OsString>> {
    if Path::new(command).is_file() {
        return Some(vec![command.into()]);
    }
    let mut words = shlex::split(&protect_separators(command))?;
    // A needless escape, as in `my\-check`, is told from a separator by which file is there.
    for (word, unescaped) in words.iter_mut().zip(shlex::split(command).unwrap_or_default()) {
        if !Path::new(word).exists() && Path::new(&unescaped).is_file() {
            *word = unescaped;
        }
    }
    (!words.is_empty()).then(|| words.into_iter().map(OsString::from).collect())
}

/// Doubles each backslash that separates the parts of a path.
fn protect_separators(command: &str) -> String {
    let mut protected = String::new();
    let mut quote = None;
    let mut characters = command.chars();
    while let Some(character) = characters.next() {
        let rest = characters.as_str();
        let is_first = protected.trim_end_matches('"').chars().next_back().is_none_or(char::is_whitespace);
        protected.push(character);
        match (character, quote) {
            ('\'' | '"', None) => quote = Some(character),
            _ if quote == Some(character) => quote = None,
            ('\\', None | Some('"')) if rest.starts_with(begins_a_name) => protected.push('\\'),
            ('\\', None | Some('"')) if is_first && continues_a_network_path(rest) => protected.push('\\'),
            ('\\', None | Some('"')) => protected.extend(characters.next()),
            _ => {}
        }
    }
    protected
}

/// Whether a backslash before `character` is a separator, as no shell needs it escaped.
fn begins_a_name(character: char) -> bool {
    let is_plain = character.is_alphanumeric() || !character.is_ascii() || "._-+@%".contains(character);
    is_plain || (cfg!(windows) && "$#&~!([{".contains(character))
}

/// What follows the first backslash of `\\server\share`.
fn continues_a_network_path(rest: &str) -> bool {
    let path = rest.strip_prefix('\\').and_then(|path| path.split_once('\\'));
    path.is_some_and(|(server, share)| {
        !server.is_empty() && server.chars().all(begins_a_name) && share.starts_with(begins_a_name)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{ProptestConfig, proptest};
    use proptest::test_runner::RngSeed;

    use super::split_command;

    #[test]
    fn separators_stay_and_escapes_work() {
        let commands: [(&str, &[&str]); 9] = [
            (r"python3 .\check.py", &["python3", r".\check.py"]),
            (r"C:\tools\검사.exe ..\..\_a\1", &[r"C:\tools\검사.exe", r"..\..\_a\1"]),
            (r#""C:\Program Files\py.exe" 'a\b c'"#, &[r"C:\Program Files\py.exe", r"a\b c"]),
            (r#"\\server\share\a "\\server\my share\a""#, &[r"\\server\share\a", r"\\server\my share\a"]),
            (r"sh my\ check.sh", &["sh", "my check.sh"]),
            (r"py .\\check.py \\\\server\\a", &["py", r".\check.py", r"\\server\a"]),
            (r#"echo \"a\" it\'s \;"#, &["echo", "\"a\"", "it's", ";"]),
            (r#"sh -c "printf \"a\n\" \\n""#, &["sh", "-c", r#"printf "a\n" \n"#]),
            (r#"a "it's" b\c"#, &["a", "it's", r"b\c"]),
        ];
        for (command, words) in commands {
            assert_eq!(split_command(command).unwrap(), words, "{command}");
        }
        assert_eq!([split_command(" "), split_command("sh 'a")], [None, None]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_path_is_the_same_word_however_it_is_quoted(path in r"(\.|\.\.|C:|\\\\host)(\\[a-z0-9_][a-z.]{0,4}){1,4}") {
            let words = split_command(&format!("{path} '{path}' \"{path}\"")).unwrap();
            assert_eq!(words, [&*path; 3]);
        }
    }
}
