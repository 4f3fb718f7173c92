//! A status code with its reason in words.

use std::fmt::{self, Display};

use rosehip_abi::hipError_t;

use crate::errors::codes::hipErrorInvalidValue;

pub type HipResult<T = ()> = Result<T, Failure>;

/// An error that has a status code. Each implementation is one exhaustive `match`.
pub trait Status: Display + 'static {
    fn status(&self) -> hipError_t;

    /// Whether the code alone would leave a user lost, so that the reason is always printed.
    fn needs_explaining(&self) -> bool {
        false
    }
}

/// Why a call was refused.
pub struct Failure(Box<dyn Status>);

struct Plain<R>(hipError_t, R);

impl<R: Display + 'static> Status for Plain<R> {
    fn status(&self) -> hipError_t {
        self.0
    }
}

impl<R: Display> Display for Plain<R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1.fmt(formatter)
    }
}

impl Failure {
    #[cold]
    pub fn new(status: hipError_t, reason: impl Display + 'static) -> Self {
        Self(Box::new(Plain(status, reason)))
    }

    pub fn status(&self) -> hipError_t {
        self.0.status()
    }

    /// The same reason under the code that this particular call gives.
    pub fn with_status(self, status: hipError_t) -> Self {
        Self::new(status, self)
    }

    /// As [`Failure::with_status`], for one code only.
    pub fn replacing(self, usual: hipError_t, status: hipError_t) -> Self {
        if self.status() == usual { self.with_status(status) } else { self }
    }

    pub(super) fn needs_explaining(&self) -> bool {
        self.0.needs_explaining()
    }
}

impl<E: Status> From<E> for Failure {
    #[cold]
    fn from(error: E) -> Self {
        Self(Box::new(error))
    }
}

impl Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Refuses the call unless a rule holds. `reason` says what is wrong when it does not.
#[inline]
pub fn require(holds: bool, status: hipError_t, reason: &'static str) -> HipResult {
    if holds { Ok(()) } else { Err(Failure::new(status, reason)) }
}

/// The commonest failure: `hipErrorInvalidValue`.
pub fn invalid(reason: impl Display + 'static) -> Failure {
    Failure::new(hipErrorInvalidValue, reason)
}
