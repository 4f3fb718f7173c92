//! The C descriptions of a texture, in both styles, and the runtime's types that they stand for.

use rosehip_runtime::memory::{ChannelKind, Format};
use rosehip_runtime::texture::{Addressing, Filter, Sampling, Source, View};

use crate::memory::{channels_of, driver_format_of, format_from_channels, format_from_driver};
use crate::prelude::*;

/// A C structure or enumeration that says the same as a `T`.
pub trait Describes<T> {
    fn read(&self) -> HipResult<T>;
    fn of(value: T) -> Self;
}

/// The two styles number each of these alike.
macro_rules! enumeration {
    ($runtime:ident { $($variant:ident),* } as $($c:ident),*) => {
        const _: () = {
            const VARIANTS: &[$runtime] = &[$($runtime::$variant),*];
            $(impl Describes<$runtime> for $c {
                fn read(&self) -> HipResult<$runtime> {
                    let variant = VARIANTS.get(self.0 as usize).copied();
                    variant.ok_or_else(|| invalid(format!("{} is not a {}", self.0, stringify!($c))))
                }

                fn of(value: $runtime) -> Self {
                    Self(value as u32)
                }
            })*
        };
    };
}

enumeration!(
    Addressing { Wrap, Clamp, Mirror, Border } as hipTextureAddressMode,
    HIPaddress_mode_enum
);
enumeration!(Filter { Point, Linear } as hipTextureFilterMode, HIPfilter_mode_enum);

impl Describes<Source> for hipResourceDesc {
    fn read(&self) -> HipResult<Source> {
        // SAFETY: each member is plain data, and only the one that `resType` names is read.
        Ok(unsafe {
            match self.resType {
                hipResourceType::hipResourceTypeArray => Source::Array(self.res.array.array as _),
                hipResourceType::hipResourceTypeMipmappedArray => {
                    Source::Mipmap(self.res.mipmap.mipmap as _)
                }
                hipResourceType::hipResourceTypeLinear => Source::Linear {
                    address: self.res.linear.devPtr as _,
                    format: format_from_channels(&self.res.linear.desc)?,
                    bytes: self.res.linear.sizeInBytes,
                },
                hipResourceType::hipResourceTypePitch2D => Source::Pitched {
                    address: self.res.pitch2D.devPtr as _,
                    format: format_from_channels(&self.res.pitch2D.desc)?,
                    width: self.res.pitch2D.width,
                    height: self.res.pitch2D.height,
                    pitch: self.res.pitch2D.pitchInBytes,
                },
                _ => return Err(invalid("the resource's type is unknown")),
            }
        })
    }

    fn of(source: Source) -> Self {
        let mut res = Self::default().res;
        let kind = match source {
            Source::Array(handle) => {
                res.array.array = handle as _;
                hipResourceType::hipResourceTypeArray
            }
            Source::Mipmap(handle) => {
                res.mipmap.mipmap = handle as _;
                hipResourceType::hipResourceTypeMipmappedArray
            }
            Source::Linear { address, format, bytes } => {
                (res.linear.devPtr, res.linear.sizeInBytes) = (address as _, bytes);
                res.linear.desc = channels_of(format);
                hipResourceType::hipResourceTypeLinear
            }
            Source::Pitched { address, format, width, height, pitch } => {
                (res.pitch2D.devPtr, res.pitch2D.pitchInBytes) = (address as _, pitch);
                (res.pitch2D.width, res.pitch2D.height) = (width, height);
                res.pitch2D.desc = channels_of(format);
                hipResourceType::hipResourceTypePitch2D
            }
        };
        Self { resType: kind, res }
    }
}

