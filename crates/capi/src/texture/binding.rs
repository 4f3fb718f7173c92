//! Binding memory to a texture reference, and asking what is bound.

use rosehip_runtime::Address;
use rosehip_runtime::handle::RawHandle;
use rosehip_runtime::memory::{Allocation, Array, Format, MipmappedArray};
use rosehip_runtime::texture::{Source, View, reference};

use super::reference::{Reference, Settings, binding_of, object_field};
use crate::memory::{driver_format_of, format_from_channels, format_from_driver};
use crate::prelude::*;

/// The default of `hipBindTexture`'s size.
const TO_THE_END: usize = c_uint::MAX as usize;

fn bind_memory(offset_out: Out<usize>, reference: Reference, mut source: Source) -> HipResult {
    let offset = source.align_down();
    let is_told = offset == 0 || !offset_out.is_null();
    require(is_told, hipErrorInvalidValue, "the memory is unaligned, and no offset is asked for")?;
    Settings::of(reference)?.bind(reference, source, None, offset)?;
    offset_out.write_if_wanted(offset);
    Ok(())
}

fn bind_viewed(
    reference: Reference,
    source: Source,
    viewed: In<hipChannelFormatDesc>,
) -> HipResult {
    let format = Some(format_from_channels(viewed.required()?)?);
    Settings::of(reference)?.bind(reference, source, Some(View { format, ..View::default() }), 0)
}

fn bind_with_own_format(
    reference: Reference,
    source: Source,
    format: Format,
    flags: c_uint,
) -> HipResult {
    let reason = "the flags must be HIP_TRSA_OVERRIDE_FORMAT";
    require(flags == HIP_TRSA_OVERRIDE_FORMAT, hipErrorInvalidValue, reason)?;
    let mut settings = Settings::of(reference)?;
    settings.fields.format = driver_format_of(format);
    settings.fields.numChannels = format.channels() as c_int;
    settings.bind(reference, source, None, 0)
}

/// Binds linear memory to a reference, and writes the bytes to add to each fetch's position.
#[hip_api(hipBindTexture)]
fn bind_linear(
    offset: Out<usize>,
    reference: Reference,
    address: Address,
    format: In<hipChannelFormatDesc>,
    bytes: usize,
) -> HipResult {
    let format = format_from_channels(format.required()?)?;
    let bytes = match bytes {
        TO_THE_END => Allocation::get(address)?.range().end - address,
        _ => bytes,
    };
    bind_memory(offset, reference, Source::Linear { address, format, bytes })
}

/// Binds pitched memory to a reference.
#[hip_api(hipBindTexture2D)]
fn bind_pitched(
    offset: Out<usize>,
    reference: Reference,
    address: Address,
    format: In<hipChannelFormatDesc>,
    width: usize,
    height: usize,
    pitch: usize,
) -> HipResult {
    let format = format_from_channels(format.required()?)?;
    bind_memory(offset, reference, Source::Pitched { address, format, width, height, pitch })
}

/// Binds an array to a reference.
#[hip_api(hipBindTextureToArray)]
fn bind_array(
    reference: Reference,
    array: RawHandle,
    format: In<hipChannelFormatDesc>,
) -> HipResult {
    bind_viewed(reference, Source::Array(array), format)
}

/// Binds a mipmapped array to a reference.
#[hip_api(hipBindTextureToMipmappedArray)]
fn bind_mipmap(
    reference: Reference,
    mipmap: RawHandle,
    format: In<hipChannelFormatDesc>,
) -> HipResult {
    bind_viewed(reference, Source::Mipmap(mipmap), format)
}

/// Binds linear memory to a reference, in the format that `hipTexRefSetFormat` gave.
#[hip_api(hipTexRefSetAddress)]
fn set_linear(
    offset: Out<usize>,
    reference: Reference,
    address: Address,
    bytes: usize,
) -> HipResult {
    let fields = Settings::of(reference)?.fields;
    let format = format_from_driver(fields.format, fields.numChannels as c_uint)?;
    bind_memory(offset, reference, Source::Linear { address, format, bytes })
}

/// Binds aligned, pitched memory to a reference.
#[hip_api(hipTexRefSetAddress2D)]
fn set_pitched(
    reference: Reference,
    shape: In<HIP_ARRAY_DESCRIPTOR>,
    address: Address,
    pitch: usize,
) -> HipResult {
    let shape = shape.required()?;
    let format = format_from_driver(shape.Format, shape.NumChannels)?;
    let source =
        Source::Pitched { address, format, width: shape.Width, height: shape.Height, pitch };
    Settings::of(reference)?.bind(reference, source, None, 0)
}

/// Binds an array to a reference, which takes the array's format.
#[hip_api(hipTexRefSetArray)]
fn set_array(reference: Reference, array: Handle<Array>, flags: c_uint) -> HipResult {
    bind_with_own_format(reference, Source::Array(array.raw()), array.get()?.layout().format, flags)
}

/// Binds a mipmapped array to a reference, which takes the array's format.
#[hip_api(hipTexRefSetMipmappedArray)]
fn set_mipmap(reference: Reference, mipmap: Handle<MipmappedArray>, flags: c_uint) -> HipResult {
    let format = mipmap.get()?.levels()[0].layout().format;
    bind_with_own_format(reference, Source::Mipmap(mipmap.raw()), format, flags)
}

/// Waits for the device and undoes a reference's binding, if it has one.
#[hip_api(hipUnbindTexture)]
fn unbind(reference: Reference) -> HipResult {
    let mut settings = Settings::of(reference)?;
    reference::bind(&object_field(reference)?, None)?;
    settings.fields.textureObject = std::ptr::null_mut();
    settings.store(reference);
    Ok(())
}

/// Writes the offset that binding the reference gave.
#[hip_api(hipGetTextureAlignmentOffset)]
fn alignment_offset(offset: Out<usize>, reference: Reference) -> HipResult {
    offset.required()?.write(binding_of(reference)?.offset);
    Ok(())
}

fn write_bound<T>(out: Out<T>, reference: Reference, part: fn(Source) -> Option<T>) -> HipResult {
    let out = out.required()?;
    let found = part(binding_of(reference)?.texture.source);
    out.write(found.ok_or_else(|| invalid("the reference is bound to another kind of memory"))?);
    Ok(())
}

/// Writes the start of the linear or pitched memory that is bound to a reference.
#[hip_api(hipTexRefGetAddress)]
fn bound_address(out: Out<Address>, reference: Reference) -> HipResult {
    write_bound(out, reference, |source| match source {
        Source::Linear { address, .. } | Source::Pitched { address, .. } => Some(address),
        _ => None,
    })
}

/// Writes the array that is bound to a reference.
#[hip_api(hipTexRefGetArray)]
fn bound_array(out: Out<RawHandle>, reference: Reference) -> HipResult {
    write_bound(out, reference, |source| match source {
        Source::Array(array) => Some(array),
        _ => None,
    })
}

/// Writes the mipmapped array that is bound to a reference.
#[hip_api(hipTexRefGetMipMappedArray)]
fn bound_mipmap(out: Out<RawHandle>, reference: Reference) -> HipResult {
    write_bound(out, reference, |source| match source {
        Source::Mipmap(mipmap) => Some(mipmap),
        _ => None,
    })
}
