"""The MCP tools for handoffs, facts and topic memories."""

import difflib
import hashlib
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Context, Elicit, ElicitationResult, Resolve
from pydantic import BaseModel, ConfigDict, Field

from git_handoff.errors import HandoffError, explain
from git_handoff.findings import Finding, Refused, has_errors
from git_handoff.gate.content import check_text
from git_handoff.gate.status import standing
from git_handoff.git.refs import current_branch
from git_handoff.index.brief import brief
from git_handoff.index.ranking import KINDS
from git_handoff.index.search import results_json, search
from git_handoff.install.instructions import NUMBERED_STEPS
from git_handoff.lock import writers_lock
from git_handoff.notes.facts import BUCKETS
from git_handoff.project import Project, open_project
from git_handoff.report import finding_lines
from git_handoff.secrets.scan import redact
from git_handoff.text import decode, printable, unix_newlines
from git_handoff.write import memory_file, save, topics
from git_handoff.write.given import content_from_json
from git_handoff.write.handoff import write_handoff
from git_handoff.write.memory_file import facts_path, shown_facts
from git_handoff.write.topics import list_topics

# Help is written for the command line, and these tools have other names for the same things.
_TOOL_TERMS = {
    "pass --all": "set allow_multiple_occurrences",
    "drop --regex": 'use mode "literal"',
    "handoff memory show": "read_memory",
    "handoff memory delete": "delete_memory",
}


def finding_texts(findings: Iterable[Finding]) -> list[str]:
    return ["\n".join(finding_lines(finding)) for finding in findings]


def failure_text(error: Exception) -> str:
    if isinstance(error, Refused):
        return "\n".join(
            [*finding_texts(error.findings), "That was not saved. Correct it and call the tool again."]
        )
    failure = explain(error)
    way_out = failure.help
    for command, tool in _TOOL_TERMS.items():
        way_out = way_out.replace(command, tool)
    return f"{failure.message}\nhelp: {way_out}" if way_out else failure.message


class Approval(BaseModel):
    approve: bool = Field(default=True, title="Apply this change")


class Unasked(BaseModel):
    """Stands for the answer when the client cannot put a question to its user."""

    proposal: str


Question = Elicit[Approval] | Unasked
Answer = ElicitationResult[Approval | Unasked]


def ask(context: Context[None, Any], proposal: str) -> Question:
    """For a tool's resolver, which the SDK may run more than once for one call."""
    offered = context.client_capabilities.elicitation if context.client_capabilities else None
    # An empty capability means forms; a client that names only `url` cannot show one.
    can_ask = offered is not None and (offered.form is not None or offered.url is None)
    return Elicit(proposal, Approval) if can_ask else Unasked(proposal=proposal)


def objection(answer: Answer, confirmation: str) -> str:
    """Why the change must not be made yet; empty when it is approved."""
    if answer.action == "accept" and isinstance(answer.data, Unasked):
        # The code is tied to the proposal, so what is applied is what was shown.
        code = hashlib.sha256(answer.data.proposal.encode("utf-8", "replace")).hexdigest()[:8]
        if confirmation == code:
            return ""
        outdated = "That confirmation is not for this proposal. " if confirmation else ""
        return (
            f"{outdated}Nothing was changed yet. Show the user this proposal. If they agree, repeat the call "
            f'with confirmation="{code}".\n\n{answer.data.proposal}'
        )
    if answer.action == "accept" and isinstance(answer.data, Approval) and answer.data.approve:
        return ""
    return "Nothing was changed: the user did not approve."


class Metadata(BaseModel):
    model_config = ConfigDict(extra="allow")

    kind: str = Field(default="", description=f"One of: {', '.join(BUCKETS)}. The default is convention.")
    tags: list[str] | str = []


class Memory(BaseModel):
    content: str = Field(description="One fact that will still be true next week. A decision has its reason.")
    metadata: Metadata | None = None


def store_memories(memories: list[Memory]) -> dict[str, Any]:
    """Add lasting facts to MEMORY.md, all or none. Returns their ids. A known one is not added again."""
    ids, known = [], []
    with open_project() as project, writers_lock(project.repo.state_dir):
        path = facts_path(project)
        data = before = save.load(project, path)
        for memory in memories:
            kind, tags = _kind_and_tags(memory, data)
            data, fact, is_new = memory_file.with_fact(data, kind, memory.content, tags)
            ids.append(fact.id)
            known += [] if is_new else [fact.id]
        warnings = save.save(project, path, data, before) if data != before else []
    return {"ids": ids, "already_stored": known, "warnings": finding_texts(warnings)}


