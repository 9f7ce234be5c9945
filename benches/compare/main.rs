//! Times `maze` beside hand-written C++, the `pathfinding` crate and plain petgraph, each as a whole process on the
//! same input. `cargo bench` runs it all; `cargo bench -- NAME…` runs the workloads or tables of those names.

mod drafts;
mod inputs;
mod libraries;
mod measure;
mod models;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use drafts::DRAFTS;
use measure::{GAVE_UP, Measured, measure};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MAZE: &str = env!("CARGO_BIN_EXE_maze");
const WORKLOADS: [&str; 9] =
    ["arrow_budget", "arrow_states", "crucible", "fire", "hammers", "robots", "rush_hour", "sliding", "sokoban"];
/// A spec of the gallery, and an input for it.
const FULL_SIZE: [(&str, &str); 5] = [
    ("ice_rink", "nothing"),
    ("arrow", "arrow_budget"),
    ("arrow", "arrow_1500"),
    ("escape", "escape"),
    ("ricochet", "ricochet"),
];
/// A workload, and two inputs with about ten times as many states in the second.
const SCALING: [(&str, &str, &str); 2] =
    [("arrow_states", "arrow_states", "arrow_states_large"), ("crucible", "crucible", "crucible_large")];
const RUNS: usize = 7;
/// A library is stopped at this many times the C++ time, or it would take minutes and many gigabytes.
const PATIENCE: f64 = 20.0;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match arguments.iter().map(String::as_str).collect::<Vec<&str>>()[..] {
        // These run as processes of their own, so that their memory is measured alone.
        ["--input", name] => print!("{}", inputs::input(name)),
        ["--library", library, workload, seconds] => {
            let patience = Duration::from_secs_f64(seconds.parse()?);
            std::thread::spawn(move || {
                std::thread::sleep(patience);
                std::process::exit(GAVE_UP);
            });
            models::solve(library, workload, &std::io::read_to_string(std::io::stdin())?);
        }
        ref names => {
            let is_wanted = |name: &str| names.is_empty() || names.contains(&name);
            compare(
                &WORKLOADS.into_iter().filter(|name| is_wanted(name) || is_wanted("workloads")).collect::<Vec<&str>>(),
            )?;
            let drafts = DRAFTS.iter().map(|draft| draft.0).filter(|name| is_wanted(name) || is_wanted("drafts"));
            compare_drafts(&Vec::from_iter(drafts))?;
            is_wanted("full_size").then(full_size).transpose()?;
            is_wanted("scaling").then(scaling).transpose()?;
        }
    }
    Ok(())
}

