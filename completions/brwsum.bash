_brwsum() {
    local i cur prev opts cmd
    COMPREPLY=()
    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
        cur="$2"
    else
        cur="${COMP_WORDS[COMP_CWORD]}"
    fi
    prev="$3"
    cmd=""
    opts=""

    for i in "${COMP_WORDS[@]:0:COMP_CWORD}"
    do
        case "${cmd},${i}" in
            ",$1")
                cmd="brwsum"
                ;;
            brwsum,algorithms)
                cmd="brwsum__subcmd__algorithms"
                ;;
            brwsum,bench)
                cmd="brwsum__subcmd__bench"
                ;;
            brwsum,cat)
                cmd="brwsum__subcmd__cat"
                ;;
            brwsum,copy)
                cmd="brwsum__subcmd__copy"
                ;;
            brwsum,diff)
                cmd="brwsum__subcmd__diff"
                ;;
            brwsum,digest)
                cmd="brwsum__subcmd__digest"
                ;;
            brwsum,generate)
                cmd="brwsum__subcmd__generate"
                ;;
            brwsum,help)
                cmd="brwsum__subcmd__help"
                ;;
            brwsum,init)
                cmd="brwsum__subcmd__init"
                ;;
            brwsum,keygen)
                cmd="brwsum__subcmd__keygen"
                ;;
            brwsum,merge)
                cmd="brwsum__subcmd__merge"
                ;;
            brwsum,protect)
                cmd="brwsum__subcmd__protect"
                ;;
            brwsum,repair)
                cmd="brwsum__subcmd__repair"
                ;;
            brwsum,retag)
                cmd="brwsum__subcmd__retag"
                ;;
            brwsum,scrub)
                cmd="brwsum__subcmd__scrub"
                ;;
            brwsum,show)
                cmd="brwsum__subcmd__show"
                ;;
            brwsum,tag)
                cmd="brwsum__subcmd__tag"
                ;;
            brwsum,update)
                cmd="brwsum__subcmd__update"
                ;;
            brwsum,verify)
                cmd="brwsum__subcmd__verify"
                ;;
            brwsum__subcmd__help,algorithms)
                cmd="brwsum__subcmd__help__subcmd__algorithms"
                ;;
            brwsum__subcmd__help,bench)
                cmd="brwsum__subcmd__help__subcmd__bench"
                ;;
            brwsum__subcmd__help,cat)
                cmd="brwsum__subcmd__help__subcmd__cat"
                ;;
            brwsum__subcmd__help,copy)
                cmd="brwsum__subcmd__help__subcmd__copy"
                ;;
            brwsum__subcmd__help,diff)
                cmd="brwsum__subcmd__help__subcmd__diff"
                ;;
            brwsum__subcmd__help,digest)
                cmd="brwsum__subcmd__help__subcmd__digest"
                ;;
            brwsum__subcmd__help,generate)
                cmd="brwsum__subcmd__help__subcmd__generate"
                ;;
            brwsum__subcmd__help,help)
                cmd="brwsum__subcmd__help__subcmd__help"
                ;;
            brwsum__subcmd__help,init)
                cmd="brwsum__subcmd__help__subcmd__init"
                ;;
            brwsum__subcmd__help,keygen)
                cmd="brwsum__subcmd__help__subcmd__keygen"
                ;;
            brwsum__subcmd__help,merge)
                cmd="brwsum__subcmd__help__subcmd__merge"
                ;;
            brwsum__subcmd__help,protect)
                cmd="brwsum__subcmd__help__subcmd__protect"
                ;;
            brwsum__subcmd__help,repair)
                cmd="brwsum__subcmd__help__subcmd__repair"
                ;;
            brwsum__subcmd__help,retag)
                cmd="brwsum__subcmd__help__subcmd__retag"
                ;;
            brwsum__subcmd__help,scrub)
                cmd="brwsum__subcmd__help__subcmd__scrub"
                ;;
            brwsum__subcmd__help,show)
                cmd="brwsum__subcmd__help__subcmd__show"
                ;;
            brwsum__subcmd__help,tag)
                cmd="brwsum__subcmd__help__subcmd__tag"
                ;;
            brwsum__subcmd__help,update)
                cmd="brwsum__subcmd__help__subcmd__update"
                ;;
            brwsum__subcmd__help,verify)
                cmd="brwsum__subcmd__help__subcmd__verify"
                ;;
            *)
                ;;
        esac
    done

    case "${cmd}" in
        brwsum)
            opts="-h -V --progress --color --help --version keygen init tag verify update diff scrub protect repair cat copy show retag merge algorithms bench generate digest help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 1 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --progress)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__algorithms)
            opts="-h --json --progress --color --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --progress)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__bench)
            opts="-a -j -h --algorithm --prime --param --size --json --threads --limit-rate --no-mmap --kernel --progress --color --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --algorithm)
                    COMPREPLY=($(compgen -W "1-decbrwhash1305 2-decbrwhash1305 4-decbrwhash1305 8-decbrwhash1305 16-decbrwhash1305 1-decbrwhash1271 2-decbrwhash1271 4-decbrwhash1271 8-decbrwhash1271 16-decbrwhash1271 2-hash1271 3-hash1271 4-hash1271 5-hash1271 2-hash1305 3-hash1305 4-hash1305 5-hash1305 2-2lhash1271 3-2lhash1271 4-2lhash1271 5-2lhash1271 2-2lhash1305 3-2lhash1305 4-2lhash1305 5-2lhash1305 brwhash1271 2-brwhash1271 3-brwhash1271 4-brwhash1271 5-brwhash1271 brwhash1305 2-brwhash1305 3-brwhash1305 4-brwhash1305 5-brwhash1305 polyhash1305 polyhash1271 clhash 1-auth256 8-auth256 256-auth256 blake3 dm-rijndael256 abreast-dm-aes256 hirose-aes256 mdc2-aes128 mjh-aes128 mjh-double-aes256 knudsen-preneel-aes256 peyrin1-aes128 peyrin2-aes256 qpb-aes256 lp231-rijndael256 lp362-aes128 shrimpton-stam-rijndael256 lane-rijndael256 luffa-rijndael256 decbrwhash hash 2lhash brwhash polyhash auth256 block-cipher" -- "${cur}"))
                    return 0
                    ;;
                -a)
                    COMPREPLY=($(compgen -W "1-decbrwhash1305 2-decbrwhash1305 4-decbrwhash1305 8-decbrwhash1305 16-decbrwhash1305 1-decbrwhash1271 2-decbrwhash1271 4-decbrwhash1271 8-decbrwhash1271 16-decbrwhash1271 2-hash1271 3-hash1271 4-hash1271 5-hash1271 2-hash1305 3-hash1305 4-hash1305 5-hash1305 2-2lhash1271 3-2lhash1271 4-2lhash1271 5-2lhash1271 2-2lhash1305 3-2lhash1305 4-2lhash1305 5-2lhash1305 brwhash1271 2-brwhash1271 3-brwhash1271 4-brwhash1271 5-brwhash1271 brwhash1305 2-brwhash1305 3-brwhash1305 4-brwhash1305 5-brwhash1305 polyhash1305 polyhash1271 clhash 1-auth256 8-auth256 256-auth256 blake3 dm-rijndael256 abreast-dm-aes256 hirose-aes256 mdc2-aes128 mjh-aes128 mjh-double-aes256 knudsen-preneel-aes256 peyrin1-aes128 peyrin2-aes256 qpb-aes256 lp231-rijndael256 lp362-aes128 shrimpton-stam-rijndael256 lane-rijndael256 luffa-rijndael256 decbrwhash hash 2lhash brwhash polyhash auth256 block-cipher" -- "${cur}"))
                    return 0
                    ;;
                --prime)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --param)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --size)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --threads)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -j)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --limit-rate)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kernel)
                    COMPREPLY=($(compgen -W "auto portable scalar avx2 hybrid avx512f avx512 neon" -- "${cur}"))
                    return 0
                    ;;
                --progress)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__cat)
            opts="-k -C -j -q -h --label --expect-seal --min-serial --key-file --passphrase-file --signer --directory --no-cache --map --threads --limit-rate --no-mmap --kernel --quiet --explain --no-explain --json --mtime-window --progress --color --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --label)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-seal)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --min-serial)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --key-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -k)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --passphrase-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --signer)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --directory)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                -C)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --map)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --threads)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -j)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --limit-rate)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kernel)
                    COMPREPLY=($(compgen -W "auto portable scalar avx2 hybrid avx512f avx512 neon" -- "${cur}"))
                    return 0
                    ;;
                --mtime-window)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --progress)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__copy)
            opts="-n -k -j -q -h --exclude --dry-run --read-once --key-file --passphrase-file --signer --sign --threads --limit-rate --no-mmap --kernel --quiet --json --progress --color --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --exclude)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --key-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -k)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --passphrase-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --signer)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --sign)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --threads)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -j)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --limit-rate)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kernel)
                    COMPREPLY=($(compgen -W "auto portable scalar avx2 hybrid avx512f avx512 neon" -- "${cur}"))
                    return 0
                    ;;
                --progress)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__diff)
            opts="-k -q -v -h --key-file --passphrase-file --signer --mtime-window --ignore-missing --ignore-added --ignore-metadata --exclude --exclude-from --quiet --json --explain --no-explain --status --verbose --progress --color --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --key-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -k)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --passphrase-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --signer)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --mtime-window)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --exclude)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --exclude-from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --progress)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__digest)
            opts="-a -j -h --hash-key --algorithm --prime --param --threads --limit-rate --no-mmap --kernel --progress --color --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --hash-key)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --algorithm)
                    COMPREPLY=($(compgen -W "1-decbrwhash1305 2-decbrwhash1305 4-decbrwhash1305 8-decbrwhash1305 16-decbrwhash1305 1-decbrwhash1271 2-decbrwhash1271 4-decbrwhash1271 8-decbrwhash1271 16-decbrwhash1271 2-hash1271 3-hash1271 4-hash1271 5-hash1271 2-hash1305 3-hash1305 4-hash1305 5-hash1305 2-2lhash1271 3-2lhash1271 4-2lhash1271 5-2lhash1271 2-2lhash1305 3-2lhash1305 4-2lhash1305 5-2lhash1305 brwhash1271 2-brwhash1271 3-brwhash1271 4-brwhash1271 5-brwhash1271 brwhash1305 2-brwhash1305 3-brwhash1305 4-brwhash1305 5-brwhash1305 polyhash1305 polyhash1271 clhash 1-auth256 8-auth256 256-auth256 blake3 dm-rijndael256 abreast-dm-aes256 hirose-aes256 mdc2-aes128 mjh-aes128 mjh-double-aes256 knudsen-preneel-aes256 peyrin1-aes128 peyrin2-aes256 qpb-aes256 lp231-rijndael256 lp362-aes128 shrimpton-stam-rijndael256 lane-rijndael256 luffa-rijndael256 decbrwhash hash 2lhash brwhash polyhash auth256 block-cipher" -- "${cur}"))
                    return 0
                    ;;
                -a)
                    COMPREPLY=($(compgen -W "1-decbrwhash1305 2-decbrwhash1305 4-decbrwhash1305 8-decbrwhash1305 16-decbrwhash1305 1-decbrwhash1271 2-decbrwhash1271 4-decbrwhash1271 8-decbrwhash1271 16-decbrwhash1271 2-hash1271 3-hash1271 4-hash1271 5-hash1271 2-hash1305 3-hash1305 4-hash1305 5-hash1305 2-2lhash1271 3-2lhash1271 4-2lhash1271 5-2lhash1271 2-2lhash1305 3-2lhash1305 4-2lhash1305 5-2lhash1305 brwhash1271 2-brwhash1271 3-brwhash1271 4-brwhash1271 5-brwhash1271 brwhash1305 2-brwhash1305 3-brwhash1305 4-brwhash1305 5-brwhash1305 polyhash1305 polyhash1271 clhash 1-auth256 8-auth256 256-auth256 blake3 dm-rijndael256 abreast-dm-aes256 hirose-aes256 mdc2-aes128 mjh-aes128 mjh-double-aes256 knudsen-preneel-aes256 peyrin1-aes128 peyrin2-aes256 qpb-aes256 lp231-rijndael256 lp362-aes128 shrimpton-stam-rijndael256 lane-rijndael256 luffa-rijndael256 decbrwhash hash 2lhash brwhash polyhash auth256 block-cipher" -- "${cur}"))
                    return 0
                    ;;
                --prime)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --param)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --threads)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -j)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --limit-rate)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kernel)
                    COMPREPLY=($(compgen -W "auto portable scalar avx2 hybrid avx512f avx512 neon" -- "${cur}"))
                    return 0
                    ;;
                --progress)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__generate)
            opts="-h --progress --color --help man bash zsh fish powershell"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --progress)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__help)
            opts="keygen init tag verify update diff scrub protect repair cat copy show retag merge algorithms bench generate digest help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__help__subcmd__algorithms)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__help__subcmd__bench)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__help__subcmd__cat)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__help__subcmd__copy)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__help__subcmd__diff)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__help__subcmd__digest)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__help__subcmd__generate)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__help__subcmd__help)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__help__subcmd__init)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__help__subcmd__keygen)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__help__subcmd__merge)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__help__subcmd__protect)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__help__subcmd__repair)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__help__subcmd__retag)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__help__subcmd__scrub)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__help__subcmd__show)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__help__subcmd__tag)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__help__subcmd__update)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__help__subcmd__verify)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__init)
            opts="-k -a -j -q -h --key-file --passphrase-file --sign --label --serial --exclude-from --gitignore --metadata --against --against-hash --against-encoding --against-signer --ignore-missing --sums --parity --allow-empty --follow-links --one-file-system --algorithm --prime --param --kdf --kdf-memory --kdf-passes --kdf-lanes --like --salt --threads --limit-rate --no-mmap --kernel --quiet --json --exclude --signer --no-cache --progress --color --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --key-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -k)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --passphrase-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --sign)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --label)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --serial)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --exclude-from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --metadata)
                    COMPREPLY=($(compgen -W "mode owner mtime caps acl xattr links device written setid all none" -- "${cur}"))
                    return 0
                    ;;
                --against)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --against-hash)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --against-encoding)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --against-signer)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --sums)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --parity)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --algorithm)
                    COMPREPLY=($(compgen -W "1-decbrwhash1305 2-decbrwhash1305 4-decbrwhash1305 8-decbrwhash1305 16-decbrwhash1305 1-decbrwhash1271 2-decbrwhash1271 4-decbrwhash1271 8-decbrwhash1271 16-decbrwhash1271 2-hash1271 3-hash1271 4-hash1271 5-hash1271 2-hash1305 3-hash1305 4-hash1305 5-hash1305 2-2lhash1271 3-2lhash1271 4-2lhash1271 5-2lhash1271 2-2lhash1305 3-2lhash1305 4-2lhash1305 5-2lhash1305 brwhash1271 2-brwhash1271 3-brwhash1271 4-brwhash1271 5-brwhash1271 brwhash1305 2-brwhash1305 3-brwhash1305 4-brwhash1305 5-brwhash1305 polyhash1305 polyhash1271 clhash 1-auth256 8-auth256 256-auth256 blake3 dm-rijndael256 abreast-dm-aes256 hirose-aes256 mdc2-aes128 mjh-aes128 mjh-double-aes256 knudsen-preneel-aes256 peyrin1-aes128 peyrin2-aes256 qpb-aes256 lp231-rijndael256 lp362-aes128 shrimpton-stam-rijndael256 lane-rijndael256 luffa-rijndael256 decbrwhash hash 2lhash brwhash polyhash auth256 block-cipher" -- "${cur}"))
                    return 0
                    ;;
                -a)
                    COMPREPLY=($(compgen -W "1-decbrwhash1305 2-decbrwhash1305 4-decbrwhash1305 8-decbrwhash1305 16-decbrwhash1305 1-decbrwhash1271 2-decbrwhash1271 4-decbrwhash1271 8-decbrwhash1271 16-decbrwhash1271 2-hash1271 3-hash1271 4-hash1271 5-hash1271 2-hash1305 3-hash1305 4-hash1305 5-hash1305 2-2lhash1271 3-2lhash1271 4-2lhash1271 5-2lhash1271 2-2lhash1305 3-2lhash1305 4-2lhash1305 5-2lhash1305 brwhash1271 2-brwhash1271 3-brwhash1271 4-brwhash1271 5-brwhash1271 brwhash1305 2-brwhash1305 3-brwhash1305 4-brwhash1305 5-brwhash1305 polyhash1305 polyhash1271 clhash 1-auth256 8-auth256 256-auth256 blake3 dm-rijndael256 abreast-dm-aes256 hirose-aes256 mdc2-aes128 mjh-aes128 mjh-double-aes256 knudsen-preneel-aes256 peyrin1-aes128 peyrin2-aes256 qpb-aes256 lp231-rijndael256 lp362-aes128 shrimpton-stam-rijndael256 lane-rijndael256 luffa-rijndael256 decbrwhash hash 2lhash brwhash polyhash auth256 block-cipher" -- "${cur}"))
                    return 0
                    ;;
                --prime)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --param)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kdf)
                    COMPREPLY=($(compgen -W "argon2id blake3" -- "${cur}"))
                    return 0
                    ;;
                --kdf-memory)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kdf-passes)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kdf-lanes)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --like)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --salt)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --threads)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -j)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --limit-rate)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kernel)
                    COMPREPLY=($(compgen -W "auto portable scalar avx2 hybrid avx512f avx512 neon" -- "${cur}"))
                    return 0
                    ;;
                --exclude)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --signer)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --progress)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__keygen)
            opts="-h --progress --color --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --progress)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__merge)
            opts="-k -o -q -h --results --key-file --passphrase-file --signer --sign --output --force --quiet --json --progress --color --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --key-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -k)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --passphrase-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --signer)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --sign)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --progress)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__protect)
            opts="-k -C -j -q -h --parity --parity-dir --remove --label --expect-seal --min-serial --key-file --passphrase-file --signer --directory --no-cache --map --mtime-window --threads --limit-rate --no-mmap --kernel --quiet --json --explain --no-explain --progress --color --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --parity)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --parity-dir)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --label)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-seal)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --min-serial)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --key-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -k)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --passphrase-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --signer)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --directory)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                -C)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --map)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --mtime-window)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --threads)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -j)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --limit-rate)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kernel)
                    COMPREPLY=($(compgen -W "auto portable scalar avx2 hybrid avx512f avx512 neon" -- "${cur}"))
                    return 0
                    ;;
                --progress)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__repair)
            opts="-n -0 -k -C -j -q -h --from --restore --backup-dir --no-backup --no-search --dry-run --parity-dir --only --files-from --null --label --expect-seal --min-serial --key-file --passphrase-file --signer --directory --no-cache --map --mtime-window --threads --limit-rate --no-mmap --kernel --quiet --json --explain --no-explain --progress --color --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --from)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --restore)
                    COMPREPLY=($(compgen -W "corrupt unreadable missing changed metadata all" -- "${cur}"))
                    return 0
                    ;;
                --backup-dir)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --parity-dir)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --only)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --files-from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --label)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-seal)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --min-serial)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --key-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -k)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --passphrase-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --signer)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --directory)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                -C)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --map)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --mtime-window)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --threads)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -j)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --limit-rate)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kernel)
                    COMPREPLY=($(compgen -W "auto portable scalar avx2 hybrid avx512f avx512 neon" -- "${cur}"))
                    return 0
                    ;;
                --progress)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__retag)
            opts="-a -k -C -j -q -o -h --resume --new-key-file --new-passphrase-file --new-passphrase --sign --metadata --serial --algorithm --prime --param --kdf --kdf-memory --kdf-passes --kdf-lanes --label --expect-seal --min-serial --key-file --passphrase-file --signer --directory --no-cache --map --mtime-window --threads --limit-rate --no-mmap --kernel --quiet --json --explain --no-explain --output --force --progress --color --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --new-key-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --new-passphrase-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --sign)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --metadata)
                    COMPREPLY=($(compgen -W "mode owner mtime caps acl xattr links device written setid all none" -- "${cur}"))
                    return 0
                    ;;
                --serial)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --algorithm)
                    COMPREPLY=($(compgen -W "1-decbrwhash1305 2-decbrwhash1305 4-decbrwhash1305 8-decbrwhash1305 16-decbrwhash1305 1-decbrwhash1271 2-decbrwhash1271 4-decbrwhash1271 8-decbrwhash1271 16-decbrwhash1271 2-hash1271 3-hash1271 4-hash1271 5-hash1271 2-hash1305 3-hash1305 4-hash1305 5-hash1305 2-2lhash1271 3-2lhash1271 4-2lhash1271 5-2lhash1271 2-2lhash1305 3-2lhash1305 4-2lhash1305 5-2lhash1305 brwhash1271 2-brwhash1271 3-brwhash1271 4-brwhash1271 5-brwhash1271 brwhash1305 2-brwhash1305 3-brwhash1305 4-brwhash1305 5-brwhash1305 polyhash1305 polyhash1271 clhash 1-auth256 8-auth256 256-auth256 blake3 dm-rijndael256 abreast-dm-aes256 hirose-aes256 mdc2-aes128 mjh-aes128 mjh-double-aes256 knudsen-preneel-aes256 peyrin1-aes128 peyrin2-aes256 qpb-aes256 lp231-rijndael256 lp362-aes128 shrimpton-stam-rijndael256 lane-rijndael256 luffa-rijndael256 decbrwhash hash 2lhash brwhash polyhash auth256 block-cipher" -- "${cur}"))
                    return 0
                    ;;
                -a)
                    COMPREPLY=($(compgen -W "1-decbrwhash1305 2-decbrwhash1305 4-decbrwhash1305 8-decbrwhash1305 16-decbrwhash1305 1-decbrwhash1271 2-decbrwhash1271 4-decbrwhash1271 8-decbrwhash1271 16-decbrwhash1271 2-hash1271 3-hash1271 4-hash1271 5-hash1271 2-hash1305 3-hash1305 4-hash1305 5-hash1305 2-2lhash1271 3-2lhash1271 4-2lhash1271 5-2lhash1271 2-2lhash1305 3-2lhash1305 4-2lhash1305 5-2lhash1305 brwhash1271 2-brwhash1271 3-brwhash1271 4-brwhash1271 5-brwhash1271 brwhash1305 2-brwhash1305 3-brwhash1305 4-brwhash1305 5-brwhash1305 polyhash1305 polyhash1271 clhash 1-auth256 8-auth256 256-auth256 blake3 dm-rijndael256 abreast-dm-aes256 hirose-aes256 mdc2-aes128 mjh-aes128 mjh-double-aes256 knudsen-preneel-aes256 peyrin1-aes128 peyrin2-aes256 qpb-aes256 lp231-rijndael256 lp362-aes128 shrimpton-stam-rijndael256 lane-rijndael256 luffa-rijndael256 decbrwhash hash 2lhash brwhash polyhash auth256 block-cipher" -- "${cur}"))
                    return 0
                    ;;
                --prime)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --param)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kdf)
                    COMPREPLY=($(compgen -W "argon2id blake3" -- "${cur}"))
                    return 0
                    ;;
                --kdf-memory)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kdf-passes)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kdf-lanes)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --label)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-seal)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --min-serial)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --key-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -k)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --passphrase-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --signer)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --directory)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                -C)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --map)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --mtime-window)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --threads)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -j)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --limit-rate)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kernel)
                    COMPREPLY=($(compgen -W "auto portable scalar avx2 hybrid avx512f avx512 neon" -- "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --progress)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__scrub)
            opts="-0 -k -C -j -q -v -h --state --for --max-bytes --report --parity-dir --only --files-from --null --label --expect-seal --min-serial --key-file --passphrase-file --signer --directory --no-cache --map --mtime-window --threads --limit-rate --no-mmap --kernel --quiet --json --explain --no-explain --verbose --ignore-missing --ignore-added --ignore-metadata --exclude --exclude-from --progress --color --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --state)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --for)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --max-bytes)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --parity-dir)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --only)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --files-from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --label)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-seal)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --min-serial)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --key-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -k)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --passphrase-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --signer)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --directory)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                -C)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --map)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --mtime-window)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --threads)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -j)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --limit-rate)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kernel)
                    COMPREPLY=($(compgen -W "auto portable scalar avx2 hybrid avx512f avx512 neon" -- "${cur}"))
                    return 0
                    ;;
                --exclude)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --exclude-from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --progress)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__show)
            opts="-h --json --progress --color --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --progress)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__tag)
            opts="-k -a -j -q -C -0 -o -h --archive --resume --key-file --passphrase-file --sign --label --serial --exclude-from --gitignore --metadata --against --against-hash --against-encoding --against-signer --ignore-missing --sums --parity --allow-empty --follow-links --one-file-system --algorithm --prime --param --kdf --kdf-memory --kdf-passes --kdf-lanes --like --salt --threads --limit-rate --no-mmap --kernel --quiet --exclude --signer --directory --no-cache --files-from --null --stdin-name --shard --output --force --json --progress --color --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --archive)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --key-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -k)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --passphrase-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --sign)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --label)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --serial)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --exclude-from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --metadata)
                    COMPREPLY=($(compgen -W "mode owner mtime caps acl xattr links device written setid all none" -- "${cur}"))
                    return 0
                    ;;
                --against)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --against-hash)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --against-encoding)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --against-signer)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --sums)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --parity)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --algorithm)
                    COMPREPLY=($(compgen -W "1-decbrwhash1305 2-decbrwhash1305 4-decbrwhash1305 8-decbrwhash1305 16-decbrwhash1305 1-decbrwhash1271 2-decbrwhash1271 4-decbrwhash1271 8-decbrwhash1271 16-decbrwhash1271 2-hash1271 3-hash1271 4-hash1271 5-hash1271 2-hash1305 3-hash1305 4-hash1305 5-hash1305 2-2lhash1271 3-2lhash1271 4-2lhash1271 5-2lhash1271 2-2lhash1305 3-2lhash1305 4-2lhash1305 5-2lhash1305 brwhash1271 2-brwhash1271 3-brwhash1271 4-brwhash1271 5-brwhash1271 brwhash1305 2-brwhash1305 3-brwhash1305 4-brwhash1305 5-brwhash1305 polyhash1305 polyhash1271 clhash 1-auth256 8-auth256 256-auth256 blake3 dm-rijndael256 abreast-dm-aes256 hirose-aes256 mdc2-aes128 mjh-aes128 mjh-double-aes256 knudsen-preneel-aes256 peyrin1-aes128 peyrin2-aes256 qpb-aes256 lp231-rijndael256 lp362-aes128 shrimpton-stam-rijndael256 lane-rijndael256 luffa-rijndael256 decbrwhash hash 2lhash brwhash polyhash auth256 block-cipher" -- "${cur}"))
                    return 0
                    ;;
                -a)
                    COMPREPLY=($(compgen -W "1-decbrwhash1305 2-decbrwhash1305 4-decbrwhash1305 8-decbrwhash1305 16-decbrwhash1305 1-decbrwhash1271 2-decbrwhash1271 4-decbrwhash1271 8-decbrwhash1271 16-decbrwhash1271 2-hash1271 3-hash1271 4-hash1271 5-hash1271 2-hash1305 3-hash1305 4-hash1305 5-hash1305 2-2lhash1271 3-2lhash1271 4-2lhash1271 5-2lhash1271 2-2lhash1305 3-2lhash1305 4-2lhash1305 5-2lhash1305 brwhash1271 2-brwhash1271 3-brwhash1271 4-brwhash1271 5-brwhash1271 brwhash1305 2-brwhash1305 3-brwhash1305 4-brwhash1305 5-brwhash1305 polyhash1305 polyhash1271 clhash 1-auth256 8-auth256 256-auth256 blake3 dm-rijndael256 abreast-dm-aes256 hirose-aes256 mdc2-aes128 mjh-aes128 mjh-double-aes256 knudsen-preneel-aes256 peyrin1-aes128 peyrin2-aes256 qpb-aes256 lp231-rijndael256 lp362-aes128 shrimpton-stam-rijndael256 lane-rijndael256 luffa-rijndael256 decbrwhash hash 2lhash brwhash polyhash auth256 block-cipher" -- "${cur}"))
                    return 0
                    ;;
                --prime)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --param)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kdf)
                    COMPREPLY=($(compgen -W "argon2id blake3" -- "${cur}"))
                    return 0
                    ;;
                --kdf-memory)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kdf-passes)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kdf-lanes)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --like)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --salt)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --threads)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -j)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --limit-rate)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kernel)
                    COMPREPLY=($(compgen -W "auto portable scalar avx2 hybrid avx512f avx512 neon" -- "${cur}"))
                    return 0
                    ;;
                --exclude)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --signer)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --directory)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                -C)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --files-from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --stdin-name)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --shard)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --progress)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__update)
            opts="-n -0 -k -C -j -q -h --accept --no-recursion --exclude-from --set-label --serial --trust-mtime --allow-growth --allow-empty --dry-run --against-hash --against-encoding --against-signer --ignore-missing --parity-dir --sign --only --files-from --null --label --expect-seal --min-serial --key-file --passphrase-file --signer --directory --no-cache --map --mtime-window --threads --limit-rate --no-mmap --kernel --quiet --json --explain --no-explain --exclude --against --progress --color --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --accept)
                    COMPREPLY=($(compgen -W "added moved metadata changed missing all corrupt" -- "${cur}"))
                    return 0
                    ;;
                --exclude-from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --set-label)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --serial)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --allow-growth)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --against-hash)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --against-encoding)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --against-signer)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --parity-dir)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --sign)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --only)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --files-from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --label)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-seal)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --min-serial)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --key-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -k)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --passphrase-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --signer)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --directory)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                -C)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --map)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --mtime-window)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --threads)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -j)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --limit-rate)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kernel)
                    COMPREPLY=($(compgen -W "auto portable scalar avx2 hybrid avx512f avx512 neon" -- "${cur}"))
                    return 0
                    ;;
                --exclude)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --against)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --progress)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        brwsum__subcmd__verify)
            opts="-0 -k -C -j -q -v -h --archive --against-hash --against-encoding --stdin-name --list --no-content --allow-growth --shard --salvage --sums --force --only --files-from --null --label --expect-seal --min-serial --key-file --passphrase-file --signer --directory --no-cache --map --mtime-window --threads --limit-rate --no-mmap --kernel --quiet --json --explain --no-explain --verbose --ignore-missing --ignore-added --ignore-metadata --exclude --exclude-from --status --against --against-signer --progress --color --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --archive)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --against-hash)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --against-encoding)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --stdin-name)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --allow-growth)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --shard)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --sums)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --only)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --files-from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --label)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --expect-seal)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --min-serial)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --key-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -k)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --passphrase-file)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --signer)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --directory)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                -C)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --map)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --mtime-window)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --threads)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -j)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --limit-rate)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kernel)
                    COMPREPLY=($(compgen -W "auto portable scalar avx2 hybrid avx512f avx512 neon" -- "${cur}"))
                    return 0
                    ;;
                --exclude)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --exclude-from)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --against)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --against-signer)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --progress)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                --color)
                    COMPREPLY=($(compgen -W "auto always never" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
    esac
}

if [[ "${BASH_VERSINFO[0]}" -eq 4 && "${BASH_VERSINFO[1]}" -ge 4 || "${BASH_VERSINFO[0]}" -gt 4 ]]; then
    complete -F _brwsum -o nosort -o bashdefault -o default brwsum
else
    complete -F _brwsum -o bashdefault -o default brwsum
fi
