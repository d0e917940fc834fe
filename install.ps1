<#
.SYNOPSIS
Installs cudaenv into CUDAENV_ROOT (default ~\.cudaenv) and tries it out. Run it again to upgrade.
It builds from source, which needs CMake, git and Visual Studio, unless -From names an unpacked release.
.PARAMETER Version
Also installs this toolkit and makes it global.
.PARAMETER EditProfile
Adds the line that sets cudaenv up to $PROFILE.
#>
param([string]$Version, [string]$From, [switch]$EditProfile)
$ErrorActionPreference = 'Stop'

function Invoke-Checked([string]$Program) {
    & $Program @args
    if ($LASTEXITCODE) { throw "$Program failed with status $LASTEXITCODE" }
}

if (-not $From) {
    if (-not (Get-Command cmake -ErrorAction Ignore)) {
        throw 'CMake is not on PATH; install it, or start from a Developer PowerShell'
    }
    $build = Join-Path $PSScriptRoot 'build/install'
    $From = Join-Path $build 'stage'
    Invoke-Checked cmake -S $PSScriptRoot -B $build '-DCMAKE_BUILD_TYPE=Release'
    Invoke-Checked cmake --build $build --config Release --parallel
    Invoke-Checked cmake --install $build --config Release --prefix $From
}
$From = (Resolve-Path -LiteralPath $From).ProviderPath.TrimEnd('\', '/')
$root = if ($env:CUDAENV_ROOT) { $env:CUDAENV_ROOT } else { Join-Path $HOME '.cudaenv' }

# A running program cannot be overwritten or deleted, but it can be renamed.
foreach ($file in Get-ChildItem -LiteralPath $From -Recurse -File) {
    $target = Join-Path $root $file.FullName.Substring($From.Length + 1)
    $directory = [IO.Directory]::CreateDirectory((Split-Path $target))
    Copy-Item -LiteralPath $file.FullName "$target.new" -Force
    if (Test-Path -LiteralPath $target) { [IO.File]::Move($target, "$target.$PID.old") }
    [IO.File]::Move("$target.new", $target)
    $directory.GetFiles("$($file.Name).*.old") | Remove-Item -ErrorAction Ignore
}

$cudaenv = Join-Path $root 'bin/cudaenv'
Invoke-Checked $cudaenv rehash
if ($Version) {
    Invoke-Checked $cudaenv install $Version
    Invoke-Checked $cudaenv global $Version
}
$status = 0
if (& $cudaenv versions --bare) {
    $toolkit = if ($Version) { $Version } else { 'latest' }
    & $cudaenv exec "+$toolkit" $cudaenv doctor --compile
    $status = $LASTEXITCODE
} else {
    Write-Host 'No CUDA toolkit was found. Get one with `cudaenv install 12.9`.'
}

$ErrorActionPreference = 'Continue' # Windows PowerShell takes a message on standard error for a failure
$line = & $cudaenv init pwsh 2>&1 | Where-Object { $_ -is [string] }
if (-not $EditProfile) {
    Write-Host "Add this line to ${PROFILE}:`n$line"
} elseif (-not (Test-Path -LiteralPath $PROFILE) -or -not (Select-String -LiteralPath $PROFILE -SimpleMatch $line -Quiet)) {
    $null = [IO.Directory]::CreateDirectory((Split-Path $PROFILE))
    Add-Content -LiteralPath $PROFILE "`n$line"
}
exit $status
