//! Dividing a church's bare outline into a nave and what adjoins it, where a map gives no parts.

use lancet_blocks::Direction::{East, North, South, West};
use lancet_building::geometry::{Set, bounds_of};
use lancet_building::massing::{broad_parts, largest_rectangle, trace_footprint};
use lancet_building::plan::{Corner, Footprint, MIN_HEIGHT, MIN_SPAN, Outline, Roof, RoofShape, Volume, VolumeKind};

/// In metres. A wider body is a nave between aisles.
const WIDEST_NAVE: f64 = 17.0;
/// In metres. What is no longer than this beside a nave is a porch.
const LONGEST_PORCH: f64 = 7.0;
/// The highest that walls are guessed to be, for their span.
const SLENDEREST: f64 = 1.4;

/// `eaves` is the most for the nave, and `scale` is in blocks for each metre. `None` if no nave stands out.
pub fn divided(outline: &Footprint, eaves: i32, scale: f64) -> Option<Vec<Volume>> {
    let blocks = outline.blocks();
    let body @ [min, max] = largest_rectangle(&Set::from_iter(blocks.iter().copied()), outline.bounds());
    let size = [max[0] - min[0], max[1] - min[1]];
    let along = usize::from(size[1] > size[0]);
    let across = 1 - along;
    let aisle_width = size[across] / 4;
    let is_aisled = f64::from(size[across]) > WIDEST_NAVE * scale && aisle_width >= MIN_SPAN;
    let is_plain = matches!(outline, Footprint::Boxed { .. }) && !is_aisled;
    if is_plain || 2 * size[0] * size[1] < blocks.len() as i32 || size[across] < 7 || outline.rings().len() > 1 {
        return None;
    }
    let mut nave = body;
    if is_aisled {
        nave[0][across] += aisle_width;
        nave[1][across] -= aisle_width;
    }
    let gabled = |footprint: Footprint, ridge: usize, most: i32| {
        let [min, max] = footprint.bounds();
        let eaves = most.min((SLENDEREST * f64::from(max[1 - ridge] - min[1 - ridge])) as i32).max(MIN_HEIGHT);
        Volume::new("", footprint, eaves, Roof::new(RoofShape::Gabled).pitched(1.0).towards([East, South][ridge]))
    };
    let mut volumes =
        vec![gabled(Footprint::between(nave, Outline::Rectangle), along, eaves).of_kind(VolumeKind::Hall)];
    let eaves = volumes[0].eaves;
    let aisle = |footprint: Footprint| {
        let uphill =
            [[East, West], [South, North]][across][usize::from(footprint.bounds()[1][across] > nave[1][across])];
        let roof = Roof::new(RoofShape::LeanTo).pitched(0.5).towards(uphill);
        Volume::new("", footprint, (eaves / 2).max(MIN_HEIGHT), roof).of_kind(VolumeKind::Aisle)
    };
    for side in (0..2).filter(|_| is_aisled) {
        let mut strip = body;
        strip[1 - side][across] = nave[side][across];
        volumes.push(aisle(Footprint::between(strip, Outline::Rectangle)));
    }

    let is_outside = |at: &Corner| (0..2).any(|axis| !(min[axis]..max[axis]).contains(&at[axis]));
    for piece in broad_parts(&Vec::from_iter(blocks.iter().copied().filter(is_outside))) {
        let Some(footprint) = trace_footprint(&piece, |_| false) else { continue };
        let [near, far] = bounds_of(&piece);
        let [length, depth] = [along, across].map(|axis| far[axis] - near[axis]);
        volumes.push(if near[across] < max[across] && min[across] < far[across] {
            gabled(footprint, along, eaves - 3).of_kind(VolumeKind::Hall)
        } else if length >= 2 * depth && 3 * length >= size[along] {
            aisle(footprint)
        } else if f64::from(length.max(depth)) <= LONGEST_PORCH * scale {
            gabled(footprint, across, eaves / 2).of_kind(VolumeKind::Porch)
        } else {
            gabled(footprint, across, eaves - 1).of_kind(VolumeKind::Hall)
        });
    }
    Some(volumes)
}
