//! Graphics and external interop.

use crate::prelude::*;

type Pointer = *const c_void;

macro_rules! refused {
    ($($export:ident: $function:ident($($parameter:ident: $type:ty),*);)*) => {$(
        /// There is no graphics API to share with.
        #[hip_api($export, unsupported)]
        fn $function($($parameter: $type),*) -> HipResult {
            Err(Failure::new(hipErrorNotSupported, "there is no graphics API to share with"))
        }
    )*};
}

refused! {
    hipImportExternalMemory: import_memory(_memory: Pointer, _description: Pointer);
    hipExternalMemoryGetMappedBuffer: map_buffer(_buffer: Pointer, _memory: Pointer, _at: Pointer);
    hipExternalMemoryGetMappedMipmappedArray:
        map_array(_array: Pointer, _memory: Pointer, _at: Pointer);
    hipDestroyExternalMemory: destroy_memory(_memory: Pointer);
    hipImportExternalSemaphore: import_semaphore(_semaphore: Pointer, _description: Pointer);
    hipSignalExternalSemaphoresAsync:
        signal(_semaphores: Pointer, _values: Pointer, _count: c_uint, _stream: Pointer);
    hipWaitExternalSemaphoresAsync:
        wait(_semaphores: Pointer, _values: Pointer, _count: c_uint, _stream: Pointer);
    hipDestroyExternalSemaphore: destroy_semaphore(_semaphore: Pointer);
    hipGraphicsMapResources: map(_count: c_int, _resources: Pointer, _stream: Pointer);
    hipGraphicsUnmapResources: unmap(_count: c_int, _resources: Pointer, _stream: Pointer);
    hipGraphicsSubResourceGetMappedArray:
        mapped_array(_array: Pointer, _resource: Pointer, _index: c_uint, _level: c_uint);
    hipGraphicsResourceGetMappedPointer:
        mapped_pointer(_pointer: Pointer, _size: Pointer, _resource: Pointer);
    hipGraphicsUnregisterResource: unregister(_resource: Pointer);
    hipGraphAddExternalSemaphoresSignalNode: add_signal_node(
        _node: Pointer, _graph: Pointer, _after: Pointer, _count: usize, _parameters: Pointer
    );
    hipGraphExternalSemaphoresSignalNodeGetParams:
        read_signal_node(_node: Pointer, _parameters: Pointer);
    hipGraphExternalSemaphoresSignalNodeSetParams:
        set_signal_node(_node: Pointer, _parameters: Pointer);
    hipGraphExecExternalSemaphoresSignalNodeSetParams:
        update_signal_node(_exec: Pointer, _node: Pointer, _parameters: Pointer);
    hipGraphAddExternalSemaphoresWaitNode: add_wait_node(
        _node: Pointer, _graph: Pointer, _after: Pointer, _count: usize, _parameters: Pointer
    );
    hipGraphExternalSemaphoresWaitNodeGetParams:
        read_wait_node(_node: Pointer, _parameters: Pointer);
    hipGraphExternalSemaphoresWaitNodeSetParams:
        set_wait_node(_node: Pointer, _parameters: Pointer);
    hipGraphExecExternalSemaphoresWaitNodeSetParams:
        update_wait_node(_exec: Pointer, _node: Pointer, _parameters: Pointer);
}
