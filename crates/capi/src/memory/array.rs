//! Arrays, mipmapped arrays and the formats of their elements.

use std::sync::Arc;

use rosehip_runtime::capture;
use rosehip_runtime::memory::{
    Array, ArrayFlags, ArrayLayout, ChannelKind, Format, MipmappedArray,
};

use crate::prelude::*;

const KINDS: [(hipChannelFormatKind, ChannelKind); 3] = [
    (hipChannelFormatKind::hipChannelFormatKindSigned, ChannelKind::Signed),
    (hipChannelFormatKind::hipChannelFormatKindUnsigned, ChannelKind::Unsigned),
    (hipChannelFormatKind::hipChannelFormatKindFloat, ChannelKind::Float),
];

const DRIVER_FORMATS: [(hipArray_Format, ChannelKind, u32); 8] = [
    (hipArray_Format::HIP_AD_FORMAT_UNSIGNED_INT8, ChannelKind::Unsigned, 8),
    (hipArray_Format::HIP_AD_FORMAT_UNSIGNED_INT16, ChannelKind::Unsigned, 16),
    (hipArray_Format::HIP_AD_FORMAT_UNSIGNED_INT32, ChannelKind::Unsigned, 32),
    (hipArray_Format::HIP_AD_FORMAT_SIGNED_INT8, ChannelKind::Signed, 8),
    (hipArray_Format::HIP_AD_FORMAT_SIGNED_INT16, ChannelKind::Signed, 16),
    (hipArray_Format::HIP_AD_FORMAT_SIGNED_INT32, ChannelKind::Signed, 32),
    (hipArray_Format::HIP_AD_FORMAT_HALF, ChannelKind::Float, 16),
    (hipArray_Format::HIP_AD_FORMAT_FLOAT, ChannelKind::Float, 32),
];

pub fn format_from_channels(description: &hipChannelFormatDesc) -> HipResult<Format> {
    let bits = [description.x, description.y, description.z, description.w];
    let channels = bits.iter().take_while(|width| **width == bits[0]).count();
    let are_alike = bits[channels..].iter().all(|width| *width == 0);
    require(are_alike, hipErrorInvalidValue, "the channels differ in size, or have a gap")?;
    let known = KINDS.iter().find(|(name, _)| *name == description.f);
    let (_, kind) = known.ok_or_else(|| invalid("the kind of channel is unknown"))?;
    Ok(Format::new(*kind, bits[0] as u32, channels as u32)?)
}

pub fn format_from_driver(format: hipArray_Format, channels: c_uint) -> HipResult<Format> {
    let known = DRIVER_FORMATS.iter().find(|(name, ..)| *name == format);
    let &(_, kind, bits) = known.ok_or_else(|| invalid("the array format is unknown"))?;
    Ok(Format::new(kind, bits, channels)?)
}

pub fn channels_of(format: Format) -> hipChannelFormatDesc {
    let bits =
        |channel| if channel < format.channels() { format.channel_bits() as c_int } else { 0 };
    let (f, _) =
        KINDS.into_iter().find(|(_, kind)| *kind == format.kind()).expect("all are listed");
    hipChannelFormatDesc { x: bits(0), y: bits(1), z: bits(2), w: bits(3), f }
}

pub fn driver_format_of(format: Format) -> hipArray_Format {
    let wanted = (format.kind(), format.channel_bits());
    let found = DRIVER_FORMATS.into_iter().find(|&(_, kind, bits)| (kind, bits) == wanted);
    found.expect("all are listed").0
}

fn layout(format: Format, extent: hipExtent, flags: c_uint) -> HipResult<ArrayLayout> {
    let has = |flag| flags & flag != 0;
    let known = ArrayFlags {
        layered: has(hipArrayLayered),
        surface: has(hipArraySurfaceLoadStore),
        cubemap: has(hipArrayCubemap),
        gather: has(hipArrayTextureGather),
    };
    require(flag_bits(known) == flags, hipErrorInvalidValue, "a flag is unknown")?;
    let hipExtent { width, height, depth } = extent;
    Ok(ArrayLayout { format, width, height, depth, flags: known })
}

