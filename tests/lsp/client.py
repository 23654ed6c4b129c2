"""An editor for the tests: it speaks the protocol to a real server process, with no library."""

import json
import os
import re
import subprocess
import sys
import threading
from concurrent.futures import Future
from itertools import count
from urllib.request import url2pathname

_SECONDS = 60
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Editor:
    def __init__(self, environment, encoding="utf-16", program=("-m", "pinpress")):
        command = [sys.executable, *program, "lsp"]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | environment
        )
        self.encoding, self.makes_edits = encoding, True
        self.texts, self.published, self.messages, self.notebooks = {}, {}, [], {}
        self.refreshes = 0
        self._ids, self._waiting = count(1), {}
        self._news, self._writing = threading.Condition(), threading.Lock()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        capabilities = {
            "general": {"positionEncodings": [encoding]},
            "workspace": {
                "applyEdit": True,
                "workspaceEdit": {"documentChanges": True},
                "inlayHint": {"refreshSupport": True},
            },
        }
        self.request("initialize", processId=None, rootUri=None, capabilities=capabilities)
        self.notify("initialized")

    def quit(self):
        self.start("shutdown", None).result(_SECONDS)
        self._send({"method": "exit"})
        with self.process:
            status = self.process.wait(_SECONDS)
            self._reader.join()
        return status

    def _send(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        with self._writing:
            self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            self.process.stdin.flush()

    def _read(self):
        stream = self.process.stdout
        while header := stream.readline():
            length = re.fullmatch(rb"Content-Length: (\d+)\r\n", header)
            assert length, f"this is not the protocol: {header!r}"
            while stream.readline().strip():
                pass
            with self._news:
                self._take(json.loads(stream.read(int(length[1]))))
                self._news.notify_all()

    def _take(self, message):
        params = message.get("params")
        match message.get("method"):
            case None:
                self._waiting.pop(message["id"]).set_result(message)
            case "textDocument/publishDiagnostics":
                self.published[params["uri"]] = params
            case "window/showMessage":
                self.messages.append(params["message"])
            case "workspace/applyEdit":
                if self.makes_edits:
                    self.apply(params["edit"])
                self._send({"id": message["id"], "result": {"applied": self.makes_edits}})
            case "workspace/inlayHint/refresh":
                self.refreshes += 1
                self._send({"id": message["id"], "result": None})

    def notify(self, method, **params):
        self._send({"method": method, "params": params})

    def start(self, method, params):
        id = next(self._ids)
        reply = self._waiting[id] = Future()
        self._send({"id": id, "method": method} | ({"params": params} if params else {}))
        return reply

    def request(self, method, **params):
        reply = self.start(method, params).result(_SECONDS)
        assert "error" not in reply, reply["error"]
        return reply.get("result")

    def until(self, condition):
        with self._news:
            assert self._news.wait_for(condition, _SECONDS), (self.published, self.messages)

    def open(self, file, text=None):
        text = file.read_bytes().decode() if text is None else text
        opened = Text(self, file.as_uri(), text)
        self.notify("textDocument/didOpen", textDocument=opened.item("markdown"))
        return opened

    def open_notebook(self, file):
        return Notebook(self, file)

    def apply(self, edit):
        for change in edit["documentChanges"]:
            text = self.texts[change["textDocument"]["uri"]]
            assert change["textDocument"]["version"] == text.version
            text.edit(change["edits"])

    def close_all(self):
        for uri, notebook in self.notebooks.items():
            cells = [{"uri": cell.uri} for cell in notebook.cells]
            self.notify(
                "notebookDocument/didClose", notebookDocument={"uri": uri}, cellTextDocuments=cells
            )
        for uri in (uri for uri, text in self.texts.items() if not text.notebook):
            self.notify("textDocument/didClose", textDocument={"uri": uri})
        start = {"line": 0, "character": 0}
        self.request("textDocument/hover", textDocument={"uri": "untitled:none"}, position=start)
        self.texts, self.published, self.messages, self.notebooks = {}, {}, [], {}
        self.makes_edits = True


class Text:
    """A file or a cell. A place in it is given as the text that stands there."""

    def __init__(self, editor, uri, text, notebook=None):
        self.editor, self.uri, self.text, self.notebook = editor, uri, text, notebook
        self.version = next(editor._ids)
        self.id = {"uri": uri}
        editor.texts[uri] = self

    def item(self, language):
        return {"uri": self.uri, "languageId": language, "version": self.version, "text": self.text}

    def position(self, offset):
        *above, line = re.split(r"\r\n?|\n", self.text[:offset])
        codec, size = _UNITS[self.editor.encoding]
        return {"line": len(above), "character": len(line.encode(codec)) // size}

    def offset(self, position):
        starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", self.text))]
        start, (codec, size) = starts[position["line"]], _UNITS[self.editor.encoding]
        before = self.text[start:].encode(codec)[: position["character"] * size]
        return start + len(before.decode(codec))

    def span(self, text):
        start = self.text.index(text)
        return {"start": self.position(start), "end": self.position(start + len(text))}

    def within(self, span):
        return self.text[self.offset(span["start"]) : self.offset(span["end"])]

    def edit(self, edits):
        edits = sorted(edits, key=lambda edit: -self.offset(edit["range"]["start"]))
        for edit in edits:
            start, end = (self.offset(edit["range"][side]) for side in ("start", "end"))
            self.text = self.text[:start] + edit["newText"] + self.text[end:]
        self.version = next(self.editor._ids)
        document = {"uri": self.uri, "version": self.version}
        changes = [{"range": edit["range"], "text": edit["newText"]} for edit in edits]
        if self.notebook:
            self.notebook.change(textContent=[{"document": document, "changes": changes}])
        else:
            self.editor.notify(
                "textDocument/didChange", textDocument=document, contentChanges=changes
            )

    def type(self, old, new):
        self.edit([{"range": self.span(old), "newText": new}])
        return self

    @property
    def diagnostics(self):
        published = self.editor.published
        self.editor.until(lambda: published.get(self.uri, {}).get("version") == self.version)
        return published[self.uri]["diagnostics"]

    @property
    def underlined(self):
        return [(d["code"], self.within(d["range"])) for d in self.diagnostics]

    def comes_to(self, *codes):
        """Waits for what no keystroke causes."""
        self.editor.until(lambda: sorted(d["code"] for d in self.diagnostics) == sorted(codes))

    def _ask(self, method, text):
        position = self.span(text)["start"]
        return self.editor.request(
            f"textDocument/{method}", textDocument=self.id, position=position
        )

    def hover(self, text):
        found = self._ask("hover", text)
        return found and found["contents"]["value"]

    def definitions(self, text):
        """Each as its file's name or its cell's address, its line from 1, and the text there."""
        found = []
        for place in self._ask("definition", text):
            uri = place["uri"]
            there = self.editor.texts.get(uri) or _file(self.editor, uri)
            name = uri.rpartition("/")[2]
            found.append((name, place["range"]["start"]["line"] + 1, there.within(place["range"])))
        return found

    def hints(self):
        """Each label, by the word that it follows."""
        span = self.span(self.text)
        found = self.editor.request("textDocument/inlayHint", textDocument=self.id, range=span)
        return {self.text[: self.offset(h["position"])].split()[-1]: h["label"] for h in found}

    def actions(self, text):
        cursor = self.span(text)["start"]
        found = self.editor.request(
            "textDocument/codeAction",
            textDocument=self.id,
            range={"start": cursor, "end": cursor},
            context={"diagnostics": [], "only": ["quickfix"]},
        )
        return {action["title"]: action for action in found}

    def action(self, text, title):
        actions = self.actions(text)
        found = [action for name, action in actions.items() if title in name]
        assert found, list(actions)
        return found[0]

    def fix(self, text, title):
        action = self.action(text, title)
        if "edit" in action:
            self.editor.apply(action["edit"])
        else:
            self.editor.request("workspace/executeCommand", **action["command"])
        return self

    def run(self):
        self.editor.request(
            "workspace/executeCommand", command="pinpress.run", arguments=[self.uri]
        )
        return self

    def completions(self, before):
        found = self.editor.request(
            "textDocument/completion", textDocument=self.id, position=self.span(before)["end"]
        )
        return {item["label"]: item for item in found["items"]} if found else {}

    def complete(self, before, label):
        item = self.completions(before)[label]
        self.edit([item["textEdit"], *item.get("additionalTextEdits", ())])
        return self


def _file(editor, uri):
    with open(url2pathname(uri.removeprefix("file://")), encoding="utf-8", newline="") as file:
        text = Text(editor, uri, file.read())
    return editor.texts.pop(text.uri)


class Notebook:
    def __init__(self, editor, file):
        self.editor, self.uri, self._made = editor, file.as_uri(), count(1)
        saved = json.loads(file.read_bytes())["cells"]
        made = [self._cell(cell["cell_type"], "".join(cell["source"])) for cell in saved]
        self.cells = [text for text, _, _ in made]
        editor.notebooks[self.uri] = self
        whole = {"uri": self.uri, "notebookType": "jupyter-notebook", "version": 1}
        editor.notify(
            "notebookDocument/didOpen",
            notebookDocument=whole | {"cells": [cell for _, cell, _ in made]},
            cellTextDocuments=[item for _, _, item in made],
        )

    def _cell(self, kind, source):
        uri = f"vscode-notebook-cell:{self.uri.removeprefix('file://')}#c{next(self._made)}"
        text = Text(self.editor, uri, source, self)
        cell = {"kind": 1 if kind == "markdown" else 2, "document": uri}
        return text, cell, text.item("python" if kind == "code" else kind)

    def change(self, **cells):
        whole = {"uri": self.uri, "version": next(self.editor._ids)}
        self.editor.notify(
            "notebookDocument/didChange", notebookDocument=whole, change={"cells": cells}
        )

    def insert(self, index, kind, source):
        text, cell, item = self._cell(kind, source)
        self.cells.insert(index, text)
        array = {"start": index, "deleteCount": 0, "cells": [cell]}
        self.change(structure={"array": array, "didOpen": [item]})
        return text

    def delete(self, index):
        text, array = self.cells.pop(index), {"start": index, "deleteCount": 1}
        self.change(structure={"array": array, "didClose": [text.id]})
        return text
