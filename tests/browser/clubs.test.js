// A tournament that a window organises, with a page as a player and another as the big screen.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Rig, Tab, sleep } from "./rig.js";

/** Small, since three games share the processor with no GPU. */
const viewport = { width: 800, height: 500 };

test("a page wins a window's tournament, and the big screen follows it", async (context) => {
  const rig = new Rig(context);
  const server = await rig.server();
  fs.mkdirSync(rig.path("desktop"));
  fs.writeFileSync(rig.path("desktop/settings.ron"), "(window: (640, 400), frame_cap: 20, reduced_motion: true)");
  const { link } = rig.chagok("desktop", "tournament", "new", "cup", "--on", server.url, "--players", "2", "--rounds", "1", "--name", "Host");
  const screen = await Tab.open(await rig.chromium(), link.replace("#", "?screen#"), { viewport });
  await screen.until(({ online }) => online?.tournament?.phase === "entering");
  const page = await Tab.open(await rig.chromium(), link, { viewport, language: "ko" });
  await page.giveName("민아");
  await screen.until(({ online }) => online.tournament.standings.length === 1);
  const window = await rig.window("desktop", "join", link);

  for (const game of [window, page]) {
    await game.until(({ guarded, focus }) => focus === "Ready" && !guarded);
    await game.choose("Ready");
  }
  await screen.onScreen("Playing/Running");
  await window.onScreen("Playing/Running");
  while (window.probe().screen === "Playing/Running") {
    window.xdotool("key", "space");
    await sleep(120);
  }
  for (const game of [window, page, screen]) {
    const { online } = await game.until(({ screen, online }) => screen.startsWith("Menu/") && online.tournament.finished);
    assert.deepEqual(online.tournament.standings.map(({ name }) => name), ["민아", "Host"]);
  }
  assert.deepEqual([...page.errors, ...screen.errors], []);
});
