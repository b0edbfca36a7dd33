# shellcheck shell=bash
# What the benchmark scripts share. It builds brwsum in $project, and goes to $data.
: "${project:?}" "${data:?}"

(cd "$project" && cargo build --release --locked --quiet)
PATH=${CARGO_TARGET_DIR:-$project/target}/release:$PATH
mkdir -p "$data"
cd "$data" || exit
[ -e key ] || brwsum keygen key
export BRWSUM_KEY_FILE=$PWD/key

# make_tree NAME FOLDERS FILES MEDIAN SIGMA: FILES in each folder, with log-normal sizes.
make_tree() {
    [ -e "$1.brwsum" ] && return
    seq -f "$1/folder-%03g" "$2" | xargs mkdir -p
    head -c 3000000 /dev/urandom | base64 -w0 | awk -v top="$1" -v folders="$2" -v files="$3" -v median="$4" -v sigma="$5" '{
        srand(1)
        for (n = 0; n < folders * files; n++) {
            size = median * exp(sigma * sqrt(-2 * log(1 - rand())) * cos(6.283185 * rand()))
            name = sprintf("%s/folder-%03d/file-%07d.dat", top, n / files + 1, n)
            printf "%s", substr($0, 1 + n % 9973, size) >name
            close(name)
        }
    }'
    sync
    brwsum tag "$1" -q -o "$1.brwsum"
}

# make_file NAME PIECE MIB. It is written anew, since the page cache keeps the shape of the writes.
make_file() {
    rm -f "$1"
    head -c "$3M" /dev/urandom | dd of="$1" bs="$2" iflag=fullblock conv=fsync status=none
    sleep 3 # brwsum reads a file twice if it has only just changed.
}
