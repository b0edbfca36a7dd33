
using namespace System.Management.Automation
using namespace System.Management.Automation.Language

Register-ArgumentCompleter -Native -CommandName 'brwsum' -ScriptBlock {
    param($wordToComplete, $commandAst, $cursorPosition)

    $commandElements = $commandAst.CommandElements
    $command = @(
        'brwsum'
        for ($i = 1; $i -lt $commandElements.Count; $i++) {
            $element = $commandElements[$i]
            if ($element -isnot [StringConstantExpressionAst] -or
                $element.StringConstantType -ne [StringConstantType]::BareWord -or
                $element.Value.StartsWith('-') -or
                $element.Value -eq $wordToComplete) {
                break
        }
        $element.Value
    }) -join ';'

    $completions = @(switch ($command) {
        'brwsum' {
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar: auto, always or never')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour the verdicts: auto, always or never')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('-V', '-V ', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('--version', '--version', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('keygen', 'keygen', [CompletionResultType]::ParameterValue, 'Write a new key')
            [CompletionResult]::new('init', 'init', [CompletionResultType]::ParameterValue, 'Tag a directory, and keep the manifest in it')
            [CompletionResult]::new('tag', 'tag', [CompletionResultType]::ParameterValue, 'Tag files and whole trees, and write their manifest')
            [CompletionResult]::new('verify', 'verify', [CompletionResultType]::ParameterValue, 'Check files against a manifest')
            [CompletionResult]::new('update', 'update', [CompletionResultType]::ParameterValue, 'Record added, moved or changed files in a manifest')
            [CompletionResult]::new('diff', 'diff', [CompletionResultType]::ParameterValue, 'Compare two manifests, without their files')
            [CompletionResult]::new('scrub', 'scrub', [CompletionResultType]::ParameterValue, 'Check files from the disk itself, the longest unchecked first')
            [CompletionResult]::new('protect', 'protect', [CompletionResultType]::ParameterValue, 'Write parity, so that repair needs no copy')
            [CompletionResult]::new('repair', 'repair', [CompletionResultType]::ParameterValue, 'Restore damaged files, even without a good copy')
            [CompletionResult]::new('cat', 'cat', [CompletionResultType]::ParameterValue, 'Print a recorded file, but only once all of it has verified')
            [CompletionResult]::new('copy', 'copy', [CompletionResultType]::ParameterValue, 'Copy a directory, and read each copy back')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Print a manifest''s header and totals, without a key')
            [CompletionResult]::new('retag', 'retag', [CompletionResultType]::ParameterValue, 'Check the files, and tag them under a new key or salt')
            [CompletionResult]::new('merge', 'merge', [CompletionResultType]::ParameterValue, 'Join the parts from tag --shard, or the results of verify --shard')
            [CompletionResult]::new('algorithms', 'algorithms', [CompletionResultType]::ParameterValue, 'List the hash functions, with their bounds and kernels')
            [CompletionResult]::new('bench', 'bench', [CompletionResultType]::ParameterValue, 'Measure algorithms and kernels on this machine')
            [CompletionResult]::new('generate', 'generate', [CompletionResultType]::ParameterValue, 'Print a man page or shell completions')
            [CompletionResult]::new('digest', 'digest', [CompletionResultType]::ParameterValue, 'Print plain hashes, as b3sum does; they authenticate nothing')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'brwsum;keygen' {
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar: auto, always or never')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour the verdicts: auto, always or never')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;init' {
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use this key, not the default key')
            [CompletionResult]::new('--key-file', '--key-file', [CompletionResultType]::ParameterName, 'Use this key, not the default key')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Use the passphrase on FILE''s first line')
            [CompletionResult]::new('--sign', '--sign', [CompletionResultType]::ParameterName, 'Sign with this SSH key, in place of a secret')
            [CompletionResult]::new('--label', '--label', [CompletionResultType]::ParameterName, 'Record what the manifest is for')
            [CompletionResult]::new('--serial', '--serial', [CompletionResultType]::ParameterName, 'Record this serial, which each change raises')
            [CompletionResult]::new('--exclude-from', '--exclude-from', [CompletionResultType]::ParameterName, 'Read more patterns for --exclude from FILE')
            [CompletionResult]::new('--metadata', '--metadata', [CompletionResultType]::ParameterName, 'Also record: mode, owner, mtime, ... or all')
            [CompletionResult]::new('--against', '--against', [CompletionResultType]::ParameterName, 'Check files against a list such as SHA256SUMS')
            [CompletionResult]::new('--against-hash', '--against-hash', [CompletionResultType]::ParameterName, 'The hash of the lists, such as blake3')
            [CompletionResult]::new('--against-encoding', '--against-encoding', [CompletionResultType]::ParameterName, 'The code page of the lists, such as cp850')
            [CompletionResult]::new('--against-signer', '--against-signer', [CompletionResultType]::ParameterName, 'LIST must be a manifest signed by this key')
            [CompletionResult]::new('--sums', '--sums', [CompletionResultType]::ParameterName, 'Also write checksums, as in sha256:SHA256SUMS')
            [CompletionResult]::new('--parity', '--parity', [CompletionResultType]::ParameterName, 'Also write parity for repair, such as 5%')
            [CompletionResult]::new('-a', '-a', [CompletionResultType]::ParameterName, 'The hash function; see `brwsum algorithms`')
            [CompletionResult]::new('--algorithm', '--algorithm', [CompletionResultType]::ParameterName, 'The hash function; see `brwsum algorithms`')
            [CompletionResult]::new('--prime', '--prime', [CompletionResultType]::ParameterName, 'The prime of a family: 1271 or 1305')
            [CompletionResult]::new('--param', '--param', [CompletionResultType]::ParameterName, 'The parameter of a family')
            [CompletionResult]::new('--kdf', '--kdf', [CompletionResultType]::ParameterName, 'Stretch a passphrase: argon2id or blake3')
            [CompletionResult]::new('--kdf-memory', '--kdf-memory', [CompletionResultType]::ParameterName, 'Memory for Argon2id [default: 65536]')
            [CompletionResult]::new('--kdf-passes', '--kdf-passes', [CompletionResultType]::ParameterName, 'Passes of Argon2id, 1 to 16 [default: 3]')
            [CompletionResult]::new('--kdf-lanes', '--kdf-lanes', [CompletionResultType]::ParameterName, 'Lanes of Argon2id, 1 to 16 [default: 4]')
            [CompletionResult]::new('--like', '--like', [CompletionResultType]::ParameterName, 'Tag like this manifest, so that diff can compare')
            [CompletionResult]::new('--salt', '--salt', [CompletionResultType]::ParameterName, 'Use this salt, for a reproducible manifest')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--limit-rate', '--limit-rate', [CompletionResultType]::ParameterName, 'Read at most RATE bytes a second, such as 50M')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'Use no instructions above this level')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Leave out what matches this glob; repeatable')
            [CompletionResult]::new('--signer', '--signer', [CompletionResultType]::ParameterName, 'Require a signature by a public key in FILE')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar: auto, always or never')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour the verdicts: auto, always or never')
            [CompletionResult]::new('--gitignore', '--gitignore', [CompletionResultType]::ParameterName, 'Leave out .git, and what .gitignore ignores')
            [CompletionResult]::new('--ignore-missing', '--ignore-missing', [CompletionResultType]::ParameterName, 'Skip files that LIST has and the tree lacks')
            [CompletionResult]::new('--allow-empty', '--allow-empty', [CompletionResultType]::ParameterName, 'Write the manifest even if it covers no file')
            [CompletionResult]::new('--follow-links', '--follow-links', [CompletionResultType]::ParameterName, 'Follow symbolic links in directories')
            [CompletionResult]::new('--one-file-system', '--one-file-system', [CompletionResultType]::ParameterName, 'Do not enter other file systems')
            [CompletionResult]::new('--no-mmap', '--no-mmap', [CompletionResultType]::ParameterName, 'Read large files instead of mapping them')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines')
            [CompletionResult]::new('--no-cache', '--no-cache', [CompletionResultType]::ParameterName, 'Read from the disk itself, not from the cache')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;tag' {
            [CompletionResult]::new('--archive', '--archive', [CompletionResultType]::ParameterName, 'Tag the members of this tar or zip')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use this key, not the default key')
            [CompletionResult]::new('--key-file', '--key-file', [CompletionResultType]::ParameterName, 'Use this key, not the default key')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Use the passphrase on FILE''s first line')
            [CompletionResult]::new('--sign', '--sign', [CompletionResultType]::ParameterName, 'Sign with this SSH key, in place of a secret')
            [CompletionResult]::new('--label', '--label', [CompletionResultType]::ParameterName, 'Record what the manifest is for')
            [CompletionResult]::new('--serial', '--serial', [CompletionResultType]::ParameterName, 'Record this serial, which each change raises')
            [CompletionResult]::new('--exclude-from', '--exclude-from', [CompletionResultType]::ParameterName, 'Read more patterns for --exclude from FILE')
            [CompletionResult]::new('--metadata', '--metadata', [CompletionResultType]::ParameterName, 'Also record: mode, owner, mtime, ... or all')
            [CompletionResult]::new('--against', '--against', [CompletionResultType]::ParameterName, 'Check files against a list such as SHA256SUMS')
            [CompletionResult]::new('--against-hash', '--against-hash', [CompletionResultType]::ParameterName, 'The hash of the lists, such as blake3')
            [CompletionResult]::new('--against-encoding', '--against-encoding', [CompletionResultType]::ParameterName, 'The code page of the lists, such as cp850')
            [CompletionResult]::new('--against-signer', '--against-signer', [CompletionResultType]::ParameterName, 'LIST must be a manifest signed by this key')
            [CompletionResult]::new('--sums', '--sums', [CompletionResultType]::ParameterName, 'Also write checksums, as in sha256:SHA256SUMS')
            [CompletionResult]::new('--parity', '--parity', [CompletionResultType]::ParameterName, 'Also write parity for repair, such as 5%')
            [CompletionResult]::new('-a', '-a', [CompletionResultType]::ParameterName, 'The hash function; see `brwsum algorithms`')
            [CompletionResult]::new('--algorithm', '--algorithm', [CompletionResultType]::ParameterName, 'The hash function; see `brwsum algorithms`')
            [CompletionResult]::new('--prime', '--prime', [CompletionResultType]::ParameterName, 'The prime of a family: 1271 or 1305')
            [CompletionResult]::new('--param', '--param', [CompletionResultType]::ParameterName, 'The parameter of a family')
            [CompletionResult]::new('--kdf', '--kdf', [CompletionResultType]::ParameterName, 'Stretch a passphrase: argon2id or blake3')
            [CompletionResult]::new('--kdf-memory', '--kdf-memory', [CompletionResultType]::ParameterName, 'Memory for Argon2id [default: 65536]')
            [CompletionResult]::new('--kdf-passes', '--kdf-passes', [CompletionResultType]::ParameterName, 'Passes of Argon2id, 1 to 16 [default: 3]')
            [CompletionResult]::new('--kdf-lanes', '--kdf-lanes', [CompletionResultType]::ParameterName, 'Lanes of Argon2id, 1 to 16 [default: 4]')
            [CompletionResult]::new('--like', '--like', [CompletionResultType]::ParameterName, 'Tag like this manifest, so that diff can compare')
            [CompletionResult]::new('--salt', '--salt', [CompletionResultType]::ParameterName, 'Use this salt, for a reproducible manifest')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--limit-rate', '--limit-rate', [CompletionResultType]::ParameterName, 'Read at most RATE bytes a second, such as 50M')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'Use no instructions above this level')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Leave out what matches this glob; repeatable')
            [CompletionResult]::new('--signer', '--signer', [CompletionResultType]::ParameterName, 'Require a signature by a public key in FILE')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--directory', '--directory', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--files-from', '--files-from', [CompletionResultType]::ParameterName, 'Read more PATHs from FILE, one on each line')
            [CompletionResult]::new('--stdin-name', '--stdin-name', [CompletionResultType]::ParameterName, 'Tag standard input as NAME [default: stdin]')
            [CompletionResult]::new('--shard', '--shard', [CompletionResultType]::ParameterName, 'Read only share K of N, for merge to join')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Write the manifest here, not to standard output')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Write the manifest here, not to standard output')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar: auto, always or never')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour the verdicts: auto, always or never')
            [CompletionResult]::new('--resume', '--resume', [CompletionResultType]::ParameterName, 'Keep a journal, to carry on if interrupted')
            [CompletionResult]::new('--gitignore', '--gitignore', [CompletionResultType]::ParameterName, 'Leave out .git, and what .gitignore ignores')
            [CompletionResult]::new('--ignore-missing', '--ignore-missing', [CompletionResultType]::ParameterName, 'Skip files that LIST has and the tree lacks')
            [CompletionResult]::new('--allow-empty', '--allow-empty', [CompletionResultType]::ParameterName, 'Write the manifest even if it covers no file')
            [CompletionResult]::new('--follow-links', '--follow-links', [CompletionResultType]::ParameterName, 'Follow symbolic links in directories')
            [CompletionResult]::new('--one-file-system', '--one-file-system', [CompletionResultType]::ParameterName, 'Do not enter other file systems')
            [CompletionResult]::new('--no-mmap', '--no-mmap', [CompletionResultType]::ParameterName, 'Read large files instead of mapping them')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--no-cache', '--no-cache', [CompletionResultType]::ParameterName, 'Read from the disk itself, not from the cache')
            [CompletionResult]::new('-0', '-0', [CompletionResultType]::ParameterName, 'Listed paths end in a zero byte (find -print0)')
            [CompletionResult]::new('--null', '--null', [CompletionResultType]::ParameterName, 'Listed paths end in a zero byte (find -print0)')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace FILE if it is empty or a manifest')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines; needs -o')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;verify' {
            [CompletionResult]::new('--archive', '--archive', [CompletionResultType]::ParameterName, 'Check the members of this tar or zip')
            [CompletionResult]::new('--against-hash', '--against-hash', [CompletionResultType]::ParameterName, 'The hash of the lists, such as blake3')
            [CompletionResult]::new('--against-encoding', '--against-encoding', [CompletionResultType]::ParameterName, 'The code page of the lists, such as cp850')
            [CompletionResult]::new('--stdin-name', '--stdin-name', [CompletionResultType]::ParameterName, 'Check standard input as the entry NAME')
            [CompletionResult]::new('--allow-growth', '--allow-growth', [CompletionResultType]::ParameterName, 'Let matching files grow, as logs do')
            [CompletionResult]::new('--shard', '--shard', [CompletionResultType]::ParameterName, 'Check only share K of N, counting from 1')
            [CompletionResult]::new('--sums', '--sums', [CompletionResultType]::ParameterName, 'Also write checksums, as in sha256:SHA256SUMS')
            [CompletionResult]::new('--only', '--only', [CompletionResultType]::ParameterName, 'Take only what matches this glob; repeatable')
            [CompletionResult]::new('--files-from', '--files-from', [CompletionResultType]::ParameterName, 'Read more PATHs from FILE, one on each line')
            [CompletionResult]::new('--label', '--label', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s label is TEXT')
            [CompletionResult]::new('--expect-seal', '--expect-seal', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s seal is HEX')
            [CompletionResult]::new('--min-serial', '--min-serial', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s serial is at least N')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use this key, not the default key')
            [CompletionResult]::new('--key-file', '--key-file', [CompletionResultType]::ParameterName, 'Use this key, not the default key')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Use the passphrase on FILE''s first line')
            [CompletionResult]::new('--signer', '--signer', [CompletionResultType]::ParameterName, 'Require a signature by a public key in FILE')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--directory', '--directory', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--map', '--map', [CompletionResultType]::ParameterName, 'Look at NEW for what is recorded under OLD')
            [CompletionResult]::new('--mtime-window', '--mtime-window', [CompletionResultType]::ParameterName, 'Treat mtimes within SECONDS as equal')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--limit-rate', '--limit-rate', [CompletionResultType]::ParameterName, 'Read at most RATE bytes a second, such as 50M')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'Use no instructions above this level')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Ignore added paths that match; repeatable')
            [CompletionResult]::new('--exclude-from', '--exclude-from', [CompletionResultType]::ParameterName, 'Read more patterns for --exclude from FILE')
            [CompletionResult]::new('--against', '--against', [CompletionResultType]::ParameterName, 'Check against SHA256SUMS or the like; no key')
            [CompletionResult]::new('--against-signer', '--against-signer', [CompletionResultType]::ParameterName, 'LIST must be a manifest signed by this key')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar: auto, always or never')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour the verdicts: auto, always or never')
            [CompletionResult]::new('--list', '--list', [CompletionResultType]::ParameterName, 'Print only the paths that differ')
            [CompletionResult]::new('--no-content', '--no-content', [CompletionResultType]::ParameterName, 'Check names, kinds, sizes and metadata only')
            [CompletionResult]::new('--salvage', '--salvage', [CompletionResultType]::ParameterName, 'Check what is left of a damaged manifest')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace the FILE of --sums')
            [CompletionResult]::new('-0', '-0', [CompletionResultType]::ParameterName, 'Listed paths end in a zero byte (find -print0)')
            [CompletionResult]::new('--null', '--null', [CompletionResultType]::ParameterName, 'Listed paths end in a zero byte (find -print0)')
            [CompletionResult]::new('--no-cache', '--no-cache', [CompletionResultType]::ParameterName, 'Read from the disk itself, not from the cache')
            [CompletionResult]::new('--no-mmap', '--no-mmap', [CompletionResultType]::ParameterName, 'Read large files instead of mapping them')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines')
            [CompletionResult]::new('--explain', '--explain', [CompletionResultType]::ParameterName, 'Say which size or metadata differs')
            [CompletionResult]::new('--no-explain', '--no-explain', [CompletionResultType]::ParameterName, 'Do not say that, even on a terminal')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Also print a line for each intact path')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Also print a line for each intact path')
            [CompletionResult]::new('--ignore-missing', '--ignore-missing', [CompletionResultType]::ParameterName, 'Do not report or fail on missing paths')
            [CompletionResult]::new('--ignore-added', '--ignore-added', [CompletionResultType]::ParameterName, 'Do not report or fail on added paths')
            [CompletionResult]::new('--ignore-metadata', '--ignore-metadata', [CompletionResultType]::ParameterName, 'Do not report or fail on changed metadata')
            [CompletionResult]::new('--status', '--status', [CompletionResultType]::ParameterName, 'Print nothing, and only set the exit status')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;update' {
            [CompletionResult]::new('--accept', '--accept', [CompletionResultType]::ParameterName, 'What to record, such as changed,missing or all')
            [CompletionResult]::new('--exclude-from', '--exclude-from', [CompletionResultType]::ParameterName, 'Read more patterns for --exclude from FILE')
            [CompletionResult]::new('--set-label', '--set-label', [CompletionResultType]::ParameterName, 'Change the label; an empty TEXT removes it')
            [CompletionResult]::new('--serial', '--serial', [CompletionResultType]::ParameterName, 'Give the manifest this serial')
            [CompletionResult]::new('--allow-growth', '--allow-growth', [CompletionResultType]::ParameterName, 'Accept that matching files grew, as logs do')
            [CompletionResult]::new('--against-hash', '--against-hash', [CompletionResultType]::ParameterName, 'The hash of the lists, such as blake3')
            [CompletionResult]::new('--against-encoding', '--against-encoding', [CompletionResultType]::ParameterName, 'The code page of the lists, such as cp850')
            [CompletionResult]::new('--against-signer', '--against-signer', [CompletionResultType]::ParameterName, 'LIST must be a manifest signed by this key')
            [CompletionResult]::new('--parity-dir', '--parity-dir', [CompletionResultType]::ParameterName, 'The parity is in DIR, such as on another disk')
            [CompletionResult]::new('--sign', '--sign', [CompletionResultType]::ParameterName, 'Sign with this SSH key, in place of a secret')
            [CompletionResult]::new('--only', '--only', [CompletionResultType]::ParameterName, 'Take only what matches this glob; repeatable')
            [CompletionResult]::new('--files-from', '--files-from', [CompletionResultType]::ParameterName, 'Read more PATHs from FILE, one on each line')
            [CompletionResult]::new('--label', '--label', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s label is TEXT')
            [CompletionResult]::new('--expect-seal', '--expect-seal', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s seal is HEX')
            [CompletionResult]::new('--min-serial', '--min-serial', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s serial is at least N')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use this key, not the default key')
            [CompletionResult]::new('--key-file', '--key-file', [CompletionResultType]::ParameterName, 'Use this key, not the default key')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Use the passphrase on FILE''s first line')
            [CompletionResult]::new('--signer', '--signer', [CompletionResultType]::ParameterName, 'Require a signature by a public key in FILE')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--directory', '--directory', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--map', '--map', [CompletionResultType]::ParameterName, 'Look at NEW for what is recorded under OLD')
            [CompletionResult]::new('--mtime-window', '--mtime-window', [CompletionResultType]::ParameterName, 'Treat mtimes within SECONDS as equal')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--limit-rate', '--limit-rate', [CompletionResultType]::ParameterName, 'Read at most RATE bytes a second, such as 50M')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'Use no instructions above this level')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Drop what matches this glob, and keep it out')
            [CompletionResult]::new('--against', '--against', [CompletionResultType]::ParameterName, 'Accept only content that fits these checksums')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar: auto, always or never')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour the verdicts: auto, always or never')
            [CompletionResult]::new('--no-recursion', '--no-recursion', [CompletionResultType]::ParameterName, 'Take each PATH alone, without what is in it')
            [CompletionResult]::new('--trust-mtime', '--trust-mtime', [CompletionResultType]::ParameterName, 'Skip files whose size and mtime are unchanged')
            [CompletionResult]::new('--allow-empty', '--allow-empty', [CompletionResultType]::ParameterName, 'Write the manifest even if it covers no file')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'Report what would be done, and write nothing')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Report what would be done, and write nothing')
            [CompletionResult]::new('--ignore-missing', '--ignore-missing', [CompletionResultType]::ParameterName, 'Skip files that LIST has and the tree lacks')
            [CompletionResult]::new('-0', '-0', [CompletionResultType]::ParameterName, 'Listed paths end in a zero byte (find -print0)')
            [CompletionResult]::new('--null', '--null', [CompletionResultType]::ParameterName, 'Listed paths end in a zero byte (find -print0)')
            [CompletionResult]::new('--no-cache', '--no-cache', [CompletionResultType]::ParameterName, 'Read from the disk itself, not from the cache')
            [CompletionResult]::new('--no-mmap', '--no-mmap', [CompletionResultType]::ParameterName, 'Read large files instead of mapping them')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines')
            [CompletionResult]::new('--explain', '--explain', [CompletionResultType]::ParameterName, 'Say which size or metadata differs')
            [CompletionResult]::new('--no-explain', '--no-explain', [CompletionResultType]::ParameterName, 'Do not say that, even on a terminal')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;diff' {
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use this key, not the default key')
            [CompletionResult]::new('--key-file', '--key-file', [CompletionResultType]::ParameterName, 'Use this key, not the default key')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Use the passphrase on FILE''s first line')
            [CompletionResult]::new('--signer', '--signer', [CompletionResultType]::ParameterName, 'Require a signature by a public key in FILE')
            [CompletionResult]::new('--mtime-window', '--mtime-window', [CompletionResultType]::ParameterName, 'Treat mtimes within SECONDS as equal')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Ignore added paths that match; repeatable')
            [CompletionResult]::new('--exclude-from', '--exclude-from', [CompletionResultType]::ParameterName, 'Read more patterns for --exclude from FILE')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar: auto, always or never')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour the verdicts: auto, always or never')
            [CompletionResult]::new('--ignore-missing', '--ignore-missing', [CompletionResultType]::ParameterName, 'Do not report or fail on missing paths')
            [CompletionResult]::new('--ignore-added', '--ignore-added', [CompletionResultType]::ParameterName, 'Do not report or fail on added paths')
            [CompletionResult]::new('--ignore-metadata', '--ignore-metadata', [CompletionResultType]::ParameterName, 'Do not report or fail on changed metadata')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines')
            [CompletionResult]::new('--explain', '--explain', [CompletionResultType]::ParameterName, 'Say which size or metadata differs')
            [CompletionResult]::new('--no-explain', '--no-explain', [CompletionResultType]::ParameterName, 'Do not say that, even on a terminal')
            [CompletionResult]::new('--status', '--status', [CompletionResultType]::ParameterName, 'Print nothing, and only set the exit status')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Also print a line for each equal path')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Also print a line for each equal path')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;scrub' {
            [CompletionResult]::new('--state', '--state', [CompletionResultType]::ParameterName, 'Keep the history of checks in this file')
            [CompletionResult]::new('--for', '--for', [CompletionResultType]::ParameterName, 'Start no further file after TIME, such as 2h')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'Read at most about SIZE, such as 500G')
            [CompletionResult]::new('--parity-dir', '--parity-dir', [CompletionResultType]::ParameterName, 'The parity is in DIR, such as on another disk')
            [CompletionResult]::new('--only', '--only', [CompletionResultType]::ParameterName, 'Take only what matches this glob; repeatable')
            [CompletionResult]::new('--files-from', '--files-from', [CompletionResultType]::ParameterName, 'Read more PATHs from FILE, one on each line')
            [CompletionResult]::new('--label', '--label', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s label is TEXT')
            [CompletionResult]::new('--expect-seal', '--expect-seal', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s seal is HEX')
            [CompletionResult]::new('--min-serial', '--min-serial', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s serial is at least N')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use this key, not the default key')
            [CompletionResult]::new('--key-file', '--key-file', [CompletionResultType]::ParameterName, 'Use this key, not the default key')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Use the passphrase on FILE''s first line')
            [CompletionResult]::new('--signer', '--signer', [CompletionResultType]::ParameterName, 'Require a signature by a public key in FILE')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--directory', '--directory', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--map', '--map', [CompletionResultType]::ParameterName, 'Look at NEW for what is recorded under OLD')
            [CompletionResult]::new('--mtime-window', '--mtime-window', [CompletionResultType]::ParameterName, 'Treat mtimes within SECONDS as equal')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--limit-rate', '--limit-rate', [CompletionResultType]::ParameterName, 'Read at most RATE bytes a second, such as 50M')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'Use no instructions above this level')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Ignore added paths that match; repeatable')
            [CompletionResult]::new('--exclude-from', '--exclude-from', [CompletionResultType]::ParameterName, 'Read more patterns for --exclude from FILE')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar: auto, always or never')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour the verdicts: auto, always or never')
            [CompletionResult]::new('--report', '--report', [CompletionResultType]::ParameterName, 'Only say what is damaged or not yet checked')
            [CompletionResult]::new('-0', '-0', [CompletionResultType]::ParameterName, 'Listed paths end in a zero byte (find -print0)')
            [CompletionResult]::new('--null', '--null', [CompletionResultType]::ParameterName, 'Listed paths end in a zero byte (find -print0)')
            [CompletionResult]::new('--no-cache', '--no-cache', [CompletionResultType]::ParameterName, 'Read from the disk itself, not from the cache')
            [CompletionResult]::new('--no-mmap', '--no-mmap', [CompletionResultType]::ParameterName, 'Read large files instead of mapping them')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines')
            [CompletionResult]::new('--explain', '--explain', [CompletionResultType]::ParameterName, 'Say which size or metadata differs')
            [CompletionResult]::new('--no-explain', '--no-explain', [CompletionResultType]::ParameterName, 'Do not say that, even on a terminal')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Also print a line for each intact path')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Also print a line for each intact path')
            [CompletionResult]::new('--ignore-missing', '--ignore-missing', [CompletionResultType]::ParameterName, 'Do not report or fail on missing paths')
            [CompletionResult]::new('--ignore-added', '--ignore-added', [CompletionResultType]::ParameterName, 'Do not report or fail on added paths')
            [CompletionResult]::new('--ignore-metadata', '--ignore-metadata', [CompletionResultType]::ParameterName, 'Do not report or fail on changed metadata')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;protect' {
            [CompletionResult]::new('--parity', '--parity', [CompletionResultType]::ParameterName, 'Write this much parity, such as 5%')
            [CompletionResult]::new('--parity-dir', '--parity-dir', [CompletionResultType]::ParameterName, 'The parity is in DIR, such as on another disk')
            [CompletionResult]::new('--label', '--label', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s label is TEXT')
            [CompletionResult]::new('--expect-seal', '--expect-seal', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s seal is HEX')
            [CompletionResult]::new('--min-serial', '--min-serial', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s serial is at least N')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use this key, not the default key')
            [CompletionResult]::new('--key-file', '--key-file', [CompletionResultType]::ParameterName, 'Use this key, not the default key')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Use the passphrase on FILE''s first line')
            [CompletionResult]::new('--signer', '--signer', [CompletionResultType]::ParameterName, 'Require a signature by a public key in FILE')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--directory', '--directory', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--map', '--map', [CompletionResultType]::ParameterName, 'Look at NEW for what is recorded under OLD')
            [CompletionResult]::new('--mtime-window', '--mtime-window', [CompletionResultType]::ParameterName, 'Treat mtimes within SECONDS as equal')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--limit-rate', '--limit-rate', [CompletionResultType]::ParameterName, 'Read at most RATE bytes a second, such as 50M')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'Use no instructions above this level')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar: auto, always or never')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour the verdicts: auto, always or never')
            [CompletionResult]::new('--remove', '--remove', [CompletionResultType]::ParameterName, 'Remove all parity')
            [CompletionResult]::new('--no-cache', '--no-cache', [CompletionResultType]::ParameterName, 'Read from the disk itself, not from the cache')
            [CompletionResult]::new('--no-mmap', '--no-mmap', [CompletionResultType]::ParameterName, 'Read large files instead of mapping them')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines')
            [CompletionResult]::new('--explain', '--explain', [CompletionResultType]::ParameterName, 'Say which size or metadata differs')
            [CompletionResult]::new('--no-explain', '--no-explain', [CompletionResultType]::ParameterName, 'Do not say that, even on a terminal')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;repair' {
            [CompletionResult]::new('--from', '--from', [CompletionResultType]::ParameterName, 'Take intact bytes from this copy; repeatable')
            [CompletionResult]::new('--restore', '--restore', [CompletionResultType]::ParameterName, 'Also undo: missing, changed, metadata or all')
            [CompletionResult]::new('--backup-dir', '--backup-dir', [CompletionResultType]::ParameterName, 'Keep replaced files in DIR')
            [CompletionResult]::new('--parity-dir', '--parity-dir', [CompletionResultType]::ParameterName, 'The parity is in DIR, such as on another disk')
            [CompletionResult]::new('--only', '--only', [CompletionResultType]::ParameterName, 'Take only what matches this glob; repeatable')
            [CompletionResult]::new('--files-from', '--files-from', [CompletionResultType]::ParameterName, 'Read more PATHs from FILE, one on each line')
            [CompletionResult]::new('--label', '--label', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s label is TEXT')
            [CompletionResult]::new('--expect-seal', '--expect-seal', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s seal is HEX')
            [CompletionResult]::new('--min-serial', '--min-serial', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s serial is at least N')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use this key, not the default key')
            [CompletionResult]::new('--key-file', '--key-file', [CompletionResultType]::ParameterName, 'Use this key, not the default key')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Use the passphrase on FILE''s first line')
            [CompletionResult]::new('--signer', '--signer', [CompletionResultType]::ParameterName, 'Require a signature by a public key in FILE')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--directory', '--directory', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--map', '--map', [CompletionResultType]::ParameterName, 'Look at NEW for what is recorded under OLD')
            [CompletionResult]::new('--mtime-window', '--mtime-window', [CompletionResultType]::ParameterName, 'Treat mtimes within SECONDS as equal')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--limit-rate', '--limit-rate', [CompletionResultType]::ParameterName, 'Read at most RATE bytes a second, such as 50M')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'Use no instructions above this level')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar: auto, always or never')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour the verdicts: auto, always or never')
            [CompletionResult]::new('--no-backup', '--no-backup', [CompletionResultType]::ParameterName, 'Keep no replaced files')
            [CompletionResult]::new('--no-search', '--no-search', [CompletionResultType]::ParameterName, 'Take only copies that fit as a whole')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'Report what would be done, and write nothing')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Report what would be done, and write nothing')
            [CompletionResult]::new('-0', '-0', [CompletionResultType]::ParameterName, 'Listed paths end in a zero byte (find -print0)')
            [CompletionResult]::new('--null', '--null', [CompletionResultType]::ParameterName, 'Listed paths end in a zero byte (find -print0)')
            [CompletionResult]::new('--no-cache', '--no-cache', [CompletionResultType]::ParameterName, 'Read from the disk itself, not from the cache')
            [CompletionResult]::new('--no-mmap', '--no-mmap', [CompletionResultType]::ParameterName, 'Read large files instead of mapping them')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines')
            [CompletionResult]::new('--explain', '--explain', [CompletionResultType]::ParameterName, 'Say which size or metadata differs')
            [CompletionResult]::new('--no-explain', '--no-explain', [CompletionResultType]::ParameterName, 'Do not say that, even on a terminal')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;cat' {
            [CompletionResult]::new('--label', '--label', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s label is TEXT')
            [CompletionResult]::new('--expect-seal', '--expect-seal', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s seal is HEX')
            [CompletionResult]::new('--min-serial', '--min-serial', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s serial is at least N')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use this key, not the default key')
            [CompletionResult]::new('--key-file', '--key-file', [CompletionResultType]::ParameterName, 'Use this key, not the default key')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Use the passphrase on FILE''s first line')
            [CompletionResult]::new('--signer', '--signer', [CompletionResultType]::ParameterName, 'Require a signature by a public key in FILE')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--directory', '--directory', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--map', '--map', [CompletionResultType]::ParameterName, 'Look at NEW for what is recorded under OLD')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--limit-rate', '--limit-rate', [CompletionResultType]::ParameterName, 'Read at most RATE bytes a second, such as 50M')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'Use no instructions above this level')
            [CompletionResult]::new('--mtime-window', '--mtime-window', [CompletionResultType]::ParameterName, 'Treat mtimes within SECONDS as equal')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar: auto, always or never')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour the verdicts: auto, always or never')
            [CompletionResult]::new('--no-cache', '--no-cache', [CompletionResultType]::ParameterName, 'Read from the disk itself, not from the cache')
            [CompletionResult]::new('--no-mmap', '--no-mmap', [CompletionResultType]::ParameterName, 'Read large files instead of mapping them')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--explain', '--explain', [CompletionResultType]::ParameterName, 'Say which size or metadata differs')
            [CompletionResult]::new('--no-explain', '--no-explain', [CompletionResultType]::ParameterName, 'Do not say that, even on a terminal')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;copy' {
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Leave out what matches this glob; repeatable')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use this key, not the default key')
            [CompletionResult]::new('--key-file', '--key-file', [CompletionResultType]::ParameterName, 'Use this key, not the default key')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Use the passphrase on FILE''s first line')
            [CompletionResult]::new('--signer', '--signer', [CompletionResultType]::ParameterName, 'Require a signature by a public key in FILE')
            [CompletionResult]::new('--sign', '--sign', [CompletionResultType]::ParameterName, 'Sign with this SSH key, in place of a secret')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--limit-rate', '--limit-rate', [CompletionResultType]::ParameterName, 'Read at most RATE bytes a second, such as 50M')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'Use no instructions above this level')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar: auto, always or never')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour the verdicts: auto, always or never')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'Count what would be copied, and write nothing')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Count what would be copied, and write nothing')
            [CompletionResult]::new('--read-once', '--read-once', [CompletionResultType]::ParameterName, 'Read SOURCE once, even without a manifest')
            [CompletionResult]::new('--no-mmap', '--no-mmap', [CompletionResultType]::ParameterName, 'Read large files instead of mapping them')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;show' {
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar: auto, always or never')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour the verdicts: auto, always or never')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;retag' {
            [CompletionResult]::new('--new-key-file', '--new-key-file', [CompletionResultType]::ParameterName, 'Change to this key')
            [CompletionResult]::new('--new-passphrase-file', '--new-passphrase-file', [CompletionResultType]::ParameterName, 'Change to the passphrase in FILE')
            [CompletionResult]::new('--sign', '--sign', [CompletionResultType]::ParameterName, 'Sign the new manifest with this SSH key')
            [CompletionResult]::new('--metadata', '--metadata', [CompletionResultType]::ParameterName, 'Also record: mode, owner, mtime, ... or all')
            [CompletionResult]::new('--serial', '--serial', [CompletionResultType]::ParameterName, 'Give the new manifest this serial')
            [CompletionResult]::new('-a', '-a', [CompletionResultType]::ParameterName, 'The hash function; see `brwsum algorithms`')
            [CompletionResult]::new('--algorithm', '--algorithm', [CompletionResultType]::ParameterName, 'The hash function; see `brwsum algorithms`')
            [CompletionResult]::new('--prime', '--prime', [CompletionResultType]::ParameterName, 'The prime of a family: 1271 or 1305')
            [CompletionResult]::new('--param', '--param', [CompletionResultType]::ParameterName, 'The parameter of a family')
            [CompletionResult]::new('--kdf', '--kdf', [CompletionResultType]::ParameterName, 'Stretch a passphrase: argon2id or blake3')
            [CompletionResult]::new('--kdf-memory', '--kdf-memory', [CompletionResultType]::ParameterName, 'Memory for Argon2id [default: 65536]')
            [CompletionResult]::new('--kdf-passes', '--kdf-passes', [CompletionResultType]::ParameterName, 'Passes of Argon2id, 1 to 16 [default: 3]')
            [CompletionResult]::new('--kdf-lanes', '--kdf-lanes', [CompletionResultType]::ParameterName, 'Lanes of Argon2id, 1 to 16 [default: 4]')
            [CompletionResult]::new('--label', '--label', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s label is TEXT')
            [CompletionResult]::new('--expect-seal', '--expect-seal', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s seal is HEX')
            [CompletionResult]::new('--min-serial', '--min-serial', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s serial is at least N')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use this key, not the default key')
            [CompletionResult]::new('--key-file', '--key-file', [CompletionResultType]::ParameterName, 'Use this key, not the default key')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Use the passphrase on FILE''s first line')
            [CompletionResult]::new('--signer', '--signer', [CompletionResultType]::ParameterName, 'Require a signature by a public key in FILE')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--directory', '--directory', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--map', '--map', [CompletionResultType]::ParameterName, 'Look at NEW for what is recorded under OLD')
            [CompletionResult]::new('--mtime-window', '--mtime-window', [CompletionResultType]::ParameterName, 'Treat mtimes within SECONDS as equal')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--limit-rate', '--limit-rate', [CompletionResultType]::ParameterName, 'Read at most RATE bytes a second, such as 50M')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'Use no instructions above this level')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Write the new manifest here')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Write the new manifest here')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar: auto, always or never')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour the verdicts: auto, always or never')
            [CompletionResult]::new('--resume', '--resume', [CompletionResultType]::ParameterName, 'Keep a journal, to carry on if interrupted')
            [CompletionResult]::new('--new-passphrase', '--new-passphrase', [CompletionResultType]::ParameterName, 'Change to a passphrase, and ask for it')
            [CompletionResult]::new('--no-cache', '--no-cache', [CompletionResultType]::ParameterName, 'Read from the disk itself, not from the cache')
            [CompletionResult]::new('--no-mmap', '--no-mmap', [CompletionResultType]::ParameterName, 'Read large files instead of mapping them')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines')
            [CompletionResult]::new('--explain', '--explain', [CompletionResultType]::ParameterName, 'Say which size or metadata differs')
            [CompletionResult]::new('--no-explain', '--no-explain', [CompletionResultType]::ParameterName, 'Do not say that, even on a terminal')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace FILE if it is empty or a manifest')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;merge' {
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Use this key, not the default key')
            [CompletionResult]::new('--key-file', '--key-file', [CompletionResultType]::ParameterName, 'Use this key, not the default key')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Use the passphrase on FILE''s first line')
            [CompletionResult]::new('--signer', '--signer', [CompletionResultType]::ParameterName, 'Require a signature by a public key in FILE')
            [CompletionResult]::new('--sign', '--sign', [CompletionResultType]::ParameterName, 'Sign with this SSH key, in place of a secret')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Write the manifest here, not to standard output')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Write the manifest here, not to standard output')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar: auto, always or never')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour the verdicts: auto, always or never')
            [CompletionResult]::new('--results', '--results', [CompletionResultType]::ParameterName, 'Give the verdict on the JSON from verify --shard')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace FILE if it is empty or a manifest')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines; needs -o or --results')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;algorithms' {
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar: auto, always or never')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour the verdicts: auto, always or never')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;bench' {
            [CompletionResult]::new('-a', '-a', [CompletionResultType]::ParameterName, 'The hash function; see `brwsum algorithms`')
            [CompletionResult]::new('--algorithm', '--algorithm', [CompletionResultType]::ParameterName, 'The hash function; see `brwsum algorithms`')
            [CompletionResult]::new('--prime', '--prime', [CompletionResultType]::ParameterName, 'The prime of a family: 1271 or 1305')
            [CompletionResult]::new('--param', '--param', [CompletionResultType]::ParameterName, 'The parameter of a family')
            [CompletionResult]::new('--size', '--size', [CompletionResultType]::ParameterName, 'Message size, such as 4000 or 64K')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--limit-rate', '--limit-rate', [CompletionResultType]::ParameterName, 'Read at most RATE bytes a second, such as 50M')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'Use no instructions above this level')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar: auto, always or never')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour the verdicts: auto, always or never')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines')
            [CompletionResult]::new('--no-mmap', '--no-mmap', [CompletionResultType]::ParameterName, 'Read large files instead of mapping them')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;generate' {
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar: auto, always or never')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour the verdicts: auto, always or never')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;digest' {
            [CompletionResult]::new('--hash-key', '--hash-key', [CompletionResultType]::ParameterName, 'Hash under the raw key bytes in FILE')
            [CompletionResult]::new('-a', '-a', [CompletionResultType]::ParameterName, 'The hash function; see `brwsum algorithms`')
            [CompletionResult]::new('--algorithm', '--algorithm', [CompletionResultType]::ParameterName, 'The hash function; see `brwsum algorithms`')
            [CompletionResult]::new('--prime', '--prime', [CompletionResultType]::ParameterName, 'The prime of a family: 1271 or 1305')
            [CompletionResult]::new('--param', '--param', [CompletionResultType]::ParameterName, 'The parameter of a family')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--limit-rate', '--limit-rate', [CompletionResultType]::ParameterName, 'Read at most RATE bytes a second, such as 50M')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'Use no instructions above this level')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar: auto, always or never')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour the verdicts: auto, always or never')
            [CompletionResult]::new('--no-mmap', '--no-mmap', [CompletionResultType]::ParameterName, 'Read large files instead of mapping them')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;help' {
            [CompletionResult]::new('keygen', 'keygen', [CompletionResultType]::ParameterValue, 'Write a new key')
            [CompletionResult]::new('init', 'init', [CompletionResultType]::ParameterValue, 'Tag a directory, and keep the manifest in it')
            [CompletionResult]::new('tag', 'tag', [CompletionResultType]::ParameterValue, 'Tag files and whole trees, and write their manifest')
            [CompletionResult]::new('verify', 'verify', [CompletionResultType]::ParameterValue, 'Check files against a manifest')
            [CompletionResult]::new('update', 'update', [CompletionResultType]::ParameterValue, 'Record added, moved or changed files in a manifest')
            [CompletionResult]::new('diff', 'diff', [CompletionResultType]::ParameterValue, 'Compare two manifests, without their files')
            [CompletionResult]::new('scrub', 'scrub', [CompletionResultType]::ParameterValue, 'Check files from the disk itself, the longest unchecked first')
            [CompletionResult]::new('protect', 'protect', [CompletionResultType]::ParameterValue, 'Write parity, so that repair needs no copy')
            [CompletionResult]::new('repair', 'repair', [CompletionResultType]::ParameterValue, 'Restore damaged files, even without a good copy')
            [CompletionResult]::new('cat', 'cat', [CompletionResultType]::ParameterValue, 'Print a recorded file, but only once all of it has verified')
            [CompletionResult]::new('copy', 'copy', [CompletionResultType]::ParameterValue, 'Copy a directory, and read each copy back')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Print a manifest''s header and totals, without a key')
            [CompletionResult]::new('retag', 'retag', [CompletionResultType]::ParameterValue, 'Check the files, and tag them under a new key or salt')
            [CompletionResult]::new('merge', 'merge', [CompletionResultType]::ParameterValue, 'Join the parts from tag --shard, or the results of verify --shard')
            [CompletionResult]::new('algorithms', 'algorithms', [CompletionResultType]::ParameterValue, 'List the hash functions, with their bounds and kernels')
            [CompletionResult]::new('bench', 'bench', [CompletionResultType]::ParameterValue, 'Measure algorithms and kernels on this machine')
            [CompletionResult]::new('generate', 'generate', [CompletionResultType]::ParameterValue, 'Print a man page or shell completions')
            [CompletionResult]::new('digest', 'digest', [CompletionResultType]::ParameterValue, 'Print plain hashes, as b3sum does; they authenticate nothing')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'brwsum;help;keygen' {
            break
        }
        'brwsum;help;init' {
            break
        }
        'brwsum;help;tag' {
            break
        }
        'brwsum;help;verify' {
            break
        }
        'brwsum;help;update' {
            break
        }
        'brwsum;help;diff' {
            break
        }
        'brwsum;help;scrub' {
            break
        }
        'brwsum;help;protect' {
            break
        }
        'brwsum;help;repair' {
            break
        }
        'brwsum;help;cat' {
            break
        }
        'brwsum;help;copy' {
            break
        }
        'brwsum;help;show' {
            break
        }
        'brwsum;help;retag' {
            break
        }
        'brwsum;help;merge' {
            break
        }
        'brwsum;help;algorithms' {
            break
        }
        'brwsum;help;bench' {
            break
        }
        'brwsum;help;generate' {
            break
        }
        'brwsum;help;digest' {
            break
        }
        'brwsum;help;help' {
            break
        }
    })

    $completions.Where{ $_.CompletionText -like "$wordToComplete*" } |
        Sort-Object -Property ListItemText
}
