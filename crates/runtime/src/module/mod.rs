//! Modules: a code object's kernels and variables, set up on each device as it first needs them.

mod architecture;
mod function;
mod launch;
mod occupancy;
pub mod registry;
mod variables;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

pub use architecture::Architecture;
pub use function::{Function, Preferences};
pub use launch::{GridLaunch, Joins, LaunchError, MAX_BLOCK_THREADS, launch_on_devices};
use parking_lot::Mutex;
pub use registry::find_variable;
use rosehip_object::{CodeObject, FormatError};

use crate::handle::{Kind, RawHandle, Resource};
use crate::{Context, Result, Runtime, resource};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ModuleError {
    #[error(transparent)]
    Format(Arc<FormatError>),
    #[error("the program's own device code cannot be used: {0}")]
    Embedded(Arc<FormatError>),
    #[error("the module has no kernel named {0}")]
    NoSuchKernel(String),
    #[error("the module has no variable named {0}")]
    NoSuchVariable(String),
    #[error("{0:#x} is neither a __global__ function nor a live hipFunction_t")]
    NotAKernel(usize),
    #[error("{0:#x} is not the address of a __device__ or __constant__ variable")]
    NotAVariable(usize),
}

pub struct Module {
    object: Arc<CodeObject>,
    /// The kernels asked for so far, by index.
    functions: Mutex<HashMap<usize, RawHandle>>,
    hidden: Mutex<Vec<Arc<Function>>>,
    storage: Mutex<variables::Storage>,
    library: OnceLock<RawHandle>,
}

resource!(Module, Kind::Module);

/// A module under the name that the library calls give it.
pub struct Library(pub Arc<Module>);

resource!(Library, Kind::Library);

impl Library {
    pub fn create(module: Arc<Module>) -> RawHandle {
        *module.library.get_or_init(|| Self::table().insert(Arc::new(Self(module.clone()))))
    }
}

impl Module {
    pub fn new(object: CodeObject) -> Arc<Self> {
        Arc::new(Self {
            object: Arc::new(object),
            functions: Mutex::default(),
            hidden: Mutex::default(),
            storage: Mutex::default(),
            library: OnceLock::new(),
        })
    }

    pub fn object(&self) -> &CodeObject {
        &self.object
    }

    pub fn library(&self) -> Option<RawHandle> {
        self.library.get().copied()
    }

    /// The kernel with a mangled name. It keeps one handle until the module is unloaded.
    pub fn function(self: &Arc<Self>, name: &str) -> Result<Arc<Function>> {
        let index = self.object.contents().kernels.iter().position(|kernel| kernel.name == name);
        let index = index.ok_or_else(|| ModuleError::NoSuchKernel(name.into()))?;
        let make = || Function::create(self.clone(), index);
        let handle = *self.functions.lock().entry(index).or_insert_with(make);
        Ok(Function::table().get(handle)?)
    }

    /// Waits for the devices that have used the module, and ends the life of its kernels' handles.
    /// A graph that holds one of them can still be launched.
    pub fn unload(&self) -> Result<()> {
        for context in self.users()? {
            // After a fault nothing is running, and the fault stays to be reported.
            context.synchronize().ok();
        }
        self.hide_functions();
        let hidden = std::mem::take(&mut *self.hidden.lock());
        drop(hidden);
        Ok(())
    }

    /// Ends the life of the kernels' handles, and keeps their code until the module is unloaded.
    fn hide_functions(&self) {
        let handles = std::mem::take(&mut *self.functions.lock()).into_values();
        self.hidden.lock().extend(handles.flat_map(|handle| Function::table().remove(handle)));
    }

    /// The devices on which the module has been set up.
    fn users(&self) -> Result<Vec<&'static Context>> {
        let storage = self.storage.lock();
        storage.devices().map(|ordinal| Ok(&Runtime::get()?.contexts()[ordinal])).collect()
    }
}

/// Drops every module's code and variables on a device, which sets them up afresh when next used.
pub(crate) fn reset(context: &Context) {
    let functions = Function::table().entries();
    functions.iter().for_each(|(_, function)| function.forget_device(context));
    let loaded = Module::table().entries().into_iter().map(|(_, module)| module);
    let libraries = Library::table().entries().into_iter().map(|(_, library)| library.0.clone());
    for module in loaded.chain(libraries).chain(registry::modules_in_use()) {
        module.storage.lock().forget_device(context);
    }
}
