//! The library itself: its functions by name, and what old binaries expect to find in it.

use super::prelude::*;
use crate::core::find_export;
use half::f16;

/// As `hipGetProcAddress` counts: 100 times the major version, plus the minor.
const FIRST_VERSION_WITH_NEW_PROPERTIES: c_int = 600;

pub extern "C" fn __gnu_h2f_ieee(half: u16) -> f32 {
    f16::from_bits(half).to_f32()
}

pub extern "C" fn __gnu_f2h_ieee(value: f32) -> u16 {
    f16::from_f32(value).to_bits()
}

pub extern "C" fn amd_dbgapi_get_build_name() -> *const c_char {
    c"".as_ptr()
}

pub extern "C" fn amd_dbgapi_get_git_hash() -> *const c_char {
    c"rosehip".as_ptr()
}

pub extern "C" fn amd_dbgapi_get_build_id() -> usize {
    0
}

entry_points!(
    fn hipGetProcAddress(
        name: In<c_char>,
        out: Out<*const c_void>,
        version: c_int,
        _flags: u64,
        result: Out<hipDriverProcAddressQueryResult>,
    ) {
        let name = name.text()?.to_string_lossy();
        let newer = (version >= FIRST_VERSION_WITH_NEW_PROPERTIES).then(|| format!("{name}R0600"));
        let found = newer.as_deref().and_then(find_export).or_else(|| find_export(&name));
        out.write(found.unwrap_or_default())?;
        result.write_optional(match found {
            Some(_) => hipDriverProcAddressQueryResult::SUCCESS,
            None => hipDriverProcAddressQueryResult::SYMBOL_NOT_FOUND,
        });
        ensure(found.is_some(), ErrorCode::InvalidValue)
    }
);
