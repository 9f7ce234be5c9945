//! Runs every snippet of README.md and docs/. `MAZE_PAGE=tutorial` runs only the pages whose names hold that word.
//!
//! | block | what is done with it |
//! |---|---|
//! | `maze` | It must load without warnings and pass its examples. A first line `// NAME.maze` saves it under that name. |
//! | `text NAME` | It is saved under that name, unchecked: an input, or a spec with a mistake to show. |
//! | `console` | Each `$ ` line runs in a shell, and must write the lines below it: standard output, then standard error. A line `…` stands for any lines. |
//! | `rust` | It is a doctest, so src/lib.rs must include the page. |
//!
//! Each page has a scratch folder of its own, which starts with a copy of examples/. A command may begin with `maze`,
//! or with the name of a Rust program in examples/.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::common::{Folder, MAZE, example_program, project};

struct Block {
    line: usize,
    /// What follows the opening fence.
    info: String,
    text: String,
}

fn blocks(page: &str) -> Vec<Block> {
    let (mut blocks, mut open) = (Vec::new(), None);
    for (event, range) in Parser::new(page).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(kind)), _) => {
                let info = if let CodeBlockKind::Fenced(info) = kind { info.to_string() } else { String::new() };
                open = Some(Block { line: page[..range.start].matches('\n').count() + 1, info, text: String::new() });
            }
            (Event::Text(text), Some(block)) => block.text.push_str(&text),
            _ => blocks.extend(open.take()),
        }
    }
    blocks
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let copy = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &copy)
        } else {
            _ = fs::copy(entry.path(), copy).unwrap()
        }
    }
}

/// What is wrong with the snippets of a page, each with its line.
fn failures(name: &str, page: &str) -> Vec<String> {
    let (mut folder, mut failures) = (Folder::new(), Vec::new());
    copy_folder(&project("examples"), &folder.path("examples"));
    for block in blocks(page) {
        let outcome = match block.info.split([' ', ',']).collect::<Vec<&str>>()[..] {
            [""] => Err("this block does not say its language".to_owned()),
            ["maze"] => {
                let named = block.text.lines().next().and_then(|line| line.strip_prefix("// "));
                let named = named.filter(|name| name.ends_with(".maze") && !name.contains(' '));
                let file = named.unwrap_or(".snippet.maze");
                folder = folder.with(file, &block.text);
                check_spec(&folder, file)
            }
            ["text", file] => {
                folder = folder.with(file, &block.text);
                Ok(())
            }
            ["console"] => check_session(&folder, &block.text),
            ["maze" | "console", ..] => Err("nothing may follow this block's language".to_owned()),
            ["rust", ..] if !include_str!("../../src/lib.rs").contains(&format!("include_str!(\"../{name}\")")) => {
                Err("src/lib.rs does not run this page's doctests".to_owned())
            }
            _ => Ok(()),
        };
        failures.extend(outcome.err().map(|why| format!("{name}:{}: {why}", block.line)));
    }
    failures
}

fn check_spec(folder: &Folder, file: &str) -> Result<(), String> {
    for command in ["check", "test"] {
        let ran = folder.maze(&[command, file]);
        if ran.status != 0 || !ran.stderr.is_empty() {
            return Err(format!("`maze {command}` says\n{}{}", ran.stdout, ran.stderr));
        }
    }
    Ok(())
}

fn check_session(folder: &Folder, session: &str) -> Result<(), String> {
    let (mut lines, mut status) = (session.lines().peekable(), 0);
    while let Some(line) = lines.next() {
        let mut command = line.strip_prefix("$ ").ok_or("a console block begins with a `$ ` line")?.to_owned();
        while let Some(more) = lines.next_if(|_| command.ends_with('\\')) {
            command = format!("{command}\n{more}");
        }
        let expected: Vec<&str> = std::iter::from_fn(|| lines.next_if(|line| !line.starts_with("$ "))).collect();
        let found;
        (status, found) = shell(folder, &command, status);
        if !matches(&tidy(&expected.join("\n")), &tidy(&found)) {
            return Err(format!("`{command}` writes\n{found}\nand not\n{}\n", expected.join("\n")));
        }
    }
    Ok(())
}

