# Completes graben in fish. Flags and their choices come from each tool's own option table.

function __graben_offers
    set -l words (commandline -opc)
    for line in (command $words[1] $words[2] --help=words 2>/dev/null </dev/null)
        set -l fields (string split \t -- $line)
        if string match -q -- '-*' (commandline -ct)
            printf '%s\t%s\n' $fields[1] $fields[3]
        else if test $fields[1] = $words[-1]
            string replace -f one-of: '' -- $fields[2] | string split ' '
        end
    end
end

complete -c graben -f -n '__fish_is_nth_token 1; or __fish_seen_subcommand_from help' -a '@TOOLS@ help'
complete -c graben -n 'not __fish_is_nth_token 1' -a '(__graben_offers)'
complete -c graben -n '__fish_seen_subcommand_from make' -a '@GOALS@'
