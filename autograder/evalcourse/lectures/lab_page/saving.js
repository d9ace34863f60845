// Saves every few seconds, and keeps tabs in step. Where two versions clash, both are kept.
//
// JupyterLab's own way would ask whether to overwrite, in a dialog that the next Space answers.
import { say } from "./notices.js";

const SAVE_MS = 2000;
const otherTabs = new BroadcastChannel(`saved in ${location.pathname}`);
const beingSaved = new Map(); // path -> what JupyterLab is writing there, once it has begun

// One write at a time, in all tabs. A page that is not on HTTPS has no locks, but has a queue.
let queue = Promise.resolve();
function inTurn(write) {
  const done = queue.then(() => navigator.locks?.request("course files", write) ?? write());
  queue = done.catch(() => {});
  return done;
}

// What a student typed in a notebook or a text file. Outputs can be made again.
function typed(content) {
  const cells = content.cells ?? [{ source: content }];
  return cells.map(cell => ({
    kind: [cell.id, cell.cell_type, Object.keys(cell.attachments ?? {})], // all but its text
    text: [cell.source].flat().join(""),
  }));
}
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const kinds = cells => cells.map(cell => cell.kind);

async function stored(app, path, options) {
  try {
    return await app.serviceManager.contents.get(path, options);
  } catch (error) {
    if (error.response?.status === 404) return null;
    throw error;
  }
}

function announceCopy(app, { path, copy }) {
  say(`Two versions of ${path} met, and both are kept. The other one is now called “${copy}”.`, {
    "Open it": () => app.commands.execute("docmanager:open", { path: copy }),
  });
}

async function keepCopy(app, path, { type, format, content }) {
  let copy, number = 0;
  do copy = path.replace(/(\.\w+)?$/, ` (other version ${++number})$1`);
  while (await stored(app, copy, { content: false }));
  await app.serviceManager.contents.save(copy, { type, format, content });
  announceCopy(app, { path, copy });
  otherTabs.postMessage({ path, copy });
}

const contentOf = model => (model.cells ? model.toJSON() : model.toString());

// Takes into `model` what another tab has changed since `base`. False if the two clash.
function takeIn(model, base, content) {
  const [mine, theirs] = [typed(contentOf(model)), typed(content)];
  if (same(theirs, base) || same(theirs, mine)) return true;
  if (model.cells && same(kinds(theirs), kinds(base)) && same(kinds(mine), kinds(base))) {
    const changed = [...base.keys()].filter(n => ![base[n].text, mine[n].text].includes(theirs[n].text));
    if (changed.some(n => mine[n].text !== base[n].text)) return false;
    for (const n of changed) model.cells.get(n).sharedModel.setSource(theirs[n].text);
  } else if (!same(mine, base)) return false;
  else if (model.cells) model.fromJSON(content);
  else model.fromString(content);
  return true;
}

export function keepSaved(app, context) {
  const { model } = context;
  const format = model.cells ? "json" : context.contentsModel.format;
  // The stored version that this tab last saw.
  let base = typed(contentOf(model)), stamp = context.contentsModel.last_modified;

  // Returns the stored file if it clashes with this tab's.
  async function catchUp() {
    const latest = await stored(app, context.path, { content: false });
    if (!latest || latest.last_modified === stamp) return null;
    const file = await stored(app, context.path, { content: true, format });
    if (!file || context.isDisposed) return null;
    const wasDirty = model.dirty;
    if (!takeIn(model, base, file.content)) return file;
    [base, stamp, model.dirty] = [typed(file.content), file.last_modified, wasDirty];
    return null;
  }

  const write = context.save.bind(context);
  async function save() {
    if (context.isDisposed) return;
    const { path } = context, clashing = await catchUp();
    if (clashing) await keepCopy(app, path, clashing);
    context.lastModifiedCheckMargin = Infinity; // the dialog has nothing left to ask
    beingSaved.set(path, null);
    try {
      await write();
      [base, stamp] = [typed(beingSaved.get(path).content), context.contentsModel.last_modified];
    } finally {
      beingSaved.delete(path);
    }
    otherTabs.postMessage({ path });
  }

  // Requests that arrive during a save share the next one.
  let waiting = null;
  context.save = () => (waiting ??= inTurn(() => ((waiting = null), save())));

  let failing = false; // each failure opens a dialog, so wait until a save by hand has worked
  context.saveState.connect((_, state) => (failing = state === "failed"));
  const saveChanges = () => model.dirty && context.canSave && !failing && context.save();
  const timer = setInterval(saveChanges, SAVE_MS);
  const open = new AbortController();
  document.addEventListener("visibilitychange", saveChanges, open);
  otherTabs.addEventListener("message", ({ data }) => data.path === context.path && inTurn(catchUp), open);
  const { fileChanged } = app.serviceManager.contents;
  const onUpload = (_, change) => change.newValue?.path === context.path && inTurn(catchUp);
  fileChanged.connect(onUpload);
  context.disposed.connect(() => (clearInterval(timer), open.abort(), fileChanged.disconnect(onUpload)));
}

export function guardFiles(app) {
  otherTabs.addEventListener("message", ({ data }) => data.copy && announceCopy(app, data));

  // A notebook that is renamed or uploaded takes the place of any other with that name.
  const { contents } = app.serviceManager;
  async function makeRoom(path) {
    const file = path.endsWith(".ipynb") && (await stored(app, path, { content: true }));
    if (file) await keepCopy(app, path, file);
  }
  const [rename, save] = [contents.rename.bind(contents), contents.save.bind(contents)];
  contents.rename = async (from, to) => (from !== to && (await makeRoom(to)), rename(from, to));
  contents.save = async (path, file) => {
    if (beingSaved.has(path)) beingSaved.set(path, file);
    else if ((file?.chunk ?? 1) === 1) await makeRoom(path);
    return save(path, file);
  };

  // JupyterLite fetches the site's copy of a file even when it has the student's, and fails offline.
  const online = window.fetch, siteFiles = new URL("../files/", location.href).href;
  window.fetch = (address, options) => {
    const reply = online(address, options);
    if (typeof address !== "string" || !new URL(address, location.href).href.startsWith(siteFiles)) return reply;
    return reply.catch(() => new Response(null, { status: 503 }));
  };
}
