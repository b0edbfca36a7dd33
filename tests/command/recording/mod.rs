//! Making a manifest: what goes into it, and what is left out.

mod attributes;
mod excludes;
mod gitignore;
mod large;
mod like;
mod patterns;
mod resume;
mod streams;
mod tag;
