//! Copies a launch's arguments into the buffer that the kernel reads.

use rosehip_runtime::module::Function;
use rosehip_runtime::operation::Arguments;

use crate::prelude::*;

/// The keys of an `extra` list.
const BUFFER_POINTER: usize = 1;
const BUFFER_SIZE: usize = 2;
const END: usize = 3;

/// Takes the arguments from a pointer for each, or from an `extra` list that gives one buffer.
#[inline]
pub fn pack_arguments(
    function: &Function,
    pointers: In<*mut c_void>,
    extra: In<*mut c_void>,
) -> HipResult<Arguments> {
    if !extra.is_null() {
        require(pointers.is_null(), hipErrorInvalidValue, "the arguments are given twice")?;
        return from_extra(function, extra);
    }
    let signature = function.signature();
    let mut arguments = Arguments::zeroed(signature.argument_bytes);
    let (buffer, pointers) = (arguments.bytes_mut(), pointers.slice(signature.parameters.len())?);
    for (parameter, &pointer) in signature.parameters.iter().zip(pointers) {
        // SAFETY: the program gives each argument's address.
        let value = unsafe { In::new(pointer.cast::<u8>()) };
        let place = &mut buffer[parameter.offset as usize..][..parameter.size as usize];
        // The usual sizes are copied inline.
        match value.slice(place.len())? {
            value if value.len() == 8 => place[..8].copy_from_slice(&value[..8]),
            value if value.len() == 4 => place[..4].copy_from_slice(&value[..4]),
            value => place.copy_from_slice(value),
        }
    }
    Ok(arguments)
}

fn from_extra(function: &Function, extra: In<*mut c_void>) -> HipResult<Arguments> {
    let (mut buffer, mut size) = (std::ptr::null_mut(), None);
    for key in (0..=4).step_by(2) {
        match extra.slice(key + 1)?[key] as usize {
            BUFFER_POINTER if key < 4 => buffer = extra.slice(key + 2)?[key + 1],
            BUFFER_SIZE if key < 4 => size = Some(extra.slice(key + 2)?[key + 1]),
            END => break,
            _ => return Err(invalid("the extra list is malformed")),
        }
    }
    let size = size.ok_or_else(|| invalid("the extra list gives no size"))?;
    // SAFETY: the list gives the addresses of the buffer and of its size.
    let (buffer, size) = unsafe { (In::new(buffer.cast::<u8>()), In::new(size.cast::<usize>())) };
    from_buffer(function, buffer.slice(*size.required()?)?)
}

/// Takes arguments that the program has laid out itself. Its buffer may differ in trailing padding.
pub fn from_buffer(function: &Function, given: &[u8]) -> HipResult<Arguments> {
    let needed = function.signature().argument_bytes;
    require(needed == 0 || !given.is_empty(), hipErrorInvalidValue, "the arguments are missing")?;
    let mut arguments = Arguments::zeroed(needed);
    let common = given.len().min(needed as usize);
    arguments.bytes_mut()[..common].copy_from_slice(&given[..common]);
    Ok(arguments)
}
