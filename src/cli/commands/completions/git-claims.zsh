#compdef git-claims
#description tie claims about the repository to evidence
# Made by `git claims completions zsh`.
_git-claims() {
    local line
    local -a found folders
    for line in ${(f)"$(git-claims complete -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)"}; do
        if [[ $line == */ ]]; then folders+=($line); else found+=(${${line//:/\\:}/$'\t'/:}); fi
    done
    compadd -U -S '' -a folders
    _describe 'git claims' found -U
}
if [[ $funcstack[1] == _git-claims ]]; then _git-claims "$@"; else compdef _git-claims git-claims; fi