fn flag_bits(flags: ArrayFlags) -> c_uint {
    c_uint::from(flags.layered) * hipArrayLayered
        + c_uint::from(flags.surface) * hipArraySurfaceLoadStore
        + c_uint::from(flags.cubemap) * hipArrayCubemap
        + c_uint::from(flags.gather) * hipArrayTextureGather
}

fn driver_layout(from: &HIP_ARRAY3D_DESCRIPTOR) -> HipResult<ArrayLayout> {
    let extent = hipExtent { width: from.Width, height: from.Height, depth: from.Depth };
    layout(format_from_driver(from.Format, from.NumChannels)?, extent, from.Flags)
}

/// The array, for the calls in which a bad one is a bad handle rather than a bad value.
pub(super) fn by_handle(array: Handle<Array>) -> HipResult<Arc<Array>> {
    array.get().map_err(|failure| failure.with_status(hipErrorInvalidHandle))
}

/// Makes a description of an element from the bits in each channel.
#[hip_api(hipCreateChannelDesc)]
fn channel_description(
    x: c_int,
    y: c_int,
    z: c_int,
    w: c_int,
    f: hipChannelFormatKind,
) -> hipChannelFormatDesc {
    hipChannelFormatDesc { x, y, z, w, f }
}

fn create(array: Out<Handle<Array>>, layout: ArrayLayout) -> HipResult {
    let array = array.required()?;
    capture::check_unsafe_call()?;
    array.write(Handle::from_raw(Array::create(Context::current()?, layout)?.handle()));
    Ok(())
}

/// Allocates a 1-D or 2-D array.
#[hip_api(hipMallocArray)]
fn allocate(
    array: Out<Handle<Array>>,
    element: In<hipChannelFormatDesc>,
    width: usize,
    height: usize,
    flags: c_uint,
) -> HipResult {
    allocate_3d(array, element, hipExtent { width, height, depth: 0 }, flags)
}

/// Allocates an array of any shape.
#[hip_api(hipMalloc3DArray)]
fn allocate_3d(
    array: Out<Handle<Array>>,
    element: In<hipChannelFormatDesc>,
    extent: hipExtent,
    flags: c_uint,
) -> HipResult {
    create(array, layout(format_from_channels(element.required()?)?, extent, flags)?)
}

/// Allocates a 1-D or 2-D array from a driver description.
#[hip_api(hipArrayCreate)]
fn create_2d(array: Out<Handle<Array>>, description: In<HIP_ARRAY_DESCRIPTOR>) -> HipResult {
    let from = description.required()?;
    let extent = hipExtent { width: from.Width, height: from.Height, depth: 0 };
    create(array, layout(format_from_driver(from.Format, from.NumChannels)?, extent, 0)?)
}

/// Allocates an array of any shape from a driver description.
#[hip_api(hipArray3DCreate)]
fn create_3d(array: Out<Handle<Array>>, description: In<HIP_ARRAY3D_DESCRIPTOR>) -> HipResult {
    create(array, driver_layout(description.required()?)?)
}

fn check_destroyable<T: Resource>(array: Handle<T>) -> HipResult {
    capture::check_unsafe_call()?;
    require(!array.is_null(), hipErrorInvalidValue, "the array is null")?;
    array.get().map(drop).map_err(|failure| failure.with_status(hipErrorContextIsDestroyed))
}

/// Waits for the device, and frees an array.
#[hip_api(hipFreeArray, hipArrayDestroy)]
fn destroy(array: Handle<Array>) -> HipResult {
    check_destroyable(array)?;
    Ok(Array::destroy(array.raw())?)
}

/// Writes an array's element, size and flags.
#[hip_api(hipArrayGetInfo)]
fn info(
    element: Out<hipChannelFormatDesc>,
    extent: Out<hipExtent>,
    flags: Out<c_uint>,
    array: Handle<Array>,
) -> HipResult {
    let layout @ ArrayLayout { width, height, depth, .. } = *by_handle(array)?.layout();
    element.write_if_wanted(channels_of(layout.format));
    extent.write_if_wanted(hipExtent { width, height, depth });
    flags.write_if_wanted(flag_bits(layout.flags));
    Ok(())
}

