//! Hints about managed memory, remembered by the page.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;
use rangemap::{RangeMap, RangeSet};

use super::error::require;
use super::{Allocation, MemoryError};
use crate::device::{Advice, Location};
use crate::operation::Residence;
use crate::{Address, Context, Operation, Result, Stream};

const PAGE: usize = 4096;

#[derive(Default)]
struct Hints {
    read_mostly: RangeSet<Address>,
    coarse_grain: RangeSet<Address>,
    accessed_by: BTreeMap<Location, RangeSet<Address>>,
    preferred: RangeMap<Address, Location>,
    prefetched: RangeMap<Address, Location>,
}

static HINTS: LazyLock<Mutex<Hints>> = LazyLock::new(Mutex::default);

/// What holds for every page of a range.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub read_mostly: bool,
    /// `None` if the pages differ.
    pub coarse_grain: Option<bool>,
    pub accessed_by: Vec<Location>,
    pub preferred: Option<Location>,
    pub prefetched: Option<Location>,
}

/// Bytes that a program has named for a hint or a question.
pub struct Pages {
    bytes: Range<Address>,
    owner: Option<Arc<Allocation>>,
}

impl Pages {
    pub fn new(address: Address, size: usize) -> Result<Self, MemoryError> {
        require(address != 0 && size != 0, "the range is null or empty")?;
        let end = address.checked_add(size).filter(|end| end.checked_add(PAGE).is_some());
        let owner = Allocation::find(address);
        if let Some(owner) = &owner {
            owner.check_bounds(address - owner.address(), size)?;
        }
        Ok(Self { bytes: address..end.ok_or(MemoryError::Overflow)?, owner })
    }

    pub fn owner(&self) -> Option<&Arc<Allocation>> {
        self.owner.as_ref()
    }

    pub fn residence(&self) -> Residence {
        self.owner.as_ref().map_or(Residence::Pageable, |owner| owner.residence())
    }

    /// Where kernels reach all of the program's own memory, it takes hints as managed memory does.
    pub fn check_managed(&self, context: &Context) -> Result<(), MemoryError> {
        let is_programs = self.owner.as_ref().is_none_or(|owner| owner.is_registered());
        let takes_hints = self.residence() == Residence::Managed
            || is_programs && context.properties().reaches_pageable_memory;
        if takes_hints { Ok(()) } else { Err(MemoryError::NotManaged(self.bytes.start)) }
    }

    pub fn advise(&self, context: &Context, advice: Advice) -> Result<()> {
        self.check_managed(context)?;
        context.device().advise(self.bytes.clone(), advice)?;
        let pages = whole_pages(&self.bytes);
        let mark = |set: &mut RangeSet<Address>, on: bool| match on {
            true => set.insert(pages.clone()),
            false => set.remove(pages.clone()),
        };
        let mut hints = HINTS.lock();
        match advice {
            Advice::ReadMostly(on) => mark(&mut hints.read_mostly, on),
            Advice::CoarseGrain(on) => mark(&mut hints.coarse_grain, on),
            Advice::AccessedBy(by, on) => mark(hints.accessed_by.entry(by).or_default(), on),
            Advice::PreferredLocation(Some(location)) => hints.preferred.insert(pages, location),
            Advice::PreferredLocation(None) => hints.preferred.remove(pages),
        }
        Ok(())
    }

    /// Memory that cannot move is already as near as it will be.
    pub fn prefetch(&self, stream: &Arc<Stream>, to: Location) -> Result<()> {
        if self.owner.is_none() {
            self.check_managed(stream.context())?;
        }
        if self.check_managed(stream.context()).is_ok() {
            stream.execute(Operation::Empty)?;
            stream.queue().prefetch(self.bytes.clone(), to)?;
            HINTS.lock().prefetched.insert(whole_pages(&self.bytes), to);
        }
        Ok(())
    }

    pub fn summary(&self, context: &Context) -> Result<Summary, MemoryError> {
        self.check_managed(context)?;
        Ok(HINTS.lock().summary(&whole_pages(&self.bytes)))
    }
}

impl Hints {
    fn summary(&self, pages: &Range<Address>) -> Summary {
        let covers = |set: &RangeSet<Address>| set.gaps(pages).next().is_none();
        let uniform = |map: &RangeMap<Address, Location>| {
            let (range, location) = map.get_key_value(&pages.start)?;
            (range.end >= pages.end).then_some(*location)
        };
        let coarse = covers(&self.coarse_grain);
        let accessors = self.accessed_by.iter().filter(|(_, set)| covers(set));
        Summary {
            read_mostly: covers(&self.read_mostly),
            coarse_grain: (coarse || !self.coarse_grain.overlaps(pages)).then_some(coarse),
            accessed_by: accessors.map(|(location, _)| *location).collect(),
            preferred: uniform(&self.preferred),
            prefetched: uniform(&self.prefetched),
        }
    }
}

fn whole_pages(bytes: &Range<Address>) -> Range<Address> {
    bytes.start - bytes.start % PAGE..bytes.end.next_multiple_of(PAGE)
}

/// Leaves no hint behind for the next user of these addresses.
pub(super) fn forget(bytes: Range<Address>) {
    let pages = whole_pages(&bytes);
    let hints = &mut *HINTS.lock();
    let sets = [&mut hints.read_mostly, &mut hints.coarse_grain];
    for set in sets.into_iter().chain(hints.accessed_by.values_mut()) {
        set.remove(pages.clone());
    }
    hints.preferred.remove(pages.clone());
    hints.prefetched.remove(pages);
}
