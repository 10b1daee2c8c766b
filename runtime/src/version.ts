/** That of package.json. `scripts/pack-npm` refuses to pack another. */
export const VERSION = '0.1.0';

/** Each generated module calls it first. */
export function requireVersion(version: string, source: string): void {
  if (version === VERSION) return;
  throw new Error(
    `${source} was built by typeshade ${version}, and this runtime is ${VERSION}; rebuild it with typeshade ${VERSION}`,
  );
}
