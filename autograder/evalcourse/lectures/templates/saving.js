// JupyterLab starts a save even while another is under way. It then takes the first one's write
// for someone else's, and asks the student whether to overwrite or revert. So saves take turns.
(function takeTurnsToSave() {
  const shell = window.jupyterapp?.shell;
  if (!shell) return setTimeout(takeTurnsToSave, 100);

  // Requests that arrive during a save share the next one.
  function oneAtATime(save) {
    let running = Promise.resolve();
    let waiting = null;
    return () =>
      (waiting ??= running.then(() => {
        waiting = null;
        const saved = save();
        running = saved.catch(() => {});
        return saved;
      }));
  }

  const seen = new WeakSet();
  function watch() {
    const context = shell.currentWidget?.context;
    if (!context || seen.has(context)) return;
    seen.add(context);
    context.save = oneAtATime(context.save.bind(context));
  }
  shell.currentChanged.connect(watch);
  watch();
})();