def search_memories(
    query: str,
    limit: int = 10,
    kinds: Annotated[list[str] | None, Field(description=f"Any of: {', '.join(KINDS)}.")] = None,
    tags: list[str] | None = None,
) -> dict[str, Any]:
    """Search facts, handoffs and topic memories. Each hit has its id and source."""
    with open_project() as project:
        return results_json(search(project, query, kinds=kinds or (), tags=tags or (), limit=limit))


def _kind_and_tags(memory: Memory, data: bytes) -> tuple[str, list[str]]:
    """Agents name the kind under `kind`, under `type` or among the tags, or leave it out."""
    metadata = memory.metadata or Metadata()
    tags = [metadata.tags] if isinstance(metadata.tags, str) else metadata.tags
    hints = [str((metadata.model_extra or {}).get("type")), *tags]
    wanted = memory_file.sameness(memory.content)
    hints += [fact.kind for fact in memory_file.facts_in(data) if memory_file.sameness(fact.text) == wanted]
    named = (kind for hint in hints if (kind := hint.lower().replace("_", "-")) in BUCKETS)
    return metadata.kind.replace("_", "-") or next(named, "convention"), tags


Items = list[str] | None
_MAX_LISTED = 30


def store_handoff(
    summary: Annotated[str, Field(description="Where things stand. Becomes the commit's Handoff trailer.")],
    project: Annotated[str | None, Field(description="Not needed: the server has one repository.")] = None,
    branch: Annotated[str | None, Field(description="Not needed: the checked-out one is recorded.")] = None,
    completed: Items = None,
    in_progress_blocked: Annotated[Items, Field(description="What was tried, and where it stalled.")] = None,
    key_decisions: Annotated[Items, Field(description="Each with its reason.")] = None,
    next_steps: Items = None,
    memory_ids: Annotated[Items, Field(description="Ids from store_memories, or topic memory names.")] = None,
    debated: Annotated[Items, Field(description="Options that were weighed.")] = None,
    dead_ends: Annotated[Items, Field(description="What failed, each with its cause.")] = None,
    deferred: Items = None,
    should_know: Items = None,
    revisit_triggers: Annotated[Items, Field(description="What should reopen a decision.")] = None,
    skill_candidates: Annotated[Items, Field(description="What is worth making reusable.")] = None,
    closed_threads: Annotated[
        Items, Field(description="Ids of open items in get_handoff that are over.")
    ] = None,
) -> dict[str, Any]:
    """Write and stage the handoff that git asks for before a commit or push.

    Say what git cannot: why, what failed, what is half done and what comes next. The list of changed files is
    added for you. A second call before the commit adds to the same note.
    """
    parts = {
        "summary": summary,
        "done": completed,
        "in_progress": in_progress_blocked,
        "decisions": key_decisions,
        "debated": debated,
        "dead_ends": dead_ends,
        "deferred": deferred,
        "should_know": should_know,
        "revisit": revisit_triggers,
        "skills": skill_candidates,
        "next_steps": next_steps,
        "memory_ids": memory_ids,
        "closed": closed_threads,
    }
    with open_project() as opened:
        saved = write_handoff(opened, content_from_json(parts))
        notices = list(saved.notices)
        if branch and branch != (actual := current_branch(opened.repo)):
            notices.append(
                f"The handoff is on {redact(actual) or 'a detached HEAD'}, not on the branch you named"
            )
    return {
        "path": saved.path,
        "also_updated": saved.updated,
        "warnings": [*finding_texts(saved.warnings), *notices],
        "next_action": saved.next_action,
    }


def get_handoff() -> str:
    """Get the brief: the latest handoff, the memories it links to, open threads, and work since."""
    with open_project() as project:
        return brief(project).text


def prepare_for_new_conversation() -> dict[str, Any]:
    """Call before ending a conversation or losing context. Returns the steps to follow; saves nothing."""
    with open_project() as project:
        now = standing(project)
        largest = sorted(now.uncovered.items(), key=lambda entry: -entry[1])
        return {
            "protocol": (
                f"{NUMBERED_STEPS}\nSave lasting facts with store_memories and longer topics with "
                "write_memory or edit_memory. Then call store_handoff, with the facts' ids as memory_ids."
            ),
            "needs_handoff": now.needs_handoff,
            "uncovered_lines": sum(now.uncovered.values()),
            "uncovered_files": _listed([f"{path} ({lines})" for path, lines in largest]),
            "commits_since_handoff": _listed(now.subjects[::-1]),
            "memories": list_topics(project),
            "facts_in_memory_md": len(shown_facts(project)),
        }


