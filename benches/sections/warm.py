"""Whole runs on files in the page cache."""

import os
import re
import shutil
from pathlib import Path

from . import data, hashing
from .measure import CORES, PROJECT, build, compile_c, figure, need, need_root, output, race, run

B3SUM_ON_ONE_CORE = "b3sum --no-mmap --num-threads 1"


def under_xargs(command):
    return f"find tree -type f -print0 | xargs -0 -P{CORES} -n5000 {command}"


def hashing_alone(algorithm, size):
    """The milliseconds for so many bytes on all cores, at the best kernel's speed in the processor's cache."""
    return size / (max(row["gb_per_second"] for row in hashing.bench(algorithm)) * 1e6 * CORES)


def reload(*programs):
    """Has the system read them from disk again. How a file came into the cache changes start-up by up to a third."""
    for program in programs:
        with open(shutil.which(program), "rb") as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def tree():
    """50,000 warm files in 500 directories, with log-normal sizes around 4 KiB"""
    need("b3sum")
    compile_c("floor")
    data.tree()
    data.tag("tree", "-a clhash", "clhash.brwsum")
    runs = ["tag tree", "verify tree.brwsum", "tag tree -a clhash", "verify clhash.brwsum"]
    peers = ["./floor tree", "./floor tree stat", under_xargs(B3SUM_ON_ONE_CORE)]
    floor, with_stat, b3sum, *ours = race(15, *peers, *(f"brwsum {each}" for each in runs))
    size = sum(path.stat().st_size for path in Path("tree").glob("*/*"))
    for algorithm in [hashing.DEFAULT, "clhash"]:
        least = with_stat + hashing_alone(algorithm, size)
        figure(f"floor with fstat, plus {algorithm} alone, as long as floor", least / floor)
        figure("the same, as fast as b3sum", b3sum / least)
    for name, time in zip(["tag", "verify"], ours):
        figure(f"{name}, as long as floor", time / floor)
        figure(f"{name}, as fast as b3sum", b3sum / time, at_least=2.2)
    for name, time in zip(["tag", "verify"], ours[2:]):
        figure(f"{name} with clhash, as long as floor", time / floor, at_most=1.3)


def large():
    """one warm file of 1 GiB"""
    need("b3sum")
    compile_c("floor")
    data.large()
    touching, b3sum, ours = race(21, "./floor large", "b3sum large", "brwsum tag large")
    alone = hashing_alone(hashing.DEFAULT, 1 << 30)
    figure("hashing alone: the best kernel's speed in the processor's cache, times the cores", alone, "ms")
    figure("as long as the longer of touching and hashing", ours / max(touching, alone), at_most=1.15)
    figure("as fast as b3sum", b3sum / ours)


def tiny():
    """one file of 5 bytes"""
    need("b3sum")
    data.tiny()
    data.tag("tiny")
    reload("b3sum", "brwsum")
    b3sum, tag, verify, _ = race(500, "b3sum tiny", "brwsum tag tiny", "brwsum verify tiny.brwsum", "brwsum -V")
    figure("tag, as long as b3sum", tag / b3sum, at_most=1)
    figure("verify, as long as b3sum", verify / b3sum)


def static():
    """the static binary of the packages, or else $BRWSUM_STATIC, beside the usual one"""
    need("b3sum")
    binary = os.environ.get("BRWSUM_STATIC")
    if not binary:
        need("cargo", "dpkg-deb")
        tarball, _ = output([PROJECT / "scripts/package", "packages"]).splitlines()
        run(["tar", "xf", tarball, "--strip-components=1", "-C", "packages"])
        binary = "packages/bin/brwsum"
    for make in [data.tree, data.large, data.tiny]:
        make()
    for command in ["tag tree", "verify tree.brwsum", "tag large"]:
        usual, ours = race(31, f"brwsum {command}", f"{binary} {command}")
        figure(f"{command}, as long as the usual binary", ours / usual, at_most=1.05)
    data.tag("tiny")
    reload("b3sum", binary)
    b3sum, tag, verify = race(500, "b3sum tiny", f"{binary} tag tiny", f"{binary} verify tiny.brwsum")
    figure("tag of 5 bytes, as long as b3sum", tag / b3sum, at_most=1)
    figure("verify of 5 bytes, as long as b3sum", verify / b3sum)


