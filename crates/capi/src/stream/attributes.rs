//! Stream attributes.

use rosehip_runtime::Stream;
use rosehip_runtime::context::WaitStyle;
use rosehip_runtime::stream::Role;

use super::create_stream;
use crate::boundary::start_runtime;
use crate::prelude::*;

const POLICIES: [(hipSynchronizationPolicy, WaitStyle); 4] = [
    (hipSynchronizationPolicy::hipSyncPolicyAuto, WaitStyle::Automatic),
    (hipSynchronizationPolicy::hipSyncPolicySpin, WaitStyle::Spin),
    (hipSynchronizationPolicy::hipSyncPolicyYield, WaitStyle::Yield),
    (hipSynchronizationPolicy::hipSyncPolicyBlockingSync, WaitStyle::Sleep),
];

/// Writes the flags that a stream was created with.
#[hip_api(hipStreamGetFlags, spt)]
fn flags(stream: StreamArg, flags: Out<c_uint>) -> HipResult {
    let flags = flags.required()?;
    require(stream != StreamArg::NULL, hipErrorInvalidValue, "the null stream has no flags")?;
    flags.write(match stream.get()?.role() {
        Role::Null | Role::Blocking => hipStreamDefault,
        Role::NonBlocking => hipStreamNonBlocking,
    });
    Ok(())
}

/// Writes a stream's priority.
#[hip_api(hipStreamGetPriority, spt)]
fn priority(stream: StreamArg, priority: Out<c_int>) -> HipResult {
    priority.required()?.write(stream.get()?.priority());
    Ok(())
}

/// Writes a number that no other stream of the process has had.
#[hip_api(hipStreamGetId)]
fn id(stream: StreamArg, id: Out<u64>) -> HipResult {
    id.required()?.write(stream.get()?.id());
    Ok(())
}

/// Writes a stream's device.
#[hip_api(hipStreamGetDevice)]
fn device(stream: StreamArg, device: Out<hipDevice_t>) -> HipResult {
    device.required()?.write(stream.get()?.context().ordinal() as hipDevice_t);
    Ok(())
}

/// Gives a stream's device, or -1 for a bad stream.
#[hip_api(hipGetStreamDeviceId)]
fn device_id(stream: StreamArg) -> c_int {
    let stream = start_runtime().and_then(|_| stream.get());
    stream.map_or(-1, |stream| stream.context().ordinal() as c_int)
}

/// A bit for each of a device's multiprocessors.
fn all_multiprocessors(context: &Context) -> Vec<u32> {
    let count = context.properties().multiprocessors;
    (0..count).step_by(32).map(|first| u32::MAX >> (32 - (count - first).min(32))).collect()
}

/// Creates a stream with a mask of multiprocessors. The mask is a hint, and does not confine work.
#[hip_api(hipExtStreamCreateWithCUMask)]
fn create_with_mask(created: Out<Handle<Stream>>, words: u32, mask: In<u32>) -> HipResult {
    require(!created.is_null(), hipErrorInvalidHandle, "the pointer for the stream is null")?;
    require(words > 0, hipErrorInvalidValue, "the mask is empty")?;
    let given = mask.slice(words as usize)?.iter().chain(std::iter::repeat(&0));
    let mut mask = all_multiprocessors(Context::current()?);
    mask.iter_mut().zip(given).for_each(|(present, wanted)| *present &= wanted);
    let stream = create_stream(created, hipStreamDefault, 0)?;
    if mask.iter().any(|&word| word != 0) {
        stream.hints.lock().multiprocessors = mask;
    }
    Ok(())
}

/// Writes a stream's mask of multiprocessors.
#[hip_api(hipExtStreamGetCUMask)]
fn mask(stream: StreamArg, words: u32, mask: Out<u32>) -> HipResult {
    let (mask, stream) = (mask.required()?, stream.get()?);
    let (all, own) = (all_multiprocessors(stream.context()), &stream.hints.lock().multiprocessors);
    require(words as usize >= all.len(), hipErrorInvalidValue, "the mask does not fit")?;
    mask.write_up_to(words as usize, if own.is_empty() { all } else { own.clone() });
    Ok(())
}

/// Sets a stream's synchronisation policy. Blocking sync makes waiting threads sleep.
#[hip_api(hipStreamSetAttribute)]
fn set_attribute(
    stream: StreamArg,
    attribute: hipLaunchAttributeID,
    value: In<hipLaunchAttributeValue>,
) -> HipResult {
    let (value, stream) = (value.required()?, stream.get()?);
    let settable = attribute == hipLaunchAttributeID::hipLaunchAttributeSynchronizationPolicy;
    require(settable, hipErrorInvalidValue, "only the synchronisation policy can be set")?;
    // SAFETY: the attribute says which member the program wrote.
    let wanted = unsafe { value.syncPolicy };
    let policy = POLICIES.iter().find(|policy| policy.0 == wanted);
    stream.hints.lock().wait = policy.ok_or_else(|| invalid("there is no such policy"))?.1;
    Ok(())
}

/// Writes a stream's synchronisation policy or priority.
#[hip_api(hipStreamGetAttribute)]
fn attribute(
    stream: StreamArg,
    attribute: hipLaunchAttributeID,
    value: Out<hipLaunchAttributeValue>,
) -> HipResult {
    let (place, stream) = (value.required()?, stream.get()?);
    let mut value = hipLaunchAttributeValue::default();
    match attribute {
        hipLaunchAttributeID::hipLaunchAttributePriority => value.priority = stream.priority(),
        hipLaunchAttributeID::hipLaunchAttributeSynchronizationPolicy => {
            let style = stream.hints.lock().wait;
            let policy = POLICIES.iter().find(|policy| policy.1 == style);
            value.syncPolicy = policy.expect("every style has a policy").0;
        }
        _ => return Err(invalid("streams have no such attribute")),
    }
    place.write(value);
    Ok(())
}

/// Gives one stream another's synchronisation policy.
#[hip_api(hipStreamCopyAttributes)]
fn copy_attributes(destination: StreamArg, source: StreamArg) -> HipResult {
    let (destination, source) = (destination.get()?, source.get()?);
    let style = source.hints.lock().wait;
    destination.hints.lock().wait = style;
    Ok(())
}
