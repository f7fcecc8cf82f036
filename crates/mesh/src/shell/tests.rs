use std::collections::BTreeSet;

use glam::{DQuat, DVec2, Vec2};
use image::RgbaImage;
use lancet_blocks::{Build, Kind, positions, settled, shape};
use lancet_support::random::stream;
use rand::RngExt;

use super::*;
use crate::{Mesh, MeshMaterial, Model, Object, Placement, Sizing, Srgba, SurfaceKind, TextureMap, UpAxis};

/// Triangles that share no vertices.
fn mesh(triangles: impl IntoIterator<Item = [DVec3; 3]>) -> Mesh {
    let positions = Vec::from_iter(triangles.into_iter().flatten());
    let triangles = (0..positions.len() as u32 / 3).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
    Mesh { positions, triangles, ..Mesh::default() }
}

fn quad([a, b, c, d]: [DVec3; 4]) -> [[DVec3; 3]; 2] {
    [[a, b, c], [a, c, d]]
}

/// The sides and the top of what lies under `height`, which is taken at `steps` places each way.
fn solid(from: [f64; 2], to: [f64; 2], steps: u32, height: impl Fn(DVec2) -> f64) -> Vec<[DVec3; 3]> {
    let top = |[column, row]: [u32; 2]| {
        let at = DVec2::from(from)
            + (DVec2::from(to) - DVec2::from(from)) * DVec2::new(column.into(), row.into()) / f64::from(steps);
        DVec3::new(at.x, height(at), at.y)
    };
    let wall = |ends: [[u32; 2]; 2]| {
        let [a, b] = ends.map(top);
        quad([a, b, b.with_y(0.0), a.with_y(0.0)])
    };
    let mut triangles = Vec::new();
    for x in 0..steps {
        triangles.extend(
            [0, steps]
                .into_iter()
                .flat_map(|edge| [[[x, edge], [x + 1, edge]], [[edge, x], [edge, x + 1]]])
                .flat_map(wall),
        );
        triangles.extend((0..steps).flat_map(|z| quad([[x, z], [x + 1, z], [x + 1, z + 1], [x, z + 1]].map(top))));
    }
    triangles
}

fn cuboid(from: [f64; 2], to: [f64; 2], height: f64) -> Vec<[DVec3; 3]> {
    solid(from, to, 1, |_| height)
}

fn shell_with(meshes: impl Into<Vec<Mesh>>, options: &ShellOptions) -> (Build, Shell) {
    let model = Model { objects: vec![Object { meshes: meshes.into(), ..Object::default() }], ..Model::default() };
    let placement =
        Placement { size: Some(Sizing::Scale(1.0)), up: Some(UpAxis::Y), turn: Some(0.0), ..Placement::default() };
    let shell = Shell::of(&model.place(&placement).unwrap(), options, &|_| {}).unwrap();
    (shell.structure().unwrap().build().unwrap(), shell)
}

fn build(meshes: impl Into<Vec<Mesh>>) -> Build {
    shell_with(meshes, &ShellOptions::default()).0
}

fn kind(build: &Build, pos: Pos) -> Kind {
    Kind::of(&build[pos])
}

fn names(build: &Build) -> BTreeSet<&str> {
    positions(build.size()).map(|pos| build[pos].short_name()).filter(|&name| name != "air").collect()
}

fn states(build: &Build) -> Vec<&BlockState> {
    positions(build.size()).map(|pos| &build[pos]).collect()
}

/// The mean distance between the tops of the blocks and `height`, away from the walls.
fn roof_error(build: &Build, height: impl Fn(DVec2) -> f64) -> f64 {
    let [width, layers, length] = build.size();
    let inner = [4 * (width - 2), 1, 4 * (length - 2)];
    let error = |[x, _, z]: Pos| {
        let [x, z] = [x + 4, z + 4];
        let top = |y: usize| {
            let boxes = shape(&build[[x / 4, y, z / 4]]);
            let is_filled = |half: &u8| {
                boxes.iter().any(|own| own.contains([x as u8 % 4 * 4 + 2, 8 * half + 4, z as u8 % 4 * 4 + 2]))
            };
            (0..2).rfind(is_filled).map(|half| y as f64 + f64::from(half + 1) / 2.0)
        };
        ((0..layers).rev().find_map(top).unwrap() - height((DVec2::new(x as f64, z as f64) + 0.5) / 4.0)).abs()
    };
    positions(inner).map(error).sum::<f64>() / inner.iter().product::<usize>() as f64
}

#[test]
fn a_box_is_a_hollow_box_of_cubes() {
    let build = build([mesh(cuboid([0.0; 2], [7.0, 5.0], 4.0))]);
    assert_eq!(build.size(), [7, 4, 5]);
    for pos @ [x, y, z] in positions(build.size()) {
        let is_wall = x % 6 == 0 || z % 4 == 0 || y == 3;
        assert_eq!(kind(&build, pos), if is_wall { Kind::Full } else { Kind::Air }, "{pos:?}");
    }
}

