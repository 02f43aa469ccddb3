# shellcheck shell=sh
# Installed by git-handoff, and read by its four hooks. `handoff uninstall` removes it.
# Only shell built-ins are used: a fork costs time, and an editor may start git with a bare PATH.

here=${0%/*}

# `handoff init` fills these in.
python=''
package=''
source='<the git URL or folder of git-handoff>'

# Hooks that were here first. Each keeps its name and its depth, since many depend on both.
earlier=$here/../hooks-before-handoff

run_earlier_hook() {
    stage=$1
    shift
    [ ! -x "$earlier/$stage" ] || "$earlier/$stage" "$@"
}

# Replaces this shell with the program, and returns only when there is none.
start_handoff() {
    if [ -x "$python" ] && [ -f "$package/__main__.py" ]; then
        # -P keeps the repository's own modules off the import path. -c starts sooner than -m.
        exec "$python" -P -c 'from git_handoff.__main__ import main; main()' hook "$@"
    elif command -v git-handoff >/dev/null; then
        exec git-handoff hook "$@"
    fi
}

# For the hooks that may refuse. A gate that cannot look does not pass.
judge() {
    start_handoff "$@"
    printf '%s\n' \
        "handoff: error: the $1 hook cannot find git-handoff${python:+ in $python or} on PATH" \
        "help: pipx install $source && handoff init" \
        "help: or go without every check this once, with git's --no-verify" >&2
    exit 2
}

# For the message hooks. prepare-commit-msg runs even under --no-verify, which must stay a way out.
annotate() {
    # After `init --pre-commit` these stand in for handoff-trailer, so they obey the framework's SKIP.
    case ",${SKIP-}," in *[,\ ]handoff-trailer[,\ ]*) exit 0 ;; esac
    (start_handoff "$@")
    exit 0
}
