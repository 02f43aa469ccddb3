"""The MCP tools for handoffs, facts and topic memories.

A tool's docstring is its description, which every conversation pays for. The server masks what they return.
"""

import difflib
import hashlib
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Context, Elicit, ElicitationResult, Resolve
from pydantic import BaseModel, ConfigDict, Field

from git_handoff.discovery import open_for_reading
from git_handoff.errors import HandoffError
from git_handoff.findings import Finding, Refused, has_errors
from git_handoff.gate.status import current_status
from git_handoff.git.refs import current_branch
from git_handoff.index.brief import brief
from git_handoff.index.search import results_json, search
from git_handoff.install.instructions import NUMBERED_STEPS
from git_handoff.notes.facts import BUCKETS
from git_handoff.notes.model import KINDS
from git_handoff.notes.words import identity
from git_handoff.project import Project, open_project
from git_handoff.report import finding_lines, mask
from git_handoff.text import decode, printable
from git_handoff.write import memory_file, save, topics
from git_handoff.write.given import content_from_json
from git_handoff.write.handoff import write_handoff

checkout: ContextVar[str] = ContextVar("checkout")  # the folder that the current call is for

Items = list[str] | None

_MOST_LISTED = 30


class Metadata(BaseModel):
    model_config = ConfigDict(extra="allow")

    kind: str = Field(default="", json_schema_extra={"enum": list(BUCKETS)})
    tags: list[str] | str = []


class Memory(BaseModel):
    content: str
    metadata: Metadata | None = None


class Approval(BaseModel):
    approve: bool = Field(default=True, title="Apply this change")


class Unasked(BaseModel):
    """Stands for the answer when the client cannot put a question to its user."""

    proposal: str


Question = Elicit[Approval] | Unasked
Answer = ElicitationResult[Approval | Unasked]


def store_handoff(
    summary: str,
    branch: str | None = None,
    completed: Items = None,
    in_progress_blocked: Items = None,
    key_decisions: Items = None,
    next_steps: Items = None,
    memory_ids: Items = None,
    debated: Items = None,
    dead_ends: Items = None,
    deferred: Items = None,
    should_know: Items = None,
    revisit_triggers: Items = None,
    skill_candidates: Items = None,
    closed_threads: Items = None,
) -> dict[str, Any]:
    """Save and stage a handoff note. Give reasons. closed_threads takes ids."""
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
    with open_project(checkout.get()) as project:
        saved = write_handoff(project, content_from_json(parts))
        warnings = [*finding_texts(saved.warnings), *saved.notices]
        actual = current_branch(project.repo)
        if branch and branch != actual:
            warnings.append(f"The handoff is on {actual or 'a detached HEAD'}, not on the branch you named")
    result = {
        "path": saved.path,
        "also_updated": saved.updated,
        "warnings": warnings,
        "next_action": saved.next_action,
        "open_items": [str(item) for item in saved.open_items],
    }
    if saved.open_items:
        result["to_close"] = (
            "This work touches these open items. If it has ended any, call store_handoff again with the same "
            "summary and their ids as closed_threads. That adds to the same note."
        )
    return result


def get_handoff() -> str:
    """Get the brief on earlier work."""
    with open_for_reading(checkout.get()) as project:
        return brief(project).text


def prepare_for_new_conversation() -> dict[str, Any]:
    """Get the steps to wrap up."""
    with open_project(checkout.get()) as project:
        status = current_status(project)
        largest = sorted(status.uncovered.items(), key=lambda entry: -entry[1])
        return {
            "protocol": (
                f"{NUMBERED_STEPS}\nSave lasting facts with store_memories and longer topics with "
                "write_memory or edit_memory. Then call store_handoff, with the facts' ids as memory_ids."
            ),
            "needs_handoff": status.needs_handoff,
            "note_due": status.note_due,
            "uncovered_lines": sum(status.uncovered.values()),
            "uncovered_files": _listed([f"{path} ({lines})" for path, lines in largest]),
            "commits_since_handoff": _listed(status.subjects[::-1]),
            "memories": topics.list_topics(project),
            "facts_in_memory_md": len(memory_file.Facts(project).all()),
        }


def store_memories(memories: list[Memory]) -> dict[str, Any]:
    """Add lasting facts."""
    ids, known = [], []
    with open_project(checkout.get()) as project, memory_file.editing(project) as facts:
        for memory in memories:
            kind, tags = _kind_and_tags(memory, facts)
            fact, is_new = facts.add(kind, memory.content, tags)
            ids.append(fact.id)
            if not is_new:
                known.append(fact.id)
        stored = facts.save()
    warnings = [*finding_texts(stored.warnings), *stored.notices]
    return {"ids": ids, "already_stored": known, "warnings": warnings}


def search_memories(query: str, limit: int = 10, kinds: Items = None, tags: Items = None) -> dict[str, Any]:
    """Search handoffs and memory."""
    with open_for_reading(checkout.get()) as project:
        return results_json(search(project, query, kinds=kinds or (), tags=tags or (), limit=limit))


def list_memories(topic: str = "") -> dict[str, list[str]]:
    """List topic pages."""
    folder = f"{topic.rstrip('/')}/".lstrip("/")
    with open_project(checkout.get()) as project:
        return {"memories": [name for name in topics.list_topics(project) if name.startswith(folder)]}


