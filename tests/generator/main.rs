//! Writes a HIP test of random kernels, each with the answer that a model on the host gives.
//!
//! A kernel depends on its seed and its warp size alone, so `rosehip-generate SEED 1 LANES`
//! repeats one that failed.

mod expression;
mod generate;
mod kernel;
mod model;
mod print;

use std::process::ExitCode;

fn main() -> ExitCode {
    let numbers: Result<Vec<u32>, _> = std::env::args().skip(1).map(|it| it.parse()).collect();
    let Ok(&[first, count, lanes @ (32 | 64)]) = numbers.as_deref() else {
        eprintln!("Usage: rosehip-generate FIRST_SEED COUNT 32|64 > kernels.hip");
        return ExitCode::FAILURE;
    };
    let architecture = if lanes == 64 { "gfx90a" } else { "gfx1100" };
    println!(
        "// Random kernels, from rosehip-generate.\n// flags: -w --offload-arch={architecture}"
    );
    print!("{}{}", include_str!("prelude.h"), include_str!("talk.h"));
    for seed in (0..count).map(|index| first.wrapping_add(index)) {
        let kernel = generate::kernel(seed, lanes as usize);
        print!("{}", print::test(&kernel, model::run(&kernel)));
    }
    ExitCode::SUCCESS
}
