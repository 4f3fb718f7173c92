//! Validates every kind of copy into one [`Copy3D`] and every kind of fill into one [`Fill`], and
//! decides whether the host waits for them.

use std::ops::Range;
use std::sync::Arc;

use super::allocation::Origin;
use super::error::require;
use super::{Allocation, Array, MAX_PITCH, MemoryError};
use crate::device::Access;
use crate::operation::{Copy3D, Extent, Fill, Region, Residence, Retained};
use crate::{Address, Context, Operation, Result, Stream};

/// A corner of a box. `x` counts bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    pub x: usize,
    pub y: usize,
    pub z: usize,
}

/// Rows and slices laid over linear memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strided {
    pub address: Address,
    /// Bytes from one row to the next, or zero if rows are as wide as the box.
    pub pitch: usize,
    /// Rows from one slice to the next, or zero if slices are as high as the box.
    pub rows: usize,
}

/// One side of a copy, as the program gave it.
#[derive(Clone)]
pub enum Place {
    Linear(Strided, Position),
    Array(Arc<Array>, Position),
}

/// The value of a fill.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pattern {
    pub value: u32,
    pub element_bytes: u8,
}

/// Which family of calls a transfer came through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Completion {
    /// Returns once the host may touch the memory, which for device memory is at once.
    Blocking,
    Asynchronous,
}

impl Place {
    pub fn at(address: Address) -> Self {
        Self::pitched(address, 0)
    }

    pub fn pitched(address: Address, pitch: usize) -> Self {
        Self::Linear(Strided { address, pitch, rows: 0 }, Position::default())
    }

    pub fn array(&self) -> Option<&Array> {
        match self {
            Self::Array(array, _) => Some(array),
            Self::Linear(..) => None,
        }
    }

    /// The box of `extent`, which is not empty, and the allocation that holds it.
    #[inline]
    fn resolve(&self, extent: Extent, access: Access) -> Result<Side, MemoryError> {
        let (strided, position) = match self {
            Self::Linear(strided, position) => (*strided, *position),
            Self::Array(array, position) => (array.rows_for(*position, extent)?, *position),
        };
        let (mut region, len) = strided.locate(position, extent)?;
        let owner = Allocation::find(strided.address);
        if let Some(owner) = &owner {
            owner.check_bounds(region.address - owner.address(), len)?;
            if let Origin::Reserved(reservation) = &owner.origin {
                reservation.check_access(region.address..region.address + len, access)?;
            }
            region.residence = owner.residence();
        }
        Ok(Side { region, owner })
    }
}

struct Side {
    region: Region,
    owner: Option<Arc<Allocation>>,
}

impl Strided {
    /// Where a box starts, and how many bytes there are from its first to its last.
    fn locate(self, at: Position, extent: Extent) -> Result<(Region, usize), MemoryError> {
        if self.address == 0 {
            return Err(MemoryError::Null);
        }
        if self.pitch >= MAX_PITCH {
            return Err(MemoryError::PitchTooLarge(self.pitch));
        }
        let pitch = if self.pitch == 0 { extent.width } else { self.pitch };
        let rows = if self.rows == 0 { extent.height } else { self.rows };
        if self.pitch != 0 && at.x.saturating_add(extent.width) > pitch {
            return Err(MemoryError::RowTooLong { offset: at.x, width: extent.width, pitch });
        }
        let spills = self.rows != 0 && at.y.saturating_add(extent.height) > rows;
        require(!spills || extent.depth == 1, "the box is higher than a slice")?;
        let measure = || {
            let slice_pitch = pitch.checked_mul(rows)?;
            let offset = |x: usize, y: usize, z: usize| {
                slice_pitch.checked_mul(z)?.checked_add(pitch.checked_mul(y)?)?.checked_add(x)
            };
            let address = self.address.checked_add(offset(at.x, at.y, at.z)?)?;
            let len = offset(extent.width, extent.height - 1, extent.depth - 1)?;
            address.checked_add(len)?;
            Some((Region { address, pitch, slice_pitch, residence: Residence::Pageable }, len))
        };
        measure().ok_or(MemoryError::Overflow)
    }
}

impl Extent {
    pub fn is_empty(&self) -> bool {
        self.width == 0 || self.height == 0 || self.depth == 0
    }
}

impl Region {
    /// The addresses from the first byte of a validated box to its last.
    pub fn bounds(&self, extent: Extent) -> Range<Address> {
        let last_row = (extent.depth - 1) * self.slice_pitch + (extent.height - 1) * self.pitch;
        self.address..self.address + last_row + extent.width
    }
}

/// What a transfer keeps alive.
struct Owners([Option<Arc<Allocation>>; 2]);

impl Owners {
    fn of(retained: &Option<Retained>) -> impl Iterator<Item = &Arc<Allocation>> {
        let owners = retained.as_ref().and_then(|any| any.downcast_ref::<Self>());
        owners.into_iter().flat_map(|owners| owners.0.iter().flatten())
    }
}

impl Copy3D {
    /// Gives `None` if there is nothing to copy.
    #[inline]
    pub fn new(
        destination: &Place,
        source: &Place,
        extent: Extent,
    ) -> Result<Option<Self>, MemoryError> {
        if extent.is_empty() {
            return Ok(None);
        }
        let source = source.resolve(extent, Access::Read)?;
        let destination = destination.resolve(extent, Access::ReadWrite)?;
        let retained = Arc::new(Owners([source.owner, destination.owner]));
        let (source, destination) = (source.region, destination.region);
        Ok(Some(Self { source, destination, extent, retained: Some(retained) }))
    }