#[test]
fn a_roof_at_45_degrees_is_straight_stairs_at_any_height() {
    for twentieths in 0..20 {
        let top = 9.0 + f64::from(twentieths) / 20.0;
        let build = build([mesh(solid([0.0; 2], [9.0, 10.0], 2, |at| top - (at.y - 5.0).abs()))]);
        for [x, _, z] in positions([9, 1, 10]) {
            let state = &build[[x, 4 + usize::from(top > 9.86) + z.min(9 - z), z]];
            let facing = if z < 5 { "south" } else { "north" };
            assert!(state.is("facing", facing) && state.is("shape", "straight"), "{state} under {top}");
        }
    }
}

#[test]
fn a_ridge_is_the_same_all_along() {
    for tenths in 0..10 {
        for (pitch, ridge) in [(1.0, 5.5), (1.3, 5.4), (1.6, 5.65), (0.7, 5.3)] {
            let top = 12.0 + f64::from(tenths) / 10.0;
            let build = build([mesh(solid([0.0; 2], [12.0, 2.0 * ridge], 2, |at| top - pitch * (at.y - ridge).abs()))]);
            let [_, height, width] = build.size();
            for [x, y, z] in positions([7, height, width]) {
                assert_eq!(build[[x + 3, y, z]], build[[2, y, z]], "{top} high at a pitch of {pitch}");
            }
        }
    }
}

#[test]
fn stairs_and_slabs_lower_the_error_of_sloped_roofs() {
    let cubes = ShellOptions { is_cubes: true, ..ShellOptions::default() };
    let forms: [fn(DVec2) -> f64; 3] = [|at| at.y.abs(), |at| at.abs().max_element(), DVec2::length];
    let mut totals = [0.0; 2];
    for (form, pitch) in forms.into_iter().flat_map(|form| [0.37, 0.7, 1.0, 1.43].map(|pitch| (form, pitch))) {
        let height = |at: DVec2| 24.3 - pitch * form(at - 10.0);
        let [shaped, plain] = [&ShellOptions::default(), &cubes]
            .map(|options| roof_error(&shell_with([mesh(solid([0.0; 2], [20.0; 2], 40, height))], options).0, height));
        assert!(shaped < 0.8 * plain, "{shaped} against {plain}, at a pitch of {pitch}");
        totals = [totals[0] + shaped, totals[1] + plain];
    }
    // It is 0.62.
    assert!(totals[0] < 0.64 * totals[1], "{totals:?}");
}

#[test]
fn flipped_faces_and_a_hole_change_nothing_else() {
    let whole = solid([0.0; 2], [12.0; 2], 6, |at| 12.0 - 0.8 * (at.y - 6.0).abs());
    let flipped =
        whole.iter().enumerate().map(|(index, &[a, b, c])| if index % 3 == 0 { [a, c, b] } else { [a, b, c] });
    let expected = build([mesh(whole.clone())]);
    assert_eq!(states(&build([mesh(flipped)])), states(&expected));
    let is_hole = |corners: &[DVec3; 3]| {
        corners.iter().all(|at| at.y > 0.0 && (2.0..=4.0).contains(&at.x) && (2.0..=4.0).contains(&at.z))
    };
    let holed = build([mesh(whole.iter().copied().filter(|corners| !is_hole(corners)))]);
    assert!((0..12).all(|y| kind(&holed, [2, y, 2]) == Kind::Air || kind(&holed, [3, y, 3]) == Kind::Air));
    assert!(positions(expected.size()).filter(|pos| pos[0] > 6).all(|pos| holed[pos] == expected[pos]));
}

#[test]
fn a_closed_model_at_any_angle_is_closed_and_settled() {
    for index in 0..40 {
        let mut rng = stream(0, "closed", index);
        let mut between = |low: f64, high: f64| rng.random_range(low..high);
        let [length, width, height] = [0; 3].map(|_| between(7.0, 13.0));
        let turn = DQuat::from_euler(glam::EulerRot::YXZ, between(0.0, 6.3), between(0.0, 1.6), between(0.0, 1.6));
        let floor =
            quad([[0.0, 0.0], [length, 0.0], [length, width], [0.0, width]].map(|[x, z]| DVec3::new(x, 0.0, z)));
        let triangles = cuboid([0.0; 2], [length, width], height).into_iter().chain(floor);
        let build = build([mesh(triangles.map(|corners| corners.map(|at| turn * at)))]);
        assert_eq!(states(&settled(&build)), states(&build), "{index}");

        let size = build.size();
        let mut inside = BTreeSet::from([size.map(|side| side / 2)]);
        let mut front = Vec::from_iter(inside.clone());
        while let Some(pos) = front.pop() {
            assert!((0..3).all(|axis| (1..size[axis] - 1).contains(&pos[axis])), "{index} leaks at {pos:?}");
            let around = mask::Side::ALL
                .map(|side| std::array::from_fn(|axis| pos[axis].wrapping_add_signed(side.step()[axis])));
            front.extend(around.into_iter().filter(|&next| kind(&build, next) == Kind::Air && inside.insert(next)));
        }
        assert!(inside.len() > 20, "{index}");
    }
}

