// Browsers in a room with the desktop game.

import assert from "node:assert/strict";
import fs from "node:fs";
import net from "node:net";
import { once } from "node:events";
import { test } from "node:test";
import { PHONE, PLAIN_HOST, Rig, Tab, binary, sleep, until } from "./rig.js";

/** Small, since three games share the processor with no GPU. */
const SMALL_DESKTOP = { width: 800, height: 500 };
const isOver = ({ online }) => online?.placings;

async function giveName(tab, name) {
  await tab.giveName(name);
  await tab.until(({ online }) => online?.members.some((member) => member.endsWith(name)));
}

async function join(browser, link, name, viewport = SMALL_DESKTOP) {
  const tab = await Tab.open(await browser.createBrowserContext(), link, { viewport });
  await giveName(tab, name);
  return tab;
}

for (const { host, names, flags } of [
  { host: "127.0.0.1", names: ["Mina", "Joon"], flags: [] },
  { host: PLAIN_HOST, names: ["똠방각하", "차곡이"], flags: ["--private"] },
]) {
  test(`a page and a phone finish a match with a window, from ${host}`, async (context) => {
    const rig = new Rig(context);
    const server = await rig.server();
    fs.mkdirSync(rig.path("desktop"));
    fs.writeFileSync(rig.path("desktop/settings.ron"), "(window: (640, 400), frame_cap: 20, reduced_motion: true)");
    const window = await rig.window("desktop", "join", server.url, "--name", "Host", "--seats", "3", ...flags);
    const link = (await window.until(({ online }) => online?.room)).online.invitation.replace("127.0.0.1", host);
    const browser = await rig.chromium();
    const page = await join(browser, link, names[0]);
    const phone = await join(await rig.chromium(), link, names[1], PHONE);
    assert.equal(await page.page.evaluate(() => isSecureContext), host !== PLAIN_HOST);
    for (const game of [window, page, phone]) await game.choose("Ready");

    // The window plays nothing, and so outlasts both in each of the two rounds.
    const replays = [];
    for (let round = 0; round < 2; round++) {
      await Promise.all([page, phone].map((tab) => tab.until(({ screen, online }) => screen === "Playing/Running" && !online.placings)));
      await Promise.all([page, phone].map(async (tab) => {
        while (!isOver(await tab.probe())) {
          await (tab === phone ? tab.flickDown() : tab.page.keyboard.press("Space"));
          await sleep(120);
        }
      }));
      const isThisRound = (probe) => isOver(probe) && !replays.includes(probe.online.replay);
      const ends = await Promise.all([window, page, phone].map((game) => game.until(isThisRound)));
      for (const end of ends) {
        assert.deepEqual(end.online.placings, ends[0].online.placings);
        assert.equal(end.online.replay, ends[0].online.replay);
        assert.ok(!end.notices.includes("notice.mismatch"));
      }
      assert.equal(ends[0].online.placings[ends[0].online.own], 1);
      replays.push(ends[0].online.replay);
    }
    await phone.spot("Rematch");
    for (const id of replays) {
      const file = rig.path(`${id}.chagok`);
      fs.writeFileSync(file, Buffer.from(await (await fetch(`${server.url}/api/v1/replays/${id}`)).arrayBuffer()));
      assert.ok(rig.chagok("home", "replay", "verify", file).seconds > 0);
    }
    assert.deepEqual([...page.errors, ...phone.errors], []);
  });
}

/** Passes connections on to the server, and can cut them. */
async function relay(rig, server) {
  const sockets = new Set();
  const listener = net.createServer((near) => {
    const far = net.connect(server.port, "127.0.0.1");
    for (const [from, to] of [[near, far], [far, near]]) {
      sockets.add(from.on("error", () => {}).on("close", () => to.destroy()));
      from.pipe(to);
    }
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const cut = () => sockets.forEach((socket) => socket.destroy());
  rig.atEnd(() => (listener.close(), cut()));
  return { url: `http://127.0.0.1:${listener.address().port}`, cut };
}

test("a round goes on through a hidden tab and a cut connection, and a lost server is a sentence", async (context) => {
  const rig = new Rig(context);
  const server = await rig.server();
  const way = await relay(rig, server);
  const browser = await rig.chromium();
  const tab = await Tab.open(browser, `${way.url}/game/`, { viewport: SMALL_DESKTOP });
  await tab.choose("Open(Servers)");
  await (await tab.page.waitForSelector("input")).type("<img src=x>");
  for (const action of ["GoOn", "JoinKnown", "MakeRoom", "AddBot", "Ready", "Start"]) await tab.choose(action);
  await tab.onScreen("Playing/Running");
  await tab.dropPiece();

  const front = await browser.newPage();
  await front.goto(server.url);
  await until("the tab to hide", () => tab.page.evaluate(() => document.hidden));
  assert.match(await front.$eval("main", (main) => main.textContent), /<img src=x>/);
  assert.equal(await front.$("main img"), null);
  const { seats } = await tab.probe();
  await tab.until((probe) => probe.seats[0].tick > seats[0].tick + 5000);
  await tab.page.bringToFront();

  way.cut();
  await tab.until(({ online }) => !online.connected);
  await tab.until(({ online }) => online.connected);
  await tab.dropPiece();
  assert.equal((await tab.probe()).screen, "Playing/Running");

  await server.stop("SIGTERM");
  await tab.onScreen("Menu/Trouble");
  assert.deepEqual(tab.errors, []);
});

test("a replay on the site plays in the page, from a moment in it", async (context) => {
  const rig = new Rig(context);
  const server = await rig.server();
  fs.writeFileSync(rig.path("short.ron"), `(extends: "versus", goal: Seconds(12))`);
  const join = ["join", server.url, "--bot", "2", "--room", "club", "--rules", rig.path("short.ron")];
  rig.start(binary, join, { env: rig.environment("other") });
  const { replay } = rig.chagok("bot", ...join);
  const tab = await Tab.open(await rig.chromium(), `${server.url}/replays/${replay}?t=0:08`);
  const { watched_ms } = await tab.until((probe) => probe.watched_ms > 0);
  assert.ok(watched_ms >= 8000, `${watched_ms}`);
  await tab.page.goto(`${server.url}/join#replay=0123`);
  assert.match(await tab.sentence(), /replay is not there/);
});
