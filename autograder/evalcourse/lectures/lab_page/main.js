// What the course adds to JupyterLite's page.
import { findOnesWay } from "./navigation.js";
import { explainStop, watchPython } from "./python.js";
import { guardFiles, keepSaved } from "./saving.js";

while (!window.jupyterapp?.shell) await new Promise(resolve => setTimeout(resolve, 50));
const app = window.jupyterapp;

guardFiles(app);
explainStop(app);
findOnesWay(app);

const watched = new WeakSet();
function watchDocuments() {
  for (const { context } of app.shell.widgets("main")) {
    if (!context || watched.has(context)) continue;
    watched.add(context);
    context.ready.then(() => keepSaved(app, context));
    watchPython(context);
  }
}
app.shell.currentChanged.connect(watchDocuments);
app.shell.layoutModified.connect(watchDocuments);
watchDocuments();
