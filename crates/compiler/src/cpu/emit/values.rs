//! How a gang holds a value, and how it keeps one from block to block.

use std::rc::Rc;

use super::Emitter;
use crate::cpu::analysis::{Linear, Shape};
use crate::llvm::{Type, TypeKind, Value, address_space};

/// One scalar of the source, for every lane. A struct or a vector is a list of these.
#[derive(Clone)]
pub enum Held {
    /// A base for each class.
    Linear(Rc<Linear>, Vec<Value>),
    /// A vector for each part.
    Vectors(Vec<Value>),
}

impl Held {
    pub fn new(shape: &Shape, pieces: Vec<Value>) -> Self {
        match shape {
            Shape::Linear(linear) => Self::Linear(linear.clone(), pieces),
            Shape::Varying => Self::Vectors(pieces),
        }
    }

    pub fn uniform(scalar: Value) -> Self {
        Self::new(&Shape::uniform(), vec![scalar])
    }

    /// The bases or the vectors.
    pub fn pieces(&self) -> &[Value] {
        let (Self::Linear(_, pieces) | Self::Vectors(pieces)) = self;
        pieces
    }

    pub fn element(&self) -> Type {
        self.pieces()[0].ty().scalar()
    }

    pub fn is_uniform(&self) -> bool {
        matches!(self, Self::Linear(linear, _) if linear.is_uniform())
    }
}

/// Stack slots for a value: for each of its leaves, one for each piece.
#[derive(Clone)]
pub struct Variable {
    shape: Shape,
    slots: Vec<Vec<Value>>,
}

/// The type that stands for a scalar of the source.
pub fn lower(ty: Type) -> Type {
    match ty.address_space() {
        Some(address_space::SHARED | address_space::PRIVATE) => Type::int(32),
        Some(_) => Type::pointer(),
        None if ty.kind() == TypeKind::LLVMBFloatTypeKind => Type::int(16),
        None => ty,
    }
}

pub fn lower_leaves(ty: Type) -> Vec<Type> {
    ty.leaves().into_iter().map(lower).collect()
}

