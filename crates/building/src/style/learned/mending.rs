//! Making one of the example's walls whole, so that any part of it can be used anywhere.

use lancet_blocks::BlockState;
use lancet_blocks::Direction::{East, West};
use lancet_parts::Token;

use crate::analysis::{Analysis, CREST, Wing, WingWall};
use crate::geometry::{Cell, Spot, cell, quantile, reach};
use crate::material::Materials;
use crate::section::{Panel, Section, SectionBlock};

/// A wall with its doors walled up, what other wings hide made good, and a gable squared off.
pub fn mended(analysis: &Analysis, wing: &Wing, wall: &WingWall, length: i32) -> Section {
    let ground = analysis.ground;
    let height = wing.eaves - ground;
    let found = analysis.section(wing, wall.front);
    let whole = wing.length(wall.front);
    let roofline = |column: i32| wing.roofline(wall.front, column.clamp(0, whole - 1)) - ground;
    let mut section = Section::from_fn(found.extent.clone(), found.layers.clone(), |point @ [column, row], out| {
        let is_roof = match wall.is_gable {
            true => (1..whole - 1).contains(&column) && row >= roofline(column) - i32::from(out > 0),
            false => out < 0 && row >= wing.eaves - ground,
        };
        let is_scrap = || {
            out > 0
                && !(2..whole - 2).contains(&column)
                && is_at_one_corner(analysis, wing, wing.cell(wall.front, column, ground + row, out))
        };
        let is_cropped =
            (length < whole && column >= length) || (wall.is_gable && ground + row >= wing.roof.top(i32::MAX) + CREST);
        found.get(point, out).filter(|block| !is_roof && !is_cropped && !is_scrap() && !block.is_door()).cloned()
    })
    .thinned(wing.thickness);

    let is_hidden = |[column, row]: [i32; 2]| row < wall.feet[column as usize];
    let is_lost = |point: [i32; 2]| is_hidden(point) || wall.doors.iter().any(|door| door.contains(point));
    let aisles = Vec::from_iter(aisles_before(analysis, wing, wall).map(|(aisle, own)| {
        let [theirs, ours] = [aisle, wing].map(|wing| wing.planes.spot(own.front, 0, 0));
        let shift = reach(theirs, ours, own.front.anticlockwise());
        let length = aisle.length(own.front);
        let area = Panel { columns: -shift..length - shift, rows: 0..aisle.eaves - ground - 1 };
        (mended(analysis, aisle, own, length).thinned(wing.thickness), shift, area)
    }));
    let top = if wall.is_gable { (0..length).map(roofline).fold(0, i32::max) } else { height };
    // From the top down, so that a row with nothing to go by can follow the one above.
    for row in (0..top).rev() {
        let seen = Vec::from_iter((1..length - 1).filter(|&column| !is_lost([column, row]) && row < roofline(column)));
        let is_sound = |&column: &i32| !wall.windows.iter().any(|window| window.framed().contains([column, row]));
        let sound = Vec::from_iter(seen.iter().copied().filter(is_sound));
        let blank = section.blank(row, &seen, &sound).filter(|_| 4 * seen.len() as i32 >= length || row >= height);
        for column in 0..length {
            let (point, above) = ([column, row], [column, row + 1]);
            let is_solid_above = row + 1 < roofline(column) && section.is_flush(above);
            if let Some((aisle, shift, _)) = aisles.iter().find(|(.., area)| is_hidden(point) && area.contains(point)) {
                section
                    .layers
                    .clone()
                    .for_each(|out| section.set(point, out, aisle.get([column + shift, row], out).cloned()));
            } else if row == 0 && !is_lost(point) && section.inwards(point).next().is_none() {
                section.copy_ray(above, point);
            } else if let Some(ray) = blank.as_ref().filter(|_| is_lost(point)) {
                section.set_ray(point, ray);
            } else if is_lost(point) && is_solid_above {
                // A pier goes on down, but a string course does not.
                let is_pier = section.get([column, row + 3], 1).is_some_and(SectionBlock::is_cube);
                section.copy_ray(above, point);
                (1 + i32::from(is_pier)..section.layers.end).for_each(|out| section.set(point, out, None));
            } else if is_lost(point) {
                section.wall_up(point);
            }
        }
    }
    if wall.is_gable {
        square_off(&mut section, length, roofline, &analysis.materials);
        for (ends, _) in [section.extent.columns.start..1, length - 1..section.extent.columns.end]
            .into_iter()
            .zip(wall.corners)
            .filter(|(_, is_corner)| !is_corner)
        {
            let nothing = vec![None; section.layers.len()];
            Panel { columns: ends, rows: height..section.extent.rows.end }
                .points()
                .for_each(|point| section.set_ray(point, &nothing));
        }
    } else {
        if !wing.roof.has_parapet && !wing.roof.is_flat() {
            level_eaves(&mut section, wall, length, height);
        }
        section.lower_crest(section.extent.columns.clone(), height, CREST);
        // The parapet goes on over what was hidden.
        let is_open = |column: &i32| wall.feet[*column as usize] < height;
        let crest =
            |column: i32| (height..height + CREST).map(|row| section.projection([column, row]) as i32).sum::<i32>();
        let usual = quantile((0..length).filter(is_open).map(crest), 0.3);
        let donor = (0..length).filter(is_open).find(|&column| Some(crest(column)) == usual);
        for (column, donor) in (0..length).filter(|column| !is_open(column)).filter_map(|column| Some((column, donor?)))
        {
            (height..section.extent.rows.end).for_each(|row| section.copy_ray([donor, row], [column, row]));
        }
    }
    make_corners(&mut section, wall, length, 0..height + if wall.is_gable { 0 } else { CREST });
    section
}