def _listed(lines: Sequence[str]) -> list[str]:
    more = [f"and {len(lines) - _MAX_LISTED} more"] if len(lines) > _MAX_LISTED else []
    return [*(printable(redact(line)) for line in lines[:_MAX_LISTED]), *more]


Name = Annotated[str, Field(description="Such as known-issues, or api/errors for one in a folder.")]
Confirmation = Annotated[
    str, Field(description="Leave empty, unless this tool returned a proposal and the user agreed to it.")
]


def list_memories(topic: str = "") -> dict[str, list[str]]:
    """List the names of the topic memories; with `topic`, only those in that folder."""
    folder = topic.strip("/") and topic.strip("/") + "/"
    with open_project() as project:
        return {"memories": [name for name in topics.list_topics(project) if name.startswith(folder)]}


def read_memory(memory_name: Name) -> str:
    """Read one topic memory."""
    with open_project() as project:
        return topics.read_topic(project, memory_name)


def _ask_to_write(memory_name: str, content: str, max_chars: int, context: Context[None, Any]) -> Question:
    if 0 <= max_chars < len(content):
        raise HandoffError(f"the content has {len(content)} characters, more than max_chars", "shorten it")
    with open_project() as project:
        return ask(context, _proposal(project, memory_name, content))


def write_memory(
    memory_name: Name,
    content: str,
    answer: Annotated[Answer, Resolve(_ask_to_write)],
    max_chars: int = -1,
    confirmation: Confirmation = "",
) -> str:
    """Create a topic memory (a short Markdown page) or replace its text, once the user approves."""
    with open_project() as project:
        return objection(answer, confirmation) or _done(
            "Saved", topics.write_topic(project, memory_name, content)
        )


def _ask_to_edit(
    memory_name: str,
    needle: str,
    repl: str,
    mode: str,
    allow_multiple_occurrences: bool,
    context: Context[None, Any],
) -> Question:
    with open_project() as project:
        old = topics.read_topic(project, memory_name)
        new = topics.replaced(old, needle, repl, regex=mode == "regex", every=allow_multiple_occurrences)
        return ask(context, _proposal(project, memory_name, new))


def edit_memory(
    memory_name: Name,
    needle: str,
    repl: str,
    answer: Annotated[Answer, Resolve(_ask_to_edit)],
    mode: Literal["literal", "regex"] = "literal",
    allow_multiple_occurrences: bool = False,
    confirmation: Confirmation = "",
) -> str:
    """Replace `needle` with `repl` in a topic memory, once the user approves.

    A regex is Python's, with MULTILINE and DOTALL.
    """
    if reason := objection(answer, confirmation):
        return reason
    options = {"regex": mode == "regex", "every": allow_multiple_occurrences}
    with open_project() as project:
        return _done("Saved", topics.edit_topic(project, memory_name, needle, repl, **options))


def _ask_to_delete(memory_name: str, context: Context[None, Any]) -> Question:
    with open_project() as project:
        old = topics.read_topic(project, memory_name)
        return ask(context, _shown(f"Delete {topics.topic_path(project, memory_name)}?", old, ""))


def delete_memory(
    memory_name: Name, answer: Annotated[Answer, Resolve(_ask_to_delete)], confirmation: Confirmation = ""
) -> str:
    """Delete a topic memory, once the user approves."""
    with open_project() as project:
        return objection(answer, confirmation) or _done("Deleted", topics.delete_topic(project, memory_name))


def _proposal(project: Project, name: str, new: str) -> str:
    """The rules come first: nobody should be asked to approve text that would then be refused."""
    path = topics.topic_path(project, name)
    old = decode(save.load(project, path))
    if has_errors(findings := check_text(project, path, new, old)):
        raise Refused(findings)
    return _shown(f"{'Change' if old else 'Create'} {path}?", redact(old), redact(unix_newlines(new)))


def _shown(question: str, old: str, new: str) -> str:
    diff = list(difflib.unified_diff(old.splitlines(), new.splitlines(), lineterm="", n=2))
    return "\n".join(printable(line.expandtabs(4)) for line in [redact(question), *diff[2:]])


def _done(verb: str, changed: topics.Changed) -> str:
    earlier = [f"The earlier text: git show {changed.earlier}"] if changed.earlier else []
    return "\n".join([f"{verb} {redact(changed.path)}", *earlier, *finding_texts(changed.warnings)])
