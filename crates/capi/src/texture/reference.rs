//! A texture reference: a structure on the host that has a twin on each device.
//!
//! A program's own references are registered like variables. A module's get their host structure
//! from `hipModuleGetTexRef`.

use std::collections::BTreeMap;
use std::ffi::CStr;
use std::mem::offset_of;
use std::ptr::NonNull;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rosehip_runtime::Address;
use rosehip_runtime::memory::Span;
use rosehip_runtime::module::{Module, ModuleError, find_variable};
use rosehip_runtime::texture::reference::{self, Binding};
use rosehip_runtime::texture::{Source, Texture, View};

use super::descriptions::sampling_of;
use crate::prelude::*;

/// A `textureReference*`. Calls write through it even where it is declared `const`, as AMD's do.
pub type Reference = Out<textureReference>;

/// All that a program can set on a reference.
#[derive(Clone, Copy)]
pub struct Settings {
    pub fields: textureReference,
    pub border: [f32; 4],
}

struct OfModule {
    module: Weak<Module>,
    name: String,
    host: NonNull<textureReference>,
}

// SAFETY: `host` is an allocation of this value's own, whose contents only the program's calls use.
unsafe impl Send for OfModule {}

impl Drop for OfModule {
    fn drop(&mut self) {
        BORDERS.lock().remove(&self.host.addr().get());
        // SAFETY: `host` came from a box, and its module is gone, so the program may not use it.
        drop(unsafe { Box::from_raw(self.host.as_ptr()) });
    }
}

static OF_MODULES: Mutex<Vec<OfModule>> = Mutex::new(Vec::new());
static BORDERS: Mutex<BTreeMap<Address, [f32; 4]>> = Mutex::new(BTreeMap::new());

impl Settings {
    pub fn of(reference: Reference) -> HipResult<Self> {
        let place = reference.optional().ok_or_else(|| invalid("the texture reference is null"))?;
        let border = BORDERS.lock().get(&reference.address()).copied().unwrap_or_default();
        Ok(Self { fields: place.read(), border })
    }

    pub fn store(self, reference: Reference) {
        reference.write_if_wanted(self.fields);
        if self.border == [0.0; 4] {
            BORDERS.lock().remove(&reference.address());
        } else {
            BORDERS.lock().insert(reference.address(), self.border);
        }
    }

    /// Binds the reference on the current device, and stores the settings if that succeeds.
    pub fn bind(
        mut self,
        reference: Reference,
        source: Source,
        view: Option<View>,
        offset: usize,
    ) -> HipResult {
        let field = object_field(reference)?;
        let sampling = sampling_of(&self.fields, self.border)?;
        let texture = Texture::new(Context::current()?, source, sampling, view)?;
        self.fields.textureObject = texture.address() as _;
        reference::bind(&field, Some(Binding { texture, offset }))?;
        self.store(reference);
        Ok(())
    }
}

/// The field through which kernels on the current device find the reference's texture.
pub fn object_field(reference: Reference) -> HipResult<Span> {
    require(!reference.is_null(), hipErrorInvalidValue, "the texture reference is null")?;
    let (address, context) = (reference.address(), Context::current()?);
    let of_module = (OF_MODULES.lock().iter())
        .find(|known| known.host.addr().get() == address)
        .and_then(|known| Some((known.module.upgrade()?, known.name.clone())));
    let twin = match of_module {
        Some((module, name)) => module.variable(context, &name)?,
        None => find_variable(address, context)?,
    };
    require(is_reference(&twin), hipErrorInvalidSymbol, "the variable is not a texture reference")?;
    Ok(twin.part(offset_of!(textureReference, textureObject), size_of::<Address>())?)
}

fn is_reference(variable: &Span) -> bool {
    variable.size() == size_of::<textureReference>()
}

pub fn binding_of(reference: Reference) -> HipResult<Binding> {
    Ok(reference::bound(&object_field(reference)?)?)
}

fn in_module(module: &Arc<Module>, name: &CStr) -> HipResult<NonNull<textureReference>> {
    let name = name.to_string_lossy().into_owned();
    require(!name.is_empty(), hipErrorInvalidValue, "the name is empty")?;
    if !is_reference(&module.variable(Context::current()?, &name)?) {
        return Err(ModuleError::NoSuchVariable(name).into());
    }
    let module = Arc::downgrade(module);
    let mut all = OF_MODULES.lock();
    all.retain(|known| known.module.strong_count() > 0);
    if let Some(known) = all.iter().find(|known| known.module.ptr_eq(&module) && known.name == name)
    {
        return Ok(known.host);
    }
    let clamped = [hipTextureAddressMode::hipAddressModeClamp; 3];
    let fields = textureReference { addressMode: clamped, ..Default::default() };
    let host = NonNull::from(Box::leak(Box::new(fields)));
    all.push(OfModule { module, name, host });
    Ok(host)
}

/// Writes a module's texture reference, which lasts until the module is unloaded.
#[hip_api(hipModuleGetTexRef)]
fn module_reference(
    out: Out<NonNull<textureReference>>,
    module: Handle<Module>,
    name: Text,
) -> HipResult {
    let (out, name) = (out.required()?, name.required()?);
    out.write(in_module(&module.get()?, name)?);
    Ok(())
}

/// Writes the reference that a `texture` variable is.
#[hip_api(hipGetTextureReference)]
fn find(out: Out<Reference>, symbol: Reference) -> HipResult {
    let out = out.required()?;
    object_field(symbol)?;
    out.write(symbol);
    Ok(())
}
