//! The threads of a batch.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::{hint, iter, mem, process};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::game::Scratch;

/// The most turns that the caller waits for the others before it sleeps, and those that it then
/// gives them to leave the scope.
const SPINS: usize = 1000;
const GRACE: usize = 20;

/// The calling thread works too, so it need not be woken, and one thread needs no pool.
pub(crate) struct Workers {
    pub(crate) threads: usize,
    scratch: Scratch,
    is_backwards: bool,
    /// With the process that started it.
    pool: Option<(u32, ThreadPool)>,
}

impl Workers {
    pub(crate) fn new(threads: usize) -> Self {
        Self {
            threads,
            scratch: Scratch::default(),
            is_backwards: false,
            pool: None,
        }
    }

    /// Does each job once, on any thread.
    pub(crate) fn run<J>(
        &mut self,
        jobs: impl DoubleEndedIterator<Item = J> + ExactSizeIterator + Send,
        work: impl Fn(&mut Scratch, J) + Sync,
    ) {
        let helpers = self.threads.min(jobs.len()).saturating_sub(1);
        if helpers > 0 {
            self.start_pool();
        }
        let Some((_, pool)) = self.pool.as_ref().filter(|_| helpers > 0) else {
            // The games that came last are still in the cache, so they come first next time.
            self.is_backwards ^= true;
            return match self.is_backwards {
                true => jobs.rev().for_each(|job| work(&mut self.scratch, job)),
                false => jobs.for_each(|job| work(&mut self.scratch, job)),
            };
        };
        // Working from both ends keeps most games in the cache of the core that had them last.
        let (jobs, busy) = (Mutex::new(jobs), AtomicUsize::new(helpers));
        let jobs = || jobs.lock().unwrap_or_else(PoisonError::into_inner);
        pool.in_place_scope(|scope| {
            for _ in 0..helpers {
                scope.spawn(|_| {
                    let mut scratch = Scratch::default();
                    iter::from_fn(|| jobs().next_back()).for_each(|job| work(&mut scratch, job));
                    drop(scratch);
                    busy.fetch_sub(1, Ordering::Relaxed);
                });
            }
            iter::from_fn(|| jobs().next()).for_each(|job| work(&mut self.scratch, job));
            // The others' last jobs usually end sooner than this thread could fall asleep and wake.
            let waits = (0..SPINS).take_while(|_| busy.load(Ordering::Relaxed) > 0);
            waits.chain(0..GRACE).for_each(|_| hint::spin_loop());
        });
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
