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

# race WORK ROUNDS PREPARE COMMAND...: prints each command's median, least and greatest time, and its
# median as a multiple of the first one's. A virtual disk is slower once its burst allowance is used up,
# so each round has its own order.
race() {
    local work=$1 rounds=${ROUNDS:-$2} prepare=$3 commands=("${@:4}") index start
    for _ in $(seq "$rounds"); do
        for index in $(shuf -e "${!commands[@]}"); do
            eval "$prepare" >/dev/null 2>&1
            start=$EPOCHREALTIME
            eval "${commands[index]}" >/dev/null 2>last.txt || { cat last.txt >&2 && exit 1; }
            printf '%s\t%s\t%s\n' "$index" $((${EPOCHREALTIME/[.,]/} - ${start/[.,]/})) "${commands[index]}"
        done
    done | sort -k1,1n -k2,2n | awk -F'\t' -v work="$work" -v rounds="$rounds" '
        { times[++seen] = $2 / 1000 }
        seen == rounds {
            median = times[int((rounds + 1) / 2)]
            if (!first) first = median
            printf "%s\t%8.1f ms (%.0f to %.0f)\t%.2f x\t%s\n", work, median, times[1], times[rounds], median / first, $3
            seen = 0
        }'
}
