// The browser's figures in docs/performance.md. Run `scripts/test-web --benchmark`.

import { once } from "node:events";
import net from "node:net";
import { Rig, Tab, sleep } from "./rig.js";

const GAME_SECONDS = 60;
const TAPS = 100;
const rig = new Rig();
const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];

/** Counts every byte that the server sends, headers too. */
async function counter(server) {
  const count = { bytes: 0 };
  const listener = net.createServer((near) => {
    const far = net.connect(server.port, "127.0.0.1").on("data", (data) => (count.bytes += data.length));
    for (const [from, to] of [[near, far], [far, near]]) from.on("error", () => {}).pipe(to);
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  listener.unref();
  return Object.assign(count, { url: `http://127.0.0.1:${listener.address().port}` });
}

async function downloads(browser, server) {
  for (const language of ["en", "ko"]) {
    const count = await counter(server);
    for (const visit of ["first", "second"]) {
      count.bytes = 0;
      const began = Date.now();
      const tab = await Tab.open(browser, `${count.url}/game/?rules=modern`, { language });
      await tab.until(() => true);
      const seconds = (Date.now() - began) / 1000;
      await tab.onScreen("Playing/Running");
      const beforeBar = await tab.page.evaluate(() => {
        const needed = performance.getEntries().filter(({ name }) => /\?|page\.|icon/.test(name));
        return needed.reduce((sum, { transferSize }) => sum + transferSize, 0);
      });
      console.log(`${language}, ${visit} visit: ${count.bytes} bytes, ${beforeBar} before the bar moves, first frame after ${seconds} s`);
      await tab.page.close();
    }
  }
}

/** With no graphics card, the rasteriser takes the page's core from it. So the trace's thread time is given beside the time that passed. */
async function frames(browser, server) {
  const tab = await Tab.open(browser, `${server.url}/game/?rules=versus&bot=3&seed=1`);
  const keys = ["ArrowLeft", "ArrowRight"].flatMap((side) => [4, 2, 0].flatMap((count) => [...Array(count).fill(side), " "]));
  const events = [];
  for (let played = 0; played < GAME_SECONDS * 1000; ) {
    await tab.onScreen("Playing/Running");
    await tab.page.tracing.start({ categories: ["devtools.timeline"] });
    const began = Date.now();
    for (let step = 0; (await tab.probe()).seats.every(({ position }) => position.board.length < 16); step++) {
      await tab.page.keyboard.press(keys[step % keys.length]);
      await sleep(200);
    }
    played += Date.now() - began;
    const { traceEvents } = JSON.parse(Buffer.from(await tab.page.tracing.stop()));
    events.push(...traceEvents.filter(({ name, tdur }) => name === "FireAnimationFrame" && tdur > 500));
    await tab.topOut();
    await tab.until(({ guarded }) => !guarded);
    await tab.page.keyboard.press("Enter");
  }
  for (const [kind, key] of [["on the page's thread", "tdur"], ["by the clock", "dur"]]) {
    const times = events.map((event) => event[key] / 1000);
    const [median, high, most] = [0.5, 0.99, 1].map((share) => percentile(times, share).toFixed(1));
    console.log(`${times.length} frames, ${kind}: median ${median} ms, 99% ${high} ms, most ${most} ms, ${times.filter((ms) => ms > 16).length} over 16 ms`);
  }
  await tab.page.close();
}

async function keysAndRest(browser, server) {
  const tab = await Tab.open(browser, `${server.url}/game/?rules=zen&seed=1`);
  await tab.onScreen("Playing/Running");
  // The probe is set in the frame that draws. A task after the next animation frame sees what that frame shows.
  await tab.page.evaluate(() => {
    window.moved = [];
    const column = () => window.chagokProbe.seats[0].position.piece?.cells[0][0];
    window.addEventListener("keydown", () => {
      const before = column();
      requestAnimationFrame(() => {
        const channel = new MessageChannel();
        channel.port1.onmessage = () => window.moved.push(column() !== before);
        channel.port2.postMessage(0);
      });
    }, true);
  });
  for (let tap = 0; tap < TAPS; tap++) {
    await tab.page.keyboard.press(tap % 2 ? "ArrowLeft" : "ArrowRight");
    await sleep(100 + 50 * Math.random());
  }
  const moved = await tab.page.evaluate(() => window.moved);
  console.log(`keys drawn by the next frame: ${moved.filter(Boolean).length} of ${moved.length}`);
  await tab.page.goto(`${server.url}/game/?probe`);
  await tab.choose("Open(Settings)");
  await sleep(3000);
  const { frame } = await tab.probe();
  await sleep(10_000);
  console.log(`frames in 10 s of a still menu: ${(await tab.probe()).frame - frame}`);
}

/** From the key's event until the frame that shows its move has been rasterised. */
async function keysToPixels(tab) {
  await tab.page.evaluate(() => {
    window.waits = [];
    const gl = document.getElementById("game").getContext("webgl2");
    window.addEventListener("keydown", ({ timeStamp }) => {
      requestAnimationFrame(() => {
        const channel = new MessageChannel();
        channel.port1.onmessage = () => {
          gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
          window.waits.push(performance.now() - timeStamp);
        };
        channel.port2.postMessage(0);
      });
    }, true);
  });
  for (let tap = 0; tap < 20; tap++) {
    await tab.page.keyboard.press(tap % 2 ? "ArrowLeft" : "ArrowRight");
    await sleep(250 + ((tap * 37) % 100));
  }
  return tab.page.evaluate(() => window.waits);
}

/** Five turns each, by turns. The server and its 99 bots have the same cores as the browser. */
async function crowd(browser, server) {
  const waits = { alone: [], "in a room of 100": [] };
  for (let turn = 0; turn < 5; turn++) {
    const solo = await Tab.open(browser, `${server.url}/game/?rules=sprint&seed=1`);
    await solo.onScreen("Playing/Running");
    await sleep(1000);
    waits.alone.push(...(await keysToPixels(solo)));
    await solo.page.close();
    const context = await browser.createBrowserContext();
    const tab = await Tab.open(context, `${server.url}/game/`);
    await tab.choose("Open(Servers)");
    await tab.giveName(`Ada${turn}`);
    for (const action of ["JoinKnown", "MakeRoyale", "Fill", "Start"]) await tab.choose(action);
    await tab.onScreen("Playing/Running");
    await sleep(8000);
    waits["in a room of 100"].push(...(await keysToPixels(tab)));
    await tab.topOut();
    await context.close();
  }
  for (const [kind, times] of Object.entries(waits)) console.log(`key to pixel ${kind}: median ${percentile(times, 0.5).toFixed(1)} ms, of ${times.length}`);
}

try {
  // The bots of one round may still be leaving as the next fills.
  const server = await rig.server({ flags: ["--max-bots", "500"] });
  const browser = await rig.chromium();
  const named = process.argv.slice(2);
  for (const measure of [downloads, frames, keysAndRest, crowd]) if (named.length === 0 || named.includes(measure.name)) await measure(browser, server);
} finally {
  await rig.end();
}
