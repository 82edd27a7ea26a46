//! The shapes of block that lowered code is right for.
//!
//! Whether two lanes of a warp can touch one element depends on the block's shape: `tile[y][x]` is
//! a thread's own only while the block is no wider than a row. Lowering proves such things for the
//! usual shapes, and a launch with another one gets code that assumes nothing.

use crate::ir::Warp;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

pub(crate) const MAX_BLOCK_THREADS: u32 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BlockShape {
    /// Stands for every shape.
    Unknown,
    /// One dimension, of any length.
    Row,
    Exact([u32; 3]),
}

/// The exact ones have sides that are powers of two.
static SHAPES: LazyLock<Vec<BlockShape>> = LazyLock::new(|| {
    let sides = || (0..=MAX_BLOCK_THREADS.ilog2()).map(|power| 1 << power);
    let boxes = sides().flat_map(|z| sides().flat_map(move |y| sides().map(move |x| [x, y, z])));
    let is_usual = |&[x, y, z]: &[u32; 3]| {
        let threads = x * y * z;
        y > 1 && threads <= MAX_BLOCK_THREADS && (z == 1 || x >= 4 && z <= 16 && threads >= 64)
    };
    let exact = boxes.filter(is_usual).map(BlockShape::Exact);
    [BlockShape::Unknown, BlockShape::Row].into_iter().chain(exact).collect()
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BlockShapes {
    /// A bit for each shape of a fixed list.
    listed: u128,
    /// Of those, only blocks that are one thread wide count.
    only_columns: bool,
    /// And only those whose width is a multiple of this.
    width_unit: u32,
}

impl BlockShapes {
    const UNKNOWN_BIT: u128 = 1;
    const ROW_BIT: u128 = 2;
    pub(crate) const ANY: Self =
        Self { listed: Self::UNKNOWN_BIT, only_columns: false, width_unit: 1 };

    #[inline]
    pub fn is_any(self) -> bool {
        self.listed & Self::UNKNOWN_BIT != 0 && !self.only_columns
    }

    pub fn needs_whole_warps(self) -> bool {
        self.width_unit > 1
    }

    #[inline]
    pub fn has_width(self, width: u32) -> bool {
        width & (self.width_unit - 1) == 0
    }

    #[inline]
    pub fn contains(self, block: [u32; 3]) -> bool {
        match block {
            [width, _, _] if self.only_columns && width > 1 => false,
            [width, _, _] if !self.has_width(width) => false,
            _ if self.listed & Self::UNKNOWN_BIT != 0 => true,
            [_, 1, 1] => self.listed & Self::ROW_BIT != 0,
            _ => self.iter().any(|it| it == BlockShape::Exact(block)),
        }
    }

    pub(crate) fn listed() -> Self {
        Self { listed: u128::MAX >> (u128::BITS as usize - SHAPES.len()), ..Self::ANY }
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = BlockShape> {
        SHAPES.iter().enumerate().filter(move |it| self.listed >> it.0 & 1 == 1).map(|it| *it.1)
    }

    pub(crate) fn filter(self, mut keeps: impl FnMut(BlockShape) -> bool) -> Self {
        let bits = (0..SHAPES.len()).filter(|&it| self.listed >> it & 1 == 1 && keeps(SHAPES[it]));
        Self { listed: bits.map(|it| 1 << it).sum(), ..self }
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        Self { listed: self.listed & other.listed, ..self }
    }

    pub(crate) fn of_whole_warps(self, warp: Warp) -> Self {
        Self { width_unit: warp.lanes(), ..self }
    }

    pub(crate) fn columns_if(self, only_columns: bool) -> Self {
        Self { only_columns, ..self }
    }
}
