//! Finds the allocation that an address points into.
//!
//! An allocation takes itself out of the table as it is dropped, so none is ever dropped with the
//! lock held.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Weak};

use parking_lot::RwLock;

use super::Allocation;
use crate::{Address, Context};

struct Entry {
    end: Address,
    allocation: Weak<Allocation>,
    /// The program's own reference, which it gives up by freeing the memory.
    held: Option<Arc<Allocation>>,
}

static TABLE: RwLock<BTreeMap<Address, Entry>> = RwLock::new(BTreeMap::new());

fn insert(allocation: &Arc<Allocation>, held: Option<Arc<Allocation>>) -> Option<Entry> {
    let entry = Entry { end: allocation.range().end, allocation: Arc::downgrade(allocation), held };
    TABLE.write().insert(allocation.address(), entry)
}

/// Lists an allocation for as long as something else keeps it alive.
pub fn list(allocation: &Arc<Allocation>) {
    insert(allocation, None);
}

/// Lists an allocation and keeps it alive on the program's behalf.
pub fn hold(allocation: &Arc<Allocation>) {
    insert(allocation, Some(allocation.clone()));
}

/// Takes an allocation from the program, and says whether the program had it.
pub fn release(allocation: &Arc<Allocation>, stays_listed: bool) -> bool {
    let mut table = TABLE.write();
    let entry = table.get_mut(&allocation.address());
    let held = entry.and_then(|entry| entry.held.take_if(|held| Arc::ptr_eq(held, allocation)));
    if held.is_some() && !stays_listed {
        table.remove(&allocation.address());
    }
    held.is_some()
}

pub fn is_held(allocation: &Allocation) -> bool {
    let table = TABLE.read();
    let held = table.get(&allocation.address()).and_then(|entry| entry.held.as_deref());
    held.is_some_and(|held| std::ptr::eq(held, allocation))
}

pub fn unlist(allocation: &Allocation) {
    let mut table = TABLE.write();
    let entry = table.get(&allocation.address());
    if entry.is_some_and(|entry| std::ptr::eq(entry.allocation.as_ptr(), allocation)) {
        table.remove(&allocation.address());
    }
}

#[inline]
pub fn find(address: Address) -> Option<Arc<Allocation>> {
    overlapping(address..address.checked_add(1)?)
}

/// The last allocation that has an address of `range`.
#[inline]
pub fn overlapping(range: Range<Address>) -> Option<Arc<Allocation>> {
    let table = TABLE.read();
    let (_, entry) = table.range(..range.end).next_back()?;
    if entry.end > range.start { entry.allocation.upgrade() } else { None }
}

pub fn owned_by_program(context: &Context) -> Vec<Arc<Allocation>> {
    let table = TABLE.read();
    let held = table.values().filter_map(|entry| entry.held.as_ref());
    held.filter(|allocation| allocation.context() == context).cloned().collect()
}
