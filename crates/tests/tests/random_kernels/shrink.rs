//! Cuts a failing kernel down to the statements that its failure needs.

use crate::kernel::{Kernel, Statement};

/// Taking a statement away never makes a kernel racy or undefined.
pub fn shrink(mut kernel: Kernel, fails: impl Fn(&Kernel) -> bool) -> Kernel {
    let mut position = 0;
    loop {
        let mut smaller = kernel.clone();
        if !remove(&mut smaller.body, &mut position.clone()) {
            return kernel;
        }
        if fails(&smaller) {
            kernel = smaller;
        } else {
            position += 1;
        }
    }
}

/// Removes the statement that comes after `skipped` others in the source, if there is one.
fn remove(body: &mut Vec<Statement>, skipped: &mut usize) -> bool {
    for index in 0..body.len() {
        if *skipped == 0 {
            body.remove(index);
            return true;
        }
        *skipped -= 1;
        let inner: Vec<_> = match &mut body[index] {
            Statement::If { then, otherwise, .. } => vec![then, otherwise],
            Statement::Switch { cases, .. } => cases.iter_mut().map(|(body, _)| body).collect(),
            Statement::Loop { body, .. } => vec![body],
            Statement::Maze { rooms, .. } => rooms.iter_mut().map(|room| &mut room.body).collect(),
            _ => vec![],
        };
        if inner.into_iter().any(|body| remove(body, skipped)) {
            return true;
        }
    }
    false
}
