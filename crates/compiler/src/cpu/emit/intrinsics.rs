//! LLVM's intrinsics that work element by element.

use super::Emitter;
use super::arithmetic::Scope;
use crate::CompileError;
use crate::cpu::avx512;
use crate::llvm::{Opcode, Type, Value};

/// Overloaded on the type of the first argument.
const ORDINARY: &str = "fabs copysign sqrt fma fmuladd minnum maxnum minimum maximum minimumnum \
    maximumnum floor ceil trunc rint nearbyint round roundeven canonicalize exp exp2 exp10 log log2 \
    log10 pow sin cos tan smin smax umin umax ctpop bswap bitreverse fshl fshr sadd.sat uadd.sat \
    ssub.sat usub.sat sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow \
    smul.with.overflow umul.with.overflow";

/// The name without `llvm.` and without the types that end it.
fn stem(name: &str) -> String {
    let is_type = |word: &&str| {
        word.trim_start_matches(char::is_alphabetic).starts_with(char::is_numeric)
            && word.starts_with(['i', 'f', 'p', 'v'])
    };
    let mut words: Vec<&str> = name.split('.').skip(1).collect();
    while words.len() > 1 && words.last().is_some_and(is_type) {
        words.pop();
    }
    words.join(".")
}

impl Emitter<'_> {
    pub fn intrinsic(
        &self,
        call: Value,
        arguments: &[Value],
        scope: Scope,
    ) -> Result<Vec<Value>, CompileError> {
        let builder = &self.builder;
        let name = call.callee_name().unwrap_or_default();
        let stem = stem(&name);
        let result_type = || self.scoped(call.ty(), scope);
        let make = |overloads: &[Type], arguments: &[Value]| {
            let result = builder.intrinsic(&format!("llvm.{stem}"), overloads, arguments);
            result.set_fast_math(call.fast_math().unwrap_or(0));
            result
        };
        let result = match (&stem[..], arguments) {
            _ if call.arguments().iter().any(|argument| argument.ty().has_members()) => None,
            ("abs" | "ctlz" | "cttz", &[value, _]) => {
                Some(make(&[value.ty()], &[value, Value::bool(false)]))
            }
            _ if stem.starts_with("avx512.") => {
                Some(avx512::apply(builder, &stem["avx512.".len()..], arguments))
            }
            ("is.fpclass", &[value, _]) => Some(make(&[value.ty()], &[value, call.operand(1)])),
            ("ldexp", &[value, exponent]) => Some(make(&[value.ty(), exponent.ty()], arguments)),
            ("frexp", &[value]) => {
                Some(make(&[value.ty(), self.scoped(call.ty().member(1), scope)], arguments))
            }
            ("scmp" | "ucmp" | "lrint" | "llrint" | "lround" | "llround", &[value, ..]) => {
                Some(make(&[result_type(), value.ty()], arguments))
            }
            ("fptosi.sat" | "fptoui.sat", &[value]) => {
                Some(self.saturate(value, result_type(), stem == "fptosi.sat"))
            }
            ("ptrmask", &[pointer, mask]) if pointer.ty().scalar().is_pointer() => {
                let address = builder.cast(Opcode::LLVMPtrToInt, pointer, mask.ty());
                Some(builder.add_bytes(pointer, builder.sub(builder.and(address, mask), address)))
            }
            ("ptrmask", &[offset, mask]) => Some(builder.and(offset, mask)),
            (_, &[first, ..]) if ORDINARY.split_whitespace().any(|known| known == stem) => {
                Some(make(&[first.ty()], arguments))
            }
            _ => None,
        };
        let result = result.ok_or_else(|| {
            CompileError::unsupported(format!("the intrinsic {name}"), Some(call))
        })?;
        Ok(match result.ty().is_struct() {
            true => (0..result.ty().member_count())
                .map(|field| builder.extract_value(result, field))
                .collect(),
            false => vec![result],
        })
    }
}