def chart():
    """whole runs beside four other tools, drawn as whole-runs.svg in the data directory"""
    peers = {"xxhsum": "xxhsum -H2", "openssl": "openssl dgst -sha256", "sha256sum": "sha256sum"}
    need("b3sum", *peers)
    for make in [data.tree, data.large, data.tiny]:
        make()
    data.make_file("pieces", 1 << 30, piece=4096)

    def on(pattern):
        tools = {"b3sum": "b3sum", "brwsum tag": "brwsum tag", **peers}
        return {name: pattern.format(command) for name, command in tools.items()}

    on_tree = {"b3sum": under_xargs(B3SUM_ON_ONE_CORE), "brwsum tag": "brwsum tag tree"}
    on_tree["brwsum verify"] = "brwsum verify tree.brwsum"
    groups = [
        ("1 GiB, written in 1 MiB pieces", 5, on("{} large")),
        ("1 GiB, written in 4 KiB pieces", 5, on("{} pieces")),
        ("50,000 files", 9, on_tree | {name: under_xargs(command) for name, command in peers.items()}),
        ("1 GiB from a pipe", 3, on("cat large | {} -")),
        ("one tiny file", 500, on("{} tiny")),
    ]
    shapes, y, widest = [], 20, 0
    for title, rounds, commands in groups:
        times, y = race(rounds, *commands.values()), y + 30
        shapes.append(f'<text x="10" y="{y}" font-weight="bold">{title}</text>')
        for name, time in zip(commands, times):
            y, width = y + 17, round(130 * times[0] / time)
            widest, colour = max(widest, width), "#1f6fb5" if "brwsum" in name else "#b5b9bd"
            shapes.append(f'<text x="120" y="{y}" text-anchor="end">{name}</text>')
            shapes.append(f'<rect x="128" y="{y - 11}" width="{width}" height="13" fill="{colour}"/>')
            shapes.append(f'<text x="{134 + width}" y="{y}">{times[0] / time:.2f}×, {time:.2f} ms</text>')
    size = f'width="{widest + 270}" height="{y + 20}"'
    head = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        '<text x="10" y="20" font-size="14">Speed as a multiple of b3sum, warm cache; longer is faster</text>',
    ]
    Path("whole-runs.svg").write_text("\n".join([*head, *shapes, "</svg>\n"]), encoding="utf-8")


def scale():
    """ten times the bytes, and ten times the files"""
    data.large()
    data.make_file("tenth-of-large", (1 << 30) // 10)
    whole, tenth = race(11, "brwsum tag large", "brwsum tag tenth-of-large")
    figure("as long", whole / tenth)
    data.thousands("million", 1000)
    data.thousands("tenth", 100)
    for command in ["tag {}", "verify {}.brwsum", "update {}.brwsum --accept all", "verify {}.brwsum -C moved"]:
        commands = (f"brwsum {command.format(name)}" for name in ["million", "tenth"])
        whole, tenth = race(3, *commands, status=int("moved" in command))
        figure("as long", whole / tenth)


def serial():
    """the share of processor time on the main thread, and in putting results in order"""
    need("perf", "cargo")
    data.tree()
    data.thousands("million", 1000)
    binary = build("--target-dir=framed", "--config=build.rustflags=['-Cforce-frame-pointers']")
    for command in ["tag tree", "verify tree.brwsum", "tag million", "verify million.brwsum"]:
        run(f"brwsum {command}")
        run([*"perf record -g -F 5000 -o profile".split(), binary, *command.split()])
        stacks = output("perf script -i profile -F pid,tid,ip,sym").strip().split("\n\n")
        others = [stack for stack in stacks if not re.match(r"\s*(\d+)/\1\s", stack)]
        in_order = [stack for stack in others if re.search("Queue.*deliver", stack)]
        figure(f"{command}, main thread", 100 - 100 * len(others) / len(stacks), "%")
        figure(f"{command}, in order", 100 * len(in_order) / len(stacks), "%")


def passphrase():
    """a passphrase at the default costs, beside a key"""
    data.tiny()
    Path("passphrase").touch(0o600)
    Path("passphrase").write_text("correct horse battery staple\n")
    race(21, "brwsum tag tiny", "brwsum tag tiny --passphrase-file passphrase")


def server():
    """a copy of /etc and /usr/bin, beside AIDE 0.18 or later and NetBSD's mtree"""
    need("aide", "mtree")
    need_root("copy all of /etc")
    if not Path("server").exists():
        os.mkdir("server", 0o700)
        os.mkdir("server/usr")
        run("cp -a /etc server")
        run("cp -a /usr/bin server/usr")
        data.settle()
    print(f"  {len(output('find server').splitlines())} paths, {output('du -sm --apparent-size server').split()[0]} MiB")
    mtree = "mtree -c -p server -k type,mode,uid,gid,time,size,link,nlink,device"
    hashes = ["sha256", "sha512"]
    for name in hashes:
        database = Path(f"{name}.db").absolute()
        settings = f"database_in=file:{database}\ndatabase_out=file:{database}.new\nnum_workers=100%\n"
        Path(f"{name}.conf").write_text(f"{settings}{Path('server').absolute()} ftype+p+u+g+m+s+l+n+acl+xattrs+caps+{name}\n")
        run(f"aide -c {name}.conf --init")
        os.rename(f"{database}.new", database)
        Path(f"{name}.mtree").write_text(output(f"{mtree},{name}"))
    # mtree knows no extended attributes.
    for columns, record, check in [
        ("all", "aide -c {}.conf --init", "aide -c {}.conf --check"),
        ("mode,owner,mtime,links,device", mtree + ",{}", "mtree -p server -f {}.mtree"),
    ]:
        data.tag("server", f"--metadata {columns}", "recorded.brwsum")
        tag = f"brwsum tag server --metadata {columns} -o new.brwsum --force"
        for ours, theirs in [(tag, record), ("brwsum verify recorded.brwsum", check)]:
            time, *peers = race(7, ours, *map(theirs.format, hashes))
            figure("as fast as the peer with its faster hash", min(peers) / time)
