//! Texture references: device variables, one field of which points to the texture bound to them.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::{Texture, TextureError};
use crate::memory::{Allocation, Span};
use crate::{Address, Context, Result};

#[derive(Clone)]
pub struct Binding {
    pub texture: Arc<Texture>,
    /// How far before the program's memory the texture starts.
    pub offset: usize,
}

/// By the address of the field, each with its variable, which dies when the module is unloaded.
static BINDINGS: Mutex<BTreeMap<Address, (Weak<Allocation>, Binding)>> =
    Mutex::new(BTreeMap::new());

/// Points a reference's `field` at a texture, or at nothing, once the device has finished with what
/// it pointed at before.
pub fn bind(field: &Span, binding: Option<Binding>) -> Result<()> {
    let context = field.owner().context();
    context.synchronize()?;
    let mut bindings = BINDINGS.lock();
    let address = binding.as_ref().map_or(0, |binding| binding.texture.address());
    context.device().write(field.address(), &address.to_le_bytes())?;
    bindings.retain(|&at, (variable, _)| at != field.address() && variable.strong_count() > 0);
    if let Some(binding) = binding {
        bindings.insert(field.address(), (Arc::downgrade(field.owner()), binding));
    }
    Ok(())
}

pub fn bound(field: &Span) -> Result<Binding, TextureError> {
    match BINDINGS.lock().get(&field.address()) {
        Some((variable, binding)) if variable.strong_count() > 0 => Ok(binding.clone()),
        _ => Err(TextureError::Unbound),
    }
}

pub(super) fn reset(context: &Context) {
    BINDINGS.lock().retain(|_, (_, binding)| binding.texture.context() != context);
}
