#!/usr/bin/env bash
# Puts a Windows Python into build/windows, once, and installs today's wheel in it.
# `make windows` runs this, with Wine's variables set.
set -euo pipefail
cd "$(dirname "$0")/../.."
uv=.venv/uv/bin/uv version=3.12 work=$PWD/build/windows
python=$work/python

for program in wine micromamba x86_64-w64-mingw32-gcc; do
  command -v $program >/dev/null || { echo "No $program: see docs/contributing.md" >&2; exit 1; }
done

if [ ! -e "$work/ready" ]; then
  rm -rf "$work" && mkdir -p "$work"
  micromamba create -qy -p "$python" --platform win-64 --override-channels -c conda-forge \
    python=$version ucrt
  wine winecfg -v win10
  # Wine 8 lacks two things that Windows 10 has: enough of WMI, and the source of random numbers
  # that wheels written in Rust use.
  rm "$python/DLLs/_wmi.pyd"
  x86_64-w64-mingw32-gcc -shared -o "$python/bcryptprimitives.dll" -x c - -ladvapi32 <<'C'
unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *to, unsigned long long n) {
  return SystemFunction036(to, n);
}
C
  touch "$work/ready"
fi

# setuptools would put into the wheel whatever an earlier build left in build/lib.
rm -rf build/lib "$work/dist"
$uv build -q --wheel --python .venv/bin/python --out-dir "$work/dist"
$uv export -q --frozen --no-dev --no-emit-project --no-hashes -o "$work/pins.txt"
$uv pip install -q --python .venv/bin/python --target "$python/Lib/site-packages" \
  --python-platform x86_64-pc-windows-msvc --python-version $version --only-binary :all: \
  --constraints "$work/pins.txt" --reinstall-package catlab "$work"/dist/*.whl
