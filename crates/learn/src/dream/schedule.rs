//! The schedules of a dream, as functions of how far its run has come.

/// From 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct RunFraction(pub f32);

impl RunFraction {
    /// 0 until `start`, rising evenly to 1 at `end`.
    fn ramp(self, start: f32, end: f32) -> f32 {
        ((self.0 - start) / (end - start)).clamp(0.0, 1.0)
    }

    /// The most opaque that a cell can be. Early fog lets gradients reach inside; without it, a
    /// build keeps the shape that it started with.
    pub fn opacity_cap(self) -> f32 {
        0.2 + 0.8 * self.ramp(0.0, 0.7).powi(2)
    }

    /// How much of its steepness the starting dome keeps.
    pub fn dome(self) -> f32 {
        1.0 - 0.6 * self.ramp(0.0, 0.5)
    }

    pub fn solid_sharpness(self) -> f32 {
        1.0 + 5.0 * self.0.powi(2)
    }

    /// How far the weight of haze has gone from its early value to its full one. The loss fills in whatever is more than
    /// half covered, so at full weight it closes a shape before its openings have formed.
    pub fn clearing(self) -> f32 {
        self.ramp(0.25, 0.6)
    }

    /// How far each cell has gone from a haze to air or solid.
    pub fn air_hardness(self) -> f32 {
        self.ramp(0.75, 0.85)
    }

    pub fn block_sharpness(self) -> f32 {
        1.0 + 2.0 * self.0
    }

    /// How far each cell has gone from a blend of blocks to its single best one.
    pub fn block_hardness(self) -> f32 {
        self.ramp(0.5, 0.75)
    }

    /// How far each free colour has gone to that of its nearest block. It starts early, while the guide can still ask for
    /// another.
    pub fn settling(self) -> f32 {
        self.ramp(0.1, 0.55)
    }

    /// How much is left of the smooth shading, which the game does not have.
    pub fn relief(self) -> f32 {
        1.0 - self.ramp(0.6, 0.9)
    }

    /// How far the views have opened out, from one side to all.
    pub fn opening(self) -> f32 {
        self.ramp(0.1, 0.4)
    }

    /// How much floating pieces count. Early ones are limbs that have yet to join up.
    pub fn gravity(self) -> f32 {
        self.ramp(0.4, 0.7)
    }

    /// How much mats and stray beams count. It starts while they are still faint enough to have a gradient.
    pub fn trimming(self) -> f32 {
        self.ramp(0.15, 0.4)
    }

    pub fn rate_factor(self) -> f32 {
        1.0 - 0.9 * self.ramp(0.6, 1.0)
    }
}
