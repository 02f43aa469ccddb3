"""Which part of a handoff a heading or label names."""

import re
from functools import cache, lru_cache

from git_handoff.notes.model import OTHER

# The parts that say nothing of what happened.
BOOKKEEPING = ("working_tree", "memory_ids", "closed")
OPEN_PARTS = ("in_progress", "deferred", "next_steps")


def phrases(listing: str) -> frozenset[str]:
    """The entries of a comma-separated word list, which may be wrapped anywhere."""
    return frozenset(" ".join(entry.split()) for entry in listing.split(","))


# Whole headings, lower case and without punctuation. Other languages follow the English ones.
_NAMES = {
    "summary": """summary, status, current position, current work focus, stopped at, overview, current state,
        goal, goals, tldr, tl dr, quick context, state, current status, where things stand, where we are,
        objective, focus, current focus, task, current task, progress, session summary, executive summary,
        project status, in short, tasks, task s, where i stopped, where we stopped, where we left off,
        where i left off, onde paramos, 结论, zusammenfassung, stand, aktueller stand, ziel, résumé, état,
        état actuel, objectif, resumen, estado, estado actual, objetivo, resumo, riepilogo, samenvatting,
        итог, итоги, статус, сводка, цель, 摘要, 总结, 概述, 当前状态, 状态, 目标, 概要, 要約, 現状, 目的,
        요약, 현재 상태, 목표""",
    "done": """done, completed, what was done, what was built, what was accomplished, what changed,
        recent changes, what just shipped, what shipped, what i did, what we did, whats done, accomplished,
        accomplishments, work done, work completed, completed work, changes, changes made, finished,
        erledigt, fait, terminé, hecho, completado, feito, concluído, fatto, gedaan, сделано, выполнено,
        已完成, 完成, 完了, 実施内容, 완료""",
    "in_progress": """decisions needed, key decisions needed, in progress,
        in progress blocked, blocked, blockers, blocker, open items, wip,
        open questions, open question, still open, not done, not done yet, not yet done, open threads,
        open issues, open prs, unfinished, unfinished work, work in progress, in flight, pending, ongoing,
        incomplete, unresolved, waiting on, in arbeit, offen, offene punkte, en cours, bloqué, en curso,
        en progreso, bloqueado, em andamento, in corso, в работе, в процессе, 进行中, 未完成, 進行中, 作業中,
        未完了, 진행 중""",
    "decisions": """decisions, decision, key decisions made, decisions made, key decisions, locked decisions,
        decided, recent decisions affecting current work, entscheidungen, décisions, decisiones, decisões,
        decisioni, besluiten, решения, 决策, 决定, 关键决策, 決定事項, 결정, 결정 사항""",
    "debated": "debated, discussed, alternatives, alternatives considered, options considered, trade offs",
    "dead_ends": """dead ends, dead end, approaches already tried and rejected, failed approaches,
        failed attempts, what didnt work, what did not work, what failed, tried and rejected, do not retry,
        sackgassen, impasses, callejones sin salida, тупики, 失败的尝试, 失敗した方法""",
    "deferred": """deferred, follow ups, follow up, followups, out of scope, later, backlog, parked,
        postponed, future work, parking lot, zurückgestellt, reporté, pospuesto, adiado, отложено, 暂缓,
        保留, 보류""",
    "should_know": """should know, next agent should know, notes, known issues, gotchas, key findings,
        important context, context, caveats, warnings, risks, learnings, lessons learned, good to know,
        pitfalls, hinweise, notizen, remarques, notas, observações, заметки, примечания, 注意事项, 备注,
        注意点, 注意事項, 주의사항""",
    "revisit": "revisit triggers, revisit trigger, revisit, revisit when, revisit if, when to revisit",
    "skills": "skill candidates, skill candidate",
    "next_steps": """next steps, next step, next, immediate next steps, what is left, what is missing,
        whats missing, next actions, next action, whats next, what next, next up, up next, start here,
        to resume, remaining work, remaining, todo, todos, to do, next session, queued, resume here,
        how to resume, action items, whats left, what remains, what to do next, nächste schritte,
        nächster schritt, prochaines étapes, à faire, próximos pasos, siguientes pasos, próximos passos,
        prossimi passi, volgende stappen, следующие шаги, дальше, 下一步, 后续步骤, 待办, 次のステップ,
        次にやること, 次の作業, 다음 단계, 다음 작업""",
    "memory_ids": "memory ids, memory id",
    "closed": "closed threads, closed thread",
    "working_tree": """working tree, git state, modified files, files changed, files modified,
        changed files, git status, uncommitted changes, uncommitted work, uncommitted, files touched,
        repo state, repository state, branch state, working tree state, working tree status,
        geänderte dateien, fichiers modifiés, archivos modificados""",
}
_EXACT = {name: part for part, names in _NAMES.items() for name in phrases(names)}

