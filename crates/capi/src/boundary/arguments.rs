//! Parameter types with the layout of a C pointer, whose use needs no `unsafe`.
//!
//! Their values come from the program, which promises that each is null or valid during the call.

use std::ffi::CStr;
use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::ptr::NonNull;
use std::sync::Arc;

use rosehip_runtime::Stream;
use rosehip_runtime::handle::RawHandle;

use crate::prelude::*;

/// Gives a wrapper of one pointer-sized field the traits of that field, whatever `T` is.
macro_rules! like_a_pointer {
    ($($wrapper:ident),*) => {$(
        impl<T> Clone for $wrapper<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> Copy for $wrapper<T> {}

        impl<T> Debug for $wrapper<T> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(formatter, "{:#x}", self.0 as usize)
            }
        }

        impl<T> $wrapper<T> {
            pub fn is_null(self) -> bool {
                self.0 as usize == 0
            }
        }
    )*};
}

like_a_pointer!(Out, In, Handle);

/// Where a result goes: `T*`.
#[repr(transparent)]
pub struct Out<T>(*mut T);

/// An [`Out`] that is not null.
pub struct Place<T>(NonNull<T>);

impl<T> Out<T> {
    #[inline]
    pub fn required(self) -> HipResult<Place<T>> {
        self.optional().ok_or_else(|| invalid("the pointer for a result is null"))
    }

    #[inline]
    pub fn optional(self) -> Option<Place<T>> {
        NonNull::new(self.0).map(Place)
    }

    pub fn address(self) -> usize {
        self.0 as usize
    }

    /// Writes a result that the program need not ask for.
    pub fn write_if_wanted(self, value: T) {
        if let Some(place) = self.optional() {
            place.write(value);
        }
    }

    /// For a `void*` whose type depends on another argument.
    pub fn cast<U>(self) -> Out<U> {
        Out(self.0.cast())
    }
}

impl<T> Place<T> {
    #[inline]
    pub fn write(&self, value: T) {
        // SAFETY: the program gave this pointer for a `T`.
        unsafe { self.0.write_unaligned(value) }
    }

    /// Reads a parameter that goes both ways.
    pub fn read(&self) -> T
    where
        T: Copy,
    {
        // SAFETY: the program gave this pointer to a `T`.
        unsafe { self.0.read_unaligned() }
    }

    /// Fills the start of an array that the program says has room for `capacity` values.
    pub fn write_up_to(&self, capacity: usize, values: impl IntoIterator<Item = T>) {
        for (index, value) in values.into_iter().take(capacity).enumerate() {
            // SAFETY: `index` is below the capacity that the program stated.
            unsafe { self.0.add(index).write_unaligned(value) }
        }
    }
}

/// What a call reads: `const T*`.
#[repr(transparent)]
pub struct In<T>(*const T);

impl<T> In<T> {
    pub const NULL: Self = Self(std::ptr::null());

    /// Wraps a pointer found inside one of the program's structures.
    ///
    /// # Safety
    /// The program must have given `pointer` to this call, for reading.
    pub unsafe fn new(pointer: *const T) -> Self {
        Self(pointer)
    }

    #[inline]
    pub fn required(&self) -> HipResult<&T> {
        self.optional().ok_or_else(|| invalid("the pointer to an argument is null"))
    }

    #[inline]
    pub fn optional(&self) -> Option<&T> {
        // SAFETY: the program gave null or a pointer to a `T`.
        unsafe { self.0.as_ref() }
    }

    /// An array of the length that the program stated. It may be null only if it is empty.
    #[inline]
    pub fn slice(&self, count: usize) -> HipResult<&[T]> {
        if count == 0 {
            return Ok(&[]);
        }
        self.required()?;
        let possible = std::alloc::Layout::array::<T>(count).is_ok();
        require(possible, hipErrorInvalidValue, "an array is longer than memory")?;
        // SAFETY: the program says that there are `count` values here.
        Ok(unsafe { std::slice::from_raw_parts(self.0, count) })
    }
}

/// A string that a call reads: `const char*`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub fn required(&self) -> HipResult<&CStr> {
        require(!self.0.is_null(), hipErrorInvalidValue, "a string is null")?;
        // SAFETY: the program gave a terminated string.
        Ok(unsafe { CStr::from_ptr(self.0) })
    }
}

impl Debug for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.required() {
            Ok(text) => text.fmt(formatter),
            Err(_) => formatter.write_str("null"),
        }
    }
}

/// What the program holds in place of a `T`, such as a `hipEvent_t`.
#[repr(transparent)]
pub struct Handle<T>(RawHandle, PhantomData<fn() -> T>);

impl<T> Handle<T> {
    pub const NULL: Self = Self::from_raw(0);

    pub const fn from_raw(raw: RawHandle) -> Self {
        Self(raw, PhantomData)
    }

    /// For a handle inside a C structure.
    pub fn from_pointer<C>(pointer: *const C) -> Self {
        Self::from_raw(pointer as RawHandle)
    }

    pub fn raw(self) -> RawHandle {
        self.0
    }
}

impl<T: Resource> Handle<T> {
    /// Gives an object a new handle.
    pub fn insert(object: Arc<T>) -> Self {
        Self::from_raw(T::table().insert(object))
    }

    #[inline]
    pub fn get(self) -> HipResult<Arc<T>> {
        Ok(T::table().get(self.0)?)
    }

    /// As [`Handle::get`], where null means none.
    pub fn optional(self) -> HipResult<Option<Arc<T>>> {
        (!self.is_null()).then(|| self.get()).transpose()
    }

    /// Ends the handle's life.
    pub fn remove(self) -> HipResult<Arc<T>> {
        Ok(T::table().remove(self.0)?)
    }
}

/// A `hipStream_t` that a call works on, which may name one of the current device's own streams.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct StreamArg(RawHandle);

impl StreamArg {
    pub const NULL: Self = Self(0);
    pub const LEGACY: Self = Self(1);
    pub const PER_THREAD: Self = Self(2);

    /// For a stream inside a C structure.
    pub fn from_pointer(stream: hipStream_t) -> Self {
        Self(stream as RawHandle)
    }

    pub fn raw(self) -> RawHandle {
        self.0
    }

    /// Whether this is the null stream, under either of its names.
    pub fn is_null_stream(self) -> bool {
        self == Self::NULL || self == Self::LEGACY
    }

    /// What an `_spt` call means by this stream.
    pub fn or_per_thread(self) -> Self {
        if self.is_null_stream() { Self::PER_THREAD } else { self }
    }

    #[inline]
    pub fn get(self) -> HipResult<Arc<Stream>> {
        Ok(match self {
            Self::NULL | Self::LEGACY => Context::current()?.null_stream()?.clone(),
            Self::PER_THREAD => Context::current()?.per_thread_stream()?,
            Self(handle) => Stream::table().get(handle)?,
        })
    }

    /// As [`StreamArg::get`], for a call that has its own code for a dead stream.
    #[inline]
    pub fn get_or(self, status: hipError_t) -> HipResult<Arc<Stream>> {
        self.get().map_err(|failure| failure.replacing(hipErrorContextIsDestroyed, status))
    }
}

impl Debug for StreamArg {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:#x}", self.0)
    }
}
