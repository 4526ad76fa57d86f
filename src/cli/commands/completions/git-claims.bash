# Made by `git claims completions bash`.
_git_claims() {
    local line=${COMP_LINE:0:COMP_POINT} typed=() word='' kept='' quote='' char i candidate _
    line=${line#*claims }
    # Splits the line as the shell will. Bash replaces only what follows the last word's
    # open quote, or else its last : or =, and the part before that is kept.
    for ((i = 0; i < ${#line}; i++)); do
        char=${line:i:1}
        case $quote$char in
            \'\' | \"\") quote='' kept='' ;;
            \\ | \"\\) i=$((i + 1)) word+=${line:i:1} ;;
            \' | \") quote=$char kept=$word ;;
            ' ') [[ $word ]] && typed+=("$word"); word='' kept='' ;;
            : | =) word+=$char kept=$word ;;
            *) word+=$char ;;
        esac
    done
    COMPREPLY=()
    while IFS=$'\t' read -r candidate _; do
        COMPREPLY+=("${candidate#"$kept"}")
    done < <(git-claims complete -- "${typed[@]}" "$word" 2>/dev/null)
    # As file names they get quoted. Otherwise they must not be: a command may share a folder's name.
    if [[ $quote || $(printf %s "${COMPREPLY[@]}") == *[![:alnum:]/._+@~-]* ]]; then
        compopt -o filenames +o nospace 2>/dev/null # Bash 3 lacks it.
        return
    fi
    for i in "${!COMPREPLY[@]}"; do
        [[ ${COMPREPLY[i]} == */ ]] || COMPREPLY[i]+=" "
    done
}
complete -o nospace -o default -F _git_claims git-claims
