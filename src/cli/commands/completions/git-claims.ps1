# Made by `git claims completions powershell`.
# A command has one completer. If another module completes git, take 'git' out of this list.
Register-ArgumentCompleter -Native -CommandName 'git-claims', 'git' -ScriptBlock {
    param($word, $command, $cursor)
    $typed = @($command.CommandElements | Where-Object { $_.Extent.EndOffset -le $cursor } | ForEach-Object { if ($_.Value -is [string]) { $_.Value } else { "$_" } })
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
        $quoted = if ($value -match '[^\w/\\.:=+~-]') { "'" + ($value -replace "'", "''") + "'" } else { $value }
        [System.Management.Automation.CompletionResult]::new($quoted, $value, 'ParameterValue', $(if ($help) { $help } else { $value }))
    }
}
