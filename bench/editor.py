"""Plays an editor to a language server, and times the answers."""

import itertools
import json
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

EDITS = 400

HOVERED = "drift);"


@dataclass(frozen=True)
class Typing:
    """What is typed before the text `before`, in the middle of the file. Each edit replaces the one before it."""

    before: str
    right: str
    # Every second edit, if there is one. It must show as an error.
    wrong: str | None = None


IN_A_BODY = Typing("reach * DAMPING", "{}. * ", "oops{} * ")
IN_A_COMMENT = Typing("A scatter.", "Take {}. ")
IN_A_CONSTANT = Typing("; // Per step.", " + {}.")
# The one caller of the function goes on calling it by its first name.
IN_A_NAME = Typing("impact", "", "renamed{}_")


class Server:
    def __init__(self, command: list[str], folder: Path) -> None:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(command, cwd=folder, **pipes)
        self.numbers = itertools.count(1)
        capabilities = {"textDocument": {"diagnostic": {}}}
        self.ask("initialize", processId=None, rootUri=folder.as_uri(), capabilities=capabilities)
        self.write(method="initialized", params={})

    def write(self, **message: Any) -> None:
        content = json.dumps(message | {"jsonrpc": "2.0"})
        self.process.stdin.write(f"Content-Length: {len(content)}\r\n\r\n{content}".encode())
        self.process.stdin.flush()

    def read(self) -> dict[str, Any]:
        headers = dict(line.split(b":") for line in iter(lambda: self.process.stdout.readline().strip(), b""))
        return json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))

    def ask(self, method: str, **params: Any) -> Any:
        number = next(self.numbers)
        self.write(id=number, method=method, params=params)
        while "method" in (message := self.read()) or message["id"] != number:
            if "method" in message and "id" in message:
                self.write(id=message["id"], result=None)
        return message["result"]

    def open(self, file: Path) -> None:
        item = {"uri": file.as_uri(), "languageId": "typescript", "version": 0, "text": file.read_text()}
        self.write(method="textDocument/didOpen", params={"textDocument": item})

    def replace(self, file: Path, start: dict[str, int], length: int, text: str) -> None:
        change = {"range": {"start": start, "end": start | {"character": start["character"] + length}}, "text": text}
        document = {"uri": file.as_uri(), "version": next(self.numbers)}
        self.write(method="textDocument/didChange", params={"textDocument": document, "contentChanges": [change]})

    def has_error(self, file: Path) -> bool:
        report = self.ask("textDocument/diagnostic", textDocument={"uri": file.as_uri()})
        return any(item["severity"] == 1 for item in report["items"])

    def resident_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmRSS:")[1].split()[0]) / 1024


def middle_place(file: Path, text: str) -> dict[str, int]:
    lines = enumerate(file.read_text().splitlines())
    places = [{"line": number, "character": line.index(text)} for number, line in lines if text in line]
    return places[len(places) // 2]


def milliseconds_since(start: float) -> float:
    return (time.perf_counter() - start) * 1000


def session(command: list[str], edited: Path, also_open: list[Path], typing: Typing = IN_A_BODY) -> dict[str, float]:
    """A keystroke lasts until every open file has its diagnostics."""
    start = time.perf_counter()
    server = Server(command, edited.parent)
    for file in [edited, *also_open]:
        server.open(file)
        assert not server.has_error(file), file
    first = milliseconds_since(start)

    cursor, hovered = middle_place(edited, typing.before), middle_place(edited, HOVERED)
    keystrokes, hovers, typed = [], [], ""
    for edit in range(EDITS):
        is_mistake = typing.wrong is not None and edit % 2 == 0
        previous, typed = typed, (typing.wrong if is_mistake else typing.right).format(edit)
        start = time.perf_counter()
        server.replace(edited, cursor, len(previous), typed)
        assert server.has_error(edited) == is_mistake, typed
        for file in also_open:
            server.has_error(file)
        keystrokes.append(milliseconds_since(start))

        start = time.perf_counter()
        answer = server.ask("textDocument/hover", textDocument={"uri": edited.as_uri()}, position=hovered)
        hovers.append(milliseconds_since(start))
        assert "drift" in str(answer), answer
    memory = server.resident_megabytes()
    server.process.kill()
    server.process.wait()
    return {
        "start": first,
        "median": statistics.median(keystrokes),
        "p99": sorted(keystrokes)[EDITS * 99 // 100 - 1],
        "hover": statistics.median(hovers),
        "memory": memory,
    }
