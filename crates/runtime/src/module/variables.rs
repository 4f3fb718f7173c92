//! A module's variables: allocated once on each device, and shared by kernels compiled apart.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use rosehip_object::Variable;

use super::{Module, ModuleError};
use crate::device::MemoryKind;
use crate::memory::{Allocation, Span};
use crate::{Address, Context, Result};

/// Ends the name of the variable that holds the value of a `__managed__` one.
const MANAGED_SUFFIX: &str = ".managed";

/// What every allocation is aligned to.
const NATURAL_ALIGNMENT: usize = 256;

#[derive(Default)]
pub(super) struct Storage {
    by_device: BTreeMap<usize, Arc<Variables>>,
    /// By index. All devices share these, and they outlive a reset, since the host points at them.
    managed: HashMap<usize, Span>,
}

/// One device's view of every variable, by index.
pub(super) struct Variables(Vec<Span>);

impl Variables {
    pub fn addresses(&self) -> Arc<[Address]> {
        self.0.iter().map(Span::address).collect()
    }
}

impl Storage {
    pub fn devices(&self) -> impl Iterator<Item = usize> {
        self.by_device.keys().copied()
    }

    pub fn forget_device(&mut self, context: &Context) {
        self.by_device.remove(&context.ordinal());
    }
}

impl Module {
    /// A device's copy of the variable with a mangled name, or a `__managed__` one's only copy.
    pub fn variable(&self, context: &'static Context, name: &str) -> Result<Span> {
        let index = self.variable_index(&format!("{name}{MANAGED_SUFFIX}"));
        let index = index.or_else(|| self.variable_index(name));
        let index = index.ok_or_else(|| ModuleError::NoSuchVariable(name.into()))?;
        Ok(self.variables_on(context)?.0[index].clone())
    }

    fn variable_index(&self, name: &str) -> Option<usize> {
        self.object.contents().variables.iter().position(|variable| variable.name == name)
    }

    pub(super) fn variables_on(&self, context: &'static Context) -> Result<Arc<Variables>> {
        let mut storage = self.storage.lock();
        if let Some(variables) = storage.by_device.get(&context.ordinal()) {
            return Ok(variables.clone());
        }
        let declared = &self.object.contents().variables;
        let place = |(index, variable)| match storage.managed.get(&index) {
            Some(shared) => Ok(shared.clone()),
            None => allocate(context, variable),
        };
        let spans = declared.iter().enumerate().map(place).collect::<Result<Vec<_>>>()?;
        let mut managed = Vec::new();
        for (index, variable) in declared.iter().enumerate() {
            if !storage.managed.contains_key(&index) {
                initialize(context, variable, spans[index].address(), &spans)?;
            }
            let pointer = variable.name.strip_suffix(MANAGED_SUFFIX);
            managed.extend(pointer.map(|pointer| (index, self.variable_index(pointer))));
        }
        for (index, pointer) in managed {
            let value = spans[index].address().to_le_bytes();
            if let Some(pointer) = pointer.filter(|&at| declared[at].size >= value.len() as u64) {
                context.device().write(spans[pointer].address(), &value)?;
            }
            storage.managed.insert(index, spans[index].clone());
        }
        let variables = Arc::new(Variables(spans));
        storage.by_device.insert(context.ordinal(), variables.clone());
        Ok(variables)
    }
}

fn allocate(context: &'static Context, variable: &Variable) -> Result<Span> {
    let kind = if variable.name.ends_with(MANAGED_SUFFIX) {
        MemoryKind::Managed
    } else {
        MemoryKind::Device
    };
    let (size, alignment) = (variable.size as usize, variable.alignment as usize);
    let padded = size.saturating_add(alignment.saturating_sub(NATURAL_ALIGNMENT));
    let allocation = Allocation::new(context, kind, padded.max(1))?;
    let offset = allocation.address().next_multiple_of(alignment) - allocation.address();
    Ok(allocation.span(offset, size)?)
}

fn initialize(context: &Context, variable: &Variable, start: Address, all: &[Span]) -> Result<()> {
    const ZEROES_AT_ONCE: usize = 1 << 20;
    let (device, given, size) = (context.device(), variable.initial.len(), variable.size as usize);
    if given > 0 {
        device.write(start, &variable.initial)?;
    }
    let zeroes = vec![0; (size - given).min(ZEROES_AT_ONCE)];
    for offset in (given..size).step_by(ZEROES_AT_ONCE) {
        device.write(start + offset, &zeroes[..zeroes.len().min(size - offset)])?;
    }
    for relocation in &variable.relocations {
        let target = all[relocation.variable as usize].address();
        let value = target.wrapping_add_signed(relocation.addend as isize);
        device.write(start + relocation.offset as usize, &value.to_le_bytes())?;
    }
    Ok(())
}