/// Whether a block has no twin at the wing's other corners, of those that are in the open. It is then the end of a fence or a
/// stair, which would be copied to every corner.
fn is_at_one_corner(analysis: &Analysis, wing: &Wing, [x, y, z]: Cell) -> bool {
    let [north, east, south, west] = wing.planes.0;
    let images = [[west + east - x, z], [x, north + south - z], [west + east - x, north + south - z]];
    let is_open = |at: &Spot| {
        let hides = |other: &Wing| {
            other.planes != wing.planes && other.planes.distance(*at) <= 1 && y <= other.roof.top(i32::MAX)
        };
        !analysis.is_in_turret(*at) && !analysis.wings.iter().any(hides)
    };
    let open = Vec::from_iter(images.into_iter().filter(is_open));
    !open.is_empty() && open.into_iter().all(|at| analysis.example.block(cell(at, y)).is_none())
}

/// The wings that run along a wall and hide its foot, each with its own wall. A nave's side is then one elevation, with
/// the aisle's windows under those of the clerestory.
fn aisles_before<'a>(
    analysis: &'a Analysis,
    wing: &Wing,
    wall: &WingWall,
) -> impl Iterator<Item = (&'a Wing, &'a WingWall)> {
    let before = Vec::from_iter((0..wing.length(wall.front)).map(|along| wing.planes.spot(wall.front, along, 2)));
    let (front, eaves) = (wall.front, wing.eaves);
    let covers = move |other: &&Wing| {
        other.eaves < eaves && 4 * before.iter().filter(|&&at| other.planes.distance(at) <= 0).count() > before.len()
    };
    analysis
        .wings
        .iter()
        .filter(covers)
        .filter_map(move |aisle| Some((aisle, aisle.wall(front).filter(|own| !own.is_gable)?)))
}

