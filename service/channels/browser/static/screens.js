// Drawing the screen on show, and the bar above it.

import { drawAlerts } from "./alerts.js";
import { drawAttention } from "./attention.js";
import { drawCommands } from "./commands.js";
import { drawDevices } from "./devices.js";
import { byId, draw, el, words } from "./dom.js";
import { drawHome } from "./home.js";
import { drawInvitation } from "./invitation.js";
import { forgetLoaded } from "./loading.js";
import { drawMenu, drawOptions } from "./menu.js";
import { back, here } from "./navigation.js";
import { drawBell } from "./notifications.js";
import { stopPlayback } from "./playback.js";
import { drawReplay } from "./replay.js";
import { drawRules } from "./rules.js";
import { drawSettings } from "./settings.js";
import { drawShare } from "./share.js";
import { drawStandings } from "./standings.js";
import { myTables, state } from "./state.js";
import { drawTable } from "./table.js";
import { drawTalk } from "./talk.js";
import { drawVotes } from "./votes.js";

const isWide = matchMedia("(min-width: 900px)");

// Each is given the place, and fills the element of its name unless `PARTS` names others.
const SCREENS = {
  home: drawHome,
  invitation: drawInvitation,
  table: drawTable,
  talk: () => {},
  command: () => {},
  link: () => {},
  menu: drawMenu,
  options: drawOptions,
  share: drawShare,
  rules: drawRules,
  standings: drawStandings,
  replay: drawReplay,
  settings: drawSettings,
  devices: drawDevices,
};
const PARTS = { talk: ["talk-card"], command: ["command-card"] };
const BESIDE_A_WIDE_TABLE = ["talk-card", "command-card", "keys"];

let shown = null;

export function render() {
  if (state.latest === null) return;
  const place = here();
  const { screen, code, subject, board } = place;
  const parts = PARTS[screen] ?? [screen, ...(screen === "table" && isWide.matches ? BESIDE_A_WIDE_TABLE : [])];
  const name = [screen, code, subject].join("/");
  document.body.dataset.screen = screen;
  for (const part of document.querySelector("main").children) part.hidden = !parts.includes(part.id);
  if (name !== shown) {
    forgetLoaded();
    stopPlayback();
  }
  drawBar(place);
  SCREENS[screen](place);
  if (board) drawTalk(board, parts.includes("talk-card"));
  if (parts.includes("command-card")) drawCommands(board);
  drawVotes(screen === "table" ? board : null);
  drawAlerts(place);
  drawAttention(myTables(), board);
  if (name === shown) return;
  scrollTo(0, 0);
  if (shown) byId("title").focus({ preventScroll: true });
  shown = name;
}

function drawBar({ screen, code, board }) {
  const isTable = screen === "table";
  const round = isTable && board.status !== "finished" && !board.cups?.length && board.round && words("round", { n: board.round });
  const heading = screen === "home" ? "dicecup" : isTable ? board.title : words(`screen_${screen}`);
  const detail = [board && !isTable && board.title, code, round].filter(Boolean).join(" · ");
  draw(byId("title"), [heading, detail], () => [el("span", {}, heading), " ", detail && el("small", {}, detail)]);
  byId("logo").hidden = byId("to-settings").hidden = screen !== "home";
  byId("back").hidden = screen === "home";
  byId("back").classList.toggle("waits", myTables().some((each) => each.is_my_turn && !(isTable && each === board)));
  byId("to-menu").hidden = !isTable;
  byId("to-talk").hidden = !isTable || isWide.matches;
  byId("to-menu").href = `#${code}/menu`;
  byId("to-talk").href = `#${code}/talk`;
  drawBell(isTable || (screen === "home" && myTables().length > 0));
}

byId("back").onclick = back;
isWide.onchange = render;
document.addEventListener("visibilitychange", render);
