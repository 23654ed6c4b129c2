// Starts `pinpress lsp` in the project's own environment. The server does all the rest.
const { execFile } = require("node:child_process");
const { existsSync } = require("node:fs");
const path = require("node:path");
const { commands, extensions, window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const windows = process.platform === "win32";
let client;

async function findPython() {
  const folders = (workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  const chosen = workspace.getConfiguration("pinpress").get("python");
  if (chosen) return /[\\/]/.test(chosen) ? path.resolve(folders[0] ?? "", chosen) : chosen;
  const program = windows ? "Scripts/python.exe" : "bin/python";
  const own = folders.flatMap((folder) => [".venv", "venv"].map((n) => path.join(folder, n, program)));
  return own.find(existsSync) ?? (await selectedPython()) ?? (windows ? "python" : "python3");
}

async function selectedPython() {
  const api = await extensions.getExtension("ms-python.python")?.activate();
  const environment = await api?.environments.resolveEnvironment(api.environments.getActiveEnvironmentPath());
  return environment?.executable.uri?.fsPath;
}

async function start(asked) {
  await deactivate();
  const python = await findPython();
  // With -P, no file of the folder is imported in place of a module.
  const failure = await new Promise((done) => execFile(python, ["-P", "-c", "import pinpress, pygls"], done));
  if (failure) {
    // Most folders with Markdown have nothing to do with pinpress.
    if (asked || (await workspace.findFiles("{site.toml,**/*.pins}", undefined, 1)).length) {
      window.showWarningMessage(
        `pinpress: ${python} has no language server. Run pip install "PATH/TO/pinpress[lsp]" there,` +
          " or set pinpress.python. Then use the command “pinpress: Restart the Server”.",
      );
    }
    return;
  }
  const documentSelector = [
    { scheme: "file", pattern: "**/*.{md,markdown,qmd,Rmd,rmd,py}" },
    { notebook: "jupyter-notebook", language: "*" },
  ];
  client = new LanguageClient("pinpress", { command: python, args: ["-P", "-m", "pinpress", "lsp"] }, { documentSelector });
  await client.start();
}

async function run() {
  const uri = window.activeTextEditor?.document.uri ?? window.activeNotebookEditor?.notebook.uri;
  if (!client) await start(true);
  if (client && uri) await commands.executeCommand("pinpress.run", uri.toString());
}

async function activate(context) {
  let starting;
  const restart = (asked) => (starting = Promise.allSettled([starting]).then(() => start(asked)));
  context.subscriptions.push(
    commands.registerCommand("pinpress.runDocument", run),
    commands.registerCommand("pinpress.restart", () => restart(true)),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("pinpress") && restart(true)),
  );
  await restart(false);
}

async function deactivate() {
  const old = client;
  client = undefined;
  if (old?.isRunning()) await old.stop();
}

module.exports = { activate, deactivate };