/// Where the eaves rise over a dormer or a porch, they get the section that they have elsewhere. Repeated without the roof
/// behind it, such a rise would be a lump.
fn level_eaves(section: &mut Section, wall: &WingWall, length: i32, height: i32) {
    const WIDEST_RIB: usize = 2;
    let rows = height - 2..section.extent.rows.end;
    let top = |column: i32| {
        let is_tile = |row: i32| (0..=2).any(|out| section.get([column, row], out).is_some_and(SectionBlock::is_bulky));
        rows.clone().take_while(|&row| row < height || is_tile(row)).last().unwrap_or(height)
    };
    let tops = Vec::from_iter(
        (1..length - 1).filter(|&column| wall.feet[column as usize] < height).map(|column| (column, top(column))),
    );
    let Some(usual) = quantile(tops.iter().map(|&(_, top)| top), 0.25) else { return };
    let level = Vec::from_iter(tops.iter().filter(|&&(_, top)| top == usual).map(|&(column, _)| column));
    let overhang = |&column: &i32| (height - 2..=height).filter(|&row| section.projection([column, row]) > 0).count();
    let typical = quantile(level.iter().map(|column| overhang(column) as i32), 0.5);
    let Some(&donor) = level.iter().find(|column| Some(overhang(column) as i32) == typical) else { return };
    let raised = Vec::from_iter(tops.iter().filter(|&&(_, top)| top > usual).map(|&(column, _)| column));
    for lump in raised.chunk_by(|a, b| a + 1 == *b).filter(|lump| lump.len() > WIDEST_RIB) {
        let columns = (lump[0] - 1).max(1)..(lump[lump.len() - 1] + 2).min(length - 1);
        for point @ [_, row] in (Panel { columns, rows: rows.clone() }).points() {
            for out in i32::from(row < height)..section.layers.end {
                section.set(point, out, section.get([donor, row], out).map(facing_up_the_roof));
            }
        }
    }
}

/// A row of stairs that are side-on would be a saw.
fn facing_up_the_roof(block: &SectionBlock) -> SectionBlock {
    match (block.token, block.state()) {
        (Token::StairBottom(East | West) | Token::StairTop(East | West), Some(state)) => {
            SectionBlock::of(state.clone().with("facing", "north"))
        }
        _ => block.clone(),
    }
}

/// Carries a gable's posts and walling on up past its roof, as a wider gable will need them.
fn square_off(section: &mut Section, length: i32, roofline: impl Fn(i32) -> i32, materials: &Materials) {
    let is_walling = |state: &BlockState| {
        materials.walls.iter().flat_map(|walls| walls.blocks()).any(|(block, _)| block.name() == state.name())
    };
    for column in 0..length {
        let top = roofline(column);
        let post = [1, 2].map(|down| section.get([column, top - down], 0).filter(|block| block.is_cube()).cloned());
        let is_post = post[0] == post[1]
            && post[0].as_ref().and_then(SectionBlock::state).is_some_and(|state| !is_walling(state));
        let is_end = column == 0 || column == length - 1;
        for (row, out) in (top..section.extent.rows.end)
            .flat_map(|row| section.layers.clone().map(move |out| (row, out)))
            .collect::<Vec<_>>()
        {
            if out < 0 || (out == 0 && !is_end) {
                section.set([column, row], out, post[0].clone().filter(|_| is_post).or(Some(SectionBlock::walling())));
            }
        }
    }
}

/// Where another wing or a turret stood at an end, a pier goes there, and the courses are mitred round it.
fn make_corners(section: &mut Section, wall: &WingWall, length: i32, rows: std::ops::Range<i32>) {
    let is_whole =
        |column: &i32| (1..length - 1).contains(column) && !wall.one_offs.iter().any(|once| once.contains(column));
    let relief = |column: i32| rows.clone().map(|row| section.projection([column, row])).sum::<usize>();
    let is_blank = |column: &i32| !wall.windows.iter().any(|window| window.columns.contains(column));
    let pier = wall.piers.iter().copied().filter(is_whole).max_by_key(|&pier| relief(pier));
    let plain = (0..length).filter(is_whole).filter(is_blank).min_by_key(|&column| relief(column));
    for (end, way) in [(0, -1), (length - 1, 1)].into_iter().filter(|&(end, _)| !wall.corners[usize::from(end > 0)]) {
        for row in rows.clone() {
            pier.into_iter().for_each(|pier| section.copy_ray([pier, row], [end, row]));
            for (beyond, out) in (1..section.layers.end)
                .flat_map(|beyond| section.layers.clone().map(move |out| (beyond, out)))
                .collect::<Vec<_>>()
            {
                let is_course = (1..length - 1).filter(|&column| section.get([column, row], out).is_some()).count()
                    as i32
                    > length / 3;
                let block =
                    plain.and_then(|plain| section.get([plain, row], out)).filter(|_| out >= beyond && is_course);
                section.set([end + way * beyond, row], out, block.cloned());
            }
        }
    }
}
