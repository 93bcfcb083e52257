//! The threads of a batch.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::{iter, mem, process, thread};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::game::Scratch;

/// The most times that a waiting thread yields before it sleeps. Most waits are over sooner than it
/// could fall asleep and wake.
const PATIENCE: usize = 300;
/// The times that the caller yields while the last of the others leaves the scope.
const GRACE: usize = 4;

/// The calling thread works too, so it need not be woken, and one thread needs no pool.
pub(crate) struct Workers {
    pub(crate) threads: usize,
    /// One for each thread.
    scratches: Vec<Scratch>,
    /// Counts the runs, which tells a waiting thread that the next has come.
    runs: Arc<AtomicUsize>,
    /// With the process that started it.
    pool: Option<(u32, ThreadPool)>,
}

impl Workers {
    pub(crate) fn new(threads: usize) -> Self {
        Self {
            threads,
            scratches: iter::repeat_with(Scratch::default).take(threads).collect(),
            runs: Arc::default(),
            pool: None,
        }
    }

    /// Does each job once. A thread has the same share of the list in each run, and goes through it
    /// the other way each time, so that it begins with the games that are still in its cache.
    pub(crate) fn run<J: Send>(
        &mut self,
        jobs: &mut [J],
        work: impl Fn(&mut Scratch, &mut J) + Sync,
    ) {
        let run = self.runs.fetch_add(1, Ordering::Relaxed).wrapping_add(1);
        let shares = jobs.chunks_mut(jobs.len().div_ceil(self.threads).max(1));
        let shares = Vec::from_iter(shares.map(|it| Mutex::new(it.iter_mut())));
        let serve = |thread: usize, scratch: &mut Scratch| {
            // When its own share is done, it helps the others from their far ends.
            let order = shares.iter().cycle().skip(thread).take(shares.len());
            for (number, share) in order.enumerate() {
                let next = || {
                    let mut share = share.lock().unwrap_or_else(PoisonError::into_inner);
                    match run.is_multiple_of(2) == (number == 0) {
                        true => share.next_back(),
                        false => share.next(),
                    }
                };
                iter::from_fn(next).for_each(|job| work(scratch, job));
            }
        };
        let helpers = shares.len().saturating_sub(1);
        if helpers > 0 {
            self.start_pool();
        }
        let (theirs, own) = self.scratches.split_at_mut(self.threads - 1);
        let Some((_, pool)) = self.pool.as_ref().filter(|_| helpers > 0) else {
            return serve(0, &mut own[0]);
        };
        let busy = AtomicUsize::new(helpers);
        pool.in_place_scope(|scope| {
            for scratch in &mut theirs[..helpers] {
                scope.spawn(|_| {
                    serve(1 + pool.current_thread_index().unwrap_or(0), scratch);
                    busy.fetch_sub(1, Ordering::Relaxed);
                });
            }
            serve(0, &mut own[0]);
            stay_awake(PATIENCE, || busy.load(Ordering::Relaxed) > 0);
            stay_awake(GRACE, || true);
        });
        for _ in 0..helpers {
            let runs = Arc::clone(&self.runs);
            pool.spawn(move || stay_awake(PATIENCE, || runs.load(Ordering::Relaxed) == run));
        }
    }

    /// If the system gives no threads, the caller does all the work.
    fn start_pool(&mut self) {
        self.abandon_pool_after_fork();
        if self.pool.is_none() {
            let pool = ThreadPoolBuilder::new().num_threads(self.threads - 1);
            self.pool = pool.build().ok().map(|pool| (process::id(), pool));
        }
    }

    /// A forked child has none of the threads, and their locks may be held for good.
    fn abandon_pool_after_fork(&mut self) {
        mem::forget(self.pool.take_if(|(owner, _)| *owner != process::id()));
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.abandon_pool_after_fork();
    }
}

impl Clone for Workers {
    fn clone(&self) -> Self {
        Self::new(self.threads)
    }
}

fn stay_awake(turns: usize, is_waiting: impl Fn() -> bool) {
    let turns = (0..turns).take_while(|_| is_waiting());
    turns.for_each(|_| thread::yield_now());
}
