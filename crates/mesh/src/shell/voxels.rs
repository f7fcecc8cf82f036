//! The cells that a surface touches, found by position through bricks of indices.

use std::ops::{Index, IndexMut};

use lancet_blocks::{Direction, Pos, Size};
use rayon::prelude::*;

use super::mask::{Mask, Side};
use crate::error::ModelFault;
use crate::limit;
use crate::material::Srgba;
use crate::model::SurfaceKind;

/// Cells along a brick's side, as a power of two.
const SHIFT: usize = 3;
const LAST: usize = (1 << SHIFT) - 1;
const BRICK: usize = 1 << (3 * SHIFT);
/// Fewer voxels are not worth handing to another thread.
const LEAST_SHARED: usize = 1 << 12;

#[derive(Clone, Copy, Debug, Default)]
pub struct Voxel {
    pub surface: Mask,
    pub outside: Mask,
    pub paint: Paint,
    place: [u16; 3],
    /// The sides for which the surface passes between them and the cell's centre.
    pub crossed: u8,
    /// The sides beyond which it is outside.
    pub open: u8,
    /// Among those that were chosen.
    pub material: u8,
    /// Whether its material comes as stairs and slabs, and those are wanted.
    pub can_be_cut: bool,
    /// Whether it holds a block only because the surface would have a hole without one.
    pub is_sheet: bool,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Form {
    #[default]
    Air,
    Cube,
    Slab {
        is_top: bool,
    },
    Stairs {
        is_top: bool,
        facing: Direction,
    },
    Wall,
}

/// The sum of the first 255 colours that were found in a cell.
#[derive(Clone, Copy, Debug, Default)]
pub struct Paint {
    sums: [u16; 3],
    count: u8,
    glass: u8,
}

impl Paint {
    #[inline]
    pub fn add(&mut self, colour: Srgba, kind: SurfaceKind, times: u8) {
        let times = times.min(u8::MAX - self.count);
        self.sums = std::array::from_fn(|channel| self.sums[channel] + u16::from(colour[channel]) * u16::from(times));
        self.count += times;
        self.glass += if kind == SurfaceKind::Window { times } else { 0 };
    }

    /// Unless that would be too many.
    #[inline]
    fn absorb(&mut self, other: Self) {
        if let Some(count) = self.count.checked_add(other.count) {
            let sums = std::array::from_fn(|channel| self.sums[channel] + other.sums[channel]);
            *self = Self { sums, count, glass: self.glass + other.glass };
        }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.count == 0
    }

    #[inline]
    pub fn mean(self) -> [u8; 3] {
        let share = 1.0 / f32::from(self.count.max(1));
        self.sums.map(|sum| (f32::from(sum) * share + 0.5) as u8)
    }

    #[inline]
    pub fn is_glass(self) -> bool {
        self.glass > self.count / 2
    }
}

impl Voxel {
    #[inline]
    pub fn pos(&self) -> Pos {
        self.place.map(usize::from)
    }

    #[inline]
    pub fn is_block(&self) -> bool {
        self.form != Form::Air
    }

