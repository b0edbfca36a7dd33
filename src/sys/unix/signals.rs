//! Surviving SIGBUS in a mapped file, and holding interrupts back while a temporary file has a name.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::marker::PhantomData;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize, compiler_fence};
use std::{mem, ptr};

/// The mapped bytes that this thread is reading.
struct Window {
    start: AtomicUsize,
    end: AtomicUsize,
    faulted: AtomicBool,
}

thread_local! {
    // Constant and without a destructor, so that a signal handler may use it.
    static WINDOW: Window = const {
        Window { start: AtomicUsize::new(0), end: AtomicUsize::new(0), faulted: AtomicBool::new(false) }
    };
}

static PAGE: AtomicUsize = AtomicUsize::new(0);

/// Installs the handler behind [`guarded`], once, and says whether it is in place.
pub(crate) fn catch_bus_errors() -> bool {
    static INSTALLED: OnceLock<bool> = OnceLock::new();
    // SAFETY: zeros are a valid `sigaction`, the handler has the signature that SA_SIGINFO asks
    // for, and every pointer is to a live local.
    *INSTALLED.get_or_init(|| unsafe {
        PAGE.store(libc::sysconf(libc::_SC_PAGESIZE) as usize, SeqCst);
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = on_bus_error as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        // A fault in a thread that blocks the signal kills, and the parent may have blocked it.
        libc::pthread_sigmask(libc::SIG_UNBLOCK, &set_of(&[libc::SIGBUS]), ptr::null_mut());
        libc::sigaction(libc::SIGBUS, &action, ptr::null_mut()) == 0
    })
}

/// Runs `read` on `mapped`, and returns its result if the file supplied every byte that was touched.
///
/// A mapped file that shrinks or has a bad sector raises SIGBUS. The handler then maps zeros over
/// the window, so that `read` runs to its end, with a result that is of no use.
pub(crate) fn guarded<T>(mapped: &memmap2::Mmap, read: impl FnOnce(&[u8]) -> T) -> Option<T> {
    /// Closes the window even if `read` panics, before its memory can be reused.
    struct Close<'a>(&'a Window);
    impl Drop for Close<'_> {
        fn drop(&mut self) {
            compiler_fence(SeqCst);
            self.0.end.store(0, Relaxed);
        }
    }
    WINDOW.with(|window| {
        window.start.store(mapped.as_ptr_range().start.addr(), Relaxed);
        window.end.store(mapped.as_ptr_range().end.addr(), Relaxed);
        let close = Close(window);
        compiler_fence(SeqCst);
        let result = read(mapped);
        drop(close);
        (!window.faulted.swap(false, Relaxed)).then_some(result)
    })
}

extern "C" fn on_bus_error(_signal: c_int, info: *mut libc::siginfo_t, _context: *mut c_void) {
    // SAFETY: with SA_SIGINFO the system passes a valid `siginfo_t`.
    let address = unsafe { (*info).si_addr() }.addr();
    let recovered = WINDOW.with(|window| {
        let (start, end) = (window.start.load(Relaxed) & !(PAGE.load(Relaxed) - 1), window.end.load(Relaxed));
        if !(start..end).contains(&address) {
            return false;
        }
        window.faulted.store(true, Relaxed);
        let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANON;
        // SAFETY: these are the pages of the mapping that `guarded` borrows on this thread, and
        // they stay readable. `mmap` is a bare system call, which takes no lock of the process.
        unsafe {
            libc::mmap(start as *mut c_void, end - start, libc::PROT_READ, flags, -1, 0) != libc::MAP_FAILED
        }
    });
    if !recovered {
        // SAFETY: both calls are allowed in a handler. The process dies as it would have without one.
        unsafe {
            libc::signal(libc::SIGBUS, libc::SIG_DFL);
            libc::raise(libc::SIGBUS);
        }
    }
}

/// While this lives, SIGINT, SIGTERM and the like are blocked, for this thread and for those
/// that it starts.
pub(crate) struct HeldInterrupts(libc::sigset_t, PhantomData<*const ()>);

pub(crate) fn hold_interrupts() -> HeldInterrupts {
    let held = set_of(&[libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT, libc::SIGXFSZ]);
    let mut before = set_of(&[]);
    // SAFETY: both sets are initialised locals.
    unsafe { libc::pthread_sigmask(libc::SIG_BLOCK, &held, &mut before) };
    HeldInterrupts(before, PhantomData)
}

impl Drop for HeldInterrupts {
    fn drop(&mut self) {
        // SAFETY: the set is the initialised mask that this thread had.
        unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &self.0, ptr::null_mut()) };
    }
}

fn set_of(signals: &[c_int]) -> libc::sigset_t {
    // SAFETY: a `sigset_t` is plain integers, and these calls only write to it.
    unsafe {
        let mut set = mem::zeroed();
        libc::sigemptyset(&mut set);
        for &signal in signals {
            libc::sigaddset(&mut set, signal);
        }
        set
    }
}
