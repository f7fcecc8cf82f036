use burn::tensor::{Device, Tensor};
use lancet_blocks::{BlockState, Build, Grid, Pos, Region, positions};
use lancet_render::Textures;
use lancet_support::random::stream;
use rand::RngExt;

use super::export::RepairCounts;
use super::*;
use crate::guide::{GuidanceOptions, GuidanceOutput, Guide};
use crate::nn::{Engine, Learner, LossTerms, floats, relative_error, to_vec};

fn small_config(preset: &str, size: usize, blocks: &str) -> DreamConfig {
    let path = format!("{}/../../models/presets/{preset}.toml", env!("CARGO_MANIFEST_DIR"));
    let mut file: toml::Table = std::fs::read_to_string(path).unwrap().parse().unwrap();
    let mut config: DreamConfig = file.remove("dream").unwrap().try_into().unwrap();
    config.size = size;
    config.steps = 80;
    config.palette = None;
    config.blocks = block_list(blocks);
    config.views.pixels = 32;
    config.views.per_step = 1;
    config
}

fn resolve(config: &DreamConfig, constraints: &str, start: Option<&Build>) -> Result<ResolvedConstraints, Error> {
    ResolvedConstraints::new(config, &toml::from_str(constraints).unwrap(), start, Textures::Generated, 0)
}

/// Wants the build red in the top half of every picture, and blue in the bottom half.
struct TwoTone;

impl Guide for TwoTone {
    fn evaluate(&self, pictures: Tensor<4>, _: &mut GuidanceOptions) -> GuidanceOutput {
        let [views, _, side, _] = pictures.dims();
        let wanted =
            [[0.6, 0.1], [0.1, 0.1], [0.1, 0.6]].map(|halves| (0..side).map(move |row| halves[2 * row / side]));
        let gradient = pictures - floats(wanted.into_iter().flatten().collect(), [1, 3, side, 1], &Device::flex());
        GuidanceOutput {
            losses: gradient.clone().square().reshape([views as isize, -1]).mean_dim(1).reshape([views]),
            gradient,
        }
    }
}

/// The export, and each step's losses.
fn dream(config: &DreamConfig, resolved: &ResolvedConstraints) -> (DreamBuild, Vec<LossTerms>) {
    dream_with(Engine::Fused, config, resolved)
}

fn dream_with(engine: Engine, config: &DreamConfig, resolved: &ResolvedConstraints) -> (DreamBuild, Vec<LossTerms>) {
    let mut trainer =
        DreamTrainer::new(FieldState::new(config, resolved, &[], 0, &Device::flex(), engine), config, &TwoTone, 0);
    let losses = (0..config.steps).map(|step| trainer.step(step)).collect();
    (trainer.state.export().unwrap(), losses)
}

#[test]
fn every_field_follows_its_guide_on_either_engine() {
    for preset in ["carve", "fog", "paper", "baseline"] {
        for engine in [Engine::Fused, Engine::Tensors] {
            let config = small_config(preset, 8, "stone, red_wool, blue_wool");
            let (DreamBuild { build, .. }, losses) = dream_with(engine, &config, &resolve(&config, "", None).unwrap());
            let mean = |steps: &[LossTerms]| steps.iter().map(|losses| losses["guide"]).sum::<f32>() / 20.0;
            let [first, last] = [&losses[..20], &losses[60..]].map(mean);
            // The loss falls to between 0.2 and 0.7 of what it was. Other views alone could make it fall a little.
            assert!(last < 0.8 * first, "{preset}, {engine:?}: from {first} to {last}");

            let Region { min, max } = build.bounds().unwrap();
            let commonest = |height: usize| {
                let layer = Vec::from_iter(positions([8, 1, 8]).map(|[x, _, z]| build[[x, height, z]].short_name()));
                let count = |name: &&str| layer.iter().filter(|found| *found == name).count();
                ["red_wool", "blue_wool", "stone"].into_iter().max_by_key(count).unwrap()
            };
            assert_eq!([max[1], min[1]].map(commonest), ["red_wool", "blue_wool"], "{preset}, {engine:?}");
        }
    }
}

#[test]
fn a_light_early_weight_leaves_more_haze_at_first_and_clears_it_by_the_end() {
    let [steady, eased] = [None, Some(0.0)].map(|early_haze| {
        let mut config = small_config("carve", 8, "stone");
        config.weights.haze = 20.0;
        config.weights.early_haze = early_haze;
        let (_, losses) = dream(&config, &resolve(&config, "", None).unwrap());
        [10..20, 50..60].map(|steps| losses[steps].iter().map(|losses| losses["haze"]).sum::<f32>())
    });
    assert!(eased[0] > steady[0] && eased[1] < eased[0], "{eased:?} beside {steady:?}");
}

