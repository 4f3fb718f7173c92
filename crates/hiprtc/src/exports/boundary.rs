//! Statuses, handles and parameter types with the layout of a C pointer.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;

/// A `hiprtcResult`.
pub type Status = u32;
pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Clone, Copy)]
pub enum Failure {
    ProgramCreation = 2,
    InvalidInput = 3,
    InvalidProgram = 4,
    InvalidOption = 5,
    Compilation = 6,
    NameExpressionAfterCompilation = 8,
    LoweredNameBeforeCompilation = 9,
    NameExpressionNotValid = 10,
    Internal = 11,
    Linking = 100,
}

pub fn guard(body: impl FnOnce() -> Outcome) -> Status {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(Failure::Internal));
    outcome.map_or_else(|failure| failure as Status, |()| 0)
}

/// Where a result goes: `T*`.
pub type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

/// A `const char*`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub fn bytes(&self) -> Outcome<&[u8]> {
        // SAFETY: the program gave a terminated string.
        let text = (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) });
        text.map(CStr::to_bytes).ok_or(Failure::InvalidInput)
    }

    pub fn filled(&self) -> Outcome<&[u8]> {
        self.bytes().ok().filter(|bytes| !bytes.is_empty()).ok_or(Failure::InvalidInput)
    }

    pub fn string(&self) -> Outcome<String> {
        Ok(String::from_utf8_lossy(self.bytes()?).into())
    }
}

/// A `const T*` whose length is another parameter.
#[repr(transparent)]
pub struct Array<T>(*const T);

impl<T> Array<T> {
    pub fn slice(&self, count: impl TryInto<isize>) -> Outcome<&[T]> {
        match count.try_into() {
            Ok(0) => Ok(&[]),
            Ok(count @ 1..) if !self.0.is_null() => {
                // SAFETY: the program says that there are `count` values here.
                Ok(unsafe { std::slice::from_raw_parts(self.0, count as usize) })
            }
            _ => Err(Failure::InvalidInput),
        }
    }
}

/// A `char*` that the program has made as large as it was told to.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Buffer(pub NonZeroUsize);

impl Buffer {
    pub fn fill(self, bytes: &[u8]) {
        // SAFETY: the program gave room for these bytes.
        unsafe { (self.0.get() as *mut u8).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) }
    }
}

/// A number that is never used twice, so that a stale or invented one is only an error.
pub type Handle = usize;

pub struct Table<T> {
    objects: Mutex<BTreeMap<Handle, Arc<Mutex<T>>>>,
    /// What a handle that is not in the table gives.
    unknown: Failure,
}

impl<T> Table<T> {
    pub const fn new(unknown: Failure) -> Self {
        Self { objects: Mutex::new(BTreeMap::new()), unknown }
    }

    pub fn insert(&self, object: T) -> Handle {
        static NEXT: AtomicUsize = AtomicUsize::new(0x5200_0000_0000_0000);
        let handle = NEXT.fetch_add(1, Ordering::Relaxed);
        self.objects.lock().insert(handle, Arc::new(Mutex::new(object)));
        handle
    }

    /// Runs an entry point on one object, while other threads go on with others.
    pub fn call(&self, handle: Handle, body: impl FnOnce(&mut T) -> Outcome) -> Status {
        let object = self.objects.lock().get(&handle).cloned();
        guard(|| body(&mut object.ok_or(self.unknown)?.lock()))
    }

    pub fn remove(&self, handle: Handle) -> Outcome {
        self.objects.lock().remove(&handle).map(drop).ok_or(self.unknown)
    }
}
