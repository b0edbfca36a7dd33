use std::sync::mpsc;

use super::*;
use crate::run::Progress;

/// Only a broken pool makes a test wait so long.
const PATIENCE: Duration = Duration::from_secs(60);

fn pool(threads: usize, progress: Option<Progress>) -> Pool {
    Pool::new(&Resources { threads: threads.try_into().ok(), progress, ..Resources::default() })
}

fn collect(pool: &Pool, count: usize, work: impl Fn(usize) -> Flush + Sync) -> (Vec<usize>, Result<()>) {
    let mut delivered = Vec::new();
    let work = |(): &mut (), index, batch: &mut Vec<usize>| {
        batch.push(index);
        work(index)
    };
    let outcome = pool.in_order(
        count,
        || (),
        work,
        |batch| {
            delivered.extend(batch);
            Ok(())
        },
    );
    (delivered, outcome)
}

#[test]
fn every_item_is_delivered_once_and_in_order() {
    for (threads, count) in [1, 2, 7].into_iter().flat_map(|n| [0, 1, 2, 65, 10_000].map(|count| (n, count)))
    {
        let flush = |index| if index % 37 == 0 { Flush::Now } else { Flush::Later };
        let (delivered, outcome) = collect(&pool(threads, None), count, flush);
        assert!(outcome.is_ok() && delivered.into_iter().eq(0..count), "{threads} threads, {count} items");
    }
}

#[test]
fn later_results_wait_for_a_slow_first_item() {
    let (last_done, wait) = mpsc::channel();
    let wait = Mutex::new(wait);
    let (delivered, _) = collect(&pool(3, None), 1000, |index| {
        match index {
            0 => lock(&wait).recv_timeout(PATIENCE).unwrap(),
            999 => last_done.send(()).unwrap(),
            _ => {}
        }
        Flush::Now
    });
    assert!(delivered.into_iter().eq(0..1000));
}

/// It has the default threads, and works alone for `time_alone`.
fn default_pool(time_alone: Duration) -> Pool {
    Pool { time_alone, ..Pool::new(&Resources::default()) }
}

#[test]
fn a_few_quick_items_need_neither_a_thread_nor_the_number_of_cores() {
    let (pool, caller) = (default_pool(PATIENCE), std::thread::current().id());
    let work = |_: &mut Descriptors, _| {
        pool.gate.count(100);
        std::thread::current().id()
    };
    assert_eq!(pool.map(alone::MAX_ITEMS, || pool.directories(), work).unwrap(), [caller; alone::MAX_ITEMS]);
    assert!(pool.gate.limits.is_untouched());
}

#[test]
fn the_other_items_begin_while_a_long_first_one_is_read() {
    let (pool, (last_done, wait)) = (default_pool(Duration::ZERO), mpsc::channel());
    let wait = Mutex::new(wait);
    let (delivered, _) = collect(&pool, 3, |index| {
        pool.gate.count(1 << 20);
        match index {
            0 => {
                // The permit is lent, or a tuner that sees this wait would allow no second thread.
                let _lent = pool.gate.lend_permit();
                lock(&wait).recv_timeout(PATIENCE).unwrap();
            }
            2 => last_done.send(()).unwrap(),
            _ => {}
        }
        Flush::Later
    });
    assert_eq!(delivered, [0, 1, 2]);
}

#[test]
fn an_urgent_result_does_not_wait_for_its_batch() {
    let delivered = AtomicUsize::new(0);
    let work = |(): &mut (), index, batch: &mut usize| {
        if index == 4 {
            assert_eq!(delivered.load(Relaxed), 3);
        }
        *batch += 1;
        if index == 2 { Flush::Now } else { Flush::Later }
    };
    let count = |batch| {
        delivered.fetch_add(batch, Relaxed);
        Ok(())
    };
    pool(1, None).in_order(1000, || (), work, count).unwrap();
}

#[test]
fn the_first_error_stops_the_work_and_is_returned() {
    for threads in [1, 4] {
        let (pool, mut calls) = (pool(threads, None), 0);
        let refuse = |()| {
            calls += 1;
            Err(Error::usage("refused"))
        };
        // So many items end only if the work stops.
        let outcome = pool.in_order(usize::MAX / 2, || (), |(), _, ()| Flush::Now, refuse);
        assert_eq!((outcome.unwrap_err().to_string(), calls, pool.is_stopped()), ("refused".into(), 1, true));
    }
}

#[test]
fn nothing_is_delivered_once_the_run_is_cancelled() {
    let progress = Progress::new();
    let (delivered, outcome) = collect(&pool(1, Some(progress.clone())), 100, |index| {
        if index == 5 {
            progress.cancel();
        }
        Flush::Now
    });
    assert_eq!((delivered, outcome.unwrap_err().kind()), (vec![0, 1, 2, 3, 4], ErrorKind::Cancelled));
}
