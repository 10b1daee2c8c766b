// What the extension and the plugin say to each other.

export const PLUGIN_NAME = 'typeshade-typescript-plugin';

export interface Settings {
  binary: string;
  /** It grows when the binary, a saved shader or a `typeshade.toml` changes. */
  revision: number;
  /** It grows only for the binary and a `typeshade.toml`, on which every view may depend. */
  setupRevision: number;
}

/** VS Code passes a request on to TypeScript's server if its name starts with `_`. It gives a list of `HostUse`. */
export const HOST_USES = '_typeshade:hostUses';

export interface HostUsesRequest {
  /** Every place in the shaders that names one thing, or with `newName`, every place that is being renamed. */
  places: Start[];
  newName?: string;
}

/** Both count from 0. */
export interface Start {
  file: string;
  line: number;
  character: number;
}

export interface HostUse extends Start {
  length: number;
  /** Only for a rename. */
  newText?: string;
}
