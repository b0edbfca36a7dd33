"""The hash functions alone, on one core."""

import itertools
import re
import subprocess
from pathlib import Path

from .measure import PROJECT, Skipped, figure, json_lines, need, output, run, skip

DEFAULT = "4-decbrwhash1305"
HYBRID_GAINS = {DEFAULT: 1.15, "4-hash1271": 1.3}
AVX512F_GAIN = 1.4
ARM = "aarch64-unknown-linux-gnu"


def bench(algorithm=None, size="512K"):
    """The rows of `brwsum bench`, which times the kernels in turns, but for BLAKE3's."""
    return json_lines(f"brwsum bench --json --size {size}" + (f" -a {algorithm}" if algorithm else ""))[1:]


def kernels():
    """auto beside the best kernel, and hybrid and avx512f beside the older ones, at 512 KiB; avx512 on short messages"""
    for algorithm, rows in itertools.groupby(bench(), lambda row: row["algorithm"]):
        rows = list(rows)
        costs = {row["kernel"]: row["cycles_per_byte"] for row in rows}
        print(f"  {algorithm}, cycles a byte:", ", ".join(f"{name} {cost:.3f}" for name, cost in costs.items()))
        if taken := next((row["kernel"] for row in rows if row.get("auto")), None):
            figure(f"auto takes {taken}, as long as the best", costs[taken] / min(costs.values()), at_most=1.05)
        else:
            skip(f"{algorithm} on auto", "this build does not mark its choice")
        if algorithm in HYBRID_GAINS:
            peers = [name for name in ["scalar", "avx2"] if name in costs]
            compare(costs, algorithm, "hybrid", peers, HYBRID_GAINS[algorithm])
        if algorithm == DEFAULT:
            compare(costs, algorithm, "avx512f", ["avx2"], AVX512F_GAIN)
    for size in [1000, 4000]:
        print(f"  {DEFAULT} on {size} bytes:")
        compare({row["kernel"]: row["cycles_per_byte"] for row in bench(DEFAULT, size)}, DEFAULT, "avx512", ["avx2"])


def ciphers():
    """the block-cipher hashes at 4 KiB, the size at which their paper measured"""
    print(output("brwsum bench -a block-cipher --size 4K"), end="")


def compare(costs, algorithm, kernel, peers, gain=None):
    if kernel not in costs:
        return skip(f"{algorithm} on {kernel}", "this processor or this build lacks that kernel")
    peer = min(peers, key=costs.get)
    figure(f"{kernel}, as fast as {peer}", costs[peer] / costs[kernel], at_least=gain)


def model(*arguments):
    """Prints a table of benches/model, and returns the least gain in its first row."""
    result = subprocess.run([PROJECT / "benches/model", *arguments], stdout=subprocess.PIPE, text=True)
    print(f"\n{result.stdout}", end="", flush=True)
    if result.returncode != 0:
        raise Skipped("the model failed, as it says above")
    row = next(line for line in result.stdout.splitlines() if line.startswith("| `"))
    return min(map(float, re.findall(r"\((.*?)\)", row)))


def modelled():
    """the kernels of other processors, as llvm-mca models them"""
    need("cargo", "llvm-mca-19", "llvm-objdump-19")
    if "avx2" not in Path("/proc/cpuinfo").read_text():
        raise Skipped("it needs an x86-64 processor with AVX2")
    gain = model("avx512f", DEFAULT, "4-hash1271")
    figure(f"{DEFAULT} on avx512f, modelled at one clock rate, as fast as avx2", gain, at_least=AVX512F_GAIN)
    need("qemu-aarch64", "aarch64-linux-gnu-gcc")
    if not Path(output(f"rustc --print target-libdir --target {ARM}").strip()).exists():
        return skip("neon", f"Rust lacks the target {ARM}")
    model("neon")


def sizes():
    """the default hash from 64 B to 512 KiB, beside XXH3, and OpenSSL's Poly1305 and GHASH"""
    need("cargo", "cc", "pkg-config")
    if subprocess.call(["pkg-config", "--exists", "libxxhash", "libcrypto >= 3"]) != 0:
        raise Skipped("the headers of xxHash or OpenSSL 3 are not installed")
    work = Path("sizes").absolute()
    work.mkdir(exist_ok=True)
    (work / "Cargo.lock").write_bytes((PROJECT / "Cargo.lock").read_bytes())
    (work / "Cargo.toml").write_text(f"""
        package = {{ name = "default", edition = "2024" }}
        lib = {{ crate-type = ["cdylib"], path = "lib.rs" }}
        dependencies.brwsum = {{ path = "{PROJECT}", default-features = false }}
        profile.release = {{ lto = true, codegen-units = 1 }}
        workspace = {{}}
    """)
    (work / "lib.rs").write_text(f"""
        use {{brwsum::hash::HashKey, std::sync::LazyLock}};
        static KEY: LazyLock<HashKey> = LazyLock::new(|| HashKey::new("{DEFAULT}".parse().unwrap(), &[0x9b; 16]).unwrap());
        #[unsafe(no_mangle)]
        unsafe extern "C" fn hash(bytes: *const u8, length: usize) {{
            // SAFETY: the caller passes a slice.
            std::hint::black_box(KEY.digest(unsafe {{ std::slice::from_raw_parts(bytes, length) }}));
        }}
    """)
    run(["cargo", "build", "--release", "--manifest-path", work / "Cargo.toml", "--target-dir", work])
    libraries = [work / "release/libdefault.so"]
    for peer in ["XXH3", "POLY1305", "GHASH"]:
        libraries.append(work / f"{peer}.so")
        flags = f"-O3 -march=native -shared -fPIC -DPEER_{peer}".split()
        run(["cc", *flags, PROJECT / "benches/peers.c", "-o", libraries[-1], "-lcrypto"])
    cargo = ["cargo", "bench", "--locked", "--profile=dev", "--manifest-path", PROJECT / "Cargo.toml"]
    print(output([*cargo, "--bench=in_turns", "--", *libraries]), end="")
