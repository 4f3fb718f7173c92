//! The memory behind a texture, checked and reduced to one form: levels of rows of elements.

use std::ops::Range;

use super::TextureError;
use crate::handle::{RawHandle, Resource};
use crate::memory::{
    Array, ArrayLayout, Format, MemoryError, MipmappedArray, PITCH_ALIGNMENT, Span,
};
use crate::{Address, Result};

/// Linear and pitched memory must start, and its rows must start, at multiples of this.
pub const ALIGNMENT: usize = PITCH_ALIGNMENT;

const MAX_LINEAR_BYTES: usize = i32::MAX as usize;

/// Device code counts the words of a slice in an `int`.
const MAX_SLICE_BYTES: usize = 4 << 31;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Array(RawHandle),
    Mipmap(RawHandle),
    Linear { address: Address, format: Format, bytes: usize },
    Pitched { address: Address, format: Format, width: usize, height: usize, pitch: usize },
}

/// Part of an array, perhaps in another format. In each range, a last of zero means to the end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct View {
    pub format: Option<Format>,
    /// Only remembered, as in AMD's runtime.
    pub size: [usize; 3],
    pub levels: [u32; 2],
    pub layers: [u32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shape {
    Buffer,
    Grid,
    Cube,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Level {
    pub address: Address,
    pub pitch: usize,
    /// Elements in a row, rows in a slice, and slices: depths, layers or faces.
    pub size: [usize; 3],
}

pub(super) struct Image {
    pub format: Format,
    pub shape: Shape,
    /// Never empty, and largest first.
    pub levels: Vec<Level>,
}

impl Source {
    /// Moves the start of linear or pitched memory back to an aligned address, and says how far.
    pub fn align_down(&mut self) -> usize {
        let (address, length, unit) = match self {
            Self::Array(_) | Self::Mipmap(_) => return 0,
            Self::Linear { address, bytes, .. } => (address, bytes, 1),
            Self::Pitched { address, format, width, .. } => {
                (address, width, format.element_bytes())
            }
        };
        let offset = *address % ALIGNMENT;
        *address -= offset;
        *length = length.saturating_add(offset / unit);
        offset
    }
}

impl Image {
    pub fn of(source: Source, view: Option<View>) -> Result<Self> {
        match source {
            Source::Array(handle) => {
                Ok(Self::of_arrays(&[Array::table().get(handle)?], view.unwrap_or_default())?)
            }
            Source::Mipmap(handle) => {
                let mipmap = MipmappedArray::table().get(handle)?;
                Ok(Self::of_arrays(mipmap.levels(), view.unwrap_or_default())?)
            }
            _ if view.is_some() => Err(TextureError::ViewOfLinear.into()),
            Source::Linear { address, format, bytes } => {
                let element = format.element_bytes();
                let width = within(bytes / element, MAX_LINEAR_BYTES / element)?;
                Self::of_memory(
                    format,
                    Shape::Buffer,
                    Level { address, pitch: 0, size: [width, 1, 1] },
                )
            }
            Source::Pitched { address, format, width, height, pitch } => {
                let limit = ArrayLayout::MAX_SIDE;
                let size = [
                    within(width, limit.min(pitch / format.element_bytes()))?,
                    within(height, limit)?,
                    1,
                ];
                if pitch > MAX_LINEAR_BYTES.min(MAX_SLICE_BYTES / height) {
                    return Err(MemoryError::PitchTooLarge(pitch).into());
                }
                Self::of_memory(format, Shape::Grid, Level { address, pitch, size })
            }
        }
    }

    fn of_memory(format: Format, shape: Shape, level: Level) -> Result<Self> {
        let Level { address, pitch, size: [width, height, _] } = level;
        if let Some(value) = [address, pitch].into_iter().find(|value| value % ALIGNMENT != 0) {
            return Err(TextureError::Misaligned(value).into());
        }
        Span::at(address, pitch * (height - 1) + width * format.element_bytes())?;
        Ok(Self { format, shape, levels: vec![level] })
    }

    fn of_arrays(arrays: &[impl AsRef<Array>], view: View) -> Result<Self, TextureError> {
        let top = arrays[0].as_ref().layout();
        let format = view.format.unwrap_or(top.format);
        let (stored, viewed) = (top.format.element_bytes(), format.element_bytes());
        if stored != viewed {
            return Err(TextureError::ViewOfOtherSize { stored, viewed });
        }
        let faces = if top.flags.cubemap { 6 } else { 1 };
        let layers =
            top.flags.layered.then(|| select(view.layers, top.depth / faces)).transpose()?;
        let levels = arrays[select(view.levels, arrays.len())?].iter().map(|array| {
            let (array, layout) = (array.as_ref(), array.as_ref().layout());
            let slices = match &layers {
                Some(layers) => layers.start * faces..layers.end * faces,
                None => 0..layout.depth.max(1),
            };
            Level {
                address: array.address() + slices.start * layout.slice_pitch(),
                pitch: layout.pitch(),
                size: [layout.width, layout.height.max(1), slices.len()],
            }
        });
        let shape = if top.flags.cubemap { Shape::Cube } else { Shape::Grid };
        Ok(Self { format, shape, levels: levels.collect() })
    }
}

fn within(size: usize, limit: usize) -> Result<usize, TextureError> {
    if (1..=limit).contains(&size) { Ok(size) } else { Err(TextureError::BadSize { size, limit }) }
}

fn select([first, last]: [u32; 2], count: usize) -> Result<Range<usize>, TextureError> {
    let range = first as usize..if last == 0 { count } else { last as usize + 1 };
    if range.is_empty() || range.end > count {
        return Err(TextureError::ViewOutside { first, last, count });
    }
    Ok(range)
}
