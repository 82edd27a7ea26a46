//! Writes a HIP test of random kernels, each with the answer that a model on the host gives.
//!
//! A kernel depends on its seed alone, so `rosehip-generate SEED 1` repeats one that failed.

mod expression;
mod generate;
mod kernel;
mod model;
mod print;

use std::process::ExitCode;

fn main() -> ExitCode {
    let numbers: Result<Vec<u32>, _> = std::env::args().skip(1).map(|it| it.parse()).collect();
    let Ok(&[first, count]) = numbers.as_deref() else {
        eprintln!("Usage: rosehip-generate FIRST_SEED COUNT > kernels.hip");
        return ExitCode::FAILURE;
    };
    print!("{}", include_str!("prelude.h"));
    for seed in (0..count).map(|index| first.wrapping_add(index)) {
        let kernel = generate::kernel(seed);
        print!("{}", print::test(&kernel, model::run(&kernel)));
    }
    ExitCode::SUCCESS
}
