//! Our SigLIP against values that `tests/fixtures/make_siglip.py` took from transformers.

use std::path::Path;

use serde::Deserialize;

use super::siglip::load_tower;
use super::text::{TextTower, token_ids};
use super::*;
use crate::learn::{DeviceChoice, relative_error, to_vec};

/// Sums of `f32` in another order differ by about 1e-6 a layer; a wrong detail, by 1e-2 or more.
const TOLERANCE: f32 = 2e-4;

#[derive(Deserialize)]
struct Reference {
    texts: Vec<String>,
    ids: Vec<Vec<usize>>,
    first_text_embedding: Vec<f32>,
    image_side: usize,
    loss: f32,
    gradient_stride: usize,
    gradient: Vec<f32>,
}

fn fixture(name: &str) -> String {
    format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn check(model: &str, reference: &str) {
    let reference: Reference =
        serde_json::from_str(&files::read_text(Path::new(&fixture(reference))).unwrap()).unwrap();
    let files = ModelFiles::fetch(model, &mut |_| ()).unwrap();
    let config = &files.config.text_config;
    let texts: Vec<_> = reference.texts.iter().map(String::as_str).collect();
    assert_eq!(token_ids(&files.tokenizer, config, &texts).unwrap(), reference.ids);

    let side = reference.image_side;
    let value = |pixel: usize, channel: usize| ((pixel * 3 + channel) * 37 % 101) as f32 / 100.0;
    let image =
        Image { side, pixels: (0..side * side).map(|pixel| [0, 1, 2].map(|channel| value(pixel, channel))).collect() };
    let aim = Aim { towards: &reference.texts[..2], away_from: &reference.texts[2..], away_weight: 0.4 };

    for choice in DeviceChoice::available() {
        let device = choice.open().unwrap();
        let tower = load_tower(TextTower::new(config, &device), "text_model", &files.weights).unwrap();
        let text_error = relative_error(&to_vec(tower.embed(&reference.ids[0])), &reference.first_text_embedding);

        let verdict = Siglip::load(&files, &aim, &device).unwrap().judge(&image);
        let gradient: Vec<_> =
            verdict.gradient.pixels.into_flattened().into_iter().step_by(reference.gradient_stride).collect();
        let errors =
            [text_error, (verdict.loss - reference.loss).abs(), relative_error(&gradient, &reference.gradient)];
        println!("{model} on {choice}: text, loss and gradient errors {errors:?}");
        assert!(errors.iter().all(|&error| error < TOLERANCE), "{choice}: {errors:?}");
    }
}

#[test]
fn a_tiny_model_matches_transformers() {
    check(&fixture("tiny-siglip"), "tiny-siglip.json");
}

#[test]
#[ignore = "downloads 813 MB"]
fn the_real_model_matches_transformers() {
    check(DEFAULT_GUIDE, "siglip-base.json");
}

#[test]
fn a_broken_folder_is_named_and_nothing_is_downloaded() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().to_str().unwrap();
    let load = || {
        let aim = Aim { towards: &["a house".into()], away_from: &[], away_weight: 0.0 };
        let files = ModelFiles::fetch(model, &mut |_| panic!("a download began"))?;
        Siglip::load(&files, &aim, &DeviceChoice::Cpu.open().unwrap()).map(drop)
    };
    assert!(matches!(load(), Err(Error::Missing(path)) if path.ends_with("config.json")));

    std::fs::write(folder.path().join("config.json"), r#"{"model_type": "clip"}"#).unwrap();
    assert!(load().unwrap_err().to_string().contains("a clip model"));

    for file in ["config.json", "tokenizer.json"] {
        std::fs::copy(fixture(&format!("tiny-siglip/{file}")), folder.path().join(file)).unwrap();
    }
    std::fs::write(folder.path().join("model.safetensors"), "cut short").unwrap();
    assert!(matches!(load(), Err(Error::Unusable { path, .. }) if path.ends_with("model.safetensors")));
}
