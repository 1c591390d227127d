# Sourced by the scripts in the folder above. It gives them uv, and a scratch folder for the rest.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

unset PYTHONPATH VIRTUAL_ENV
export UV_CACHE_DIR="$scratch/uv-cache" UV_PYTHON_DOWNLOADS=never
export PYTHONPYCACHEPREFIX="$scratch/pycache" RUFF_NO_CACHE=true MYPY_CACHE_DIR="$scratch/mypy"

python3 -m pip install --quiet --root-user-action=ignore --target "$scratch/uv" uv==0.13.15
uv() { "$scratch/uv/bin/uv" --quiet "$@"; }

# Makes the environment of that name, and installs the other arguments in it.
environment() {
  uv venv --python python3 "$scratch/$1"
  uv pip install --python "$scratch/$1" "${@:2}"
}
