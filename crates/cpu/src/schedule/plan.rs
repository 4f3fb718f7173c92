//! Runs a plan as one job. A step starts when the last of its dependencies has finished.

use std::collections::VecDeque;
use std::sync::Arc;

use rosehip_runtime::device::{Executable, own};
use rosehip_runtime::operation::GraphLaunch;
use rosehip_runtime::{Operation, Plan};

use super::protocol::Place;
use super::sync::{Mutex, lock};
use super::{Job, Point, Sequence, Strand};
use crate::marker::{CpuMarker, Recording};
use crate::state::DeviceState;

pub struct PreparedPlan {
    plan: Arc<Plan>,
    dependency_counts: Vec<u32>,
    roots: VecDeque<u32>,
    /// Where each step's run of `dependents` starts, and where the last ends.
    starts: Vec<u32>,
    dependents: Vec<u32>,
    /// The steps that record or wait for an event.
    event_steps: Vec<u32>,
    last_launch: Mutex<Option<Point>>,
}

impl Executable for PreparedPlan {}

impl PreparedPlan {
    pub fn new(plan: Arc<Plan>) -> Self {
        let steps = plan.operations().len();
        let edges = || {
            (0..steps).flat_map(|step| {
                plan.dependencies(step).iter().map(move |&from| (from as usize, step as u32))
            })
        };
        let mut starts = vec![0; steps + 1];
        edges().for_each(|(from, _)| starts[from] += 1);
        for step in 0..steps {
            starts[step + 1] += starts[step];
        }
        let mut dependents = vec![0; starts[steps] as usize];
        for (from, to) in edges().rev() {
            starts[from] -= 1;
            dependents[starts[from] as usize] = to;
        }
        let dependency_counts: Vec<_> =
            (0..steps).map(|step| plan.dependencies(step).len() as u32).collect();
        let involves_events = |step: &u32| {
            matches!(plan.operations()[*step as usize], Operation::Record(_) | Operation::Wait(_))
        };
        Self {
            roots: (0..steps as u32).filter(|&it| dependency_counts[it as usize] == 0).collect(),
            event_steps: (0..steps as u32).filter(involves_events).collect(),
            dependency_counts,
            starts,
            dependents,
            last_launch: Mutex::default(),
            plan,
        }
    }

    /// Queues a launch behind the plan's previous one.
    pub fn launch(launch: GraphLaunch, sequence: &Arc<Sequence>) {
        let executable = launch.executable.clone();
        let prepared: &Self = own(&*executable);
        let mut last = lock(&prepared.last_launch);
        if let Some(earlier) = last.take() {
            earlier.hold_back(sequence);
        }
        let bindings = prepared.bind_events(sequence.device);
        *last = Some(sequence.point(sequence.submit(Job::Graph(launch, bindings))));
    }

    fn bind_events(&self, device: &'static DeviceState) -> EventBindings {
        let bind = |&step: &u32| match &self.plan.operations()[step as usize] {
            Operation::Record(event) => {
                Binding::Record(CpuMarker::of(event.marker()).record_ahead(device))
            }
            Operation::Wait(event) => Binding::Wait(CpuMarker::of(event.marker()).point()),
            _ => unreachable!("other steps involve no event"),
        };
        EventBindings(
            (!self.event_steps.is_empty()).then(|| self.event_steps.iter().map(bind).collect()),
        )
    }
}

/// What each of a plan's event steps means in one launch, settled when that was submitted.
#[derive(Clone)]
pub struct EventBindings(Option<Arc<[Binding]>>);

pub(super) enum Binding {
    Record(Recording),
    Wait(Option<Point>),
}

pub(super) struct PlanRun {
    pub place: Place,
    pub device: &'static DeviceState,
    prepared: Arc<PreparedPlan>,
    bindings: EventBindings,
    progress: Mutex<Progress>,
}

struct Progress {
    unmet_dependencies: Vec<u32>,
    ready: VecDeque<u32>,
    unfinished: usize,
    then: Option<Strand>,
}

pub(super) enum Next {
    Step {
        rank: u32,
        others_are_ready: bool,
    },
    /// Whoever finishes the steps that are running will go on.
    Nothing,
    Finished(Strand),
}

impl PlanRun {
    pub fn new(
        executable: Arc<dyn Executable>,
        bindings: EventBindings,
        device: &'static DeviceState,
        then: Strand,
    ) -> Arc<Self> {
        let executable: Arc<dyn std::any::Any + Send + Sync> = executable;
        let prepared: Arc<PreparedPlan> =
            executable.downcast().expect("a process has one back end");
        let place = then.place();
        let progress = Mutex::new(Progress {
            unmet_dependencies: prepared.dependency_counts.clone(),
            ready: prepared.roots.clone(),
            unfinished: prepared.dependency_counts.len(),
            then: Some(then),
        });
        Arc::new(Self { place, device, prepared, bindings, progress })
    }

    #[inline]
    pub fn operation(&self, rank: u32) -> &Operation {
        &self.prepared.plan.operations()[rank as usize]
    }

    pub fn binding(&self, rank: u32) -> Option<&Binding> {
        self.bindings.0.as_ref()?.get(self.prepared.event_steps.binary_search(&rank).ok()?)
    }

    /// Notes that a step has finished, if one has, and takes the next.
    #[inline]
    pub fn next(&self, finished: Option<u32>) -> Next {
        let progress = &mut *lock(&self.progress);
        if let Some(rank) = finished {
            let PreparedPlan { starts, dependents, .. } = &*self.prepared;
            let (start, end) = (starts[rank as usize], starts[rank as usize + 1]);
            for &dependent in &dependents[start as usize..end as usize] {
                let unmet = &mut progress.unmet_dependencies[dependent as usize];
                *unmet -= 1;
                if *unmet == 0 {
                    progress.ready.push_back(dependent);
                }
            }
            progress.unfinished -= 1;
        }
        match progress.ready.pop_front() {
            Some(rank) => Next::Step { rank, others_are_ready: !progress.ready.is_empty() },
            None if progress.unfinished > 0 => Next::Nothing,
            None => progress.then.take().map_or(Next::Nothing, Next::Finished),
        }
    }
}
