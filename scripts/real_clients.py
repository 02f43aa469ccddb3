"""How to start each real client against the scripted model, with no account, and what it calls its tools."""

import json
import os
import subprocess

from scripted_model import Call

NO_KEY = "not-a-key"
PLUGIN = "git-handoff@git-handoff"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


class RealClient:
    """One client with a home folder of its own, which trusts one repository."""

    name = ""
    resume = ()  # the arguments that continue the last conversation
    holds_up_a_turn = True  # whether a hook can keep the agent working before a headless run ends

    def __init__(self, home, repo, model):
        self.home, self.repo, self.model = home, repo, model
        home.mkdir(parents=True)
        self.environment = os.environ | {"HOME": str(home)} | self.set_up()

    def run(self, *arguments, folder=None):
        result = subprocess.run(
            [self.name, *map(str, arguments)],
            cwd=folder or self.repo,
            env=self.environment | {"PWD": str(folder or self.repo)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
        if result.returncode:
            raise RuntimeError(f"{self.name} exited {result.returncode}:\n{result.stdout}{result.stderr}")
        return result.stdout

    def ask(self, prompt, steps, *options, folder=None, tokens_used=100):
        """One headless turn. Gives what the client printed, and the last request that the model got."""
        self.model.play(steps, tokens_used)
        printed = self.run(*self.headless(prompt, options), folder=folder)
        return printed, json.dumps(self.model.turns[-1:])

    def trust_hooks(self):
        """Only Codex asks its user about each hook."""


class Claude(RealClient):
    name = "claude"
    resume = ("--continue",)

    def set_up(self):
        project = {"hasTrustDialogAccepted": True, "enabledMcpjsonServers": ["handoff"]}
        settings = {"hasCompletedOnboarding": True, "projects": {str(self.repo): project}}
        write(self.home / ".claude.json", settings)
        return {
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": NO_KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def headless(self, prompt, options):
        tools = ["Bash(git:*)", "Bash(cp:*)", "mcp__handoff", "mcp__plugin_git-handoff_handoff"]
        return ["-p", prompt, *options, "--permission-mode", "acceptEdits", "--allowedTools", *tools]

    def shell(self, command):
        return Call("Bash", {"command": command})

    def read(self, path):
        return Call("Read", {"file_path": str(self.repo / path)})

    def tool(self, name, arguments, in_plugin=False):
        server = "plugin_git-handoff_handoff" if in_plugin else "handoff"
        return Call(f"mcp__{server}__{name}", arguments)

    def install_plugin(self, marketplace):
        for folder in (marketplace, marketplace / "plugin"):
            self.run("plugin", "validate", "--strict", folder)
        self.run("plugin", "marketplace", "add", marketplace)
        self.run("plugin", "install", PLUGIN)


class Codex(RealClient):
    name = "codex"
    resume = ("resume", "--last")

    def set_up(self):
        settings = f"""
            model = "scripted"
            model_provider = "scripted"
            check_for_update_on_startup = false
            analytics.enabled = false
            projects."{self.repo}".trust_level = "trusted"
            [model_providers.scripted]
            name = "scripted"
            base_url = "{self.model.url}/v1"
            wire_api = "responses"
            env_key = "SCRIPTED_KEY"
        """
        write(self.home / ".codex/config.toml", settings)
        return {"SCRIPTED_KEY": NO_KEY}

    def headless(self, prompt, options):
        return ["exec", "--sandbox", "workspace-write", "--add-dir", self.repo / ".git", *options, prompt]

    def shell(self, command):
        return Call("exec_command", {"cmd": command, "yield_time_ms": 30000, "login": False})

    def read(self, path):
        return self.shell(f"cat {self.repo / path}")

    def tool(self, name, arguments, in_plugin=False):
        return Call(name, arguments, "mcp__handoff")

    def install_plugin(self, marketplace):
        self.run("plugin", "marketplace", "add", marketplace)
        self.run("plugin", "add", PLUGIN)
        self.trust_hooks()

    def trust_hooks(self):
        """What the user does with /hooks: list them, and record each one's hash as trusted."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(["codex", "app-server"], env=self.environment, text=True, **pipes) as server:

            def request(method, **params):
                line = json.dumps({"id": method, "method": method, "params": params})
                print(line, file=server.stdin, flush=True)
                replies = map(json.loads, server.stdout)
                return next(reply["result"] for reply in replies if reply.get("id") == method)

            request("initialize", clientInfo={"name": "check", "version": "1"})
            hooks = request("hooks/list", cwds=[str(self.repo)])["data"][0]["hooks"]
            trusted = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in hooks}
            edit = {"keyPath": "hooks.state", "value": trusted, "mergeStrategy": "upsert"}
            request("config/batchWrite", edits=[edit])


class Gemini(RealClient):
    name = "gemini"
    resume = ("--resume", "latest")

    def set_up(self):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "model": {"name": "gemini-2.5-pro"},
        }
        write(self.home / ".gemini/settings.json", settings)
        write(self.home / ".gemini/trustedFolders.json", {str(self.repo): "TRUST_FOLDER"})
        return {"GEMINI_API_KEY": NO_KEY, "GOOGLE_GEMINI_BASE_URL": self.model.url}

    def headless(self, prompt, options):
        return ["--yolo", *options, "-p", prompt]

    def shell(self, command):
        return Call("run_shell_command", {"command": command})

    def read(self, path):
        return Call("read_file", {"file_path": path})

    def tool(self, name, arguments):
        return Call(f"mcp_handoff_{name}", arguments)


class Copilot(RealClient):
    name = "copilot"
    resume = ("--continue",)

    def set_up(self):
        write(self.home / ".copilot/config.json", {"trustedFolders": [str(self.repo)]})
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_TYPE": "openai",
            "COPILOT_PROVIDER_BASE_URL": f"{self.model.url}/v1",
            "COPILOT_PROVIDER_API_KEY": NO_KEY,
            "COPILOT_MODEL": "gpt-4.1",
        }

    def headless(self, prompt, options):
        return ["--allow-all-tools", *options, "-p", prompt]

    def shell(self, command):
        return Call("bash", {"command": command, "description": "Run it"})

    def read(self, path):
        return Call("view", {"path": str(self.repo / path)})

    def tool(self, name, arguments, in_plugin=False):
        return Call(f"handoff-{name}", arguments)

    def install_plugin(self, marketplace):
        self.run("plugin", "marketplace", "add", marketplace)
        self.run("plugin", "install", PLUGIN)


class Opencode(RealClient):
    name = "opencode"
    holds_up_a_turn = False
    resume = ("--continue",)

    def set_up(self):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.model.url}/v1", "apiKey": NO_KEY},
            "models": {"model": {"limit": {"context": 200_000, "output": 4000}}},
        }
        settings = {"model": "scripted/model", "provider": {"scripted": provider}}
        write(self.home / ".config/opencode/opencode.json", settings)
        features = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "SHARE")
        # It tries to install a package for plugins, and would keep trying for a minute.
        return {f"OPENCODE_DISABLE_{feature}": "1" for feature in features} | {
            "npm_config_fetch_retries": "0"
        }

    def headless(self, prompt, options):
        return ["run", *options, prompt]

    def shell(self, command):
        return Call("bash", {"command": command, "description": "Run it"})

    def read(self, path):
        return Call("read", {"filePath": str(self.repo / path)})

    def tool(self, name, arguments):
        return Call(f"handoff_{name}", arguments)


REAL_CLIENTS = {client.name: client for client in (Claude, Codex, Gemini, Copilot, Opencode)}
