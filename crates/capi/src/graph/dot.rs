//! Drawing a graph for Graphviz.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use super::*;

/// Writes a graph to a file in Graphviz's DOT language, with the details that the flags ask for.
#[hip_api(hipGraphDebugDotPrint)]
fn print(graph: Handle<Graph>, path: Text, flags: c_uint) -> HipResult {
    let (graph, path) = (graph.get()?, OsStr::from_bytes(path.required()?.to_bytes()));
    let mut text = String::from("digraph dot {\n");
    let mut pending = vec![graph];
    while let Some(graph) = pending.pop() {
        text += &cluster(&graph, flags, &mut pending)?;
    }
    std::fs::write(path, text + "}\n").map_err(|error| Failure::new(hipErrorOperatingSystem, error))
}

fn cluster(graph: &Graph, flags: c_uint, children: &mut Vec<Arc<Graph>>) -> HipResult<String> {
    let name = graph.handle();
    let mut lines = vec![format!("subgraph cluster_{name:x} {{\n  label=\"graph {name:#x}\";")];
    for handle in graph.nodes() {
        let node = Node::table().get(handle)?;
        let work = node.work()?;
        children.extend(work.child().cloned());
        lines.push(format!(
            "  node_{handle:x} [shape=box, label=\"{}\"];",
            escape(&label(&node, &work, flags))
        ));
    }
    lines.extend(graph.edges().iter().map(|(from, to)| format!("  node_{from:x} -> node_{to:x};")));
    Ok(lines.join("\n") + "\n}\n")
}

/// A kernel's name comes from the program, and must stay text.
fn escape(label: &str) -> String {
    label.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n")
}

fn label(node: &Node, work: &Work, flags: c_uint) -> String {
    let wants = |flag: hipGraphDebugDotFlags| {
        flags & (flag.0 | hipGraphDebugDotFlags::hipGraphDebugDotFlagsVerbose.0) != 0
    };
    let (title, flag) = match work.kind() {
        NodeKind::Kernel => {
            ("KERNEL", hipGraphDebugDotFlags::hipGraphDebugDotFlagsKernelNodeParams)
        }
        NodeKind::Copy => ("MEMCPY", hipGraphDebugDotFlags::hipGraphDebugDotFlagsMemcpyNodeParams),
        NodeKind::Fill => ("MEMSET", hipGraphDebugDotFlags::hipGraphDebugDotFlagsMemsetNodeParams),
        NodeKind::HostCall => ("HOST", hipGraphDebugDotFlags::hipGraphDebugDotFlagsHostNodeParams),
        NodeKind::Record => {
            ("EVENT_RECORD", hipGraphDebugDotFlags::hipGraphDebugDotFlagsEventNodeParams)
        }
        NodeKind::Wait => {
            ("EVENT_WAIT", hipGraphDebugDotFlags::hipGraphDebugDotFlagsEventNodeParams)
        }
        NodeKind::Empty => ("EMPTY", hipGraphDebugDotFlags::hipGraphDebugDotFlagsVerbose),
        NodeKind::Child => ("GRAPH", hipGraphDebugDotFlags::hipGraphDebugDotFlagsVerbose),
        NodeKind::Allocate => ("MEM_ALLOC", hipGraphDebugDotFlags::hipGraphDebugDotFlagsVerbose),
        NodeKind::Free => ("MEM_FREE", hipGraphDebugDotFlags::hipGraphDebugDotFlagsVerbose),
        NodeKind::Batch => ("BATCH_MEM_OP", hipGraphDebugDotFlags::hipGraphDebugDotFlagsVerbose),
    };
    let attributes = node
        .attributes()
        .ok()
        .filter(|_| wants(hipGraphDebugDotFlags::hipGraphDebugDotFlagsKernelNodeAttributes));
    let lines = [
        Some(title.to_owned()),
        subject(work),
        details(work).filter(|_| wants(flag)),
        attributes.map(|set| format!("cooperative {}, priority {}", set.cooperative, set.priority)),
        wants(hipGraphDebugDotFlags::hipGraphDebugDotFlagsHandles)
            .then(|| format!("handle {:#x}", node.handle())),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

/// What is shown of a node whatever the flags.
fn subject(work: &Work) -> Option<String> {
    Some(match work.body() {
        Body::Single(Operation::Kernel(launch)) => launch.kernel.source.signature().name.clone(),
        Body::Single(Operation::Copy(copy)) => copy::direction_name(work, copy),
        Body::Child(graph) => format!("graph {:#x}", graph.handle()),
        _ => return None,
    })
}

fn details(work: &Work) -> Option<String> {
    Some(match work.body() {
        Body::Single(Operation::Kernel(launch)) => {
            let shape = launch.shape;
            format!("<<<{:?}, {:?}, {}>>>", shape.grid, shape.block, shape.dynamic_shared_bytes)
        }
        Body::Single(Operation::Copy(copy)) => {
            format!(
                "{:#x} to {:#x}\n{:?}",
                copy.source.address, copy.destination.address, copy.extent
            )
        }
        Body::Single(Operation::Fill(fill)) => {
            format!("{:#x} at {:#x}\n{:?}", fill.value, fill.destination.address, fill.extent)
        }
        Body::Single(Operation::Record(event) | Operation::Wait(event)) => {
            format!("event {:#x}", event.handle())
        }
        Body::Single(Operation::HostCall(_)) => kept::<hipHostNodeParams>(work)
            .and_then(|call| Some(format!("{:p}({:p})", call.fn_?, call.userData)))?,
        Body::Allocate(memory) | Body::Free(memory) => {
            format!("{} bytes at {:#x}", memory.size(), memory.address())
        }
        Body::Batch(operations) => format!("{} operations", operations.len()),
        _ => return None,
    })
}
