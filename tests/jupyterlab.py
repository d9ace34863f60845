"""A real JupyterLab on loopback, and Chromium to drive it."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 120_000
expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def chromium(width=1280, height=900):
    program = (
        os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    )
    if not program:
        pytest.skip("needs chromium on PATH, or CHROMIUM set to a browser")
    with sync_playwright() as playwright:
        # Chromium puts a socket in TMPDIR, and stops if a test has made that path too long.
        environment = {name: value for name, value in os.environ.items() if name != "TMPDIR"}
        browser = playwright.chromium.launch(executable_path=program, env=environment)
        context = browser.new_context(viewport={"width": width, "height": height})
        context.set_default_timeout(PATIENCE_MS)
        yield context.new_page()
        browser.close()


class Lab:
    def __init__(self, page, address, token, root):
        self.page, self.address, self.token, self.root = page, address, token, root

    def visit(self, path):
        self.page.goto(f"{self.address}/{path}{'&' if '?' in path else '?'}token={self.token}")

    def open(self, notebook):
        if self.page.evaluate("Boolean(window.jupyterapp)"):  # much quicker than loading it again
            self.command("docmanager:open", path=notebook)
        else:
            self.visit(f"lab/tree/{notebook}?reset")
        self.page.wait_for_function(
            """name => {
                const panel = window.jupyterapp?.shell.currentWidget;
                return panel?.context?.path === name && panel.context.isReady
                    && panel.sessionContext.session?.kernel?.status === "idle";
            }""",
            arg=notebook,
        )

    def close_notebook(self):
        """Stop the current notebook's kernel and close it, discarding unsaved changes."""
        self.page.evaluate(
            """async () => {
                const panel = window.jupyterapp.shell.currentWidget;
                await panel.sessionContext.shutdown();
                panel.dispose();
            }"""
        )

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, args]) => { await window.jupyterapp.commands.execute(name, args); }",
            [name, arguments],
        )

    def run_all(self):
        self.command("notebook:run-all-cells")


@contextmanager
def jupyterlab(page, root):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = secrets.token_hex(8)
    with tempfile.TemporaryDirectory() as home:
        settings = Path(home, "settings", "@jupyterlab")
        for name, text in {
            # Every cell is in the page, so that tests can read those off screen.
            "notebook-extension/tracker": '{"windowingMode": "none"}',
            "apputils-extension/notification": '{"fetchNews": "false", "checkForUpdates": false}',
        }.items():
            path = settings / f"{name}.jupyterlab-settings"
            path.parent.mkdir(parents=True)
            path.write_text(text)
        environment = os.environ | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "JUPYTERLAB_SETTINGS_DIR": str(settings.parent),
            "JUPYTERLAB_WORKSPACES_DIR": home,
            "JUPYTER_RUNTIME_DIR": home,
        }
        options = [
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            f"--port={port}",
            f"--IdentityProvider.token={token}",
            "--LabApp.expose_app_in_browser=True",
            "--LabApp.extension_manager=readonly",
            "--log-level=ERROR",
        ]
        server = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *options], cwd=root, env=environment
        )
        try:
            deadline = time.monotonic() + PATIENCE_MS / 1000
            while True:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                assert server.poll() is None, "JupyterLab stopped"
                assert time.monotonic() < deadline, "JupyterLab did not start"
                time.sleep(0.2)
            yield Lab(page, f"http://127.0.0.1:{port}", token, root)
        finally:
            server.terminate()
            server.wait()


def tab_from_its_cell_to(control):
    control.evaluate("control => control.closest('.jp-Cell').focus()")
    for _ in range(15):
        control.page.keyboard.press("Tab")
        if control.evaluate("control => control === document.activeElement"):
            return
    pytest.fail("Tab does not reach the control")


def keys_that_move(control):
    # A list is opened first: while it is shut, JupyterLab takes the arrow keys to change cell.
    return control.evaluate(
        """control => {
            if (control.type === "checkbox") return ["Space"];
            if (control.type === "text") return ["1"];
            if (control.type === "number") return ["ArrowUp"];
            if (control.options)
                return ["Space", control.selectedIndex ? "ArrowUp" : "ArrowDown", "Enter"];
            // One step of a threshold may pass no item.
            const room = +control.ariaValueNow < +control.ariaValueMax;
            return Array(3).fill(room ? "ArrowRight" : "ArrowLeft");
        }"""
    )


def move_by_keyboard(explorers):
    """Each explorer's picture must change when keys work its first control."""
    for explorer in explorers.all():
        control = explorer.locator("input, select, [role=slider], .ui-slider-handle").first
        before = explorer.locator("svg.nlpeval").inner_html()
        tab_from_its_cell_to(control)
        for key in keys_that_move(control):
            explorer.page.keyboard.press(key, delay=50)
        explorer.page.wait_for_function(
            "([explorer, before]) => explorer.querySelector('svg.nlpeval').innerHTML !== before",
            arg=[explorer.element_handle(), before],
            timeout=20_000,
        )
