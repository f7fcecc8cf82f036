//! SigLIP and CLIP against values that the scripts in `tests/fixtures` took from transformers.

use std::path::Path;

use burn::tensor::{Device, Tensor};
use serde::Deserialize;

use super::config::DualEncoderConfig;
use super::source::read_json;
use super::stack::{Backdrop, EncoderEngine};
use super::tokeniser::Tokeniser;
use super::transformer::Encoder;
use super::*;
use crate::nn::{DeviceChoice, Engine, floats, indexes, relative_error, to_vec};

/// The most error in a text's embedding (relative), the loss (absolute) and the gradient (relative), for each precision.
struct Limits {
    exact: [f32; 3],
    half: [f32; 3],
    bytes: [f32; 3],
}

/// Measured: 5e-7, 2e-7 and 2e-6 when exact; 3e-7, 9e-5 and 1.3e-3 in half precision; 0.014, 0.005 and 0.027 in bytes.
/// Sums of `f32` get a factor of ten, as their order differs between backends and processors. Rounding the weights is
/// nearly the same everywhere, and gets two or three.
const TINY: Limits = Limits { exact: [4e-6, 2e-6, 2e-5], half: [4e-6, 3e-4, 4e-3], bytes: [0.03, 0.01, 0.05] };
/// Twelve layers amplify every rounding. Measured: 9e-7, 1e-7 and 2e-4; 7e-7, 2e-6 and 0.03; 0.03, 0.0015 and 0.42.
/// A wrong detail puts the exact gradient out by 1e-2 or more, and an unrelated gradient is out by 1.4.
const REAL: Limits = Limits { exact: [1e-5, 2e-6, 1e-3], half: [1e-5, 1e-4, 0.05], bytes: [0.06, 0.005, 0.55] };

#[derive(Deserialize)]
struct TransformersValues {
    texts: Vec<String>,
    ids: Vec<Vec<usize>>,
    first_text_embedding: Vec<f32>,
    image_side: usize,
    loss: f32,
    gradient_stride: usize,
    gradient: Vec<f32>,
}

