//! The shapes of copies and fills.

/// An address as kernels see it. For host and shared memory it is also the host's pointer.
pub type Address = u64;

/// A box of `depth` slices of `height` rows of `width` bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub width: u64,
    pub height: u64,
    pub depth: u64,
}

impl Extent {
    pub fn linear(bytes: u64) -> Self {
        Self { width: bytes, height: 1, depth: 1 }
    }

    pub fn is_linear(self) -> bool {
        self.height == 1 && self.depth == 1
    }

    pub fn bytes(self) -> u64 {
        self.width.saturating_mul(self.height).saturating_mul(self.depth)
    }
}

/// Where a box starts, and the bytes from one row or slice to the next. A pitch means nothing
/// along an axis of size 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pitched {
    pub address: Address,
    pub row_pitch: u64,
    pub slice_pitch: u64,
}

impl Pitched {
    /// A box with no gaps.
    pub fn dense(address: Address, extent: Extent) -> Self {
        let slice_pitch = extent.width.saturating_mul(extent.height);
        Self { address, row_pitch: extent.width, slice_pitch }
    }

    pub fn is_dense(self, extent: Extent) -> bool {
        (extent.height == 1 || self.row_pitch == extent.width)
            && (extent.depth == 1 || self.slice_pitch == extent.width.saturating_mul(extent.height))
    }

    /// The bytes from the first of a box that is not empty to its last.
    pub fn span(self, extent: Extent) -> u64 {
        let slices = self.slice_pitch.saturating_mul(extent.depth - 1);
        let rows = self.row_pitch.saturating_mul(extent.height - 1);
        slices.saturating_add(rows).saturating_add(extent.width)
    }

    /// The address of each row.
    pub fn rows(self, extent: Extent) -> impl Iterator<Item = Address> {
        (0..extent.depth).flat_map(move |slice| {
            let start = self.address + slice * self.slice_pitch;
            (0..extent.height).map(move |row| start + row * self.row_pitch)
        })
    }
}

/// A value of 1, 2, 4 or 8 bytes that a fill repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern {
    bytes: [u8; 8],
    size: u8,
}

impl Pattern {
    /// Takes the low `size` bytes of `value`. `None` for another size than 1, 2, 4 or 8.
    pub fn new(value: u64, size: u32) -> Option<Self> {
        matches!(size, 1 | 2 | 4 | 8).then(|| Self {
            bytes: std::array::from_fn(|index| value.to_le_bytes()[index % size as usize]),
            size: size as u8,
        })
    }

    pub fn byte(value: u8) -> Self {
        Self { bytes: [value; 8], size: 1 }
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.size.into()]
    }

    /// The pattern, repeated to fill 8 bytes.
    pub fn repeated(self) -> u64 {
        u64::from_le_bytes(self.bytes)
    }
}
