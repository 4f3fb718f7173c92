//! Turns each of HIP's ways to describe a copy into the runtime's one, and back.

use rosehip_runtime::Address;
use rosehip_runtime::memory::{Allocation, Array, Place, Position, Strided};
use rosehip_runtime::operation::{Copy3D, Extent, Region, Residence};

use crate::prelude::*;

/// `None` if there is nothing to copy.
pub type Described = HipResult<Option<Copy3D>>;

/// Which sides of a copy the program says are on the device.
#[derive(Clone, Copy)]
pub struct Direction {
    pub from_device: bool,
    pub to_device: bool,
}

impl Direction {
    #[inline]
    pub fn of(kind: hipMemcpyKind) -> HipResult<Self> {
        let (from_device, to_device) = match kind {
            hipMemcpyKind::hipMemcpyHostToHost | hipMemcpyKind::hipMemcpyDefault => (false, false),
            hipMemcpyKind::hipMemcpyHostToDevice => (false, true),
            hipMemcpyKind::hipMemcpyDeviceToHost => (true, false),
            hipMemcpyKind::hipMemcpyDeviceToDevice | hipMemcpyKind::hipMemcpyDeviceToDeviceNoCU => {
                (true, true)
            }
            _ => return Err(Failure::new(hipErrorInvalidMemcpyDirection, "the kind is unknown")),
        };
        Ok(Self { from_device, to_device })
    }

    /// Describes a copy in which a side said to be on the device must be memory that HIP knows.
    pub fn copy(self, destination: &Place, source: &Place, extent: Extent) -> Described {
        let copy = Copy3D::new(destination, source, extent)?;
        copy.iter().try_for_each(|copy| self.check(copy))?;
        Ok(copy)
    }

    pub fn check(self, copy: &Copy3D) -> HipResult {
        let is_stray = |claimed, side: Region| claimed && side.residence == Residence::Pageable;
        let strays =
            is_stray(self.from_device, copy.source) || is_stray(self.to_device, copy.destination);
        require(!strays, hipErrorInvalidValue, "a device pointer is in no allocation")
    }
}

pub(super) fn extent_2d(width: usize, height: usize) -> Extent {
    Extent { width, height, depth: 1 }
}

/// As on AMD's devices, the addresses decide the direction, provided that HIP knows one of them.
#[inline]
pub fn linear_copy(to: Address, from: Address, bytes: usize, kind: hipMemcpyKind) -> Described {
    if bytes == 0 {
        return Ok(None);
    }
    let copy = Copy3D::new(&Place::at(to), &Place::at(from), Extent::linear(bytes))?;
    let direction = Direction::of(kind)?;
    let is_known = |side: Region| side.residence != Residence::Pageable;
    let knows_one = copy.as_ref().is_some_and(|it| is_known(it.source) || is_known(it.destination));
    let names_device = direction.from_device || direction.to_device;
    require(knows_one || !names_device, hipErrorInvalidValue, "neither pointer is a device's")?;
    Ok(copy)
}

/// `at.x` counts elements in an array, and bytes in linear memory.
fn place_from_parms(array: hipArray_t, linear: hipPitchedPtr, at: hipPos) -> HipResult<Place> {
    let is_one = array.is_null() != linear.ptr.is_null();
    require(is_one, hipErrorInvalidValue, "a side must have an array or a pointer, and not both")?;
    let at = Position { x: at.x, y: at.y, z: at.z };
    if let Some(array) = Handle::<Array>::from_pointer(array).optional()? {
        let x = at.x.saturating_mul(array.layout().format.element_bytes());
        return Ok(Place::Array(array, Position { x, ..at }));
    }
    require(linear.pitch >= linear.xsize, hipErrorInvalidPitchValue, "a row exceeds the pitch")?;
    let strided =
        Strided { address: linear.ptr as Address, pitch: linear.pitch, rows: linear.ysize };
    Ok(Place::Linear(strided, at))
}

/// The bytes in each of the elements that a 3-D copy's width counts.
pub(super) fn element_bytes(arrays: [Option<&Array>; 2]) -> HipResult<usize> {
    match arrays.map(|array| Some(array?.layout().format.element_bytes())) {
        [Some(one), Some(other)] if one != other => Err(invalid("the arrays' elements differ")),
        [one, other] => Ok(one.or(other).unwrap_or(1)),
    }
}

pub fn copy_from_parms(parms: &hipMemcpy3DParms) -> Described {
    let source = place_from_parms(parms.srcArray, parms.srcPtr, parms.srcPos)?;
    let destination = place_from_parms(parms.dstArray, parms.dstPtr, parms.dstPos)?;
    let unit = element_bytes([source.array(), destination.array()])?;
    let hipExtent { width, height, depth } = parms.extent;
    let extent = Extent { width: width.saturating_mul(unit), height, depth };
    Direction::of(parms.kind)?.copy(&destination, &source, extent)
}

