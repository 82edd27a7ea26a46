//! The dimensions of an array.

use super::Format;
use crate::abi::{
    ErrorCode, hipArrayCubemap, hipArrayLayered, hipArraySurfaceLoadStore, hipArrayTextureGather,
};
use crate::core::{Result, ensure};
use crate::hal::Extent;

/// The most elements along an axis: a `float` coordinate still tells them apart, to 7 bits.
pub const MAX_SIDE: u64 = 1 << 17;
const CUBE_FACES: u64 = 6;

/// As the program gave it: an axis that the array lacks has the size 0, and `depth` counts the
/// layers of a layered array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub format: Format,
    pub width: u64,
    pub height: u64,
    pub depth: u64,
    pub flags: u32,
}

impl Shape {
    #[allow(non_upper_case_globals)]
    pub fn check(self) -> Result<()> {
        let Self { width, height, depth, flags, .. } = self;
        let fits_flags = match flags & !hipArraySurfaceLoadStore {
            0 => height > 0 || depth == 0,
            hipArrayTextureGather => height > 0 && depth == 0,
            hipArrayLayered => depth > 0,
            hipArrayCubemap => width == height && depth == CUBE_FACES,
            both if both == hipArrayCubemap | hipArrayLayered => {
                width == height && depth > 0 && depth.is_multiple_of(CUBE_FACES)
            }
            _ => false,
        };
        let fits_limit = width > 0 && width.max(height).max(depth) <= MAX_SIDE;
        ensure(fits_flags && fits_limit, ErrorCode::InvalidValue)
    }

    pub fn extent(self) -> Extent {
        let width = self.width * self.format.bytes();
        Extent { width, height: self.height.max(1), depth: self.depth.max(1) }
    }

    /// How many slices make a layer, if the array has layers or faces.
    pub fn slices_per_layer(self) -> Option<u64> {
        if self.flags & hipArrayCubemap != 0 {
            return Some(CUBE_FACES);
        }
        (self.flags & hipArrayLayered != 0).then_some(1)
    }

    /// This shape and its halves, down to one element.
    pub fn levels(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |&shape| {
            let half = |size: u64| if size > 1 { size / 2 } else { size };
            let depth =
                if shape.slices_per_layer().is_some() { shape.depth } else { half(shape.depth) };
            let next =
                Self { width: half(shape.width), height: half(shape.height), depth, ..shape };
            (next != shape).then_some(next)
        })
    }
}
