# Made by `git claims completions fish`.
function __git_claims_complete
    set -l typed (commandline -opc)
    set -l start (contains -i -- claims $typed; or echo 1)
    string match -q -- '*git-claims' $typed[1]; and set start 1
    set -e typed[1..$start]
    set -l word (commandline -ct)
    git-claims complete -- $typed "$word" 2>/dev/null
end
complete -c git-claims -f -a '(__git_claims_complete)'
complete -c git -n '__fish_seen_subcommand_from claims' -f -a '(__git_claims_complete)'
