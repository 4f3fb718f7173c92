//! Graphs and stream capture.

/// Exports the three calls that take one description of work: to add a node, to change a node,
/// and to change an executable's copy of a node.
macro_rules! node_calls {
    (
        $make:ident($($parameter:ident: $type:ty),*);
        $(#[$add_doc:meta])* add = $add:ident;
        $(#[$set_doc:meta])* set = $set:ident;
        $(#[$update_doc:meta])* update = $update:ident;
    ) => {
        mod $make {
            use super::*;

            $(#[$add_doc])*
            #[hip_api($add)]
            fn add(
                node: Out<Handle<Node>>,
                graph: Handle<Graph>,
                after: In<RawHandle>,
                after_count: usize,
                $($parameter: $type),*
            ) -> HipResult {
                add_node(node, graph, after.slice(after_count)?, || $make($($parameter),*))
            }

            $(#[$set_doc])*
            #[hip_api($set)]
            fn set(node: Handle<Node>, $($parameter: $type),*) -> HipResult {
                let work = $make($($parameter),*)?;
                Ok(node.get()?.set_work(work)?)
            }

            $(#[$update_doc])*
            #[hip_api($update)]
            fn update(exec: Handle<GraphExec>, node: Handle<Node>, $($parameter: $type),*) -> HipResult {
                update_node(exec, node, $make($($parameter),*))
            }
        }
    };
}

mod any_node;
mod capture;
mod control;
mod copy;
mod dot;
mod exec;
mod fill;
mod kernel;
mod memory;
mod status;
mod structure;
mod user_object;

use std::sync::Arc;

pub use control::batch_work;
use exec::update_node;
use rosehip_runtime::Operation;
use rosehip_runtime::graph::{Body, Graph, GraphExec, Node, NodeKind, Work};
use rosehip_runtime::handle::RawHandle;

use crate::prelude::*;

/// One of the program's structures, kept so that a getter can give it back.
pub struct Kept<T>(pub T);

// SAFETY: the pointers inside are only handed back to the program, never followed here.
unsafe impl<T> Send for Kept<T> {}
// SAFETY: as above, and nothing changes it.
unsafe impl<T> Sync for Kept<T> {}

fn kept<T: 'static>(work: &Work) -> Option<&T> {
    work.description::<Kept<T>>().map(|kept| &kept.0)
}

fn add_node(
    node: Out<Handle<Node>>,
    graph: Handle<Graph>,
    dependencies: &[RawHandle],
    make: impl FnOnce() -> HipResult<Work>,
) -> HipResult {
    let (node, graph) = (node.required()?, graph.get()?);
    node.write(Handle::from_raw(graph.add(make()?, dependencies)?));
    Ok(())
}

/// The body of a getter: writes what `read` finds in a node of the given kind.
fn read_node<T>(
    node: Handle<Node>,
    kind: NodeKind,
    result: Out<T>,
    read: impl FnOnce(&Work) -> Option<T>,
) -> HipResult {
    let (work, result) = (node.get()?.work()?, result.required()?);
    work.check_kind(kind)?;
    result.write(read(&work).ok_or_else(|| invalid("the node has no parameters of this form"))?);
    Ok(())
}