impl Describes<Source> for HIP_RESOURCE_DESC {
    fn read(&self) -> HipResult<Source> {
        // SAFETY: each member is plain data, and only the one that `resType` names is read.
        Ok(unsafe {
            match self.resType {
                HIPresourcetype::HIP_RESOURCE_TYPE_ARRAY => {
                    Source::Array(self.res.array.hArray as _)
                }
                HIPresourcetype::HIP_RESOURCE_TYPE_MIPMAPPED_ARRAY => {
                    Source::Mipmap(self.res.mipmap.hMipmappedArray as _)
                }
                HIPresourcetype::HIP_RESOURCE_TYPE_LINEAR => {
                    let linear = self.res.linear;
                    let format = format_from_driver(linear.format, linear.numChannels)?;
                    Source::Linear {
                        address: linear.devPtr as _,
                        format,
                        bytes: linear.sizeInBytes,
                    }
                }
                HIPresourcetype::HIP_RESOURCE_TYPE_PITCH2D => {
                    let rows = self.res.pitch2D;
                    let format = format_from_driver(rows.format, rows.numChannels)?;
                    let (width, height, pitch) = (rows.width, rows.height, rows.pitchInBytes);
                    Source::Pitched { address: rows.devPtr as _, format, width, height, pitch }
                }
                _ => return Err(invalid("the resource's type is unknown")),
            }
        })
    }

    fn of(source: Source) -> Self {
        let mut res = Self::default().res;
        let kind = match source {
            Source::Array(handle) => {
                res.array.hArray = handle as _;
                HIPresourcetype::HIP_RESOURCE_TYPE_ARRAY
            }
            Source::Mipmap(handle) => {
                res.mipmap.hMipmappedArray = handle as _;
                HIPresourcetype::HIP_RESOURCE_TYPE_MIPMAPPED_ARRAY
            }
            Source::Linear { address, format, bytes } => {
                (res.linear.devPtr, res.linear.sizeInBytes) = (address as _, bytes);
                (res.linear.format, res.linear.numChannels) =
                    (driver_format_of(format), format.channels());
                HIPresourcetype::HIP_RESOURCE_TYPE_LINEAR
            }
            Source::Pitched { address, format, width, height, pitch } => {
                (res.pitch2D.devPtr, res.pitch2D.pitchInBytes) = (address as _, pitch);
                (res.pitch2D.width, res.pitch2D.height) = (width, height);
                (res.pitch2D.format, res.pitch2D.numChannels) =
                    (driver_format_of(format), format.channels());
                HIPresourcetype::HIP_RESOURCE_TYPE_PITCH2D
            }
        };
        Self { resType: kind, res, flags: 0 }
    }
}

/// Reads the fields that every description of sampling has under the same names.
macro_rules! read_sampling {
    ($from:expr, $($rest:tt)*) => {{
        let [x, y, z] = &$from.addressMode;
        Sampling {
            addressing: [x.read()?, y.read()?, z.read()?],
            filter: $from.filterMode.read()?,
            anisotropy: $from.maxAnisotropy,
            level_filter: $from.mipmapFilterMode.read()?,
            level_bias: $from.mipmapLevelBias,
            lowest_level: $from.minMipmapLevelClamp,
            highest_level: $from.maxMipmapLevelClamp,
            $($rest)*
        }
    }};
}

macro_rules! describe_sampling {
    ($sampling:expr, $($rest:tt)*) => {
        Self {
            addressMode: $sampling.addressing.map(Describes::of),
            filterMode: Describes::of($sampling.filter),
            borderColor: $sampling.border,
            maxAnisotropy: $sampling.anisotropy,
            mipmapFilterMode: Describes::of($sampling.level_filter),
            mipmapLevelBias: $sampling.level_bias,
            minMipmapLevelClamp: $sampling.lowest_level,
            maxMipmapLevelClamp: $sampling.highest_level,
            $($rest)*
        }
    };
}

fn normalizes(mode: hipTextureReadMode) -> HipResult<bool> {
    require(mode.0 <= 1, hipErrorInvalidValue, "the read mode is unknown")?;
    Ok(mode == hipTextureReadMode::hipReadModeNormalizedFloat)
}

impl Describes<Sampling> for hipTextureDesc {
    fn read(&self) -> HipResult<Sampling> {
        Ok(read_sampling!(self,
            normalized_values: normalizes(self.readMode)?,
            normalized_coordinates: self.normalizedCoords != 0,
            srgb: self.sRGB != 0,
            border: self.borderColor,
        ))
    }

