//! Writing manifests and keys on file systems that are not local ext4.
