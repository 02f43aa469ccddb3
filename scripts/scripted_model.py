"""A stand-in for a language model, on loopback. It plays a list of steps and keeps what it was sent.

It speaks the four APIs that the clients use. A step is a string to say, or a Call.
"""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

SUMMARY = "<summary><state_snapshot>Some work was done.</state_snapshot></summary>"
# Clients ask for a summary with all their tools on offer, so only the wording tells it from a turn.
ASKS_FOR_SUMMARY = ("detailed summary of the conversation", "CONTEXT CHECKPOINT", "Respond with TEXT ONLY")


class Call(NamedTuple):
    tool: str
    arguments: dict
    namespace: str = ""


class Model(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.play([])
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def play(self, steps, tokens_used=100):
        self.steps = list(steps)
        self.tokens_used = tokens_used  # said once; a large number makes a client compact
        self.turns = []  # the requests that took a step
        self.asides = []  # those for titles and summaries

    def answer(self, request):
        messages = request.get("messages") or request.get("input") or request.get("contents") or []
        is_summary = any(words in json.dumps(messages[-1:]) for words in ASKS_FOR_SUMMARY)
        if is_summary or not request.get("tools"):
            self.asides.append(request)
            return SUMMARY
        self.turns.append(request)
        return self.steps.pop(0) if self.steps else "The script has ended."


def anthropic(step, identifier, tokens):
    if isinstance(step, Call):
        block = {"type": "tool_use", "id": identifier, "name": step.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
    else:
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": step}
    usage = {"input_tokens": tokens, "output_tokens": 1}
    message = {"id": identifier, "role": "assistant", "model": "scripted", "content": [], "usage": usage}
    ending = {"stop_reason": "tool_use" if isinstance(step, Call) else "end_turn"}
    yield {"type": "message_start", "message": message | {"type": "message"}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": ending, "usage": usage}
    yield {"type": "message_stop"}


def openai_responses(step, identifier, tokens):
    if isinstance(step, Call):
        item = {"type": "function_call", "name": step.tool, "arguments": json.dumps(step.arguments)}
        item |= {"call_id": identifier, "namespace": step.namespace or None}
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step}]}
    usage = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": identifier, "usage": usage}}


def openai_chat(step, identifier, tokens):
    if isinstance(step, Call):
        function = {"name": step.tool, "arguments": json.dumps(step.arguments)}
        delta = {"tool_calls": [{"index": 0, "id": identifier, "type": "function", "function": function}]}
    else:
        delta = {"content": step}
    ending = "tool_calls" if isinstance(step, Call) else "stop"
    yield {
        "id": identifier,
        "object": "chat.completion.chunk",
        "created": 0,
        "model": "scripted",
        "choices": [{"index": 0, "delta": delta | {"role": "assistant"}, "finish_reason": ending}],
        "usage": {"prompt_tokens": tokens, "completion_tokens": 1, "total_tokens": tokens + 1},
    }


def gemini(step, identifier, tokens):
    if isinstance(step, Call):
        part = {"functionCall": {"id": identifier, "name": step.tool, "args": step.arguments}}
    else:
        part = {"text": step}
    yield {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": tokens, "totalTokenCount": tokens + 1},
    }


STREAMS = {
    "/messages": anthropic,
    "/responses": openai_responses,
    "/chat/completions": openai_chat,
    ":streamGenerateContent": gemini,
}


class Handler(BaseHTTPRequestHandler):
    calls = iter(range(10**9))

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        details = (f"call_{next(self.calls)}", 100 if self.server.turns else self.server.tokens_used)
        if path.endswith(":generateContent"):
            [whole] = gemini(self.server.answer(request), *details)
            self.reply("application/json", json.dumps(whole))
        elif stream := next((STREAMS[end] for end in STREAMS if path.endswith(end)), None):
            events = stream(self.server.answer(request), *details)
            self.reply("text/event-stream", "".join(map(server_sent, events)))
        else:
            self.send_error(404)

    def reply(self, kind, text):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *details):
        pass


def server_sent(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"