# Phrases that settle a longer heading wherever they stand in it. The first row that matches wins.
_PHRASES = {
    OTHER: """definition of done, done when, done criteria, important files, architecture overview,
        next js, release notes, no longer""",
    "dead_ends": """dead ends, dead end, tried and, already tried, didnt work, did not work,
        rejected approaches, failed approaches, failed attempts, sackgasse, тупик, не сработал, 失败的,
        失敗した, 실패한""",
    "working_tree": "working tree, git state, git status, uncommitted, files changed, files modified",
    "in_progress": """in progress, not done, not yet, not completed, blocked, blockers, open questions,
        open items, still open, pending, unfinished, open decisions, open issues, open threads, unresolved,
        known gaps, open gaps, open work, open bugs, loose ends, not implemented, not started,
        not verified, unverified, offene, questions ouvertes, открытые, 遗留, 缺口, 未完成, 未完了, 未解決,
        未解决, 进行中, 進行中, 待确认, 미완료, 미해결, 진행 중""",
    "should_know": """should know, context for, important, known issues, gotchas, gotcha, notes, reminders,
        findings, learnings, lessons, lesson, pitfalls, caveats, warnings, warning, traps, constraints,
        invariants, rules, rule, limitations, fragile, concerns, known, pattern, preferences, do not, dont,
        never, must not, landmines, footguns, quirks, guardrails, non negotiables, watch out, conventions,
        risks, regeln, grenzen, wichtig, risiken, règles, regla, reglas, riesgos, regra, regras,
        importante, правила, ограничения, 风险, 限制, 约束, 制約, 課題, 学び, 규칙, 제약, fallstricke,
        achtung, bekannte, pièges, ne pas, conocidos, conhecidos, armadilhas, известные, важно, нельзя,
        грабли, 注意, 已知问题, 坑, 不要, 禁止, 教训, 既知, 주의, 금지, 알려진, 함정""",
    "next_steps": """next steps, next step, next actions, next action, start here, to resume, remaining,
        todo, todos, next session, next tasks, next task, next priorities, come back, next up, outstanding,
        what remains, whats left, whats next, left to, these next, do next, recommended next,
        first actions, action items, these first, do first, where to start, immediate actions,
        immediate priorities, 剩余, nächste, prochaine, à faire, próximo, próxima, siguiente, pendientes,
        pendências, prossim, volgende, następne, sonraki, следующ, дальше, tiếp theo, selanjutnya, 下一步,
        后续, 後續, 待办, 待辦, 接下来, 次の, 次に, 次回, 残タスク, 残作業, 다음, 남은""",
    "deferred": "deferred, follow ups, follow up, out of scope, backlog, tech debt, technical debt, future",
    "decisions": """decisions, decision, verdict, entscheidung, décision, decisiones, decisões, decisioni,
        решени, quyết định, 决策, 决定, 決定, 결정""",
    "summary": """summary, current state, current status, aktueller stand, estado actual, estado atual,
        текущ, trạng thái, 当前状态, 目前狀態, 現状, 現在の, 현재""",
    "done": """completed, accomplished, shipped, was done, got done, done this, done today, done so far,
        recently resolved, recent changes, just landed, 最近の変更, merged to, was built, what works,
        whats working, erledigt, сделано, 已完成, 完了, 완료""",
}
_LONGEST_NAME, _LONGEST_WITH_SUFFIX = 9, 6  # words; a longer heading only mentions a part in passing
_STEMS = ("sackgasse", "entscheidung", "prochaine", "siguiente", "prossim")
_DONE_VERBS = ("merged", "fixed", "added", "changed", "implemented", "delivered")
# At either end of a heading, these say that what it names is over: "Resolved blockers", "Next steps (done)".
_OVER = ("resolved", "done", "completed", "fixed", "closed", "superseded", "obsolete", "outdated")
# Under these, people say where things stand as well as what to do.
_OPENINGS = ("start here", "where to start", "resume", "next session", "come back", "queued")
_UPDATE_WORDS = phrases("""update, updated, addendum, correction, postscript, nachtrag, mise à jour,
    actualización, atualização, aggiornamento, обновление, 更新, 补充, 追記, 업데이트""")
