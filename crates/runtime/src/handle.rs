//! The numbers that programs hold in place of objects.
//!
//! A handle is a kind, a generation and an index, and is checked without being dereferenced. Each
//! slot has its own lock, so looking one up contends with nothing else.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Kind {
    Stream = 0x41,
    Event,
    Context,
    Module,
    Function,
    Library,
    Link,
    Array,
    MipmappedArray,
    MemoryPool,
    PhysicalMemory,
    Graph,
    GraphNode,
    GraphExec,
    UserObject,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum HandleError {
    #[error("the {0:?} handle is null")]
    Null(Kind),
    #[error("{1:#x} is not a live {0:?} handle")]
    Dead(Kind, RawHandle),
}

/// Zero is never a live handle, and neither is any address.
pub type RawHandle = u64;

/// A type that programs hold by handle. Implement it with [`crate::resource`].
pub trait Resource: Send + Sync + Sized + 'static {
    fn table() -> &'static Table<Self>;
}

/// Gives a type its table: `resource!(Event, Kind::Event)`.
#[macro_export]
macro_rules! resource {
    ($type:ty, $kind:expr) => {
        impl $crate::handle::Resource for $type {
            fn table() -> &'static $crate::handle::Table<Self> {
                static TABLE: $crate::handle::Table<$type> = $crate::handle::Table::new($kind);
                &TABLE
            }
        }
    };
}

const INDEX_BITS: u32 = 32;
const GENERATION_BITS: u32 = 24;
const LAST_GENERATION: u64 = (1 << GENERATION_BITS) - 1;

struct Slot<T> {
    handle: RawHandle,
    object: Option<Arc<T>>,
}

type Chunk<T> = Box<[Mutex<Slot<T>>]>;

struct Vacancies {
    /// The next handle of each emptied slot.
    reusable: Vec<RawHandle>,
    slots_used: u32,
}

/// The live objects of one kind.
pub struct Table<T> {
    kind: Kind,
    /// Chunk `n` has `2^n` slots, so that growing never moves one.
    chunks: [OnceLock<Chunk<T>>; INDEX_BITS as usize + 1],
    vacancies: Mutex<Vacancies>,
}

impl<T> Table<T> {
    pub const fn new(kind: Kind) -> Self {
        Self {
            kind,
            chunks: [const { OnceLock::new() }; _],
            vacancies: Mutex::new(Vacancies { reusable: Vec::new(), slots_used: 0 }),
        }
    }

    pub fn insert(&self, object: Arc<T>) -> RawHandle {
        let handle = self.reserve();
        self.fill(handle, object);
        handle
    }

    /// Inserts an object that knows its own handle.
    pub fn insert_with(&self, make: impl FnOnce(RawHandle) -> T) -> Arc<T> {
        let handle = self.reserve();
        let object = Arc::new(make(handle));
        self.fill(handle, object.clone());
        object
    }

    /// Whether a value has the form of this table's handles, which no address has.
    #[inline]
    pub fn is_own_kind(&self, handle: RawHandle) -> bool {
        handle >> (INDEX_BITS + GENERATION_BITS) == self.kind as u64
    }

    #[inline]
    pub fn get(&self, handle: RawHandle) -> Result<Arc<T>, HandleError> {
        self.access(handle, |object| object.clone())
    }

    /// Ends the handle's life. The object lives on while anything else holds it.
    pub fn remove(&self, handle: RawHandle) -> Result<Arc<T>, HandleError> {
        let object = self.access(handle, Option::take)?;
        // A slot that has used up its generations is retired, so that no handle ever comes back.
        if (handle >> INDEX_BITS) & LAST_GENERATION != LAST_GENERATION {
            self.vacancies.lock().reusable.push(handle + (1 << INDEX_BITS));
        }
        Ok(object)
    }

    /// Every live object, with its handle.
    pub fn entries(&self) -> Vec<(RawHandle, Arc<T>)> {
        let slots = self.chunks.iter().filter_map(OnceLock::get).flatten();
        slots
            .map(Mutex::lock)
            .filter_map(|slot| Some((slot.handle, slot.object.clone()?)))
            .collect()
    }

    #[inline]
    fn access(
        &self,
        handle: RawHandle,
        take: impl FnOnce(&mut Option<Arc<T>>) -> Option<Arc<T>>,
    ) -> Result<Arc<T>, HandleError> {
        if handle == 0 {
            return Err(HandleError::Null(self.kind));
        }
        let (chunk, offset) = place(handle);
        let slot = self.chunks[chunk].get().map(|slots| slots[offset].lock());
        slot.filter(|slot| slot.handle == handle)
            .and_then(|mut slot| take(&mut slot.object))
            .ok_or(HandleError::Dead(self.kind, handle))
    }

    fn reserve(&self) -> RawHandle {
        let mut vacancies = self.vacancies.lock();
        vacancies.reusable.pop().unwrap_or_else(|| {
            let index = vacancies.slots_used;
            vacancies.slots_used = index.checked_add(1).expect("memory ends before indices do");
            (self.kind as u64) << (INDEX_BITS + GENERATION_BITS) | u64::from(index)
        })
    }

    fn fill(&self, handle: RawHandle, object: Arc<T>) {
        let (chunk, offset) = place(handle);
        let empty = |_| Mutex::new(Slot { handle: 0, object: None });
        let slots = self.chunks[chunk].get_or_init(|| (0..1usize << chunk).map(empty).collect());
        *slots[offset].lock() = Slot { handle, object: Some(object) };
    }
}

/// The chunk of a handle's slot, and its offset there.
#[inline]
fn place(handle: RawHandle) -> (usize, usize) {
    let position = handle as u32 as usize + 1;
    let chunk = position.ilog2() as usize;
    (chunk, position - (1 << chunk))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reused_slot_refuses_its_old_handle() {
        let table = Table::new(Kind::Event);
        let old = table.insert(Arc::new(1));
        table.remove(old).unwrap();
        let new = table.insert(Arc::new(2));
        assert_eq!(place(old), place(new));
        assert_eq!(table.get(old), Err(HandleError::Dead(Kind::Event, old)));
        assert_eq!(table.remove(old), Err(HandleError::Dead(Kind::Event, old)));
        assert_eq!(*table.get(new).unwrap(), 2);
    }

    #[test]
    fn foreign_and_invented_handles_are_refused() {
        let (events, streams) = (Table::new(Kind::Event), Table::new(Kind::Stream));
        events.insert(Arc::new(1));
        for handle in [streams.insert(Arc::new(2)), 0, 1, u64::MAX, 0x7fff_0000_0000] {
            assert!(events.get(handle).is_err());
        }
    }

    #[test]
    fn growing_keeps_every_object() {
        let table = Table::new(Kind::Graph);
        let handles: Vec<_> = (0..1000).map(|value| table.insert(Arc::new(value))).collect();
        assert!(handles.iter().zip(0..).all(|(&handle, n)| *table.get(handle).unwrap() == n));
        assert_eq!(table.entries().len(), 1000);
    }
}
