//! Archives that unpackers disagree on. Each case differs from a good archive in one point.

use crate::shell::Shell;

const PYTHON: &str = r#"
import gzip, io, struct, subprocess, tarfile, warnings, zipfile, zlib
warnings.simplefilter('ignore')
def member(name='a', data=b'', format=tarfile.PAX_FORMAT, **fields):
    info = tarfile.TarInfo(name); info.size = len(data)
    for key, value in fields.items(): setattr(info, key, value)
    return info.tobuf(format) + data + bytes(-len(data) % 512)
def zipped(*names, extra=b'', system=3):
    with zipfile.ZipFile(out := io.BytesIO(), 'w') as archive:
        for name in names:
            info = zipfile.ZipInfo(name); info.extra = extra; info.create_system = system
            archive.writestr(info, 'content')
    return out.getvalue()
def flip(data, *places):
    data = bytearray(data)
    for at in places: data[at] ^= 1
    return data
END = bytes(1024)
A = member(data=b'content')
ZIP, GZIP = zipped('a'), gzip.compress(A + END)
ZSTD = subprocess.check_output('zstd', input=A + END)
"#;

/// Each case is an expression for the archive, and words of its refusal.
fn refuses(cases: &[(&str, &str)]) {
    let shell = Shell::new();
    if !shell.has("python3") || !shell.has("zstd") {
        return;
    }
    let all: Vec<_> = cases.iter().map(|&(archive, _)| archive).chain(["A + END, ZIP, GZIP, ZSTD"]).collect();
    let write = format!("for at, it in enumerate([{}]): open(f'{{at}}.x', 'wb').write(it)", all.join(", "));
    shell.write("make.py", [PYTHON, &write].concat());
    shell.ok("python3 make.py; printf content >a; brwsum tag a -o m");
    for good in cases.len()..cases.len() + 4 {
        shell.ok(&format!("brwsum verify m --archive {good}.x"));
    }
    for (at, (_, words)) in cases.iter().enumerate() {
        shell.run(&format!("brwsum verify m --ignore-added --archive {at}.x")).fails(2, words);
    }
    shell.run("brwsum tag --archive 0.x -o new || ls new").says(cases[0].1).status(2);
}

#[test]
fn unclear_tars_are_refused() {
    refuses(&[
        ("A + member('./a') + END", "./a: the name comes twice"),
        ("A + member('b/../c') + END", "`..`"),
        ("A + member('/b') + END", "/b: the name is absolute"),
        (r"A + member('b\\c') + END", "backslash"),
        (r"A + member('b', pax_headers={'path': 'a\0b'}) + END", "zero byte"),
        ("A + member('l', type=b'2', linkname='.') + member('l/a') + END", "l/a: it lies beneath l"),
        ("A + member('l/a') + member('l', type=b'2', linkname='.') + END", "l: members lie beneath it"),
        ("A + END + A + END", "follow the end marker"),
        ("A + bytes(512) + A + END", "follow the end marker"),
        ("A", "cut off"),
        ("A + bytes(512)", "cut off"),
        ("A[:515]", "a: the archive is cut off"),
        ("A + flip(member('b'), 0) + END", "checksum"),
        ("A + member('b', pax_headers={'size': '512'}) + A + END", "another size"),
        ("A + member('b', pax_headers={'SCHILY.realsize': '9'}) + END", "SCHILY.realsize"),
        ("tarfile.TarInfo.create_pax_global_header({'path': 'b'}) + A + END", "record `path`"),
        ("A + member('b', pax_headers={'comment': 'x' * 2**20}) + END", "limit of 1 MiB"),
        (r"member(data=b'b\0', type=b'L') + member(data=b'a\0', type=b'L') + A + END", "twice"),
        (r"member(type=b'x', mode=0o12).replace(b'12\0', b'1\0002') + A + END", "malformed number"),
        ("A + member('c:b') + END", "drive letter"),
        ("A + member('b', type=b'1', linkname='a/') + END", "hard link to a directory's name"),
        ("A + member('b', type=b'2', pax_headers={'linkpath': 'a'}) + END", "has no target"),
        ("A + member('b', pax_headers={'linkpath': 'a'}) + END", "is no link"),
        ("A + member('b', type=b'7') + END", "its type"),
        ("A + member('b/') + END", "directory's name"),
        ("A + member('b', A, type=b'5') + END", "has a size"),
        ("member('b', type=b'1', linkname='a') + A + END", "no earlier file"),
        ("A + member('b', type=b'1', linkname='a', mode=0o4755) + END", "other metadata"),
        ("A + member('b', b'data', tarfile.GNU_FORMAT, type=b'S') + END", "map of holes"),
    ]);
}

#[test]
fn unclear_compression_is_refused() {
    refuses(&[
        ("GZIP + GZIP", "data follows the compressed stream"),
        ("ZSTD + ZSTD", "data follows the compressed stream"),
        ("flip(GZIP, -8)", "checksum"),
        ("flip(ZSTD, -1)", "checksum"),
        ("GZIP[:-4]", "4.x: "),
        ("ZSTD[:-4]", "5.x: "),
        ("ZSTD + END", "data follows the compressed stream"),
        ("b'text'", "does not start as"),
    ]);
}

#[test]
fn unclear_zips_are_refused() {
    refuses(&[
        ("zipped('a', 'b', 'a')", "a: the name comes twice"),
        ("zipped('a', '../b')", "`..`"),
        ("flip(ZIP, 30)", "a: its local and central records differ"),
        ("flip(ZIP, 22)", "records differ"),
        ("flip(ZIP, 31)", "CRC"),
        ("flip(ZIP, 6, 38 + 8)", "encrypted"),
        ("ZIP[:38] + ZIP", "data before or between"),
        ("ZIP[:38] * 2 + ZIP[38:-6] + struct.pack('<IH', 76, 0)", "data before or between"),
        ("ZIP + b'more'", "data follows"),
        ("ZIP + bytes(2**16)", "data follows"),
        ("zipped('a', 'bc').replace(b'bc', 'é'.encode())", "unpack it and check the directory"),
        ("zipped('a', 'é', system=0)", "encoding of the name"),
        ("zipped('a', 'a;1')", "version number"),
        ("flip(ZIP, 38 + 34)", "another disk"),
        ("ZIP[:44] + bytes([63]) + ZIP[45:]", "later version"),
        ("ZIP[:45] + bytes([2]) + ZIP[46:]", "VMS"),
        ("ZIP[:-1]", "cut off"),
        ("zipped('a', extra=struct.pack('<HHBI', 0x7075, 6, 1, zlib.crc32(b'a')) + b'b')", "another name"),
        ("zipped('a', 'b/')", "its type"),
    ]);
}
