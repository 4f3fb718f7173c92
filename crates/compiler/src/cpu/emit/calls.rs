//! Functions that were not inlined.
//!
//! A variant takes the gang's place, its mask and a vector for each part of each argument. The
//! variant of a rarely called function is scalar, and is called for one lane at a time.

use super::mask::Mask;
use super::values::{Held, lower_leaves};
use super::{Emitter, Place, Unit, begin_function};
use crate::CompileError;
use crate::cpu::analysis::{Gang, Routine, Shape};
use crate::llvm::{Function, Linkage, Module, Type, Value};

const PLACE_FIELDS: usize = 7;

impl Place {
    fn fields(self) -> [Value; PLACE_FIELDS] {
        let [x, y, z] = self.block_id;
        [self.launch, self.memory, self.private_anchor, x, y, z, self.gang]
    }

    fn from_fields([launch, memory, private_anchor, x, y, z, gang]: [Value; PLACE_FIELDS]) -> Self {
        Self { launch, memory, private_anchor, block_id: [x, y, z], gang }
    }
}

/// How arguments and results are passed.
fn passed_shape(gang: Gang) -> Shape {
    if gang.lanes() == 1 { Shape::uniform() } else { Shape::Varying }
}

fn passed_types(ty: Type, gang: Gang) -> Vec<Type> {
    let pieces = |leaf: Type| {
        vec![if gang.lanes() == 1 { leaf } else { leaf.vector(gang.width) }; gang.parts]
    };
    lower_leaves(ty).into_iter().flat_map(pieces).collect()
}

pub fn declare(module: &Module, routine: &Routine) -> Function {
    let (signature, gang) = (routine.function.value_type(), routine.gang);
    let place = [Type::pointer(); 3].into_iter().chain([Type::int(32); 4]);
    let passed = [vec![Type::int(1)], signature.parameters()]
        .concat()
        .into_iter()
        .flat_map(|ty| passed_types(ty, gang));
    let result = Type::structure(&passed_types(signature.result(), gang));
    let name = format!("{}.simd", routine.function.name());
    let variant = module
        .add_function(&name, Type::function(result, &place.chain(passed).collect::<Vec<_>>()));
    variant.set_linkage(Linkage::LLVMInternalLinkage);
    variant
}

pub fn define(unit: &Unit, routine: &Routine) -> Result<(), CompileError> {
    let (variant, gang) = (unit.variants[&routine.function], routine.gang);
    let parameters = variant.parameters();
    let (place, passed) = parameters.split_first_chunk().expect("a variant takes a place");
    let mut emitter = Emitter::new(
        unit,
        routine,
        begin_function(variant, routine.function),
        Place::from_fields(*place),
    );
    let mut leaves =
        passed.chunks(gang.parts).map(|pieces| Held::new(&passed_shape(gang), pieces.to_vec()));
    if let Some(Held::Vectors(mask)) = leaves.next() {
        emitter.mask = Mask::new(mask);
    }
    for parameter in routine.function.parameters() {
        emitter
            .arguments
            .insert(parameter, leaves.by_ref().take(parameter.ty().leaves().len()).collect());
    }
    emitter.place_frame(false);
    emitter.run_pass(0, &[], None)?;
    let (builder, result) = (&emitter.builder, emitter.read(&emitter.result_variable()));
    let pieces = result.iter().flat_map(Held::pieces).enumerate();
    let empty = variant.value_type().result().poison();
    builder.ret(Some(
        pieces.fold(empty, |whole, (index, &piece)| builder.insert_value(whole, piece, index)),
    ));
    Ok(())
}

impl Emitter<'_> {
    fn result_variable(&self) -> super::values::Variable {
        let function = self.routine.function;
        let create = || self.new_variable(function.value_type().result(), passed_shape(self.gang));
        self.variables.borrow_mut().entry(*function).or_insert_with(create).clone()
    }

    /// A function has one `ret`, which comes last, so every lane is there.
    pub fn keep_result(&self, ret: Value) {
        if let [value] = ret.operands()[..] {
            self.write(&self.result_variable(), &self.get(value));
        }
    }

    pub fn call(&self, call: Value) -> Vec<Held> {
        let callee = call.callee().expect("every call is direct");
        let arguments: Vec<Held> =
            call.arguments().into_iter().flat_map(|argument| self.get(argument)).collect();
        let invoke = |mask: &[Value], arguments: &[Value]| -> Vec<Value> {
            let result = self.builder.call(
                self.unit.variants[&callee],
                &[&self.place.fields(), mask, arguments].concat(),
            );
            (0..result.ty().member_count())
                .map(|index| self.builder.extract_value(result, index))
                .collect()
        };
        let routine = self.unit.plan.routines.iter().find(|routine| routine.function == callee);
        if routine.expect("every callee was planned").gang.lanes() == 1 {
            return self.each_lane(&arguments, &lower_leaves(call.ty()), |values| {
                invoke(&[Value::bool(true)], values)
            });
        }
        let vectors: Vec<Value> =
            arguments.iter().flat_map(|argument| self.vectors(argument)).collect();
        invoke(&self.mask.parts, &vectors)
            .chunks(self.gang.parts)
            .map(|parts| Held::Vectors(parts.to_vec()))
            .collect()
    }
}
