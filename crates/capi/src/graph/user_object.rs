//! User objects.

use rosehip_runtime::graph::UserObject;

use super::*;

fn check_count(count: c_uint) -> HipResult {
    require(
        (1..=c_int::MAX as c_uint).contains(&count),
        hipErrorInvalidValue,
        "the count is out of range",
    )
}

/// Changes an object's references. As on AMD hardware, one already destroyed is no error.
fn adjust(
    object: Handle<UserObject>,
    count: c_uint,
    change: impl FnOnce(&Arc<UserObject>),
) -> HipResult {
    require(!object.is_null(), hipErrorInvalidValue, "the user object is null")?;
    check_count(count)?;
    if let Ok(object) = object.get() {
        change(&object);
        object.let_destructor_finish();
    }
    Ok(())
}

/// Creates an object whose destructor runs on a runtime thread, once nothing refers to it.
#[hip_api(hipUserObjectCreate)]
fn create(
    object: Out<RawHandle>,
    resource: usize,
    destructor: hipHostFn_t,
    references: c_uint,
    flags: hipUserObjectFlags,
) -> HipResult {
    let object = object.required()?;
    let destructor = destructor.ok_or_else(|| invalid("the destructor is null"))?;
    check_count(references)?;
    require(
        flags == hipUserObjectFlags::hipUserObjectNoDestructorSync,
        hipErrorInvalidValue,
        "the one flag is required",
    )?;
    // SAFETY: the program asked for this call, which is made once.
    object.write(UserObject::create(references, move || unsafe {
        destructor(resource as *mut c_void)
    }));
    Ok(())
}

/// Gives the program more references to a user object.
#[hip_api(hipUserObjectRetain)]
fn retain(object: Handle<UserObject>, count: c_uint) -> HipResult {
    adjust(object, count, |object| object.retain(count))
}

/// Gives up some of the program's references to a user object.
#[hip_api(hipUserObjectRelease)]
fn release(object: Handle<UserObject>, count: c_uint) -> HipResult {
    adjust(object, count, |object| object.release(count))
}

/// Makes a graph, with its later clones, executables and launches, keep a user object.
#[hip_api(hipGraphRetainUserObject)]
fn graph_retain(
    graph: Handle<Graph>,
    object: Handle<UserObject>,
    count: c_uint,
    flags: c_uint,
) -> HipResult {
    let (graph, moved) =
        (graph.get()?, flags == hipUserObjectRetainFlags::hipGraphUserObjectMove.0);
    require(moved || flags == 0, hipErrorInvalidValue, "a flag is unknown")?;
    adjust(object, count, |object| graph.retain(object, count, moved))
}

/// Gives up some of a graph's references to a user object.
#[hip_api(hipGraphReleaseUserObject)]
fn graph_release(graph: Handle<Graph>, object: Handle<UserObject>, count: c_uint) -> HipResult {
    let graph = graph.get()?;
    adjust(object, count, |object| graph.release(object, count))
}
