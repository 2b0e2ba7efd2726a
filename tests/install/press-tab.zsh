# Types each line into a zsh on a terminal, presses Tab, and adds the result to the file `lines`.
# Usage: press-tab.zsh FUNCTIONS LINE...
zmodload zsh/zpty
export FUNCTIONS=$1
zpty shell zsh -fi
zpty -w shell 'fpath=($FUNCTIONS $fpath); autoload compinit; compinit -uD; bindkey -e'
zpty -w shell 'keep() { print -r -- ${BUFFER% } >>lines; BUFFER= }; zle -N keep; bindkey "^K" keep; echo ready$((1+1))'
zpty -r shell output '*ready2*'
for line in ${@:2}; do
    zpty -wn shell "$line"$'\t\C-k'
done
zpty -w shell 'echo done$((1+1))'
zpty -r shell output '*done2*'
