//! Arrays: pitched device memory that knows its shape and the format of its elements.

use std::sync::Arc;

use super::error::require;
use super::{Allocation, MemoryError, PITCH_ALIGNMENT, Position, Strided, wait_for_users};
use crate::device::MemoryKind;
use crate::handle::{Kind, RawHandle, Resource};
use crate::operation::Extent;
use crate::{Address, Context, Result, resource};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChannelKind {
    Signed,
    Unsigned,
    Float,
}

/// An element: one, two or four channels, all alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    kind: ChannelKind,
    channel_bytes: u8,
    channels: u8,
}

impl Format {
    pub fn new(kind: ChannelKind, channel_bits: u32, channels: u32) -> Result<Self, MemoryError> {
        require(matches!(channels, 1 | 2 | 4), "an element has 1, 2 or 4 channels")?;
        require(
            matches!(channel_bits, 16 | 32) || channel_bits == 8 && kind != ChannelKind::Float,
            "a channel has 16 or 32 bits, or 8 if it is an integer",
        )?;
        Ok(Self { kind, channel_bytes: (channel_bits / 8) as u8, channels: channels as u8 })
    }

    pub fn kind(self) -> ChannelKind {
        self.kind
    }

    pub fn channel_bits(self) -> u32 {
        u32::from(self.channel_bytes) * 8
    }

    pub fn channels(self) -> u32 {
        self.channels.into()
    }

    pub fn element_bytes(self) -> usize {
        usize::from(self.channel_bytes * self.channels)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ArrayFlags {
    /// The depth counts layers, which are never filtered together.
    pub layered: bool,
    pub surface: bool,
    /// The depth counts faces, six for each layer.
    pub cubemap: bool,
    pub gather: bool,
}

/// Sizes count elements, and one that the array lacks is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArrayLayout {
    pub format: Format,
    pub width: usize,
    pub height: usize,
    pub depth: usize,
    pub flags: ArrayFlags,
}

impl ArrayLayout {
    /// The largest width of a 1-D array, and the largest width and height of others.
    pub const MAX_SIDE: usize = 16384;
    /// The largest depth, or number of layers.
    pub const MAX_DEPTH: usize = 8192;

    fn validate(&self) -> Result<(), MemoryError> {
        let Self { width, height, depth, flags, .. } = *self;
        require(width != 0, "an array has a width")?;
        require(
            width.max(height) <= Self::MAX_SIDE && depth <= Self::MAX_DEPTH,
            "the array is larger than the device's limit for textures",
        )?;
        require(height != 0 || depth == 0 || flags.layered, "a 3-D array has a height")?;
        require(!flags.layered || depth != 0, "a layered array has a layer")?;
        require(
            !flags.gather || height != 0 && depth == 0,
            "only a 2-D array can be gathered from",
        )?;
        let whole_cubes = if flags.layered { depth.is_multiple_of(6) } else { depth == 6 };
        require(!flags.cubemap || width == height && whole_cubes, "a cube has six square faces")
    }

    fn has_layers(&self) -> bool {
        self.flags.layered || self.flags.cubemap
    }

    fn at_level(&self, level: u32) -> Self {
        let shrink = |size: usize| (size >> level).max(size.min(1));
        let depth = if self.has_layers() { self.depth } else { shrink(self.depth) };
        Self { width: shrink(self.width), height: shrink(self.height), depth, ..*self }
    }

    /// The whole array as a box of bytes.
    pub fn extent(&self) -> Extent {
        let width = self.width * self.format.element_bytes();
        Extent { width, height: self.height.max(1), depth: self.depth.max(1) }
    }

    /// Bytes from one row to the next.
    pub fn pitch(&self) -> usize {
        self.extent().width.next_multiple_of(PITCH_ALIGNMENT)
    }

    /// Bytes from one slice, layer or face to the next.
    pub fn slice_pitch(&self) -> usize {
        self.pitch() * self.extent().height
    }

    fn size(&self) -> usize {
        self.slice_pitch() * self.extent().depth
    }
}

pub struct Array {
    handle: RawHandle,
    layout: ArrayLayout,
    /// The levels of a mipmapped array share one.
    allocation: Arc<Allocation>,
    address: Address,
    is_level: bool,
}

resource!(Array, Kind::Array);

impl Array {
    pub fn create(context: &'static Context, layout: ArrayLayout) -> Result<Arc<Self>> {
        layout.validate()?;
        let allocation = Allocation::new(context, MemoryKind::Device, layout.size())?;
        let (address, is_level) = (allocation.address(), false);
        Ok(Self::table().insert_with(|handle| Self {
            handle,
            layout,
            allocation,
            address,
            is_level,
        }))
    }

