//! `brwsum algorithms`.

use brwsum::hash::{Algorithm, AlgorithmFamily, HashKey, Kernel};
use serde_json::json;

use crate::cli::failure::Result;
use crate::cli::output::{self, Console, shown_bound};

const GIB: u64 = 1 << 30;

/// List the hash functions, with their bounds and kernels
#[derive(clap::Args)]
pub struct Args {
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, console: &Console) -> Result<u8> {
    let text = if args.json {
        Algorithm::all().map(to_json).collect::<Result<String>>()?
    } else {
        AlgorithmFamily::all().map(describe).collect::<Result<String>>()?
            + "A bound is the chance that an altered file of 1 GiB keeps its digest.\n"
            + "-a takes a name, or a family with --prime and --param.\n"
    };
    output::print(console, text).map(|()| 0)
}

fn kernel_of(algorithm: Algorithm) -> Result<Kernel> {
    Ok(HashKey::new(algorithm, &vec![0; algorithm.key_len()])?.kernel())
}

fn to_json(algorithm: Algorithm) -> Result<String> {
    let object = json!({
        "name": algorithm.to_string(),
        "family": algorithm.family().name(),
        "prime": algorithm.prime(),
        "param": algorithm.parameter(),
        "default": algorithm == Algorithm::default(),
        "key_bytes": algorithm.key_len(),
        "tag_bytes": algorithm.tag_len(),
        "for_tags": algorithm.require_fit_for_tags().is_ok(),
        // Rounded up, so that no more is claimed than is proven.
        "log2_bound_1gib": algorithm.log2_bound(GIB).map(|bound| (bound * 100.0).ceil() / 100.0),
        "kernel": kernel_of(algorithm)?.name(),
        "advice": algorithm.family().advice(),
    });
    Ok(format!("{object}\n"))
}

/// The names of the members. Where they follow no pattern: those for tags, then the others.
fn names(family: &'static AlgorithmFamily) -> String {
    if family.usual().key_len() > 0 {
        return family.name_pattern();
    }
    let (for_tags, others): (Vec<_>, Vec<_>) =
        family.members().partition(|member| member.require_fit_for_tags().is_ok());
    let lines = |members: Vec<Algorithm>| {
        let names: Vec<_> = members.iter().map(Algorithm::to_string).collect();
        names.chunks(4).map(|line| line.join(", ")).collect::<Vec<_>>().join(",\n           ")
    };
    format!("{}\n  no tags: {}", lines(for_tags), lines(others))
}

fn describe(family: &'static AlgorithmFamily) -> Result<String> {
    let usual = family.usual();
    let bound = |algorithm: Algorithm| algorithm.log2_bound(GIB).map(shown_bound);
    let over =
        |&prime: &u32| Some(format!("{} over {prime}", bound(family.member(Some(prime), None).ok()?)?));
    let bounds = match family.primes() {
        [] if usual.key_len() == 0 => {
            "none of this kind; those that tag takes have a proof for an ideal cipher".into()
        }
        [] => bound(usual).unwrap_or("none is proven; it rests on BLAKE3 alone".into()),
        primes => primes.iter().filter_map(over).collect::<Vec<_>>().join(", "),
    };
    let kernel = match kernel_of(usual)? {
        Kernel::Auto => "chosen by its own crate",
        level => level.name(),
    };
    let (name, names, advice) = (family.name(), names(family), family.advice());
    Ok(format!(
        "{name}\n  names:   {names}\n  usual:   {usual}\n  bound:   {bounds}\n  kernel:  {kernel}\n  choose:  {advice}\n\n"
    ))
}
