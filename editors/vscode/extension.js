const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = (context) => {
  const server = { command: workspace.getConfiguration("maze").get("command"), args: ["lsp"] };
  // A used file may change without being open.
  const fileEvents = workspace.createFileSystemWatcher("**/*.maze");
  context.subscriptions.push(fileEvents);
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "maze" }));
  client = new LanguageClient("maze", server, { documentSelector, synchronize: { fileEvents } });
  return client.start();
};

exports.deactivate = () => client?.stop();
