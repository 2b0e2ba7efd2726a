# Completes graben in bash. Flags and their choices come from each tool's own option table, as
# lines of "FLAG <tab> VALUE <tab> HELP". Where this offers nothing, bash offers files.

_graben() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} tool=${COMP_WORDS[1]}
    local program=${COMP_WORDS[0]/#\~/$HOME} offers='' flags='' flag value offer
    # Bash makes three words of --flag=value.
    if [[ $word == = ]]; then
        word=
    elif [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    if ((COMP_CWORD == 1)) || [[ $tool == help ]]; then
        offers='@TOOLS@ help --help --version'
    else
        [[ $tool != make || $before == -C || $before == OUT ]] || offers='@GOALS@'
        while IFS=$'\t' read -r flag value _; do
            flags+=" $flag"
            [[ $flag == "$before" && $value != none ]] || continue
            offers=
            [[ $value != one-of:* ]] || offers=${value#one-of:}
        done < <("$program" "$tool" --help=words 2>/dev/null </dev/null)
        [[ $word != -* ]] || offers=$flags
    fi
    COMPREPLY=()
    for offer in $offers; do
        [[ $offer != "$word"* ]] || COMPREPLY+=("$offer")
    done
}

complete -o default -F _graben graben
