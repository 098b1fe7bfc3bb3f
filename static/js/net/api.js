import { language, t } from "../lib/i18n.js";
import { Refusal } from "../lib/notice.js";

/**
 * Call the server. Throws a Refusal whose message is ready to show.
 * @param {"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} method
 * @param {string} path after /api
 * @param {object} [body] sent as JSON, unless it is a FormData
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function api(method, path, body, signal) {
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
