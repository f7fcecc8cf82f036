//! Adam (Kingma and Ba, 2015).
//!
//! It is our own for two reasons: dreams need the damping below, and burn keys its optimisers'
//! state by random parameter ids, which a resumed run no longer has.

use burn::module::{Module, ModuleMapper, Param};
use burn::tensor::{Gradients, Tensor};

use super::{Checkpoint, CheckpointError, to_vec};

#[derive(Clone, Copy)]
pub struct AdamSettings {
    pub betas: [f32; 2],
    pub epsilon: f32,
    /// Adds this much of a tensor's mean second moment to each element's own, so that elements
    /// which seldom get a gradient take no huge steps when they do.
    pub damping: f32,
    /// Weight decay, decoupled from the gradient (Loshchilov and Hutter, 2019).
    pub decay: f32,
}

impl AdamSettings {
    pub const USUAL: Self = Self { betas: [0.9, 0.999], epsilon: 1e-8, damping: 0.0, decay: 0.0 };
}

pub struct Adam {
    settings: AdamSettings,
    /// The first and second moments of each parameter, flattened, in the order they are visited.
    moments: Vec<[Tensor<1>; 2]>,
}

impl Adam {
    pub fn new(settings: AdamSettings, module: &impl Module) -> Self {
        let zeros = |values: &Tensor<1>| [(); 2].map(|()| values.zeros_like());
        let moments = super::checkpoint::parameters(module).iter().map(|(_, _, values)| zeros(values)).collect();
        Self { settings, moments }
    }

    /// Takes update number `step`, counted from 0, down the gradient of `loss`.
    pub fn descend<M: Module>(&mut self, module: &mut M, loss: Tensor<1>, step: usize, rate: f32) {
        self.apply(module, loss.backward(), step, rate);
    }

    /// Takes update number `step` down the `gradients`.
    pub fn apply<M: Module>(&mut self, module: &mut M, gradients: Gradients, step: usize, rate: f32) {
        let mut update = Update { settings: self.settings, moments: self.moments.iter_mut(), gradients, step, rate };
        *module = module.clone().map(&mut update);
    }

    pub fn save(&self, name: &str, checkpoint: &mut Checkpoint) {
        for (index, moment) in self.moments.iter().flatten().enumerate() {
            checkpoint.put(format!("{name}.{index}"), moment.dims().into(), &to_vec(moment.clone()));
        }
    }

    pub fn restore(&mut self, name: &str, checkpoint: &Checkpoint) -> Result<(), CheckpointError> {
        for (index, moment) in self.moments.iter_mut().flatten().enumerate() {
            *moment = checkpoint.get_like(&format!("{name}.{index}"), moment)?;
        }
        Ok(())
    }
}

struct Update<'a> {
    settings: AdamSettings,
    moments: std::slice::IterMut<'a, [Tensor<1>; 2]>,
    gradients: Gradients,
    step: usize,
    rate: f32,
}

impl ModuleMapper for Update<'_> {
    fn map_float<const D: usize>(&mut self, param: Param<Tensor<D>>) -> Param<Tensor<D>> {
        let (Some([first, second]), Some(gradient)) =
            (self.moments.next(), param.val().grad_remove(&mut self.gradients))
        else {
            return param;
        };
        let AdamSettings { betas: [beta1, beta2], epsilon, damping, decay } = self.settings;
        let gradient: Tensor<1> = gradient.reshape([-1]);
        // Without the tiny constant, the moment of a unit that gets no gradient would decay into slow, subnormal
        // numbers.
        *first = first.clone() * beta1 + gradient.clone() * (1.0 - beta1) + 1e-30;
        *second = second.clone() * beta2 + gradient.square() * (1.0 - beta2);

        let [bias1, bias2] = [beta1, beta2].map(|beta| 1.0 - beta.powf((self.step + 1) as f32));
        let variance = (second.clone() + second.clone().mean() * damping) / bias2;
        let change = first.clone() * (self.rate / bias1) / (variance.sqrt() + epsilon);
        param.map(|value| {
            let shape = value.dims();
            (value.inner() * (1.0 - self.rate * decay) - change.reshape(shape)).autodiff().require_grad()
        })
    }
}

#[cfg(test)]
mod tests {
    use burn::nn::Linear;
    use burn::tensor::Device;

    use super::*;
    use crate::nn::{floats, relative_error};

    fn after(steps: usize, settings: AdamSettings) -> Vec<f32> {
        let weight = Param::from_tensor(floats(vec![3.0, -0.03], [1, 2], &Device::flex().autodiff()));
        let mut module = Linear { weight, bias: None };
        let mut adam = Adam::new(settings, &module);
        for step in 0..steps {
            let loss = module.weight.val().square().sum();
            adam.descend(&mut module, loss, step, 0.1);
        }
        to_vec(module.weight.val())
    }

    #[test]
    fn the_first_step_is_the_rate_whatever_the_gradient() {
        assert!(relative_error(&after(1, AdamSettings::USUAL), &[2.9, 0.07]) < 1e-5);
    }

    #[test]
    fn damping_holds_back_small_gradients() {
        let moved = after(1, AdamSettings { damping: 1.0, ..AdamSettings::USUAL });
        assert!(relative_error(&moved, &[3.0 - 0.1 / 1.5f32.sqrt(), -0.03 + 0.001 * 2f32.sqrt()]) < 1e-5);
    }

    #[test]
    fn it_finds_the_minimum() {
        assert!(after(300, AdamSettings::USUAL).iter().all(|value| value.abs() < 1e-3));
    }
}
