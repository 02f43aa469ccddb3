# shellcheck shell=sh
# Installed by git-handoff, and read by its four hooks. `handoff uninstall` removes it.
# An editor may start git with a bare PATH, so this runs nothing but git and shell built-ins.

# On Windows, pre-commit starts a hook by a path with a backslash.
here=${0%[/\\]*}

# `handoff init` fills these in.
python=''
package=''
source='<the git URL or folder of git-handoff>'
uninstalled=''

# Hooks that were here first. Each keeps its name and its depth, since many depend on both.
earlier=$here/../hooks-before-handoff

# Holds the author date of a commit that pre-commit left to commit-msg. The program reads and writes it too.
deferred=${GIT_DIR:-.git}/handoff/cache/deferred

run_earlier_hook() {
    stage=$1
    shift
    [ ! -x "$earlier/$stage" ] || "$earlier/$stage" "$@"
}

# Replaces this shell with the program, and returns only when there is none.
start_handoff() {
    if [ -n "$uninstalled" ]; then
        exit 0
    elif [ -x "$python" ] && [ -f "$package/__main__.py" ]; then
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

# For prepare-commit-msg, which runs even under --no-verify, and that must stay a way out.
annotate() {
    (start_handoff "$@")
    exit 0
}

# With no editor between the hooks, commit-msg can judge everything, and Python starts only once.
# This knows the plainest case alone. The program knows the others.
defer_to_commit_msg() {
    [ "${GIT_EDITOR-}" = : ] && [ -n "${GIT_AUTHOR_DATE-}" ] && [ -z "${SKIP-}${PREK_SKIP-}" ] || return
    [ -x "$here/commit-msg" ] && [ "$(git rev-parse --git-path hooks)" = "$here" ] || return
    commands=''
    while IFS= read -r line || [ -n "$line" ]; do
        case $line in '' | '#'*) ;; *) commands="$commands$line; " ;; esac
    done <"$here/commit-msg"
    # shellcheck disable=SC2016
    expected='. "${0%[/\\]*}/handoff.sh"; run_earlier_hook commit-msg "$@" || exit; judge commit-msg "$1" --gate; '
    [ "$commands" = "$expected" ] && echo "$GIT_AUTHOR_DATE" 2>/dev/null >"$deferred"
}

# False under --no-verify, where no other hook of ours runs.
was_deferred() {
    [ "${GIT_EDITOR-}" = : ] && read -r date 2>/dev/null <"$deferred" || return
    [ "$date" = "${GIT_AUTHOR_DATE-}" ] && printf '' >"$deferred"
}
