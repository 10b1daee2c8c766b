export const PLUGIN_NAME = 'typeshade-typescript-plugin';

/** What the extension sends to the plugin. */
export interface Settings {
  binary: string;
  /** It grows when the binary, a saved shader or a `typeshade.toml` changes. */
  revision: number;
}
