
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
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar; auto is on a terminal')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour verdicts; auto is on a terminal')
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
            [CompletionResult]::new('scrub', 'scrub', [CompletionResultType]::ParameterValue, 'Check the files that are most due, from the disk itself')
            [CompletionResult]::new('protect', 'protect', [CompletionResultType]::ParameterValue, 'Write parity, so that repair needs no copy')
            [CompletionResult]::new('repair', 'repair', [CompletionResultType]::ParameterValue, 'Restore damaged files, even without a good copy')
            [CompletionResult]::new('cat', 'cat', [CompletionResultType]::ParameterValue, 'Print a recorded file, but only once all of it has verified')
            [CompletionResult]::new('copy', 'copy', [CompletionResultType]::ParameterValue, 'Copy a directory, and read each copy back')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Print a manifest''s header and totals, without a key')
            [CompletionResult]::new('retag', 'retag', [CompletionResultType]::ParameterValue, 'Tag again under a new salt or secret, checking all')
            [CompletionResult]::new('merge', 'merge', [CompletionResultType]::ParameterValue, 'Join the parts from tag --shard, or the results of verify --shard')
            [CompletionResult]::new('algorithms', 'algorithms', [CompletionResultType]::ParameterValue, 'List the algorithms, their bounds and their kernels here')
            [CompletionResult]::new('bench', 'bench', [CompletionResultType]::ParameterValue, 'Measure algorithms and kernels on this machine')
            [CompletionResult]::new('generate', 'generate', [CompletionResultType]::ParameterValue, 'Print a man page or shell completions')
            [CompletionResult]::new('digest', 'digest', [CompletionResultType]::ParameterValue, 'Print bare digests, which authenticate nothing')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'brwsum;keygen' {
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar; auto is on a terminal')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour verdicts; auto is on a terminal')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;init' {
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Read the key from this file')
            [CompletionResult]::new('--key-file', '--key-file', [CompletionResultType]::ParameterName, 'Read the key from this file')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from this file''s first line')
            [CompletionResult]::new('--sign', '--sign', [CompletionResultType]::ParameterName, 'Sign with this SSH key, in place of a secret')
            [CompletionResult]::new('--label', '--label', [CompletionResultType]::ParameterName, 'Record what the manifest is for')
            [CompletionResult]::new('--serial', '--serial', [CompletionResultType]::ParameterName, 'Record this serial, which each later change raises [default: 1 for init or with --sign, else none]')
            [CompletionResult]::new('--exclude-from', '--exclude-from', [CompletionResultType]::ParameterName, 'Read more patterns for --exclude from FILE; - is standard input; repeatable')
            [CompletionResult]::new('--metadata', '--metadata', [CompletionResultType]::ParameterName, 'Also record: mode, owner, mtime, ... or all')
            [CompletionResult]::new('--against', '--against', [CompletionResultType]::ParameterName, 'Check files against a list such as SHA256SUMS')
            [CompletionResult]::new('--against-hash', '--against-hash', [CompletionResultType]::ParameterName, 'The hash of the lists, such as blake3 [default: what a line or the list''s name says, or else what fits the files]')
            [CompletionResult]::new('--against-encoding', '--against-encoding', [CompletionResultType]::ParameterName, 'The code page of the lists, such as windows-1252, cp850 or shift_jis [default: names are taken as they are]')
            [CompletionResult]::new('--against-signer', '--against-signer', [CompletionResultType]::ParameterName, 'Require LIST to be a manifest that a public key in this file has signed; repeatable')
            [CompletionResult]::new('--sums', '--sums', [CompletionResultType]::ParameterName, 'Also write a list that sha256sum -c or b3sum -c can check; repeatable')
            [CompletionResult]::new('-a', '-a', [CompletionResultType]::ParameterName, 'The hash function, or its family')
            [CompletionResult]::new('--algorithm', '--algorithm', [CompletionResultType]::ParameterName, 'The hash function, or its family')
            [CompletionResult]::new('--prime', '--prime', [CompletionResultType]::ParameterName, 'The prime of a family: 1271 or 1305')
            [CompletionResult]::new('--param', '--param', [CompletionResultType]::ParameterName, 'The parameter of a family')
            [CompletionResult]::new('--kdf', '--kdf', [CompletionResultType]::ParameterName, 'How to stretch a passphrase; blake3 is only for one that is already random [default: argon2id]')
            [CompletionResult]::new('--kdf-memory', '--kdf-memory', [CompletionResultType]::ParameterName, 'Memory for Argon2id, up to 2097152 [default: 65536]')
            [CompletionResult]::new('--kdf-passes', '--kdf-passes', [CompletionResultType]::ParameterName, 'Passes of Argon2id, 1 to 16 [default: 3]')
            [CompletionResult]::new('--kdf-lanes', '--kdf-lanes', [CompletionResultType]::ParameterName, 'Lanes of Argon2id, 1 to 16 [default: 4]')
            [CompletionResult]::new('--like', '--like', [CompletionResultType]::ParameterName, 'Take the salt and the options of this manifest, so that diff can compare the two')
            [CompletionResult]::new('--salt', '--salt', [CompletionResultType]::ParameterName, 'Use this salt of 32 hex digits, for a reproducible manifest')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--limit-rate', '--limit-rate', [CompletionResultType]::ParameterName, 'Read at most RATE bytes a second, such as 500K, 50M or 1G, which are powers of 1024')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'Use no instructions above this level; a level that the processor lacks is an error')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Leave out what matches this glob; repeatable')
            [CompletionResult]::new('--signer', '--signer', [CompletionResultType]::ParameterName, 'Require a signature by a public key in this file')
            [CompletionResult]::new('--parity', '--parity', [CompletionResultType]::ParameterName, 'Write this much parity, such as 5%')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar; auto is on a terminal')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour verdicts; auto is on a terminal')
            [CompletionResult]::new('--gitignore', '--gitignore', [CompletionResultType]::ParameterName, 'Leave out .git, and what each .gitignore ignores')
            [CompletionResult]::new('--ignore-missing', '--ignore-missing', [CompletionResultType]::ParameterName, 'Pass over the files that a LIST has, and that are not there')
            [CompletionResult]::new('--allow-empty', '--allow-empty', [CompletionResultType]::ParameterName, 'Write the manifest even if it covers no file')
            [CompletionResult]::new('--follow-links', '--follow-links', [CompletionResultType]::ParameterName, 'Follow symbolic links in directories')
            [CompletionResult]::new('--one-file-system', '--one-file-system', [CompletionResultType]::ParameterName, 'Do not enter other file systems')
            [CompletionResult]::new('--no-mmap', '--no-mmap', [CompletionResultType]::ParameterName, 'Read large files instead of mapping them into memory')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines')
            [CompletionResult]::new('--no-cache', '--no-cache', [CompletionResultType]::ParameterName, 'Read files from the disk itself, and leave the page cache as it is')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;tag' {
            [CompletionResult]::new('--archive', '--archive', [CompletionResultType]::ParameterName, 'Tag the members of this tar or zip; - is standard input')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Read the key from this file')
            [CompletionResult]::new('--key-file', '--key-file', [CompletionResultType]::ParameterName, 'Read the key from this file')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from this file''s first line')
            [CompletionResult]::new('--sign', '--sign', [CompletionResultType]::ParameterName, 'Sign with this SSH key, in place of a secret')
            [CompletionResult]::new('--label', '--label', [CompletionResultType]::ParameterName, 'Record what the manifest is for')
            [CompletionResult]::new('--serial', '--serial', [CompletionResultType]::ParameterName, 'Record this serial, which each later change raises [default: 1 for init or with --sign, else none]')
            [CompletionResult]::new('--exclude-from', '--exclude-from', [CompletionResultType]::ParameterName, 'Read more patterns for --exclude from FILE; - is standard input; repeatable')
            [CompletionResult]::new('--metadata', '--metadata', [CompletionResultType]::ParameterName, 'Also record: mode, owner, mtime, ... or all')
            [CompletionResult]::new('--against', '--against', [CompletionResultType]::ParameterName, 'Check files against a list such as SHA256SUMS')
            [CompletionResult]::new('--against-hash', '--against-hash', [CompletionResultType]::ParameterName, 'The hash of the lists, such as blake3 [default: what a line or the list''s name says, or else what fits the files]')
            [CompletionResult]::new('--against-encoding', '--against-encoding', [CompletionResultType]::ParameterName, 'The code page of the lists, such as windows-1252, cp850 or shift_jis [default: names are taken as they are]')
            [CompletionResult]::new('--against-signer', '--against-signer', [CompletionResultType]::ParameterName, 'Require LIST to be a manifest that a public key in this file has signed; repeatable')
            [CompletionResult]::new('--sums', '--sums', [CompletionResultType]::ParameterName, 'Also write a list that sha256sum -c or b3sum -c can check; repeatable')
            [CompletionResult]::new('--parity', '--parity', [CompletionResultType]::ParameterName, 'Write this much parity, such as 5%')
            [CompletionResult]::new('-a', '-a', [CompletionResultType]::ParameterName, 'The hash function, or its family')
            [CompletionResult]::new('--algorithm', '--algorithm', [CompletionResultType]::ParameterName, 'The hash function, or its family')
            [CompletionResult]::new('--prime', '--prime', [CompletionResultType]::ParameterName, 'The prime of a family: 1271 or 1305')
            [CompletionResult]::new('--param', '--param', [CompletionResultType]::ParameterName, 'The parameter of a family')
            [CompletionResult]::new('--kdf', '--kdf', [CompletionResultType]::ParameterName, 'How to stretch a passphrase; blake3 is only for one that is already random [default: argon2id]')
            [CompletionResult]::new('--kdf-memory', '--kdf-memory', [CompletionResultType]::ParameterName, 'Memory for Argon2id, up to 2097152 [default: 65536]')
            [CompletionResult]::new('--kdf-passes', '--kdf-passes', [CompletionResultType]::ParameterName, 'Passes of Argon2id, 1 to 16 [default: 3]')
            [CompletionResult]::new('--kdf-lanes', '--kdf-lanes', [CompletionResultType]::ParameterName, 'Lanes of Argon2id, 1 to 16 [default: 4]')
            [CompletionResult]::new('--like', '--like', [CompletionResultType]::ParameterName, 'Take the salt and the options of this manifest, so that diff can compare the two')
            [CompletionResult]::new('--salt', '--salt', [CompletionResultType]::ParameterName, 'Use this salt of 32 hex digits, for a reproducible manifest')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--limit-rate', '--limit-rate', [CompletionResultType]::ParameterName, 'Read at most RATE bytes a second, such as 500K, 50M or 1G, which are powers of 1024')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'Use no instructions above this level; a level that the processor lacks is an error')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Leave out what matches this glob; repeatable')
            [CompletionResult]::new('--signer', '--signer', [CompletionResultType]::ParameterName, 'Require a signature by a public key in this file')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--directory', '--directory', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--files-from', '--files-from', [CompletionResultType]::ParameterName, 'Read more PATHs from FILE, one on each line; - is standard input')
            [CompletionResult]::new('--stdin-name', '--stdin-name', [CompletionResultType]::ParameterName, 'Tag standard input under this name; implies the PATH - [default: stdin]')
            [CompletionResult]::new('--shard', '--shard', [CompletionResultType]::ParameterName, 'Read only share K of N, and write a part for merge')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Write the manifest here, not to standard output')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Write the manifest here, not to standard output')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar; auto is on a terminal')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour verdicts; auto is on a terminal')
            [CompletionResult]::new('--resume', '--resume', [CompletionResultType]::ParameterName, 'Keep FILE.journal, and carry on from it')
            [CompletionResult]::new('--gitignore', '--gitignore', [CompletionResultType]::ParameterName, 'Leave out .git, and what each .gitignore ignores')
            [CompletionResult]::new('--ignore-missing', '--ignore-missing', [CompletionResultType]::ParameterName, 'Pass over the files that a LIST has, and that are not there')
            [CompletionResult]::new('--allow-empty', '--allow-empty', [CompletionResultType]::ParameterName, 'Write the manifest even if it covers no file')
            [CompletionResult]::new('--follow-links', '--follow-links', [CompletionResultType]::ParameterName, 'Follow symbolic links in directories')
            [CompletionResult]::new('--one-file-system', '--one-file-system', [CompletionResultType]::ParameterName, 'Do not enter other file systems')
            [CompletionResult]::new('--no-mmap', '--no-mmap', [CompletionResultType]::ParameterName, 'Read large files instead of mapping them into memory')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--no-cache', '--no-cache', [CompletionResultType]::ParameterName, 'Read files from the disk itself, and leave the page cache as it is')
            [CompletionResult]::new('-0', '-0', [CompletionResultType]::ParameterName, 'The paths in a list end in a zero byte, as from find -print0')
            [CompletionResult]::new('--null', '--null', [CompletionResultType]::ParameterName, 'The paths in a list end in a zero byte, as from find -print0')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace FILE if it is empty or a manifest')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines; the manifest must go to a file')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;verify' {
            [CompletionResult]::new('--archive', '--archive', [CompletionResultType]::ParameterName, 'Check the members of this tar or zip; - is standard input')
            [CompletionResult]::new('--files-from', '--files-from', [CompletionResultType]::ParameterName, 'Read more PATHs from FILE, one on each line; - is standard input')
            [CompletionResult]::new('--against-hash', '--against-hash', [CompletionResultType]::ParameterName, 'The hash of the lists, such as blake3 [default: what a line or the list''s name says, or else what fits the files]')
            [CompletionResult]::new('--against-encoding', '--against-encoding', [CompletionResultType]::ParameterName, 'The code page of the lists, such as windows-1252, cp850 or shift_jis [default: names are taken as they are]')
            [CompletionResult]::new('--only', '--only', [CompletionResultType]::ParameterName, 'Take only what matches this glob, or lies in a directory that does; repeatable')
            [CompletionResult]::new('--stdin-name', '--stdin-name', [CompletionResultType]::ParameterName, 'The entry that standard input stands for; implies the PATH - [default: the only entry]')
            [CompletionResult]::new('--allow-growth', '--allow-growth', [CompletionResultType]::ParameterName, 'Pass files which match this glob and have only grown; repeatable')
            [CompletionResult]::new('--shard', '--shard', [CompletionResultType]::ParameterName, 'Check only the K-th of N shards, counting from 1')
            [CompletionResult]::new('--sums', '--sums', [CompletionResultType]::ParameterName, 'Also write a list that sha256sum -c or b3sum -c can check; repeatable')
            [CompletionResult]::new('--label', '--label', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s label is TEXT')
            [CompletionResult]::new('--expect-seal', '--expect-seal', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s seal is HEX')
            [CompletionResult]::new('--min-serial', '--min-serial', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s serial is at least N')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Read the key from this file')
            [CompletionResult]::new('--key-file', '--key-file', [CompletionResultType]::ParameterName, 'Read the key from this file')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from this file''s first line')
            [CompletionResult]::new('--signer', '--signer', [CompletionResultType]::ParameterName, 'Require a signature by a public key in this file')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--directory', '--directory', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--map', '--map', [CompletionResultType]::ParameterName, 'Look at NEW for what is recorded at or under OLD; repeatable')
            [CompletionResult]::new('--mtime-window', '--mtime-window', [CompletionResultType]::ParameterName, 'Treat mtimes within SECONDS as equal')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--limit-rate', '--limit-rate', [CompletionResultType]::ParameterName, 'Read at most RATE bytes a second, such as 500K, 50M or 1G, which are powers of 1024')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'Use no instructions above this level; a level that the processor lacks is an error')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Do not report or fail on additions that match this glob; repeatable')
            [CompletionResult]::new('--exclude-from', '--exclude-from', [CompletionResultType]::ParameterName, 'Read more patterns for --exclude from FILE; - is standard input; repeatable')
            [CompletionResult]::new('--against', '--against', [CompletionResultType]::ParameterName, 'Check against a list such as SHA256SUMS, with no key')
            [CompletionResult]::new('--against-signer', '--against-signer', [CompletionResultType]::ParameterName, 'Require LIST to be a manifest that a public key in this file has signed; repeatable')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar; auto is on a terminal')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour verdicts; auto is on a terminal')
            [CompletionResult]::new('-0', '-0', [CompletionResultType]::ParameterName, 'The paths in a list end in a zero byte, as from find -print0')
            [CompletionResult]::new('--null', '--null', [CompletionResultType]::ParameterName, 'The paths in a list end in a zero byte, as from find -print0')
            [CompletionResult]::new('--list', '--list', [CompletionResultType]::ParameterName, 'Print only the paths that differ; with -0, raw and ended by zero bytes')
            [CompletionResult]::new('--no-content', '--no-content', [CompletionResultType]::ParameterName, 'Check names, kinds, sizes and metadata only')
            [CompletionResult]::new('--salvage', '--salvage', [CompletionResultType]::ParameterName, 'If the manifest is damaged, check the files whose lines still parse; the status is still 3')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace the FILE of --sums if it is empty or such a list')
            [CompletionResult]::new('--no-cache', '--no-cache', [CompletionResultType]::ParameterName, 'Read files from the disk itself, and leave the page cache as it is')
            [CompletionResult]::new('--no-mmap', '--no-mmap', [CompletionResultType]::ParameterName, 'Read large files instead of mapping them into memory')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines')
            [CompletionResult]::new('--explain', '--explain', [CompletionResultType]::ParameterName, 'Say which size or metadata differs; the default on a terminal')
            [CompletionResult]::new('--no-explain', '--no-explain', [CompletionResultType]::ParameterName, 'Do not, even on a terminal')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Also print a line for each intact path')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Also print a line for each intact path')
            [CompletionResult]::new('--ignore-missing', '--ignore-missing', [CompletionResultType]::ParameterName, 'Do not report or fail on missing paths')
            [CompletionResult]::new('--ignore-added', '--ignore-added', [CompletionResultType]::ParameterName, 'Do not report or fail on added paths')
            [CompletionResult]::new('--ignore-metadata', '--ignore-metadata', [CompletionResultType]::ParameterName, 'Do not report or fail on other metadata')
            [CompletionResult]::new('--status', '--status', [CompletionResultType]::ParameterName, 'Print nothing, and only set the exit status')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;update' {
            [CompletionResult]::new('--accept', '--accept', [CompletionResultType]::ParameterName, 'Such as changed,missing or all')
            [CompletionResult]::new('--exclude-from', '--exclude-from', [CompletionResultType]::ParameterName, 'Read more patterns for --exclude from FILE; - is standard input; repeatable')
            [CompletionResult]::new('--set-label', '--set-label', [CompletionResultType]::ParameterName, 'Give the manifest this label; an empty one removes it')
            [CompletionResult]::new('--serial', '--serial', [CompletionResultType]::ParameterName, 'Give the manifest this serial, which must be above its own [default: one more, if it has one]')
            [CompletionResult]::new('--allow-growth', '--allow-growth', [CompletionResultType]::ParameterName, 'Accept that files which match this glob have grown; repeatable')
            [CompletionResult]::new('--files-from', '--files-from', [CompletionResultType]::ParameterName, 'Read more PATHs from FILE, one on each line; - is standard input')
            [CompletionResult]::new('--against-hash', '--against-hash', [CompletionResultType]::ParameterName, 'The hash of the lists, such as blake3 [default: what a line or the list''s name says, or else what fits the files]')
            [CompletionResult]::new('--against-encoding', '--against-encoding', [CompletionResultType]::ParameterName, 'The code page of the lists, such as windows-1252, cp850 or shift_jis [default: names are taken as they are]')
            [CompletionResult]::new('--against-signer', '--against-signer', [CompletionResultType]::ParameterName, 'Require LIST to be a manifest that a public key in this file has signed; repeatable')
            [CompletionResult]::new('--only', '--only', [CompletionResultType]::ParameterName, 'Take only what matches this glob, or lies in a directory that does; repeatable')
            [CompletionResult]::new('--parity-dir', '--parity-dir', [CompletionResultType]::ParameterName, 'The parity is in DIR, such as on another disk')
            [CompletionResult]::new('--sign', '--sign', [CompletionResultType]::ParameterName, 'Sign with this SSH key, in place of a secret')
            [CompletionResult]::new('--label', '--label', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s label is TEXT')
            [CompletionResult]::new('--expect-seal', '--expect-seal', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s seal is HEX')
            [CompletionResult]::new('--min-serial', '--min-serial', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s serial is at least N')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Read the key from this file')
            [CompletionResult]::new('--key-file', '--key-file', [CompletionResultType]::ParameterName, 'Read the key from this file')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from this file''s first line')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--directory', '--directory', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--map', '--map', [CompletionResultType]::ParameterName, 'Look at NEW for what is recorded at or under OLD; repeatable')
            [CompletionResult]::new('--mtime-window', '--mtime-window', [CompletionResultType]::ParameterName, 'Treat mtimes within SECONDS as equal')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--limit-rate', '--limit-rate', [CompletionResultType]::ParameterName, 'Read at most RATE bytes a second, such as 500K, 50M or 1G, which are powers of 1024')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'Use no instructions above this level; a level that the processor lacks is an error')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Add this glob to the manifest''s patterns, and drop the entries that it covers; repeatable')
            [CompletionResult]::new('--signer', '--signer', [CompletionResultType]::ParameterName, 'Require a signature by a public key in this file')
            [CompletionResult]::new('--against', '--against', [CompletionResultType]::ParameterName, 'Accept only content that a list such as SHA256SUMS vouches for')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar; auto is on a terminal')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour verdicts; auto is on a terminal')
            [CompletionResult]::new('--no-recursion', '--no-recursion', [CompletionResultType]::ParameterName, 'Take each PATH alone, as from dpkg -L: not what is in a directory')
            [CompletionResult]::new('--trust-mtime', '--trust-mtime', [CompletionResultType]::ParameterName, 'Skip files whose size and mtime are unchanged')
            [CompletionResult]::new('--allow-empty', '--allow-empty', [CompletionResultType]::ParameterName, 'Write the manifest even if no file is left in it')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'Report what would be done, and write nothing')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Report what would be done, and write nothing')
            [CompletionResult]::new('-0', '-0', [CompletionResultType]::ParameterName, 'The paths in a list end in a zero byte, as from find -print0')
            [CompletionResult]::new('--null', '--null', [CompletionResultType]::ParameterName, 'The paths in a list end in a zero byte, as from find -print0')
            [CompletionResult]::new('--ignore-missing', '--ignore-missing', [CompletionResultType]::ParameterName, 'Pass over the files that a LIST has, and that are not there')
            [CompletionResult]::new('--no-cache', '--no-cache', [CompletionResultType]::ParameterName, 'Read files from the disk itself, and leave the page cache as it is')
            [CompletionResult]::new('--no-mmap', '--no-mmap', [CompletionResultType]::ParameterName, 'Read large files instead of mapping them into memory')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines')
            [CompletionResult]::new('--explain', '--explain', [CompletionResultType]::ParameterName, 'Say which size or metadata differs; the default on a terminal')
            [CompletionResult]::new('--no-explain', '--no-explain', [CompletionResultType]::ParameterName, 'Do not, even on a terminal')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;diff' {
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Read the key from this file')
            [CompletionResult]::new('--key-file', '--key-file', [CompletionResultType]::ParameterName, 'Read the key from this file')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from this file''s first line')
            [CompletionResult]::new('--signer', '--signer', [CompletionResultType]::ParameterName, 'Require a signature by a public key in this file')
            [CompletionResult]::new('--mtime-window', '--mtime-window', [CompletionResultType]::ParameterName, 'Treat mtimes within SECONDS as equal')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Do not report or fail on additions that match this glob; repeatable')
            [CompletionResult]::new('--exclude-from', '--exclude-from', [CompletionResultType]::ParameterName, 'Read more patterns for --exclude from FILE; - is standard input; repeatable')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar; auto is on a terminal')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour verdicts; auto is on a terminal')
            [CompletionResult]::new('--ignore-missing', '--ignore-missing', [CompletionResultType]::ParameterName, 'Do not report or fail on missing paths')
            [CompletionResult]::new('--ignore-added', '--ignore-added', [CompletionResultType]::ParameterName, 'Do not report or fail on added paths')
            [CompletionResult]::new('--ignore-metadata', '--ignore-metadata', [CompletionResultType]::ParameterName, 'Do not report or fail on other metadata')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines')
            [CompletionResult]::new('--explain', '--explain', [CompletionResultType]::ParameterName, 'Say which size or metadata differs; the default on a terminal')
            [CompletionResult]::new('--no-explain', '--no-explain', [CompletionResultType]::ParameterName, 'Do not, even on a terminal')
            [CompletionResult]::new('--status', '--status', [CompletionResultType]::ParameterName, 'Print nothing, and only set the exit status')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Also print a line for each path that is the same')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Also print a line for each path that is the same')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;scrub' {
            [CompletionResult]::new('--state', '--state', [CompletionResultType]::ParameterName, 'Keep the history of checks in this file')
            [CompletionResult]::new('--for', '--for', [CompletionResultType]::ParameterName, 'Start no further file after TIME, such as 2h')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'Read about SIZE at the most, such as 500G')
            [CompletionResult]::new('--files-from', '--files-from', [CompletionResultType]::ParameterName, 'Read more PATHs from FILE, one on each line; - is standard input')
            [CompletionResult]::new('--only', '--only', [CompletionResultType]::ParameterName, 'Take only what matches this glob, or lies in a directory that does; repeatable')
            [CompletionResult]::new('--parity-dir', '--parity-dir', [CompletionResultType]::ParameterName, 'The parity is in DIR, such as on another disk')
            [CompletionResult]::new('--label', '--label', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s label is TEXT')
            [CompletionResult]::new('--expect-seal', '--expect-seal', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s seal is HEX')
            [CompletionResult]::new('--min-serial', '--min-serial', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s serial is at least N')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Read the key from this file')
            [CompletionResult]::new('--key-file', '--key-file', [CompletionResultType]::ParameterName, 'Read the key from this file')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from this file''s first line')
            [CompletionResult]::new('--signer', '--signer', [CompletionResultType]::ParameterName, 'Require a signature by a public key in this file')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--directory', '--directory', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--map', '--map', [CompletionResultType]::ParameterName, 'Look at NEW for what is recorded at or under OLD; repeatable')
            [CompletionResult]::new('--mtime-window', '--mtime-window', [CompletionResultType]::ParameterName, 'Treat mtimes within SECONDS as equal')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--limit-rate', '--limit-rate', [CompletionResultType]::ParameterName, 'Read at most RATE bytes a second, such as 500K, 50M or 1G, which are powers of 1024')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'Use no instructions above this level; a level that the processor lacks is an error')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Do not report or fail on additions that match this glob; repeatable')
            [CompletionResult]::new('--exclude-from', '--exclude-from', [CompletionResultType]::ParameterName, 'Read more patterns for --exclude from FILE; - is standard input; repeatable')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar; auto is on a terminal')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour verdicts; auto is on a terminal')
            [CompletionResult]::new('--report', '--report', [CompletionResultType]::ParameterName, 'Only tell what is damaged or unchecked')
            [CompletionResult]::new('-0', '-0', [CompletionResultType]::ParameterName, 'The paths in a list end in a zero byte, as from find -print0')
            [CompletionResult]::new('--null', '--null', [CompletionResultType]::ParameterName, 'The paths in a list end in a zero byte, as from find -print0')
            [CompletionResult]::new('--no-cache', '--no-cache', [CompletionResultType]::ParameterName, 'Read files from the disk itself, and leave the page cache as it is')
            [CompletionResult]::new('--no-mmap', '--no-mmap', [CompletionResultType]::ParameterName, 'Read large files instead of mapping them into memory')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines')
            [CompletionResult]::new('--explain', '--explain', [CompletionResultType]::ParameterName, 'Say which size or metadata differs; the default on a terminal')
            [CompletionResult]::new('--no-explain', '--no-explain', [CompletionResultType]::ParameterName, 'Do not, even on a terminal')
            [CompletionResult]::new('--ignore-missing', '--ignore-missing', [CompletionResultType]::ParameterName, 'Do not report or fail on missing paths')
            [CompletionResult]::new('--ignore-added', '--ignore-added', [CompletionResultType]::ParameterName, 'Do not report or fail on added paths')
            [CompletionResult]::new('--ignore-metadata', '--ignore-metadata', [CompletionResultType]::ParameterName, 'Do not report or fail on other metadata')
            [CompletionResult]::new('-v', '-v', [CompletionResultType]::ParameterName, 'Also print a line for each intact path')
            [CompletionResult]::new('--verbose', '--verbose', [CompletionResultType]::ParameterName, 'Also print a line for each intact path')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;protect' {
            [CompletionResult]::new('--parity', '--parity', [CompletionResultType]::ParameterName, 'Write this much parity, such as 5%')
            [CompletionResult]::new('--label', '--label', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s label is TEXT')
            [CompletionResult]::new('--expect-seal', '--expect-seal', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s seal is HEX')
            [CompletionResult]::new('--min-serial', '--min-serial', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s serial is at least N')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Read the key from this file')
            [CompletionResult]::new('--key-file', '--key-file', [CompletionResultType]::ParameterName, 'Read the key from this file')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from this file''s first line')
            [CompletionResult]::new('--signer', '--signer', [CompletionResultType]::ParameterName, 'Require a signature by a public key in this file')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--directory', '--directory', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--map', '--map', [CompletionResultType]::ParameterName, 'Look at NEW for what is recorded at or under OLD; repeatable')
            [CompletionResult]::new('--mtime-window', '--mtime-window', [CompletionResultType]::ParameterName, 'Treat mtimes within SECONDS as equal')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--limit-rate', '--limit-rate', [CompletionResultType]::ParameterName, 'Read at most RATE bytes a second, such as 500K, 50M or 1G, which are powers of 1024')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'Use no instructions above this level; a level that the processor lacks is an error')
            [CompletionResult]::new('--parity-dir', '--parity-dir', [CompletionResultType]::ParameterName, 'The parity is in DIR, such as on another disk')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar; auto is on a terminal')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour verdicts; auto is on a terminal')
            [CompletionResult]::new('--remove', '--remove', [CompletionResultType]::ParameterName, 'Remove all parity')
            [CompletionResult]::new('--no-cache', '--no-cache', [CompletionResultType]::ParameterName, 'Read files from the disk itself, and leave the page cache as it is')
            [CompletionResult]::new('--no-mmap', '--no-mmap', [CompletionResultType]::ParameterName, 'Read large files instead of mapping them into memory')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines')
            [CompletionResult]::new('--explain', '--explain', [CompletionResultType]::ParameterName, 'Say which size or metadata differs; the default on a terminal')
            [CompletionResult]::new('--no-explain', '--no-explain', [CompletionResultType]::ParameterName, 'Do not, even on a terminal')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;repair' {
            [CompletionResult]::new('--from', '--from', [CompletionResultType]::ParameterName, 'A copy to take from; can be repeated')
            [CompletionResult]::new('--restore', '--restore', [CompletionResultType]::ParameterName, 'Also undo missing,changed,metadata or all')
            [CompletionResult]::new('--backup-dir', '--backup-dir', [CompletionResultType]::ParameterName, 'Keep replaced files in DIR')
            [CompletionResult]::new('--files-from', '--files-from', [CompletionResultType]::ParameterName, 'Read more PATHs from FILE, one on each line; - is standard input')
            [CompletionResult]::new('--only', '--only', [CompletionResultType]::ParameterName, 'Take only what matches this glob, or lies in a directory that does; repeatable')
            [CompletionResult]::new('--parity-dir', '--parity-dir', [CompletionResultType]::ParameterName, 'The parity is in DIR, such as on another disk')
            [CompletionResult]::new('--label', '--label', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s label is TEXT')
            [CompletionResult]::new('--expect-seal', '--expect-seal', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s seal is HEX')
            [CompletionResult]::new('--min-serial', '--min-serial', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s serial is at least N')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Read the key from this file')
            [CompletionResult]::new('--key-file', '--key-file', [CompletionResultType]::ParameterName, 'Read the key from this file')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from this file''s first line')
            [CompletionResult]::new('--signer', '--signer', [CompletionResultType]::ParameterName, 'Require a signature by a public key in this file')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--directory', '--directory', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--map', '--map', [CompletionResultType]::ParameterName, 'Look at NEW for what is recorded at or under OLD; repeatable')
            [CompletionResult]::new('--mtime-window', '--mtime-window', [CompletionResultType]::ParameterName, 'Treat mtimes within SECONDS as equal')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--limit-rate', '--limit-rate', [CompletionResultType]::ParameterName, 'Read at most RATE bytes a second, such as 500K, 50M or 1G, which are powers of 1024')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'Use no instructions above this level; a level that the processor lacks is an error')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar; auto is on a terminal')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour verdicts; auto is on a terminal')
            [CompletionResult]::new('--no-backup', '--no-backup', [CompletionResultType]::ParameterName, 'Keep no replaced files')
            [CompletionResult]::new('--no-search', '--no-search', [CompletionResultType]::ParameterName, 'Take only copies that fit as a whole')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'Report what would be done, and write nothing')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Report what would be done, and write nothing')
            [CompletionResult]::new('-0', '-0', [CompletionResultType]::ParameterName, 'The paths in a list end in a zero byte, as from find -print0')
            [CompletionResult]::new('--null', '--null', [CompletionResultType]::ParameterName, 'The paths in a list end in a zero byte, as from find -print0')
            [CompletionResult]::new('--no-cache', '--no-cache', [CompletionResultType]::ParameterName, 'Read files from the disk itself, and leave the page cache as it is')
            [CompletionResult]::new('--no-mmap', '--no-mmap', [CompletionResultType]::ParameterName, 'Read large files instead of mapping them into memory')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines')
            [CompletionResult]::new('--explain', '--explain', [CompletionResultType]::ParameterName, 'Say which size or metadata differs; the default on a terminal')
            [CompletionResult]::new('--no-explain', '--no-explain', [CompletionResultType]::ParameterName, 'Do not, even on a terminal')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;cat' {
            [CompletionResult]::new('--label', '--label', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s label is TEXT')
            [CompletionResult]::new('--expect-seal', '--expect-seal', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s seal is HEX')
            [CompletionResult]::new('--min-serial', '--min-serial', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s serial is at least N')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Read the key from this file')
            [CompletionResult]::new('--key-file', '--key-file', [CompletionResultType]::ParameterName, 'Read the key from this file')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from this file''s first line')
            [CompletionResult]::new('--signer', '--signer', [CompletionResultType]::ParameterName, 'Require a signature by a public key in this file')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--directory', '--directory', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--map', '--map', [CompletionResultType]::ParameterName, 'Look at NEW for what is recorded at or under OLD; repeatable')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--limit-rate', '--limit-rate', [CompletionResultType]::ParameterName, 'Read at most RATE bytes a second, such as 500K, 50M or 1G, which are powers of 1024')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'Use no instructions above this level; a level that the processor lacks is an error')
            [CompletionResult]::new('--mtime-window', '--mtime-window', [CompletionResultType]::ParameterName, 'Treat mtimes within SECONDS as equal')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar; auto is on a terminal')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour verdicts; auto is on a terminal')
            [CompletionResult]::new('--no-cache', '--no-cache', [CompletionResultType]::ParameterName, 'Read files from the disk itself, and leave the page cache as it is')
            [CompletionResult]::new('--no-mmap', '--no-mmap', [CompletionResultType]::ParameterName, 'Read large files instead of mapping them into memory')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--explain', '--explain', [CompletionResultType]::ParameterName, 'Say which size or metadata differs; the default on a terminal')
            [CompletionResult]::new('--no-explain', '--no-explain', [CompletionResultType]::ParameterName, 'Do not, even on a terminal')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;copy' {
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Do not copy what matches this glob; repeatable')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Read the key from this file')
            [CompletionResult]::new('--key-file', '--key-file', [CompletionResultType]::ParameterName, 'Read the key from this file')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from this file''s first line')
            [CompletionResult]::new('--signer', '--signer', [CompletionResultType]::ParameterName, 'Require a signature by a public key in this file')
            [CompletionResult]::new('--sign', '--sign', [CompletionResultType]::ParameterName, 'Sign with this SSH key, in place of a secret')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--limit-rate', '--limit-rate', [CompletionResultType]::ParameterName, 'Read at most RATE bytes a second, such as 500K, 50M or 1G, which are powers of 1024')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'Use no instructions above this level; a level that the processor lacks is an error')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar; auto is on a terminal')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour verdicts; auto is on a terminal')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'Count what would be copied, and write nothing')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Count what would be copied, and write nothing')
            [CompletionResult]::new('--read-once', '--read-once', [CompletionResultType]::ParameterName, 'Do not read SOURCE a second time where no manifest vouches for it')
            [CompletionResult]::new('--no-mmap', '--no-mmap', [CompletionResultType]::ParameterName, 'Read large files instead of mapping them into memory')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;show' {
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar; auto is on a terminal')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour verdicts; auto is on a terminal')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;retag' {
            [CompletionResult]::new('--new-key-file', '--new-key-file', [CompletionResultType]::ParameterName, 'Read the new key from this file')
            [CompletionResult]::new('--new-passphrase-file', '--new-passphrase-file', [CompletionResultType]::ParameterName, 'Read the new passphrase from this file''s first line')
            [CompletionResult]::new('--sign', '--sign', [CompletionResultType]::ParameterName, 'Sign the new manifest with this SSH key')
            [CompletionResult]::new('--metadata', '--metadata', [CompletionResultType]::ParameterName, 'Record these, as with tag')
            [CompletionResult]::new('--serial', '--serial', [CompletionResultType]::ParameterName, 'Give the new manifest this serial [default: one more, if the old one has one]')
            [CompletionResult]::new('-a', '-a', [CompletionResultType]::ParameterName, 'The hash function, or its family')
            [CompletionResult]::new('--algorithm', '--algorithm', [CompletionResultType]::ParameterName, 'The hash function, or its family')
            [CompletionResult]::new('--prime', '--prime', [CompletionResultType]::ParameterName, 'The prime of a family: 1271 or 1305')
            [CompletionResult]::new('--param', '--param', [CompletionResultType]::ParameterName, 'The parameter of a family')
            [CompletionResult]::new('--kdf', '--kdf', [CompletionResultType]::ParameterName, 'How to stretch a passphrase; blake3 is only for one that is already random [default: argon2id]')
            [CompletionResult]::new('--kdf-memory', '--kdf-memory', [CompletionResultType]::ParameterName, 'Memory for Argon2id, up to 2097152 [default: 65536]')
            [CompletionResult]::new('--kdf-passes', '--kdf-passes', [CompletionResultType]::ParameterName, 'Passes of Argon2id, 1 to 16 [default: 3]')
            [CompletionResult]::new('--kdf-lanes', '--kdf-lanes', [CompletionResultType]::ParameterName, 'Lanes of Argon2id, 1 to 16 [default: 4]')
            [CompletionResult]::new('--label', '--label', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s label is TEXT')
            [CompletionResult]::new('--expect-seal', '--expect-seal', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s seal is HEX')
            [CompletionResult]::new('--min-serial', '--min-serial', [CompletionResultType]::ParameterName, 'Fail unless the manifest''s serial is at least N')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Read the key from this file')
            [CompletionResult]::new('--key-file', '--key-file', [CompletionResultType]::ParameterName, 'Read the key from this file')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from this file''s first line')
            [CompletionResult]::new('--signer', '--signer', [CompletionResultType]::ParameterName, 'Require a signature by a public key in this file')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--directory', '--directory', [CompletionResultType]::ParameterName, 'Look for the files in DIR')
            [CompletionResult]::new('--map', '--map', [CompletionResultType]::ParameterName, 'Look at NEW for what is recorded at or under OLD; repeatable')
            [CompletionResult]::new('--mtime-window', '--mtime-window', [CompletionResultType]::ParameterName, 'Treat mtimes within SECONDS as equal')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--limit-rate', '--limit-rate', [CompletionResultType]::ParameterName, 'Read at most RATE bytes a second, such as 500K, 50M or 1G, which are powers of 1024')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'Use no instructions above this level; a level that the processor lacks is an error')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Write the new manifest here')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Write the new manifest here')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar; auto is on a terminal')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour verdicts; auto is on a terminal')
            [CompletionResult]::new('--resume', '--resume', [CompletionResultType]::ParameterName, 'Keep a journal, and carry on from it')
            [CompletionResult]::new('--new-passphrase', '--new-passphrase', [CompletionResultType]::ParameterName, 'Ask for the new passphrase')
            [CompletionResult]::new('--no-cache', '--no-cache', [CompletionResultType]::ParameterName, 'Read files from the disk itself, and leave the page cache as it is')
            [CompletionResult]::new('--no-mmap', '--no-mmap', [CompletionResultType]::ParameterName, 'Read large files instead of mapping them into memory')
            [CompletionResult]::new('--explain', '--explain', [CompletionResultType]::ParameterName, 'Say which size or metadata differs; the default on a terminal')
            [CompletionResult]::new('--no-explain', '--no-explain', [CompletionResultType]::ParameterName, 'Do not, even on a terminal')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace FILE if it is empty or a manifest')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;merge' {
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'Read the key from this file')
            [CompletionResult]::new('--key-file', '--key-file', [CompletionResultType]::ParameterName, 'Read the key from this file')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Read the passphrase from this file''s first line')
            [CompletionResult]::new('--signer', '--signer', [CompletionResultType]::ParameterName, 'Require a signature by a public key in this file')
            [CompletionResult]::new('--sign', '--sign', [CompletionResultType]::ParameterName, 'Sign with this SSH key, in place of a secret')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Write the manifest here, not to standard output')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Write the manifest here, not to standard output')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar; auto is on a terminal')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour verdicts; auto is on a terminal')
            [CompletionResult]::new('--results', '--results', [CompletionResultType]::ParameterName, 'Give the verdict on the JSON from verify --shard')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace FILE if it is empty or a manifest')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Print no summary')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines; a manifest must go to a file')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;algorithms' {
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar; auto is on a terminal')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour verdicts; auto is on a terminal')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;bench' {
            [CompletionResult]::new('-a', '-a', [CompletionResultType]::ParameterName, 'The hash function, or its family')
            [CompletionResult]::new('--algorithm', '--algorithm', [CompletionResultType]::ParameterName, 'The hash function, or its family')
            [CompletionResult]::new('--prime', '--prime', [CompletionResultType]::ParameterName, 'The prime of a family: 1271 or 1305')
            [CompletionResult]::new('--param', '--param', [CompletionResultType]::ParameterName, 'The parameter of a family')
            [CompletionResult]::new('--size', '--size', [CompletionResultType]::ParameterName, 'Message size, such as 4000 or 64K')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--limit-rate', '--limit-rate', [CompletionResultType]::ParameterName, 'Read at most RATE bytes a second, such as 500K, 50M or 1G, which are powers of 1024')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'Use no instructions above this level; a level that the processor lacks is an error')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar; auto is on a terminal')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour verdicts; auto is on a terminal')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print JSON Lines')
            [CompletionResult]::new('--no-mmap', '--no-mmap', [CompletionResultType]::ParameterName, 'Read large files instead of mapping them into memory')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;generate' {
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar; auto is on a terminal')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour verdicts; auto is on a terminal')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'brwsum;digest' {
            [CompletionResult]::new('--hash-key', '--hash-key', [CompletionResultType]::ParameterName, 'The hash key''s raw bytes, if the algorithm has one')
            [CompletionResult]::new('-a', '-a', [CompletionResultType]::ParameterName, 'The hash function, or its family')
            [CompletionResult]::new('--algorithm', '--algorithm', [CompletionResultType]::ParameterName, 'The hash function, or its family')
            [CompletionResult]::new('--prime', '--prime', [CompletionResultType]::ParameterName, 'The prime of a family: 1271 or 1305')
            [CompletionResult]::new('--param', '--param', [CompletionResultType]::ParameterName, 'The parameter of a family')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Use at most N threads; 1 reads in manifest order')
            [CompletionResult]::new('--limit-rate', '--limit-rate', [CompletionResultType]::ParameterName, 'Read at most RATE bytes a second, such as 500K, 50M or 1G, which are powers of 1024')
            [CompletionResult]::new('--kernel', '--kernel', [CompletionResultType]::ParameterName, 'Use no instructions above this level; a level that the processor lacks is an error')
            [CompletionResult]::new('--progress', '--progress', [CompletionResultType]::ParameterName, 'Show a progress bar; auto is on a terminal')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'Colour verdicts; auto is on a terminal')
            [CompletionResult]::new('--no-mmap', '--no-mmap', [CompletionResultType]::ParameterName, 'Read large files instead of mapping them into memory')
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
            [CompletionResult]::new('scrub', 'scrub', [CompletionResultType]::ParameterValue, 'Check the files that are most due, from the disk itself')
            [CompletionResult]::new('protect', 'protect', [CompletionResultType]::ParameterValue, 'Write parity, so that repair needs no copy')
            [CompletionResult]::new('repair', 'repair', [CompletionResultType]::ParameterValue, 'Restore damaged files, even without a good copy')
            [CompletionResult]::new('cat', 'cat', [CompletionResultType]::ParameterValue, 'Print a recorded file, but only once all of it has verified')
            [CompletionResult]::new('copy', 'copy', [CompletionResultType]::ParameterValue, 'Copy a directory, and read each copy back')
            [CompletionResult]::new('show', 'show', [CompletionResultType]::ParameterValue, 'Print a manifest''s header and totals, without a key')
            [CompletionResult]::new('retag', 'retag', [CompletionResultType]::ParameterValue, 'Tag again under a new salt or secret, checking all')
            [CompletionResult]::new('merge', 'merge', [CompletionResultType]::ParameterValue, 'Join the parts from tag --shard, or the results of verify --shard')
            [CompletionResult]::new('algorithms', 'algorithms', [CompletionResultType]::ParameterValue, 'List the algorithms, their bounds and their kernels here')
            [CompletionResult]::new('bench', 'bench', [CompletionResultType]::ParameterValue, 'Measure algorithms and kernels on this machine')
            [CompletionResult]::new('generate', 'generate', [CompletionResultType]::ParameterValue, 'Print a man page or shell completions')
            [CompletionResult]::new('digest', 'digest', [CompletionResultType]::ParameterValue, 'Print bare digests, which authenticate nothing')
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
