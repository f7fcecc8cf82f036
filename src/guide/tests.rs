//! Our SigLIP against values that `tests/fixtures/make_siglip.py` took from transformers.

use std::path::Path;

use serde::Deserialize;

use super::fused::Precision;
use super::text::token_ids;
use super::*;
use crate::learn::{DeviceChoice, relative_error};

/// Sums of `f32` in another order put the real model's gradient out by about 1e-4; a wrong detail, by 1e-2 or more.
const TOLERANCE: f32 = 1e-3;
/// For the text, the loss and the gradient, with weights in bytes. An unrelated gradient is out by 1.4.
const ROUNDED: [f32; 3] = [0.1, 0.02, 0.7];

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

    let fused = [Precision::Single, Precision::Bytes].map(|precision| (DeviceChoice::Cpu, Engine::Fused(precision)));
    for (choice, engine) in DeviceChoice::available().into_iter().map(|choice| (choice, Engine::Tensors)).chain(fused) {
        let device = choice.open().unwrap();
        let read = Reader::load(&files, engine, &device).unwrap().read(&texts).unwrap();
        let text_error = relative_error(&read[0].0, &Embedding::unit(reference.first_text_embedding.clone()).0);

        let target = Embedding::mean(&read[..2]).away_from(&Embedding::mean(&read[2..]), 0.4);
        let verdict = Siglip::load(&files, engine, &device).unwrap().judge(&image, &target, Glance::full());
        let gradient: Vec<_> =
            verdict.gradient.pixels.into_flattened().into_iter().step_by(reference.gradient_stride).collect();
        let errors =
            [text_error, (verdict.loss - reference.loss).abs(), relative_error(&gradient, &reference.gradient)];
        println!("{model} on {choice}, {engine:?}: text, loss and gradient errors {errors:?}");
        let limits = if engine == Engine::Fused(Precision::Bytes) { ROUNDED } else { [TOLERANCE; 3] };
        assert!(errors.iter().zip(limits).all(|(&error, limit)| error < limit), "{choice}, {engine:?}: {errors:?}");
    }
}

#[test]
fn the_engines_agree_on_a_throttled_glance() {
    let files = ModelFiles::fetch(&fixture("tiny-siglip"), &mut |_| ()).unwrap();
    let image = Image { side: 20, pixels: (0..400).map(|pixel| [(pixel % 7) as f32 / 7.0, 0.5, 0.1]).collect() };
    let target = Embedding::unit((0..16).map(|index| index as f32 - 6.0).collect());
    let gradient = |engine, flow| {
        let guide = Siglip::load(&files, engine, &DeviceChoice::Cpu.open().unwrap()).unwrap();
        let glance = Glance { patches: 0.6, grain: 0.1, flow, ..Glance::full() };
        guide.judge(&image, &target, glance).gradient.pixels.into_flattened()
    };
    let flow = Flow { mlp: 0.5, attention: 0.2 };
    let throttled = gradient(Engine::Tensors, flow);
    assert!(relative_error(&gradient(Engine::Fused(Precision::Single), flow), &throttled) < TOLERANCE);
    assert!(relative_error(&gradient(Engine::Tensors, Flow::default()), &throttled) > 0.05);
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
        let files = ModelFiles::fetch(model, &mut |_| panic!("a download began"))?;
        Siglip::load(&files, Engine::Tensors, &DeviceChoice::Cpu.open().unwrap()).map(drop)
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
