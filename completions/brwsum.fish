# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_brwsum_global_optspecs
    string join \n progress= color= h/help V/version
end

function __fish_brwsum_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_brwsum_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_brwsum_using_subcommand
    set -l cmd (__fish_brwsum_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c brwsum -n "__fish_brwsum_needs_command" -l progress -d 'Show a progress bar: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_needs_command" -l color -d 'Colour the verdicts: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_needs_command" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c brwsum -n "__fish_brwsum_needs_command" -s V -l version -d 'Print version'
complete -c brwsum -n "__fish_brwsum_needs_command" -f -a "keygen" -d 'Write a new key'
complete -c brwsum -n "__fish_brwsum_needs_command" -f -a "init" -d 'Tag a directory, and keep the manifest in it'
complete -c brwsum -n "__fish_brwsum_needs_command" -f -a "tag" -d 'Tag files and whole trees, and write their manifest'
complete -c brwsum -n "__fish_brwsum_needs_command" -f -a "verify" -d 'Check files against a manifest'
complete -c brwsum -n "__fish_brwsum_needs_command" -f -a "update" -d 'Record added, moved or changed files in a manifest'
complete -c brwsum -n "__fish_brwsum_needs_command" -f -a "diff" -d 'Compare two manifests, without their files'
complete -c brwsum -n "__fish_brwsum_needs_command" -f -a "scrub" -d 'Check files from the disk itself, the longest unchecked first'
complete -c brwsum -n "__fish_brwsum_needs_command" -f -a "protect" -d 'Write parity, so that repair needs no copy'
complete -c brwsum -n "__fish_brwsum_needs_command" -f -a "repair" -d 'Restore damaged files, even without a good copy'
complete -c brwsum -n "__fish_brwsum_needs_command" -f -a "cat" -d 'Print a recorded file, but only once all of it has verified'
complete -c brwsum -n "__fish_brwsum_needs_command" -f -a "copy" -d 'Copy a directory, and read each copy back'
complete -c brwsum -n "__fish_brwsum_needs_command" -f -a "show" -d 'Print a manifest\'s header and totals, without a key'
complete -c brwsum -n "__fish_brwsum_needs_command" -f -a "retag" -d 'Check the files, and tag them under a new key or salt'
complete -c brwsum -n "__fish_brwsum_needs_command" -f -a "merge" -d 'Join the parts from tag --shard, or the results of verify --shard'
complete -c brwsum -n "__fish_brwsum_needs_command" -f -a "algorithms" -d 'List the hash functions, with their bounds and kernels'
complete -c brwsum -n "__fish_brwsum_needs_command" -f -a "bench" -d 'Measure algorithms and kernels on this machine'
complete -c brwsum -n "__fish_brwsum_needs_command" -f -a "generate" -d 'Print a man page or shell completions'
complete -c brwsum -n "__fish_brwsum_needs_command" -f -a "digest" -d 'Print plain hashes, as b3sum does; they authenticate nothing'
complete -c brwsum -n "__fish_brwsum_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c brwsum -n "__fish_brwsum_using_subcommand keygen" -l progress -d 'Show a progress bar: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand keygen" -l color -d 'Colour the verdicts: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand keygen" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -s k -l key-file -d 'Use this key, not the default key' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l passphrase-file -d 'Use the passphrase on FILE\'s first line' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l sign -d 'Sign with this SSH key, in place of a secret' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l label -d 'Record what the manifest is for' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l serial -d 'Record this serial, which each change raises' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l exclude-from -d 'Read more patterns for --exclude from FILE' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l metadata -d 'Also record: mode, owner, mtime, ... or all' -r -f -a "mode\t''
owner\t''
mtime\t''
caps\t''
acl\t''
xattr\t''
links\t''
device\t''
written\t''
setid\t''
all\t''
none\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l against -d 'Check files against a list such as SHA256SUMS' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l against-hash -d 'The hash of the lists, such as blake3' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l against-encoding -d 'The code page of the lists, such as cp850' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l against-signer -d 'LIST must be a manifest signed by this key' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l sums -d 'Also write checksums, as in sha256:SHA256SUMS' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l parity -d 'Also write parity for repair, such as 5%' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -s a -l algorithm -d 'The hash function; see `brwsum algorithms`' -r -f -a "1-decbrwhash1305\t''
2-decbrwhash1305\t''
4-decbrwhash1305\t''
8-decbrwhash1305\t''
16-decbrwhash1305\t''
1-decbrwhash1271\t''
2-decbrwhash1271\t''
4-decbrwhash1271\t''
8-decbrwhash1271\t''
16-decbrwhash1271\t''
2-hash1271\t''
3-hash1271\t''
4-hash1271\t''
5-hash1271\t''
2-hash1305\t''
3-hash1305\t''
4-hash1305\t''
5-hash1305\t''
2-2lhash1271\t''
3-2lhash1271\t''
4-2lhash1271\t''
5-2lhash1271\t''
2-2lhash1305\t''
3-2lhash1305\t''
4-2lhash1305\t''
5-2lhash1305\t''
brwhash1271\t''
2-brwhash1271\t''
3-brwhash1271\t''
4-brwhash1271\t''
5-brwhash1271\t''
brwhash1305\t''
2-brwhash1305\t''
3-brwhash1305\t''
4-brwhash1305\t''
5-brwhash1305\t''
polyhash1305\t''
polyhash1271\t''
clhash\t''
1-auth256\t''
8-auth256\t''
256-auth256\t''
blake3\t''
dm-rijndael256\t''
abreast-dm-aes256\t''
hirose-aes256\t''
mdc2-aes128\t''
mjh-aes128\t''
mjh-double-aes256\t''
knudsen-preneel-aes256\t''
peyrin1-aes128\t''
peyrin2-aes256\t''
qpb-aes256\t''
lp231-rijndael256\t''
lp362-aes128\t''
shrimpton-stam-rijndael256\t''
lane-rijndael256\t''
luffa-rijndael256\t''
decbrwhash\t''
hash\t''
2lhash\t''
brwhash\t''
polyhash\t''
auth256\t''
block-cipher\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l prime -d 'The prime of a family: 1271 or 1305' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l param -d 'The parameter of a family' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l kdf -d 'Stretch a passphrase: argon2id or blake3' -r -f -a "argon2id\t''
blake3\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l kdf-memory -d 'Memory for Argon2id [default: 65536]' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l kdf-passes -d 'Passes of Argon2id, 1 to 16 [default: 3]' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l kdf-lanes -d 'Lanes of Argon2id, 1 to 16 [default: 4]' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l like -d 'Tag like this manifest, so that diff can compare' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l salt -d 'Use this salt, for a reproducible manifest' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -s j -l threads -d 'Use at most N threads; 1 reads in manifest order' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l limit-rate -d 'Read at most RATE bytes a second, such as 50M' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l kernel -d 'Use no instructions above this level' -r -f -a "auto\t''
portable\t''
scalar\t''
avx2\t''
hybrid\t''
avx512f\t''
avx512\t''
neon\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l exclude -d 'Leave out what matches this glob; repeatable' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l signer -d 'Require a signature by a public key in FILE' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l progress -d 'Show a progress bar: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l color -d 'Colour the verdicts: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l gitignore -d 'Leave out .git, and what .gitignore ignores'
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l ignore-missing -d 'Skip files that LIST has and the tree lacks'
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l allow-empty -d 'Write the manifest even if it covers no file'
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l follow-links -d 'Follow symbolic links in directories'
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l one-file-system -d 'Do not enter other file systems'
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l no-mmap -d 'Read large files instead of mapping them'
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -s q -l quiet -d 'Print no summary'
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l json -d 'Print JSON Lines'
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -l no-cache -d 'Read from the disk itself, not from the cache'
complete -c brwsum -n "__fish_brwsum_using_subcommand init" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l archive -d 'Tag the members of this tar or zip' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -s k -l key-file -d 'Use this key, not the default key' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l passphrase-file -d 'Use the passphrase on FILE\'s first line' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l sign -d 'Sign with this SSH key, in place of a secret' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l label -d 'Record what the manifest is for' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l serial -d 'Record this serial, which each change raises' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l exclude-from -d 'Read more patterns for --exclude from FILE' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l metadata -d 'Also record: mode, owner, mtime, ... or all' -r -f -a "mode\t''
owner\t''
mtime\t''
caps\t''
acl\t''
xattr\t''
links\t''
device\t''
written\t''
setid\t''
all\t''
none\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l against -d 'Check files against a list such as SHA256SUMS' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l against-hash -d 'The hash of the lists, such as blake3' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l against-encoding -d 'The code page of the lists, such as cp850' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l against-signer -d 'LIST must be a manifest signed by this key' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l sums -d 'Also write checksums, as in sha256:SHA256SUMS' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l parity -d 'Also write parity for repair, such as 5%' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -s a -l algorithm -d 'The hash function; see `brwsum algorithms`' -r -f -a "1-decbrwhash1305\t''
2-decbrwhash1305\t''
4-decbrwhash1305\t''
8-decbrwhash1305\t''
16-decbrwhash1305\t''
1-decbrwhash1271\t''
2-decbrwhash1271\t''
4-decbrwhash1271\t''
8-decbrwhash1271\t''
16-decbrwhash1271\t''
2-hash1271\t''
3-hash1271\t''
4-hash1271\t''
5-hash1271\t''
2-hash1305\t''
3-hash1305\t''
4-hash1305\t''
5-hash1305\t''
2-2lhash1271\t''
3-2lhash1271\t''
4-2lhash1271\t''
5-2lhash1271\t''
2-2lhash1305\t''
3-2lhash1305\t''
4-2lhash1305\t''
5-2lhash1305\t''
brwhash1271\t''
2-brwhash1271\t''
3-brwhash1271\t''
4-brwhash1271\t''
5-brwhash1271\t''
brwhash1305\t''
2-brwhash1305\t''
3-brwhash1305\t''
4-brwhash1305\t''
5-brwhash1305\t''
polyhash1305\t''
polyhash1271\t''
clhash\t''
1-auth256\t''
8-auth256\t''
256-auth256\t''
blake3\t''
dm-rijndael256\t''
abreast-dm-aes256\t''
hirose-aes256\t''
mdc2-aes128\t''
mjh-aes128\t''
mjh-double-aes256\t''
knudsen-preneel-aes256\t''
peyrin1-aes128\t''
peyrin2-aes256\t''
qpb-aes256\t''
lp231-rijndael256\t''
lp362-aes128\t''
shrimpton-stam-rijndael256\t''
lane-rijndael256\t''
luffa-rijndael256\t''
decbrwhash\t''
hash\t''
2lhash\t''
brwhash\t''
polyhash\t''
auth256\t''
block-cipher\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l prime -d 'The prime of a family: 1271 or 1305' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l param -d 'The parameter of a family' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l kdf -d 'Stretch a passphrase: argon2id or blake3' -r -f -a "argon2id\t''
blake3\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l kdf-memory -d 'Memory for Argon2id [default: 65536]' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l kdf-passes -d 'Passes of Argon2id, 1 to 16 [default: 3]' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l kdf-lanes -d 'Lanes of Argon2id, 1 to 16 [default: 4]' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l like -d 'Tag like this manifest, so that diff can compare' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l salt -d 'Use this salt, for a reproducible manifest' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -s j -l threads -d 'Use at most N threads; 1 reads in manifest order' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l limit-rate -d 'Read at most RATE bytes a second, such as 50M' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l kernel -d 'Use no instructions above this level' -r -f -a "auto\t''
portable\t''
scalar\t''
avx2\t''
hybrid\t''
avx512f\t''
avx512\t''
neon\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l exclude -d 'Leave out what matches this glob; repeatable' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l signer -d 'Require a signature by a public key in FILE' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -s C -l directory -d 'Look for the files in DIR' -r -f -a "(__fish_complete_directories)"
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l files-from -d 'Read more PATHs from FILE, one on each line' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l stdin-name -d 'Tag standard input as NAME [default: stdin]' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l shard -d 'Read only share K of N, for merge to join' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -s o -l output -d 'Write the manifest here, not to standard output' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l progress -d 'Show a progress bar: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l color -d 'Colour the verdicts: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l resume -d 'Keep a journal, to carry on if interrupted'
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l gitignore -d 'Leave out .git, and what .gitignore ignores'
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l ignore-missing -d 'Skip files that LIST has and the tree lacks'
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l allow-empty -d 'Write the manifest even if it covers no file'
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l follow-links -d 'Follow symbolic links in directories'
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l one-file-system -d 'Do not enter other file systems'
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l no-mmap -d 'Read large files instead of mapping them'
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -s q -l quiet -d 'Print no summary'
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l no-cache -d 'Read from the disk itself, not from the cache'
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -s 0 -l null -d 'Listed paths end in a zero byte (find -print0)'
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l force -d 'Replace FILE if it is empty or a manifest'
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -l json -d 'Print JSON Lines; needs -o'
complete -c brwsum -n "__fish_brwsum_using_subcommand tag" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l archive -d 'Check the members of this tar or zip' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l against-hash -d 'The hash of the lists, such as blake3' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l against-encoding -d 'The code page of the lists, such as cp850' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l stdin-name -d 'Check standard input as the entry NAME' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l allow-growth -d 'Let matching files grow, as logs do' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l shard -d 'Check only share K of N, counting from 1' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l sums -d 'Also write checksums, as in sha256:SHA256SUMS' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l only -d 'Take only what matches this glob; repeatable' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l files-from -d 'Read more PATHs from FILE, one on each line' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l label -d 'Fail unless the manifest\'s label is TEXT' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l expect-seal -d 'Fail unless the manifest\'s seal is HEX' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l min-serial -d 'Fail unless the manifest\'s serial is at least N' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -s k -l key-file -d 'Use this key, not the default key' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l passphrase-file -d 'Use the passphrase on FILE\'s first line' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l signer -d 'Require a signature by a public key in FILE' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -s C -l directory -d 'Look for the files in DIR' -r -f -a "(__fish_complete_directories)"
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l map -d 'Look at NEW for what is recorded under OLD' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l mtime-window -d 'Treat mtimes within SECONDS as equal' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -s j -l threads -d 'Use at most N threads; 1 reads in manifest order' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l limit-rate -d 'Read at most RATE bytes a second, such as 50M' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l kernel -d 'Use no instructions above this level' -r -f -a "auto\t''
portable\t''
scalar\t''
avx2\t''
hybrid\t''
avx512f\t''
avx512\t''
neon\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l exclude -d 'Ignore added paths that match; repeatable' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l exclude-from -d 'Read more patterns for --exclude from FILE' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l against -d 'Check against SHA256SUMS or the like; no key' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l against-signer -d 'LIST must be a manifest signed by this key' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l progress -d 'Show a progress bar: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l color -d 'Colour the verdicts: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l list -d 'Print only the paths that differ'
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l no-content -d 'Check names, kinds, sizes and metadata only'
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l salvage -d 'Check what is left of a damaged manifest'
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l force -d 'Replace the FILE of --sums'
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -s 0 -l null -d 'Listed paths end in a zero byte (find -print0)'
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l no-cache -d 'Read from the disk itself, not from the cache'
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l no-mmap -d 'Read large files instead of mapping them'
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -s q -l quiet -d 'Print no summary'
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l json -d 'Print JSON Lines'
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l explain -d 'Say which size or metadata differs'
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l no-explain -d 'Do not say that, even on a terminal'
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -s v -l verbose -d 'Also print a line for each intact path'
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l ignore-missing -d 'Do not report or fail on missing paths'
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l ignore-added -d 'Do not report or fail on added paths'
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l ignore-metadata -d 'Do not report or fail on changed metadata'
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -l status -d 'Print nothing, and only set the exit status'
complete -c brwsum -n "__fish_brwsum_using_subcommand verify" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l accept -d 'What to record, such as changed,missing or all' -r -f -a "added\t''
moved\t''
metadata\t''
changed\t''
missing\t''
all\t''
corrupt\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l exclude-from -d 'Read more patterns for --exclude from FILE' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l set-label -d 'Change the label; an empty TEXT removes it' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l serial -d 'Give the manifest this serial' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l allow-growth -d 'Accept that matching files grew, as logs do' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l against-hash -d 'The hash of the lists, such as blake3' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l against-encoding -d 'The code page of the lists, such as cp850' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l against-signer -d 'LIST must be a manifest signed by this key' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l parity-dir -d 'The parity is in DIR, such as on another disk' -r -f -a "(__fish_complete_directories)"
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l sign -d 'Sign with this SSH key, in place of a secret' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l only -d 'Take only what matches this glob; repeatable' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l files-from -d 'Read more PATHs from FILE, one on each line' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l label -d 'Fail unless the manifest\'s label is TEXT' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l expect-seal -d 'Fail unless the manifest\'s seal is HEX' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l min-serial -d 'Fail unless the manifest\'s serial is at least N' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -s k -l key-file -d 'Use this key, not the default key' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l passphrase-file -d 'Use the passphrase on FILE\'s first line' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l signer -d 'Require a signature by a public key in FILE' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -s C -l directory -d 'Look for the files in DIR' -r -f -a "(__fish_complete_directories)"
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l map -d 'Look at NEW for what is recorded under OLD' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l mtime-window -d 'Treat mtimes within SECONDS as equal' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -s j -l threads -d 'Use at most N threads; 1 reads in manifest order' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l limit-rate -d 'Read at most RATE bytes a second, such as 50M' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l kernel -d 'Use no instructions above this level' -r -f -a "auto\t''
portable\t''
scalar\t''
avx2\t''
hybrid\t''
avx512f\t''
avx512\t''
neon\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l exclude -d 'Drop what matches this glob, and keep it out' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l against -d 'Accept only content that fits these checksums' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l progress -d 'Show a progress bar: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l color -d 'Colour the verdicts: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l no-recursion -d 'Take each PATH alone, without what is in it'
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l trust-mtime -d 'Skip files whose size and mtime are unchanged'
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l allow-empty -d 'Write the manifest even if it covers no file'
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -s n -l dry-run -d 'Report what would be done, and write nothing'
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l ignore-missing -d 'Skip files that LIST has and the tree lacks'
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -s 0 -l null -d 'Listed paths end in a zero byte (find -print0)'
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l no-cache -d 'Read from the disk itself, not from the cache'
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l no-mmap -d 'Read large files instead of mapping them'
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -s q -l quiet -d 'Print no summary'
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l json -d 'Print JSON Lines'
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l explain -d 'Say which size or metadata differs'
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -l no-explain -d 'Do not say that, even on a terminal'
complete -c brwsum -n "__fish_brwsum_using_subcommand update" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c brwsum -n "__fish_brwsum_using_subcommand diff" -s k -l key-file -d 'Use this key, not the default key' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand diff" -l passphrase-file -d 'Use the passphrase on FILE\'s first line' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand diff" -l signer -d 'Require a signature by a public key in FILE' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand diff" -l mtime-window -d 'Treat mtimes within SECONDS as equal' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand diff" -l exclude -d 'Ignore added paths that match; repeatable' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand diff" -l exclude-from -d 'Read more patterns for --exclude from FILE' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand diff" -l progress -d 'Show a progress bar: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand diff" -l color -d 'Colour the verdicts: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand diff" -l ignore-missing -d 'Do not report or fail on missing paths'
complete -c brwsum -n "__fish_brwsum_using_subcommand diff" -l ignore-added -d 'Do not report or fail on added paths'
complete -c brwsum -n "__fish_brwsum_using_subcommand diff" -l ignore-metadata -d 'Do not report or fail on changed metadata'
complete -c brwsum -n "__fish_brwsum_using_subcommand diff" -s q -l quiet -d 'Print no summary'
complete -c brwsum -n "__fish_brwsum_using_subcommand diff" -l json -d 'Print JSON Lines'
complete -c brwsum -n "__fish_brwsum_using_subcommand diff" -l explain -d 'Say which size or metadata differs'
complete -c brwsum -n "__fish_brwsum_using_subcommand diff" -l no-explain -d 'Do not say that, even on a terminal'
complete -c brwsum -n "__fish_brwsum_using_subcommand diff" -l status -d 'Print nothing, and only set the exit status'
complete -c brwsum -n "__fish_brwsum_using_subcommand diff" -s v -l verbose -d 'Also print a line for each equal path'
complete -c brwsum -n "__fish_brwsum_using_subcommand diff" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l state -d 'Keep the history of checks in this file' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l for -d 'Start no further file after TIME, such as 2h' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l max-bytes -d 'Read at most about SIZE, such as 500G' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l parity-dir -d 'The parity is in DIR, such as on another disk' -r -f -a "(__fish_complete_directories)"
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l only -d 'Take only what matches this glob; repeatable' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l files-from -d 'Read more PATHs from FILE, one on each line' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l label -d 'Fail unless the manifest\'s label is TEXT' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l expect-seal -d 'Fail unless the manifest\'s seal is HEX' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l min-serial -d 'Fail unless the manifest\'s serial is at least N' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -s k -l key-file -d 'Use this key, not the default key' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l passphrase-file -d 'Use the passphrase on FILE\'s first line' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l signer -d 'Require a signature by a public key in FILE' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -s C -l directory -d 'Look for the files in DIR' -r -f -a "(__fish_complete_directories)"
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l map -d 'Look at NEW for what is recorded under OLD' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l mtime-window -d 'Treat mtimes within SECONDS as equal' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -s j -l threads -d 'Use at most N threads; 1 reads in manifest order' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l limit-rate -d 'Read at most RATE bytes a second, such as 50M' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l kernel -d 'Use no instructions above this level' -r -f -a "auto\t''
portable\t''
scalar\t''
avx2\t''
hybrid\t''
avx512f\t''
avx512\t''
neon\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l exclude -d 'Ignore added paths that match; repeatable' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l exclude-from -d 'Read more patterns for --exclude from FILE' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l progress -d 'Show a progress bar: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l color -d 'Colour the verdicts: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l report -d 'Only say what is damaged or not yet checked'
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -s 0 -l null -d 'Listed paths end in a zero byte (find -print0)'
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l no-cache -d 'Read from the disk itself, not from the cache'
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l no-mmap -d 'Read large files instead of mapping them'
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -s q -l quiet -d 'Print no summary'
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l json -d 'Print JSON Lines'
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l explain -d 'Say which size or metadata differs'
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l no-explain -d 'Do not say that, even on a terminal'
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -s v -l verbose -d 'Also print a line for each intact path'
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l ignore-missing -d 'Do not report or fail on missing paths'
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l ignore-added -d 'Do not report or fail on added paths'
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -l ignore-metadata -d 'Do not report or fail on changed metadata'
complete -c brwsum -n "__fish_brwsum_using_subcommand scrub" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c brwsum -n "__fish_brwsum_using_subcommand protect" -l parity -d 'Write this much parity, such as 5%' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand protect" -l parity-dir -d 'The parity is in DIR, such as on another disk' -r -f -a "(__fish_complete_directories)"
complete -c brwsum -n "__fish_brwsum_using_subcommand protect" -l label -d 'Fail unless the manifest\'s label is TEXT' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand protect" -l expect-seal -d 'Fail unless the manifest\'s seal is HEX' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand protect" -l min-serial -d 'Fail unless the manifest\'s serial is at least N' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand protect" -s k -l key-file -d 'Use this key, not the default key' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand protect" -l passphrase-file -d 'Use the passphrase on FILE\'s first line' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand protect" -l signer -d 'Require a signature by a public key in FILE' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand protect" -s C -l directory -d 'Look for the files in DIR' -r -f -a "(__fish_complete_directories)"
complete -c brwsum -n "__fish_brwsum_using_subcommand protect" -l map -d 'Look at NEW for what is recorded under OLD' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand protect" -l mtime-window -d 'Treat mtimes within SECONDS as equal' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand protect" -s j -l threads -d 'Use at most N threads; 1 reads in manifest order' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand protect" -l limit-rate -d 'Read at most RATE bytes a second, such as 50M' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand protect" -l kernel -d 'Use no instructions above this level' -r -f -a "auto\t''
portable\t''
scalar\t''
avx2\t''
hybrid\t''
avx512f\t''
avx512\t''
neon\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand protect" -l progress -d 'Show a progress bar: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand protect" -l color -d 'Colour the verdicts: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand protect" -l remove -d 'Remove all parity'
complete -c brwsum -n "__fish_brwsum_using_subcommand protect" -l no-cache -d 'Read from the disk itself, not from the cache'
complete -c brwsum -n "__fish_brwsum_using_subcommand protect" -l no-mmap -d 'Read large files instead of mapping them'
complete -c brwsum -n "__fish_brwsum_using_subcommand protect" -s q -l quiet -d 'Print no summary'
complete -c brwsum -n "__fish_brwsum_using_subcommand protect" -l json -d 'Print JSON Lines'
complete -c brwsum -n "__fish_brwsum_using_subcommand protect" -l explain -d 'Say which size or metadata differs'
complete -c brwsum -n "__fish_brwsum_using_subcommand protect" -l no-explain -d 'Do not say that, even on a terminal'
complete -c brwsum -n "__fish_brwsum_using_subcommand protect" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -l from -d 'Take intact bytes from this copy; repeatable' -r -f -a "(__fish_complete_directories)"
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -l restore -d 'Also undo: missing, changed, metadata or all' -r -f -a "corrupt\t''
unreadable\t''
missing\t''
changed\t''
metadata\t''
all\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -l backup-dir -d 'Keep replaced files in DIR' -r -f -a "(__fish_complete_directories)"
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -l parity-dir -d 'The parity is in DIR, such as on another disk' -r -f -a "(__fish_complete_directories)"
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -l only -d 'Take only what matches this glob; repeatable' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -l files-from -d 'Read more PATHs from FILE, one on each line' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -l label -d 'Fail unless the manifest\'s label is TEXT' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -l expect-seal -d 'Fail unless the manifest\'s seal is HEX' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -l min-serial -d 'Fail unless the manifest\'s serial is at least N' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -s k -l key-file -d 'Use this key, not the default key' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -l passphrase-file -d 'Use the passphrase on FILE\'s first line' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -l signer -d 'Require a signature by a public key in FILE' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -s C -l directory -d 'Look for the files in DIR' -r -f -a "(__fish_complete_directories)"
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -l map -d 'Look at NEW for what is recorded under OLD' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -l mtime-window -d 'Treat mtimes within SECONDS as equal' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -s j -l threads -d 'Use at most N threads; 1 reads in manifest order' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -l limit-rate -d 'Read at most RATE bytes a second, such as 50M' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -l kernel -d 'Use no instructions above this level' -r -f -a "auto\t''
portable\t''
scalar\t''
avx2\t''
hybrid\t''
avx512f\t''
avx512\t''
neon\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -l progress -d 'Show a progress bar: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -l color -d 'Colour the verdicts: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -l no-backup -d 'Keep no replaced files'
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -l no-search -d 'Take only copies that fit as a whole'
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -s n -l dry-run -d 'Report what would be done, and write nothing'
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -s 0 -l null -d 'Listed paths end in a zero byte (find -print0)'
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -l no-cache -d 'Read from the disk itself, not from the cache'
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -l no-mmap -d 'Read large files instead of mapping them'
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -s q -l quiet -d 'Print no summary'
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -l json -d 'Print JSON Lines'
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -l explain -d 'Say which size or metadata differs'
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -l no-explain -d 'Do not say that, even on a terminal'
complete -c brwsum -n "__fish_brwsum_using_subcommand repair" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c brwsum -n "__fish_brwsum_using_subcommand cat" -l label -d 'Fail unless the manifest\'s label is TEXT' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand cat" -l expect-seal -d 'Fail unless the manifest\'s seal is HEX' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand cat" -l min-serial -d 'Fail unless the manifest\'s serial is at least N' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand cat" -s k -l key-file -d 'Use this key, not the default key' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand cat" -l passphrase-file -d 'Use the passphrase on FILE\'s first line' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand cat" -l signer -d 'Require a signature by a public key in FILE' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand cat" -s C -l directory -d 'Look for the files in DIR' -r -f -a "(__fish_complete_directories)"
complete -c brwsum -n "__fish_brwsum_using_subcommand cat" -l map -d 'Look at NEW for what is recorded under OLD' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand cat" -s j -l threads -d 'Use at most N threads; 1 reads in manifest order' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand cat" -l limit-rate -d 'Read at most RATE bytes a second, such as 50M' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand cat" -l kernel -d 'Use no instructions above this level' -r -f -a "auto\t''
portable\t''
scalar\t''
avx2\t''
hybrid\t''
avx512f\t''
avx512\t''
neon\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand cat" -l mtime-window -d 'Treat mtimes within SECONDS as equal' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand cat" -l progress -d 'Show a progress bar: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand cat" -l color -d 'Colour the verdicts: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand cat" -l no-cache -d 'Read from the disk itself, not from the cache'
complete -c brwsum -n "__fish_brwsum_using_subcommand cat" -l no-mmap -d 'Read large files instead of mapping them'
complete -c brwsum -n "__fish_brwsum_using_subcommand cat" -s q -l quiet -d 'Print no summary'
complete -c brwsum -n "__fish_brwsum_using_subcommand cat" -l explain -d 'Say which size or metadata differs'
complete -c brwsum -n "__fish_brwsum_using_subcommand cat" -l no-explain -d 'Do not say that, even on a terminal'
complete -c brwsum -n "__fish_brwsum_using_subcommand cat" -l json -d 'Print JSON Lines'
complete -c brwsum -n "__fish_brwsum_using_subcommand cat" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c brwsum -n "__fish_brwsum_using_subcommand copy" -l exclude -d 'Leave out what matches this glob; repeatable' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand copy" -s k -l key-file -d 'Use this key, not the default key' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand copy" -l passphrase-file -d 'Use the passphrase on FILE\'s first line' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand copy" -l signer -d 'Require a signature by a public key in FILE' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand copy" -l sign -d 'Sign with this SSH key, in place of a secret' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand copy" -s j -l threads -d 'Use at most N threads; 1 reads in manifest order' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand copy" -l limit-rate -d 'Read at most RATE bytes a second, such as 50M' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand copy" -l kernel -d 'Use no instructions above this level' -r -f -a "auto\t''
portable\t''
scalar\t''
avx2\t''
hybrid\t''
avx512f\t''
avx512\t''
neon\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand copy" -l progress -d 'Show a progress bar: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand copy" -l color -d 'Colour the verdicts: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand copy" -s n -l dry-run -d 'Count what would be copied, and write nothing'
complete -c brwsum -n "__fish_brwsum_using_subcommand copy" -l read-once -d 'Read SOURCE once, even without a manifest'
complete -c brwsum -n "__fish_brwsum_using_subcommand copy" -l no-mmap -d 'Read large files instead of mapping them'
complete -c brwsum -n "__fish_brwsum_using_subcommand copy" -s q -l quiet -d 'Print no summary'
complete -c brwsum -n "__fish_brwsum_using_subcommand copy" -l json -d 'Print JSON Lines'
complete -c brwsum -n "__fish_brwsum_using_subcommand copy" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c brwsum -n "__fish_brwsum_using_subcommand show" -l progress -d 'Show a progress bar: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand show" -l color -d 'Colour the verdicts: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand show" -l json -d 'Print JSON Lines'
complete -c brwsum -n "__fish_brwsum_using_subcommand show" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l new-key-file -d 'Change to this key' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l new-passphrase-file -d 'Change to the passphrase in FILE' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l sign -d 'Sign the new manifest with this SSH key' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l metadata -d 'Also record: mode, owner, mtime, ... or all' -r -f -a "mode\t''
owner\t''
mtime\t''
caps\t''
acl\t''
xattr\t''
links\t''
device\t''
written\t''
setid\t''
all\t''
none\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l serial -d 'Give the new manifest this serial' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -s a -l algorithm -d 'The hash function; see `brwsum algorithms`' -r -f -a "1-decbrwhash1305\t''
2-decbrwhash1305\t''
4-decbrwhash1305\t''
8-decbrwhash1305\t''
16-decbrwhash1305\t''
1-decbrwhash1271\t''
2-decbrwhash1271\t''
4-decbrwhash1271\t''
8-decbrwhash1271\t''
16-decbrwhash1271\t''
2-hash1271\t''
3-hash1271\t''
4-hash1271\t''
5-hash1271\t''
2-hash1305\t''
3-hash1305\t''
4-hash1305\t''
5-hash1305\t''
2-2lhash1271\t''
3-2lhash1271\t''
4-2lhash1271\t''
5-2lhash1271\t''
2-2lhash1305\t''
3-2lhash1305\t''
4-2lhash1305\t''
5-2lhash1305\t''
brwhash1271\t''
2-brwhash1271\t''
3-brwhash1271\t''
4-brwhash1271\t''
5-brwhash1271\t''
brwhash1305\t''
2-brwhash1305\t''
3-brwhash1305\t''
4-brwhash1305\t''
5-brwhash1305\t''
polyhash1305\t''
polyhash1271\t''
clhash\t''
1-auth256\t''
8-auth256\t''
256-auth256\t''
blake3\t''
dm-rijndael256\t''
abreast-dm-aes256\t''
hirose-aes256\t''
mdc2-aes128\t''
mjh-aes128\t''
mjh-double-aes256\t''
knudsen-preneel-aes256\t''
peyrin1-aes128\t''
peyrin2-aes256\t''
qpb-aes256\t''
lp231-rijndael256\t''
lp362-aes128\t''
shrimpton-stam-rijndael256\t''
lane-rijndael256\t''
luffa-rijndael256\t''
decbrwhash\t''
hash\t''
2lhash\t''
brwhash\t''
polyhash\t''
auth256\t''
block-cipher\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l prime -d 'The prime of a family: 1271 or 1305' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l param -d 'The parameter of a family' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l kdf -d 'Stretch a passphrase: argon2id or blake3' -r -f -a "argon2id\t''
blake3\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l kdf-memory -d 'Memory for Argon2id [default: 65536]' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l kdf-passes -d 'Passes of Argon2id, 1 to 16 [default: 3]' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l kdf-lanes -d 'Lanes of Argon2id, 1 to 16 [default: 4]' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l label -d 'Fail unless the manifest\'s label is TEXT' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l expect-seal -d 'Fail unless the manifest\'s seal is HEX' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l min-serial -d 'Fail unless the manifest\'s serial is at least N' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -s k -l key-file -d 'Use this key, not the default key' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l passphrase-file -d 'Use the passphrase on FILE\'s first line' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l signer -d 'Require a signature by a public key in FILE' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -s C -l directory -d 'Look for the files in DIR' -r -f -a "(__fish_complete_directories)"
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l map -d 'Look at NEW for what is recorded under OLD' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l mtime-window -d 'Treat mtimes within SECONDS as equal' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -s j -l threads -d 'Use at most N threads; 1 reads in manifest order' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l limit-rate -d 'Read at most RATE bytes a second, such as 50M' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l kernel -d 'Use no instructions above this level' -r -f -a "auto\t''
portable\t''
scalar\t''
avx2\t''
hybrid\t''
avx512f\t''
avx512\t''
neon\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -s o -l output -d 'Write the new manifest here' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l progress -d 'Show a progress bar: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l color -d 'Colour the verdicts: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l resume -d 'Keep a journal, to carry on if interrupted'
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l new-passphrase -d 'Change to a passphrase, and ask for it'
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l no-cache -d 'Read from the disk itself, not from the cache'
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l no-mmap -d 'Read large files instead of mapping them'
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -s q -l quiet -d 'Print no summary'
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l json -d 'Print JSON Lines'
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l explain -d 'Say which size or metadata differs'
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l no-explain -d 'Do not say that, even on a terminal'
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -l force -d 'Replace FILE if it is empty or a manifest'
complete -c brwsum -n "__fish_brwsum_using_subcommand retag" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c brwsum -n "__fish_brwsum_using_subcommand merge" -s k -l key-file -d 'Use this key, not the default key' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand merge" -l passphrase-file -d 'Use the passphrase on FILE\'s first line' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand merge" -l signer -d 'Require a signature by a public key in FILE' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand merge" -l sign -d 'Sign with this SSH key, in place of a secret' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand merge" -s o -l output -d 'Write the manifest here, not to standard output' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand merge" -l progress -d 'Show a progress bar: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand merge" -l color -d 'Colour the verdicts: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand merge" -l results -d 'Give the verdict on the JSON from verify --shard'
complete -c brwsum -n "__fish_brwsum_using_subcommand merge" -l force -d 'Replace FILE if it is empty or a manifest'
complete -c brwsum -n "__fish_brwsum_using_subcommand merge" -s q -l quiet -d 'Print no summary'
complete -c brwsum -n "__fish_brwsum_using_subcommand merge" -l json -d 'Print JSON Lines; needs -o or --results'
complete -c brwsum -n "__fish_brwsum_using_subcommand merge" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c brwsum -n "__fish_brwsum_using_subcommand algorithms" -l progress -d 'Show a progress bar: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand algorithms" -l color -d 'Colour the verdicts: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand algorithms" -l json -d 'Print JSON Lines'
complete -c brwsum -n "__fish_brwsum_using_subcommand algorithms" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c brwsum -n "__fish_brwsum_using_subcommand bench" -s a -l algorithm -d 'The hash function; see `brwsum algorithms`' -r -f -a "1-decbrwhash1305\t''
2-decbrwhash1305\t''
4-decbrwhash1305\t''
8-decbrwhash1305\t''
16-decbrwhash1305\t''
1-decbrwhash1271\t''
2-decbrwhash1271\t''
4-decbrwhash1271\t''
8-decbrwhash1271\t''
16-decbrwhash1271\t''
2-hash1271\t''
3-hash1271\t''
4-hash1271\t''
5-hash1271\t''
2-hash1305\t''
3-hash1305\t''
4-hash1305\t''
5-hash1305\t''
2-2lhash1271\t''
3-2lhash1271\t''
4-2lhash1271\t''
5-2lhash1271\t''
2-2lhash1305\t''
3-2lhash1305\t''
4-2lhash1305\t''
5-2lhash1305\t''
brwhash1271\t''
2-brwhash1271\t''
3-brwhash1271\t''
4-brwhash1271\t''
5-brwhash1271\t''
brwhash1305\t''
2-brwhash1305\t''
3-brwhash1305\t''
4-brwhash1305\t''
5-brwhash1305\t''
polyhash1305\t''
polyhash1271\t''
clhash\t''
1-auth256\t''
8-auth256\t''
256-auth256\t''
blake3\t''
dm-rijndael256\t''
abreast-dm-aes256\t''
hirose-aes256\t''
mdc2-aes128\t''
mjh-aes128\t''
mjh-double-aes256\t''
knudsen-preneel-aes256\t''
peyrin1-aes128\t''
peyrin2-aes256\t''
qpb-aes256\t''
lp231-rijndael256\t''
lp362-aes128\t''
shrimpton-stam-rijndael256\t''
lane-rijndael256\t''
luffa-rijndael256\t''
decbrwhash\t''
hash\t''
2lhash\t''
brwhash\t''
polyhash\t''
auth256\t''
block-cipher\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand bench" -l prime -d 'The prime of a family: 1271 or 1305' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand bench" -l param -d 'The parameter of a family' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand bench" -l size -d 'Message size, such as 4000 or 64K' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand bench" -s j -l threads -d 'Use at most N threads; 1 reads in manifest order' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand bench" -l limit-rate -d 'Read at most RATE bytes a second, such as 50M' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand bench" -l kernel -d 'Use no instructions above this level' -r -f -a "auto\t''
portable\t''
scalar\t''
avx2\t''
hybrid\t''
avx512f\t''
avx512\t''
neon\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand bench" -l progress -d 'Show a progress bar: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand bench" -l color -d 'Colour the verdicts: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand bench" -l json -d 'Print JSON Lines'
complete -c brwsum -n "__fish_brwsum_using_subcommand bench" -l no-mmap -d 'Read large files instead of mapping them'
complete -c brwsum -n "__fish_brwsum_using_subcommand bench" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c brwsum -n "__fish_brwsum_using_subcommand generate" -l progress -d 'Show a progress bar: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand generate" -l color -d 'Colour the verdicts: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand generate" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c brwsum -n "__fish_brwsum_using_subcommand digest" -l hash-key -d 'Hash under the raw key bytes in FILE' -r -F
complete -c brwsum -n "__fish_brwsum_using_subcommand digest" -s a -l algorithm -d 'The hash function; see `brwsum algorithms`' -r -f -a "1-decbrwhash1305\t''
2-decbrwhash1305\t''
4-decbrwhash1305\t''
8-decbrwhash1305\t''
16-decbrwhash1305\t''
1-decbrwhash1271\t''
2-decbrwhash1271\t''
4-decbrwhash1271\t''
8-decbrwhash1271\t''
16-decbrwhash1271\t''
2-hash1271\t''
3-hash1271\t''
4-hash1271\t''
5-hash1271\t''
2-hash1305\t''
3-hash1305\t''
4-hash1305\t''
5-hash1305\t''
2-2lhash1271\t''
3-2lhash1271\t''
4-2lhash1271\t''
5-2lhash1271\t''
2-2lhash1305\t''
3-2lhash1305\t''
4-2lhash1305\t''
5-2lhash1305\t''
brwhash1271\t''
2-brwhash1271\t''
3-brwhash1271\t''
4-brwhash1271\t''
5-brwhash1271\t''
brwhash1305\t''
2-brwhash1305\t''
3-brwhash1305\t''
4-brwhash1305\t''
5-brwhash1305\t''
polyhash1305\t''
polyhash1271\t''
clhash\t''
1-auth256\t''
8-auth256\t''
256-auth256\t''
blake3\t''
dm-rijndael256\t''
abreast-dm-aes256\t''
hirose-aes256\t''
mdc2-aes128\t''
mjh-aes128\t''
mjh-double-aes256\t''
knudsen-preneel-aes256\t''
peyrin1-aes128\t''
peyrin2-aes256\t''
qpb-aes256\t''
lp231-rijndael256\t''
lp362-aes128\t''
shrimpton-stam-rijndael256\t''
lane-rijndael256\t''
luffa-rijndael256\t''
decbrwhash\t''
hash\t''
2lhash\t''
brwhash\t''
polyhash\t''
auth256\t''
block-cipher\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand digest" -l prime -d 'The prime of a family: 1271 or 1305' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand digest" -l param -d 'The parameter of a family' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand digest" -s j -l threads -d 'Use at most N threads; 1 reads in manifest order' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand digest" -l limit-rate -d 'Read at most RATE bytes a second, such as 50M' -r
complete -c brwsum -n "__fish_brwsum_using_subcommand digest" -l kernel -d 'Use no instructions above this level' -r -f -a "auto\t''
portable\t''
scalar\t''
avx2\t''
hybrid\t''
avx512f\t''
avx512\t''
neon\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand digest" -l progress -d 'Show a progress bar: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand digest" -l color -d 'Colour the verdicts: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brwsum -n "__fish_brwsum_using_subcommand digest" -l no-mmap -d 'Read large files instead of mapping them'
complete -c brwsum -n "__fish_brwsum_using_subcommand digest" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c brwsum -n "__fish_brwsum_using_subcommand help; and not __fish_seen_subcommand_from keygen init tag verify update diff scrub protect repair cat copy show retag merge algorithms bench generate digest help" -f -a "keygen" -d 'Write a new key'
complete -c brwsum -n "__fish_brwsum_using_subcommand help; and not __fish_seen_subcommand_from keygen init tag verify update diff scrub protect repair cat copy show retag merge algorithms bench generate digest help" -f -a "init" -d 'Tag a directory, and keep the manifest in it'
complete -c brwsum -n "__fish_brwsum_using_subcommand help; and not __fish_seen_subcommand_from keygen init tag verify update diff scrub protect repair cat copy show retag merge algorithms bench generate digest help" -f -a "tag" -d 'Tag files and whole trees, and write their manifest'
complete -c brwsum -n "__fish_brwsum_using_subcommand help; and not __fish_seen_subcommand_from keygen init tag verify update diff scrub protect repair cat copy show retag merge algorithms bench generate digest help" -f -a "verify" -d 'Check files against a manifest'
complete -c brwsum -n "__fish_brwsum_using_subcommand help; and not __fish_seen_subcommand_from keygen init tag verify update diff scrub protect repair cat copy show retag merge algorithms bench generate digest help" -f -a "update" -d 'Record added, moved or changed files in a manifest'
complete -c brwsum -n "__fish_brwsum_using_subcommand help; and not __fish_seen_subcommand_from keygen init tag verify update diff scrub protect repair cat copy show retag merge algorithms bench generate digest help" -f -a "diff" -d 'Compare two manifests, without their files'
complete -c brwsum -n "__fish_brwsum_using_subcommand help; and not __fish_seen_subcommand_from keygen init tag verify update diff scrub protect repair cat copy show retag merge algorithms bench generate digest help" -f -a "scrub" -d 'Check files from the disk itself, the longest unchecked first'
complete -c brwsum -n "__fish_brwsum_using_subcommand help; and not __fish_seen_subcommand_from keygen init tag verify update diff scrub protect repair cat copy show retag merge algorithms bench generate digest help" -f -a "protect" -d 'Write parity, so that repair needs no copy'
complete -c brwsum -n "__fish_brwsum_using_subcommand help; and not __fish_seen_subcommand_from keygen init tag verify update diff scrub protect repair cat copy show retag merge algorithms bench generate digest help" -f -a "repair" -d 'Restore damaged files, even without a good copy'
complete -c brwsum -n "__fish_brwsum_using_subcommand help; and not __fish_seen_subcommand_from keygen init tag verify update diff scrub protect repair cat copy show retag merge algorithms bench generate digest help" -f -a "cat" -d 'Print a recorded file, but only once all of it has verified'
complete -c brwsum -n "__fish_brwsum_using_subcommand help; and not __fish_seen_subcommand_from keygen init tag verify update diff scrub protect repair cat copy show retag merge algorithms bench generate digest help" -f -a "copy" -d 'Copy a directory, and read each copy back'
complete -c brwsum -n "__fish_brwsum_using_subcommand help; and not __fish_seen_subcommand_from keygen init tag verify update diff scrub protect repair cat copy show retag merge algorithms bench generate digest help" -f -a "show" -d 'Print a manifest\'s header and totals, without a key'
complete -c brwsum -n "__fish_brwsum_using_subcommand help; and not __fish_seen_subcommand_from keygen init tag verify update diff scrub protect repair cat copy show retag merge algorithms bench generate digest help" -f -a "retag" -d 'Check the files, and tag them under a new key or salt'
complete -c brwsum -n "__fish_brwsum_using_subcommand help; and not __fish_seen_subcommand_from keygen init tag verify update diff scrub protect repair cat copy show retag merge algorithms bench generate digest help" -f -a "merge" -d 'Join the parts from tag --shard, or the results of verify --shard'
complete -c brwsum -n "__fish_brwsum_using_subcommand help; and not __fish_seen_subcommand_from keygen init tag verify update diff scrub protect repair cat copy show retag merge algorithms bench generate digest help" -f -a "algorithms" -d 'List the hash functions, with their bounds and kernels'
complete -c brwsum -n "__fish_brwsum_using_subcommand help; and not __fish_seen_subcommand_from keygen init tag verify update diff scrub protect repair cat copy show retag merge algorithms bench generate digest help" -f -a "bench" -d 'Measure algorithms and kernels on this machine'
complete -c brwsum -n "__fish_brwsum_using_subcommand help; and not __fish_seen_subcommand_from keygen init tag verify update diff scrub protect repair cat copy show retag merge algorithms bench generate digest help" -f -a "generate" -d 'Print a man page or shell completions'
complete -c brwsum -n "__fish_brwsum_using_subcommand help; and not __fish_seen_subcommand_from keygen init tag verify update diff scrub protect repair cat copy show retag merge algorithms bench generate digest help" -f -a "digest" -d 'Print plain hashes, as b3sum does; they authenticate nothing'
complete -c brwsum -n "__fish_brwsum_using_subcommand help; and not __fish_seen_subcommand_from keygen init tag verify update diff scrub protect repair cat copy show retag merge algorithms bench generate digest help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
