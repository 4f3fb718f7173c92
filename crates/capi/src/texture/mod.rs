//! Textures and surfaces: objects, and references in the runtime's style and the driver's.

mod binding;
mod descriptions;
mod objects;
mod reference;
mod settings;

use rosehip_runtime::texture::TextureError;

use crate::prelude::*;

impl Status for TextureError {
    fn status(&self) -> hipError_t {
        match self {
            Self::Unknown(_)
            | Self::Unbound
            | Self::Misaligned(_)
            | Self::BadSize { .. }
            | Self::ViewOfOtherSize { .. }
            | Self::ViewOutside { .. }
            | Self::ViewOfLinear => hipErrorInvalidValue,
            Self::Anisotropic => hipErrorNotSupported,
        }
    }
}