/// Writes the description of an array's element.
#[hip_api(hipGetChannelDesc)]
fn element(element: Out<hipChannelFormatDesc>, array: Handle<Array>) -> HipResult {
    element.required()?.write(channels_of(by_handle(array)?.layout().format));
    Ok(())
}

fn descriptor_of(array: Handle<Array>) -> HipResult<HIP_ARRAY3D_DESCRIPTOR> {
    let layout = *by_handle(array)?.layout();
    Ok(HIP_ARRAY3D_DESCRIPTOR {
        Width: layout.width,
        Height: layout.height,
        Depth: layout.depth,
        Format: driver_format_of(layout.format),
        NumChannels: layout.format.channels(),
        Flags: flag_bits(layout.flags),
    })
}

/// Writes the driver description of a 1-D or 2-D array.
#[hip_api(hipArrayGetDescriptor)]
fn descriptor_2d(description: Out<HIP_ARRAY_DESCRIPTOR>, array: Handle<Array>) -> HipResult {
    let HIP_ARRAY3D_DESCRIPTOR { Width, Height, Format, NumChannels, .. } = descriptor_of(array)?;
    description.required()?.write(HIP_ARRAY_DESCRIPTOR { Width, Height, Format, NumChannels });
    Ok(())
}

/// Writes the driver description of any array.
#[hip_api(hipArray3DGetDescriptor)]
fn descriptor_3d(description: Out<HIP_ARRAY3D_DESCRIPTOR>, array: Handle<Array>) -> HipResult {
    let found = descriptor_of(array)?;
    description.required()?.write(found);
    Ok(())
}

fn create_levels(mipmap: Out<Handle<MipmappedArray>>, top: ArrayLayout, levels: u32) -> HipResult {
    let mipmap = mipmap.required()?;
    capture::check_unsafe_call()?;
    let created = MipmappedArray::create(Context::current()?, top, levels)?;
    mipmap.write(Handle::from_raw(created.handle()));
    Ok(())
}

/// Allocates a mipmapped array.
#[hip_api(hipMallocMipmappedArray)]
fn allocate_mipmap(
    mipmap: Out<Handle<MipmappedArray>>,
    element: In<hipChannelFormatDesc>,
    extent: hipExtent,
    levels: c_uint,
    flags: c_uint,
) -> HipResult {
    let format = format_from_channels(element.required()?)?;
    create_levels(mipmap, layout(format, extent, flags)?, levels)
}

/// Allocates a mipmapped array from a driver description.
#[hip_api(hipMipmappedArrayCreate)]
fn create_mipmap(
    mipmap: Out<Handle<MipmappedArray>>,
    description: In<HIP_ARRAY3D_DESCRIPTOR>,
    levels: c_uint,
) -> HipResult {
    create_levels(mipmap, driver_layout(description.required()?)?, levels)
}

/// Waits for the device, and frees a mipmapped array with its levels.
#[hip_api(hipFreeMipmappedArray, hipMipmappedArrayDestroy)]
fn destroy_mipmap(mipmap: Handle<MipmappedArray>) -> HipResult {
    check_destroyable(mipmap)?;
    Ok(MipmappedArray::destroy(mipmap.raw())?)
}

/// Writes one level of a mipmapped array, as an array.
#[hip_api(hipGetMipmappedArrayLevel, hipMipmappedArrayGetLevel)]
fn level(array: Out<Handle<Array>>, mipmap: Handle<MipmappedArray>, level: c_uint) -> HipResult {
    let array = array.required()?;
    let mipmap = mipmap.get().map_err(|failure| failure.with_status(hipErrorInvalidHandle))?;
    let found = mipmap.levels().get(level as usize).ok_or_else(|| invalid("no such level"))?;
    array.write(Handle::from_raw(found.handle()));
    Ok(())
}
