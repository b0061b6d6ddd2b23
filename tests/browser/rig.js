// Starts servers, browsers and a real window for the tests, all on loopback, and stops them afterwards.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import puppeteer from "puppeteer-core";

export const root = path.resolve(path.dirname(fileURLToPath(import.meta.url)), "../..");
export const binary = process.env.CHAGOK_BINARY ?? path.join(root, "target/debug/chagok");
export const web = process.env.CHAGOK_WEB ?? path.join(root, "dist/web");
/** The browser takes this name for loopback, and a page under it is no secure context. */
export const PLAIN_HOST = "club.test";
export const PHONE = { width: 390, height: 844, deviceScaleFactor: 1, isMobile: true, hasTouch: true };
export const DESKTOP = { width: 1280, height: 720 };

const onPath = (program) => String(execFileSync("which", [program])).trim();

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export async function until(what, look, patience = Number(process.env.CHAGOK_PATIENCE_MS ?? 90_000)) {
  const deadline = Date.now() + patience;
  for (;;) {
    const seen = await look();
    if (seen) return seen;
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${typeof what === "function" ? await what() : what}`);
    await sleep(40);
  }
}

/** All that one test has started. */
export class Rig {
  #endings = [];

  constructor(test) {
    this.folder = fs.mkdtempSync(path.join(os.tmpdir(), "chagok-"));
    this.#endings.push(() => fs.rmSync(this.folder, { recursive: true, force: true }));
    test?.after(() => this.end());
  }

  async end() {
    for (const end of this.#endings.splice(0).reverse()) await end();
  }

  atEnd(end) {
    this.#endings.push(end);
  }

  path(...parts) {
    return path.join(this.folder, ...parts);
  }

  environment(home) {
    return { ...process.env, CHAGOK_HOME: this.path(home), CHAGOK_DATABASE: this.path("server.sqlite") };
  }

  start(command, args, options) {
    const child = spawn(command, args, { stdio: ["ignore", "pipe", "ignore"], ...options });
    const exited = once(child, "exit");
    child.stop = (signal = "SIGKILL") => (child.kill(signal), exited);
    this.atEnd(() => child.stop());
    return child;
  }

  /** Runs a command as the user of this folder, and returns its JSON. */
  chagok(home, ...args) {
    return JSON.parse(execFileSync(binary, [...args, "--json"], { env: this.environment(home), stdio: "pipe", timeout: 120_000 }));
  }

  async server({ port = 0, game = web, flags = [] } = {}) {
    const child = this.start(binary, ["serve", "--listen", `127.0.0.1:${port}`, "--web", game, ...flags], { env: this.environment("host") });
    const [line] = await once(child.stdout, "data");
    const url = String(line).match(/listening on (\S+)/)[1];
    return { url, port: Number(new URL(url).port), stop: child.stop };
  }

  /** It can reach nothing but loopback. */
  async chromium(...flags) {
    const args = [
      ...["--no-proxy-server", "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-component-update"],
      `--host-resolver-rules=MAP ${PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
    ];
    // Chromium's sandbox refuses to start as root.
    if (process.getuid() === 0) args.push("--no-sandbox");
    const browser = await puppeteer.launch({ executablePath: onPath("chromium"), args: [...args, ...flags] });
    this.atEnd(() => browser.close());
    return browser;
  }

  /** It has WebGL only with a display. */
  async firefox() {
    const env = { ...process.env, DISPLAY: await this.display() };
    const extraPrefsFirefox = { "webgl.force-enabled": true, "network.proxy.type": 0, "network.dns.forceResolve": "127.0.0.1" };
    const browser = await puppeteer.launch({ browser: "firefox", executablePath: onPath("firefox-esr"), headless: false, env, extraPrefsFirefox });
    this.atEnd(() => browser.close());
    return browser;
  }

  async display() {
    const xvfb = this.start("Xvfb", ["-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp"]);
    this.atEnd(() => xvfb.stop("SIGTERM"));
    return `:${String((await once(xvfb.stdout, "data"))[0]).trim()}`;
  }

  /** The desktop game in a real window. */
  async window(home, ...args) {
    const env = { ...this.environment(home), DISPLAY: await this.display(), CHAGOK_PROBE: this.path(`${home}.json`), LANG: "en_US.UTF-8" };
    delete env.WAYLAND_DISPLAY;
    const window = new NativeWindow(env, this.start(binary, args, { env }));
    await window.until(() => true);
    window.xdotool("mousemove", "1270", "710", "search", "--sync", "--onlyvisible", "--name", "^Chagok$", "windowfocus", "--sync");
    return window;
  }
}

/** What a page and a window have in common: the probe. */
class Game {
  until(holds) {
    const describe = async () => `${holds}, with ${JSON.stringify({ ...(await this.probe()), spots: 0, seats: 0, update_ms: 0 })}`;
    return until(describe, async () => {
      const probe = await this.probe();
      return probe && holds(probe) && probe;
    });
  }

