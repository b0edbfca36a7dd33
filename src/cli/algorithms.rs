//! `brwsum algorithms`.

use serde_json::json;

use super::console::Console;
use crate::error::Result;
use crate::hash::{Algorithm, FAMILIES, HashKey, Kernel};

const GIB: u64 = 1 << 30;

pub(super) fn run(as_json: bool, console: &Console) -> Result<u8> {
    let kernel =
        |algorithm: Algorithm| HashKey::new(algorithm, &vec![0; algorithm.key_len()]).map(|key| key.kernel());
    let mut text = String::new();
    if as_json {
        for algorithm in Algorithm::all() {
            let object = json!({
                "name": algorithm.to_string(),
                "family": algorithm.family.name,
                "prime": algorithm.prime,
                "param": algorithm.parameter,
                "default": algorithm == Algorithm::default(),
                "key_bytes": algorithm.key_len(),
                "tag_bytes": algorithm.tag_len(),
                "log2_bound_1gib": algorithm.log2_bound(GIB).map(|bound| (bound * 100.0).ceil() / 100.0),
                "kernel": kernel(algorithm)?.name(),
                "advice": algorithm.family.advice,
            });
            text += &format!("{object}\n");
        }
        return console.print(text);
    }
    for family in FAMILIES {
        let usual = family.usual();
        let bound = |algorithm: Algorithm| algorithm.log2_bound(GIB).map(|bound| format!("2^{bound:.0}"));
        let by_prime =
            |&prime: &u32| Some(format!("{} over {prime}", bound(family.member(Some(prime), None).ok()?)?));
        let bounds = match family.primes {
            [] => bound(usual).unwrap_or("none is proven; it rests on BLAKE3 alone".into()),
            primes => primes.iter().filter_map(by_prime).collect::<Vec<_>>().join(", "),
        };
        let kernel = match kernel(usual)? {
            Kernel::Auto => "chosen by its own crate",
            level => level.name(),
        };
        text += &format!(
            "{}\n  names:   {}\n  usual:   {usual}\n  bound:   {bounds}\n  kernel:  {kernel}\n  choose:  {}\n\n",
            family.name,
            family.pattern(),
            family.advice
        );
    }
    text += "A bound is the chance that an altered file of 1 GiB keeps its digest.\n";
    text += "-a takes a name, or a family with --prime and --param.\n";
    console.print(text)
}