    fn of(sampling: Sampling) -> Self {
        describe_sampling!(sampling,
            readMode: hipTextureReadMode(sampling.normalized_values.into()),
            normalizedCoords: sampling.normalized_coordinates.into(),
            sRGB: sampling.srgb.into(),
        )
    }
}

impl Describes<Sampling> for HIP_TEXTURE_DESC {
    fn read(&self) -> HipResult<Sampling> {
        Ok(read_sampling!(self,
            normalized_values: self.flags & HIP_TRSF_READ_AS_INTEGER == 0,
            normalized_coordinates: self.flags & HIP_TRSF_NORMALIZED_COORDINATES != 0,
            srgb: self.flags & HIP_TRSF_SRGB != 0,
            border: self.borderColor,
        ))
    }

    fn of(sampling: Sampling) -> Self {
        describe_sampling!(sampling, flags: flags_of(&sampling), reserved: [0; _])
    }
}

/// A reference has no field for its border colour.
pub fn sampling_of(reference: &textureReference, border: [f32; 4]) -> HipResult<Sampling> {
    Ok(read_sampling!(reference,
        normalized_values: normalizes(reference.readMode)?,
        normalized_coordinates: reference.normalized != 0,
        srgb: reference.sRGB != 0,
        border,
    ))
}

pub fn flags_of(sampling: &Sampling) -> c_uint {
    u32::from(!sampling.normalized_values) * HIP_TRSF_READ_AS_INTEGER
        + u32::from(sampling.normalized_coordinates) * HIP_TRSF_NORMALIZED_COORDINATES
        + u32::from(sampling.srgb) * HIP_TRSF_SRGB
}

/// View formats are numbered from 1, through these channels, each in counts of 1, 2 and 4.
const VIEW_CHANNELS: [(ChannelKind, u32); 8] = [
    (ChannelKind::Unsigned, 8),
    (ChannelKind::Signed, 8),
    (ChannelKind::Unsigned, 16),
    (ChannelKind::Signed, 16),
    (ChannelKind::Unsigned, 32),
    (ChannelKind::Signed, 32),
    (ChannelKind::Float, 16),
    (ChannelKind::Float, 32),
];

fn view_format(number: u32) -> HipResult<Option<Format>> {
    let Some(index) = number.checked_sub(1) else { return Ok(None) };
    let last = hipResourceViewFormat::hipResViewFormatUnsignedBlockCompressed7;
    require(number <= last.0, hipErrorInvalidValue, "the view's format is unknown")?;
    let compressed = || Failure::new(hipErrorNotSupported, "block compression is not supported");
    let &(kind, bits) = VIEW_CHANNELS.get(index as usize / 3).ok_or_else(compressed)?;
    Ok(Some(Format::new(kind, bits, 1 << (index % 3))?))
}

fn view_format_number(format: Format) -> u32 {
    let channel = (format.kind(), format.channel_bits());
    let before = VIEW_CHANNELS.iter().take_while(|&&other| other != channel).count();
    1 + 3 * before as u32 + format.channels().ilog2()
}

macro_rules! view {
    ($($description:ident with $format:ident),*) => {$(
        impl Describes<View> for $description {
            fn read(&self) -> HipResult<View> {
                Ok(View {
                    format: view_format(self.format.0)?,
                    size: [self.width, self.height, self.depth],
                    levels: [self.firstMipmapLevel, self.lastMipmapLevel],
                    layers: [self.firstLayer, self.lastLayer],
                })
            }

            fn of(view: View) -> Self {
                let mut described = Self::default();
                described.format = $format(view.format.map_or(0, view_format_number));
                [described.width, described.height, described.depth] = view.size;
                [described.firstMipmapLevel, described.lastMipmapLevel] = view.levels;
                [described.firstLayer, described.lastLayer] = view.layers;
                described
            }
        }
    )*};
}

view!(hipResourceViewDesc with hipResourceViewFormat, HIP_RESOURCE_VIEW_DESC with HIPresourceViewFormat_enum);
