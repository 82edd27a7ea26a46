# Sourced by every script: the checkout's root as the working folder, and the build's folders.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

ROOT=$PWD
PROFILE=${PROFILE:-release}
DRIVERS=$ROOT/.drivers
STAGE=$ROOT/target/stage
# Scripts look for cargo's output here, whatever the user's cargo settings say.
export CARGO_TARGET_DIR=$ROOT/target

fail() {
    echo "error: $*" >&2
    exit 1
}

case $PROFILE in
dev) BUILT=$ROOT/target/debug ;;
release) BUILT=$ROOT/target/release ;;
*) fail "PROFILE is '$PROFILE'; use dev or release" ;;
esac
