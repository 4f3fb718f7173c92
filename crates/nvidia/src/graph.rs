//! Plans as the driver's executable graphs.
//!
//! A plan is instantiated at its first launch or upload. One that replaces another takes over that
//! one's instance and updates it, which costs far less.

use std::mem;
use std::sync::Arc;

use parking_lot::Mutex;
use rosehip_runtime::Plan;
use rosehip_runtime::device::{DeviceResult, Executable, Queue, own};

use crate::driver::*;
use crate::gpu::Gpu;
use crate::queue::{NvidiaQueue, Stream};
use crate::retire;
use crate::template::{self, Referents, Template};

pub struct Graph {
    gpu: &'static Gpu,
    plan: Arc<Plan>,
    /// The driver lets one thread at a time use an instance.
    instance: Mutex<Option<Instance>>,
}

struct Instance {
    /// Taken only by `drop`.
    parts: Option<(Instantiated, Referents)>,
    /// Where the latest launch went. The driver runs launches in order, so that one ends last.
    last_stream: Option<Arc<Stream>>,
}

struct Instantiated {
    gpu: &'static Gpu,
    handle: Handle<CUgraphExec_st>,
}

impl Graph {
    pub fn new(gpu: &'static Gpu, plan: Arc<Plan>) -> Self {
        Self { gpu, plan, instance: Mutex::new(None) }
    }

    /// Needs this graph's GPU to be current.
    pub fn launch(&self, stream: &Arc<Stream>) -> DeviceResult<()> {
        self.queue(stream, |instantiated, referents| {
            // SAFETY: both are live.
            check(unsafe { cuGraphLaunch(instantiated, stream.raw()) })?;
            referents.printers.iter().try_for_each(|gpu| stream.attend_mailbox(gpu))
        })
    }

    fn queue(
        &self,
        stream: &Arc<Stream>,
        work: impl FnOnce(CUgraphExec, &Referents) -> DeviceResult<()>,
    ) -> DeviceResult<()> {
        let mut slot = self.instance.lock();
        let instance = match &mut *slot {
            Some(instance) if Arc::ptr_eq(&instance.parts().1.plan, &self.plan) => instance,
            stale => {
                let fresh = self.instantiate(stale.take())?;
                stale.insert(fresh)
            }
        };
        if !instance.last_stream.as_ref().is_some_and(|last| Arc::ptr_eq(last, stream)) {
            instance.last_stream = Some(stream.clone());
        }
        let (instantiated, referents) = instance.parts();
        work(instantiated.handle.0, referents)
    }

    fn instantiate(&self, inherited: Option<Instance>) -> DeviceResult<Instance> {
        let (template, referents) = template::build(self.gpu, &self.plan)?;
        if let Some(mut instance) = inherited
            && let Some((instantiated, old)) = &mut instance.parts
            && instantiated.update(&template)
        {
            let old = mem::replace(old, referents);
            instance.retire(old);
            return Ok(instance);
        }
        // SAFETY: the graph is live, and the call writes its one output.
        let raw = unsafe { output(|out| cuGraphInstantiateWithFlags(out, template.0, 0)) }?;
        let instantiated = Instantiated { gpu: self.gpu, handle: Handle(raw) };
        Ok(Instance { parts: Some((instantiated, referents)), last_stream: None })
    }
}

impl Executable for Graph {
    fn upload(&self, queue: &dyn Queue) -> DeviceResult<()> {
        let stream = &own::<NvidiaQueue>(queue).stream;
        // SAFETY: both are live.
        let upload =
            |instantiated, _: &_| check(unsafe { cuGraphUpload(instantiated, stream.raw()) });
        self.gpu.run(|| self.queue(stream, upload))
    }

    fn succeed(&self, previous: &dyn Executable) {
        let previous: &Self = own(previous);
        if std::ptr::eq(previous.gpu, self.gpu) {
            let inherited = previous.instance.lock().take();
            let mut instance = self.instance.lock();
            *instance = instance.take().or(inherited);
        }
    }
}

impl Instance {
    fn parts(&self) -> &(Instantiated, Referents) {
        self.parts.as_ref().expect("the instance has not been dropped")
    }

    /// Keeps `value` until the launches so far have finished.
    fn retire(&self, value: impl Send + 'static) {
        // It fails only after a fault, when nothing is running.
        if let Some(stream) = &self.last_stream {
            retire::after(stream, value).ok();
        }
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        let parts = self.parts.take();
        self.retire(parts);
    }
}

impl Instantiated {
    /// Says whether the driver could make the change. Earlier launches are not affected.
    fn update(&self, template: &Template) -> bool {
        // SAFETY: both are live, and the call writes its one output.
        unsafe { output(|out| cuGraphExecUpdate_v2(self.handle.0, template.0, out)) }.is_ok()
    }
}

impl Drop for Instantiated {
    fn drop(&mut self) {
        // SAFETY: no launch is running.
        self.gpu.call(|| unsafe { cuGraphExecDestroy(self.handle.0) }).ok();
    }
}
