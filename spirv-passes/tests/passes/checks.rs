//! What the memory checker leaves as it was.

use crate::harness::{NVIDIA, POCL_3, bundle, lower_with, target};
use spirv_passes::{CodeObject, Driver, Hidden, Route};
use std::mem::discriminant;

#[test]
fn a_checked_kernel_keeps_its_tier_and_its_shared_memory() {
    for module in crate::kernels::all() {
        for driver in [NVIDIA, POCL_3, Driver::IntelCpu, Driver::IntelGpu] {
            let parse = || CodeObject::parse(&bundle(&module)).unwrap();
            let [plain, checked] = [parse(), parse().checked()].map(|object| {
                lower_with(&object, &target(driver, Route::OpenClC), &mut |_, _| {})
                    .unwrap()
                    .interface
            });
            assert_eq!(discriminant(&plain.geometry), discriminant(&checked.geometry), "{module}");
            assert_eq!(plain.static_shared_bytes, checked.static_shared_bytes);
            assert!(plain.sites.is_empty() && !plain.needs(Hidden::Ranges));
            assert_eq!(checked.sites.is_empty(), !checked.needs(Hidden::Reports), "{module}");
        }
    }
}
