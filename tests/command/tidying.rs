//! Renamed folders, replaced links and mount points.
