//! The driver's calls that get and set how a texture reference is sampled.

use super::descriptions::{flags_of, sampling_of};
use super::reference::{Reference, Settings, binding_of};
use crate::memory::format_from_driver;
use crate::prelude::*;

/// A change also applies to the memory that is already bound, as driver programs expect.
fn set(reference: Reference, change: impl FnOnce(&mut Settings)) -> HipResult {
    let mut settings = Settings::of(reference)?;
    change(&mut settings);
    sampling_of(&settings.fields, settings.border)?;
    match binding_of(reference) {
        Ok(old) => settings.bind(reference, old.texture.source, old.texture.view, old.offset)?,
        Err(_) => settings.store(reference),
    }
    Ok(())
}

fn get<T>(out: Out<T>, reference: Reference, part: impl FnOnce(Settings) -> T) -> HipResult {
    out.required()?.write(part(Settings::of(reference)?));
    Ok(())
}

fn axis_index(axis: c_int) -> HipResult<usize> {
    require((0..3).contains(&axis), hipErrorInvalidValue, "the axis is not 0, 1 or 2")?;
    Ok(axis as usize)
}

/// Sets what a coordinate outside the image means, along one axis.
#[hip_api(hipTexRefSetAddressMode)]
fn set_addressing(reference: Reference, axis: c_int, mode: hipTextureAddressMode) -> HipResult {
    let axis = axis_index(axis)?;
    set(reference, |settings| settings.fields.addressMode[axis] = mode)
}

/// Writes what a coordinate outside the image means, along one axis.
#[hip_api(hipTexRefGetAddressMode)]
fn addressing(out: Out<hipTextureAddressMode>, reference: Reference, axis: c_int) -> HipResult {
    let axis = axis_index(axis)?;
    get(out, reference, |settings| settings.fields.addressMode[axis])
}

/// Sets the colour that `hipAddressModeBorder` gives.
#[hip_api(hipTexRefSetBorderColor)]
fn set_border(reference: Reference, colour: In<[f32; 4]>) -> HipResult {
    let colour = *colour.required()?;
    set(reference, |settings| settings.border = colour)
}

/// Writes the colour that `hipAddressModeBorder` gives.
#[hip_api(hipTexRefGetBorderColor)]
fn border(out: Out<[f32; 4]>, reference: Reference) -> HipResult {
    get(out, reference, |settings| settings.border)
}

/// Sets whether integers are read as they are, coordinates are normalised and colours are sRGB.
#[hip_api(hipTexRefSetFlags)]
fn set_flags(reference: Reference, flags: c_uint) -> HipResult {
    set(reference, |Settings { fields, .. }| {
        fields.readMode = hipTextureReadMode((flags & HIP_TRSF_READ_AS_INTEGER == 0).into());
        fields.normalized = (flags & HIP_TRSF_NORMALIZED_COORDINATES != 0).into();
        fields.sRGB = (flags & HIP_TRSF_SRGB != 0).into();
    })
}

/// Writes a reference's `HIP_TRSF_` flags.
#[hip_api(hipTexRefGetFlags)]
fn flags(out: Out<c_uint>, reference: Reference) -> HipResult {
    let Settings { fields, border } = Settings::of(reference)?;
    out.required()?.write(flags_of(&sampling_of(&fields, border)?));
    Ok(())
}

/// Sets the format of the memory that `hipTexRefSetAddress` binds next.
#[hip_api(hipTexRefSetFormat)]
fn set_format(reference: Reference, channel: hipArray_Format, count: c_int) -> HipResult {
    format_from_driver(channel, count as c_uint)?;
    set(reference, |Settings { fields, .. }| (fields.format, fields.numChannels) = (channel, count))
}

/// Writes a reference's kind of channel and their number.
#[hip_api(hipTexRefGetFormat)]
fn get_format(channel: Out<hipArray_Format>, count: Out<c_int>, reference: Reference) -> HipResult {
    let (channel, count) = (channel.required()?, count.required()?);
    let fields = Settings::of(reference)?.fields;
    channel.write(fields.format);
    count.write(fields.numChannels);
    Ok(())
}

/// Sets the range of mipmap levels that a fetch can use.
#[hip_api(hipTexRefSetMipmapLevelClamp)]
fn set_level_range(reference: Reference, lowest: f32, highest: f32) -> HipResult {
    set(reference, |Settings { fields, .. }| {
        (fields.minMipmapLevelClamp, fields.maxMipmapLevelClamp) = (lowest, highest);
    })
}

/// Writes the range of mipmap levels that a fetch can use.
#[hip_api(hipTexRefGetMipmapLevelClamp)]
fn level_range(lowest: Out<f32>, highest: Out<f32>, reference: Reference) -> HipResult {
    let (lowest, highest) = (lowest.required()?, highest.required()?);
    let fields = Settings::of(reference)?.fields;
    lowest.write(fields.minMipmapLevelClamp);
    highest.write(fields.maxMipmapLevelClamp);
    Ok(())
}

/// The pair of calls for a setting that is one field.
macro_rules! plain_setting {
    ($name:ident is $field:ident: $type:ty,
     $(#[$sets:meta])* $setter:ident, $(#[$gets:meta])* $getter:ident) => {
        mod $name {
            use super::*;

            $(#[$sets])*
            #[hip_api($setter)]
            fn set_field(reference: Reference, value: $type) -> HipResult {
                set(reference, |settings| settings.fields.$field = value)
            }

            $(#[$gets])*
            #[hip_api($getter)]
            fn get_field(out: Out<$type>, reference: Reference) -> HipResult {
                get(out, reference, |settings| settings.fields.$field)
            }
        }
    };
}

plain_setting! {
    filter is filterMode: hipTextureFilterMode,
    /// Sets the filter within a level.
    hipTexRefSetFilterMode,
    /// Writes the filter within a level.
    hipTexRefGetFilterMode
}

plain_setting! {
    level_filter is mipmapFilterMode: hipTextureFilterMode,
    /// Sets the filter between mipmap levels.
    hipTexRefSetMipmapFilterMode,
    /// Writes the filter between mipmap levels.
    hipTexRefGetMipmapFilterMode
}

plain_setting! {
    level_bias is mipmapLevelBias: f32,
    /// Sets what is added to the level of each fetch.
    hipTexRefSetMipmapLevelBias,
    /// Writes what is added to the level of each fetch.
    hipTexRefGetMipmapLevelBias
}

plain_setting! {
    anisotropy is maxAnisotropy: c_uint,
    /// Sets the limit on anisotropy, which must be 0 or 1 when memory is bound.
    hipTexRefSetMaxAnisotropy,
    /// Writes the limit on anisotropy.
    hipTexRefGetMaxAnisotropy
}
