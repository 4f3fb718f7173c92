//! Textures and surfaces: descriptors in device memory, which device code samples from.
//!
//! A program holds the descriptor's address. As on AMD hardware, an object does not keep the memory
//! that it describes alive.

mod descriptor;
mod image;
pub mod reference;

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

pub use image::{ALIGNMENT, Source, View};

use crate::device::MemoryKind;
use crate::memory::Allocation;
use crate::{Address, Context, Result};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum TextureError {
    #[error("{0:#x} is not a live texture or surface of the kind that the call takes")]
    Unknown(Address),
    #[error("the texture reference is not bound")]
    Unbound,
    #[error("an address or pitch of {0:#x} is not a multiple of {ALIGNMENT}")]
    Misaligned(usize),
    #[error("a size of {size} elements is outside the range from 1 to {limit}")]
    BadSize { size: usize, limit: usize },
    #[error("elements of {stored} bytes cannot be viewed as elements of {viewed}")]
    ViewOfOtherSize { stored: usize, viewed: usize },
    #[error("the view's range {first} to {last} is not within the array's {count}")]
    ViewOutside { first: u32, last: u32, count: usize },
    #[error("only an array can have a view")]
    ViewOfLinear,
    #[error("anisotropic filtering is not supported")]
    Anisotropic,
}

/// What a coordinate outside the image means. The values are those of the C interface.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Addressing {
    #[default]
    Wrap,
    Clamp,
    Mirror,
    Border,
}

/// The values are those of the C interface.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Filter {
    #[default]
    Point,
    Linear,
}

/// How a texture is read, as the program gave it. Settings that cannot apply are ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sampling {
    pub addressing: [Addressing; 3],
    pub filter: Filter,
    /// Whether integers of 8 and 16 bits are read as floats in [0, 1] or [-1, 1].
    pub normalized_values: bool,
    pub normalized_coordinates: bool,
    pub srgb: bool,
    pub border: [f32; 4],
    pub anisotropy: u32,
    pub level_filter: Filter,
    pub level_bias: f32,
    pub lowest_level: f32,
    /// Zero sets no limit.
    pub highest_level: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Texture,
    Surface,
}

/// A texture or a surface.
pub struct Texture {
    pub source: Source,
    pub sampling: Sampling,
    pub view: Option<View>,
    descriptor: Arc<Allocation>,
}

/// The objects that the program has created, by address.
static OBJECTS: Mutex<BTreeMap<Address, (Purpose, Arc<Texture>)>> = Mutex::new(BTreeMap::new());

impl Texture {
    pub fn new(
        context: &'static Context,
        source: Source,
        sampling: Sampling,
        view: Option<View>,
    ) -> Result<Arc<Self>> {
        if sampling.anisotropy > 1 {
            return Err(TextureError::Anisotropic.into());
        }
        let bytes = descriptor::encode(&image::Image::of(source, view)?, &sampling);
        let descriptor = Allocation::new(context, MemoryKind::Device, bytes.len())?;
        context.device().write(descriptor.address(), &bytes)?;
        Ok(Arc::new(Self { source, sampling, view, descriptor }))
    }

    pub fn address(&self) -> Address {
        self.descriptor.address()
    }

    fn context(&self) -> &'static Context {
        self.descriptor.context()
    }

    /// Hands the object to the program, until it calls [`Texture::destroy`].
    pub fn publish(self: Arc<Self>, purpose: Purpose) -> Address {
        let address = self.address();
        OBJECTS.lock().insert(address, (purpose, self));
        address
    }

    pub fn find(address: Address, purpose: Purpose) -> Result<Arc<Self>, TextureError> {
        match OBJECTS.lock().get(&address) {
            Some((found, texture)) if *found == purpose => Ok(texture.clone()),
            _ => Err(TextureError::Unknown(address)),
        }
    }

    /// Waits for the device, whose kernels may still be reading the descriptor.
    pub fn destroy(address: Address, purpose: Purpose) -> Result<()> {
        let texture = Self::find(address, purpose)?;
        OBJECTS.lock().remove(&address).ok_or(TextureError::Unknown(address))?;
        texture.context().synchronize()
    }
}

/// Destroys the objects and undoes the bindings of a device, which is idle.
pub(crate) fn reset(context: &Context) {
    OBJECTS.lock().retain(|_, (_, texture)| texture.context() != context);
    reference::reset(context);
}
