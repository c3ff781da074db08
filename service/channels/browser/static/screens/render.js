// Drawing the screen on show, and the bar above it.

import { drawAlerts } from "../core/alerts.js";
import { byId, draw, el, speak } from "../core/dom.js";
import { forgetLoaded } from "../core/loading.js";
import { saveName } from "../core/name-box.js";
import { back, here } from "../core/navigation.js";
import { myTables, state } from "../core/state.js";
import { words } from "../core/text.js";
import { whenViewChanges } from "../core/visibility.js";
import { closePlayback } from "../table/playback.js";
import { drawShare } from "../table/share.js";
import { drawTable } from "../table/table.js";
import { drawTalk } from "../table/talk.js";
import { drawVotes } from "../table/votes.js";
import { drawAttention } from "./attention.js";
import { drawCommands } from "./commands.js";
import { drawDevices } from "./devices.js";
import { drawFairDice } from "./fair-dice.js";
import { drawHome, needOf } from "./home.js";
import { drawInvitation } from "./invitation.js";
import { drawMenu, drawOptions } from "./menu.js";
import { drawBell } from "./notifications.js";
import { drawReplay } from "./replay.js";
import { drawRules } from "./rules.js";
import { drawSettings } from "./settings.js";
import { drawStandings } from "./standings.js";
import { drawTelegram } from "./telegram.js";
import { drawToday } from "./today.js";

const isWide = matchMedia("(min-width: 900px)");

/** The screens that only my own tables have. @type {{[Name in ScreenName]?: (board: Board) => void}} */
const TABLE_SCREENS = {
  table: drawTable,
  menu: drawMenu,
  options: drawOptions,
  share: drawShare,
  replay: drawReplay,
  fair: drawFairDice,
};
/** @type {{[Name in ScreenName]?: (place: Place) => void}} */
const OTHER_SCREENS = {
  home: drawHome,
  invitation: drawInvitation,
  rules: drawRules,
  standings: drawStandings,
  settings: drawSettings,
  devices: drawDevices,
  today: drawToday,
};
/**
 * A screen shows the element whose id is its name, unless it has others here.
 * @type {{[Name in ScreenName]?: string[]}}
 */
const PARTS = { talk: ["talk-card"], command: ["command-card"] };
const BESIDE_A_WIDE_TABLE = ["talk-card", "command-card", "keys"];

let shown = "";

export function render() {
  if (state.latest === null) return;
  const place = here();
  const { screen, code, subject, board } = place;
  const parts = PARTS[screen] ?? [
    screen,
    ...(screen === "table" && isWide.matches ? BESIDE_A_WIDE_TABLE : []),
  ];
  const name = [screen, code, subject].join("/");
  document.body.dataset.screen = screen;
  for (const part of byId("screens").children) part.toggleAttribute("hidden", !parts.includes(part.id));
  if (name !== shown) {
    forgetLoaded();
    closePlayback();
    speak("");
    if (myTables().length) saveName();
  }
  drawBar(place);
  if (board) TABLE_SCREENS[screen]?.(board);
  OTHER_SCREENS[screen]?.(place);
  if (board) drawTalk(board, parts.includes("talk-card"));
  if (parts.includes("command-card")) drawCommands(board);
  drawVotes(screen === "table" ? board : undefined);
  drawAlerts(place);
  drawTelegram(place);
  drawAttention(myTables(), board);
  if (name === shown) return;
  scrollTo(0, 0);
  if (shown) byId("title").focus({ preventScroll: true });
  shown = name;
}

/** @param {Place} place */
function drawBar({ screen, code, board }) {
  const isTable = screen === "table";
  const round =
    isTable &&
    board &&
    board.status !== "finished" &&
    !board.cups?.length &&
    board.round &&
    words("round", { n: board.round });
  const heading = screen === "home" ? "dicecup" : isTable ? board?.title : words(`screen_${screen}`);
  const detail = [board && !isTable && board.title, code, round].filter(Boolean).join(" · ");
  draw(byId("title"), [heading, detail], () => [
    el("span", {}, heading),
    " ",
    detail && el("small", {}, detail),
  ]);
  byId("logo").hidden = byId("to-settings").hidden = screen !== "home";
  byId("back").hidden = screen === "home";
  byId("back").classList.toggle(
    "waits",
    myTables().some((each) => needOf(each) && !(isTable && each === board)),
  );
  byId("to-menu").hidden = !isTable;
  byId("to-talk").hidden = !isTable || isWide.matches;
  byId("to-menu").href = `#${code}/menu`;
  byId("to-talk").href = `#${code}/talk`;
  drawBell(isTable || (screen === "home" && myTables().length > 0));
}

byId("back").onclick = back;
isWide.onchange = render;
whenViewChanges(render);
