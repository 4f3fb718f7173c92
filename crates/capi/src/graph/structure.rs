//! Whole graphs, and their nodes and edges.

use super::*;

/// Creates an empty graph.
#[hip_api(hipGraphCreate)]
fn create(graph: Out<Handle<Graph>>, flags: c_uint) -> HipResult {
    let graph = graph.required()?;
    require(flags == 0, hipErrorInvalidValue, "a graph has no flags")?;
    graph.write(Handle::from_raw(Graph::create().handle()));
    Ok(())
}

/// Destroys a graph, but not the executables made from it.
#[hip_api(hipGraphDestroy)]
fn destroy(graph: Handle<Graph>) -> HipResult {
    require(!graph.is_null(), hipErrorInvalidValue, "the graph is null")?;
    Ok(graph.get().map_err(|failure| failure.with_status(hipErrorIllegalState))?.destroy()?)
}

/// Copies a graph, with its child graphs.
#[hip_api(hipGraphClone)]
fn clone(clone: Out<Handle<Graph>>, original: Handle<Graph>) -> HipResult {
    let clone = clone.required()?;
    clone.write(Handle::from_raw(original.get()?.try_clone()?.handle()));
    Ok(())
}

/// Finds a clone's copy of a node.
#[hip_api(hipGraphNodeFindInClone)]
fn find_in_clone(copy: Out<RawHandle>, original: Handle<Node>, clone: Handle<Graph>) -> HipResult {
    copy.required()?.write(clone.get()?.find_copy(&*original.get()?)?);
    Ok(())
}

/// Adds a node that only orders others.
#[hip_api(hipGraphAddEmptyNode)]
fn add_empty(
    node: Out<Handle<Node>>,
    graph: Handle<Graph>,
    after: In<RawHandle>,
    count: usize,
) -> HipResult {
    add_node(node, graph, after.slice(count)?, || Ok(Operation::Empty.into()))
}

/// Removes a node and its edges.
#[hip_api(hipGraphDestroyNode)]
fn destroy_node(node: Handle<Node>) -> HipResult {
    Ok(node.get()?.destroy()?)
}

fn pairs<'a>(
    from: &'a In<RawHandle>,
    to: &'a In<RawHandle>,
    count: usize,
) -> HipResult<impl Iterator<Item = (RawHandle, RawHandle)> + 'a> {
    Ok(from.slice(count)?.iter().copied().zip(to.slice(count)?.iter().copied()))
}

/// Adds edges: all of them, or none.
#[hip_api(hipGraphAddDependencies)]
fn add_edges(
    graph: Handle<Graph>,
    from: In<RawHandle>,
    to: In<RawHandle>,
    count: usize,
) -> HipResult {
    Ok(graph.get()?.connect(pairs(&from, &to, count)?)?)
}

/// Removes edges: all of them, or none.
#[hip_api(hipGraphRemoveDependencies)]
fn remove_edges(
    graph: Handle<Graph>,
    from: In<RawHandle>,
    to: In<RawHandle>,
    count: usize,
) -> HipResult {
    Ok(graph.get()?.disconnect(pairs(&from, &to, count)?)?)
}

/// Fills lists that have room for `count` nodes each, padding them with null, and then lowers
/// `count` to the number written. With no lists, `count` gets the number that there are.
fn write_lists<const N: usize>(
    lists: [(Out<RawHandle>, Vec<RawHandle>); N],
    count: Out<usize>,
) -> HipResult {
    let (count, mut length) = (count.required()?, lists[0].1.len());
    if lists.iter().any(|(list, _)| !list.is_null()) {
        require(
            lists.iter().all(|(list, _)| !list.is_null()),
            hipErrorInvalidValue,
            "a list is null",
        )?;
        for (list, nodes) in lists {
            list.required()?
                .write_up_to(count.read(), nodes.into_iter().chain(std::iter::repeat(0)));
        }
        length = length.min(count.read());
    }
    count.write(length);
    Ok(())
}

/// Lists a graph's nodes, in order of creation.
#[hip_api(hipGraphGetNodes)]
fn nodes(graph: Handle<Graph>, nodes: Out<RawHandle>, count: Out<usize>) -> HipResult {
    write_lists([(nodes, graph.get()?.nodes())], count)
}

/// Lists the nodes that depend on none.
#[hip_api(hipGraphGetRootNodes)]
fn roots(graph: Handle<Graph>, nodes: Out<RawHandle>, count: Out<usize>) -> HipResult {
    write_lists([(nodes, graph.get()?.roots())], count)
}

/// Lists a graph's edges.
#[hip_api(hipGraphGetEdges)]
fn edges(
    graph: Handle<Graph>,
    from: Out<RawHandle>,
    to: Out<RawHandle>,
    count: Out<usize>,
) -> HipResult {
    let (earlier, later) = graph.get()?.edges().into_iter().unzip();
    write_lists([(from, earlier), (to, later)], count)
}

/// Lists the nodes that a node waits for.
#[hip_api(hipGraphNodeGetDependencies)]
fn dependencies(node: Handle<Node>, nodes: Out<RawHandle>, count: Out<usize>) -> HipResult {
    write_lists([(nodes, node.get()?.dependencies()?)], count)
}

/// Lists the nodes that wait for a node.
#[hip_api(hipGraphNodeGetDependentNodes)]
fn dependents(node: Handle<Node>, nodes: Out<RawHandle>, count: Out<usize>) -> HipResult {
    write_lists([(nodes, node.get()?.dependents()?)], count)
}
