//! The fused network and its cache, against burn's.

use lancet_parts::Token;
use lancet_support::random;
use rand::RngExt;

use super::*;
use crate::layout::WindowSpec;
use crate::layout::any_order::context::Conditioning;
use crate::layout::any_order::lattice::{MotifPlace, UNKNOWN};
use crate::nn::{DeviceChoice, relative_error, to_vec};

/// The error is 4e-7.
const TOLERANCE: f32 = 1e-5;

/// No width is a multiple of a vector's.
const CONFIG: LayoutConfig = LayoutConfig {
    share: 0.5,
    embedding: 3,
    hidden: 21,
    batch: 1,
    rate: 0.0,
    dropout: 0.0,
    decay: 0.0,
    splices: 0.0,
    grafts: 0.0,
    temperature: 1.0,
    min_p: 0.0,
};

/// Every place of two layers, in a part that has every third row still to draw.
fn contexts() -> Vec<ContextFeatures> {
    let spec = &WindowSpec { size: [7, 12, 2], ..WindowSpec::usual() };
    let conditioning = Conditioning { spec, head: spec.head, style: 2, is_tuned: true };
    let read = |[x, y, z]: [usize; 3]| if y % 3 == 0 { UNKNOWN } else { ((5 * x + 7 * y + z) % Token::COUNT) as u8 };
    let places = (0..2).flat_map(|layer| MotifPlace::all(spec.size, layer, 1));
    places.map(|place| conditioning.context(place, read)).collect()
}

/// A fused network with random weights from `device`, and the logits that burn gives for [`contexts`].
fn fused_and_expected(device: &Device) -> (FusedLayout, Vec<f32>) {
    let mut rng = random::stream(0, "test", 0);
    let network = LayoutNetwork::new(&CONFIG, &mut rng, device);
    let motifs = Vec::from_iter((0..50).map(|_| [0; 4].map(|_| rng.random_range(0..Token::COUNT as u8))));
    (FusedLayout::new(&network, &motifs), to_vec(network.logits(&contexts(), &network.keys(&motifs), None)))
}

#[test]
fn the_fused_network_gives_the_logits_of_the_tensors_of_any_device() {
    for choice in DeviceChoice::available() {
        let (fused, expected) = fused_and_expected(&choice.open().unwrap());
        let error = relative_error(&fused.logits(&contexts()).to_vec(), &expected);
        assert!(error < TOLERANCE, "{choice}: {error}");
    }
}

#[test]
fn the_cache_answers_in_order_and_works_each_context_out_once() {
    let (fused, expected) = fused_and_expected(&Device::flex());
    let contexts = contexts();
    let mut cache = LogitCache::new(&fused);
    assert!(cache.logits(&[]).is_empty());
    cache.logits(&contexts[5..9]);
    for _ in 0..2 {
        let error = relative_error(&cache.logits(&contexts.repeat(2)).concat(), &expected.repeat(2));
        assert!(error < TOLERANCE, "{error}");
        assert_eq!(cache.contexts_computed(), contexts.len());
    }
}
