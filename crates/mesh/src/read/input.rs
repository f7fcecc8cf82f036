//! The bytes of a model, from a file or from memory.

use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use crate::error::ModelFault;
use crate::limit;
use crate::place::Crop;
use crate::progress::{OnProgress, StageProgress};

pub trait Stream: Read + Seek + Send + Sync {}
impl<T: Read + Seek + Send + Sync> Stream for T {}

/// Reports its progress as it is read. It is not buffered.
pub struct Input<'a> {
    stream: Box<dyn Stream>,
    position: u64,
    pub length: u64,
    /// Where the files that it refers to may lie.
    pub folder: Option<&'a Path>,
    /// A reader may leave out what lies outside it.
    pub crop: Option<Crop>,
    pub progress: OnProgress<'a>,
}

impl<'a> Input<'a> {
    pub fn new(stream: impl Stream + 'static, length: u64, folder: Option<&'a Path>, progress: OnProgress<'a>) -> Self {
        Self { stream: Box::new(stream), position: 0, length, folder, crop: None, progress }
    }

    /// All of it.
    pub fn bytes(&mut self) -> Result<Vec<u8>, ModelFault> {
        limit::check(limit::HELD_BYTES, self.length)?;
        let length = self.length;
        let mut bytes = Vec::with_capacity(length as usize);
        self.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// For a reader that must own it. No progress is then reported.
    pub fn into_stream(self) -> Box<dyn Stream> {
        self.stream
    }

    /// At most `count` bytes from its start, to which it then returns.
    pub fn head(&mut self, count: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        (&mut self.stream).take(count).read_to_end(&mut bytes)?;
        self.rewind()?;
        Ok(bytes)
    }
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        self.position += count as u64;
        (self.progress)(StageProgress { stage: "Reading", share: self.position as f32 / self.length as f32 });
        Ok(count)
    }
}

impl Seek for Input<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = self.stream.seek(to)?;
        Ok(self.position)
    }
}
