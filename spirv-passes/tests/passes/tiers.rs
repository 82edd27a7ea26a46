//! Kernels take the slow, general path only when they must.

use crate::harness::{NVIDIA, POCL_3, bundle, lower_with, target};
use crate::kernels::*;
use spirv_passes::Driver::{self, IntelCpu, IntelGpu};
use spirv_passes::ir::{Module, Warp};
use spirv_passes::{Code, CodeObject, Geometry, Hidden, Interface, LowerError, Route, Shape};

fn interface(module: &Module, driver: Driver) -> Interface {
    let object = CodeObject::parse(&bundle(module)).unwrap();
    lower_with(&object, &target(driver, Route::OpenClC), &mut |_, _| {}).unwrap().interface
}

fn is_serial(module: Module, driver: Driver) -> bool {
    matches!(interface(&module, driver).geometry, Geometry::Serial { .. })
}

#[test]
fn uniform_code_keeps_the_drivers_barriers() {
    for module in [
        shuffle_in_helper(),
        votes(),
        barrier_in_loop(),
        barrier_after_return(),
        compare_exchange_loop(false),
    ] {
        assert!(!is_serial(module, IntelCpu));
    }
    assert!(!is_serial(shuffle_in_helper(), POCL_3));
}

#[test]
fn code_that_a_driver_gets_wrong_is_serial() {
    for module in [compare_exchange_loop(true), critical_section(), divergent_shuffle()] {
        assert!(is_serial(module, IntelCpu));
    }
    assert!(is_serial(barrier_behind_a_flag(), POCL_3));
    assert!(!is_serial(values_across_barriers(30), IntelCpu));
    assert!(is_serial(values_across_barriers(47), IntelCpu));
}

#[test]
fn pocl_gets_loops_in_place_of_the_barriers_that_it_miscompiles() {
    let pocl_7 = Driver::Pocl { major_version: 7 };
    for (module, driver) in [
        (barrier_in_loop(), POCL_3),
        (barrier_after_return(), POCL_3),
        (shuffle_in_helper(), pocl_7),
        (divergent_shuffle(), pocl_7),
    ] {
        assert_eq!(interface(&module, driver).geometry, Geometry::Looped);
    }
}

#[test]
fn gpus_use_their_own_warps() {
    for module in all() {
        assert_eq!(interface(&module, NVIDIA).geometry, Geometry::Direct);
    }
    assert_eq!(interface(&divergent_shuffle(), IntelGpu).geometry, Geometry::Flattened);
}

#[test]
fn an_intel_gpu_gives_early_returns_and_waits_whole_subgroups() {
    let shape = Shape::new([5000, 1, 1], [96, 1, 1], 0);
    for warp in [Warp::Narrow, Warp::Wide] {
        let returning = interface(&Module { warp, ..barrier_after_return() }, IntelGpu);
        assert_eq!(returning.geometry, Geometry::Direct);
        for module in [Module { warp, ..critical_section() }, look_back(warp)] {
            let object = CodeObject::parse(&bundle(&module)).unwrap();
            let target = target(IntelGpu, Route::OpenClC);
            let lowered = lower_with(&object, &target, &mut |_, _| {}).unwrap();
            assert!(matches!(lowered.code, Code::C(it) if it.contains("sub_group_size(32)")));
            let dispatch = lowered.interface.dispatch(&shape, 16);
            assert_eq!((dispatch.groups, dispatch.group_size), ([16 * 32, 1, 1], [32, 1, 1]));
            assert_eq!(interface(&module, IntelCpu).dispatch(&shape, 16).group_size, [1; 3]);
        }
    }
}

#[test]
fn only_an_access_to_another_lanes_element_needs_a_warp() {
    assert_eq!(interface(&neighbour(4), IntelGpu).geometry, Geometry::Flattened);
    assert_eq!(interface(&neighbour(8), IntelGpu).geometry, Geometry::Direct);
}

#[test]
fn a_kernel_pays_only_for_what_it_uses() {
    assert_eq!(interface(&scale(), IntelCpu).hidden, []);
    assert!(interface(&trap(), NVIDIA).needs(Hidden::Messages));
}

#[test]
fn double_precision_is_refused_by_name_where_the_device_lacks_it() {
    let object = CodeObject::parse(&bundle(&dynamic_shared())).unwrap();
    let mut target = target(IntelGpu, Route::Spirv);
    target.double = false;
    let error = lower_with(&object, &target, &mut |_, _| {}).unwrap_err();
    assert!(matches!(error, LowerError::Unsupported(text) if text.contains("double precision")));
}

#[test]
fn the_state_machine_grows_in_step_with_its_kernel() {
    let size = |count| {
        let object = CodeObject::parse(&bundle(&values_across_barriers(count))).unwrap();
        let mut size = 0;
        lower_with(&object, &target(POCL_3, Route::OpenClC), &mut |pass, module| {
            size = if pass == "serial" { module.instructions().count() } else { size };
        })
        .unwrap();
        size
    };
    assert!(size(50) > 0 && size(100) < 2 * size(50), "{} and {}", size(50), size(100));
}
