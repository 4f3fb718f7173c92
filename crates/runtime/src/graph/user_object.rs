//! User objects: a program's resources, kept until no graph, executable or launch needs them.
//!
//! The program's references and the graphs' are counted apart, so that releasing too many of one
//! kind never destroys an object that a launch is using.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::Graph;
use crate::handle::{Kind, RawHandle, Resource};
use crate::{background, resource};

pub struct UserObject {
    handle: RawHandle,
    life: Mutex<Life>,
    destroyed: Condvar,
}

struct Life {
    program_references: u64,
    holds: u64,
    destructor: Option<Box<dyn FnOnce() + Send>>,
    is_dying: bool,
}

resource!(UserObject, Kind::UserObject);

impl UserObject {
    pub fn create(references: u32, destructor: impl FnOnce() + Send + 'static) -> RawHandle {
        let destructor = Some(Box::new(destructor) as Box<_>);
        let life =
            Life { program_references: references.into(), holds: 0, destructor, is_dying: false };
        Self::table()
            .insert_with(|handle| Self {
                handle,
                life: Mutex::new(life),
                destroyed: Condvar::new(),
            })
            .handle
    }

    pub fn retain(self: &Arc<Self>, count: u32) {
        self.change(|life| life.program_references += u64::from(count));
    }

    /// As on AMD hardware, releasing more references than there are does nothing.
    pub fn release(self: &Arc<Self>, count: u32) {
        self.change(|life| subtract(&mut life.program_references, count));
    }

    /// Gives a destructor that has fallen due a moment to finish. AMD's runs within the last
    /// release, and programs exit straight afterwards. One that blocks is left to itself.
    pub fn let_destructor_finish(&self) {
        const GRACE: Duration = Duration::from_millis(100);
        self.destroyed.wait_while_for(&mut self.life.lock(), |life| life.is_dying, GRACE);
    }

    fn change(self: &Arc<Self>, change: impl FnOnce(&mut Life)) {
        let mut life = self.life.lock();
        change(&mut life);
        if (life.program_references, life.holds) == (0, 0)
            && let Some(destructor) = life.destructor.take()
        {
            Self::table().remove(self.handle).ok();
            life.is_dying = true;
            let object = self.clone();
            background::defer(move || {
                destructor();
                object.life.lock().is_dying = false;
                object.destroyed.notify_all();
            });
        }
    }
}

fn subtract(references: &mut u64, count: u32) {
    *references = references.checked_sub(count.into()).unwrap_or(*references);
}

/// Keeps an object from being destroyed.
struct Hold(Arc<UserObject>);

impl Drop for Hold {
    fn drop(&mut self) {
        self.0.change(|life| life.holds -= 1);
    }
}

/// The objects that a graph keeps, each with the graph's count of references.
#[derive(Clone, Default)]
pub(super) struct Holdings(HashMap<RawHandle, (Arc<Hold>, u64)>);

impl Holdings {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Keeps all that `other` keeps.
    pub fn share(&mut self, other: &Self) {
        self.0.extend(other.0.iter().map(|(&handle, held)| (handle, held.clone())));
    }
}

impl Graph {
    /// Gives the graph references to `object`: new ones, or if `moved` the program's own.
    pub fn retain(&self, object: &Arc<UserObject>, count: u32, moved: bool) {
        let objects = &mut self.content.lock().objects.0;
        let (_, references) = objects.entry(object.handle).or_insert_with(|| {
            object.change(|life| life.holds += 1);
            (Arc::new(Hold(object.clone())), 0)
        });
        *references += u64::from(count);
        if moved {
            object.change(|life| {
                life.program_references = life.program_references.saturating_sub(count.into());
            });
        }
    }

    pub fn release(&self, object: &UserObject, count: u32) {
        let objects = &mut self.content.lock().objects.0;
        if let Some((_, references)) = objects.get_mut(&object.handle) {
            subtract(references, count);
            if *references == 0 {
                objects.remove(&object.handle);
            }
        }
    }
}