  onScreen(name) {
    return this.until(({ screen }) => screen === name);
  }

  /** Where the control whose action contains this text is, once the screen has come to rest. */
  async spot(action) {
    let before;
    const find = ({ spots }) => spots.find((spot) => spot.action === action) ?? spots.find((spot) => spot.action.includes(action));
    return until(action, async () => {
      const spot = find(await this.until(find));
      const isStill = before?.x === spot.x && before?.y === spot.y;
      before = spot;
      await sleep(isStill ? 0 : 200);
      return isStill && spot;
    });
  }
}

class NativeWindow extends Game {
  constructor(env, child) {
    super();
    this.env = env;
    this.close = child.stop;
  }

  probe() {
    return fs.existsSync(this.env.CHAGOK_PROBE) ? JSON.parse(fs.readFileSync(this.env.CHAGOK_PROBE)) : undefined;
  }

  xdotool(...args) {
    execFileSync("xdotool", args.map(String), { env: this.env });
  }

  async click(x, y) {
    this.xdotool("mousemove", Math.round(x), Math.round(y), "sleep", 0.3, "mousedown", 1, "sleep", 0.1, "mouseup", 1);
  }

  async choose(action) {
    const { x, y } = await this.spot(action);
    await this.click(x, y);
  }
}

export class Tab extends Game {
  /** `before` runs in the page ahead of its own scripts. */
  static async open(context, url, { viewport = DESKTOP, language = "en", before } = {}) {
    const tab = new Tab();
    tab.page = await context.newPage();
    tab.viewport = viewport;
    tab.requests = [];
    tab.errors = [];
    tab.page.on("request", (request) => tab.requests.push(request.url()));
    tab.page.on("pageerror", (error) => tab.errors.push(String(error)));
    tab.page.on("console", (message) => /Content.Security|panicked/.test(message.text()) && tab.errors.push(message.text()));
    await tab.page.setViewport(viewport);
    await tab.page.evaluateOnNewDocument((code) => {
      Object.defineProperty(navigator, "language", { value: code });
      Object.defineProperty(navigator, "languages", { value: [code] });
    }, language);
    if (before) await tab.page.evaluateOnNewDocument(before);
    const probed = new URL(url);
    probed.searchParams.set("probe", "");
    await tab.page.goto(probed.href);
    return tab;
  }

  /** Nothing can be used while the cover is up. */
  probe() {
    return (this.frame ?? this.page).evaluate(() => document.getElementById("cover").hidden && window.chagokProbe).catch(() => undefined);
  }

  /** Hangul goes in as an input method sends it: composed first, and then committed. */
  async giveName(name) {
    await this.onScreen("Menu/Name");
    const box = await this.page.waitForSelector("input");
    await (this.viewport.hasTouch ? box.tap() : box.click());
    const devtools = await this.page.createCDPSession();
    for (const letter of name) {
      if (letter > "~") await devtools.send("Input.imeSetComposition", { text: "ㅇ", selectionStart: 1, selectionEnd: 1 });
      await devtools.send("Input.insertText", { text: letter });
    }
    await (this.viewport.hasTouch ? this.choose("GoOn") : this.page.keyboard.press("Enter"));
  }

  /** The sentence that covers the game. */
  sentence() {
    const read = () => !document.getElementById("reload").hidden && document.getElementById("sentence").textContent;
    return until("a sentence", () => this.page.evaluate(read));
  }

  async choose(action) {
    const spot = await this.spot(action);
    const [x, y] = [spot.x, spot.y].map((pixels) => pixels / (this.viewport.deviceScaleFactor ?? 1));
    await (this.viewport.hasTouch ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
  }

  /** One finger through these points, as fast as the browser takes them. */
  async swipe(...points) {
    this.devtools ??= await this.page.createCDPSession();
    const touch = (type, touchPoints) => this.devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
    const steps = points.map(([x, y], index) => touch(index ? "touchMove" : "touchStart", [{ x, y }]));
    await Promise.all([...steps, touch("touchEnd", [])]);
  }

  flickDown() {
    return this.swipe([200, 120], [200, 160], [202, 300]);
  }

  async dropPiece(seat = 0) {
    const { seats } = await this.probe();
    await (this.viewport.hasTouch ? this.flickDown() : this.page.keyboard.press(" "));
    await this.until((probe) => probe.screen !== "Playing/Running" || probe.seats[seat].pieces > seats[seat].pieces);
  }

  /** Drops pieces where they appear until the game is over. */
  async topOut(seat = 0) {
    await this.onScreen("Playing/Running");
    while ((await this.probe()).screen === "Playing/Running") await this.dropPiece(seat);
  }
}
