#compdef graben
# Completes graben in zsh. Flags and their choices come from each tool's own option table.

if ((CURRENT == 2)) || [[ $words[2] == help ]]; then
    compadd -- @TOOLS@ help --help --version
    return
fi

local flag value help
local -a specs
${~words[1]} $words[2] --help=words 2>/dev/null </dev/null | while IFS=$'\t' read -r flag value help; do
    help=${help//(#m)[\[\]\\]/\\$MATCH}
    case $value in
    none) specs+=("${flag}[$help]") ;;
    one-of:*) specs+=("*${flag}=[$help]:choice:(${value#one-of:})") ;;
    path) specs+=("*${flag}=[$help]:file:_files") ;;
    *) specs+=("*${flag}=[$help]:value: ") ;;
    esac
done
if [[ $words[2] == make ]]; then
    specs+=('-C+[the world folder]:world:_files -/' '*:target:(@GOALS@)')
else
    specs+=('*:file:_files')
fi
shift words
((CURRENT--))
_arguments $specs
