//! The threads of a batch.

use std::sync::{Mutex, PoisonError};
use std::{iter, mem, process};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::game::Scratch;

/// The calling thread works too, so it need not be woken, and one thread needs no pool.
pub(crate) struct Workers {
    pub(crate) threads: usize,
    /// One for each thread.
    scratches: Vec<Scratch>,
    /// With the process that started it.
    pool: Option<(u32, ThreadPool)>,
}

impl Workers {
    pub(crate) fn new(threads: usize) -> Self {
        Self {
            threads,
            scratches: iter::repeat_with(Scratch::default).take(threads).collect(),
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
        let (theirs, own) = self.scratches.split_at_mut(self.threads - 1);
        let own = &mut own[0];
        let Some((_, pool)) = self.pool.as_ref().filter(|_| helpers > 0) else {
            return jobs.for_each(|job| work(own, job));
        };
        // Working from both ends keeps most games in the cache of the core that had them last.
        let jobs = Mutex::new(jobs);
        let jobs = || jobs.lock().unwrap_or_else(PoisonError::into_inner);
        pool.in_place_scope(|scope| {
            for scratch in &mut theirs[..helpers] {
                scope.spawn(|_| {
                    iter::from_fn(|| jobs().next_back()).for_each(|job| work(scratch, job));
                });
            }
            iter::from_fn(|| jobs().next()).for_each(|job| work(own, job));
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
