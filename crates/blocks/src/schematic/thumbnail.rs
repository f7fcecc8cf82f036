//! A blueprint's picture of itself, in the form that Litematica stores.

use std::io::Cursor;

use png::{Decoder, Limits, Transformations};

/// Axiom's are 96 pixels square.
const LONGEST_SIDE: usize = 512;
/// Of the file, and of the decoder's memory.
pub const MOST_BYTES: usize = 4 * LONGEST_SIDE * LONGEST_SIDE;

/// Alpha, red, green and blue for each pixel of a square, in whose middle the picture lies. `None` if it is damaged.
pub fn from_png(file: &[u8]) -> Option<Vec<u8>> {
    let mut decoder = Decoder::new_with_limits(Cursor::new(file), Limits { bytes: MOST_BYTES });
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().ok()?;
    let [width, height] = [reader.info().width, reader.info().height].map(|pixels| pixels as usize);
    let side = Some(width.max(height)).filter(|&side| side <= LONGEST_SIDE)?;
    let mut samples = vec![0; reader.output_buffer_size()?];
    let channels = reader.next_frame(&mut samples).ok()?.color_type.samples();

    let mut square = vec![[0; 4]; side * side];
    let corner = (side - height) / 2 * side + (side - width) / 2;
    for (index, pixel) in samples.chunks_exact(channels).enumerate() {
        square[corner + index / width * side + index % width] = match *pixel {
            [grey] => [u8::MAX, grey, grey, grey],
            [grey, alpha] => [alpha, grey, grey, grey],
            [red, green, blue] => [u8::MAX, red, green, blue],
            [red, green, blue, alpha] => [alpha, red, green, blue],
            _ => return None,
        };
    }
    Some(square.into_flattened())
}
