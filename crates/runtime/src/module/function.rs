//! One kernel of a module, and its compiled variants.

use std::ffi::{CStr, CString};
use std::sync::{Arc, OnceLock};

use parking_lot::{Mutex, MutexGuard};
use rosehip_object::Kernel;

use super::{Module, ModuleError, registry};
use crate::device::{DeviceError, KernelSource};
use crate::handle::{Kind, RawHandle, Resource};
use crate::operation::LoadedKernel;
use crate::{Context, Result, resource};

/// After this many block shapes on one device, further ones share a variant that takes any.
const MAX_SPECIALIZED_SHAPES: usize = 8;

pub struct Function {
    handle: RawHandle,
    module: Arc<Module>,
    index: usize,
    name: CString,
    pub(super) host_function: OnceLock<usize>,
    variants: Mutex<Vec<Variant>>,
    preferences: Mutex<Preferences>,
}

resource!(Function, Kind::Function);

struct Variant {
    device: usize,
    block: Option<[u32; 3]>,
    /// A kernel that cannot be compiled is not tried again at every launch.
    kernel: Result<Arc<LoadedKernel>, DeviceError>,
}

/// What a program has said of a kernel. As on AMD hardware, none of it limits a launch.
#[derive(Clone, Copy, Debug, Default)]
pub struct Preferences {
    pub max_dynamic_shared_bytes: Option<u32>,
    pub shared_carveout_percent: i32,
}

impl Function {
    pub(super) fn create(module: Arc<Module>, index: usize) -> RawHandle {
        let name = CString::new(&*module.object.contents().kernels[index].name).unwrap_or_default();
        let make = |handle| Self {
            handle,
            module,
            index,
            name,
            host_function: OnceLock::new(),
            variants: Mutex::default(),
            preferences: Mutex::default(),
        };
        Self::table().insert_with(make).handle
    }

    /// The kernel that a program names by its host function's address, or by its handle.
    #[inline]
    pub fn find(address_or_handle: usize) -> Result<Arc<Self>> {
        if Self::table().is_own_kind(address_or_handle as RawHandle) {
            let found = Self::table().get(address_or_handle as RawHandle);
            return Ok(found.map_err(|_| ModuleError::NotAKernel(address_or_handle))?);
        }
        registry::find_function(address_or_handle)
    }

    pub fn handle(&self) -> RawHandle {
        self.handle
    }

    pub fn module(&self) -> &Arc<Module> {
        &self.module
    }

    /// The mangled name.
    pub fn name(&self) -> &CStr {
        &self.name
    }

    #[inline]
    pub fn signature(&self) -> &Kernel {
        &self.module.object.contents().kernels[self.index]
    }

    pub fn preferences(&self) -> MutexGuard<'_, Preferences> {
        self.preferences.lock()
    }

    /// Code that runs with `block`, or with any shape, compiled now if this is its first use.
    #[inline]
    pub fn load(
        &self,
        context: &'static Context,
        block: Option<[u32; 3]>,
    ) -> Result<Arc<LoadedKernel>> {
        let variants = self.variants.lock();
        let on_device = variants.iter().filter(|variant| variant.device == context.ordinal());
        let find = |block| on_device.clone().find(|variant| variant.block == block);
        if let Some(variant) = find(block) {
            return Ok(variant.kernel.clone()?);
        }
        let specializes = context.device().specializes_block_shapes()
            && on_device.clone().filter(|variant| variant.block.is_some()).count()
                < MAX_SPECIALIZED_SHAPES;
        if let Some(variant) = find(None).filter(|_| !specializes) {
            return Ok(variant.kernel.clone()?);
        }
        // Loading takes the dynamic linker's lock, whose holder may be launching this kernel.
        drop(variants);
        self.compile(context, block.filter(|_| specializes))
    }

    #[cold]
    fn compile(
        &self,
        context: &'static Context,
        block: Option<[u32; 3]>,
    ) -> Result<Arc<LoadedKernel>> {
        let (device, variables) = (context.ordinal(), self.module.variables_on(context)?);
        let source = KernelSource {
            object: self.module.object.clone(),
            index: self.index as u32,
            variables: variables.addresses(),
        };
        let identity = self.host_function.get().copied().unwrap_or(self.handle as usize);
        let code = context.device().load_kernel(&source, block);
        let kernel = code.map(|code| {
            Arc::new(LoadedKernel { code, source, device, identity, storage: variables })
        });
        if matches!(kernel, Ok(_) | Err(DeviceError::Compile(_))) {
            let mut variants = self.variants.lock();
            if !variants.iter().any(|other| (other.device, other.block) == (device, block)) {
                variants.push(Variant { device, block, kernel: kernel.clone() });
            }
        }
        Ok(kernel?)
    }

    pub(super) fn forget_device(&self, context: &Context) {
        let on_device = |variant: &mut Variant| variant.device == context.ordinal();
        let forgotten: Vec<_> = self.variants.lock().extract_if(.., on_device).collect();
        drop(forgotten);
    }
}
