//! What each pass does to a small kernel. `INSTA_UPDATE=always` rewrites these: review the diff.

use crate::harness::{NVIDIA, POCL_3, bundle, lower_with, target};
use crate::kernels::*;
use rspirv::binary::Disassemble;
use spirv_passes::Driver::{self, IntelCpu, IntelGpu, Llvmpipe};
use spirv_passes::ir::Module;
use spirv_passes::{Code, CodeObject, Route};

fn before_and_after(pass: &str, module: Module, driver: Driver) -> String {
    let object = CodeObject::parse(&bundle(&module)).unwrap();
    let (mut before, mut text) = (object.slice("kernel").unwrap().to_string(), None);
    lower_with(&object, &target(driver, Route::OpenClC), &mut |name, module| {
        let before = std::mem::replace(&mut before, module.to_string());
        if name == pass {
            assert_ne!(before, module.to_string(), "{pass} changed nothing");
            text = Some(format!("{before}\n==== {pass} ====\n\n{module}"));
        }
    })
    .unwrap();
    text.expect("the pass ran")
}

macro_rules! snapshots {
    ($($name:ident: $pass:ident($module:expr, $driver:expr);)*) => {$(
        #[test]
        fn $name() {
            let text = before_and_after(stringify!($pass), $module, $driver);
            insta::with_settings!({omit_expression => true}, { insta::assert_snapshot!(text) });
        }
    )*};
}

snapshots! {
    simplify: simplify(dead_code(), IntelCpu);
    array_alignment: array_alignment(volatile_store(), NVIDIA);
    bool_params: bool_params(flag(), IntelCpu);
    argument_copies: argument_copies(structs(8), IntelCpu);
    restrict: restrict(restrict_across_barrier(), NVIDIA);
    tagged_pointers: tagged_pointers(either_memory(), Llvmpipe);
    varying_loads: varying_loads(root_and_load(), Llvmpipe);
    recursion: recursion(factorial(), IntelCpu);
    inline: inline(shuffle_in_helper(), IntelCpu);
    address_queries: address_queries(either_memory(), IntelCpu);
    traps: traps(trap(), IntelCpu);
    memory_blocks: memory_blocks(copy_and_fill(), IntelCpu);
    constant_arguments: constant_arguments(table_lookup(), NVIDIA);
    device_variables: device_variables(variables(), IntelCpu);
    lock_step: lock_step(neighbour(4), IntelCpu);
    waiting_loops: waiting_loops(critical_section(), IntelCpu);
    wrapped_indices: wrapped_indices(left_neighbour(), IntelCpu);
    loose_alignment: loose_alignment(scale(), IntelCpu);
    early_returns: early_returns(barrier_after_return(), IntelCpu);
    warp_ptx_converged: warp_ptx(shuffle_in_helper(), NVIDIA);
    reconvergence: reconvergence(divergent_shuffle(), NVIDIA);
    warp_pairs: warp_pairs(wide_ballot(), NVIDIA);
    warp_subgroups: warp_subgroups(divergent_shuffle(), IntelGpu);
    warp_exchange: warp_exchange(votes(), IntelCpu);
    flatten: flatten(divergent_shuffle(), IntelGpu);
    services: services(clock_and_heap(), IntelCpu);
    half_arithmetic: half_arithmetic(half_fma(), IntelCpu);
    conversions: conversions(half_to_int(), IntelGpu);
    loose_maths: loose_maths(loose_functions(), IntelCpu);
    whole_powers: whole_powers(loose_functions(), IntelCpu);
    compute_config_fuses: compute_config(multiply_add(), IntelCpu);
    compute_config_ptx: compute_config(multiply_add(), NVIDIA);
    early_loads: early_loads(root_and_load(), NVIDIA);
    atomics_loop: atomics(float_atomic(), IntelCpu);
    atomics_ptx: atomics(float_atomic(), NVIDIA);
    ambient: ambient(variables(), IntelCpu);
    thread_loops: thread_loops(barrier_after_return(), POCL_3);
    serial: serial(barrier_behind_a_flag(), POCL_3);
    dynamic_shared_parameter: dynamic_shared(dynamic_shared(), IntelCpu);
    kernel_args: kernel_args(structs(8), IntelCpu);
    varying_arguments: varying_arguments(call_after_atomic(), NVIDIA);
    generic_access: generic_access(either_memory(), NVIDIA);
    varying_entry: varying_entry(compare_exchange_loop(false), Driver::Pocl { major_version: 7 });
    opaque_indices: opaque_indices(masked_index(), IntelCpu);
    opaque_sums: opaque_sums(carries(), IntelCpu);
    unit_strides: unit_strides(scale(), IntelCpu);
    unit_strides_extends_once: unit_strides(count_twice(), IntelCpu);
    matrix_accesses: matrix_accesses(tiles(Some(24)), NVIDIA);
    matrix_accesses_by_lane: matrix_accesses(tiles(Some(24)), IntelCpu);
    matrix_products: matrix_products(product("f16_rsabc_qd_f16_rsijk_q_f32_jkabc_id", 1), NVIDIA);
    matrix_products_exchanged: matrix_products(product("f32_abcdtu__f32_ghijtu__f32_ghijcd_ab", 1), IntelCpu);
    kernel_args_spilled: kernel_args(structs(4096), IntelCpu);
}

fn code(module: Module, driver: Driver, route: Route) -> String {
    let object = CodeObject::parse(&bundle(&module)).unwrap();
    match lower_with(&object, &target(driver, route), &mut |_, _| {}).unwrap().code {
        Code::C(text) => text,
        Code::Spirv(words) => rspirv::dr::load_words(words).unwrap().disassemble(),
    }
}

#[test]
fn opencl_c() {
    insta::assert_snapshot!(code(scale(), NVIDIA, Route::OpenClC));
}

#[test]
fn cuda_c() {
    let driver = Driver::Cuda { compute_capability: 90 };
    insta::assert_snapshot!(
        [scale(), either_memory()].map(|it| code(it, driver, Route::CudaC)).join("\n")
    );
}

#[test]
fn opencl_c_without_generic_pointers() {
    insta::assert_snapshot!(code(either_memory(), POCL_3, Route::OpenClC));
}

#[test]
fn only_intels_cpu_runtime_gets_calls_for_instructions() {
    for (kernel, route, name) in [
        (multiply_add as fn() -> Module, Route::Spirv, "llvm.fma.f32"),
        (multiply_add, Route::OpenClC, "__builtin_fmaf"),
        (half_fma, Route::Spirv, "OpFConvert"),
        (half_fma, Route::OpenClC, "__builtin_store_halff"),
        (count_twice, Route::Spirv, "_Z10atomic_addPU3AS3Vjj"),
    ] {
        assert!(code(kernel(), IntelCpu, route).contains(name), "{name}");
        assert!(!code(kernel(), IntelGpu, route).contains(name), "{name}");
    }
}

#[test]
fn spirv() {
    insta::assert_snapshot!(code(scale(), IntelCpu, Route::Spirv));
}
