//! Runs that would exhaust memory, threads or patience.
