//! Formats specs whose layout was mangled at random, by code that shares nothing with the formatter.

use std::fs;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::common::{Folder, project};

const EVERY_CONSTRUCT: &str = include_str!("fixtures/every_construct.maze");

struct Mangler {
    random: ChaCha8Rng,
    /// Whether to add line breaks and comments too, which the formatter must keep.
    breaks_lines: bool,
    comments: usize,
}

impl Mangler {
    fn new(seed: u64, breaks_lines: bool) -> Self {
        Self { random: ChaCha8Rng::seed_from_u64(seed), breaks_lines, comments: 0 }
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices.choose(&mut self.random).unwrap()
    }

    fn spaces(&mut self) -> &'static str {
        self.pick(&["", "", " ", "   ", "\t"])
    }

    fn line_break(&mut self) -> String {
        if !self.breaks_lines || self.random.random_bool(0.7) {
            return String::new();
        }
        if self.random.random_bool(0.5) {
            return self.pick(&["\n", "\n\n\n"]).to_owned();
        }
        self.comments += 1;
        format!("{}// added \"{{ {}\n", self.pick(&[" ", "   ", "\n"]), self.comments)
    }

    fn spec(&mut self, spec: &str) -> String {
        let mut text = String::new();
        let mut raw_indentation = None;
        for line in spec.lines() {
            if let Some(indentation) = raw_indentation {
                text += &format!("{indentation}{}", line.strip_prefix("    ").unwrap_or(line));
                raw_indentation =
                    raw_indentation.filter(|_| line.trim() == "\"\"\" gives \"\"\"" || !line.contains("\"\"\""));
            } else if line.is_empty() {
                text += self.pick(&["", "\n", " \t\n\n"]);
            } else {
                text += self.spaces();
                text += &self.line(line.trim_start());
                raw_indentation = line.contains("\"\"\"").then(|| self.spaces());
            }
            text.push('\n');
        }
        text
    }

    /// Leaves all from the first text or comment alone.
    fn line(&mut self, line: &str) -> String {
        let end = [line.find('"'), line.find("//")].into_iter().flatten().min().unwrap_or(line.len());
        let code = line[..end].trim_end();
        let mut text = String::new();
        let mut previous = ' ';
        for (offset, character) in code.char_indices() {
            let next = code[offset + character.len_utf8()..].chars().next().unwrap_or('"');
            match character {
                ' ' if ",{".contains(previous) || "{}".contains(next) => text += self.spaces(),
                ' ' => text += self.pick(&[" ", "  ", "\t"]),
                '(' | '[' | '{' | ',' | ';' => {
                    text += &format!("{}{character}{}{}", self.spaces(), self.line_break(), self.spaces());
                }
                ')' | ']' | '}' => text += &format!("{}{}{character}", self.line_break(), self.spaces()),
                '=' | '+' | '*' if next == ' ' => text += &format!("{character}{}", self.line_break()),
                _ => text.push(character),
            }
            previous = character;
        }
        text + &line[code.len()..] + if end == line.len() { self.spaces() } else { "" }
    }
}

#[test]
fn mangled_spaces_come_back_as_they_were() {
    let gallery = fs::read_dir(project("examples")).unwrap().map(|entry| entry.unwrap().path());
    let gallery = gallery.filter(|path| path.extension().is_some_and(|extension| extension == "maze"));
    let mut specs: Vec<String> = gallery.map(|path| fs::read_to_string(path).unwrap()).collect();
    specs.sort();
    specs.extend(vec![EVERY_CONSTRUCT.to_owned(); 20]);
    let mut folder = Folder::new();
    for (seed, spec) in specs.iter().enumerate() {
        folder = folder.with(&format!("{seed}.maze"), Mangler::new(seed as u64, false).spec(spec));
    }
    assert_eq!(folder.maze(&["fmt", "."]).answer().lines().count(), specs.len());
    for (seed, spec) in specs.iter().enumerate() {
        assert_eq!(&fs::read_to_string(folder.path(&format!("{seed}.maze"))).unwrap(), spec, "seed {seed}");
    }
}

#[test]
fn mangled_lines_keep_their_comments_and_answers_and_settle_at_once() {
    let specs: Vec<String> = (0..60).map(|seed| Mangler::new(seed, true).spec(EVERY_CONSTRUCT)).collect();
    let mut folder = Folder::new();
    for (seed, spec) in specs.iter().enumerate() {
        folder = folder.with(&format!("{seed}.maze"), spec);
    }
    assert_eq!(folder.maze(&["fmt", "."]).answer().lines().count(), specs.len());
    assert_eq!(folder.maze(&["fmt", "--check", "."]).answer(), "");
    assert_eq!(folder.maze(&["test", "."]).answer(), "60 passed, 0 failed\n");
    let comments = |text: &str| -> Vec<String> {
        text.lines().filter_map(|line| Some(line.split_once("//")?.1.to_owned())).collect()
    };
    for (seed, spec) in specs.iter().enumerate() {
        let formatted = fs::read_to_string(folder.path(&format!("{seed}.maze"))).unwrap();
        let added = |text: &str| comments(text).into_iter().filter(|it| it.starts_with(" added")).collect::<Vec<_>>();
        assert_eq!(added(&formatted), added(spec), "seed {seed}");
        assert_eq!(comments(&formatted).len(), comments(spec).len(), "seed {seed}");
    }
}