pub fn fixture(name: &str) -> String {
    format!("{}/../../tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// The scripts' stand-in for a picture.
pub fn pattern<const D: usize>(shape: [usize; D], device: &Device) -> Tensor<D> {
    floats((0..shape.iter().product()).map(|index: usize| (index * 37 % 101) as f32 / 100.0).collect(), shape, device)
}

fn on_cpu(engine: Engine, is_exact: bool) -> GuideSetup {
    GuideSetup { device: Device::flex(), engine, is_exact }
}

fn load_dual_encoder(model: &str, setup: &GuideSetup) -> Result<(ImageEncoder, TextEncoder), Error> {
    GuideModel::load_dual_encoder(ModelSource::new(model, &mut |_| ()), setup)
}

fn check(model: &str, reference: &str, limits: &Limits) {
    let reference: TransformersValues = read_json(Path::new(&fixture(reference))).unwrap();
    let quiet = &mut |_: &DownloadProgress| ();
    let mut source = ModelSource::new(model, quiet);
    let config = DualEncoderConfig::read(&source.any(&["config.json"]).unwrap()).unwrap();
    let tokeniser = Tokeniser::fetch(&mut source, "", &config.text.unwrap()).unwrap();
    assert_eq!(Vec::from_iter(reference.texts.iter().map(|text| tokeniser.encode(text).unwrap().ids)), reference.ids);

    let devices = DeviceChoice::available().into_iter().map(|choice| choice.open().unwrap());
    let setups =
        devices.map(|device| (GuideSetup { device, engine: Engine::Tensors, is_exact: true }, limits.exact)).chain([
            (on_cpu(Engine::Tensors, false), limits.half),
            (on_cpu(Engine::Fused, true), limits.exact),
            (on_cpu(Engine::Fused, false), limits.bytes),
        ]);
    for (setup, limits) in setups {
        let (image_encoder, text_encoder) = load_dual_encoder(model, &setup).unwrap();
        let embeddings = text_encoder.embed(&reference.texts).unwrap();
        let text_error = relative_error(&embeddings[0].0, &Embedding::unit(reference.first_text_embedding.clone()).0);

        let target = Embedding::mean(&embeddings[..2]).away_from(&Embedding::mean(&embeddings[2..]), 0.4);
        let picture = pattern([1, reference.image_side, reference.image_side, 3], &setup.device).permute([0, 3, 1, 2]);
        let GuidanceOutput { losses, gradient } =
            image_encoder.towards(&target).evaluate(picture, &mut GuidanceOptions::full());
        let gradient =
            Vec::from_iter(to_vec(gradient.permute([0, 2, 3, 1])).into_iter().step_by(reference.gradient_stride));
        let errors =
            [text_error, (to_vec(losses)[0] - reference.loss).abs(), relative_error(&gradient, &reference.gradient)];
        println!("{model}, {setup:?}: text, loss and gradient errors {errors:?}");
        assert!(errors.iter().zip(limits).all(|(&error, limit)| error < limit), "{setup:?}: {errors:?}");
    }
}

#[test]
fn the_engines_agree_on_scaled_gradients_for_some_patches_of_a_batch() {
    for (model, width, backdrop) in [("tiny-siglip", 16, false), ("tiny-siglip", 16, true), ("tiny-clip", 12, true)] {
        let target = Embedding::unit((0..width).map(|index| index as f32 - 6.0).collect());
        let gradient = |engine, flow, views: std::ops::Range<usize>| {
            let of_views =
                |channels| pattern([2, channels, 20, 20], &Device::flex()).narrow(0, views.start, views.len());
            let rngs = views.clone().map(|view| lancet_support::random::stream(0, "test", view)).collect();
            let mut options = GuidanceOptions {
                cover: Some(of_views(1)),
                patches: 0.6,
                backdrop,
                grain: 0.1,
                flow,
                rngs,
                ..GuidanceOptions::full()
            };
            let (image_encoder, _) = load_dual_encoder(&fixture(model), &on_cpu(engine, true)).unwrap();
            to_vec(image_encoder.towards(&target).evaluate(of_views(3), &mut options).gradient)
        };
        let flow = GradientScales { mlp: 0.5, attention: 0.2 };
        let scaled = gradient(Engine::Tensors, flow, 0..2);
        assert!(relative_error(&gradient(Engine::Fused, flow, 0..2), &scaled) < TINY.exact[2]);
        assert!(relative_error(&gradient(Engine::Fused, flow, 1..2), &scaled[1200..]) < TINY.exact[2]);
        let [tensors, fused] = [Engine::Tensors, Engine::Fused]
            .map(|engine| gradient(engine, GradientScales { attention: 0.0, ..flow }, 0..2));
        assert!(relative_error(&fused, &tensors) < TINY.exact[2]);
        assert!(relative_error(&gradient(Engine::Tensors, GradientScales::default(), 0..2), &scaled) > 0.05);
    }
}

#[test]
fn merged_tokens_count_for_their_patches_and_give_the_gradient_of_their_loss() {
    let config = VisionConfig { image_size: 32, patch_size: 4, ..tiny_vision() };
    let (image_encoder, target) = ImageEncoder::random(&config, 0, &on_cpu(Engine::Fused, true));
    let evaluate = |picture: Tensor<4>, shares: &[f32]| {
        let mut options = GuidanceOptions { tokens: TokenSchedule(shares.into()), ..GuidanceOptions::full() };
        let GuidanceOutput { losses, gradient } = image_encoder.towards(&target).evaluate(picture, &mut options);
        (to_vec(losses)[0], gradient)
    };
    let picture = pattern([1, 3, 32, 32], &Device::flex());
    let (whole, _) = evaluate(picture.clone(), &[]);
    let (merged, gradient) = evaluate(picture.clone(), &[0.8, 0.4]);
    assert!(merged != whole && (merged - whole).abs() < 0.02, "{merged} and {whole}");

    let length = to_vec(gradient.clone().square().sum().sqrt())[0];
    let [ahead, behind] =
        [0.01, -0.01].map(|way| evaluate(picture.clone() + gradient.clone() * (way / length), &[0.8, 0.4]).0);
    let slope = (ahead - behind) / 0.02;
    assert!((slope / length - 1.0).abs() < 0.02, "{slope} and {length}");
}

#[test]
fn tokens_come_out_as_in_the_whole_picture_if_the_rest_of_it_is_the_backdrop() {
    let config = tiny_vision().encoder;
    let device = Device::flex();
    let encoder = Encoder::new(&config, false, &device);
    let whole = pattern([1, 6, config.hidden_size], &device);
    let [chosen, left_out] = [[4, 0, 3], [5, 1, 2]].map(|rows| indexes(rows, &device));
    for engine in [Engine::Tensors, Engine::Fused] {
        let stack = EncoderEngine::new(encoder.clone(), &on_cpu(engine, true));
        let expected = to_vec(stack.forward(whole.clone()).select(1, chosen.clone()));
        let error = |backdrop| {
            let tokens = whole.clone().select(1, chosen.clone()).autodiff().require_grad();
            let (output, _) =
                stack.forward_backward(tokens, backdrop, &GuidanceOptions::full(), |output| output.reshape([-1]));
            relative_error(&to_vec(output), &expected)
        };
        let backdrop = Backdrop { tokens: &|| whole.clone(), rows: left_out.clone().unsqueeze() };
        let [with, without] = [error(Some(backdrop)), error(None)];
        // Measured: 1.2e-7 and 0.30.
        assert!(with < 1e-6 && without > 0.1, "{engine:?}: {with} and {without}");
    }
}

fn tiny_vision() -> VisionConfig {
    DualEncoderConfig::read(Path::new(&fixture("tiny-siglip/config.json"))).unwrap().vision
}

#[test]
fn tiny_models_match_transformers() {
    check(&fixture("tiny-siglip"), "tiny-siglip.json", &TINY);
    check(&fixture("tiny-clip"), "tiny-clip.json", &TINY);
}

#[test]
#[ignore = "downloads 813 MB"]
fn the_real_model_matches_transformers() {
    check(DEFAULT_GUIDE, "siglip-base.json", &REAL);
}
