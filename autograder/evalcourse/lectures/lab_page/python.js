// Says why Python does not start or stop, and tells it which notebook it runs.
import { say } from "./notices.js";

const SLOW_START_MS = 30_000;
const SLOW_STOP_MS = 1000;

export function watchPython(context) {
  const session = context.sessionContext;
  const started = new WeakSet();

  // As a Jupyter server does. Without it, the last cell cannot tell a notebook from its backup.
  function tellName() {
    const name = JSON.stringify(`/drive/${context.path}`);
    const code = `__import__("os").environ["JPY_SESSION_NAME"] = ${name}`;
    session.session?.kernel?.requestExecute({ code, silent: true, store_history: false });
  }
  session.connectionStatusChanged.connect((_, status) => status === "connected" && tellName());
  context.pathChanged.connect(tellName);

  session.kernelChanged.connect((_, { newValue: kernel }) => {
    if (!kernel || started.has(kernel)) return;
    started.add(kernel);
    let notice;
    const timer = setTimeout(() => {
      if (kernel.isDisposed) return;
      notice = say(
        "Python has not started yet, so no cell can run. Your browser has to download it, which " +
          "some networks and ad blockers prevent. If this notice stays, reload the page or try " +
          "another network. What you type is still saved.",
      );
    }, SLOW_START_MS);
    kernel.info.then(() => (clearTimeout(timer), notice?.remove()));
  });
}

export function explainStop({ commands, shell }) {
  commands.commandExecuted.connect((_, { id }) => {
    const session = shell.currentWidget?.sessionContext;
    if (!id.includes("interrupt") || !session) return;
    setTimeout(() => {
      if (session.session?.kernel?.status !== "busy") return;
      const notice = say(
        "In a browser, Stop cannot end a running cell. If it never ends, restart Python, mend " +
          "the loop and run the cells from the top. What you typed stays.",
        { "Restart Python": () => session.restartKernel() },
      );
      session.statusChanged.connect(() => notice.remove());
    }, SLOW_STOP_MS);
  });
}
