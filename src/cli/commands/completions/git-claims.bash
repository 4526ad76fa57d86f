# Made by `git claims completions bash`.
_git_claims() {
    local line=${COMP_LINE:0:COMP_POINT} typed candidate _
    read -ra typed <<<"${line#*claims }"
    [[ $line == *" " ]] && typed+=("")
    # Bash replaces only what follows the last : or = of the word.
    local word=${typed[${#typed[@]}-1]}
    local kept=${word%"${word##*[:=]}"}
    COMPREPLY=()
    while IFS=$'\t' read -r candidate _; do
        [[ $candidate == */ ]] || candidate+=" "
        COMPREPLY+=("${candidate#"$kept"}")
    done < <(git-claims complete -- "${typed[@]}" 2>/dev/null)
}
complete -o nospace -o default -F _git_claims git-claims
