//! Takes the salt and the options of a new manifest from an old one.

use super::TagOptions;
use crate::error::{Error, Result};
use crate::key::Secret;
use crate::manifest::Header;
use crate::ops::shared::Run;
use crate::ops::shared::options::Expected;
use crate::store::Input;
use crate::sys;

impl TagOptions {
    /// Authenticates `manifest`, and takes its salt and all options that it records, so that
    /// [`diff`](crate::diff) can compare the new manifest with it. A label that is already set stays,
    /// and the serial is not taken.
    ///
    /// Returns the secret to tag with: of [several keys](Secret::any_of), the one that fits.
    ///
    /// Whoever sees both manifests can tell which files are the same in them.
    pub fn make_like(&mut self, manifest: Input, secret: &Secret) -> Result<Secret> {
        let run = Run::new(self.reading());
        let (manifest, origin) = run.authenticate(manifest, Expected::default().trust(secret))?;
        let Header {
            algorithm,
            kdf,
            salt,
            key_check: _,
            part: _,
            serial: _,
            label,
            follow_links,
            one_file_system,
            dot_brwsum,
            columns,
            excludes,
            is_before_format_3,
        } = manifest.header().clone();
        if let Some(label) = label.filter(|_| self.label.is_none()) {
            let not_text = || origin.name_in(Error::usage("its label is not Unicode, so give a new one"));
            self.label = Some(sys::os_string(label).ok_or_else(not_text)?);
        }
        (self.algorithm, self.kdf, self.salt) = (algorithm, Some(kdf), Some(salt));
        (self.follow_links, self.one_file_system, self.dot_brwsum) =
            (follow_links, one_file_system, dot_brwsum);
        (self.metadata, self.is_before_format_3) = (columns, is_before_format_3);
        self.excludes_before_like = Some(std::mem::replace(&mut self.excludes, excludes));
        manifest.header().pick_secret(secret, run.kernel(), &run.pool)
    }
}