#[test]
fn a_slender_post_is_a_wall_and_a_sheet_is_kept() {
    let sheet = quad([[6.2, 0.0], [6.2, 6.0], [9.0, 6.0], [9.0, 0.0]].map(|[x, y]| DVec3::new(x, y, 7.1)));
    let triangles = [cuboid([0.0; 2], [9.0; 2], 1.0), cuboid([2.05, 2.1], [2.3, 2.35], 6.0), sheet.into()].concat();
    let build = build([mesh(triangles)]);
    assert!((1..6).all(|y| kind(&build, [2, y, 2]) == Kind::Wall));
    assert!(positions([3, 5, 1]).all(|[x, y, _]| (6..8).any(|z| kind(&build, [6 + x, 1 + y, z]) != Kind::Air)));
}

#[test]
fn the_top_of_a_sheet_is_level() {
    for tenths in 0..10 {
        let top = 4.0 + f64::from(tenths) / 10.0;
        let build =
            build([mesh(quad([[0.0, 0.0], [0.0, top], [9.0, top], [9.0, 0.0]].map(|[x, y]| DVec3::new(x, y, 0.0))))]);
        assert!(positions(build.size()).all(|pos @ [_, y, z]| kind(&build, pos) == kind(&build, [0, y, z])), "{top}");
    }
}

/// A wall 24 blocks square, with two texels to a block.
fn painted(has_cutouts: bool, mut colour: impl FnMut(u32, u32) -> Srgba) -> Mesh {
    let mut wall = mesh(quad([[0.0, 0.0], [24.0, 0.0], [24.0, 24.0], [0.0, 24.0]].map(|[x, y]| DVec3::new(x, y, 0.0))));
    wall.uvs = wall.positions.iter().map(|at| Vec2::new(at.x as f32, at.y as f32) / 24.0).collect();
    let image = RgbaImage::from_fn(48, 48, |x, y| colour(x / 2, y / 2).into()).into();
    let texture = Some(TextureMap { image, wrap: Default::default() });
    Mesh { material: MeshMaterial { colour: None, texture, has_cutouts }, ..wall }
}

#[test]
fn noisy_colours_become_plain_patches_and_a_bold_mark_stays() {
    let mut rng = stream(0, "noise", 0);
    let wall = painted(false, |x, y| {
        let [red, green, blue]: [u8; 3] = match (x, y) {
            (16..20, 10..12) => [44, 44, 46],
            (..12, _) => [150, 97, 83],
            _ => [216, 203, 155],
        };
        let noise = rng.random_range(-35..35);
        [red.saturating_add_signed(noise), green.saturating_add_signed(noise), blue.saturating_add_signed(noise), 255]
    });
    let build = build([wall]);
    let [left, right, mark] = [[0, 0, 0], [23, 0, 0], [17, 10, 0]].map(|pos| &build[pos]);
    assert_eq!(names(&build).len(), 3);
    for pos @ [x, y, _] in positions(build.size()) {
        let expected = if (16..20).contains(&x) && (10..12).contains(&y) {
            mark
        } else if x < 12 {
            left
        } else {
            right
        };
        assert_eq!(&build[pos], expected, "{pos:?}");
    }
    assert!(
        right.short_name().ends_with("sandstone")
            && ["bricks", "granite", "polished_granite"].contains(&left.short_name())
    );
}

#[test]
fn clear_texels_are_holes_and_a_clear_material_is_glass() {
    let pierced = build([painted(true, |x, y| [128, 128, 128, if x > 8 && y > 8 { 0 } else { 255 }])]);
    assert!(positions(pierced.size()).all(|pos @ [x, y, _]| (kind(&pierced, pos) == Kind::Air) == (x > 8 && y > 8)));
    let pane = Mesh { kind: SurfaceKind::Window, ..painted(false, |_, _| [0, 0, 255, 255]) };
    assert_eq!(names(&build([pane])), ["glass"].into());
}

#[test]
fn only_the_blocks_of_the_release_are_chosen() {
    let wall = || painted(false, |x, _| if x < 12 { [137, 103, 79, 255] } else { [70, 70, 72, 255] });
    assert!(names(&build([wall()])).contains("mud_bricks"));
    let (old, _) = shell_with([wall()], &ShellOptions { version: DataVersion::V1_13, ..ShellOptions::default() });
    schematic::check_blocks(old.palette(), Some(DataVersion::V1_13)).unwrap();
}

#[test]
fn points_that_lie_a_block_apart_make_an_unbroken_roof() {
    let mut rng = stream(0, "points", 0);
    let mut jittered = |at: usize| at as f64 + rng.random_range(-0.2..0.2);
    let points = positions([20, 1, 20]).map(|[x, _, z]| DVec3::new(jittered(x), 0.5 * z as f64, jittered(z)));
    let build = build([Mesh { positions: points.collect(), ..Mesh::default() }]);
    let [width, height, length] = build.size();
    assert!(positions([width, 1, length]).all(|[x, _, z]| (0..height).any(|y| kind(&build, [x, y, z]) != Kind::Air)));
}
