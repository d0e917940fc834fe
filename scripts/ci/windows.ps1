# Builds with MSVC and runs the unit tests. Then installs a real toolkit, and compiles a kernel from
# PowerShell and from cmd.
param([string]$Version = '12.9')
$ErrorActionPreference = 'Stop'
$PSNativeCommandUseErrorActionPreference = $true
$top = Split-Path (Split-Path $PSScriptRoot)

cmake -S $top -B "$top/build/msvc" -DCUDAENV_TESTS=ON
cmake --build "$top/build/msvc" --config Release --parallel
ctest --test-dir "$top/build/msvc" -C Release --output-on-failure
cmake --install "$top/build/msvc" --config Release --prefix "$top/build/msvc/prefix"
& "$top/install.ps1" -From "$top/build/msvc/prefix"

$root = if ($env:CUDAENV_ROOT) { $env:CUDAENV_ROOT } else { Join-Path $HOME '.cudaenv' }
Set-Location (New-Item -ItemType Directory -Force "$top/build/project")
Copy-Item "$top/tests/support/report.cu" .
& "$root/bin/cudaenv" local $Version --install --yes

function Assert-Built([string]$Program) {
    if ("$(& $Program)" -notlike "compiler=$Version headers=$Version*") { throw "$Program is not CUDA ${Version}'s" }
}

$path = $env:PATH
$env:PATH = "$root\shims;$path"
cmd /c 'nvcc report.cu -o from-cmd.exe'
Assert-Built ./from-cmd.exe
$env:PATH = $path

& "$root/bin/cudaenv" init - pwsh | Out-String | Invoke-Expression
nvcc report.cu -o from-pwsh.exe
Assert-Built ./from-pwsh.exe
cudaenv doctor
