//! Says in words how a kernel was compiled, for `rosehip explain`.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::analysis::{Arrangement, Path, Plan};

/// Something on a kernel's usual path that is much slower than vector arithmetic.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slowness {
    Gather,
    Scatter,
    StoreLoop,
    LockedAtomic,
    AtomicLoop,
    ScalarCall,
    Division,
    DivergentLoop,
}

/// The file and line, where known, with what is slow there.
pub type Remarks = BTreeSet<(Option<(String, u32)>, Slowness)>;

impl Slowness {
    fn words(self) -> &'static str {
        match self {
            Self::Gather => "gather: neighbouring threads read unrelated addresses",
            Self::Scatter => "scatter: neighbouring threads write unrelated addresses",
            Self::StoreLoop => "scalar stores: several threads may write one address",
            Self::LockedAtomic => "atomic: one locked instruction for each thread",
            Self::AtomicLoop => "atomic: unlocked, but one thread at a time",
            Self::ScalarCall => "scalar call: made for one thread at a time",
            Self::Division => "integer division: the divisor is not a constant",
            Self::DivergentLoop => {
                "divergent loop: it runs until the slowest thread of a gang is done"
            }
        }
    }
}

pub fn describe(name: &str, plan: &Plan, remarks: &Remarks) -> String {
    let gang = plan.routines[0].gang;
    let block = gang.block.map_or("any shape".to_owned(), |[x, y, z]| format!("{x} x {y} x {z}"));
    let mut lines = vec![match &plan.path {
        Path::General(reason) => format!("general path, with a fiber for each warp: {reason}"),
        Path::Fast(barriers) if barriers.cuts.is_empty() => "fast path".to_owned(),
        Path::Fast(barriers) => {
            format!("fast path, cut into {} regions at barriers", barriers.cuts.len() + 1)
        }
    }];
    let mut grouping = match gang.lanes() {
        1 => "scalar code, one thread at a time".to_owned(),
        lanes => format!("gangs of {lanes} threads, as {} x {} lanes", gang.parts, gang.width),
    };
    if let Arrangement::Across(blocks @ 2..) = gang.arrangement {
        write!(grouping, ", across {blocks} blocks").expect("strings take any text");
    }
    lines.push(grouping);
    lines.extend(remarks.iter().map(|(place, slowness)| match place {
        Some((file, line)) => format!("{file}:{line}: {}", slowness.words()),
        None => slowness.words().to_owned(),
    }));
    format!(
        "{}\n  for {}, in blocks of {block}\n  {}\n",
        crate::demangle(name),
        plan.isa.name(),
        lines.join("\n  ")
    )
}