    #[inline]
    pub fn is_open(&self, side: Side) -> bool {
        self.open & side.bit() != 0
    }
}

pub struct Voxels {
    pub size: Size,
    /// In bricks.
    bricks_across: Size,
    /// For each brick, where it starts in `slots`. Those that hold nothing share the first.
    bricks: Vec<u32>,
    /// For each cell of a brick, one more than its voxel's index, or else 0.
    slots: Vec<u32>,
    pub all: Vec<Voxel>,
}

impl Voxels {
    pub fn new(size: Size) -> Self {
        let bricks_across = size.map(|side| side.div_ceil(1 << SHIFT));
        let bricks = vec![0; bricks_across.iter().product()];
        Self { size, bricks_across, bricks, slots: vec![0; BRICK], all: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    #[inline]
    pub fn check_count(&self) -> Result<(), ModelFault> {
        limit::check(limit::SHELL_SURFACE, self.len()).map_err(ModelFault::at_this_size)
    }

    /// Adds the surface that is marked in `other`.
    pub fn absorb(&mut self, other: Self) {
        self.all.reserve(other.len());
        for added in other.all {
            let voxel = self.touch(added.pos());
            voxel.surface |= added.surface;
            voxel.crossed |= added.crossed;
            voxel.paint.absorb(added.paint);
        }
    }

    /// The brick of `pos`, and its place in that.
    #[inline]
    fn locate(&self, [x, y, z]: Pos) -> (usize, usize) {
        let [across, _, along] = self.bricks_across;
        let within = |at: usize| at & ((1 << SHIFT) - 1);
        let brick = ((y >> SHIFT) * along + (z >> SHIFT)) * across + (x >> SHIFT);
        (brick, (within(y) << SHIFT | within(z)) << SHIFT | within(x))
    }

    /// The voxel at `pos`, which must lie inside. It is made if there is none.
    #[inline(always)]
    pub fn touch(&mut self, pos: Pos) -> &mut Voxel {
        let (brick, place) = self.locate(pos);
        let index = match self.slots[self.bricks[brick] as usize + place] {
            0 => self.add(pos),
            slot => slot as usize - 1,
        };
        &mut self.all[index]
    }

    #[inline(never)]
    fn add(&mut self, pos: Pos) -> usize {
        let (brick, place) = self.locate(pos);
        if self.bricks[brick] == 0 {
            self.bricks[brick] = self.slots.len() as u32;
            self.slots.resize(self.slots.len() + BRICK, 0);
        }
        self.all.push(Voxel { place: pos.map(|at| at as u16), ..Voxel::default() });
        self.slots[self.bricks[brick] as usize + place] = self.all.len() as u32;
        self.all.len() - 1
    }

    /// The position a `step` from a voxel, if it lies inside.
    #[inline]
    pub fn position_beside(&self, index: usize, step: [isize; 3]) -> Option<Pos> {
        let from = self.all[index].pos();
        let to @ [x, y, z] = std::array::from_fn(|axis| from[axis].wrapping_add_signed(step[axis]));
        (x < self.size[0] && y < self.size[1] && z < self.size[2]).then_some(to)
    }

    /// The index of the voxel that lies a `step` from another.
    #[inline(always)]
    pub fn beside(&self, index: usize, step: [isize; 3]) -> Option<usize> {
        let (brick, place) = self.locate(self.position_beside(index, step)?);
        (self.slots[self.bricks[brick] as usize + place] as usize).checked_sub(1)
    }

    /// Those beyond each of [`Side::ALL`].
    #[inline]
    pub fn around(&self, index: usize) -> [Option<usize>; 6] {
        let pos = self.all[index].pos();
        let (brick, place) = self.locate(pos);
        let own = self.bricks[brick] as usize + place;
        std::array::from_fn(|side| {
            let side = Side::ALL[side];
            let stride = [1, 1 << (2 * SHIFT), 1 << SHIFT][side.axis];
            let slot = match (pos[side.axis] % (1 << SHIFT), side.is_high) {
                (0, false) | (LAST, true) => return self.beside(index, side.step()),
                (_, false) => own - stride,
                (_, true) => own + stride,
            };
            (self.slots[slot] as usize).checked_sub(1)
        })
    }

    #[inline]
    pub fn form_beside(&self, index: usize, step: [isize; 3]) -> Form {
        self.beside(index, step).map_or(Form::Air, |next| self.all[next].form)
    }

    /// The indices of those that `is_wanted`, in order.
    pub fn select(&self, is_wanted: impl Fn(usize, &Voxel) -> bool + Sync) -> Vec<usize> {
        let all = self.all.par_iter().with_min_len(LEAST_SHARED).enumerate();
        all.filter(|&(index, voxel)| is_wanted(index, voxel)).map(|(index, _)| index).collect()
    }

    pub fn change_each(&mut self, change: impl Fn(&mut Voxel) + Sync + Send) {
        self.all.par_iter_mut().with_min_len(LEAST_SHARED).for_each(change);
    }

    /// Puts them in an order in which those of any row come from low to high, and neighbours are near in memory.
    pub fn sort(&mut self) {
        let mut sorted = Vec::with_capacity(self.len() + self.len() / 2);
        for &start in self.bricks.iter().filter(|&&start| start != 0) {
            for slot in self.slots[start as usize..][..BRICK].iter_mut().filter(|slot| **slot != 0) {
                sorted.push(self.all[*slot as usize - 1]);
                *slot = sorted.len() as u32;
            }
        }
        self.all = sorted;
    }
}

impl Index<usize> for Voxels {
    type Output = Voxel;

    #[inline]
    fn index(&self, index: usize) -> &Voxel {
        &self.all[index]
    }
}

impl IndexMut<usize> for Voxels {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut Voxel {
        &mut self.all[index]
    }
}
