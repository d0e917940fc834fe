# What the hook makes `cudaenv` stand for in PowerShell. It is a script because a function cannot fail
# in a way that `&&` notices.
$words = [Collections.ArrayList]$args
# A script never sees the first `--`, but the command that `exec` runs may need it.
$call = [Management.Automation.Language.Parser]::ParseInput(
    "$((Get-PSCallStack)[1].Position.Text)", [ref]$null, [ref]$null).Find({
        $args[0] -is [Management.Automation.Language.CommandAst] -and $args[0].GetCommandName() -eq 'cudaenv' }, $true)
$dashes = if ($call) { @($call.CommandElements | ForEach-Object { $_.Extent.Text }).IndexOf('--') } else { -1 }
if ($dashes -gt 0 -and $dashes -le $words.Count + 1) { $words.Insert($dashes - 1, '--') }

if ($words.Count -gt 1 -and $words[0] -eq 'shell') {
    $code = & $_cudaenv_program @words --code pwsh
    if ($code) { Invoke-Expression ($code -join "`n") }
} elseif ($MyInvocation.ExpectingInput) {
    $input | & $_cudaenv_program @words
} else {
    & $_cudaenv_program @words
}
if ($words.Count -and -not $global:LASTEXITCODE) { _cudaenv_hook $words[0] }
exit $global:LASTEXITCODE
