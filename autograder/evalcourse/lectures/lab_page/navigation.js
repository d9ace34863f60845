// The way back to the site, and room for the notebook.
const WIDE_ENOUGH_FOR_FILES = 1200;

export function findOnesWay(app) {
  const link = { className: "course-link", href: "../../index.html", textContent: "Course site" };
  document.body.append(Object.assign(document.createElement("a"), link));

  // The address names the notebook on show, so a reload opens it again. JupyterLite would add a
  // second address to the history instead, from which Back only returns here.
  function showPath() {
    const path = app.shell.currentWidget?.context?.path;
    if (path) history.replaceState(null, "", `?path=${encodeURIComponent(path)}`);
  }
  history.pushState = showPath;
  app.shell.currentChanged.connect(showPath);
  app.serviceManager.contents.fileChanged.connect((_, change) => {
    if (change.type === "rename") setTimeout(showPath);
  });

  // JupyterLite opens the list of files once it has opened the notebook.
  app.commands.commandExecuted.connect(function closeFiles(commands, { id, result }) {
    if (id !== "docmanager:show-in-file-browser") return;
    commands.commandExecuted.disconnect(closeFiles);
    if (innerWidth < WIDE_ENOUGH_FOR_FILES) result.then(() => app.shell.collapseLeft());
  });
}
