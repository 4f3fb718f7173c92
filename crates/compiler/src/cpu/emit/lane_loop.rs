//! Does something for one active lane at a time, in a loop, for what has no vector form.

use super::Emitter;
use super::values::Held;
use crate::llvm::{Type, Value};

impl Emitter<'_> {
    /// The element type in a buffer: vectors of `i1` are packed, so they cannot be indexed.
    fn stored(&self, element: Type) -> Type {
        if element.is_int() {
            Type::int(element.int_bits().next_power_of_two().max(8))
        } else {
            element
        }
    }

    fn convert(&self, value: Value, element: Type) -> Value {
        if element.is_int() {
            self.builder.resize(value, value.ty().with_scalar(element))
        } else {
            value
        }
    }

    /// Writes vectors one after another to the stack, and gives their address.
    pub fn spill(&self, parts: &[Value]) -> Value {
        let element = self.stored(parts[0].ty().scalar());
        let buffer = self.buffer(element, parts.len() * self.gang.width);
        for (index, &part) in parts.iter().enumerate() {
            let place =
                self.builder.gep(element, buffer, &[Value::i64((index * self.gang.width) as i64)]);
            self.builder.store_aligned(self.convert(part, element), place, 1);
        }
        buffer
    }

    /// `body` gets one lane's `inputs`, and gives that lane's values of the types `results`.
    pub fn each_lane(
        &self,
        inputs: &[Held],
        results: &[Type],
        body: impl FnOnce(&[Value]) -> Vec<Value>,
    ) -> Vec<Held> {
        let builder = &self.builder;
        if self.gang.lanes() == 1 {
            let values: Vec<Value> = inputs.iter().map(|input| self.lane(input, 0)).collect();
            return body(&values).into_iter().map(Held::uniform).collect();
        }
        let buffers: Vec<Option<Value>> = inputs
            .iter()
            .map(|input| (!input.is_uniform()).then(|| self.spill(&self.vectors(input))))
            .collect();
        let outputs: Vec<Value> =
            results.iter().map(|&ty| self.buffer(self.stored(ty), self.gang.lanes())).collect();
        self.loop_over_active_lanes(|lane| {
            let read = |(input, buffer): (&Held, &Option<Value>)| match *buffer {
                None => self.lane(input, 0),
                Some(buffer) => {
                    let stored = self.stored(input.element());
                    self.convert(
                        builder.load(stored, builder.gep(stored, buffer, &[lane])),
                        input.element(),
                    )
                }
            };
            let values = body(&inputs.iter().zip(&buffers).map(read).collect::<Vec<_>>());
            for (value, &output) in values.into_iter().zip(&outputs) {
                let stored = self.stored(value.ty());
                builder.store(self.convert(value, stored), builder.gep(stored, output, &[lane]));
            }
        });
        let collect = |(&ty, &output): (&Type, &Value)| {
            let stored = self.stored(ty);
            let read = |part| {
                let place =
                    builder.gep(stored, output, &[Value::i64((part * self.gang.width) as i64)]);
                self.convert(builder.load_aligned(stored.vector(self.gang.width), place, 1), ty)
            };
            Held::Vectors((0..self.gang.parts).map(read).collect())
        };
        results.iter().zip(&outputs).map(collect).collect()
    }

    fn loop_over_active_lanes(&self, body: impl FnOnce(Value)) {
        let (builder, lanes, word) = (&self.builder, self.gang.lanes(), Type::int(64));
        let leading = (0..lanes).take_while(|&lane| self.mask.surely_has(lane)).count();
        if leading > 0 && !(leading..lanes).any(|lane| self.mask.may_have(lane)) {
            return builder.repeat(Value::i64(leading as i64), body);
        }
        let words: Vec<Value> =
            self.mask.parts.chunks(64 / self.gang.width).map(|parts| self.bits(parts)).collect();
        let buffer = self.buffer(word, words.len());
        for (index, &bits) in words.iter().enumerate() {
            builder.store(bits, builder.offset(buffer, 8 * index as i64));
        }
        builder.repeat(Value::i64(words.len() as i64), |index| {
            let first = builder.load(word, builder.gep(word, buffer, &[index]));
            let (before, header, after) =
                (builder.block(), builder.new_block(), builder.new_block());
            builder.branch(builder.is_nonzero(first), header, after);
            builder.go_to(header);
            let bits = builder.phi(word, &[(first, before)]);
            let bit = builder.intrinsic("llvm.cttz", &[word], &[bits, Value::bool(true)]);
            body(builder.add(builder.mul(index, Value::i64(64)), bit));
            let rest = builder.and(bits, builder.sub(bits, Value::i64(1)));
            bits.add_incoming(rest, builder.block());
            builder.branch(builder.is_nonzero(rest), header, after);
            builder.go_to(after);
        });
    }
}
