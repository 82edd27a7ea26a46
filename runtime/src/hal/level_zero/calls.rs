//! Calls into the loader, and their errors.

use crate::hal::{Error, Result};
use level_zero_sys::*;
use once_cell::sync::Lazy;
use std::ffi::c_char;
use std::ptr::null_mut;

pub static LOADER: Lazy<std::result::Result<Api, libloading::Error>> = Lazy::new(Api::load);

pub fn api() -> &'static Api {
    LOADER.as_ref().expect("discovery finds nothing without the loader")
}

/// Calls a function of the loader, and checks its status. It needs an `unsafe` block.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::hal::shutdown::visit(|| {
            ($crate::hal::level_zero::calls::api().$function)($($argument),*)
        })
        .and_then(|status| $crate::hal::level_zero::calls::check(stringify!($function), status))
    };
}
pub(super) use call;

pub fn check(function: &str, status: ze_result_t) -> Result<()> {
    let text = || format!("{function} returned {status:#x}");
    Err(match status {
        ZE_RESULT_SUCCESS => return Ok(()),
        ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY
        | ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY
        | ZE_RESULT_ERROR_UNSUPPORTED_SIZE => Error::OutOfMemory,
        ZE_RESULT_ERROR_DEVICE_LOST | ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET => {
            Error::DeviceLost(text())
        }
        ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION => Error::OutOfResources(text()),
        _ => Error::Driver(text()),
    })
}

/// A handle or pointer of the driver's, which any thread may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle(pub usize);

impl Handle {
    pub fn raw<T>(self) -> *mut T {
        self.0 as *mut T
    }

    /// The handle that `create` stores.
    pub fn from_call<T>(create: impl FnOnce(&mut *mut T) -> Result<()>) -> Result<Self> {
        let mut handle = null_mut();
        create(&mut handle).map(|()| Self(handle as usize))
    }
}

/// Runs a query twice: for the count, and then for that many items.
pub fn enumerate<N, T>(blank: T, query: impl Fn(&mut N, *mut T) -> Result<()>) -> Result<Vec<T>>
where
    N: Copy + Default + TryInto<usize>,
    T: Clone,
{
    let length = |count: N| count.try_into().unwrap_or(0);
    let mut count = N::default();
    query(&mut count, null_mut())?;
    let mut items = vec![blank; length(count)];
    if !items.is_empty() {
        query(&mut count, items.as_mut_ptr())?;
        items.truncate(length(count));
    }
    Ok(items)
}

pub fn text(characters: &[c_char]) -> String {
    let bytes: Vec<_> = characters.iter().map(|&it| it as u8).take_while(|&it| it != 0).collect();
    String::from_utf8_lossy(&bytes).trim().into()
}
