//! A value that a screen asks for as it is drawn, and that takes too long to work out there.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

/// Quick work is waited for, which saves a frame without it.
pub const QUICK: Duration = Duration::from_millis(4);

/// Starts threads whose end calls for a new frame.
#[derive(Clone)]
pub struct Workers {
    redraw: Arc<dyn Fn() + Send + Sync>,
    busy: Arc<AtomicUsize>,
}

impl Workers {
    pub fn new(redraw: impl Fn() + Send + Sync + 'static) -> Self {
        Self { redraw: Arc::new(redraw), busy: Arc::default() }
    }

    pub fn spawn(&self, work: impl FnOnce() + Send + 'static) {
        let Self { redraw, busy } = self.clone();
        busy.fetch_add(1, Ordering::SeqCst);
        thread::spawn(move || {
            work();
            redraw();
            busy.fetch_sub(1, Ordering::SeqCst);
        });
    }

    /// As [`Self::spawn`], for work that has a result.
    pub fn start<V: Send + 'static>(&self, work: impl FnOnce() -> V + Send + 'static) -> Receiver<V> {
        let (sender, receiver) = channel();
        self.spawn(move || drop(sender.send(work())));
        receiver
    }

    #[cfg(test)]
    pub fn is_idle(&self) -> bool {
        self.busy.load(Ordering::SeqCst) == 0
    }
}

/// One piece of work runs at a time. When it ends the screen is drawn again, and asks for what it wants by then,
/// so a held key leaves no backlog.
pub struct Deferred<K, V> {
    latest: Option<(K, V)>,
    running: Option<Receiver<(K, V)>>,
}

impl<K, V> Default for Deferred<K, V> {
    fn default() -> Self {
        Self { latest: None, running: None }
    }
}

impl<K: PartialEq + Clone + Send + 'static, V: Send + 'static> Deferred<K, V> {
    /// The value for `key`, if it is ready. `prepare` is called only if its work is to start.
    pub fn get<W>(&mut self, workers: &Workers, key: K, prepare: impl FnOnce() -> W) -> Option<&V>
    where
        W: FnOnce() -> V + Send + 'static,
    {
        self.receive(Duration::ZERO);
        if self.running.is_none() && self.ready(&key).is_none() {
            let (sender, receiver) = channel();
            let work = prepare();
            let key = key.clone();
            workers.spawn(move || drop(sender.send((key, work()))));
            self.running = Some(receiver);
            self.receive(QUICK);
        }
        self.ready(&key)
    }

    pub fn ready(&self, key: &K) -> Option<&V> {
        self.latest.as_ref().filter(|(own, _)| own == key).map(|(_, value)| value)
    }

    /// The last that was worked out, for whichever key.
    pub fn latest(&self) -> Option<(&K, &V)> {
        self.latest.as_ref().map(|(key, value)| (key, value))
    }

    /// Takes the [`Self::latest`] value away, for a caller with a cache of its own.
    pub fn take(&mut self) -> Option<(K, V)> {
        self.latest.take()
    }

    fn receive(&mut self, timeout: Duration) {
        if let Some(done) = self.running.as_ref().and_then(|running| running.recv_timeout(timeout).ok()) {
            self.latest = Some(done);
            self.running = None;
        }
    }
}
