//! What exclude patterns mean.
