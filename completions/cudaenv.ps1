# Completion for PowerShell. The program says what may follow; file names are the fallback.
Register-ArgumentCompleter -Native -CommandName cudaenv -ScriptBlock {
    param($current, $command, $cursor)
    $before = @($command.CommandElements | Select-Object -Skip 1 |
        Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { $_.Extent.Text })
    & (Get-Command cudaenv -CommandType Application -TotalCount 1) completions "=$current" @before 2>$null
}
