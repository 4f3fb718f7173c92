//! The device code that a program and its libraries carry, and the host symbols that name it.
//!
//! Registration runs before `main` for every kernel of the program, so it only notes names. A code
//! object is read when one of its symbols is first used.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, RwLock};
use rosehip_object::{CodeObject, FormatError};

use super::{Function, Module, ModuleError};
use crate::handle::{RawHandle, Resource};
use crate::memory::Span;
use crate::{Address, Context, Result};

/// How long, in all, a program waits for running work as it exits or unloads libraries.
const PARTING_WAIT: Duration = Duration::from_secs(2);

/// Numbers embedded code objects in order of registration, from 1.
pub type BinaryId = usize;

type Loaded = Result<Arc<Module>, ModuleError>;

struct Binary {
    module: Arc<LazyModule>,
    symbols: Vec<Address>,
}

struct LazyModule {
    read: Box<dyn Fn() -> Result<CodeObject, FormatError> + Send + Sync>,
    loaded: std::sync::OnceLock<Loaded>,
}

#[derive(Clone)]
struct Symbol {
    module: Arc<LazyModule>,
    name: Arc<str>,
}

#[derive(Default)]
struct Registry {
    binaries: BTreeMap<BinaryId, Binary>,
    last_id: BinaryId,
    /// Several binaries may define one template or inline symbol. The first that is left serves.
    symbols: HashMap<Address, smallvec::SmallVec<[Symbol; 1]>>,
    /// Unregistered modules. Freeing one waits for the device, which an exiting program must not,
    /// so they are freed when another binary arrives.
    retired: Vec<Arc<Module>>,
}

static REGISTRY: LazyLock<RwLock<Registry>> = LazyLock::new(RwLock::default);

const RECENT_FUNCTIONS: usize = 64;

thread_local! {
    /// Host functions that this thread has looked up, so that launches share no lock.
    static RECENT: [Cell<(Address, RawHandle)>; RECENT_FUNCTIONS] =
        const { [const { Cell::new((0, 0)) }; _] };
}

impl LazyModule {
    fn get(&self) -> Loaded {
        let read = || (self.read)().map_err(|error| ModuleError::Embedded(Arc::new(error)));
        self.loaded.get_or_init(|| read().map(Module::new)).clone()
    }

    fn in_use(&self) -> Option<Arc<Module>> {
        self.loaded.get()?.clone().ok()
    }
}

pub fn register_binary(
    read: impl Fn() -> Result<CodeObject, FormatError> + Send + Sync + 'static,
) -> BinaryId {
    let module = Arc::new(LazyModule { read: Box::new(read), loaded: Default::default() });
    let mut registry = REGISTRY.write();
    for module in registry.retired.drain(..) {
        crate::background::defer(move || _ = module.unload());
    }
    let id = registry.last_id + 1;
    registry.last_id = id;
    registry.binaries.insert(id, Binary { module, symbols: Vec::new() });
    id
}

/// Makes a host address stand for the kernel or variable with a mangled name.
pub fn register_symbol(binary: BinaryId, host_address: Address, name: &str) {
    let registry = &mut *REGISTRY.write();
    if let Some(binary) = registry.binaries.get_mut(&binary) {
        binary.symbols.push(host_address);
        let symbol = Symbol { module: binary.module.clone(), name: name.into() };
        registry.symbols.entry(host_address).or_default().push(symbol);
    }
}

/// Allocates a `__managed__` variable, and gives the address at which host and devices find it.
pub fn register_managed(binary: BinaryId, name: &str) -> Result<Address> {
    let module = REGISTRY.read().binaries.get(&binary).map(|binary| binary.module.clone());
    let module = module.ok_or_else(|| ModuleError::NoSuchVariable(name.into()))?.get()?;
    let address = module.variable(Context::current()?, name)?.address();
    register_symbol(binary, address, name);
    Ok(address)
}

/// Forgets a binary, as its library is unloaded or the program exits.
pub fn unregister_binary(binary: BinaryId) -> Result<()> {
    let mut registry = REGISTRY.write();
    let Some(binary) = registry.binaries.remove(&binary) else { return Ok(()) };
    for address in &binary.symbols {
        if let Some(definitions) = registry.symbols.get_mut(address) {
            definitions.retain(|symbol| !Arc::ptr_eq(&symbol.module, &binary.module));
            if definitions.is_empty() {
                registry.symbols.remove(address);
            }
        }
    }
    drop(registry);
    let Some(module) = binary.module.in_use() else { return Ok(()) };
    for context in module.users()? {
        wait_briefly_for(context);
    }
    module.hide_functions();
    REGISTRY.write().retired.push(module);
    Ok(())
}

/// Lets short work finish and print, without letting an endless kernel keep the program alive.
fn wait_briefly_for(context: &Context) {
    const STEP: Duration = Duration::from_micros(200);
    static PATIENCE: Mutex<Duration> = Mutex::new(PARTING_WAIT);
    let mut patience = PATIENCE.lock();
    while !patience.is_zero() && context.is_busy() {
        let began = Instant::now();
        std::thread::sleep(STEP);
        *patience = patience.saturating_sub(began.elapsed());
    }
}

fn find_symbol(host_address: Address) -> Option<Symbol> {
    REGISTRY.read().symbols.get(&host_address)?.first().cloned()
}

#[inline]
pub(super) fn find_function(host_function: Address) -> Result<Arc<Function>> {
    let slot = (host_function / 16) % RECENT_FUNCTIONS;
    let (address, handle) = RECENT.with(|recent| recent[slot].get());
    if address == host_function
        && let Ok(function) = Function::table().get(handle)
    {
        return Ok(function);
    }
    let symbol = find_symbol(host_function).ok_or(ModuleError::NotAKernel(host_function))?;
    let function = symbol.module.get()?.function(&symbol.name);
    let function = function.map_err(|_| ModuleError::NotAKernel(host_function))?;
    function.host_function.get_or_init(|| host_function);
    RECENT.with(|recent| recent[slot].set((host_function, function.handle())));
    Ok(function)
}

/// A device's copy of the variable that the host knows by `host_symbol`.
pub fn find_variable(host_symbol: Address, context: &'static Context) -> Result<Span> {
    let symbol = find_symbol(host_symbol).ok_or(ModuleError::NotAVariable(host_symbol))?;
    symbol.module.get()?.variable(context, &symbol.name).map_err(|error| match error {
        crate::Error::Module(ModuleError::NoSuchVariable(_)) => {
            ModuleError::NotAVariable(host_symbol).into()
        }
        other => other,
    })
}

/// The last readable binary to be registered. A program's own come after its libraries'.
pub(super) fn newest_module() -> Option<Arc<Module>> {
    REGISTRY.read().binaries.values().rev().find_map(|binary| binary.module.get().ok())
}

pub(super) fn modules_in_use() -> Vec<Arc<Module>> {
    REGISTRY.read().binaries.values().filter_map(|binary| binary.module.in_use()).collect()
}
