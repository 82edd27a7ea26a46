# Sourced by each client's `run`. A client works in an empty folder outside the checkout, with a
# copy of the toolchain on PATH.
CLIENT=$(cd "$(dirname "$0")" && pwd)
source "$CLIENT/../../../scripts/common.sh"

WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT
cd "$WORK"
cp -RP "$STAGE" toolchain
TOOLCHAIN=$WORK/toolchain
export PATH=$TOOLCHAIN/bin:$PATH
unset LD_LIBRARY_PATH

# need PROGRAM...
need() {
    local program
    for program; do
        command -v "$program" >/dev/null || skip "$program is not installed"
    done
}