    /// Queues the copy, and waits for it wherever AMD's runtime does.
    #[inline]
    pub fn run(self, stream: &Arc<Stream>, completion: Completion) -> Result<()> {
        let on_device = [self.source, self.destination].map(|r| r.residence == Residence::Device);
        let waits = match completion {
            Completion::Blocking => {
                on_device != [true; 2] || Owners::of(&self.retained).any(|a| a.is_synchronous())
            }
            Completion::Asynchronous => {
                on_device == [false; 2] && !self.touches(Residence::Managed)
            }
        };
        Owners::of(&self.retained).try_for_each(|owner| owner.check_present(stream))?;
        let peers = self.foreign_null_streams(stream, completion)?;
        for peer in &peers {
            peer.join_implicitly()?;
            stream.follow(peer)?;
        }
        stream.transfer(Operation::Copy(self), waits)?;
        peers.iter().try_for_each(|peer| {
            peer.follow(stream)?;
            peer.execute(Operation::Empty)
        })
    }

    /// The null streams of other devices that the copy is ordered with: those whose memory it uses,
    /// unless it is asynchronous and uses memory of the stream's own device too.
    #[inline]
    fn foreign_null_streams(
        &self,
        stream: &Stream,
        completion: Completion,
    ) -> Result<Vec<&'static Arc<Stream>>> {
        let devices =
            || Owners::of(&self.retained).filter(|it| !it.is_on_host()).map(|it| it.context());
        let is_own = |device: &Context| device == stream.context();
        if devices().all(is_own)
            || completion == Completion::Asynchronous && devices().any(is_own)
            || stream.capture.is_capturing()
        {
            return Ok(Vec::new());
        }
        devices().filter(|device| !is_own(device)).map(Context::null_stream).collect()
    }

    fn touches(&self, residence: Residence) -> bool {
        self.source.residence == residence || self.destination.residence == residence
    }
}

impl Fill {
    /// Gives `None` if there is nothing to fill. The width of `extent` counts elements.
    pub fn new(
        destination: Strided,
        pattern: Pattern,
        extent: Extent,
    ) -> Result<Option<Self>, MemoryError> {
        let Pattern { value, element_bytes } = pattern;
        require(matches!(element_bytes, 1 | 2 | 4), "an element has 1, 2 or 4 bytes")?;
        if extent.is_empty() {
            return Ok(None);
        }
        let width = extent.width.checked_mul(element_bytes.into()).ok_or(MemoryError::Overflow)?;
        let extent = Extent { width, ..extent };
        let place = Place::Linear(destination, Position::default());
        let Side { region, owner } = place.resolve(extent, Access::ReadWrite)?;
        let retained = owner.ok_or(MemoryError::Unknown(destination.address))?;
        let value = value & (u32::MAX >> (32 - 8 * element_bytes));
        Ok(Some(Self {
            destination: region,
            extent,
            value,
            element_bytes,
            retained: Some(retained),
        }))
    }

    /// Queues the fill, and waits for it wherever AMD's runtime does.
    pub fn run(self, stream: &Arc<Stream>, completion: Completion) -> Result<()> {
        let owner = self.retained.as_ref().and_then(|any| any.downcast_ref::<Allocation>());
        owner.map_or(Ok(()), |owner| owner.check_present(stream))?;
        let waits = completion == Completion::Blocking
            && owner.is_none_or(|owner| {
                owner.is_on_host() || owner.is_synchronous() || owner.context() != stream.context()
            });
        stream.transfer(Operation::Fill(self), waits)
    }
}

impl Allocation {
    /// A graph's allocation can be named before it has memory, but only by other work of graphs.
    #[inline]
    fn check_present(&self, stream: &Stream) -> Result<(), MemoryError> {
        match &self.origin {
            Origin::Graph(backing) if !stream.capture.is_capturing() => {
                require(backing.has_memory(), "the graph that allocates the memory has not run")
            }
            _ => Ok(()),
        }
    }
}

impl Stream {
    #[inline]
    fn transfer(self: &Arc<Self>, operation: Operation, waits: bool) -> Result<()> {
        let Some(operation) = crate::capture::intercept(self, operation)? else { return Ok(()) };
        self.execute(operation)?;
        if waits {
            self.queue().synchronize()?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VOLUME: Strided = Strided { address: 0x1000, pitch: 64, rows: 8 };

    fn locate(at: [usize; 3], size: [usize; 3]) -> Result<Range<Address>, MemoryError> {
        let extent = Extent { width: size[0], height: size[1], depth: size[2] };
        let (region, len) = VOLUME.locate(Position { x: at[0], y: at[1], z: at[2] }, extent)?;
        assert_eq!(region.bounds(extent).len(), len);
        Ok(region.bounds(extent))
    }

    #[test]
    fn a_box_ends_with_its_last_row() {
        let start = 0x1000 + 3 + 2 * 64 + 512;
        assert_eq!(locate([3, 2, 1], [5, 3, 2]), Ok(start..start + 512 + 2 * 64 + 5));
    }

    #[test]
    fn a_box_stays_within_rows_and_slices() {
        assert!(matches!(locate([60, 0, 0], [5, 1, 1]), Err(MemoryError::RowTooLong { .. })));
        assert!(matches!(locate([0, 6, 0], [5, 3, 2]), Err(MemoryError::Invalid(_))));
    }

    #[test]
    fn sizes_that_wrap_are_refused() {
        assert_eq!(locate([0, 0, usize::MAX], [1, 1, 1]), Err(MemoryError::Overflow));
        assert_eq!(locate([0, 0, 0], [1, 1, usize::MAX / 511]), Err(MemoryError::Overflow));
    }
}
