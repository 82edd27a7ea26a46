//! The host's own memory, which is a CPU device's too.

use super::{Address, Block, Error, Result};
use std::path::Path;

/// Where each version of control groups is mounted, and its names for the limit, for the use, and
/// for the parts of the use that the kernel can take back.
const CONTROL_GROUPS: [(&str, &str, &str, [&str; 2]); 2] = [
    ("sys/fs/cgroup", "memory.max", "memory.current", ["active_file", "inactive_file"]),
    (
        "sys/fs/cgroup/memory",
        "memory.limit_in_bytes",
        "memory.usage_in_bytes",
        ["total_active_file", "total_inactive_file"],
    ),
];

/// What this process could still take with no swapping, within the limits of its container.
pub fn available_bytes() -> Option<u64> {
    available_under(Path::new("/"))
}

fn available_under(root: &Path) -> Option<u64> {
    let read = |folder: &Path, name: &str| std::fs::read_to_string(folder.join(name)).ok();
    let field = |text: &str, name: &str| {
        let mut words = text.split_whitespace().skip_while(|it| *it != name);
        words.nth(1)?.parse::<u64>().ok()
    };
    let mut available = field(&read(root, "proc/meminfo")?, "MemAvailable:")? << 10;
    for line in read(root, "proc/self/cgroup").unwrap_or_default().lines() {
        let Some((controllers, group)) = line.split_once(':').and_then(|it| it.1.split_once(":/"))
        else {
            continue;
        };
        let (mount, limit, used, caches) = match controllers {
            "" => CONTROL_GROUPS[0],
            _ if controllers.split(',').any(|it| it == "memory") => CONTROL_GROUPS[1],
            _ => continue,
        };
        let room = |folder: &Path| {
            let number = |name| read(folder, name)?.trim().parse::<u64>().ok();
            let (limit, used, parts) =
                (number(limit)?, number(used)?, read(folder, "memory.stat")?);
            let cached = caches.iter().filter_map(|name| field(&parts, name)).sum();
            Some(limit.saturating_sub(used.saturating_sub(cached)))
        };
        let folders = Path::new(group).ancestors().map(|it| root.join(mount).join(it));
        available = folders.filter_map(|it| room(&it)).fold(available, u64::min);
    }
    Some(available)
}

/// How much of a range has been given pages. The rest takes nothing until it is first written.
pub fn resident_bytes(start: Address, bytes: u64) -> u64 {
    // SAFETY: the call has no precondition.
    let page_bytes = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
    let first = start - start % page_bytes;
    let mut pages = vec![0u8; (start + bytes - first).div_ceil(page_bytes) as usize];
    // SAFETY: the vector has a byte for each page, and a range that is not mapped only fails.
    unsafe { libc::mincore(first as _, (start + bytes - first) as usize, pages.as_mut_ptr()) };
    bytes.min(pages.iter().map(|it| u64::from(it & 1)).sum::<u64>() * page_bytes)
}

/// A block that no driver knows of.
pub struct Mapping {
    address: Address,
    bytes: usize,
}

impl Mapping {
    pub fn new(bytes: usize) -> Result<Self> {
        let (access, flags) =
            (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: the kernel chooses addresses that are not in use.
        match unsafe { libc::mmap(std::ptr::null_mut(), bytes, access, flags, -1, 0) } {
            libc::MAP_FAILED => Err(Error::OutOfMemory),
            address => Ok(Self { address: address as Address, bytes }),
        }
    }
}

impl Block for Mapping {
    fn address(&self) -> Address {
        self.address
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: the range is this mapping, and nothing uses it any more.
        unsafe { libc::munmap(self.address as _, self.bytes) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_of_the_machine_and_its_control_groups_counts() {
        let root = tempfile::tempdir().unwrap();
        let after_writing = |files: &[(&str, &str)]| {
            for (path, text) in files.iter().map(|it| (root.path().join(it.0), it.1)) {
                std::fs::create_dir_all(path.parent().unwrap()).unwrap();
                std::fs::write(path, text).unwrap();
            }
            available_under(root.path())
        };
        assert_eq!(after_writing(&[]), None);
        let machine = [("proc/meminfo", "MemFree: 1 kB\nMemAvailable:    8 kB\n")];
        assert_eq!(after_writing(&machine), Some(8192));
        let second_version = [
            ("proc/self/cgroup", "3:cpu,memory:/hidden\n0::/job/step\n"),
            ("sys/fs/cgroup/job/step/memory.max", "max\n"),
            ("sys/fs/cgroup/job/memory.max", "5000\n"),
            ("sys/fs/cgroup/job/memory.current", "3000\n"),
            ("sys/fs/cgroup/job/memory.stat", "anon 2700\ninactive_file 200\nactive_file 100\n"),
        ];
        assert_eq!(after_writing(&second_version), Some(2300));
        let first_version = [
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "1000\n"),
            ("sys/fs/cgroup/memory/memory.usage_in_bytes", "400\n"),
            ("sys/fs/cgroup/memory/memory.stat", "total_inactive_file 50\n"),
        ];
        assert_eq!(after_writing(&first_version), Some(650));
    }
}
