//! The flags for how much of the machine a run may use.

use std::num::{NonZeroU64, NonZeroUsize};

use brwsum::Resources;
use brwsum::hash::Kernel;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::parse_bytes;
use crate::cli::failure::Result;
use crate::cli::output::Console;

#[derive(Args)]
#[group(skip)]
pub struct ResourceFlags {
    /// Use at most N threads; 1 reads in manifest order
    ///
    /// The default is one for each core. While they wait for a disk or a share, it is as many or as few as
    /// prove fastest.
    #[arg(short = 'j', long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Read at most RATE bytes a second, such as 50M
    ///
    /// K, M and G are powers of 1024.
    #[arg(long, value_name = "RATE", value_parser = parse_rate)]
    limit_rate: Option<NonZeroU64>,
    /// Read large files instead of mapping them
    #[arg(long)]
    no_mmap: bool,
    /// Use no instructions above this level
    ///
    /// A level that the processor lacks is an error.
    #[arg(long, value_name = "LEVEL", default_value = "auto", value_parser = kernel_parser(), ignore_case = true)]
    kernel: Kernel,
}

impl ResourceFlags {
    /// A kernel that the processor lacks is an error here, before any prompt or work.
    pub fn resolve(&self, console: &Console) -> Result<Resources> {
        self.kernel.require()?;
        let mut resources = Resources::default();
        resources.threads = self.threads;
        resources.limit_rate = self.limit_rate;
        resources.map = !self.no_mmap;
        resources.kernel = self.kernel;
        resources.progress = console.bar.progress();
        Ok(resources)
    }
}

fn parse_rate(text: &str) -> Result<NonZeroU64, &'static str> {
    parse_bytes(text).ok_or("it takes bytes a second, above zero, such as 500K or 50M")
}

fn kernel_parser() -> impl TypedValueParser<Value = Kernel> {
    PossibleValuesParser::new(Kernel::all().map(Kernel::name)).try_map(|name| name.parse())
}
