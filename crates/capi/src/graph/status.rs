//! The status codes of graphs' and captures' errors.

use rosehip_runtime::capture::CaptureError;
use rosehip_runtime::graph::{GraphError, MismatchKind};

use crate::prelude::*;

impl Status for GraphError {
    fn status(&self) -> hipError_t {
        match self {
            Self::ForeignNode(_)
            | Self::RepeatedDependency(_)
            | Self::SelfDependency(_)
            | Self::NoSuchEdge(..)
            | Self::Cycle
            | Self::WrongKind { .. }
            | Self::AlwaysEnabled(_)
            | Self::NotCloned(_)
            | Self::OwnedByNode
            | Self::NotFreeable(_)
            | Self::StillAllocated(_) => hipErrorInvalidValue,
            Self::MemoryNodes(_) => hipErrorNotSupported,
            Self::Mismatch(mismatch) => match mismatch.kind {
                MismatchKind::Topology | MismatchKind::NodeKind => hipErrorUnknown,
                MismatchKind::KernelDevice
                | MismatchKind::CopyDirection
                | MismatchKind::MemoryDevice
                | MismatchKind::FillExtent => hipErrorInvalidValue,
            },
        }
    }
}

impl Status for CaptureError {
    fn status(&self) -> hipError_t {
        match self {
            Self::Unsupported(_) => hipErrorStreamCaptureUnsupported,
            Self::Implicit => hipErrorStreamCaptureImplicit,
            Self::CapturedEvent => hipErrorCapturedEvent,
            Self::Invalidated => hipErrorStreamCaptureInvalidated,
            Self::Merge => hipErrorStreamCaptureMerge,
            Self::AlreadyCapturing | Self::NotCapturing | Self::GraphInUse => hipErrorIllegalState,
            Self::Unmatched => hipErrorStreamCaptureUnmatched,
            Self::WrongThread => hipErrorStreamCaptureWrongThread,
            Self::Unjoined => hipErrorStreamCaptureUnjoined,
        }
    }
}
