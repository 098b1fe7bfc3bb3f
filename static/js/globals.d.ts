/** Set by classic scripts that the server makes: the translations, and Plotly's bundle. */
declare var catalog: Record<string, string> | undefined;

declare var Plotly: {
  react(root: HTMLElement, data: object[], layout: object, config: object): Promise<unknown>;
  purge(root: HTMLElement): void;
};
