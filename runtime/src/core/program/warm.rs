//! Builds a kernel into the disk cache, with no launch.

use super::Function;
use super::compile::{Recipe, Variant};
use super::kernel::FIT_THREADS;
use crate::core::{Device, Result};
use spirv_passes::Slot;

/// A build that is now in the cache, unless the cache could not keep it.
pub struct Entry {
    pub key: u128,
    pub is_new: bool,
}

impl Function {
    /// Makes the build that the usual launch needs. With `all`, it goes on to each that
    /// [`Launch`](super::Launch) or [`Program`](super::Program) could ask for in its place.
    pub fn warm(&self, device: &'static Device, all: bool) -> Result<Vec<Entry>> {
        let constants_by_value = self.wants_constants_by_value(device);
        let usual = Variant { constants_by_value, ..Variant::default() };
        let (mut pending, mut entries) = (vec![self.recipe(device, usual)], Vec::new());
        while let Some(recipe) = pending.pop() {
            let key = recipe.key();
            if entries.iter().any(|it: &Entry| it.key == key) {
                continue;
            }
            let prepared = recipe.prepare()?;
            let (interface, is_new) = (prepared.interface.clone(), prepared.is_fresh());
            let fitting = recipe.build(prepared)?.limits().max_threads;
            entries.push(Entry { key, is_new });
            if !all || recipe.fit_threads.is_some() {
                continue;
            }
            let variant = recipe.variant;
            let takes_last_bytes = device.caps().withheld_local_bytes > 0
                && interface.slots.contains(&Slot::LocalMemory);
            let others = [
                Variant { constants_by_value: false, ..variant },
                if interface.blocks.is_any() { variant } else { variant.with_any_block() },
                if interface.blocks.needs_whole_warps() {
                    variant.with_any_width()
                } else {
                    variant
                },
                Variant { fills_shared: variant.fills_shared || takes_last_bytes, ..variant },
            ];
            pending.extend(others.map(|variant| Recipe { variant, ..recipe.clone() }));
            // Each of these serves the groups that are too large for the one before.
            let (largest, mut served) = (recipe.max_threads(&interface), fitting);
            for threads in FIT_THREADS.into_iter().flatten() {
                if served < threads.min(largest) {
                    pending.push(Recipe { fit_threads: Some(threads), ..recipe.clone() });
                    served = threads;
                }
            }
        }
        Ok(entries)
    }
}
