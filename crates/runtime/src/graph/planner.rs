//! Turns an outline into a plan: steps with nothing to do go, and forgotten edges are added.
//!
//! AMD's runtime tends to run unconnected nodes in order of creation, and programs rely on that
//! unawares. So a kernel follows the last lower-ranked copy or fill that writes where one of its
//! pointer arguments points, and an event wait follows the last lower-ranked record of its event.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::Body;
use super::outline::{Outline, Step};
use crate::handle::RawHandle;
use crate::operation::{Cooperative, Launch};
use crate::{Address, Operation, Plan};

pub(super) fn plan(outline: &Outline) -> Plan {
    let mut planner =
        Planner { plan: Plan::with_capacity(outline.steps.len()), ..Planner::default() };
    // For each step of the outline, the step of the plan with which it is done, if any.
    let mut done_with: Vec<Option<u32>> = Vec::with_capacity(outline.steps.len());
    let mut after = Vec::new();
    for (rank, step) in outline.steps.iter().enumerate() {
        after.clear();
        after.extend(outline.edges.of(rank).iter().filter_map(|&step| done_with[step as usize]));
        after.sort_unstable();
        after.dedup();
        for operation in operations(step) {
            planner.push(as_launched(operation, step), &mut after);
        }
        if after.len() > 1 {
            planner.push(Operation::Empty, &mut after);
        }
        done_with.push(after.first().copied());
    }
    planner.plan
}

fn operations(step: &Step) -> &[Operation] {
    match step.work.body() {
        _ if !step.enabled => &[],
        Body::Single(Operation::Empty) | Body::Child(_) | Body::Allocate(_) | Body::Free(_) => &[],
        Body::Single(operation) => std::slice::from_ref(operation),
        Body::Batch(operations) => operations,
    }
}

fn as_launched(operation: &Operation, step: &Step) -> Operation {
    let mut operation = operation.clone();
    if let Operation::Kernel(launch) = &mut operation {
        launch.cooperative =
            step.cooperative.then(|| Box::new(Cooperative::single_grid(&launch.shape)));
    }
    operation
}

#[derive(Default)]
struct Planner {
    plan: Plan,
    writers: Writers,
    records: HashMap<RawHandle, u32>,
    ancestry: Vec<Ancestry>,
}

/// What is cheap to know of the steps that one follows. It spares a chain from added edges.
#[derive(Clone, Copy)]
struct Ancestry {
    /// The step follows every step below this rank.
    prefix: u32,
    /// It also follows every earlier step of the same chain.
    chain: u32,
    /// Whether a later step has continued the chain from this one.
    continued: bool,
}

impl Planner {
    /// Adds a step after the sorted steps `after`, and leaves that step alone there.
    fn push(&mut self, operation: Operation, after: &mut Vec<u32>) {
        let rank = self.ancestry.len() as u32;
        let ancestry = self.descend(rank, after);
        let mut implied = Vec::new();
        match &operation {
            Operation::Kernel(launch) if ancestry.prefix < rank => {
                implied.extend(pointers(launch).filter_map(|pointer| self.writers.at(pointer)));
            }
            Operation::Wait(event) => implied.extend(self.records.get(&event.handle())),
            Operation::Record(event) => _ = self.records.insert(event.handle(), rank),
            Operation::Copy(copy) => self.writers.note(copy.destination.bounds(copy.extent), rank),
            Operation::Fill(fill) => self.writers.note(fill.destination.bounds(fill.extent), rank),
            _ => {}
        }
        for earlier in implied {
            if earlier >= ancestry.prefix
                && self.ancestry[earlier as usize].chain != ancestry.chain
                && let Err(position) = after.binary_search(&earlier)
            {
                after.insert(position, earlier);
            }
        }
        self.ancestry.push(ancestry);
        self.plan.push(operation, after.drain(..));
        after.push(rank);
    }

    fn descend(&mut self, rank: u32, after: &[u32]) -> Ancestry {
        let prefixes = after.iter().map(|&earlier| self.ancestry[earlier as usize].prefix);
        let known = prefixes.max().unwrap_or(0);
        let prefix =
            after.iter().fold(known, |prefix, &earlier| prefix + u32::from(earlier == prefix));
        let tail = after.iter().rfind(|&&earlier| !self.ancestry[earlier as usize].continued);
        let chain = tail.map_or(rank, |&tail| {
            self.ancestry[tail as usize].continued = true;
            self.ancestry[tail as usize].chain
        });
        Ancestry { prefix, chain, continued: false }
    }
}

fn pointers(launch: &Launch) -> impl Iterator<Item = Address> {
    let parameters = launch.kernel.source.signature().parameters.iter();
    parameters.filter(|parameter| parameter.is_pointer).filter_map(|parameter| {
        let bytes = launch.arguments.bytes().get(parameter.offset as usize..)?;
        Some(Address::from_ne_bytes(*bytes.first_chunk()?))
    })
}

/// The last step to write each address: disjoint ranges by their start, with their end and rank.
#[derive(Default)]
struct Writers(BTreeMap<Address, (Address, u32)>);

impl Writers {
    fn at(&self, address: Address) -> Option<u32> {
        let (_, &(end, rank)) = self.0.range(..=address).next_back()?;
        (address < end).then_some(rank)
    }

    fn note(&mut self, written: Range<Address>, rank: u32) {
        while let Some((&start, &(end, earlier))) = self.0.range(..written.end).next_back()
            && end > written.start
        {
            self.0.remove(&start);
            if end > written.end {
                self.0.insert(written.end, (end, earlier));
            }
            if start < written.start {
                self.0.insert(start, (written.start, earlier));
            }
        }
        self.0.insert(written.start, (written.end, rank));
    }
}

#[cfg(test)]
mod tests {
    use super::Writers;

    #[test]
    fn each_address_belongs_to_its_last_writer() {
        let mut writers = Writers::default();
        let mut model = [None; 16];
        for (rank, range) in (0..).zip([2..12, 4..6, 10..14, 1..5, 5..11, 5..11, 0..15]) {
            writers.note(range.clone(), rank);
            model[range].fill(Some(rank));
            assert_eq!(std::array::from_fn(|address| writers.at(address)), model);
        }
    }
}
