<#
.SYNOPSIS
Installs cudaenv into CUDAENV_ROOT (default ~\.cudaenv) and tries it out. Run it again to upgrade.
In a checkout it builds from source, which needs CMake, git and Visual Studio.
.PARAMETER From
A built package, a release's directory, the address of either, or an unpacked package.
.PARAMETER Version
Also installs this toolkit and makes it global.
.PARAMETER EditProfile
Adds the line that sets cudaenv up to $PROFILE.
#>
param([string]$Version, [string]$From, [switch]$EditProfile)
$ErrorActionPreference = 'Stop'
$ProgressPreference = 'SilentlyContinue' # which slows a download tenfold in Windows PowerShell

# A published copy has its release's address here.
$release = ''

function Invoke-Checked([string]$Program) {
    & $Program @args
    if ($LASTEXITCODE) { throw "$Program failed with status $LASTEXITCODE" }
}

function Copy-From([string]$Source, [string]$Target) {
    if ($Source -match '^https?://') { Invoke-WebRequest -UseBasicParsing -Uri $Source -OutFile $Target }
    else { Copy-Item -LiteralPath $Source $Target }
}

# Unpacks the package that $Source is or holds below $Scratch, and returns its top directory.
function Expand-Package([string]$Source, [string]$Scratch) {
    $isNamed = $Source -like '*.zip'
    $isOptional = $isNamed -and $Source -notmatch '^https?://'
    $directory = $Source.TrimEnd('\', '/')
    $wanted = 'cudaenv-*-windows-x86_64.zip'
    if ($isNamed) {
        $wanted = $Source -replace '.*[\\/]'
        $directory = $Source.Substring(0, $Source.Length - $wanted.Length) + '.'
    }
    $sums = Join-Path $Scratch 'sums'
    $rows = @()
    if (-not $isOptional -or (Test-Path -LiteralPath "$directory/SHA256SUMS")) {
        Copy-From "$directory/SHA256SUMS" $sums
        $rows = @(Get-Content -LiteralPath $sums | Where-Object { $_ -match '^\w{64} [ *][\w.+-]+$' -and $_.Substring(66) -like $wanted })
    }
    if ($rows.Count -gt 1) { throw "$directory has several packages for this machine; name one" }
    if (-not $rows -and -not $isOptional) { throw "$directory/SHA256SUMS lists no $wanted" }
    if ($rows) { $wanted = $rows[0].Substring(66) } else { Write-Warning "no SHA256SUMS beside $Source lists it, so it is not verified" }
    $package = Join-Path $Scratch 'package.zip'
    Copy-From "$directory/$wanted" $package
    if ($rows -and (Get-FileHash -LiteralPath $package -Algorithm SHA256).Hash -ne $rows[0].Substring(0, 64)) {
        throw "$wanted has another SHA-256 checksum than SHA256SUMS gives; nothing was installed"
    }
    Add-Type -AssemblyName System.IO.Compression.FileSystem
    [IO.Compression.ZipFile]::ExtractToDirectory($package, (Join-Path $Scratch 'stage'))
    @(Get-ChildItem -LiteralPath (Join-Path $Scratch 'stage') -Directory)[0].FullName
}

if (-not $From) { $From = $release }
if (-not $From) {
    if (-not $PSScriptRoot -or -not (Test-Path -LiteralPath (Join-Path $PSScriptRoot 'CMakeLists.txt'))) {
        throw 'this copy knows no release; add -From, or run it in a checkout'
    }
    if (-not (Get-Command cmake -ErrorAction Ignore)) {
        throw 'CMake is not on PATH; install it, or start from a Developer PowerShell'
    }
    $build = Join-Path $PSScriptRoot 'build/install'
    $From = Join-Path $build 'stage'
    Invoke-Checked cmake -S $PSScriptRoot -B $build '-DCMAKE_BUILD_TYPE=Release'
    Invoke-Checked cmake --build $build --config Release --parallel
    Invoke-Checked cmake --install $build --config Release --prefix $From
}
$root = if ($env:CUDAENV_ROOT) { $env:CUDAENV_ROOT } else { Join-Path $HOME '.cudaenv' }
$scratch = [IO.Directory]::CreateDirectory((Join-Path ([IO.Path]::GetTempPath()) ([Guid]::NewGuid()))).FullName
try {
    if ($From -match '^https?://' -or -not (Test-Path -LiteralPath (Join-Path $From 'bin'))) { $From = Expand-Package $From $scratch }
    $From = (Resolve-Path -LiteralPath $From).ProviderPath.TrimEnd('\', '/')
    if (-not (Get-ChildItem -LiteralPath (Join-Path $From 'bin') -Filter 'cudaenv*' -ErrorAction Ignore)) { throw 'that is no package of cudaenv' }

    # A running program cannot be overwritten or deleted, but it can be renamed.
    foreach ($file in Get-ChildItem -LiteralPath $From -Recurse -File) {
        $target = Join-Path $root $file.FullName.Substring($From.Length + 1)
        $directory = [IO.Directory]::CreateDirectory((Split-Path $target))
        Copy-Item -LiteralPath $file.FullName "$target.new" -Force
        if (Test-Path -LiteralPath $target) { [IO.File]::Move($target, "$target.$PID.old") }
        [IO.File]::Move("$target.new", $target)
        $directory.GetFiles("$($file.Name).*.old") | Remove-Item -ErrorAction Ignore
    }
} finally {
    Remove-Item -LiteralPath $scratch -Recurse -Force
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
    Write-Host 'No CUDA toolkit was found. Get one with `cudaenv global 12.9 --install`.'
}

$ErrorActionPreference = 'Continue' # Windows PowerShell takes a message on standard error for a failure
$line = & $cudaenv init pwsh 2>&1 | Where-Object { $_ -is [string] }
if (-not $EditProfile) {
    Write-Host "Add this line to ${PROFILE}:`n$line"
} elseif (-not (Test-Path -LiteralPath $PROFILE) -or -not (Select-String -LiteralPath $PROFILE -SimpleMatch $line -Quiet)) {
    $null = [IO.Directory]::CreateDirectory((Split-Path $PROFILE))
    Add-Content -LiteralPath $PROFILE "`n$line"
}
# Piped into a session, `exit` would close it.
if ($PSCommandPath) { exit $status }