/// `status` is what `$?` holds at first.
fn shell(folder: &Folder, command: &str, status: i32) -> (i32, String) {
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let word = command.split(' ').next().unwrap();
    let program = if project(&format!("examples/{word}.rs")).exists() { example_program(word) } else { MAZE.into() };
    let own = program.parent().unwrap().to_owned();
    let path = std::env::join_paths([own].into_iter().chain(std::env::split_paths(&inherited))).unwrap();
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &format!("(exit {status}); {command}")])
        .env("PATH", path)
        .current_dir(folder.path(""))
        .stdin(Stdio::null());
    let output = shell.output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// Trailing spaces and trailing blank lines cannot be seen on a page.
fn tidy(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

fn matches(expected: &[&str], found: &[&str]) -> bool {
    match expected {
        [] => found.is_empty(),
        [gap, rest @ ..] if gap.trim() == "…" => (0..=found.len()).any(|skipped| matches(rest, &found[skipped..])),
        [line, rest @ ..] => found.first() == Some(line) && matches(rest, &found[1..]),
    }
}

/// Each page's path within the project, and its text.
fn pages() -> Vec<(String, String)> {
    let docs = fs::read_dir(project("docs")).into_iter().flatten().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<PathBuf> = docs.map(|name| Path::new("docs").join(name)).chain(["README.md".into()]).collect();
    names.retain(|name| name.extension().is_some_and(|extension| extension == "md"));
    names.sort();
    let names = names.iter().map(|name| name.to_str().unwrap());
    let wanted = std::env::var("MAZE_PAGE").unwrap_or_default();
    let names = names.filter(|name| name.contains(&wanted));
    names.filter_map(|name| Some((name.to_owned(), fs::read_to_string(project(name)).ok()?))).collect()
}

#[test]
fn every_snippet_does_what_its_page_says() {
    let failures: Vec<String> = pages().iter().flat_map(|(name, page)| failures(name, page)).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

/// The names by which a link can point at the headings of a page.
fn anchors(page: &str) -> Vec<String> {
    let headings =
        page.lines().filter_map(|line| line.strip_prefix('#')).map(|line| line.trim_start_matches('#').trim());
    let anchor =
        |heading: &str| heading.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "").replace(' ', "-");
    headings.map(|heading| anchor(heading).to_lowercase()).collect()
}

#[test]
fn every_link_within_the_project_leads_somewhere() {
    let mut broken = Vec::new();
    for (name, page) in pages() {
        for event in Parser::new(&page) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event else { continue };
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() { project(&name) } else { project(&name).with_file_name(file) };
            let has_anchor = || anchors(&fs::read_to_string(&target).unwrap()).iter().any(|own| own == anchor);
            if !(file.contains("://") || target.exists() && (anchor.is_empty() || has_anchor())) {
                broken.push(format!("{name}: {dest_url}"));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn a_page_that_is_right_passes() {
    let page = "
```maze
// twice.maze
input { n: int }
print 2 * n
print n
example \"2\" gives \"4\\n2\"
```

- In a list:

  ```text three.txt
  3
  ```

```console
$ maze run twice.maze \\
    three.txt
6
3
$ echo x | maze run twice.maze
maze::input
…
$ echo $?
2
```";
    assert_eq!(failures("page.md", page), [""; 0]);
}

#[test]
fn every_kind_of_wrong_snippet_is_caught() {
    let snippets = [
        "maze\nprint nothing",
        "maze\nlet unused = 1\nprint 2",
        "maze\nprint 1\nexample gives \"2\"",
        "maze ignore\nprint 1",
        "console\n$ echo a\nb",
        "console\n$ echo a; echo b\na",
        "console\n$ echo a\n…\nb",
        "console\n$ echo a >&2",
        "console\necho a",
        "rust\nlet a = 1;",
        "\nprint 1",
    ];
    for snippet in snippets {
        assert_eq!(failures("page.md", &format!("```{snippet}\n```")).len(), 1, "{snippet}");
    }
}
