# The hook for PowerShell. `cudaenv init -` sets _cudaenv_program, _cudaenv_check and _cudaenv_root first.

function global:_cudaenv_hook {
    $PSNativeCommandUseErrorActionPreference = $false
    $status = Get-Variable LASTEXITCODE -Scope Global -ValueOnly -ErrorAction Ignore
    # PowerShell does not tell programs how it spells the directory.
    $env:PWD = $ExecutionContext.SessionState.Path.CurrentFileSystemLocation.ProviderPath
    & $_cudaenv_check $_cudaenv_root
    if ($global:LASTEXITCODE) {
        $code = & $_cudaenv_program hook pwsh @args
        if ($code) { Invoke-Expression ($code -join "`n") }
    }
    $global:LASTEXITCODE = $status
}

function global:cudaenv {
    $words = [Collections.ArrayList]$args
    # A function never sees the first `--`, but the command that `exec` runs may need it.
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
}

if (-not (Test-Path Variable:global:_cudaenv_own_prompt)) {
    $global:_cudaenv_own_prompt = $function:prompt
    # The user's prompt runs first, so that it sees the last command's `$?`.
    function global:prompt {
        $text = & $_cudaenv_own_prompt
        _cudaenv_hook
        $text
    }
    # Windows PowerShell 5.1 has no such event, and follows a change of directory at the prompt.
    $_cudaenv_commands = $ExecutionContext.SessionState.InvokeCommand
    if ($_cudaenv_commands.PSObject.Properties['LocationChangedAction']) {
        $_cudaenv_commands.LocationChangedAction = [Delegate]::Combine($_cudaenv_commands.LocationChangedAction,
            [EventHandler[Management.Automation.LocationChangedEventArgs]] { _cudaenv_hook })
    }
    Remove-Variable _cudaenv_commands
}
