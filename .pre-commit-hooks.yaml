# These hooks run the `typeshade` on your PATH.
- id: typeshade-check
  name: typeshade check
  description: Checks the project's TypeShade shaders.
  entry: typeshade check
  language: system
  # A change can break a shader that is not staged: so can a deleted file, a package or a setting.
  pass_filenames: false
  always_run: true
