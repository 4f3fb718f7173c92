//! Writes the descriptor that `include/hip/detail/images/descriptor.h` declares.
//!
//! Every setting that cannot apply is resolved here, so that device code need not look for it.

use super::image::{Image, Level, Shape};
use super::{Addressing, Filter, Sampling};
use crate::memory::{ArrayLayout, ChannelKind, Format};

const LEVEL_SLOTS: usize = 16;
const LEVEL_WORDS: usize = 10;
const _: () = assert!(ArrayLayout::MAX_SIDE < 1 << LEVEL_SLOTS);

#[derive(Clone, Copy, PartialEq)]
enum Decoding {
    Integer,
    Single,
    Half,
    Normalized,
    Srgb,
}

impl Decoding {
    fn of(format: Format, sampling: &Sampling) -> Self {
        match (format.kind(), format.channel_bits()) {
            (ChannelKind::Float, 32) => Self::Single,
            (ChannelKind::Float, _) => Self::Half,
            (_, bits) if bits == 32 || !sampling.normalized_values => Self::Integer,
            (ChannelKind::Unsigned, 8) if sampling.srgb => Self::Srgb,
            _ => Self::Normalized,
        }
    }
}

pub(super) fn encode(image: &Image, requested: &Sampling) -> Vec<u8> {
    let Image { format, shape, ref levels } = *image;
    let decoding = Decoding::of(format, requested);
    let sampling = effective(*requested, shape, decoding);
    let last_level = levels.len() as u32 - 1;
    let limit = if sampling.highest_level > 0.0 { sampling.highest_level } else { f32::INFINITY };
    let highest_level = limit.min(last_level as f32);
    let lowest_level = sampling.lowest_level.max(0.0).min(highest_level);

    let is_signed = format.kind() == ChannelKind::Signed;
    let mut words = vec![format.element_bytes() as u32, format.channel_bits(), format.channels()];
    words.extend([is_signed.into(), decoding as u32]);
    words.extend(sampling.addressing.map(|mode| mode as u32));
    words.extend([sampling.filter as u32, sampling.level_filter as u32]);
    words.extend([sampling.level_bias, lowest_level, highest_level].map(f32::to_bits));
    words.push(last_level);
    words.extend(sampling.border.map(|value| match decoding {
        Decoding::Integer => value as i64 as u32,
        _ => value.to_bits(),
    }));
    let units = if sampling.normalized_coordinates { [1; 3] } else { levels[0].size };
    words.extend(levels.iter().flat_map(|level| encode_level(level, units)));
    words.resize(words.len() + (LEVEL_SLOTS - levels.len()) * LEVEL_WORDS, 0);
    if decoding == Decoding::Srgb {
        words.extend((0..=u8::MAX).map(|code| from_srgb(code).to_bits()));
    }
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

fn effective(mut sampling: Sampling, shape: Shape, decoding: Decoding) -> Sampling {
    if decoding == Decoding::Integer || shape == Shape::Buffer {
        (sampling.filter, sampling.level_filter) = (Filter::Point, Filter::Point);
    }
    sampling.normalized_coordinates |= shape == Shape::Cube;
    sampling.addressing = sampling.addressing.map(|mode| match (shape, mode) {
        (Shape::Buffer, _) | (Shape::Grid, Addressing::Border) => Addressing::Border,
        (Shape::Grid, _) if sampling.normalized_coordinates => mode,
        _ => Addressing::Clamp,
    });
    sampling
}

/// `units` is the size of the whole image in the program's coordinates.
fn encode_level(level: &Level, units: [usize; 3]) -> [u32; LEVEL_WORDS] {
    let [width, height, slices] = level.size.map(|size| size as u32);
    let [x, y, z] = [0, 1, 2].map(|axis| (level.size[axis] as f32 / units[axis] as f32).to_bits());
    let (low, high) = (level.address as u32, (level.address >> 32) as u32);
    [low, high, level.pitch as u32, width, height, slices, x, y, z, 0]
}

fn from_srgb(code: u8) -> f32 {
    let value = f64::from(code) / 255.0;
    (if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }) as f32
}