#[test]
fn a_view_that_overflows_is_counted_and_does_no_harm() {
    struct Overflowing;
    impl Guide for Overflowing {
        fn evaluate(&self, pictures: Tensor<4>, options: &mut GuidanceOptions) -> GuidanceOutput {
            let GuidanceOutput { losses, gradient } = TwoTone.evaluate(pictures, options);
            GuidanceOutput { losses, gradient: gradient.clone().mask_fill(gradient.greater_elem(0.5), f32::INFINITY) }
        }
    }
    let config = small_config("carve", 8, "stone");
    let resolved = resolve(&config, "", None).unwrap();
    let state = FieldState::new(&config, &resolved, &[], 0, &Device::flex(), Engine::Fused);
    let mut trainer = DreamTrainer::new(state, &config, &Overflowing, 0);
    let losses = Vec::from_iter((0..10).map(|step| trainer.step(step)));
    assert!(losses.iter().any(|step| step.get("overflow") == Some(&1.0)));
    assert!(losses[9].values().all(|loss| loss.is_finite()), "{:?}", losses[9]);
}

#[test]
fn a_dream_that_is_pushed_to_air_keeps_some_blocks() {
    for preset in ["carve", "paper"] {
        let mut config = small_config(preset, 8, "stone");
        config.views.background = [1.0; 2];
        config.weights.coverage = 100.0;
        let blocks = dream(&config, &resolve(&config, "floating = true", None).unwrap()).0.report.blocks;
        assert!((64..100).contains(&blocks), "{preset}: {blocks}");
    }
}

#[test]
fn a_named_palette_is_narrowed_to_the_blocks_that_serve() {
    let mut config =
        DreamConfig { palette: Some(PaletteChoice::Suited), blocks: Vec::new(), ..small_config("carve", 8, "") };
    config.field = FieldConfig::Planes { colour_rate: 0.3, kinds: 3, cohesion: 0.1 };
    let materials = dream(&config, &resolve(&config, "", None).unwrap()).0.report.materials;
    assert!(materials.len() <= 3 && materials.iter().any(|material| material.block.contains("blue")), "{materials:?}");
}

#[test]
fn the_losses_do_most_of_the_work_of_each_rule() {
    let rules = [
        ("shares", "shares = { stone = 0.5 }"),
        ("forbid red_wool over blue_wool", "forbid = ['red_wool over blue_wool']"),
        ("path", "path = { from = [0, 2, 5], to = [9, 2, 4], length = 14 }"),
    ];
    for (curve, constraints) in rules {
        let mut config = small_config("carve", 10, "stone, red_wool, blue_wool");
        config.weights.guide = 0.05;
        let resolved = resolve(&config, constraints, None).unwrap();
        let (export, losses) = dream(&config, &resolved);
        config.weights.rules = 0.0;
        let [with, without] = [losses, dream(&config, &resolved).1].map(|losses| losses[config.steps - 1][curve]);
        // Measured: at most 0.012 of it.
        assert!(with < 0.1 * without, "{curve}: {with} with its loss, and {without} without");
        assert!(export.report.constraints.iter().all(|check| check.met), "{:?}", export.report);
    }
}

#[test]
fn a_reward_brings_its_pattern_about() {
    let mut config = small_config("carve", 10, "stone, red_wool, blue_wool");
    // The guide wants the opposite.
    config.weights.guide = 0.05;
    let places = |weight| {
        let resolved = resolve(&config, &format!("reward = ['blue_wool over red_wool *{weight}']"), None).unwrap();
        resolved.rules.patterns[0].anchors(&dream(&config, &resolved).0.cells, &resolved.palette).len()
    };
    let [with, without] = [2, 0].map(places);
    assert!(with > 2 * without + 10, "{with} with its loss, and {without} without");
}

#[test]
fn a_spire_is_joined_a_speck_goes_and_the_rest_stands_on_the_floor() {
    let cells = Cells::from_fn([10; 3], |pos| match pos {
        [0..=3, 2..=5, 0..=3] => Some(0),
        // A spire over a gap, and a speck that touches only along an edge.
        [1, 7..=9, 1] | [4, 1, 0] => Some(1),
        _ => None,
    });
    let resolved =
        resolve(&small_config("carve", 10, "stone, bricks"), "symmetry = 'none'\nhollow = true", None).unwrap();
    let DreamBuild { build, report, .. } = DreamBuild::new(&resolved, cells).unwrap();
    assert_eq!((report.blocks, report.repair), (60, RepairCounts { added: 1, removed: 1, replaced: 0, hollowed: 8 }));
    assert_eq!(build.bounds(), Some(Region { min: [0; 3], max: [3, 7, 3] }));
    assert_eq!(build[[1, 4, 1]].short_name(), "bricks");
    assert!(matches!(DreamBuild::new(&resolved, Cells::filled([10; 3], None)), Err(Error::OnlyAir)));
}