    /// Waits for the device, and ends the handle's life. A mipmap's level lives as long as the mipmap.
    pub fn destroy(handle: RawHandle) -> Result<()> {
        let array = Self::table().get(handle)?;
        if !array.is_level {
            Self::table().remove(handle)?;
        }
        wait_for_users(&array.allocation)
    }

    pub(super) fn destroy_all(context: &Context) {
        for (handle, array) in Self::table().entries() {
            if array.context() == context {
                Self::table().remove(handle).ok();
            }
        }
        for (handle, mipmap) in MipmappedArray::table().entries() {
            if mipmap.levels[0].context() == context {
                MipmappedArray::table().remove(handle).ok();
            }
        }
    }

    pub fn handle(&self) -> RawHandle {
        self.handle
    }

    pub fn layout(&self) -> &ArrayLayout {
        &self.layout
    }

    pub fn context(&self) -> &'static Context {
        self.allocation.context()
    }

    /// The first element.
    pub fn address(&self) -> Address {
        self.address
    }

    /// The array as linear memory, provided that it holds the box.
    pub(super) fn rows_for(&self, at: Position, extent: Extent) -> Result<Strided, MemoryError> {
        let whole = self.layout.extent();
        let fits = |start: usize, len, size| start.checked_add(len).is_some_and(|end| end <= size);
        require(
            fits(at.x, extent.width, whole.width)
                && fits(at.y, extent.height, whole.height)
                && fits(at.z, extent.depth, whole.depth),
            "the box is not inside the array",
        )?;
        Ok(Strided { address: self.address, pitch: self.layout.pitch(), rows: whole.height })
    }
}

pub struct MipmappedArray {
    handle: RawHandle,
    levels: Vec<Arc<Array>>,
}

resource!(MipmappedArray, Kind::MipmappedArray);

impl MipmappedArray {
    /// Each level is half the size of the one before. Asking for none gives one.
    pub fn create(context: &'static Context, top: ArrayLayout, levels: u32) -> Result<Arc<Self>> {
        top.validate()?;
        let longest = top.width.max(top.height).max(if top.has_layers() { 0 } else { top.depth });
        require(levels <= longest.ilog2() + 1, "the array is too small for so many levels")?;
        let layouts = || (0..levels.max(1)).map(|level| top.at_level(level));
        let size = layouts().map(|layout| layout.size()).sum();
        let allocation = Allocation::new(context, MemoryKind::Device, size)?;
        let mut next = allocation.address();
        let levels = layouts().map(|layout| {
            let (allocation, address) = (allocation.clone(), next);
            next += layout.size();
            Array::table().insert_with(|handle| Array {
                handle,
                layout,
                allocation,
                address,
                is_level: true,
            })
        });
        let levels = levels.collect();
        Ok(Self::table().insert_with(|handle| Self { handle, levels }))
    }

    /// Waits for the device, and ends the life of the handle and of those of its levels.
    pub fn destroy(handle: RawHandle) -> Result<()> {
        let mipmap = Self::table().remove(handle)?;
        for level in &mipmap.levels {
            Array::table().remove(level.handle)?;
        }
        wait_for_users(&mipmap.levels[0].allocation)
    }

    pub fn handle(&self) -> RawHandle {
        self.handle
    }

    /// Never empty, and largest first.
    pub fn levels(&self) -> &[Arc<Array>] {
        &self.levels
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sizes_at_level_3(layered: bool) -> [usize; 3] {
        let format = Format::new(ChannelKind::Float, 32, 1).unwrap();
        let flags = ArrayFlags { layered, ..Default::default() };
        let level = ArrayLayout { format, width: 100, height: 5, depth: 20, flags }.at_level(3);
        [level.width, level.height, level.depth]
    }

    #[test]
    fn levels_halve_every_size_but_the_layers() {
        assert_eq!(sizes_at_level_3(false), [12, 1, 2]);
        assert_eq!(sizes_at_level_3(true), [12, 1, 20]);
    }
}
