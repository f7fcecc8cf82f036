//! Filling a network from a checkpoint of PyTorch's, or with seeded noise.

use std::path::Path;

use burn::module::{Module, ModuleMapper, Param};
use burn::store::burn_pack::Tensor as StoredTensor;
use burn::store::{
    FloatCastAdapter, ModuleAdapter, ModuleContext, ModuleSnapshot, PyTorchToBurnAdapter, SafetensorsStore, bridge,
};
use burn::tensor::{DType, Device, Tensor, TensorData};
use lancet_support::random::Rng;

use super::Error;
use super::fused::Matrix;
use crate::nn::layers;

/// How the names in a checkpoint map to the fields of one network.
pub struct KeyMapping<'a> {
    /// Patterns, each with its replacement, in the order that they are applied.
    pub renamed: &'a [(&'a str, &'a str)],
    /// Prefixes, after renaming, of the tensors that belong to another network.
    pub foreign: &'a [&'a str],
}

/// A leftover tensor is an error, like a missing one: either means that the network is not the one that was trained.
pub fn load<M: Module>(mut network: M, file: &Path, mapping: &KeyMapping, dtype: DType) -> Result<M, Error> {
    let store = SafetensorsStore::from_file(file)
        .with_from_adapter(FromPyTorch.chain(FloatCastAdapter::to(dtype)))
        .allow_partial(true);
    let mut store = mapping.renamed.iter().fold(store, |store, &(from, to)| store.with_key_remapping(from, to));
    let outcome = network.load_from(&mut store).map_err(|fault| {
        let words = fault.to_string();
        Error::damaged(file, String::from_iter(words.trim().chars().take_while(|&c| c != '\n').take(200)))
    })?;
    if let Some((name, _)) = outcome.missing.first() {
        return Err(Error::unsupported(file, format!("it lacks the tensor {name}, which its configuration calls for")));
    }
    let is_foreign = |name: &str| mapping.foreign.iter().any(|start| name.starts_with(start));
    match outcome.unused.iter().find(|name| !is_foreign(name)) {
        Some(name) => Err(Error::unsupported(file, format!("its tensor {name} has no place in the network"))),
        None => Ok(network),
    }
}

/// burn's adapter, but for linear layers in `f32`. It transposes those a value at a time, which is most of loading a guide.
#[derive(Clone)]
struct FromPyTorch;

impl ModuleAdapter for FromPyTorch {
    fn adapt(&self, tensor: StoredTensor, context: ModuleContext<'_>) -> StoredTensor {
        let (Some("Struct:Linear"), DType::F32, &[outputs @ (1..), inputs @ (1..)]) =
            (context.module_type(), tensor.dtype, &tensor.shape[..])
        else {
            return PyTorchToBurnAdapter.adapt(tensor, context);
        };
        let name = tensor.name.clone();
        bridge::map_data(tensor, name, DType::F32, [inputs, outputs].into(), move |data| {
            let weights = Matrix::new(&bytemuck::pod_collect_to_vec(data.as_bytes()), inputs);
            TensorData::new(weights.transposed().to_vec(), [inputs, outputs])
        })
    }

    fn get_alternative_param_name(&self, name: &str, container: &str) -> Option<String> {
        PyTorchToBurnAdapter.get_alternative_param_name(name, container)
    }

    fn clone_box(&self) -> Box<dyn ModuleAdapter> {
        Box::new(Self)
    }
}

/// Casts each parameter.
pub struct Cast(pub DType);

impl ModuleMapper for Cast {
    fn map_float<const D: usize>(&mut self, param: Param<Tensor<D>>) -> Param<Tensor<D>> {
        param.map(|values| values.cast(self.0))
    }
}

/// Replaces each parameter by seeded values that keep activations near unit size.
pub struct RandomWeights {
    pub rng: Rng,
    pub device: Device,
}

impl ModuleMapper for RandomWeights {
    fn map_float<const D: usize>(&mut self, param: Param<Tensor<D>>) -> Param<Tensor<D>> {
        let shape: [usize; D] = param.lazy_shape().dims();
        let bound = if D == 1 { 1.0 } else { (3.0 / shape[0] as f32).sqrt() };
        Param::from_tensor(layers::uniform(shape, bound, &mut self.rng, &self.device))
    }
}