#[test]
fn a_mat_and_a_stray_beam_go_but_a_plinth_a_stub_and_a_handle_stay() {
    let is_kept = |pos: Pos| {
        let handle = matches!(pos, [7, 5 | 9, 2..=5] | [7, 5..=9, 2]);
        handle || matches!(pos, [6..=9, 0..=13, 6..=9] | [5..=10, 0, 5..=10] | [4..=5, 8, 7])
    };
    let is_stray = |pos: Pos| matches!(pos, [5..=14, 0, 5..=14] | [10..=15, 10, 7..=8] | [8, 6, 10..=13]);
    let mut config = small_config("carve", 16, "stone");
    let export = |config: &DreamConfig, height: usize| {
        let cells = Cells::from_fn([16; 3], |pos| (pos[1] < height && (is_kept(pos) || is_stray(pos))).then_some(0));
        DreamBuild::new(&resolve(config, "symmetry = 'none'", None).unwrap(), cells).unwrap()
    };
    let is_left = export(&config, 16).build.occupied();
    assert_eq!(positions([16; 3]).find(|&pos| is_left[pos] != is_kept(pos)), None);
    assert_eq!(export(&config, 4).report.repair.removed, 0, "a flat build is no mat");
    config.weights.strays = 0.0;
    assert_eq!(export(&config, 16).report.repair.removed, 0);
}

#[test]
fn specks_join_their_surroundings_unless_they_stand_out_or_a_rule_names_them() {
    let config = small_config("carve", 12, "stone, andesite, black_wool, bricks");
    let resolved = resolve(&config, "symmetry = 'none'\nshares = { bricks = 0.1 }", None).unwrap();
    let wanted = |pos: Pos| match pos {
        [2, 2, 0] | [5..=6, 5..=6, 0] => 1,
        [8, 8, 0] => 2,
        [2, 8, 0] => 3,
        [_, 10..12, _] => 1,
        _ => 0,
    };
    let shades = [0.5f32, 0.7, -0.5, 0.6];
    let mut blocks = Grid::from_fn([12; 3], wanted);
    let error = |pos, block: usize| (shades[wanted(pos)] - shades[block]).powi(2);
    field::patches::Labelling::new(&mut blocks, &Grid::filled([12; 3], true), &resolved.rules, error).smooth(0.1);
    let changed = Vec::from_iter(positions([12; 3]).filter(|&pos| blocks[pos] != wanted(pos)));
    assert_eq!(changed, [[2, 2, 0], [5, 5, 0], [6, 5, 0], [5, 6, 0], [6, 6, 0]]);
}

#[test]
fn no_block_that_a_rule_needs_is_free_to_be_cut() {
    let config = small_config("carve", 8, "stone, bricks");
    let free = |constraints: &str, start: Option<&Build>| {
        let resolved = resolve(&config, constraints, start).unwrap();
        let locked = |pos| resolved.rules.locks.as_ref().and_then(|locks| locks[pos]);
        let cells = Cells::from_fn([8; 3], |pos| locked(pos).or((pos[1] < 2).then_some(pos[1])));
        let DreamBuild { is_free, .. } = DreamBuild::new(&resolved, cells).unwrap();
        [[0, 0, 0], [0, 1, 0], [3, 1, 3], [7, 1, 7], [0, 2, 0]].map(|pos| is_free[pos])
    };
    assert_eq!(free("", None), [true, true, true, true, false]);
    assert_eq!(free("shares = { stone = 0.5 }", None), [false, true, true, true, false]);
    assert_eq!(free("forbid = ['brick_slab over stone']", None), [false; 5]);
    assert_eq!(
        free("", Some(&Build::from_fn([2, 1, 2], |_| BlockState::new("chest")))),
        [true, true, false, true, false]
    );
    assert_eq!(
        free("path = { from = [0, 2, 0], to = [7, 2, 0], length = 7 }", None),
        [false, false, true, true, false]
    );
}

#[test]
fn the_engines_train_the_papers_field_alike() {
    let mut config = small_config("paper", 8, "stone, red_wool, blue_wool");
    config.field = FieldConfig::Mlp { air: Quantisation::Soft, solids: Quantisation::Soft, unfading: true };
    let resolved = resolve(&config, "box = [7, 9, 11]", None).unwrap();
    let after = |engine, steps| {
        let state = FieldState::new(&config, &resolved, &[], 0, &Device::flex(), engine);
        let mut trainer = DreamTrainer::new(state, &config, &TwoTone, 0);
        (0..steps).for_each(|step| drop(trainer.step(step)));
        let soft = trainer.state.soft(None);
        to_vec(Tensor::cat(vec![soft.solid, soft.hues], 0))
    };
    let expected = after(Engine::Tensors, 5);
    let [error, change] = [5, 0].map(|steps| relative_error(&after(Engine::Fused, steps), &expected));
    assert!(error < 1e-3 && change > 0.05, "{error} after a change of {change}");
}

