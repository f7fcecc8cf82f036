//! A glTF file's buffers, each loaded when it is first needed.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::json::Root;

use super::entry;
use crate::error::ModelFault;
use crate::limit;
use crate::read::folder;

pub struct Buffers<'a> {
    root: &'a Root,
    folder: Option<&'a Path>,
    /// A GLB's own.
    binary: Option<Cow<'a, [u8]>>,
    loaded: Vec<OnceCell<Vec<u8>>>,
    held_bytes: Cell<usize>,
}

impl<'a> Buffers<'a> {
    pub fn new(root: &'a Root, binary: Option<Cow<'a, [u8]>>, folder: Option<&'a Path>) -> Self {
        let held_bytes = Cell::new(binary.as_ref().map_or(0, |bytes| bytes.len()));
        Self { root, folder, binary, loaded: vec![OnceCell::new(); root.buffers.len()], held_bytes }
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub fn view(&self, index: usize) -> Result<(&[u8], Option<usize>), ModelFault> {
        let view = entry(&self.root.buffer_views, index, "buffer view")?;
        let buffer = self.buffer(view.buffer.value())?;
        let start = view.byte_offset.map_or(0, |offset| offset.0 as usize);
        let bytes = buffer.get(start..).and_then(|rest| rest.get(..view.byte_length.0 as usize));
        let bytes =
            bytes.ok_or_else(|| ModelFault::Malformed(format!("buffer {} is cut short", view.buffer.value())))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)))
    }

    fn buffer(&self, index: usize) -> Result<&[u8], ModelFault> {
        let Some(uri) = &entry(&self.root.buffers, index, "buffer")?.uri else {
            return self.binary.as_deref().ok_or(ModelFault::Truncated);
        };
        if let Some(bytes) = self.loaded[index].get() {
            return Ok(bytes);
        }
        let bytes = self.load(uri)?;
        self.held_bytes.set(self.held_bytes.get() + bytes.len());
        limit::check(limit::HELD_BYTES, self.held_bytes.get())?;
        Ok(self.loaded[index].get_or_init(|| bytes))
    }

    /// What `uri` holds, or the file in the model's folder that it names.
    pub fn load(&self, uri: &str) -> Result<Vec<u8>, ModelFault> {
        match uri.strip_prefix("data:") {
            Some(data) => {
                let encoded = data.split_once(',').map_or("", |(_, encoded)| encoded.trim_end_matches('='));
                STANDARD_NO_PAD.decode(encoded).map_err(|_| ModelFault::malformed("its embedded data is not Base64"))
            }
            None => folder::read(self.folder, &percent_encoding::percent_decode_str(uri).decode_utf8_lossy()),
        }
    }
}