_BREAKS = str.maketrans(dict.fromkeys("(:[—–|：（", "\n") | dict.fromkeys("'’"))


@lru_cache(maxsize=4096)
def exact_part(heading: str) -> str:
    """The part whose name a heading is, apart from numbering, emoji and a suffix; else OTHER."""
    names = _pieces(heading)
    part = _EXACT.get(names[0], OTHER) if names else OTHER
    return "done" if part in OPEN_PARTS and names[-1] in _OVER else part


@lru_cache(maxsize=4096)
def part_of(heading: str) -> str:
    """The part that a heading names or plainly speaks of; else OTHER."""
    part = exact_part(heading)
    names = _pieces(heading)
    if part != OTHER or not names:
        return part
    if names[0] in _DONE_VERBS:
        return "done"
    if _says_next(heading):
        return "done" if names[-1] in _OVER else "next_steps"
    # What stands before a colon or bracket says more than what follows: "Known files (not a blocker)".
    for words in (names[0], " ".join(names)):
        if words.count(" ") >= (_LONGEST_NAME if words == names[0] else _LONGEST_WITH_SUFFIX):
            break
        padded = f" {words} "
        for phrase, part in _padded_phrases():
            if phrase in padded:
                is_over = names[-1] in _OVER or words.split()[0] in _OVER
                return "done" if is_over and part in OPEN_PARTS else part
    return OTHER


def _says_next(heading: str) -> bool:
    """Such as "Next milestone" or "Open work / next". "Next agent" names a reader, and no step."""
    pattern = r"(?i)^[\W\d]*next (?!agent|person|dev|session|review|update|js)\w|(?:/|&| and) next\W*$"
    return heading.count(" ") < _LONGEST_NAME and re.search(pattern, heading) is not None


def outright_part(heading: str) -> str:
    """The part that a heading is the very name of, also as half of "Left off / next steps"; else OTHER."""
    halves = heading.partition("(")[0].replace("&", "/").replace(" and ", "/").split("/")
    return part_of(heading) if any(exact_part(half) != OTHER for half in halves) else OTHER


def is_opening(heading: str) -> bool:
    """Whether a heading such as "Start here" greets the next person, and so holds more than next steps."""
    words = letters(heading)
    return any(opening in words for opening in _OPENINGS) and not ("step" in words or "action" in words)


@lru_cache(maxsize=1024)
def names_update(heading: str) -> bool:
    """Whether a heading is "Update", "Update: ..." or the like; "Update the docs" is a task."""
    return letters(re.split(r"[:：(—–0-9]| - ", heading, maxsplit=1)[0]) in _UPDATE_WORDS


def _pieces(heading: str) -> list[str]:
    pieces = heading[:200].replace(" - ", "\n").translate(_BREAKS).split("\n")
    return list(filter(None, map(letters, pieces)))


@cache
def _padded_phrases() -> list[tuple[str, str]]:
    """Phrases in plain Latin letters match whole words. The others are stems, or have no spaces around."""
    return [
        (f" {phrase} " if phrase.isascii() and phrase not in _STEMS else phrase, part)
        for part, listing in _PHRASES.items()
        for phrase in phrases(listing)
    ]


@lru_cache(maxsize=4096)
def letters(text: str) -> str:
    """The words of a short text in lower case, with one space between them."""
    return " ".join("".join(mark if mark.isalpha() else " " for mark in text.lower()).split())
