//! Keeps things alive until a stream has finished with them.
//!
//! A host function would do, but it stalls its stream and queues behind the program's own. So an
//! event marks the place, and one thread polls the events, only while there are any.

use std::any::Any;
use std::sync::LazyLock;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use rosehip_runtime::background;
use rosehip_runtime::device::{DeviceResult, Marker, MarkerOptions};

use crate::marker::Event;
use crate::queue::Stream;

const SHORTEST_PAUSE: Duration = Duration::from_micros(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(2);

struct Held {
    stream: u64,
    until: Event,
    _value: Box<dyn Any + Send>,
}

static HELD: LazyLock<Sender<Held>> = LazyLock::new(|| {
    let (sender, receiver) = channel();
    std::thread::Builder::new()
        .name("rosehip-retire".into())
        .spawn(move || watch(&receiver))
        .expect("the retiring thread starts");
    sender
});

/// Drops `value` soon after all the work now in `stream` has finished.
pub fn after(stream: &Stream, value: impl Any + Send) -> DeviceResult<()> {
    let until = Event::new(stream.gpu, MarkerOptions::default())?;
    stream.record(&until)?;
    let held = Held { stream: stream.raw() as u64, until, _value: Box::new(value) };
    HELD.send(held).expect("the retiring thread never ends");
    Ok(())
}

fn watch(arrivals: &Receiver<Held>) {
    while let Ok(first) = arrivals.recv() {
        let (mut waiting, mut pause) = (vec![first], SHORTEST_PAUSE);
        while !waiting.is_empty() {
            std::thread::sleep(pause);
            waiting.extend(arrivals.try_iter());
            let finished = take_finished(&mut waiting);
            pause = if finished.is_empty() { LONGEST_PAUSE.min(2 * pause) } else { SHORTEST_PAUSE };
            if !finished.is_empty() {
                background::defer(move || drop(finished));
            }
        }
    }
}

fn take_finished(waiting: &mut Vec<Held>) -> Vec<Held> {
    // Nothing behind an unreached event is asked about: each question takes the driver's lock.
    let mut busy_streams = Vec::new();
    let is_finished = |held: &mut Held| {
        if busy_streams.contains(&held.stream) {
            return false;
        }
        let is_busy = held.until.is_reached() == Ok(false);
        busy_streams.extend(is_busy.then_some(held.stream));
        !is_busy
    };
    waiting.extract_if(.., is_finished).collect()
}
