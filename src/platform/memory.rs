//! How much memory the process uses, and may use.

use std::fs::read_to_string;
use std::sync::OnceLock;

/// What the process uses now, in bytes. Both are 0 where the system does not say.
pub(crate) struct MemoryUsage {
    pub resident: u64,
    pub mapped: u64,
}

pub(crate) fn memory_usage() -> MemoryUsage {
    match memory_stats::memory_stats() {
        Some(usage) => MemoryUsage { resident: usage.physical_mem as u64, mapped: usage.virtual_mem as u64 },
        None => MemoryUsage { resident: 0, mapped: 0 },
    }
}

/// What the process may use, in bytes.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub memory: u64,
    pub addresses: u64,
}

/// Assumed where the system does not say.
const USUAL_MEMORY: u64 = 8 << 30;

pub(crate) fn memory_allowance() -> Allowance {
    static ALLOWANCE: OnceLock<Allowance> = OnceLock::new();
    *ALLOWANCE.get_or_init(|| {
        let installed = number("/proc/meminfo", "MemTotal:").map_or(USUAL_MEMORY, |kilobytes| kilobytes << 10);
        let limits = ["Max address space", "Max data size"].map(|name| number("/proc/self/limits", name));
        let addresses = limits.into_iter().flatten().fold(u64::MAX, u64::min);
        Allowance { memory: group_limits().into_iter().fold(installed.min(addresses), u64::min), addresses }
    })
}

/// The limits of the process's control group and of those above it.
fn group_limits() -> Vec<u64> {
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    let own = groups.lines().find_map(|line| line.strip_prefix("0::")).unwrap_or("/");
    let files =
        std::path::Path::new(own).ancestors().map(|group| format!("/sys/fs/cgroup{}/memory.max", group.display()));
    let first_version = "/sys/fs/cgroup/memory/memory.limit_in_bytes".to_owned();
    files.chain([first_version]).filter_map(|file| number(&file, "")).collect()
}

fn number(file: &str, label: &str) -> Option<u64> {
    read_to_string(file)
        .ok()?
        .lines()
        .find_map(|line| line.strip_prefix(label))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}
