//! Writes a module in a language that is stored or given to a driver.

pub(crate) mod spirv;