#[test]
fn the_repair_makes_any_rubble_keep_the_rules_and_the_audit_sees_that_it_did_not() {
    let pillar = Build::from_fn([2, 5, 2], |_| BlockState::new("oak_log").with("axis", "y"));
    let cases = [
        ("symmetry = 'xz'\nshares = { sand = 0.2, stone = 0.5, dirt = 0 }", None),
        (
            "hollow = true\nforbid = ['stone over bricks', 'dirt@0,0,0 dirt@1,0,0 air@0,1,0']\nshares = { bricks = 0.4 }",
            None,
        ),
        ("forbid = ['solid over air']", None),
        ("box = [16, 8, 11]\npath = { from = [0, 0, 0], to = [15, 5, 10], length = 52 }", None),
        ("symmetry = 'z'\npath = { from = [0, 1, 1], to = [11, 3, 2], length = 16 }", None),
        ("path = { from = [0, 0, 5], to = [11, 0, 6], length = 30 }\nshares = { stone = 0.6 }", Some(&pillar)),
    ];
    for (constraints, start) in cases {
        let resolved = resolve(&small_config("carve", 12, "stone, bricks, sand, dirt"), constraints, start).unwrap();
        for seed in 0..8 {
            let mut rng = stream(seed, "rubble", 0);
            let density = rng.random_range(0.15..0.9);
            let choices = resolved.palette.choices().len();
            let locked = |pos| resolved.rules.locks.as_ref().and_then(|locks| locks[pos]);
            let rubble = Cells::from_fn(resolved.rules.size, |pos| {
                locked(pos).or(rng.random_bool(density).then(|| rng.random_range(0..choices)))
            });
            assert!(
                resolved.rules.audit(&rubble, &resolved.palette).iter().filter(|check| !check.met).count() >= 2,
                "{constraints}"
            );
            let checks = DreamBuild::new(&resolved, rubble).unwrap().report.constraints;
            assert!(checks.iter().all(|check| check.met), "seed {seed} of {constraints}: {checks:?}");
        }
    }
}

#[test]
fn conflicts_are_named() {
    let wall = Build::from_fn([3, 2, 1], |[_, y, _]| BlockState::new(["stone", "dirt"][y]));
    for (constraints, start, words) in [
        ("shares = { stone = 0.7, dirt = 0.6 }", None, "dirt, stone add up to 130%"),
        ("shares = { stone = 0.2, dirt = 0.2, sand = 0 }", None, "only 40%"),
        ("shares = { bricks = 0.2 }", None, "bricks is wanted"),
        ("shares = { air = 0.2 }", None, "not air"),
        ("shares = { dirt = 0.2 }\nforbid = ['dirt']", None, "forbidden"),
        ("shares = { dirt = 0 }\nreward = ['dirt over stone']", None, "share of 0"),
        ("forbid = ['solid over stone']\nreward = ['air over dirt over stone']", None, "without \"solid over stone\""),
        ("reward = ['sand over air']", None, "bound to fall"),
        ("forbid = ['air over solid']", None, "every build"),
        ("forbid = ['drit over air']", None, "spelling"),
        ("path = { from = [0, 0, 0], to = [8, 0, 0], length = 9 }", None, "outside the box"),
        ("path = { from = [0, 0, 0], to = [7, 0, 7], length = 9 }", None, "14 steps apart"),
        ("path = { from = [0, 0, 0], to = [7, 0, 7], length = 90 }", None, "no path of 90"),
        ("path = { from = [3, 0, 3], to = [7, 0, 7], length = 10 }", Some(&wall), "no room to stand"),
        ("forbid = ['dirt over stone']", Some(&wall), "locked blocks at 2,1,3"),
        ("shares = { dirt = 0 }", Some(&wall), "any dirt"),
        ("box = [8, 8, 8]\nsymmetry = 'x'", Some(&wall), "no locked twin"),
        ("start = { file = '', at = [6, 0, 0] }", Some(&wall), "does not fit"),
        ("start = { file = '', lock = 'sand' }", Some(&wall), "no sand to lock"),
    ] {
        let fault = resolve(&small_config("carve", 8, "stone, dirt, sand"), constraints, start)
            .err()
            .map(|fault| fault.to_string());
        assert!(fault.as_ref().is_some_and(|fault| fault.contains(words)), "{constraints}: {fault:?}");
    }
}
