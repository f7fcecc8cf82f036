//! Sets of the 4×4×4 sub-cells of one cell, as the bits of a word. Axes are numbered: x is 0, y is 1 and z is 2.

pub type Mask = u64;

/// Sub-cells along a cell's side.
pub const SIDE: usize = 4;
pub const UP: usize = 1;

/// How far a bit moves for one step along each axis.
pub const STRIDES: [usize; 3] = [1, 16, 4];
const FIRST_LAYERS: [Mask; 3] = [0x1111_1111_1111_1111, 0xffff, 0x000f_000f_000f_000f];

/// One of the six sides of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Side {
    pub axis: usize,
    /// Whether it is east, up or south.
    pub is_high: bool,
}

impl Side {
    pub const ALL: [Self; 6] = [
        Self::new(0, false),
        Self::new(0, true),
        Self::new(1, false),
        Self::new(1, true),
        Self::new(2, false),
        Self::new(2, true),
    ];
    pub const BOTTOM: Self = Self::new(UP, false);
    pub const TOP: Self = Self::new(UP, true);

    pub const fn new(axis: usize, is_high: bool) -> Self {
        Self { axis, is_high }
    }

    #[inline]
    pub fn opposite(self) -> Self {
        Self::new(self.axis, !self.is_high)
    }

    /// Its place in a set of sides.
    #[inline]
    pub fn bit(self) -> u8 {
        1 << (2 * self.axis + usize::from(self.is_high))
    }

    /// Both sides across `axis`, as a set.
    #[inline]
    pub fn pair(axis: usize) -> u8 {
        3 << (2 * axis)
    }

    #[inline]
    pub fn step(self) -> [isize; 3] {
        std::array::from_fn(|axis| {
            if axis != self.axis {
                0
            } else if self.is_high {
                1
            } else {
                -1
            }
        })
    }

    /// The sub-cells along it.
    #[inline]
    pub fn layer(self) -> Mask {
        layer(self.axis, if self.is_high { SIDE - 1 } else { 0 })
    }

    /// The sub-cells of the next cell that `mask` touches through this side.
    #[inline]
    pub fn across(self, mask: Mask) -> Mask {
        let way = (SIDE - 1) * STRIDES[self.axis];
        if self.is_high { (mask & self.layer()) >> way } else { (mask & self.layer()) << way }
    }
}

#[inline]
pub fn layer(axis: usize, index: usize) -> Mask {
    FIRST_LAYERS[axis] << (index * STRIDES[axis])
}

/// The number of each of its sub-cells.
#[inline]
pub fn bits(mut mask: Mask) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros());
        mask &= mask.wrapping_sub(1);
        bit
    })
}

/// How many of the layers across `axis` have some of `mask`.
pub fn span(mask: Mask, axis: usize) -> usize {
    (0..SIDE).filter(|&index| mask & layer(axis, index) != 0).count()
}

/// How many of the 16 rays along `axis` meet `mask`.
pub fn shadow(mask: Mask, axis: usize) -> u32 {
    ((0..SIDE).fold(0, |all, index| all | mask >> (index * STRIDES[axis])) & layer(axis, 0)).count_ones()
}

/// With all that lies under it.
pub fn extruded(mask: Mask) -> Mask {
    (0..SIDE).fold(0, |all, index| all | mask >> (index * STRIDES[UP]))
}

/// With its neighbours across faces.
#[inline]
pub fn dilated(mask: Mask) -> Mask {
    (0..3).fold(mask, |all, axis| {
        all | (mask & !layer(axis, SIDE - 1)) << STRIDES[axis] | (mask & !layer(axis, 0)) >> STRIDES[axis]
    })
}

/// What can be reached from `seeds` without leaving `within`.
#[inline]
pub fn flooded(seeds: Mask, within: Mask) -> Mask {
    let mut reached = seeds & within;
    loop {
        let further = dilated(reached) & within;
        if further == reached {
            return reached;
        }
        reached = further;
    }
}

/// An eighth of a cell. A quadrant is its x, plus twice its z.
#[inline]
pub fn octant(is_top: bool, quadrant: usize) -> Mask {
    const FIRST: Mask = 0x0033_0033;
    FIRST << (2 * (usize::from(is_top) * STRIDES[UP] + (quadrant & 1) * STRIDES[0] + (quadrant >> 1) * STRIDES[2]))
}

#[inline]
pub fn half(is_top: bool) -> Mask {
    if is_top { 0xffff_ffff << 32 } else { 0xffff_ffff }
}
