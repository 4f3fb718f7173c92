//! Tells, from scalars alone, that a condition comes out the same in every lane.

use std::collections::BTreeMap;

use super::Emitter;
use super::values::Held;
use crate::cpu::analysis::Test;
use crate::llvm::{IntPredicate, Value};

/// Both are false when it cannot be told.
#[derive(Clone, Copy)]
pub struct Agreement {
    pub all: Value,
    pub none: Value,
}

impl Agreement {
    fn negated(self) -> Self {
        Self { all: self.none, none: self.all }
    }
}

impl Emitter<'_> {
    pub fn agreement(&self, test: &Test) -> Agreement {
        let builder = &self.builder;
        let both = |first: Agreement, second: Agreement| Agreement {
            all: builder.and(first.all, second.all),
            none: builder.or(first.none, second.none),
        };
        match test {
            Test::Flag(flag) => {
                let all = builder.freeze(self.lane(&self.get_one(*flag), 0));
                Agreement { all, none: builder.not(all) }
            }
            Test::Not(test) => self.agreement(test).negated(),
            Test::And(tests) => both(self.agreement(&tests[0]), self.agreement(&tests[1])),
            Test::Or(tests) => {
                both(self.agreement(&tests[0]).negated(), self.agreement(&tests[1]).negated())
                    .negated()
            }
            Test::Compare { predicate, ramp, bound } => {
                self.compare_ends(*predicate, &self.get_one(*ramp), &self.get_one(*bound))
            }
        }
    }

    /// A ramp that does not wrap lies between its ends.
    fn compare_ends(&self, predicate: IntPredicate, ramp: &Held, bound: &Held) -> Agreement {
        use IntPredicate::*;
        let (Held::Linear(ramp_shape, bases), Held::Linear(bound_shape, _)) = (ramp, bound) else {
            unreachable!("a test compares linear values")
        };
        let mut groups: BTreeMap<(usize, usize), Vec<usize>> = BTreeMap::new();
        for lane in (0..self.gang.lanes()).filter(|&lane| self.mask.may_have(lane)) {
            groups.entry((ramp_shape.class(lane), bound_shape.class(lane))).or_default().push(lane);
        }
        let builder = &self.builder;
        let is_signed = !matches!(predicate, LLVMIntULT | LLVMIntULE | LLVMIntUGT | LLVMIntUGE);
        let at_most = |one, other| {
            builder.compare(if is_signed { LLVMIntSLE } else { LLVMIntULE }, one, other)
        };
        let mut whole = Agreement { all: Value::bool(true), none: Value::bool(true) };
        for ((class, _), lanes) in groups {
            let (least, greatest) = ramp_shape.span(lanes.iter().copied());
            let base = builder.freeze(bases[class]);
            let (low, high) = (self.plus(base, least), self.plus(base, greatest));
            let bound = builder.freeze(self.lane(bound, lanes[0]));
            let holds = |end| builder.compare(predicate, end, bound);
            let own = match predicate {
                LLVMIntEQ | LLVMIntNE => {
                    let is_inside = builder.and(at_most(low, bound), at_most(bound, high));
                    let all = builder.and(builder.equal(low, bound), builder.equal(high, bound));
                    let equality = Agreement { all, none: builder.not(is_inside) };
                    if predicate == LLVMIntEQ { equality } else { equality.negated() }
                }
                LLVMIntULT | LLVMIntULE | LLVMIntSLT | LLVMIntSLE => {
                    Agreement { all: holds(high), none: builder.not(holds(low)) }
                }
                _ => Agreement { all: holds(low), none: builder.not(holds(high)) },
            };
            let is_whole = if ramp_shape.stays_aligned(least, greatest) {
                Value::bool(true)
            } else {
                at_most(low, high)
            };
            whole.all = builder.and(whole.all, builder.and(is_whole, own.all));
            whole.none = builder.and(whole.none, builder.and(is_whole, own.none));
        }
        whole
    }
}
