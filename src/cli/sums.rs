//! The flag that writes lists for other tools.

use std::ffi::OsString;

use brwsum::SumsFile;
use clap::builder::{OsStringValueParser, TypedValueParser};
use clap_lex::OsStrExt;

use super::failure::{Failure, Result};
use super::process;
use super::stdin::is_dash;

#[derive(clap::Args)]
pub(super) struct SumsFlags {
    /// Also write a list that sha256sum -c or b3sum -c can check; repeatable
    ///
    /// HASH is md5, sha1, sha224, sha256, sha384, sha512, blake2b or blake3. The list comes from the same
    /// read, and is written only if the run succeeds. --force replaces an earlier one.
    #[arg(long, value_name = "HASH:FILE", hide_short_help = true)]
    #[arg(value_parser = OsStringValueParser::new().try_map(parse))]
    sums: Vec<SumsFile>,
}

fn parse(typed: OsString) -> Result<SumsFile, String> {
    let parts = typed.split_once(":").filter(|(_, file)| !file.is_empty());
    let (kind, file) = parts.ok_or("it takes a hash and a file, as in sha256:SHA256SUMS")?;
    let kind = kind.to_string_lossy().parse().map_err(|error: brwsum::Error| error.to_string())?;
    let mut list = SumsFile::new(kind, file);
    list.path.take_if(|path| is_dash(path) || process::is_name_of_stdout(path));
    Ok(list)
}

impl SumsFlags {
    pub fn resolve(&self, replace: bool, stdout_is_taken: bool) -> Result<Vec<SumsFile>> {
        let mut lists = self.sums.clone();
        if lists.iter().filter(|list| list.path.is_none()).count() + usize::from(stdout_is_taken) > 1 {
            return Err(Failure::usage("a list of sums cannot share standard output; give --sums a file"));
        }
        lists.iter_mut().for_each(|list| list.replace = replace);
        Ok(lists)
    }
}
