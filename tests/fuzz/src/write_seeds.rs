//! `rosehip-fuzz-seeds FOLDER [PROGRAM...]` writes each reader's seeds to `FOLDER/READER`.
//! The kernels of the programs, which hipcc built, are added to those that are built in.

use rosehip_fuzz::{READERS, Sample};
use std::path::PathBuf;
use std::{fs, io};

fn main() -> io::Result<()> {
    let mut paths = std::env::args_os().skip(1).map(PathBuf::from);
    let root = paths.next().ok_or(io::Error::other("name a folder for the seeds"))?;
    let mut samples = Sample::built_in();
    for program in paths {
        samples.extend(Sample::all_in(&fs::read(program)?));
    }
    for reader in READERS {
        let folder = root.join(reader.name);
        fs::create_dir_all(&folder)?;
        for seed in (reader.seeds)(&samples) {
            fs::write(folder.join(format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&seed))), seed)?;
        }
    }
    Ok(())
}
