/**
 * @param {HTMLElement} root templates/photos/approval.html
 * @returns {(room: import("../../state/types.js").Room | null) => Promise<void>}
 */
export function mountApproval(root) {
  return async (room) => {
    root.hidden = !room;
  };
}