impl Emitter<'_> {
    pub fn get(&self, value: Value) -> Vec<Held> {
        if value.ty().has_members() && value.is_constant() {
            // The whole is uniform, so a member cannot keep its number in a shape's offsets.
            let leaves = |member: Value| match member.as_int() {
                Some(_) => vec![Held::uniform(self.lower_constant(member))],
                None => self.get(member),
            };
            return (0..value.ty().member_count())
                .flat_map(|at| leaves(value.member(at)))
                .collect();
        }
        let shape = self.shapes.shape(value);
        if shape.linear().is_some_and(|linear| linear.is_constant()) {
            return vec![Held::new(&shape, vec![lower(value.ty()).zero()])];
        }
        if value.is_constant() {
            return vec![Held::uniform(self.lower_constant(value))];
        }
        let known = self.locals.get(&value).or_else(|| self.arguments.get(&value));
        known.cloned().unwrap_or_else(|| self.read(&self.variable(value)))
    }

    /// For a value that is a single scalar.
    pub fn get_one(&self, value: Value) -> Held {
        self.get(value).swap_remove(0)
    }

    fn lower_constant(&self, constant: Value) -> Value {
        let ty = lower(constant.ty());
        match constant.ty().address_space() {
            _ if constant.is_undefined() || constant.is_zero() => ty.zero(),

            Some(_) => constant.constant_pointer_cast(ty),
            None => self.builder.bitcast(constant, ty),
        }
    }

    /// Records what an instruction computed.
    pub fn define(&mut self, instruction: Value, leaves: Vec<Held>) {
        if self.liveness.crosses_blocks.contains(&instruction) {
            self.write(&self.variable(instruction), &leaves);
        }
        self.locals.insert(instruction, leaves);
    }

    pub fn variable(&self, value: Value) -> Variable {
        let create = || self.new_variable(value.ty(), self.shapes.shape(value));
        self.variables.borrow_mut().entry(value).or_insert_with(create).clone()
    }

    pub fn inbox(&self, phi: Value) -> Variable {
        let create = || self.new_variable(phi.ty(), self.shapes.shape(phi));
        self.inboxes.borrow_mut().entry(phi).or_insert_with(create).clone()
    }

    pub fn new_variable(&self, ty: Type, shape: Shape) -> Variable {
        let slots_for = |leaf| {
            self.piece_types(leaf, &shape).into_iter().map(|ty| self.allocas.alloca(ty)).collect()
        };
        Variable { slots: lower_leaves(ty).into_iter().map(slots_for).collect(), shape }
    }

    pub fn piece_types(&self, element: Type, shape: &Shape) -> Vec<Type> {
        match shape {
            Shape::Linear(linear) => vec![element; linear.class_count()],
            Shape::Varying => vec![element.vector(self.gang.width); self.gang.parts],
        }
    }

    pub fn read(&self, variable: &Variable) -> Vec<Held> {
        let load = |slot: &Value| self.builder.load(slot.allocated_type(), *slot);
        let read_leaf =
            |slots: &Vec<Value>| Held::new(&variable.shape, slots.iter().map(load).collect());
        variable.slots.iter().map(read_leaf).collect()
    }

    pub fn write(&self, variable: &Variable, leaves: &[Held]) {
        for (slots, leaf) in variable.slots.iter().zip(leaves) {
            for (&slot, &piece) in slots.iter().zip(self.conform(leaf, &variable.shape).pieces()) {
                self.builder.store(piece, slot);
            }
        }
    }

    /// Ends the life of what `variable` holds, so that no register is kept for it.
    pub fn forget(&self, variable: &Variable) {
        for &slot in variable.slots.iter().flatten() {
            self.builder.store(slot.allocated_type().undefined(), slot);
        }
    }

    /// The same value in a shape that is at least as general.
    pub fn conform(&self, held: &Held, shape: &Shape) -> Held {
        let pieces = match shape {
            Shape::Linear(linear) => {
                let base =
                    |&lane: &usize| self.lane_plus(held, lane, linear.offset(lane).wrapping_neg());
                linear.leaders().iter().map(base).collect()
            }
            Shape::Varying => self.vectors(held),
        };
        Held::new(shape, pieces)
    }

    pub fn lane(&self, held: &Held, lane: usize) -> Value {
        self.lane_plus(held, lane, 0)
    }

    pub fn lane_plus(&self, held: &Held, lane: usize, amount: i64) -> Value {
        match held {
            Held::Linear(linear, bases) => {
                self.plus(bases[linear.class(lane)], linear.offset(lane).wrapping_add(amount))
            }
            Held::Vectors(parts) => {
                let index = Value::i32((lane % self.gang.width) as i64);
                self.plus(
                    self.builder.extract_element(parts[lane / self.gang.width], index),
                    amount,
                )
            }
        }
    }

    /// Adds to an integer, or adds bytes to a pointer.
    pub fn plus(&self, value: Value, amount: i64) -> Value {
        match amount {
            0 => value,
            _ if value.ty().scalar().is_pointer() => self.builder.offset(value, amount),
            _ => self.builder.add(value, value.ty().constant(amount)),
        }
    }

    pub fn vectors(&self, held: &Held) -> Vec<Value> {
        (0..self.gang.parts).map(|part| self.vector(held, part)).collect()
    }

    /// The value that all the lanes of `part` have, where that is known.
    pub fn scalar_of_part(&self, held: &Held, part: usize) -> Option<Value> {
        let Held::Linear(linear, _) = held else { return None };
        let first = part * self.gang.width;
        let is_one = self.gang.lanes_of(part).all(|lane| linear.place(lane) == linear.place(first));
        is_one.then(|| self.lane(held, first))
    }

    pub fn vector(&self, held: &Held, part: usize) -> Value {
        let (linear, bases) = match held {
            Held::Vectors(parts) => return parts[part],
            Held::Linear(linear, bases) => (linear, bases),
        };
        let (builder, width, lanes) = (&self.builder, self.gang.width, self.gang.lanes_of(part));
        if let Some(scalar) = self.scalar_of_part(held, part) {
            return builder.splat(scalar, width);
        }
        let mut classes: Vec<usize> = lanes.clone().map(|lane| linear.class(lane)).collect();
        classes.sort_unstable();
        classes.dedup();
        let spread =
            classes[1..].iter().fold(builder.splat(bases[classes[0]], width), |spread, &class| {
                let members: Vec<Value> =
                    lanes.clone().map(|lane| Value::bool(linear.class(lane) == class)).collect();
                builder.select(Value::vector(&members), builder.splat(bases[class], width), spread)
            });
        if lanes.clone().all(|lane| linear.offset(lane) == 0) {
            return spread;
        }
        let is_pointer = held.element().is_pointer();
        let ty = if is_pointer { Type::int(64) } else { held.element() };
        let offsets =
            Value::vector(&lanes.map(|lane| ty.constant(linear.offset(lane))).collect::<Vec<_>>());
        if is_pointer { builder.add_bytes(spread, offsets) } else { builder.add(spread, offsets) }
    }
}
