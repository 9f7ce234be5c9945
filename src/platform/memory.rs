//! How much memory the process uses, and may use.

use std::fs::read_to_string;
use std::path::Path;
use std::sync::OnceLock;

/// Assumed where the system does not say.
#[cfg(not(target_arch = "wasm32"))]
const USUAL_MEMORY: u64 = 8 << 30;
/// Half of what 32 bits can address. Freed blocks are never given back, and the other half is for the gaps they leave.
#[cfg(target_arch = "wasm32")]
const USUAL_MEMORY: u64 = 2 << 30;

/// Bytes, in each of the ways that a system may count and limit them.
#[derive(Clone, Copy)]
pub(crate) struct Memory {
    pub resident: u64,
    /// What may be written, which `ulimit -d` limits.
    pub data: u64,
    /// Addresses, even those that are only set aside, which `ulimit -v` limits.
    pub mapped: u64,
}

/// A figure is 0 where the system does not say, and `data` also where nothing limits it.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn memory_usage() -> Memory {
    let usage = memory_stats::memory_stats();
    let data = if memory_allowance().data < u64::MAX { kilobytes("/proc/self/status", "VmData:") } else { None };
    Memory {
        resident: usage.map_or(0, |usage| usage.physical_mem as u64),
        data: data.unwrap_or(0),
        mapped: usage.map_or(0, |usage| usage.virtual_mem as u64),
    }
}

#[cfg(target_arch = "wasm32")]
pub(crate) fn memory_usage() -> Memory {
    let resident = cfg_select! {
        browser => super::allocator::bytes_in_use(),
        _ => std::arch::wasm32::memory_size(0) << 16,
    };
    Memory { resident: resident as u64, data: 0, mapped: 0 }
}

/// `u64::MAX` stands for no limit.
pub(crate) fn memory_allowance() -> Memory {
    static ALLOWANCE: OnceLock<Memory> = OnceLock::new();
    *ALLOWANCE.get_or_init(|| {
        let installed = kilobytes("/proc/meminfo", "MemTotal:").unwrap_or(USUAL_MEMORY);
        let limit = |name: &str| number("/proc/self/limits", name).unwrap_or(u64::MAX);
        let (data, mapped) = (limit("Max data size"), limit("Max address space"));
        let groups = group_limit_files(&read_to_string("/proc/self/cgroup").unwrap_or_default());
        let group_limits = groups.iter().filter_map(|file| number(file, ""));
        Memory { resident: group_limits.fold(installed.min(data).min(mapped), u64::min), data, mapped }
    })
}

/// The files that may hold a limit of the process's control group or of one above it, in either version of cgroups.
fn group_limit_files(groups: &str) -> Vec<String> {
    let own = |is_wanted: fn(&str) -> bool| {
        let mut entries = groups.lines().filter_map(|line| line.split_once(':')?.1.split_once(':'));
        entries.find(|(controllers, _)| is_wanted(controllers)).map_or("/", |(_, path)| path)
    };
    let hierarchies = [
        ("/sys/fs/cgroup", own(str::is_empty), "memory.max"),
        ("/sys/fs/cgroup/memory", own(|all| all.split(',').any(|name| name == "memory")), "memory.limit_in_bytes"),
    ];
    let mut files = Vec::new();
    for (mount, own, file) in hierarchies {
        for group in Path::new(own).ancestors() {
            files.push(format!("{mount}{}/{file}", group.to_string_lossy().trim_end_matches('/')));
        }
    }
    files
}

fn kilobytes(file: &str, label: &str) -> Option<u64> {
    number(file, label).map(|kilobytes| kilobytes << 10)
}

fn number(file: &str, label: &str) -> Option<u64> {
    let text = read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::group_limit_files;

    #[test]
    fn limits_are_looked_for_in_nested_groups_of_both_versions() {
        let expected = [
            "/sys/fs/cgroup/user/memory.max",
            "/sys/fs/cgroup/memory.max",
            "/sys/fs/cgroup/memory/jobs/a:b/memory.limit_in_bytes",
            "/sys/fs/cgroup/memory/jobs/memory.limit_in_bytes",
            "/sys/fs/cgroup/memory/memory.limit_in_bytes",
        ];
        assert_eq!(group_limit_files("5:cpu,cpuacct:/other\n4:blkio,memory:/jobs/a:b\n0::/user\n"), expected);
        assert_eq!(group_limit_files(""), [expected[1], expected[4]]);
    }
}
