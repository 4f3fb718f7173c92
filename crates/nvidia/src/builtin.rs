//! Writing and awaiting words of memory, as kernels: the driver's own waits have no mask, and
//! compare as if counters wrapped.

use rosehip_runtime::Address;
use rosehip_runtime::device::{DeviceResult, MemoryKind};
use rosehip_runtime::operation::{Condition, Shape, WaitValue, Word};

use crate::command::{Commands, Dispatch};
use crate::driver::*;
use crate::gpu::Gpu;
use crate::module::Module;

type Words = [u64; 5];

pub struct Builtins {
    store: Handle<CUfunc_st>,
    wait: Handle<CUfunc_st>,
    _module: Module,
}

impl Builtins {
    pub fn load(gpu: &'static Gpu) -> DeviceResult<Self> {
        let module = Module::load(gpu, include_bytes!("builtin.ptx"), None)?;
        let (store, wait) = (module.function("store")?, module.function("await")?);
        Ok(Self { store, wait, _module: module })
    }

    pub fn store(&self, to: Address, words: &Words, on: &mut impl Commands) -> DeviceResult<()> {
        run(&self.store, to, size_of::<Words>() as u64, words, on)
    }

    pub fn write(&self, word: &Word, on: &mut impl Commands) -> DeviceResult<()> {
        run(&self.store, word.address, bytes(word), &[word.value, 0, 0, 0, 0], on)
    }

    pub fn wait(&self, wait: &WaitValue, on: &mut impl Commands) -> DeviceResult<()> {
        run(&self.wait, wait.word.address, bytes(&wait.word), &as_range(wait), on)
    }
}

fn bytes(word: &Word) -> u64 {
    if word.wide { 8 } else { 4 }
}

/// The `flip`, `mask`, `low` and `high` with which the kernel's one test is `wait`'s condition.
fn as_range(wait: &WaitValue) -> Words {
    let mask = wait.mask & (u64::MAX >> (64 - 8 * bytes(&wait.word)));
    let value = wait.word.value;
    match wait.condition {
        Condition::AtLeast => [0, mask, value, u64::MAX, 0],
        Condition::Equal => [0, mask, value, value, 0],
        Condition::And => [0, mask & value, 1, u64::MAX, 0],
        Condition::Nor => [u64::MAX, mask & !value, 1, u64::MAX, 0],
    }
}

fn run(
    function: &Handle<CUfunc_st>,
    address: Address,
    bytes: u64,
    words: &Words,
    commands: &mut impl Commands,
) -> DeviceResult<()> {
    commands.dispatch(&Dispatch {
        function: function.0,
        shape: Shape { grid: [1; 3], block: [1; 3], dynamic_shared_bytes: 0 },
        arguments: &[(&raw const address).cast(), (&raw const bytes).cast(), words.as_ptr().cast()],
        cooperative: false,
    })
}

/// Device memory for one [`Builtins::store`]. It is reused, since freeing waits for the GPU.
pub struct Scratch {
    gpu: &'static Gpu,
    pub address: Address,
}

impl Scratch {
    pub fn new(gpu: &'static Gpu) -> DeviceResult<Self> {
        let spare = gpu.spare_scratch.lock().pop();
        let allocate = || crate::device::allocate(gpu, MemoryKind::Device, size_of::<Words>());
        Ok(Self { gpu, address: spare.map_or_else(allocate, Ok)? })
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        self.gpu.spare_scratch.lock().push(self.address);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kernels_test_agrees_with_each_condition() {
        let samples = [0, 1, 6, 0xf0, 0xffff_ffff];
        let triples = samples.map(|a| samples.map(|b| samples.map(|c| (a, b, c))));
        for &(value, mask, found) in triples.as_flattened().as_flattened() {
            for condition in [Condition::AtLeast, Condition::Equal, Condition::And, Condition::Nor]
            {
                for (wide, mask) in [(false, mask), (false, !mask), (true, !mask)] {
                    let wait =
                        WaitValue { word: Word { address: 0, value, wide }, mask, condition };
                    let [flip, mask, low, high, _] = as_range(&wait);
                    let is_met = (low..=high).contains(&((found ^ flip) & mask));
                    assert_eq!(is_met, wait.is_met_by(found), "{wait:?} {found}");
                }
            }
        }
    }
}
