use super::*;
use crate::catalog::vocabulary;

vocabulary! {
    Shell { Bash = "bash", Zsh = "zsh", Fish = "fish", PowerShell = "powershell" }
}

/// Print a completion script for a shell
///
/// It completes commands, flags, paths and ids, for `git claims` as well as `git-claims`.
#[derive(clap::Args)]
#[command(after_help = INSTALL)]
pub struct Args {
    /// The shell
    #[arg(value_parser = one_of::<Shell>())]
    shell: Shell,
}

const INSTALL: &str = "\
To install:
  git claims completions bash > ~/.local/share/bash-completion/completions/git-claims
  git claims completions zsh > ~/.zfunc/_git-claims        (any folder in $fpath)
  git claims completions fish > ~/.config/fish/conf.d/git-claims.fish
  git claims completions powershell >> $PROFILE";

// Each script only hands the words to `git-claims complete`, which answers from the flag definitions and the catalog.
const BASH: &str = r#"# Made by `git claims completions bash`.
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
"#;

const ZSH: &str = r#"#compdef git-claims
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
"#;

const FISH: &str = r#"# Made by `git claims completions fish`.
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
"#;

const POWERSHELL: &str = r#"# Made by `git claims completions powershell`.
# A command has one completer. If another module completes git, take 'git' out of this list.
Register-ArgumentCompleter -Native -CommandName 'git-claims', 'git' -ScriptBlock {
    param($word, $command, $cursor)
    $typed = @($command.CommandElements | Where-Object { $_.Extent.EndOffset -le $cursor } | ForEach-Object { "$_" })
    $skip = 1
    if ($typed[0] -notmatch 'git-claims') {
        if ($typed[1] -ne 'claims') { return }
        $skip = 2
    }
    $typed = @($typed | Select-Object -Skip $skip)
    # Older versions of PowerShell drop an empty argument, so a flag stands for it.
    $flags = @(if (-not $word) { '--new-word' })
    git-claims complete @flags '--' @typed 2>$null | ForEach-Object {
        $value, $help = $_ -split "`t", 2
        [System.Management.Automation.CompletionResult]::new($value, $value, 'ParameterValue', $(if ($help) { $help } else { $value }))
    }
}
"#;

pub fn run(ui: &mut Ui, args: Args) -> Result<Answer> {
    let script = match args.shell {
        Shell::Bash => BASH,
        Shell::Zsh => ZSH,
        Shell::Fish => FISH,
        Shell::PowerShell => POWERSHELL,
    };
    ui.report(&serde_json::json!({ "script": script }), |ui, _| {
        ui.line(script.trim_end())
    });
    Ok(Answer::Yes)
}
