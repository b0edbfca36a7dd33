//! The flags that name a hash function.

use std::ffi::OsStr;

use brwsum::hash::{Algorithm, AlgorithmFamily};
use clap::Args;
use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};

use crate::cli::failure::{Failure, Result};

#[derive(Args)]
#[group(skip)]
pub struct AlgorithmFlags {
    /// The hash function; see `brwsum algorithms`
    ///
    /// NAME can also be a family.
    #[arg(short, long, value_name = "NAME", value_parser = AlgorithmName, hide_possible_values = true)]
    algorithm: Option<String>,
    /// The prime of a family: 1271 or 1305
    #[arg(long, value_name = "P")]
    prime: Option<u32>,
    /// The parameter of a family
    #[arg(long, value_name = "N")]
    param: Option<u32>,
}

impl AlgorithmFlags {
    pub fn is_given(&self) -> bool {
        self.algorithm.is_some() || self.prime.is_some() || self.param.is_some()
    }

    /// Whether the name is a family's, and not that of one member.
    pub fn names_family(&self, family: &AlgorithmFamily) -> bool {
        self.algorithm.as_ref().is_some_and(|name| family.name().eq_ignore_ascii_case(name))
    }

    /// `None` without `-a`, for a command that has no default.
    pub fn resolve_if_named(&self) -> Result<Option<Algorithm>> {
        if self.algorithm.is_none() && self.is_given() {
            return Err(Failure::usage("--prime and --param go with a family, so name one with -a"));
        }
        self.is_given().then(|| self.resolve()).transpose()
    }

    pub fn resolve(&self) -> Result<Algorithm> {
        let name = self.algorithm.as_deref().unwrap_or(Algorithm::default().family().name());
        if let Some(family) = AlgorithmFamily::all().find(|family| family.name().eq_ignore_ascii_case(name)) {
            return Ok(family.member(self.prime, self.param)?);
        }
        let algorithm = name.parse::<Algorithm>()?;
        if self.prime.is_some() || self.param.is_some() {
            let family = algorithm.family().name();
            return Err(Failure::usage(format_args!(
                "--prime and --param go with a family, as in `-a {family}`, not with the full name {algorithm}"
            )));
        }
        Ok(algorithm)
    }
}

/// Takes any text, for [`AlgorithmFlags::resolve`] to check, and offers the names to completion.
#[derive(Clone)]
struct AlgorithmName;

impl TypedValueParser for AlgorithmName {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let families = AlgorithmFamily::all().filter(|family| family.members().count() > 1);
        let names = Algorithm::all().map(|algorithm| algorithm.to_string());
        Some(Box::new(names.chain(families.map(|family| family.name().to_owned())).map(PossibleValue::new)))
    }
}
