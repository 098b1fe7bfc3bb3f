import { act, el, find, isShared, setText, show } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { Refusal } from "../../lib/notice.js";
import { ignoreRepeats } from "../../lib/presses.js";
import { tabList } from "../../lib/tabs.js";
import { latestOnly } from "../../lib/timing.js";
import { api, ignoreRefusal, roomApi } from "../../net/api.js";
import { openClass } from "../../net/lead.js";
import { setInAddress } from "../lab/address.js";
import { leadFromHere } from "../lead/screen.js";
import { mountAsking } from "./asking.js";
import { mountBoard } from "./board.js";
import { endClass } from "./ending.js";
import { mountPrivacy } from "./privacy.js";
import { mountWall } from "./wall.js";

/** @import {Room} from "../../state/types.js" */
/**
 * @typedef {object} Tab what each tab of the class screen works with
 * @property {HTMLElement} root
 * @property {import("../../net/session.js").Session} session
 * @property {import("../../state/focus.js").Focus} focus
 * @property {import("../../state/types.js").RoomApi} send
 *   a request under the room's path, after which the screen is refreshed
 */

const [OPEN_POLL_MS, CLOSED_POLL_MS] = [500, 3000];

/**
 * @param {Tab} tab
 * @returns {(room: Room) => void}
 */
function mountJoining(tab) {
  const { root, send } = tab;
  const showPrivacy = mountPrivacy(tab);
  const [qr, choice] = [
    find("img", root, HTMLImageElement),
    find("select", root, HTMLSelectElement),
  ];
  choice.addEventListener("change", () => send("PATCH", "", { address: choice.value }));
  let shown = "";
  return (room) => {
    showPrivacy(room);
    const { origin, host, protocol } = new URL(room.url);
    const address = `${protocol === "https:" ? origin : host}/join`;
    show(root, { address, code: room.code, joined: String(room.joined) });
    if (shown === JSON.stringify([room.url, room.addresses])) return;
    shown = JSON.stringify([room.url, room.addresses]);
    qr.src = `/api/rooms/${room.code}/qr.svg?for=${encodeURIComponent(origin)}`;
    choice.replaceChildren(
      ...room.addresses.map(({ url, interface: name }) =>
        el("option", { value: url, selected: room.url.startsWith(`${url}/`) }, `${url} (${name})`),
      ),
    );
  };
}

/**
 * The "Start class" button and the screen that it opens.
 * @param {Tab["session"]} session
 * @param {Tab["focus"]} focus
 * @param {() => void} onClose
 */
export function mountClass(session, focus, onClose) {
  const [button, dialog] = [find("#start-class"), find("#class", document, HTMLDialogElement)];
  ignoreRepeats(dialog);
  act(dialog, { close: () => dialog.close() });
  dialog.addEventListener("close", onClose);
  button.removeAttribute("disabled"); // this module comes late, and a press before it would be lost
  const asked = new URLSearchParams(location.search).get("class"); // by a plan's step
  setInAddress("class", null);
  if (!isShared) return button.addEventListener("click", () => dialog.showModal());

  /** @type {Room | null} */
  let room = null;
  let [tab, timer] = ["", 0];
  /** @type {(name: string) => Tab} */
  const tabOf = (name) => ({
    root: find(`#class-${name}`),
    session,
    focus,
    send: roomApi(
      () => room?.code,
      () => refresh(),
    ),
  });
  /** @type {Record<string, (room: Room) => unknown>} */
  const tabs = {
    join: mountJoining(tabOf("join")),
    ask: mountAsking(tabOf("ask")),
    wall: mountWall(tabOf("wall"), () => dialog.close()),
    board: mountBoard(tabOf("board")),
  };

  // The tab's one stream belongs to the run, so the class is polled.
  const refresh = latestOnly(async () => {
    clearTimeout(timer);
    try {
      room = await openClass();
      find("[data-lost]", dialog).hidden = true;
      setText(
        button,
        room
          ? t("Class {code}: {count} joined", { code: room.code, count: room.joined })
          : t("Start class"),
      );
      if (!room) dialog.close();
      else if (dialog.open) await tabs[tab](room);
    } catch (error) {
      ignoreRefusal(error);
      find("[data-lost]", dialog).hidden = error instanceof Refusal && error.status > 0;
    }
    if (room) timer = setTimeout(refresh, dialog.open ? OPEN_POLL_MS : CLOSED_POLL_MS);
  });
  const select = tabList(dialog, (name) => {
    tab = name;
    refresh();
  });
  select("join");
  addEventListener("pageshow", refresh); // Back restores the page as it was

  button.addEventListener("click", async () => {
    if (!(await openClass())) {
      await api("POST", "/rooms", { run: session.run?.id ?? "", unless_open: true });
      await leadFromHere();
      select("join");
    }
    dialog.showModal();
    refresh();
  });
  act(find("header", dialog), {
    toggle: () => session.control("toggle"),
    end: () => endClass(room, tabOf("join").send),
  });
  const showStep = () =>
    show(find("header", dialog), { step: String(session.shown?.frame.step ?? 0) });
  session.on("frame", showStep);
  showStep();
  if (asked && asked in tabs) {
    openClass().then((open) => {
      if (!open) return;
      dialog.showModal();
      select(asked);
      find(`#class-${asked}-tab`).focus();
    }, ignoreRefusal);
  }
}
