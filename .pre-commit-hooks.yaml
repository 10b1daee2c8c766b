# These hooks run the `typeshade` on your PATH.
- id: typeshade-check
  name: typeshade check
  description: Checks the changed TypeShade shaders, and the files that they import.
  entry: typeshade check
  language: system
  files: \.shade\.ts$
  require_serial: true