/// One side of a driver description, whose type says which of the pointers counts.
fn place_from_driver(
    kind: hipMemoryType,
    (host, device, array): (Address, hipDeviceptr_t, hipArray_t),
    (pitch, rows): (usize, usize),
    at: Position,
) -> HipResult<Place> {
    let address = match kind {
        hipMemoryType::hipMemoryTypeArray => {
            return Ok(Place::Array(Handle::from_pointer(array).get()?, at));
        }
        hipMemoryType::hipMemoryTypeHost => host,
        hipMemoryType::hipMemoryTypeUnified => device as Address,
        hipMemoryType::hipMemoryTypeDevice | hipMemoryType::hipMemoryTypeManaged => {
            Allocation::get(device as Address)?;
            device as Address
        }
        _ => return Err(invalid("a memory type is unknown")),
    };
    Ok(Place::Linear(Strided { address, pitch, rows }, at))
}

pub fn copy_from_driver(copy: &HIP_MEMCPY3D) -> Described {
    let extent = Extent { width: copy.WidthInBytes, height: copy.Height, depth: copy.Depth };
    if extent.is_empty() {
        return Ok(None);
    }
    let source = place_from_driver(
        copy.srcMemoryType,
        (copy.srcHost as Address, copy.srcDevice, copy.srcArray),
        (copy.srcPitch, copy.srcHeight),
        Position { x: copy.srcXInBytes, y: copy.srcY, z: copy.srcZ },
    )?;
    let destination = place_from_driver(
        copy.dstMemoryType,
        (copy.dstHost as Address, copy.dstDevice, copy.dstArray),
        (copy.dstPitch, copy.dstHeight),
        Position { x: copy.dstXInBytes, y: copy.dstY, z: copy.dstZ },
    )?;
    Ok(Copy3D::new(&destination, &source, extent)?)
}

pub(super) fn copy_from_driver_2d(copy: &hip_Memcpy2D) -> Described {
    copy_from_driver(&HIP_MEMCPY3D {
        srcXInBytes: copy.srcXInBytes,
        srcY: copy.srcY,
        srcMemoryType: copy.srcMemoryType,
        srcHost: copy.srcHost,
        srcDevice: copy.srcDevice,
        srcArray: copy.srcArray,
        srcPitch: copy.srcPitch,
        dstXInBytes: copy.dstXInBytes,
        dstY: copy.dstY,
        dstMemoryType: copy.dstMemoryType,
        dstHost: copy.dstHost,
        dstDevice: copy.dstDevice,
        dstArray: copy.dstArray,
        dstPitch: copy.dstPitch,
        WidthInBytes: copy.WidthInBytes,
        Height: copy.Height,
        Depth: 1,
        ..Default::default()
    })
}

/// A description that makes the same copy, with arrays as the linear memory that they are.
pub fn parms_of_copy(copy: &Copy3D) -> hipMemcpy3DParms {
    let Extent { width, height, depth } = copy.extent;
    let pitched = |side: Region| hipPitchedPtr {
        ptr: side.address as *mut c_void,
        pitch: side.pitch,
        xsize: width,
        ysize: side.slice_pitch / side.pitch,
    };
    let kind = match [copy.source, copy.destination].map(|it| it.residence == Residence::Device) {
        [false, false] => hipMemcpyKind::hipMemcpyHostToHost,
        [false, true] => hipMemcpyKind::hipMemcpyHostToDevice,
        [true, false] => hipMemcpyKind::hipMemcpyDeviceToHost,
        [true, true] => hipMemcpyKind::hipMemcpyDeviceToDevice,
    };
    hipMemcpy3DParms {
        srcPtr: pitched(copy.source),
        dstPtr: pitched(copy.destination),
        extent: hipExtent { width, height, depth },
        kind,
        ..Default::default()
    }
}

/// As [`parms_of_copy`], in the driver's form.
pub fn driver_of_copy(copy: &Copy3D) -> HIP_MEMCPY3D {
    let hipMemcpy3DParms { srcPtr: source, dstPtr: destination, extent, .. } = parms_of_copy(copy);
    let memory_type = |side: Region| match side.residence {
        Residence::Device | Residence::Managed => hipMemoryType::hipMemoryTypeDevice,
        Residence::Pinned | Residence::Pageable => hipMemoryType::hipMemoryTypeHost,
    };
    HIP_MEMCPY3D {
        srcMemoryType: memory_type(copy.source),
        srcHost: source.ptr,
        srcDevice: source.ptr,
        srcPitch: source.pitch,
        srcHeight: source.ysize,
        dstMemoryType: memory_type(copy.destination),
        dstHost: destination.ptr,
        dstDevice: destination.ptr,
        dstPitch: destination.pitch,
        dstHeight: destination.ysize,
        WidthInBytes: extent.width,
        Height: extent.height,
        Depth: extent.depth,
        ..Default::default()
    }
}
