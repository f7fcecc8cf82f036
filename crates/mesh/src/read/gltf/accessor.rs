//! Typed views of a glTF file's buffers: strided, sparse, normalised or not.

use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Root};

use super::buffers::Buffers;
use super::entry;
use crate::error::ModelFault;

pub struct Accessor<'a> {
    pub count: usize,
    /// Without these, an element is zero.
    dense: Option<Elements<'a>>,
    /// The indices, in rising order, of elements that are replaced, and their values.
    sparse: Option<(Elements<'a>, Elements<'a>)>,
    /// What a component is divided by, if it is a normalised integer.
    full: Option<f64>,
}

/// A run of them that is known to lie within its bytes.
struct Elements<'a> {
    bytes: &'a [u8],
    count: usize,
    stride: usize,
    component: ComponentType,
    width: usize,
}

impl<'a> Accessor<'a> {
    pub fn new(root: &Root, buffers: &'a Buffers, index: usize) -> Result<Self, ModelFault> {
        let accessor = entry(&root.accessors, index, "accessor")?;
        let damaged = |fault: &str| ModelFault::Malformed(format!("accessor {index} {fault}"));
        let (Valid(GenericComponentType(component)), Valid(shape)) = (accessor.component_type, accessor.type_) else {
            return Err(damaged("is of no known type"));
        };
        let elements = |view: usize, offset: u64, count: u64, component: ComponentType, width: usize| {
            let (bytes, stride) = buffers.view(view)?;
            let size = component.size() * width;
            let stride = stride.unwrap_or(size);
            let length = count.checked_sub(1).map_or(0, |last| u128::from(last) * stride as u128 + size as u128);
            let bytes = bytes.get(offset as usize..).filter(|bytes| bytes.len() as u128 >= length);
            let bytes = bytes.ok_or_else(|| damaged("counts more than its buffer holds"))?;
            Ok::<_, ModelFault>(Elements { bytes, count: count as usize, stride, component, width })
        };
        let width = shape.multiplicity();
        let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
        let dense = accessor.buffer_view.map(|view| elements(view.value(), offset, accessor.count.0, component, width));
        let sparse =
            accessor.sparse.as_ref().map(|json::accessor::sparse::Sparse { count, indices, values, .. }| {
                let Valid(IndexComponentType(integer)) = indices.component_type else {
                    return Err(damaged("has indices of no known type"));
                };
                Ok((
                    elements(indices.buffer_view.value(), indices.byte_offset.0, count.0, integer, 1)?,
                    elements(values.buffer_view.value(), values.byte_offset.0, count.0, component, width)?,
                ))
            });
        Ok(Self {
            count: accessor.count.0 as usize,
            dense: dense.transpose()?,
            sparse: sparse.transpose()?,
            full: full_scale(accessor),
        })
    }

    /// The first `N` components of an element, with zero for those that it lacks.
    pub fn get<const N: usize>(&self, index: usize) -> [f64; N] {
        let replaced = self.sparse.as_ref().and_then(|(indices, values)| Some(values.get(indices.search(index)?)));
        let raw = replaced.or_else(|| self.dense.as_ref().map(|dense| dense.get(index))).unwrap_or([0.0; N]);
        self.full.map_or(raw, |full| raw.map(|value| (value / full).max(-1.0)))
    }
}

/// What stands for 1, if the accessor's integers are normalised.
pub fn full_scale(accessor: &json::Accessor) -> Option<f64> {
    match accessor.component_type {
        _ if !accessor.normalized => None,
        Valid(GenericComponentType(ComponentType::I8)) => Some(i8::MAX.into()),
        Valid(GenericComponentType(ComponentType::U8)) => Some(u8::MAX.into()),
        Valid(GenericComponentType(ComponentType::I16)) => Some(i16::MAX.into()),
        Valid(GenericComponentType(ComponentType::U16)) => Some(u16::MAX.into()),
        _ => None,
    }
}

impl Elements<'_> {
    fn get<const N: usize>(&self, index: usize) -> [f64; N] {
        std::array::from_fn(|component| {
            if index >= self.count || component >= self.width {
                return 0.0;
            }
            let bytes = &self.bytes[index * self.stride + component * self.component.size()..];
            match self.component {
                ComponentType::I8 => bytes[0].cast_signed().into(),
                ComponentType::U8 => bytes[0].into(),
                ComponentType::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
                ComponentType::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
                ComponentType::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
                ComponentType::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            }
        })
    }

    /// Where `value` is, among scalars in rising order.
    fn search(&self, value: usize) -> Option<usize> {
        let mut range = 0..self.count;
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            match (self.get::<1>(middle)[0] as usize).cmp(&value) {
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Less => range.start = middle + 1,
                std::cmp::Ordering::Greater => range.end = middle,
            }
        }
        None
    }
}
