//! Parts as they are exported: pasted into a wall, and given a block update.

use lancet_blocks::game::DataVersion;
use lancet_blocks::neighbours::Neighbourhood;
use lancet_blocks::{BlockState, Build, Grid, Kind, Pos, positions, settled, shape};
use lancet_support::random;
use rand::seq::IndexedRandom;

use super::choice::Finish;
use super::palette::MaterialPalette;
use crate::dataset::{Catalogue, NamedBuild, Origin, Window};
use crate::workspace::Workspace;
use crate::{Anatomy, Flaw, Token, drawn, flaws, materialise, tokenise, unglazed};

/// How much wall lies round a pasted part, and how much air before and behind it.
const MARGIN: usize = 1;

fn materials(palette: &str, glass: Option<&str>) -> Finish {
    Finish::new(MaterialPalette::named(palette, DataVersion::DEFAULT).unwrap(), glass.map(BlockState::new))
}

fn starter_parts(dataset: &str) -> Vec<(String, Build)> {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../data").join(dataset);
    let read = |path: std::path::PathBuf| (path.display().to_string(), Window::read(&path).unwrap().upgraded());
    let parts = Vec::from_iter(lancet_support::files::toml_files(&folder).unwrap().into_iter().map(read));
    assert!(parts.len() > 20);
    parts
}

fn is_unchanged_by_an_update(build: &Build) -> bool {
    let states = build.map(BlockState::clone);
    states.iter().all(|(pos, state)| Neighbourhood::in_grid(&states, pos).settled() == *state)
}

/// `part` pasted with its face in a wall one block thick, after a block update.
fn pasted(part: &Build) -> Build {
    let tokens = tokenise(part);
    let wall = Anatomy::measure(&tokens).face_layer(&tokens) + MARGIN;
    settled(&Build::from_fn(part.size().map(|extent| extent + 2 * MARGIN), |pos| {
        let own = Some(pos.map(|at| at.wrapping_sub(MARGIN))).filter(|&own| tokens.contains(own));
        let block = own.map(|own| &part[own]).filter(|state| state.short_name() != "structure_void");
        block.cloned().unwrap_or_else(|| BlockState::new(if pos[2] == wall { "bricks" } else { "air" }))
    }))
}

/// Where along each axis a cell is probed, in sixteenths: every slit and gap between these shapes holds one of them.
const PROBES: [u8; 4] = [1, 7, 9, 15];

/// Which probes of `build` lie in no block.
fn empty_space(build: &Build) -> Grid<bool> {
    let cell = |state: &BlockState| {
        let boxes = shape(state);
        Grid::from_fn([PROBES.len(); 3], |probe| !boxes.iter().any(|part| part.contains(probe.map(|at| PROBES[at]))))
    };
    let cells = Vec::from_iter(build.palette().iter().map(cell));
    Grid::from_fn(build.size().map(|extent| extent * PROBES.len()), |pos: Pos| {
        cells[usize::from(build.cells()[pos.map(|at| at / PROBES.len())])][pos.map(|at| at % PROBES.len())]
    })
}

fn is_weather_tight(wall: &Build) -> bool {
    let empty = empty_space(wall);
    let steps = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];
    !empty.flood([[0, 0, empty.size()[2] - 1]], &steps, |_, to| empty[to])[[0; 3]]
}

/// Where one sees through `wall` from the front, by probes.
fn daylight(wall: &Build) -> Vec<Pos> {
    let empty = empty_space(wall);
    let [width, height, depth] = empty.size();
    positions([width, height, 1]).filter(|&[x, y, _]| (0..depth).all(|z| empty[[x, y, z]])).collect()
}

#[test]
fn every_starter_part_is_unchanged_by_an_update_and_keeps_its_measurements() {
    let choices = [materials("sandstone", None), materials("deepslate", Some("glass_pane"))];
    for (name, part) in ["starter", "starter-doorways", "starter-buttresses"].into_iter().flat_map(starter_parts) {
        let before = Anatomy::measure(&tokenise(&part));
        for materials in &choices {
            let exported = materials.apply_to_new(part.clone());
            assert!(is_unchanged_by_an_update(&exported), "{name}");
            assert_eq!(Anatomy::measure(&tokenise(&exported)), before, "{name}");
            assert_eq!(unglazed(&exported).size(), part.size(), "{name}");
        }
    }
}

#[test]
fn every_starter_window_is_weather_tight_when_glazed() {
    let choices = [materials("stone-brick", Some("glass_pane")), materials("brick", Some("glass"))];
    for ((name, window), materials) in starter_parts("starter").into_iter().zip(choices.iter().cycle()) {
        assert!(is_weather_tight(&pasted(&materials.apply_to_new(window))), "{name}");
    }
}

