//! The last error, and errors as text.

use super::boundary::LAST_ERROR;
use super::prelude::*;
use std::ffi::CStr;

pub extern "C" fn hipGetLastError() -> hipError_t {
    LAST_ERROR.replace(hipError_t::Success)
}

pub extern "C" fn hipExtGetLastError() -> hipError_t {
    hipGetLastError()
}

pub extern "C" fn hipPeekAtLastError() -> hipError_t {
    LAST_ERROR.get()
}

pub extern "C" fn hipGetErrorName(error: hipError_t) -> *const c_char {
    error.name().unwrap_or(ErrorCode::Unknown.name()).as_ptr()
}

pub extern "C" fn hipGetErrorString(error: hipError_t) -> *const c_char {
    error.description().unwrap_or(ErrorCode::Unknown.description()).as_ptr()
}

fn write_text(out: Out<*const c_char>, text: Option<&'static CStr>) -> Result<()> {
    out.write(text.ok_or(ErrorCode::InvalidValue)?.as_ptr())
}

entry_points!(
    fn hipDrvGetErrorName(error: hipError_t, name: Out<*const c_char>) {
        write_text(name, error.name())
    }

    fn hipDrvGetErrorString(error: hipError_t, description: Out<*const c_char>) {
        write_text(description, error.description())
    }
);
