// Passes opencode's events to `handoff agent-hook`. Where that program is not
// installed, this does nothing.
import { spawn } from "node:child_process";

export const GitHandoff = async ({ client, directory }) => {
  const briefs = new Map();
  const subagents = new Set();
  const cutShort = new Set();

  const ask = (event, session_id, details) =>
    new Promise((resolve) => {
      const hook = spawn("handoff", ["agent-hook", "opencode", event], {
        stdio: ["pipe", "pipe", "ignore"],
        timeout: 30000,
      });
      let reply = "";
      hook.stdout.on("data", (data) => (reply += data));
      hook.on("error", () => resolve("{}"));
      hook.on("close", () => resolve(reply));
      hook.stdin.on("error", () => {});
      hook.stdin.end(
        JSON.stringify({ session_id, cwd: directory, ...details }),
      );
    })
      .then(JSON.parse)
      .catch(() => ({}));

  // The system prompt is built anew for each call to the model, so the brief
  // outlasts compaction.
  const brief = (session) => {
    if (!briefs.has(session)) {
      const event = subagents.has(session) ? "subagent-start" : "session-start";
      briefs.set(session, ask(event, session, { source: "resume" }));
    }
    return briefs.get(session);
  };

  return {
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      const { context } = sessionID ? await brief(sessionID) : {};
      if (context) output.system.push(context);
    },
    "chat.message": async ({ sessionID }, { parts }) => {
      const typed = parts.find((part) => part.text && !part.synthetic);
      if (!typed) return;
      const prompt = typed.text;
      const { context: text } = await ask("prompt", sessionID, { prompt });
      const id = `${typed.id}h`;
      if (text) parts.push({ ...typed, id, text, synthetic: true });
    },
    "tool.execute.after": async ({ sessionID, args }, output) => {
      const details = { tool_input: args };
      const { context } = await ask("after-tool", sessionID, details);
      if (context && output.output) output.output += `\n\n${context}`;
    },
    "experimental.session.compacting": async ({ sessionID }, output) => {
      const { context } = await ask("compact", sessionID);
      if (context) output.context.push(context);
    },
    // opencode cannot hold up the end of a turn, so the request starts a new
    // one. A headless run has ended by then, and finds it when it is continued.
    event: async ({ event }) => {
      const { sessionID: id, info } = event.properties;
      if (event.type === "session.created" && info.parentID) {
        subagents.add(info.id);
      }
      if (event.type === "session.error") cutShort.add(id);
      if (event.type !== "session.idle") return;
      if (subagents.has(id) || cutShort.delete(id)) return;
      const { request: text } = await ask("stop", id);
      if (!text) return;
      const parts = [{ type: "text", text, synthetic: true }];
      await client.session.prompt({ path: { id }, body: { parts } });
    },
  };
};
