//! Rot is never sealed in, wherever the file has moved and however coarse its clock.
