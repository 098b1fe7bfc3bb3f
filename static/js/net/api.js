import { language, t } from "../lib/i18n.js";
import { Refusal } from "../lib/notice.js";

/** @import {Answer, Method, RoomApi, Sending} from "../state/types.js" */

/**
 * Call the server. Throws a Refusal whose message is ready to show.
 * @template {Method} M
 * @template {string} P
 * @param {M} method
 * @param {P} path after /api; one kept in a variable needs a type such as RunPath
 * @param {Sending<M, P>} rest the body, sent as JSON unless it is a FormData, and a signal
 * @returns {Promise<Answer<M, P>>}
 */
export async function api(method, path, ...rest) {
  const [body, signal] = /** @type {[object?, AbortSignal?]} */ (rest);
  const json = body !== undefined && !(body instanceof FormData);
  const response = await fetch(`/api${path}`, {
    method,
    signal,
    headers: { "Accept-Language": language, ...(json && { "Content-Type": "application/json" }) },
    body: json ? JSON.stringify(body) : body,
  }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok && (answer || response.status === 204)) return answer;
  if (answer?.detail) throw new Refusal(answer.detail, response?.status);
  if (response?.status === 413) throw new Refusal(t("The file is too large for this server."), 413);
  throw new Refusal(
    t("The server does not answer. Check the connection, and that catlab is running."),
  );
}

/**
 * For background requests: a missed one is simply made again later.
 * @param {unknown} error
 */
export function ignoreRefusal(error) {
  if (!(error instanceof Refusal)) throw error;
}

/**
 * @param {() => string | undefined} code of the room, at the time of a call
 * @param {() => unknown} after each call, however it ends
 * @returns {RoomApi}
 */
export function roomApi(code, after) {
  // RoomApi has checked the route by the time that its path is put together.
  const call = /** @type {Function} */ (api);
  return (method, path, ...rest) => call(method, `/rooms/${code()}${path}`, ...rest).finally(after);
}