fn project(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

fn input(name: &str) -> Result<PathBuf> {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.in"));
    let made =
        Command::new(std::env::current_exe()?).args(["--input", name]).stdout(fs::File::create(&path)?).status()?;
    if made.success() { Ok(path) } else { Err(format!("cannot make the input {name}").into()) }
}

fn baseline(folder: &str, workload: &str) -> Result<String> {
    let (compiler, program) =
        (std::env::var("CXX").unwrap_or("g++".to_owned()), format!("{}/{workload}", env!("CARGO_TARGET_TMPDIR")));
    let source = project(&format!("benches/{folder}/{workload}.cpp"));
    let built = Command::new(&compiler)
        .args(["-O2", "-std=c++17", "-o", &program, &source])
        .status()
        .map_err(|error| format!("cannot run {compiler}: {error}"))?;
    if built.success() { Ok(program) } else { Err(format!("cannot compile {source}").into()) }
}

fn compare(workloads: &[&str]) -> Result<()> {
    if workloads.is_empty() {
        return Ok(());
    }
    println!(
        "| workload | C++ | maze | maze, 1 thread | pathfinding | petgraph | C++ memory | maze memory |\n|---|--:|--:|--:|--:|--:|--:|--:|"
    );
    let (this, mut logs) = (std::env::current_exe()?.display().to_string(), [0.0; 4]);
    for workload in workloads {
        let (input, spec, baseline) = (
            input(workload)?,
            project(&format!("benches/workloads/{workload}.maze")),
            baseline("workloads", workload)?,
        );
        let mut all =
            measure(&[&[&baseline], &[MAZE, "run", &spec], &[MAZE, "run", &spec, "--threads", "1"]], &input, RUNS)?;
        let patience = (PATIENCE * all[0].seconds).to_string();
        for library in ["pathfinding", "petgraph"] {
            all.extend(measure(&[&[&this, "--library", library, workload, &patience]], &input, 1)?);
        }
        if all.iter().any(|other| other.answer.is_some() && other.answer != all[0].answer) {
            return Err(format!("{workload}: the answers differ").into());
        }
        let ratios: [f64; 4] = std::array::from_fn(|other| PATIENCE.min(all[other + 1].seconds / all[0].seconds));
        for (sum, ratio) in logs.iter_mut().zip(ratios) {
            *sum += ratio.max(0.5).ln();
        }
        println!(
            "| {workload} | {:.0} ms | {} | {:.0} MB | {:.0} MB |",
            all[0].seconds * 1e3,
            row(ratios),
            all[0].megabytes,
            all[1].megabytes
        );
    }
    println!("| geometric mean | | {} | | |\n", row(logs.map(|sum| (sum / workloads.len() as f64).exp())));
    Ok(())
}

fn compare_drafts(drafts: &[&str]) -> Result<()> {
    if drafts.is_empty() {
        return Ok(());
    }
    println!("| draft | C++ | maze | C++ memory | maze memory |\n|---|--:|--:|--:|--:|");
    let mut logs = 0.0;
    for draft in drafts {
        let (spec, baseline) = (project(&format!("benches/drafts/{draft}.maze")), baseline("drafts", draft)?);
        let both = measure(&[&[&baseline], &[MAZE, "run", &spec]], &input(draft)?, RUNS)?;
        let (theirs, ours) = (&both[0], &both[1]);
        if ours.answer != theirs.answer {
            return Err(format!("{draft}: the answers differ").into());
        }
        let (ratio, milliseconds) = (ours.seconds / theirs.seconds, theirs.seconds * 1e3);
        logs += ratio.max(0.5).ln();
        println!(
            "| {draft} | {milliseconds:.0} ms | {ratio:.2} | {:.0} MB | {:.0} MB |",
            theirs.megabytes, ours.megabytes
        );
    }
    println!("| geometric mean | | {:.2} | | |\n", (logs / drafts.len() as f64).exp());
    Ok(())
}

fn row(ratios: [f64; 4]) -> String {
    ratios.map(|ratio| if ratio < PATIENCE { format!("{ratio:.2}") } else { format!("over {PATIENCE}") }).join(" | ")
}

fn maze(spec: &str, name: &str) -> Result<Measured> {
    Ok(measure(&[&[MAZE, "run", &project(spec), "--unchecked"]], &input(name)?, RUNS)?.remove(0))
}

fn full_size() -> Result<()> {
    println!("| spec | input | time | memory |\n|---|---|--:|--:|");
    for (spec, name) in FULL_SIZE {
        let run = maze(&format!("examples/{spec}.maze"), name)?;
        println!("| {spec} | {name} | {:.1} ms | {:.0} MB |", run.seconds * 1e3, run.megabytes);
    }
    println!();
    Ok(())
}

fn scaling() -> Result<()> {
    println!("| workload | time, ten times the states | memory |\n|---|--:|--:|");
    for (workload, small, large) in SCALING {
        let spec = format!("benches/workloads/{workload}.maze");
        let (small, large) = (maze(&spec, small)?, maze(&spec, large)?);
        println!(
            "| {workload} | {:.1} times | {:.1} times |",
            large.seconds / small.seconds,
            large.megabytes / small.megabytes
        );
    }
    Ok(())
}