#[test]
fn every_starter_window_opens_its_lights_in_a_wall_and_nothing_round_them() {
    let materials = materials("stone-brick", None);
    for (name, window) in starter_parts("starter") {
        let closed = materials.apply_to_new(window.clone());
        let kept = materials.apply(window.clone());
        let backed =
            NamedBuild::part(name.clone(), kept.clone(), None).to_structure().unwrap().build_with_voids().unwrap();
        assert_eq!(tokenise(&crate::as_stored(backed.clone())), tokenise(&kept), "{name}");
        let Anatomy { width, lights, .. } = Anatomy::measure(&tokenise(&window));

        // The window alone shows what its frame encloses.
        let alone = empty_space(&settled(&window));
        let [columns, rows, layers] = alone.size();
        let clear = Grid::from_fn([columns, rows, 1], |[x, y, _]| (0..layers).all(|z| alone[[x, y, z]]));
        let outside = clear.outside(&lancet_blocks::SIDES, |pos| clear[pos]);
        let enclosed = positions(clear.size()).filter(|&pos| clear[pos] && !outside[pos]);
        let expected =
            Vec::from_iter(enclosed.map(|[x, y, _]| [x + MARGIN * PROBES.len(), y + MARGIN * PROBES.len(), 0]));
        for exported in [closed, backed] {
            assert!(
                !flaws(&tokenise(&exported), width, lights).iter().any(|flaw| Flaw::GRAVE.contains(flaw)),
                "{name}"
            );
            assert!(daylight(&pasted(&exported)) == expected && !expected.is_empty(), "{name}");
        }
    }
}

#[test]
fn any_tracery_in_a_frame_is_unchanged_by_an_update_and_weather_tight() {
    let frame = drawn("..J#L.. .JF?7L. JF???7L #?????# #.?.?.# #..?..# #..?..# #nnnnn#");
    let tracery = Vec::from_iter(Token::ALL.into_iter().filter(|token| !token.is_glass()));
    for seed in 0..100 {
        let mut rng = random::stream(seed, "tracery", 0);
        let tokens =
            frame.map(|&token| if token == Token::Unknown { *tracery.choose(&mut rng).unwrap() } else { token });
        let exported = materials("tuff", Some("glass_pane")).apply_to_new(materialise(&tokens));
        assert!(is_unchanged_by_an_update(&exported) && is_weather_tight(&pasted(&exported)), "seed {seed}");
    }
}

#[test]
fn any_tokens_at_all_are_unchanged_by_an_update() {
    for seed in 0..100 {
        let mut rng = random::stream(seed, "tokens", 0);
        let tokens = Grid::from_fn([6, 5, 1 + seed as usize % 3], |_| *Token::ALL.choose(&mut rng).unwrap());
        let glass = seed.is_multiple_of(2).then_some("iron_bars");
        assert!(
            is_unchanged_by_an_update(&materials("quartz", glass).apply_to_new(materialise(&tokens))),
            "seed {seed}"
        );
    }
}

#[test]
fn the_checks_fail_on_panes_among_stairs_and_on_air_beside_an_arch() {
    let in_the_face = materialise(&drawn("##### #F:7# #:::# #nnn#"));
    assert!(!is_weather_tight(&pasted(&in_the_face)));
    assert!(!is_unchanged_by_an_update(&materialise(&drawn("#.||.#"))));
    assert!(!daylight(&pasted(&materialise(&drawn(".#. ###")))).is_empty());
}

#[test]
fn an_exported_window_leaves_the_wall_alone_and_is_stored_with_air() {
    let folder = tempfile::tempdir().unwrap();
    let workspace = Workspace::new(folder.path());
    let window = materialise(&drawn(".J##L. #F77F# #.||.# #nnnn#"));
    for (origin, mullion) in [(Origin::Imported, Token::WallPost), (Origin::Drawn, Token::WallPostEast)] {
        Window::new(window.clone(), origin).write(&workspace.data().join("a/w.toml")).unwrap();
        let entry = Catalogue::stored(&workspace).unwrap().entries.remove(0);
        let exported = NamedBuild::of(&entry).build;
        assert_eq!([[0, 3, 0], [1, 1, 0]].map(|pos| exported[pos].short_name()), ["structure_void", "air"]);
        assert_eq!(Token::of(&exported[[2, 1, 0]]), mullion);
        assert_eq!(Window::new(exported, origin).build[[0, 3, 0]], BlockState::air());
        std::fs::remove_file(&entry.path).unwrap();
    }
}

#[test]
fn a_kept_frame_and_a_buttress_keep_their_stairs() {
    let materials = materials("stone-brick", None);
    let window = drawn(".J#L. JF.7L #...# #nnn#");
    assert_eq!(tokenise(&materials.apply(materialise(&window))), window);
    let buttress = materials.apply_to_new(materialise(&drawn(".|. J#L ### ###")));
    assert_eq!(tokenise(&buttress), drawn(".|. J#L ### ###"));
    assert!(
        buttress.palette().iter().all(|state| Kind::of(state) != Kind::Air || state.short_name() == "structure_void")
    );
}