def read_memory(memory_name: str) -> str:
    """Read a topic page."""
    with open_project(checkout.get()) as project:
        return topics.read_topic(project, memory_name)


def _ask_to_write(memory_name: str, content: str, max_chars: int, context: Context[None, Any]) -> Question:
    if 0 <= max_chars < len(content):
        raise HandoffError(f"the content has {len(content)} characters, more than max_chars", "shorten it")
    with open_project(checkout.get()) as project:
        return _ask(context, project, memory_name, content)


def write_memory(
    memory_name: str,
    content: str,
    answer: Annotated[Answer, Resolve(_ask_to_write)],
    max_chars: int = -1,
    confirmation: str = "",
) -> str:
    """Write a topic page."""
    with open_project(checkout.get()) as project:
        objection = _objection(answer, confirmation)
        return objection or _done("Saved", topics.write_topic(project, memory_name, content))


def _ask_to_edit(
    memory_name: str,
    needle: str,
    repl: str,
    mode: str,
    allow_multiple_occurrences: bool,
    context: Context[None, Any],
) -> Question:
    with open_project(checkout.get()) as project:
        old = topics.read_topic(project, memory_name)
        new = topics.replaced(old, needle, repl, regex=mode == "regex", every=allow_multiple_occurrences)
        return _ask(context, project, memory_name, new)


def edit_memory(
    memory_name: str,
    needle: str,
    repl: str,
    answer: Annotated[Answer, Resolve(_ask_to_edit)],
    mode: Literal["literal", "regex"] = "literal",
    allow_multiple_occurrences: bool = False,
    confirmation: str = "",
) -> str:
    """Replace text in a topic page."""
    options = {"regex": mode == "regex", "every": allow_multiple_occurrences}
    with open_project(checkout.get()) as project:
        objection = _objection(answer, confirmation)
        return objection or _done("Saved", topics.edit_topic(project, memory_name, needle, repl, **options))


def _ask_to_delete(memory_name: str, context: Context[None, Any]) -> Question:
    with open_project(checkout.get()) as project:
        topics.read_topic(project, memory_name)  # it must exist
        return _ask(context, project, memory_name, None)


def delete_memory(
    memory_name: str, answer: Annotated[Answer, Resolve(_ask_to_delete)], confirmation: str = ""
) -> str:
    """Delete a topic page."""
    with open_project(checkout.get()) as project:
        return _objection(answer, confirmation) or _done("Deleted", topics.delete_topic(project, memory_name))


def finding_texts(findings: Iterable[Finding]) -> list[str]:
    return ["\n".join(finding_lines(finding)) for finding in findings]


def _ask(context: Context[None, Any], project: Project, name: str, new: str | None) -> Question:
    """Propose a topic's new text, or with None its deletion. The SDK may run this more than once a call."""
    path = topics.topic_path(project, name)
    old = decode(save.load(project, path))
    if new is None:
        verb = "Delete"
    else:
        verb = "Change" if old else "Create"
        # Nobody should be asked to approve text that would then be refused.
        findings = save.check(project, {path: new.encode("utf-8", "replace")})
        if has_errors(findings):
            raise Refused(findings)
    before, after = (mask(text, project.repo).splitlines() for text in (old, new or ""))
    diff = list(difflib.unified_diff(before, after, lineterm="", n=2))[2:]
    lines = [mask(f"{verb} {path}?", project.repo), *diff]
    proposal = "\n".join(printable(line.expandtabs(4)) for line in lines)
    offered = context.client_capabilities.elicitation if context.client_capabilities else None
    # An empty capability means forms; a client that names only `url` cannot show one.
    can_ask = offered is not None and (offered.form is not None or offered.url is None)
    return Elicit(proposal, Approval) if can_ask else Unasked(proposal=proposal)


def _objection(answer: Answer, confirmation: str) -> str:
    """Why the change must not be made yet; empty when it is approved."""
    if answer.action == "cancel":
        return "Nothing was changed: nobody answered the question, as in a headless run."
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


def _done(verb: str, changed: topics.Changed) -> str:
    return "\n".join([f"{verb} {changed.path}", *changed.notices, *finding_texts(changed.warnings)])


def _kind_and_tags(memory: Memory, facts: memory_file.Facts) -> tuple[str, list[str]]:
    """Agents name the kind under `kind`, under `type` or among the tags, or leave it out."""
    metadata = memory.metadata or Metadata()
    tags = [metadata.tags] if isinstance(metadata.tags, str) else metadata.tags
    hints = [str((metadata.model_extra or {}).get("type")), *tags]
    hints += [KINDS[fact.part] for _, fact in facts.all() if identity(fact.text) == identity(memory.content)]
    kinds = [hint.lower().replace("_", "-") for hint in hints]
    guessed = next((kind for kind in kinds if kind in BUCKETS), "convention")
    return metadata.kind.replace("_", "-") or guessed, tags


def _listed(lines: Sequence[str]) -> list[str]:
    more = [f"and {len(lines) - _MOST_LISTED} more"] if len(lines) > _MOST_LISTED else []
    return [*lines[:_MOST_LISTED], *more]
