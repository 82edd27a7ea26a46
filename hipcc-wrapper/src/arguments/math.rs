//! The flags that set the compute config.

use spirv_passes::MathConfig;

/// Applies `flag`, and says whether it is a maths flag. A later flag overrides an earlier one.
pub fn apply(config: &mut MathConfig, flag: &str) -> bool {
    const FAST: &str = "approximate=on,exact-divide-sqrt=off,contract=on";
    const EXACT: &str = "approximate=off,exact-divide-sqrt=on";
    let settings = match flag {
        "-ffast-math" | "-Ofast" | "-funsafe-math-optimizations" => FAST,
        "-ffp-model=fast" | "-ffp-model=aggressive" => FAST,
        "-fno-fast-math" | "-fno-unsafe-math-optimizations" => EXACT,
        "-ffp-model=precise" => "approximate=off,exact-divide-sqrt=on,contract=on",
        "-ffp-model=strict" => "approximate=off,exact-divide-sqrt=on,contract=off",
        "--use_fast_math" | "-use_fast_math" => {
            "approximate=on,exact-divide-sqrt=off,contract=on,flush-denormals=on"
        }
        "-fapprox-func" | "-fgpu-approx-transcendentals" | "-fcuda-approx-transcendentals" => {
            "approximate=on"
        }
        "-fno-approx-func"
        | "-fno-gpu-approx-transcendentals"
        | "-fno-cuda-approx-transcendentals" => "approximate=off",
        "-ffp-contract=off" | "--fmad=false" | "-fmad=false" => "contract=off",
        "-ffp-contract=on" | "-ffp-contract=fast" | "-ffp-contract=fast-honor-pragmas" => {
            "contract=on"
        }
        "--fmad=true" | "-fmad=true" => "contract=on",
        "-fgpu-flush-denormals-to-zero" | "-fcuda-flush-denormals-to-zero" => "flush-denormals=on",
        "-fno-gpu-flush-denormals-to-zero" | "-fno-cuda-flush-denormals-to-zero" => {
            "flush-denormals=off"
        }
        "-fhip-fp32-correctly-rounded-divide-sqrt" | "-fno-reciprocal-math" => {
            "exact-divide-sqrt=on"
        }
        "-fno-hip-fp32-correctly-rounded-divide-sqrt" | "-freciprocal-math" => {
            "exact-divide-sqrt=off"
        }
        "-munsafe-fp-atomics" | "-fatomic-ignore-denormal-mode" => "unsafe-atomics=on",
        "-mno-unsafe-fp-atomics" | "-fno-atomic-ignore-denormal-mode" => "unsafe-atomics=off",
        _ => return false,
    };
    *config = config.overridden(settings).expect("the table holds only known settings");
    true
}
